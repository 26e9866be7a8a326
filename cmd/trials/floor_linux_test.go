package trials

import (
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/driver"
	"github.com/cairn/cairn/providers/host"
	"github.com/cairn/cairn/providers/lockfile"
	"github.com/cairn/cairn/state/resource"
)

// floor times the provider's share of some work: starting it, and the calls for each resource, made straight
// through the plugin client with no program, engine or state.
type floor struct {
	b        *testing.B
	host     *host.Host
	config   resource.Value
	parallel int
	goals    []providers.PlanRequest
	objects  []*resource.Object
}

type call func(f *floor, p providers.Provider, i int) error

func newFloor(b *testing.B, w work) *floor {
	dir, cache := b.TempDir(), filepath.Join(scratch, "floor")
	lockFile := filepath.Join(dir, lockfile.Name)
	install := driver.InstallOptions{Paths: []string{w.providerPath}, Cache: cache, LockFile: lockFile}
	f := &floor{b: b, config: resource.From(w.config), parallel: parallel,
		host: host.New(driver.Project{Dir: dir, Env: w.env, CacheDir: cache, Install: install})}
	if w.serial {
		f.parallel = 1
	}
	f.objects = make([]*resource.Object, w.count)
	for i := range w.count {
		token, inputs := w.goal(i)
		urn := resource.NewURN("floor", "trial", "", token, "r")
		f.goals = append(f.goals, providers.PlanRequest{URN: urn, Inputs: resource.From(inputs)})
	}
	return f
}

// measure starts the provider once for each pass, as a preview and the up after it each do.
func (f *floor) measure(passes ...call) cost {
	start := time.Now()
	for _, pass := range passes {
		setup, err := f.host.Resolve(f.b.Context(),
			providers.Setup{Package: f.goals[0].URN.Type().Package(), Config: f.config})
		if err != nil {
			f.b.Fatal(err)
		}
		p, err := f.host.Open(f.b.Context(), setup)
		if err != nil {
			f.b.Fatal(err)
		}
		var calls errgroup.Group
		calls.SetLimit(f.parallel)
		for i := range f.goals {
			calls.Go(func() error { return pass(f, p, i) })
		}
		err = calls.Wait()
		_ = p.Close()
		if err != nil {
			f.b.Fatal(err)
		}
	}
	return cost{time: time.Since(start)}
}

func (f *floor) plan(p providers.Provider, i int) error {
	_, err := p.Plan(f.b.Context(), f.goals[i])
	return err
}

func (f *floor) create(p providers.Provider, i int) error {
	proposal, err := p.Plan(f.b.Context(), f.goals[i])
	if err == nil {
		f.objects[i], err = p.Apply(f.b.Context(), providers.ApplyRequest{URN: f.goals[i].URN, Proposal: proposal})
	}
	return err
}

func (f *floor) read(p providers.Provider, i int) error {
	_, err := p.Read(f.b.Context(), providers.ObjectRequest{URN: f.goals[i].URN, Object: *f.objects[i]})
	return err
}

func (f *floor) readAndPlan(p providers.Provider, i int) error {
	if err := f.read(p, i); err != nil {
		return err
	}
	request := f.goals[i]
	request.Prior = f.objects[i]
	_, err := p.Plan(f.b.Context(), request)
	return err
}
