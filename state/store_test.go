package state

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/cairn/cairn/state/resource"
)

func TestFilesArePrivateAndHoldNoSecret(t *testing.T) {
	r := newRig(t, Options{})
	lock := r.lock(t)
	bundle := must(lock.PutArtifact([]byte(planted), false))
	must(lock.PutArtifact([]byte(planted), true))
	must(lock.PutArtifact([]byte(planted), false))
	config := resource.From(map[string]any{"shop:token": resource.String(planted).AsSecret()})
	must(lock.Replace(everything(), Update{Config: config, Bundle: bundle}))
	check(t, lock.Append(put(secretRecord("logged"))))
	for path, data := range r.files(t) {
		if bytes.Contains(data, []byte(planted)) || bytes.Contains(data, []byte(`"data":"cGxhbnRl`)) {
			t.Errorf("%s holds the secret", path)
		}
	}
	check(t, filepath.WalkDir(r.path(prefix), func(path string, entry fs.DirEntry, err error) error {
		if mode := must(entry.Info()).Mode(); mode.Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s has mode %v", path, mode)
		}
		return err
	}))
	summary, key := must(r.Summary(t.Context())), r.Key(t.Context(), KeyFile{})
	same(t, summary.Outputs.String(), `{"password":"[secret]"}`)
	same(t, must(OpenValue(summary.Last.Config, key)), config)
}

func TestLargeOutputsStayOutOfTheHead(t *testing.T) {
	r, root := newRig(t, Options{}), everything().Records[0]
	root.Outputs = resource.From(map[string]any{"page": strings.Repeat("x", maxHeadOutputs)})
	r.deploy(t, root)
	same(t, must(r.Summary(t.Context())).Outputs, root.Outputs)
	if size := len(r.files(t)[r.path(r.headKey())]); size > 2048 {
		t.Fatalf("the head has %d bytes", size)
	}
}

func TestConcurrentStepsAreAllRecorded(t *testing.T) {
	r := newRig(t, Options{})
	lock := r.lock(t)
	var steps sync.WaitGroup
	for i := range 200 {
		steps.Go(func() {
			next := secretRecord(fmt.Sprint(i))
			err := lock.Append(Entry{Kind: Begin, Operation: &Operation{Action: Creating, Record: next}})
			lock.Queue(Entry{Kind: Commit, Instance: next.Instance, Put: []*resource.Record{next}})
			if err != nil {
				t.Error(err)
			}
		})
	}
	steps.Wait()
	check(t, lock.Sync())
	s := must(r.Load(t.Context()))
	same(t, []int{len(s.Records), len(s.Open), int(s.Serial)}, []int{200, 0, 400})
	lock.Queue(Entry{Kind: Abort, Instance: "stranger"})
	fails(t, lock.Sync(), "no operation is open")
}

func TestAnUpdateThatChangesNothingKeepsSerialAndCheckpoint(t *testing.T) {
	r := newRig(t, Options{})
	r.deploy(t, record("a"))
	before := r.head(t)
	r.deploy(t)
	after := r.head(t)
	same(t, []any{after.Serial, after.Checkpoint, after.lastVersion()}, []any{before.Serial, before.Checkpoint, 2})
}

func TestRetentionKeepsWhatARecordNeeds(t *testing.T) {
	r, ctx := newRig(t, Options{Keep: 2}), t.Context()
	var bundles []string
	for i := range 5 {
		lock := r.lock(t)
		bundles = append(bundles, must(lock.PutArtifact(fmt.Append(nil, "program ", i), false)))
		next := record(fmt.Sprint(i))
		if i == 0 {
			next.Needs = bundles[0]
		}
		check(t, lock.Append(put(next)))
		must(lock.Finish(Update{Bundle: bundles[i]}))
		check(t, lock.Unlock())
	}
	for i, kept := range []bool{true, false, false, true, true} {
		if _, err := r.Artifact(ctx, bundles[i], nil); kept != (err == nil) {
			t.Errorf("bundle %d: %v", i, err)
		}
	}
	same(t, len(must(r.History(ctx, 0))), 2)
	same(t, len(must(r.bucket.names(ctx, r.head(t).folder()+"checkpoints/", ""))), 2)
	same(t, len(must(r.Audit(ctx))), 5)
	if _, _, err := r.Version(ctx, 3); !errors.Is(err, ErrNotFound) {
		t.Fatalf("a pruned version: %v", err)
	}
}

func TestAKilledRenameLeavesOneName(t *testing.T) {
	for _, arrived := range []bool{false, true} {
		r, ctx := newRig(t, Options{}), t.Context()
		r.deploy(t, record("a"))
		prod := r.store.Stack(Ref{"shop", "prod"})
		h := must(r.swapHead(ctx, nil, func(h *head) error { h.MovedTo = &prod.ref; return nil }))
		if arrived {
			check(t, prod.createHead(ctx, *h))
		}
		_, oldErr := r.Load(ctx)
		_, newErr := prod.Load(ctx)
		same(t, []bool{errors.Is(oldErr, ErrNotFound), errors.Is(newErr, ErrNotFound)}, []bool{arrived, !arrived})
		same(t, len(must(r.store.List(ctx, ""))), 1)
	}
}

func TestNamesCannotLeaveTheBackend(t *testing.T) {
	r := newRig(t, Options{})
	for _, name := range []string{"", "..", "a/b", `a\b`, strings.Repeat("x", 101)} {
		fails(t, r.store.Stack(Ref{"shop", name}).Create(t.Context()), "not a valid stack name")
	}
	fails(t, r.Documents().Put(t.Context(), "../head", nil), "not a valid document name")
	_, err := Open(t.Context(), "https://api.example.test", Options{})
	fails(t, err, "must start with file://")
}

// TestAKilledHolderFreesTheLock runs itself as the holder.
func TestAKilledHolderFreesTheLock(t *testing.T) {
	const variable = "CAIRN_TEST_HOLD"
	if dir := os.Getenv(variable); dir != "" {
		lock := rig{Stack: must(Open(t.Context(), FileURL(dir), Options{RescueDir: dir})).Stack(dev)}.lock(t)
		check(t, lock.Append(Entry{Kind: Begin, Operation: &Operation{Action: Creating, Record: record("a")}}))
		fmt.Println("holding")
		_, _ = os.Stdin.Read(make([]byte, 1))
		return
	}
	r := newRig(t, Options{})
	r.store.options.RescueDir = r.dir
	holder := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	holder.Env = append(os.Environ(), variable+"="+r.dir)
	defer must(holder.StdinPipe()).Close()
	said := bufio.NewReader(must(holder.StdoutPipe()))
	check(t, holder.Start())
	same(t, must(said.ReadString('\n')), "holding\n")

	_, err := r.Lock(t.Context(), LockOptions{})
	fails(t, err, fmt.Sprint("pid ", holder.Process.Pid))
	check(t, holder.Process.Kill())
	_ = holder.Wait()
	if summary := must(r.Summary(t.Context())); summary.Holder != nil || !summary.Interrupted || summary.Open != 1 {
		t.Fatalf("after the kill: %+v", summary)
	}
	same(t, len(r.lock(t).Snapshot().Open), 1)
	same(t, must(filepath.Glob(filepath.Join(r.dir, r.head(t).Data, "*"))), []string(nil))
}

func TestARescuedResultThatNoLongerFitsIsKept(t *testing.T) {
	rescueDir := t.TempDir()
	r := newRig(t, Options{RescueDir: rescueDir})
	lock := r.lock(t)
	check(t, lock.Append(Entry{Kind: Begin, Operation: &Operation{Action: Creating, Record: record("a")}}))
	check(t, lock.log.file.Close())
	fails(t, lock.Append(Entry{Kind: Commit, Instance: "a", Put: []*resource.Record{record("a")}}), "results are saved in")
	check(t, lock.Unlock())

	elsewhere := rig{Stack: must(Open(t.Context(), FileURL(r.dir), Options{})).Stack(dev)}.lock(t)
	check(t, elsewhere.Append(Entry{Kind: Abort, Instance: "a"}))
	must(elsewhere.Finish(Update{}))
	check(t, elsewhere.Unlock())

	lock = r.lock(t)
	same(t, names(lock.Snapshot()), "")
	kept := must(filepath.Glob(filepath.Join(rescueDir, "*", "*.unused")))
	if notes := strings.Join(lock.Notes(), " "); len(kept) != 1 || !strings.Contains(notes, "failed to record a") || !strings.Contains(notes, kept[0]) {
		t.Fatalf("kept %v, and said %q", kept, notes)
	}
}
