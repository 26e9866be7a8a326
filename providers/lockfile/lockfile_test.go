package lockfile_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/lockfile"
)

// firstRelease is a lock file from before entries had a kind.
const firstRelease = `format: 1
providers:
  - source: acme/notes
    version: 3.9.0
    unsigned: true
    archives:
      linux_amd64: 9f2e
    contents:
      linux_amd64:
        - h1:LU3W
`

func terraformFile(t *testing.T, text string) lockfile.File {
	t.Helper()
	file := lockfile.File{Path: filepath.Join(t.TempDir(), lockfile.Name), Cache: t.TempDir(), Kind: providers.Terraform}
	if err := os.WriteFile(file.Path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return file
}

func textOf(t *testing.T, file lockfile.File) string {
	t.Helper()
	data, err := os.ReadFile(file.Path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestAnEntryWithNoKindIsATerraformProviders(t *testing.T) {
	file := terraformFile(t, firstRelease)
	pins, err := file.Pins()
	if err != nil || len(pins) != 1 || pins[0].Kind != providers.Terraform || pins[0].Version != "3.9.0" {
		t.Errorf("got %v, %v", pins, err)
	}
	file.Kind = "other"
	if pins, err := file.Pins(); err != nil || len(pins) != 0 {
		t.Errorf("another kind sees %v, %v", pins, err)
	}
	if text := textOf(t, file); text != firstRelease {
		t.Errorf("reading changed the file to:\n%s", text)
	}
}

func TestAnEditKeepsTheEntriesOfOtherKinds(t *testing.T) {
	file := terraformFile(t, firstRelease)
	file.Kind = "other"
	file.Check = func(*lockfile.Pin) error { return errors.New("it was shown a Terraform provider's entry") }
	err := file.Edit(t.Context(), func([]*lockfile.Pin) ([]*lockfile.Pin, error) {
		return []*lockfile.Pin{{Source: "acme/notes", Version: "2.0.0"}, {Source: "acme/notes", Version: "1.0.0"}}, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	want := strings.Replace(firstRelease, "    version", `    kind: other
    version: 2.0.0
  - source: acme/notes
    kind: other
    version: 1.0.0
  - source: acme/notes
    kind: terraform
    version`, 1)
	if text := textOf(t, file); !strings.HasSuffix(text, want) {
		t.Errorf("got:\n%s\nwant:\n%s", text, want)
	}
}

func TestAFileThatCannotBeReadIsNotWritten(t *testing.T) {
	for text, fault := range map[string]string{
		"providers: []\n":               "it has no format",
		"format: 1\nproviders: [~]\n":   "entry 1 is empty",
		"format: 1\nproviders: none\n":  "the lock file is damaged",
		"format: 2\nproviders: later\n": "upgrade Cairn",
		firstRelease:                    "entry 1: refused",
	} {
		file := terraformFile(t, text)
		file.Check = func(*lockfile.Pin) error { return errors.New("refused") }
		err := file.Edit(t.Context(), func([]*lockfile.Pin) ([]*lockfile.Pin, error) { return nil, nil })
		if err == nil || !strings.Contains(err.Error(), fault) || textOf(t, file) != text {
			t.Errorf("%q: got %v and the file %q, want %q", text, err, textOf(t, file), fault)
		}
	}
}
