package host_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cairn/cairn/engine/testbed"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/driver"
	"github.com/cairn/cairn/providers/host"
	"github.com/cairn/cairn/state/resource"
)

type fields = map[string]any

// shared holds the sample provider and the caches, for all tests.
var shared string

func TestMain(m *testing.M) {
	if path := os.Getenv(orphanVariable); path != "" {
		holdProvider(path)
	}
	var err error
	if shared, err = os.MkdirTemp("", "cairn-host-test"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(shared)
	m.Run()
}

var buildSample = sync.OnceValues(func() (string, error) {
	path := filepath.Join(shared, "mirror/registry.opentofu.org/cairn/sample/1.0.0", runtime.GOOS+"_"+runtime.GOARCH, "terraform-provider-sample_v1.0.0")
	if out, err := exec.Command("go", "build", "-o", path, "./sample").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, out)
	}
	return path, nil
})

// rig drives one real provider through the contract, as the engine does.
type rig struct {
	*testing.T
	providers.Provider
	host *host.Host
	dir  string
}

func newProject(t *testing.T, pkg, dir string, env []string) driver.Project {
	t.Helper()
	mirror := filepath.Join(shared, "mirror")
	if pkg == "sample" {
		must(buildSample())(t)
	} else {
		mirror = testbed.Providers(t, pkg)
	}
	cache := filepath.Join(shared, "cache")
	return driver.Project{
		Dir: dir, Env: env, CacheDir: cache,
		Install: driver.InstallOptions{Paths: []string{mirror}, Cache: filepath.Join(cache, "providers")},
		Declared: map[string]driver.Declared{
			"sample":     {Source: "cairn/sample"},
			"kubernetes": {Source: "hashicorp/kubernetes"},
		},
	}
}

func open(t *testing.T, pkg string, config fields, env ...string) *rig {
	t.Helper()
	r := &rig{T: t, dir: t.TempDir()}
	r.host = host.New(newProject(t, pkg, r.dir, env))
	setup := must(r.host.Resolve(t.Context(), providers.Setup{Package: pkg, Config: resource.From(config)}))(t)
	r.Provider = must(r.host.Open(t.Context(), setup))(t)
	t.Cleanup(func() { r.ok(r.Close()) })
	return r
}

// in returns the rig for a subtest.
func (r *rig) in(t *testing.T) *rig {
	return &rig{T: t, Provider: r.Provider, host: r.host, dir: r.dir}
}

func must[T any](v T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

func (r *rig) ok(err error) {
	r.Helper()
	must(0, err)(r)
}

func urn(token string) resource.URN {
	return resource.NewURN("dev", "test", "", resource.Type(token), "Thing")
}

func (r *rig) plan(token string, prior *resource.Object, inputs any) *providers.Proposal {
	r.Helper()
	return must(r.Plan(r.Context(), providers.PlanRequest{URN: urn(token), Prior: prior, Inputs: resource.From(inputs)}))(r)
}

func (r *rig) apply(token string, prior *resource.Object, proposal *providers.Proposal) *resource.Object {
	r.Helper()
	return stored(must(r.Apply(r.Context(), providers.ApplyRequest{URN: urn(token), Prior: prior, Proposal: proposal}))(r))
}

// create makes an object, and checks that it then shows neither a change nor drift, before or after a refresh.
func (r *rig) create(token string, inputs fields) *resource.Object {
	r.Helper()
	object := r.apply(token, nil, r.plan(token, nil, inputs))
	r.unchanged(token, object, inputs)
	reading := r.read(token, object)
	if reading.Live == nil {
		r.Fatalf("%s is gone straight after its create", token)
	}
	if found := drift(reading); len(found) > 0 {
		r.Errorf("%s has drifted straight after its create: %v", token, found)
	}
	r.unchanged(token, stored(reading.Live), inputs)
	return object
}

func (r *rig) unchanged(token string, prior *resource.Object, inputs any) *providers.Proposal {
	r.Helper()
	proposal := r.plan(token, prior, inputs)
	if proposal.Changed || proposal.Unchanged == nil {
		r.Fatalf("%s would change: %v", token, resource.Diff(proposal.Before, proposal.After))
	}
	return proposal
}

func (r *rig) read(token string, object *resource.Object) *providers.Reading {
	r.Helper()
	return must(r.Read(r.Context(), providers.ObjectRequest{URN: urn(token), Object: *object}))(r)
}

// destroy deletes an object, and checks that it is gone.
func (r *rig) destroy(token string, object *resource.Object) {
	r.Helper()
	r.ok(r.Delete(r.Context(), providers.ObjectRequest{URN: urn(token), Object: *object}))
	if r.read(token, object).Live != nil {
		r.Errorf("%s is still there after its delete", token)
	}
}

func (r *rig) adopt(token, id string) *resource.Object {
	r.Helper()
	object := must(r.Import(r.Context(), providers.ImportRequest{URN: urn(token), ID: id}))(r)
	if object == nil {
		r.Fatalf("there is no %s %s to import", token, id)
	}
	r.unchanged(token, stored(object), object.Inputs)
	return object
}

func (r *rig) locate(token string, inputs fields) string {
	return r.Provider.(providers.Identifier).Identify(urn(token), resource.Object{Inputs: resource.From(inputs)}).Name
}

// is checks a value by its JSON, in which secrets are masked.
func (r *rig) is(got any, want string) {
	r.Helper()
	if text := fmt.Sprint(got); text != want {
		r.Errorf("got %s, want %s", text, want)
	}
}

func (r *rig) fails(err error, parts ...string) {
	r.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			r.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}

func (r *rig) file(name string) string {
	r.Helper()
	return string(must(os.ReadFile(filepath.Join(r.dir, name)))(r))
}

func (r *rig) writeFile(name, content string) {
	r.Helper()
	r.ok(os.WriteFile(filepath.Join(r.dir, name), []byte(content), 0o600))
}

// drift lists the properties in which a reading differs, and which the program sets or could set.
func drift(reading *providers.Reading) (paths []string) {
	for _, d := range resource.Diff(reading.Recorded, reading.Live.Outputs) {
		_, set := reading.Live.Inputs.Get(d.Path)
		if set || reading.Settable != nil && reading.Settable(d.Path) {
			paths = append(paths, d.Path.String())
		}
	}
	return paths
}

func changes(proposal *providers.Proposal) (paths []string) {
	for _, d := range resource.Diff(proposal.Before, proposal.After) {
		if !d.New.IsUnknown() {
			paths = append(paths, d.Path.String())
		}
	}
	return paths
}

// stored returns an object as it comes back from state, where sets are plain lists.
func stored(o *resource.Object) *resource.Object {
	return &resource.Object{ID: o.ID, Inputs: plainLists(o.Inputs), Outputs: plainLists(o.Outputs), Native: plainLists(o.Native)}
}

func plainLists(v resource.Value) resource.Value {
	v = v.MapChildren(func(_ resource.Step, child resource.Value) resource.Value { return plainLists(child) })
	if !v.IsSet() {
		return v
	}
	var items []resource.Value
	for _, item := range v.Items() {
		items = append(items, item)
	}
	return resource.List(items...).SecretIf(v.IsSecret())
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	for !done() {
		select {
		case <-ctx.Done():
			t.Fatalf("gave up waiting until %s", what)
		case <-time.After(20 * time.Millisecond):
		}
	}
}
