package install

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cairn/cairn/engine/testbed"
	"github.com/cairn/cairn/providers/driver"
	"github.com/cairn/cairn/providers/terraform/plugin"
)

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("got error %v, want one with %q", err, text)
	}
}

func TestSignedDownloadOfARealProviderRuns(t *testing.T) {
	mirror := New(driver.InstallOptions{Paths: []string{testbed.Providers(t, "random")}, Cache: t.TempDir()})
	original := must(mirror.Locate(t.Context(), Want{Source: "hashicorp/random"}))
	r := newRegistry(t)
	p := r.publish(original.Version, zipOf(packedFile{name: filepath.Base(original.Path), data: must(os.ReadFile(original.Path))}))

	options := r.options(t)
	var last driver.Progress
	options.Progress = func(p driver.Progress) { last = p }
	binary := must(New(options).Ensure(t.Context(), r.want()))
	if size := int64(len(p.archive)); !last.Finished || last.Done != size || last.Total != size {
		t.Errorf("the last progress is %+v, for %d bytes", last, size)
	}
	if binary.Hash != original.Hash {
		t.Errorf("the download hashes to %s, and the same files in a mirror to %s", binary.Hash, original.Hash)
	}
	schema := must(plugin.LoadSchema(t.Context(), plugin.Launch{Name: "random", Path: binary.Path}))
	if !slices.Contains(schema.Resources(), "random_pet") {
		t.Errorf("the installed provider has %v", schema.Resources())
	}
	pin := must(New(options).Pins())[0]
	if pin.Version != original.Version || pin.Archives[platform] != p.sum || pin.Archives["plan9_mips"] == "" || pin.Contents[platform][0] != binary.Hash {
		t.Errorf("pinned %+v", pin)
	}

	r.Close()
	if again := must(New(options).Ensure(t.Context(), r.want())); again != binary {
		t.Errorf("without the registry, got %+v, want %+v", again, binary)
	}

	r = newRegistry(t)
	p = r.publish(original.Version, p.archive)
	p.archive[len(p.archive)/2] ^= 1
	_, err := New(r.options(t)).Ensure(t.Context(), r.want())
	wantError(t, err, "damaged or altered")
}

func TestRefusedDownloadsLeaveNothing(t *testing.T) {
	other := smallArchive("other")
	otherSum := fmt.Sprintf("%x", sha256.Sum256(other))
	for name, test := range map[string]struct {
		alter func(r *registry, p *published)
		want  string
	}{
		"another archive":              {func(_ *registry, p *published) { p.archive = other }, "damaged or altered"},
		"another archive and checksum": {func(_ *registry, p *published) { p.archive, p.sum = other, otherSum }, "not the one that its publisher lists"},
		"altered checksums": {func(_ *registry, p *published) {
			p.archive, p.sum, p.sums = other, otherSum, []byte(otherSum+"  "+p.filename+"\n")
		}, "signature on its checksums"},
		"another signer":               {func(_ *registry, p *published) { p.signature = newPublisher(time.Now(), 0).sign(p.sums) }, "signature on its checksums"},
		"no signature":                 {func(_ *registry, p *published) { p.signature = nil }, "signature on its checksums"},
		"another archive, with no key": {func(_ *registry, p *published) { p.keys, p.archive = nil, other }, "damaged or altered"},
		"another release":              {func(r *registry, p *published) { *p = *r.publish("0.9.0", other) }, "offers"},
		"old protocol":                 {func(_ *registry, p *published) { p.protocols = []string{"4.0"} }, "speaks 5 and 6"},
		"no such version":              {func(r *registry, _ *published) { clear(r.versions) }, "has no version 1.0.0"},
		"not a zip":                    {func(r *registry, _ *published) { r.publish("1.0.0", []byte("text")) }, "not a valid zip"},
		"revoked key": {func(r *registry, p *published) {
			must(0, r.publisher.entity.RevokeKey(2, "", r.publisher.config))
			p.keys = []string{r.publisher.armored()}
		}, "revoked"},
		"file outside the folder": {func(r *registry, _ *published) {
			r.publish("1.0.0", zipOf(packedFile{name: "../terraform-provider-random"}))
		}, "not a plain file inside it"},
		"link": {func(r *registry, _ *published) {
			r.publish("1.0.0", zipOf(packedFile{name: "terraform-provider-random", mode: fs.ModeSymlink, data: []byte("elsewhere")}))
		}, "not a plain file inside it"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRegistry(t)
			test.alter(r, r.publish("1.0.0", smallArchive("genuine")))
			options, want := r.options(t), r.want()
			want.Version = "1.0.0"
			_, err := New(options).Ensure(t.Context(), want)
			wantError(t, err, test.want)
			if _, err := os.Stat(options.LockFile); err == nil {
				t.Error("it was pinned")
			}
			must(0, filepath.WalkDir(options.Cache, func(path string, entry fs.DirEntry, err error) error {
				if err == nil && !entry.IsDir() && filepath.Base(filepath.Dir(path)) != "locks" {
					t.Errorf("%s was left behind", path)
				}
				return err
			}))
		})
	}
}

func TestExpiredKeyStillVouchesOnlyForWhatItSigned(t *testing.T) {
	r := newRegistry(t)
	r.publisher = newPublisher(time.Now().Add(-48*time.Hour), time.Hour)
	p := r.publish("1.0.0", smallArchive("genuine"))
	must(New(r.options(t)).Ensure(t.Context(), r.want()))

	p.sums = append(p.sums, '\n')
	_, err := New(r.options(t)).Ensure(t.Context(), r.want())
	wantError(t, err, "signature on its checksums")
}

func TestChoiceOfVersionFromARegistry(t *testing.T) {
	r := newRegistry(t)
	for _, version := range []string{"1.2.0", "1.10.0", "2.0.0", "2.1.0-beta1"} {
		r.publish(version, smallArchive(version))
	}
	r.publish("3.0.0", smallArchive("future")).protocols = []string{"7.0"}
	for _, test := range []struct{ constraint, fallback, want string }{
		{"", "", "2.0.0"},
		{"", "1.2.0", "1.2.0"},
		{"~> 1.2", "", "1.10.0"},
		{">= 2", "1.2.0", "2.0.0"},
		{"2.1.0-beta1", "", "2.1.0-beta1"},
	} {
		got := must(New(r.options(t)).Ensure(t.Context(), Want{Source: r.want().Source, Version: test.constraint, Default: test.fallback}))
		if got.Version != test.want || string(must(os.ReadFile(got.Path))) != test.want {
			t.Errorf("%+v: got %s", test, got.Version)
		}
	}
	_, err := New(r.options(t)).Ensure(t.Context(), Want{Source: r.want().Source, Version: "> 9"})
	wantError(t, err, `meets "> 9"`)
	_, err = New(r.options(t)).Ensure(t.Context(), Want{Source: r.want().Source + "x"})
	wantError(t, err, "no such provider")
}

func TestPinHoldsOnAnotherMachine(t *testing.T) {
	r := newRegistry(t)
	r.publish("1.0.0", smallArchive("first"))
	options := r.options(t)
	must(New(options).Ensure(t.Context(), r.want()))
	r.publish("1.1.0", smallArchive("newer"))

	options.Cache = t.TempDir()
	if _, err := New(options).Locate(t.Context(), r.want()); !errors.Is(err, ErrNotInstalled) {
		t.Errorf("Locate gave %v", err)
	}
	if got := must(New(options).Ensure(t.Context(), r.want())); got.Version != "1.0.0" {
		t.Errorf("got %s, not the pinned version", got.Version)
	}

	// The signed checksum covers a platform that has pinned no contents of its own.
	must(0, New(options).editLock(t.Context(), func(l *lock) error {
		l.pins[0].Contents = nil
		return nil
	}))
	r.publish("1.0.0", smallArchive("published again"))
	options.Cache = t.TempDir()
	_, err := New(options).Ensure(t.Context(), r.want())
	wantError(t, err, "not the build that")

	must(New(options).Lock(t.Context(), r.want(), true))
	if pins := must(New(options).Pins()); len(pins) != 1 || pins[0].Version != "1.1.0" {
		t.Errorf("after an upgrade, pinned %+v", pins)
	}
}

func TestAlteredCacheIsRefused(t *testing.T) {
	r := newRegistry(t)
	r.publish("1.0.0", smallArchive("genuine"))
	options := r.options(t)
	binary := must(New(options).Ensure(t.Context(), r.want()))
	must(0, os.WriteFile(binary.Path, []byte("something else"), 0o755))
	_, err := New(options).Ensure(t.Context(), r.want())
	wantError(t, err, "has changed since it was downloaded")

	must(0, os.RemoveAll(filepath.Dir(binary.Path)))
	if again := must(New(options).Ensure(t.Context(), r.want())); again != binary {
		t.Errorf("after deleting it, got %+v", again)
	}
}

func TestConcurrentInstallsDownloadOnceAndPinAll(t *testing.T) {
	r := newRegistry(t)
	versions := []string{"1.0.0", "2.0.0", "3.0.0"}
	for _, version := range versions {
		r.publish(version, smallArchive(version))
	}
	options := r.options(t)
	var all sync.WaitGroup
	for i := range 12 {
		all.Go(func() {
			if _, err := New(options).Ensure(t.Context(), Want{Source: r.want().Source, Version: versions[i%3]}); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	if pins := must(New(options).Pins()); r.downloads.Load() != 3 || len(pins) != 3 {
		t.Errorf("%d downloads and %d pins, want 3 of each", r.downloads.Load(), len(pins))
	}
}
