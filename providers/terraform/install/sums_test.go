package install

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cairn/cairn/providers/driver"
	"github.com/cairn/cairn/providers/lockfile"
)

// warnings holds what an Installer has said.
type warnings []string

func listen(options *driver.InstallOptions) *warnings {
	heard := &warnings{}
	options.Warn = func(message string) { *heard = append(*heard, message) }
	return heard
}

// want checks the warnings since it was last called: one for each of the texts.
func (w *warnings) want(t *testing.T, texts ...string) {
	t.Helper()
	if len(*w) != len(texts) {
		t.Fatalf("got the warnings %q, want %q", *w, texts)
	}
	for i, text := range texts {
		if !strings.Contains((*w)[i], text) {
			t.Errorf("got the warning %q, want one with %q", (*w)[i], text)
		}
	}
	*w = nil
}

func (p *published) unsign() { p.keys, p.signature = nil, nil }

func TestAnUnsignedProviderIsPinnedAndSaidToBeSo(t *testing.T) {
	r := newRegistry(t)
	p := r.publish("1.0.0", smallArchive("first"))
	p.unsign()
	options := r.options(t)
	heard := listen(&options)
	if !must(New(options).Ensure(t.Context(), r.want())).Unsigned {
		t.Error("it is not marked as unsigned")
	}
	heard.want(t, "1.0.0 is not signed")
	if pin := must(New(options).Pins())[0]; !pin.Unsigned || pin.Archives[platform] != p.sum {
		t.Errorf("pinned %+v", pin)
	}
	must(New(options).Ensure(t.Context(), r.want()))
	heard.want(t)

	// Each machine and each project is told once, even if nobody heard of the download.
	options.Cache = t.TempDir()
	unheard := options
	unheard.Warn = nil
	must(New(unheard).Ensure(t.Context(), r.want()))
	must(New(options).Ensure(t.Context(), r.want()))
	heard.want(t, "is not signed")
	options.LockFile = filepath.Join(t.TempDir(), lockfile.Name)
	must(New(options).Ensure(t.Context(), r.want()))
	heard.want(t, "is not signed")

	r.publish("1.0.0", smallArchive("published again")).unsign()
	options.Cache = t.TempDir()
	_, err := New(options).Ensure(t.Context(), r.want())
	wantError(t, err, "not the build that")
}

func TestASignedProviderThatTurnsUnsignedIsRefused(t *testing.T) {
	r := newRegistry(t)
	p := r.publish("1.0.0", smallArchive("first"))
	options := r.options(t)
	heard := listen(&options)
	must(New(options).Ensure(t.Context(), r.want()))

	// The archive that was signed stays good when the registry drops the key.
	p.unsign()
	options.Cache = t.TempDir()
	must(New(options).Ensure(t.Context(), r.want()))
	heard.want(t, "is not signed")

	r.publish("2.0.0", smallArchive("second")).unsign()
	second := Want{Source: r.want().Source, Version: "2.0.0"}
	for range 2 { // the second time from the cache
		_, err := New(options).Ensure(t.Context(), second)
		wantError(t, err, "2.0.0 is not signed, though")
	}
	must(New(options).Lock(t.Context(), second, false))
	heard.want(t, "no longer signed: the pinned 1.0.0 was, and 2.0.0 is not")
	must(New(options).Ensure(t.Context(), second))
}

func TestArchiveNames(t *testing.T) {
	for name, want := range map[string]string{
		"terraform-provider-vault_5.9.0_linux_amd64.zip":       "5.9.0 linux_amd64",
		"terraform-provider-vault_v5.9.0_linux_amd64.zip":      "5.9.0 linux_amd64",
		"terraform-provider-Vault_5.9.0-RC.1_Darwin_arm64.zip": "5.9.0-RC.1 darwin_arm64",
		"terraform-provider-vault2_5.9.0_linux_amd64.zip":      " ",
		"terraform-provider-vault_5.9.0_manifest.json":         " ",
	} {
		if version, target := (address{name: "vault"}).parseArchiveName(name); version+" "+target != want {
			t.Errorf("%s: got %q and %q", name, version, target)
		}
	}
}

func TestAVersionWithAVInItsArchivesName(t *testing.T) {
	r := newRegistry(t)
	p := r.publish("5.9.0", smallArchive("genuine"))
	p.filename = strings.Replace(p.filename, "_5.9.0_", "_v5.9.0_", 1)
	p.sums = bytes.ReplaceAll(p.sums, []byte("_5.9.0_"), []byte("_v5.9.0_"))
	p.signature = r.publisher.sign(p.sums)
	options := r.options(t)
	must(New(options).Ensure(t.Context(), r.want()))
	if pin := must(New(options).Pins())[0]; pin.Archives[platform] != p.sum || pin.Archives["plan9_mips"] == "" {
		t.Errorf("pinned %+v", pin)
	}

	mirror := t.TempDir()
	folder := filepath.Join(mirror, publicHost, "acme", "random")
	must(0, os.MkdirAll(folder, 0o700))
	must(0, os.WriteFile(filepath.Join(folder, p.filename), p.archive, 0o600))
	offline := New(driver.InstallOptions{Paths: []string{mirror}, Cache: t.TempDir()})
	if got := must(offline.Locate(t.Context(), Want{Source: "acme/random"})); got.Version != "5.9.0" {
		t.Errorf("the mirror gave %+v", got)
	}
}
