package state

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/cairn/cairn/secrets"
	"github.com/cairn/cairn/state/resource"
)

const planted = "planted-secret"

var dev = Ref{"shop", "dev"}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fails(t testing.TB, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got the error %v, want one with %q", err, want)
	}
}

func same(t testing.TB, got, want any) {
	t.Helper()
	paths := cmp.Comparer(func(a, b resource.Path) bool { return a.String() == b.String() })
	if diff := cmp.Diff(want, got, cmp.Comparer(resource.Value.Identical), paths, cmpopts.EquateEmpty()); diff != "" {
		t.Fatal(diff)
	}
}

func accessAs(identity string) *secrets.Access {
	return secrets.NewAccess(secrets.Options{Getenv: func(name string) string {
		return map[string]string{"CAIRN_IDENTITY": identity}[name]
	}})
}

// rig is a stack in a local backend.
type rig struct {
	*Stack
	dir string
}

func newRig(t testing.TB, options Options) rig {
	dir := t.TempDir()
	if options.Secrets == nil {
		options.Secrets = accessAs(secrets.NewIdentity())
	}
	stack := must(Open(t.Context(), FileURL(dir), options)).Stack(dev)
	check(t, stack.Create(t.Context()))
	return rig{stack, dir}
}

func (r rig) lock(t testing.TB) *Lock {
	t.Helper()
	lock, err := r.Lock(t.Context(), LockOptions{Kind: "update"})
	check(t, err)
	t.Cleanup(func() { _ = lock.Unlock() })
	return lock
}

// deploy commits each record in a batch of its own, and finishes.
func (r rig) deploy(t testing.TB, records ...*resource.Record) {
	t.Helper()
	lock := r.lock(t)
	for _, record := range records {
		check(t, lock.Append(put(record)))
	}
	must(lock.Finish(Update{}))
	check(t, lock.Unlock())
}

func (r rig) path(key string) string { return filepath.Join(r.dir, key) }

func (r rig) head(t testing.TB) *head { return must(r.readHead(t.Context())) }

func (r rig) files(t testing.TB) map[string][]byte {
	files := map[string][]byte{}
	check(t, filepath.WalkDir(r.dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path], err = os.ReadFile(path)
		}
		return err
	}))
	return files
}

func record(name string, needs ...resource.Instance) *resource.Record {
	return &resource.Record{
		Instance: resource.Instance(name), URN: resource.NewURN("dev", "shop", "", "test:index:Thing", name), Custom: true,
		Object: resource.Object{ID: resource.String(name)}, Dependencies: needs,
	}
}

func secretRecord(name string) *resource.Record {
	r := record(name)
	r.Outputs = resource.From(map[string]any{"password": resource.String(planted).AsSecret()})
	return r
}

func put(records ...*resource.Record) Entry { return Entry{Kind: Commit, Put: records} }

func names(s *Snapshot) string {
	var all []string
	for _, r := range s.Records {
		all = append(all, string(r.Instance))
	}
	return strings.Join(all, " ")
}

// everything is a state in the middle of a replace, in which "full" has every field of a record set.
func everything() *Snapshot {
	when := time.Date(2026, 3, 4, 5, 6, 7, 8, time.UTC)
	root := &resource.Record{Instance: "root", URN: resource.RootURN("dev", "shop"), Object: resource.Object{Outputs: secretRecord("").Outputs}}
	provider := &resource.Record{Instance: "provider", URN: resource.NewURN("dev", "shop", "", resource.ProviderType("test"), "a::b"), Custom: true}
	old, successor, awaiting := record("db"), record("db"), record("gone")
	old.Instance, old.Status, awaiting.Status, awaiting.Provider = "old", resource.Replaced, resource.Awaiting, "provider"
	full := &resource.Record{
		Instance: "full", URN: resource.NewURN("dev", "shop", "", "test:index:Thing", "naïve \"name\"::x"), Status: resource.Tainted, Custom: true, External: true,
		Object: resource.Object{
			ID: resource.String(planted).AsSecret(), Inputs: must(resource.ParseJSON(`{"n": 12345678901234567890.50, "html": "<a&b>", "none": null}`)),
			Outputs: secretRecord("").Outputs, Native: resource.From(map[string]any{"password": planted}).AsSecret(), Needs: ArtifactName(nil),
		},
		ProviderKind: "terraform", ProviderSource: "example.com/acme/test",
		Version: "1.2.3", Parent: "root", Provider: "provider", DeletedWith: "db", Dependencies: []resource.Instance{"old", "db"},
		PropertyDependencies: map[string][]resource.Instance{"n": {"old"}}, Protect: true, RetainOnDelete: true, InApply: true,
		SecretOutputs: []string{"password"}, IgnoreChanges: []resource.Path{resource.Keys("tags", "k8s.io/role")},
		Timeouts: resource.Timeouts{Create: time.Minute, Update: 1500 * time.Millisecond, Delete: time.Hour},
		Source:   resource.Position{File: "a#b/index.ts", Line: 3, Column: 9}, Created: when, Modified: when.Add(time.Hour),
	}
	return &Snapshot{
		Lineage: "lineage", Serial: 7, Records: []*resource.Record{root, provider, old, successor, awaiting, full},
		Open: []Operation{
			{Action: Creating, Record: record("new", "db"), Replaces: "db", Started: when},
			{Action: Deleting, Record: old, Recreate: true, Started: when},
		},
	}
}
