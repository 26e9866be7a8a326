package install

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cairn/cairn/providers/driver"
	"github.com/cairn/cairn/providers/lockfile"
)

func put(path string, data []byte) string {
	must(0, os.MkdirAll(filepath.Dir(path), 0o755))
	must(0, os.WriteFile(path, data, 0o755))
	return path
}

func unpacked(mirror, source, version, content string) string {
	return put(filepath.Join(mirror, source, version, platform, "terraform-provider-"+filepath.Base(source)+"_v"+version), []byte(content))
}

// local returns options that have a mirror. Tests that use them ask for nothing that the mirror lacks, except through
// Locate.
func local(t *testing.T) (driver.InstallOptions, string) {
	mirror := t.TempDir()
	return driver.InstallOptions{Paths: []string{"", filepath.Join(mirror, "missing"), mirror}, Cache: t.TempDir(), LockFile: filepath.Join(t.TempDir(), lockfile.Name)}, mirror
}

func TestMirrorLayoutsAndHosts(t *testing.T) {
	options, mirror := local(t)
	unpacked(mirror, "registry.terraform.io/hashicorp/random", "3.9.0", "unpacked")
	unpacked(mirror, "registry.opentofu.org/hashicorp/random", "3.1.0", "older")
	unpacked(mirror, "registry.opentofu.org/hashicorp/random", "4.0.0-rc1", "candidate")
	unpacked(mirror, "registry.terraform.io/hashicorp/postgresql", "1.0.0", "moved")
	put(filepath.Join(mirror, "registry.opentofu.org/hashicorp/random/terraform-provider-random_3.10.0_"+platform+".zip"), smallArchive("packed"))
	put(filepath.Join(mirror, "registry.opentofu.org/hashicorp/random/9.0.0/plan9_mips/terraform-provider-random"), nil)

	for want, content := range map[Want]string{
		{Source: "hashicorp/random", Default: "3.1.0"}:                        "packed",
		{Source: " HashiCorp/Random", Version: "< 3.10"}:                      "unpacked",
		{Source: "registry.terraform.io/hashicorp/random", Version: "v3.1.0"}: "older",
		{Source: "cyrilgdn/postgresql"}:                                       "moved",
	} {
		if got := string(must(os.ReadFile(must(New(options).Locate(t.Context(), want)).Path))); got != content {
			t.Errorf("%+v found %q, want %q", want, got, content)
		}
	}
	for _, source := range []string{"acme/random", "registry.test/hashicorp/random"} {
		if _, err := New(options).Locate(t.Context(), Want{Source: source}); !errors.Is(err, ErrNotInstalled) {
			t.Errorf("%s: %v", source, err)
		}
	}
	for _, want := range []Want{{Source: "random"}, {Source: "a/../b"}, {Source: "hashicorp/random", Version: "latest"}} {
		_, err := New(options).Locate(t.Context(), want)
		wantError(t, err, "is not a")
	}
}

func TestPinOutlastsANewerVersionAndCatchesAnotherBuild(t *testing.T) {
	options, mirror := local(t)
	const source = "registry.opentofu.org/hashicorp/random"
	in, want := New(options), Want{Source: "hashicorp/random"}
	path := unpacked(mirror, source, "1.0.0", "first")
	must(in.Ensure(t.Context(), want))
	unpacked(mirror, source, "2.0.0", "second")
	if got := must(in.Ensure(t.Context(), Want{Source: source, Version: "2.0.0"})); got.Version != "2.0.0" {
		t.Errorf("asked for 2.0.0, got %s", got.Version)
	}
	if got := must(in.Ensure(t.Context(), want)); got.Version != "1.0.0" {
		t.Errorf("got %s, not the first pin", got.Version)
	}

	put(path, []byte("another build"))
	_, err := in.Ensure(t.Context(), want)
	wantError(t, err, "cairn provider lock")
	must(in.Lock(t.Context(), want, false))
	for _, content := range []string{"another build", "first"} {
		put(path, []byte(content))
		must(in.Ensure(t.Context(), want))
	}
}

func TestBinaryIsHashedOnce(t *testing.T) {
	options, mirror := local(t)
	want := Want{Source: "hashicorp/random"}
	path := unpacked(mirror, "registry.opentofu.org/hashicorp/random", "1.0.0", "aaaa")
	written := must(os.Stat(path)).ModTime()
	first := must(New(options).Locate(t.Context(), want))

	// With its size and time unchanged, only reading the file could show the difference.
	put(path, []byte("bbbb"))
	must(0, os.Chtimes(path, written, written))
	if must(New(options).Locate(t.Context(), want)).Hash != first.Hash {
		t.Error("the file was read again")
	}
	must(0, os.Chtimes(path, written, written.Add(time.Second)))
	if must(New(options).Locate(t.Context(), want)).Hash == first.Hash {
		t.Error("a newer file kept the old hash")
	}
}

func TestLockFileAsUsersSaveIt(t *testing.T) {
	options, mirror := local(t)
	in, want := New(options), Want{Source: "hashicorp/random"}
	unpacked(mirror, "registry.opentofu.org/hashicorp/random", "1.0.0", "first")
	must(in.Ensure(t.Context(), want))
	unpacked(mirror, "registry.opentofu.org/hashicorp/random", "2.0.0", "second")
	clean := string(must(os.ReadFile(options.LockFile)))

	windows := "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n")
	put(options.LockFile, []byte(windows))
	if got := must(in.Ensure(t.Context(), want)); got.Version != "1.0.0" || string(must(os.ReadFile(options.LockFile))) != windows {
		t.Errorf("with a BOM and CRLF, got %s or a rewritten file", got.Version)
	}
	for text, fault := range map[string]string{
		"":                       "damaged",
		"<<<<<<< ours\n" + clean: "damaged",
		strings.Replace(clean, "1.0.0", "../1", 1):          "no exact version",
		strings.Replace(clean, "format: 1", "format: 2", 1): "upgrade Cairn",
	} {
		put(options.LockFile, []byte(text))
		_, err := in.Ensure(t.Context(), want)
		wantError(t, err, fault)
	}
}
