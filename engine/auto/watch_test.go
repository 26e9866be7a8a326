package auto_test

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/notify"
	"github.com/cairn/cairn/providers/fake"
	"github.com/cairn/cairn/secrets"
	"github.com/cairn/cairn/state/resource"
)

// watchRig is a deployed stack of one object, and a webhook.
type watchRig struct {
	*testing.T
	options auto.Options
	cloud   *fake.Cloud
	object  fake.Object
	hook    *notify.Hook
	posts   chan string
	refuse  atomic.Bool
}

func newWatchRig(t *testing.T) *watchRig {
	r := &watchRig{T: t, cloud: &fake.Cloud{}, posts: make(chan string, 2000)}
	r.options = auto.Options{Dir: t.TempDir(), Host: r.cloud, Env: []string{"CAIRN_HOME=" + t.TempDir(), "CAIRN_IDENTITY=" + secrets.NewIdentity()}}
	program := "name: shop\nruntime: yaml\nresources:\n  web: {type: 'random:RandomPet', properties: {note: {fn::secret: hunter22}}}\n"
	if err := os.WriteFile(filepath.Join(r.options.Dir, "Cairn.yaml"), []byte(program), 0o600); err != nil {
		t.Fatal(err)
	}
	project := orPanic(orPanic(auto.Open(t.Context(), r.options)).Project())
	orPanic(orPanic(project.CreateStack(t.Context(), "prod", auto.CreateOptions{})).Up(t.Context(), auto.UpOptions{}))
	r.object = r.cloud.Objects()[0]
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		var message struct{ Text string }
		if json.NewDecoder(request.Body).Decode(&message) != nil || r.refuse.Load() {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		r.posts <- message.Text
	}))
	t.Cleanup(server.Close)
	r.hook = orPanic(notify.NewHook(server.URL))
	return r
}

func (r *watchRig) drift(on bool) {
	object := r.object
	if on {
		object.Properties = object.Properties.With("note", resource.String("changed by hand"))
	}
	r.cloud.Put(object)
}

// scan is one round of a watcher that has only just started.
func (r *watchRig) scan() auto.Scan {
	w := orPanic(auto.Open(r.Context(), r.options))
	defer w.Close()
	return auto.ScanDrift(r.Context(), orPanic(w.Match(r.Context(), "*")), auto.ScanOptions{Hook: r.hook})[0]
}

func (r *watchRig) expect(when string, want ...string) {
	r.Helper()
	var got []string
	for len(r.posts) > 0 {
		got = append(got, <-r.posts)
	}
	if strings.Join(got, "|") != strings.Join(want, "|") {
		r.Fatalf("%s, the hook got %q; want %q", when, got, want)
	}
}

func TestDriftIsAnnouncedOnceAndClearedOnce(t *testing.T) {
	const appeared, cleared = "Drift in `shop/prod`:\n• `web` (`random.RandomPet`) changed: `note`", "Drift cleared in `shop/prod`:\n• `web` (`random.RandomPet`)"
	r := newWatchRig(t)
	r.scan()
	r.expect("while clean")

	r.drift(true)
	r.refuse.Store(true)
	if scan := r.scan(); scan.Err == nil || scan.Report.Summary().Drifted != 1 {
		t.Fatalf("a refused post gave %+v", scan)
	}
	r.refuse.Store(false)
	var watchers sync.WaitGroup
	for range 4 {
		watchers.Go(func() { r.scan() })
	}
	watchers.Wait()
	r.expect("with four watchers after a refused post", appeared)
	r.scan()
	r.expect("after a restart")

	r.cloud.Before = func(fake.Call) error { return errors.New("throttled") }
	r.scan()
	r.cloud.Before = nil
	r.scan()
	r.expect("across a failed read")

	r.drift(false)
	r.scan()
	r.scan()
	r.expect("once it is repaired", cleared)

	r.drift(true)
	stack := r.scan().Stack
	r.expect("when it comes back", appeared)
	if err := stack.Snooze(t.Context(), auto.Snooze{Resource: "web", Reason: "a trial", Until: time.Now().Add(48 * time.Hour)}); err != nil {
		t.Fatal(err)
	}
	r.scan()
	r.expect("while snoozed")
}

func TestAWatchOutlivesAFailingStackAndStaysFlat(t *testing.T) {
	r := newWatchRig(t)
	w := orPanic(auto.Open(t.Context(), r.options))
	orPanic(orPanic(w.Project()).CreateStack(t.Context(), "broken", auto.CreateOptions{}))
	if err := os.WriteFile(filepath.Join(r.options.Dir, "Cairn.broken.yaml"), []byte("config: ["), 0o600); err != nil {
		t.Fatal(err)
	}
	held := func() (bytes uint64, goroutines int) {
		var memory runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&memory)
		return memory.HeapAlloc, runtime.NumGoroutine()
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var rounds, goroutinesBefore int
	var before uint64
	list := func(ctx context.Context) ([]*auto.Stack, error) { return w.Match(ctx, "*") }
	err := auto.Watch(ctx, list, auto.WatchOptions{ScanOptions: auto.ScanOptions{Hook: r.hook}, Interval: time.Nanosecond, Scanned: func(scans []auto.Scan, err error) {
		if err != nil || scans[0].Err == nil || scans[1].Err != nil {
			t.Fatalf("round %d: %v, %+v", rounds, err, scans)
		}
		rounds++
		r.drift(rounds/50%2 == 1)
		switch rounds {
		case 100:
			before, goroutinesBefore = held()
		case 1100:
			// A leak of 500 bytes a scan would show.
			after, goroutines := held()
			t.Logf("heap %d → %d bytes, goroutines %d → %d", before, after, goroutinesBefore, goroutines)
			if after > before+500_000 || goroutines > goroutinesBefore+10 {
				t.Error("the watch grew")
			}
			stop()
		}
	}})
	if err != nil || len(r.posts) != 21 || r.cloud.Running() != 0 {
		t.Errorf("%v, with %d posts and %d providers running", err, len(r.posts), r.cloud.Running())
	}
}
