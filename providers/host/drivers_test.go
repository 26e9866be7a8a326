package host_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/driver"
	"github.com/cairn/cairn/providers/fake"
	"github.com/cairn/cairn/providers/host"
	"github.com/cairn/cairn/providers/lockfile"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/resource"
)

const memoryKind providers.Kind = "memory"

// memoryDriver is a third kind of provider, written against nothing but the contract. It offers to serve every package
// from a fake cloud.
type memoryDriver struct {
	fake.Cloud
	lock lockfile.File
}

func newMemoryDriver(project driver.Project) driver.Driver {
	lock := lockfile.File{Path: project.Install.LockFile, Cache: project.Install.Cache, Kind: memoryKind}
	return &memoryDriver{lock: lock}
}

func (*memoryDriver) Kind() providers.Kind { return memoryKind }
func (*memoryDriver) Serves(string) bool   { return true }

func (d *memoryDriver) Resolve(ctx context.Context, want providers.Setup) (providers.Setup, error) {
	status, err := d.Install(ctx, want.Package)
	want.Source, want.Version = status.Source, status.Version
	return want, err
}

func (*memoryDriver) Describe(_ context.Context, pkg string) (*names.Package, error) {
	return &names.Package{Name: pkg, Source: "memory/" + pkg}, nil
}

func (d *memoryDriver) Locate(_ context.Context, pkg string) (driver.Status, error) {
	status := driver.Status{Kind: memoryKind, Source: "memory/" + pkg, Version: "0.1.0"}
	pins, err := d.lock.Pins()
	status.Pinned = slices.ContainsFunc(pins, func(pin *lockfile.Pin) bool { return pin.Source == status.Source })
	return status, err
}

func (d *memoryDriver) Install(ctx context.Context, pkg string) (driver.Status, error) {
	status, err := d.Locate(ctx, pkg)
	if err != nil || status.Pinned {
		return status, err
	}
	status.Pinned = true
	return status, d.lock.Edit(ctx, func(pins []*lockfile.Pin) ([]*lockfile.Pin, error) {
		return append(pins, &lockfile.Pin{Source: status.Source, Version: status.Version}), nil
	})
}

func (d *memoryDriver) Lock(ctx context.Context, pkg string, _ bool) (driver.Status, error) {
	return d.Install(ctx, pkg)
}

func sampleProject(t *testing.T) driver.Project {
	t.Helper()
	project := newProject(t, "sample", t.TempDir(), nil)
	project.Install.LockFile = filepath.Join(project.Dir, lockfile.Name)
	return project
}

func TestAKindOfProviderIsAddedByListingItsDriver(t *testing.T) {
	project := sampleProject(t)
	h := host.NewWith(project, append(host.Drivers(), newMemoryDriver))

	for _, want := range []providers.Setup{
		{Package: "command", Kind: providers.Builtin},
		{Package: "fake", Kind: memoryKind, Source: "memory/fake", Version: "0.1.0"},
		{Package: "sample", Kind: providers.Terraform, Source: "registry.opentofu.org/cairn/sample", Version: "1.0.0"},
	} {
		got := must(h.Resolve(t.Context(), providers.Setup{Package: want.Package, Version: "9.9.9"}))(t)
		if got.Kind != want.Kind || got.Source != want.Source || got.Version != want.Version {
			t.Errorf("got %+v, want %+v", got, want)
		}
		if want.Kind == providers.Builtin {
			continue
		}
		status := must(must(h.Installer(want.Package))(t).Locate(t.Context(), want.Package))(t)
		if !status.Pinned || status.Kind != want.Kind {
			t.Errorf("%s stands as %+v", want.Package, status)
		}
		if described := must(h.Package(t.Context(), want.Package))(t); described.Source != want.Source {
			t.Errorf("%s was described by %s", want.Package, described.Source)
		}
	}
	lock := string(must(os.ReadFile(project.Install.LockFile))(t))
	for _, entry := range []string{"memory/fake\n    kind: memory\n", "cairn/sample\n    kind: terraform\n"} {
		if !strings.Contains(lock, entry) {
			t.Errorf("the lock file lacks %q:\n%s", entry, lock)
		}
	}

	provider := must(h.Open(t.Context(), providers.Setup{Package: "fake"}))(t)
	defer provider.Close()
	urn := resource.NewURN("dev", "app", "", fake.Type, "thing")
	proposal := must(provider.Plan(t.Context(), providers.PlanRequest{URN: urn, Inputs: resource.Map(nil)}))(t)
	if object := must(provider.Apply(t.Context(), providers.ApplyRequest{URN: urn, Proposal: proposal}))(t); object == nil {
		t.Error("the new kind made no object")
	}
}

func TestARecordStaysWithTheKindThatServedIt(t *testing.T) {
	// The memory driver comes first, so it gets whatever is not tied to a kind.
	h := host.NewWith(sampleProject(t), append([]driver.Factory{newMemoryDriver}, host.Drivers()...))
	for name, test := range map[string]struct {
		record resource.Record
		want   providers.Kind
	}{
		"a kind":                           {resource.Record{ProviderKind: "terraform"}, providers.Terraform},
		"another kind":                     {resource.Record{ProviderKind: "memory", Version: "0.1.0"}, memoryKind},
		"only a version, as first written": {resource.Record{Version: "1.0.0"}, providers.Terraform},
		"neither, as in Pulumi's export":   {resource.Record{}, memoryKind},
	} {
		test.record.URN = resource.NewURN("dev", "app", "", resource.ProviderType("sample"), "default")
		if got := must(h.Resolve(t.Context(), providers.SetupOf(&test.record)))(t); got.Kind != test.want {
			t.Errorf("%s: served by %q, want %q", name, got.Kind, test.want)
		}
	}
}

func TestWhatNoDriverServesIsRefused(t *testing.T) {
	h := host.New(driver.Project{Dir: t.TempDir()})
	for _, test := range []struct {
		setup providers.Setup
		fault string
	}{
		{providers.Setup{Package: "unheard"}, `no provider for the package "unheard"`},
		{providers.Setup{Package: "unheard", Kind: providers.Terraform}, `no provider for the package "unheard"`},
		{providers.Setup{Package: "unheard", Kind: providers.Builtin}, `no provider for the package "unheard"`},
		{providers.Setup{Package: "command", Kind: memoryKind}, `kind "memory", which this Cairn cannot run`},
	} {
		if _, err := h.Open(t.Context(), test.setup); err == nil || !strings.Contains(err.Error(), test.fault) {
			t.Errorf("%+v: got %v", test.setup, err)
		}
	}
}
