package state

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cairn/cairn/state/backend"
	"github.com/cairn/cairn/state/backend/file"
	"github.com/cairn/cairn/state/resource"
)

// These tests run on synctest's clock, so their minutes take no time.

// oddStore is an object store that can be made to go silent, answer slowly, or refuse every condition.
type oddStore struct {
	backend.Backend
	silent, slow, refusing atomic.Bool
	puts                   atomic.Int64
}

func (o *oddStore) Get(ctx context.Context, key string) ([]byte, backend.Version, error) {
	if o.silent.Load() {
		<-ctx.Done()
		return nil, "", ctx.Err()
	}
	if o.slow.Load() {
		if _, err := backend.ReadBody(ctx, io.NopCloser(io.LimitReader(trickle{ctx}, 100))); err != nil {
			return nil, "", err
		}
	}
	return o.Backend.Get(ctx, key)
}

func (o *oddStore) Put(ctx context.Context, key string, data []byte, when backend.Condition) (backend.Version, error) {
	o.puts.Add(1)
	if o.silent.Load() {
		<-ctx.Done()
		return "", ctx.Err()
	}
	if o.slow.Load() {
		body := backend.RequestBody(ctx, data)
		for range data {
			if _, err := io.CopyN(io.Discard, body, 1); err != nil || ctx.Err() != nil {
				return "", cmp.Or(err, ctx.Err())
			}
			time.Sleep(10 * time.Second)
		}
	}
	if o.refusing.Load() && when.Match != "" {
		return "", backend.ErrConflict
	}
	return o.Backend.Put(ctx, key, data, when)
}

// trickle gives one byte every ten seconds.
type trickle struct{ ctx context.Context }

func (r trickle) Read([]byte) (int, error) {
	time.Sleep(10 * time.Second)
	return 1, r.ctx.Err()
}

func onOddStore(t *testing.T, test func(*testing.T, *Stack, *oddStore)) {
	synctest.Test(t, func(t *testing.T) {
		odd := &oddStore{Backend: file.Folder(t.TempDir())}
		open := func(context.Context, *url.URL, func(string) string) (backend.Backend, error) { return odd, nil }
		options := Options{RescueDir: t.TempDir(), Drivers: map[string]backend.Opener{"odd": open}}
		stack := must(Open(t.Context(), "odd://bucket", options)).Stack(dev)
		check(t, stack.Create(t.Context()))
		test(t, stack, odd)
	})
}

func within(t *testing.T, limit time.Duration, start time.Time) {
	t.Helper()
	if took := time.Since(start); took > limit {
		t.Fatalf("it took %s", took)
	}
}

func TestASilentStoreIsGivenUp(t *testing.T) {
	onOddStore(t, func(t *testing.T, stack *Stack, odd *oddStore) {
		odd.silent.Store(true)
		defer within(t, 65*time.Second, time.Now())
		_, err := stack.Load(t.Context())
		fails(t, err, "dev.head: the backend did not answer for 20s")
	})
}

func TestASlowAnswerIsWaitedFor(t *testing.T) {
	onOddStore(t, func(t *testing.T, stack *Stack, odd *oddStore) {
		odd.slow.Store(true)
		must(stack.Load(t.Context()))
	})
}

func TestASlowUploadIsWaitedFor(t *testing.T) {
	onOddStore(t, func(t *testing.T, stack *Stack, odd *oddStore) {
		odd.slow.Store(true)
		check(t, stack.Documents().Put(t.Context(), "note", []byte("takes minutes to send")))
	})
}

func TestAnInterruptEndsTheWaitForASilentStore(t *testing.T) {
	onOddStore(t, func(t *testing.T, stack *Stack, odd *oddStore) {
		ctx, interrupt := context.WithCancel(t.Context())
		lock := must(stack.Lock(ctx, LockOptions{}))
		check(t, lock.Append(Entry{Kind: Begin, Operation: &Operation{Action: Creating, Record: record("a")}}))
		odd.silent.Store(true)
		time.AfterFunc(time.Second, interrupt)
		start := time.Now()
		result := put(record("a"))
		result.Instance = "a"
		if refused, ok := errors.AsType[*WriteError](lock.Append(result)); !ok || refused.Rescue == "" {
			t.Fatalf("the result was not rescued: %v", refused)
		}
		fails(t, lock.Unlock(), "cairn cancel")
		within(t, 10*time.Second, start)

		odd.silent.Store(false)
		must(stack.Cancel(t.Context()))
		same(t, names(rig{Stack: stack}.lock(t).Snapshot()), "a")
	})
}

func TestAnInterruptEndsTheWaitForALargeWrite(t *testing.T) {
	onOddStore(t, func(t *testing.T, stack *Stack, odd *oddStore) {
		ctx, interrupt := context.WithCancel(t.Context())
		lock := must(stack.Lock(ctx, LockOptions{}))
		large := record("a")
		large.Outputs = resource.String(strings.Repeat("x", 8<<20))
		odd.silent.Store(true)
		time.AfterFunc(time.Second, interrupt)
		defer within(t, 30*time.Second, time.Now())
		fails(t, lock.Append(put(large)), "did not answer")
		fails(t, lock.Unlock(), "cairn cancel")
	})
}

func TestAStoreThatRefusesEveryConditionIsGivenUp(t *testing.T) {
	onOddStore(t, func(t *testing.T, stack *Stack, odd *oddStore) {
		documents := stack.Documents()
		check(t, documents.Put(t.Context(), "note", []byte("old")))
		odd.refusing.Store(true)
		_, err := stack.Lock(t.Context(), LockOptions{})
		fails(t, err, "conditional writes do not work")
		err = documents.Change(t.Context(), "note", func([]byte) ([]byte, error) { return []byte("new"), nil })
		fails(t, err, "conditional writes do not work")
		if puts := odd.puts.Load(); puts > 200 {
			t.Fatalf("it took %d writes", puts)
		}
	})
}
