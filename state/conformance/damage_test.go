package conformance

import (
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cairn/cairn/state"
)

func isDamaged(t *testing.T, err error, want string) {
	t.Helper()
	if !errors.As(err, new(*state.DamagedError)) || !strings.Contains(err.Error(), want) {
		t.Fatalf("got %v, want damage with %q", err, want)
	}
}

func lostHead(t *testing.T, p place) {
	ctx := t.Context()
	store, _ := p.open(t, state.Options{})
	prod := state.Ref{Project: "shop", Name: "prod"}
	lock := locked(t, created(t, store))
	create(t, lock, "a")
	must(lock.Finish(state.Update{}))
	check(t, lock.Remember(state.Settings{Protected: true}))
	check(t, lock.Rename(prod, must(store.Stack(dev).Load(ctx)), state.Update{}))
	deploy(t, created(t, store), "other") // the old name is another stack's now
	stack := store.Stack(prod)
	lock = locked(t, stack)
	create(t, lock, "b")
	check(t, lock.Unlock())

	check(t, p.objects(t).Delete(ctx, ".cairn/stacks/shop/prod.head"))
	_, err := stack.Load(ctx)
	isDamaged(t, err, "prod.head: it is missing")
	isDamaged(t, stack.Create(ctx), "cairn stack repair")
	if lost := must(store.Lost(ctx, "shop")); !slices.Equal(lost, []state.Ref{prod}) {
		t.Fatalf("the lost stacks are %v", lost)
	}
	if !must(stack.Settings(ctx)).Protected {
		t.Fatal("the stack's protection went with its head")
	}
	must(stack.Repair(ctx))
	holds(t, must(state.OpenSnapshot(must(stack.Load(ctx)), stack.Key(ctx, state.KeyFile{}))), "a b")
	holds(t, must(store.Stack(dev).Load(ctx)), "other")
}

func lostFirstHead(t *testing.T, p place) {
	store, _ := p.open(t, state.Options{})
	stack := created(t, store)
	lock := locked(t, stack)
	create(t, lock, "a")
	check(t, lock.Append(begin("b")))
	check(t, lock.Unlock())
	check(t, p.objects(t).Delete(t.Context(), ".cairn/stacks/shop/dev.head"))
	_, err := stack.Load(t.Context())
	isDamaged(t, err, "cairn stack repair")
	must(stack.Repair(t.Context()))
	holds(t, must(stack.Load(t.Context())), "a b?")
}

// failAfter lets some writes through, and refuses the rest.
func failAfter(l *link, writes int64) {
	var made atomic.Int64
	l.set(func(write bool) fault {
		if write && made.Add(1) > writes {
			return refused
		}
		return none
	})
}

func abandoned(t *testing.T, p place) {
	ctx := t.Context()
	store, l := p.open(t, state.Options{Patience: time.Nanosecond})
	isGone := func(cutShort error) {
		t.Helper()
		l.heal()
		if _, err := store.Stack(dev).Load(ctx); cutShort == nil || !errors.Is(err, state.ErrNotFound) {
			t.Fatalf("after %v, reading the stack gave %v", cutShort, err)
		}
	}
	stack := created(t, store)
	deploy(t, stack, "a")
	lock := locked(t, stack)
	failAfter(l, 3) // a check of the lock, the mark and the head
	isGone(lock.Remove())

	from, _ := folder(t, true).place().open(t, state.Options{})
	deploy(t, created(t, from), "b")
	lock = locked(t, from.Stack(dev))
	failAfter(l, 4) // the mark, the artifact, the checkpoint and the version
	isGone(lock.CopyTo(ctx, store))
	check(t, lock.CopyTo(ctx, store))
	holds(t, must(stack.Load(ctx)), "b")
}

// lostJournal deletes a journal's file, or in an object store one of its six batches.
func lostJournal(t *testing.T, p place) {
	ctx := t.Context()
	store, _ := p.open(t, state.Options{})
	objects := p.objects(t)
	for name, c := range map[string]struct {
		batch          int
		repaired, lost string
	}{
		"middle": {2, "a", "b, c"},
		"end":    {5, "a b c?", ""},
	} {
		stack := store.Stack(state.Ref{Project: "shop", Name: name})
		check(t, stack.Create(ctx))
		lock := locked(t, stack)
		create(t, lock, "a", "b", "c")
		check(t, lock.Unlock())
		keys := slices.DeleteFunc(must(objects.List(ctx, ".cairn/data/")), func(key string) bool {
			return !strings.Contains(key, "/shop."+name+".") || !strings.Contains(key, "/logs/")
		})
		slices.Sort(keys)
		if p.local {
			c.batch, c.repaired, c.lost = 0, "a b c", ""
		}
		check(t, objects.Delete(ctx, keys[c.batch]))

		_, err := stack.Load(ctx)
		isDamaged(t, err, "/logs/")
		_, lost, _ := strings.Cut(must(stack.Repair(ctx)).Message, "state now lacks: ")
		holds(t, must(stack.Load(ctx)), c.repaired)
		if lost != c.lost {
			t.Fatalf("the repair named %q as lost, want %q", lost, c.lost)
		}
	}
}
