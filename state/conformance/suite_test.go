package conformance

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

var emulatorRounds = flag.Int("rounds", 5, "how many times writers race for a lock in each emulator; in a folder they race 100 times")

func TestLocal(t *testing.T)    { suite(t, folder(t, true)) }
func TestSegments(t *testing.T) { suite(t, folder(t, false)) }
func TestGCS(t *testing.T)      { suite(t, fakeGCS(t)) }
func TestAzure(t *testing.T)    { suite(t, azurite(t)) }

func TestS3(t *testing.T) {
	s := moto(t)
	suite(t, s)
	compatibleStores(t, s)
	t.Run("a stack is created beside a forbidden one", func(t *testing.T) { besideAForbiddenStack(t, s.place()) })
}

func suite(t *testing.T, s site) {
	for _, c := range []struct {
		name string
		run  func(*testing.T, place)
	}{
		{"conditional writes are checked", conditionalWrites},
		{"a stack's life", life},
		{"a stack's life with lost replies and errors", lifeWithFaults},
		{"one of sixteen writers wins", racingWriters},
		{"a lock shows its holder and can be waited for", waiting},
		{"a stalled writer", stalledWriter},
		{"the backend goes away", outage},
		{"a step costs the same in any state", stepCost},
		{"readers beside a writer", readers},
		{"documents change atomically", documents},
		{"a stack moves in and out", moving},
		{"a lost head is named and rebuilt", lostHead},
		{"a head lost in the first run", lostFirstHead},
		{"a removal or a copy that is cut short is not a lost stack", abandoned},
		{"a journal that has lost a part", lostJournal},
	} {
		t.Run(c.name, func(t *testing.T) { c.run(t, s.place()) })
	}
}

var dev = state.Ref{Project: "shop", Name: "dev"}

const password = "planted-secret"

func thing(name string) *resource.Record {
	return &resource.Record{
		Instance: resource.Instance(name), URN: resource.NewURN("dev", "shop", "", "test:index:Thing", name), Custom: true,
		Object: resource.Object{ID: resource.String(name), Outputs: resource.From(map[string]any{"password": resource.String(password).AsSecret()})},
	}
}

func begin(name string) state.Entry {
	return state.Entry{Kind: state.Begin, Operation: &state.Operation{Action: state.Creating, Record: thing(name), Started: time.Now()}}
}

func commit(name string) state.Entry {
	return state.Entry{Kind: state.Commit, Instance: resource.Instance(name), Put: []*resource.Record{thing(name)}}
}

func create(t *testing.T, lock *state.Lock, names ...string) {
	t.Helper()
	for _, name := range names {
		check(t, lock.Append(begin(name)))
		check(t, lock.Append(commit(name)))
	}
}

func created(t *testing.T, store *state.Store) *state.Stack {
	t.Helper()
	check(t, store.Stack(dev).Create(t.Context()))
	return store.Stack(dev)
}

func locked(t *testing.T, stack *state.Stack) *state.Lock {
	t.Helper()
	lock, err := stack.Lock(t.Context(), state.LockOptions{Kind: "update"})
	check(t, err)
	t.Cleanup(func() { _ = lock.Unlock() })
	return lock
}

func deploy(t *testing.T, stack *state.Stack, names ...string) {
	t.Helper()
	lock := locked(t, stack)
	create(t, lock, names...)
	must(lock.Finish(state.Update{Bundle: must(lock.PutArtifact([]byte("program "+names[0]), true))}))
	check(t, lock.Unlock())
}

// holds checks a snapshot's records, followed by its open operations with a question mark.
func holds(t *testing.T, s *state.Snapshot, want string) {
	t.Helper()
	var names []string
	for _, r := range s.Records {
		names = append(names, r.URN.Name())
	}
	for _, op := range s.Open {
		names = append(names, op.Record.URN.Name()+"?")
	}
	if got := strings.Join(names, " "); got != want {
		t.Fatalf("state holds %q, want %q", got, want)
	}
}

func conditionalWrites(t *testing.T, p place) {
	store, l := p.open(t, state.Options{})
	check(t, store.Check(t.Context()))
	l.unconditional.Store(true)
	if err := store.Check(t.Context()); err == nil || !strings.Contains(err.Error(), "ignores conditional writes") {
		t.Fatalf("a store that ignores conditions: %v", err)
	}
}

func life(t *testing.T, p place) {
	store, _ := p.open(t, state.Options{})
	live(t, store)
}

func lifeWithFaults(t *testing.T, p place) {
	store, l := p.open(t, state.Options{})
	var n atomic.Int64
	l.set(func(write bool) fault {
		// A disk that fails a write of its log is not tried again; see outage.
		if write && p.local {
			return none
		}
		switch n := n.Add(1); {
		case n%13 == 0:
			return refused
		case write && n%3 == 0 || n%17 == 0:
			return lostReply
		}
		return none
	})
	live(t, store)
}

func live(t *testing.T, store *state.Store) {
	ctx := t.Context()
	if _, err := store.Stack(dev).Load(ctx); !errors.Is(err, state.ErrNotFound) {
		t.Fatalf("a stack that does not exist: %v", err)
	}
	stack := created(t, store)
	if err := stack.Create(ctx); !errors.Is(err, state.ErrExists) {
		t.Fatalf("creating it twice: %v", err)
	}
	deploy(t, stack, "a", "b")
	lock := locked(t, stack)
	create(t, lock, "c", "d")
	check(t, lock.Append(begin("e")))
	holds(t, must(stack.Load(ctx)), "a b c d e?")
	check(t, lock.Unlock())
	if summary := must(stack.Summary(ctx)); !summary.Interrupted || summary.Open != 1 || summary.Resources != 4 {
		t.Fatalf("after an unfinished run: %+v", summary)
	}
	deploy(t, stack, "f")

	var results []state.Result
	for _, u := range must(stack.History(ctx, 0)) {
		results = append(results, u.Result)
	}
	if want := []state.Result{state.Succeeded, state.Interrupted, state.Succeeded}; !slices.Equal(results, want) {
		t.Fatalf("history is %v, want %v", results, want)
	}
	first, snapshot, err := stack.Version(ctx, 1)
	check(t, err)
	holds(t, snapshot, "a b")
	key := stack.Key(ctx, state.KeyFile{})
	if got := must(state.OpenSnapshot(snapshot, key)).Records[0].Outputs.Field("password").Text(); got != password {
		t.Fatalf("the secret came back as %q", got)
	}
	if got := must(stack.Artifact(ctx, first.Bundle, key)); string(got) != "program a" {
		t.Fatalf("the bundle came back as %q", got)
	}

	prod := state.Ref{Project: "shop", Name: "prod"}
	lock = locked(t, stack)
	check(t, lock.Rename(prod, lock.Snapshot(), state.Update{Kind: "rename"}))
	if refs := must(store.List(ctx, "shop")); !slices.Equal(refs, []state.Ref{prod}) {
		t.Fatalf("after a rename the stacks are %v", refs)
	}
	holds(t, must(store.Stack(prod).Load(ctx)), "a b c d f e?")
	if n := len(must(store.Stack(prod).History(ctx, 0))); n != 4 {
		t.Fatalf("history has %d versions after a rename", n)
	}
	check(t, locked(t, store.Stack(prod)).Remove())
	if refs := must(store.List(ctx, "")); len(refs) != 0 {
		t.Fatalf("after a removal the stacks are %v", refs)
	}
}

func racingWriters(t *testing.T, p place) {
	store, _ := p.open(t, state.Options{})
	stack, rounds := created(t, store), *emulatorRounds
	if p.scheme == "folder" {
		rounds = 100
	}
	for round := range rounds {
		winners := make(chan *state.Lock, 16)
		var racing sync.WaitGroup
		for range cap(winners) {
			racing.Go(func() {
				lock, err := stack.Lock(t.Context(), state.LockOptions{})
				if err == nil {
					winners <- lock
				} else if !errors.As(err, new(*state.LockedError)) {
					t.Error(err)
				}
			})
		}
		racing.Wait()
		if len(winners) != 1 {
			t.Fatalf("round %d had %d winners", round, len(winners))
		}
		check(t, (<-winners).Unlock())
	}
}

func waiting(t *testing.T, p place) {
	store, _ := p.open(t, state.Options{User: "ci", Heartbeat: 50 * time.Millisecond})
	stack := created(t, store)
	lock := locked(t, stack)
	lock.SetProgress(12, 19)
	for holder := new(state.Holder); holder.Done != 12; time.Sleep(10 * time.Millisecond) {
		if holder = must(stack.Summary(t.Context())).Holder; holder == nil || holder.User != "ci" {
			t.Fatalf("the holder is %v", holder)
		}
	}
	create(t, lock, "a")
	other, _ := p.open(t, state.Options{})
	next, err := other.Stack(dev).Lock(t.Context(), state.LockOptions{Wait: time.Hour, Waiting: func(holder state.Holder) {
		if holder.User != "ci" {
			t.Errorf("waiting for %v", holder)
		}
		must(lock.Finish(state.Update{}))
		check(t, lock.Unlock())
	}})
	check(t, err)
	holds(t, next.Snapshot(), "a")
	check(t, next.Unlock())
}

// stalledWriter holds up a write for as long as it takes another writer to take over, deploy and tidy up.
func stalledWriter(t *testing.T, p place) {
	ctx := t.Context()
	store, l := p.open(t, state.Options{User: "slow", RescueDir: t.TempDir()})
	stack := created(t, store)
	old := locked(t, stack)
	create(t, old, "a")
	check(t, old.Append(begin("b")))

	stalled, resume, result := make(chan struct{}), make(chan struct{}), make(chan error)
	l.set(func(bool) fault {
		l.heal()
		close(stalled)
		<-resume
		return none
	})
	go func() { result <- old.Append(commit("b")) }()
	<-stalled

	other, _ := p.open(t, state.Options{})
	holder, err := other.Stack(dev).Cancel(ctx)
	if p.local {
		close(resume)
		check(t, <-result)
		if !errors.As(err, new(*state.LockedError)) {
			t.Fatalf("cancelling a process that lives: %v", err)
		}
		holds(t, must(stack.Load(ctx)), "a b")
		return
	}
	if err != nil || holder.User != "slow" {
		close(resume)
		t.Fatalf("cancelled %v: %v", holder, err)
	}
	deploy(t, other.Stack(dev), "c")
	close(resume)
	if err := <-result; !errors.Is(err, state.ErrFenced) {
		t.Fatalf("the stalled write: %v", err)
	}
	if _, err := old.Finish(state.Update{}); !errors.Is(err, state.ErrFenced) {
		t.Fatalf("finishing after being fenced: %v", err)
	}
	check(t, old.Unlock())
	holds(t, must(stack.Load(ctx)), "a c b?")
	holds(t, locked(t, stack).Snapshot(), "a c b")
}

// outage takes the backend away while steps run, at a write that is lost and at one that only seems to be.
func outage(t *testing.T, p place) {
	for i, last := range []fault{refused, lostReply} {
		rescue := t.TempDir()
		store, l := p.open(t, state.Options{RescueDir: rescue, Patience: time.Nanosecond})
		stack := store.Stack(state.Ref{Project: "shop", Name: fmt.Sprint("dev", i)})
		check(t, stack.Create(t.Context()))
		lock := locked(t, stack)
		create(t, lock, "a")
		check(t, lock.Append(begin("b")))
		check(t, lock.Append(begin("c")))

		var gone atomic.Bool
		l.set(func(bool) fault {
			if gone.Swap(true) {
				return refused
			}
			return last
		})
		for _, e := range []state.Entry{begin("never"), commit("b"), begin("nor"), commit("c")} {
			failure, ok := errors.AsType[*state.WriteError](lock.Append(e))
			if !ok || failure.Rescue == "" {
				t.Fatalf("a write during the outage: %v", failure)
			}
			if saved := must(os.ReadFile(failure.Rescue)); strings.Contains(string(saved), password) {
				t.Fatal("the rescue file holds a secret in clear")
			}
		}
		if err := lock.Unlock(); (err == nil) != p.local {
			t.Fatalf("unlocking during the outage: %v", err)
		}

		l.heal()
		must(stack.Cancel(t.Context()))
		holds(t, locked(t, stack).Snapshot(), "a b c")
		if left := must(filepath.Glob(filepath.Join(rescue, "*", "*"))); len(left) > 0 {
			t.Fatalf("left behind: %v", left)
		}
	}
}

func stepCost(t *testing.T, p place) {
	store, l := p.open(t, state.Options{})
	lock := locked(t, created(t, store))
	large := &state.Snapshot{}
	for i := range 1000 {
		large.Records = append(large.Records, thing(fmt.Sprint("old", i)))
	}
	must(lock.Replace(large, state.Update{}))
	check(t, lock.Unlock())
	lock = locked(t, store.Stack(dev))
	create(t, lock, "first")
	requests, sent := l.requests.Load(), l.bytes.Load()
	create(t, lock, "second")
	if requests, sent = l.requests.Load()-requests, l.bytes.Load()-sent; requests != 2 || sent > 4096 {
		t.Fatalf("one step took %d requests and %d bytes", requests, sent)
	}
}

func readers(t *testing.T, p place) {
	store, _ := p.open(t, state.Options{Keep: 1})
	stack := created(t, store)
	var durable atomic.Int64
	var done atomic.Bool
	var reading sync.WaitGroup
	defer func() { done.Store(true); reading.Wait() }()
	reading.Go(func() {
		for !done.Load() {
			least := durable.Load()
			if s, err := stack.Load(t.Context()); err != nil || int64(len(s.Records)) < least {
				t.Errorf("with %d records durable, a reader saw %+v: %v", least, s, err)
				return
			}
		}
	})
	for i := range 5 {
		lock := locked(t, stack)
		create(t, lock, fmt.Sprint("r", i))
		durable.Add(1)
		must(lock.Finish(state.Update{}))
		check(t, lock.Unlock())
	}
}

func documents(t *testing.T, p place) {
	store, _ := p.open(t, state.Options{})
	docs, ctx := store.Documents(), t.Context()
	var writers sync.WaitGroup
	for i := range 5 {
		writers.Go(func() {
			add := func(old []byte) ([]byte, error) { return fmt.Append(old, i), nil }
			if err := errors.Join(docs.Change(ctx, "tally", add), docs.Put(ctx, fmt.Sprint("env/", i), []byte("x"))); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if tally := must(docs.Get(ctx, "tally")); string(slices.Sorted(slices.Values(tally))) != "01234" {
		t.Fatalf("five changes left %q", tally)
	}
	check(t, docs.Delete(ctx, "env/2"))
	check(t, docs.Delete(ctx, "env/2"))
	if names := must(docs.List(ctx, "env")); strings.Join(names, " ") != "env/0 env/1 env/3 env/4" {
		t.Fatalf("listed %v", names)
	}
	if _, err := docs.Get(ctx, "env/2"); !errors.Is(err, state.ErrNotFound) {
		t.Fatalf("a deleted document: %v", err)
	}
}

func moving(t *testing.T, p place) {
	ctx := t.Context()
	local := folder(t, true).place()
	local.identity = p.identity
	from, _ := local.open(t, state.Options{})
	there, _ := p.open(t, state.Options{})
	stack := created(t, from)
	deploy(t, stack, "a")
	deploy(t, stack, "b")
	check(t, stack.Documents().Put(ctx, "drift", []byte("clean")))
	check(t, stack.Record(ctx, "reveal", "outputs"))

	for _, hop := range [][2]*state.Store{{from, there}, {there, from}} {
		lock := locked(t, hop[0].Stack(dev))
		check(t, lock.CopyTo(ctx, hop[1]))
		if err := lock.CopyTo(ctx, hop[1]); !errors.Is(err, state.ErrExists) {
			t.Fatalf("copying over a stack: %v", err)
		}
		check(t, lock.Remove())
	}
	deploy(t, stack, "c")
	holds(t, must(stack.Load(ctx)), "a b c")
	first, snapshot, err := stack.Version(ctx, 1)
	check(t, err)
	holds(t, snapshot, "a")
	must(stack.Artifact(ctx, first.Bundle, stack.Key(ctx, state.KeyFile{})))
	if drift, events := must(stack.Documents().Get(ctx, "drift")), must(stack.Audit(ctx)); string(drift) != "clean" || len(events) != 4 {
		t.Fatalf("after two moves the document is %q and the audit log %+v", drift, events)
	}
}
