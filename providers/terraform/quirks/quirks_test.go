package quirks

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/providers/terraform/plugin"
	"github.com/cairn/cairn/state/resource"
)

func TestEachRowIsOfAPackageThatCairnCarries(t *testing.T) {
	for name, row := range table {
		pkg := names.ByName(name)
		if pkg == nil || row.source != "" && row.source != pkg.Source {
			t.Errorf("the row %q, with the source %q, matches no name table", name, row.source)
		}
	}
}

func TestABinarysQuirksGoByItsWholeSource(t *testing.T) {
	for source, want := range map[string]bool{
		"hashicorp/random":                       true,
		"registry.opentofu.org/hashicorp/random": true,
		"not-hashicorp/random":                   false,
		"hashicorp/randomness":                   false,
		"":                                       false,
	} {
		if got := OfBinary(source).InStateOnly; got != want {
			t.Errorf("%q: got %t", source, got)
		}
	}
}

func TestAnEditedFileIsReadIntoTheAttributeThatCanHoldIt(t *testing.T) {
	block := &plugin.Block{Type: &plugin.Type{Kind: plugin.Object}}
	for _, c := range []struct{ used, content, attribute, want string }{
		{"content", "new", "content", "new"},
		{"content", "\xff", "content_base64", "/w=="},
		{"content_base64", "new", "content_base64", "bmV3"},
		{"sensitive_content", "a\xff", "sensitive_content", "a\uFFFD"},
	} {
		dir := t.TempDir()
		state := &plugin.State{Attributes: resource.From(map[string]string{"filename": "a.txt", c.used: "old"})}
		if got, err := ReadFile(dir, block, state); got != nil || err != nil {
			t.Fatalf("with no file, got %v, %v", got, err)
		}
		if err := os.WriteFile(filepath.Join(dir, "a.txt"), []byte(c.content), 0o600); err != nil {
			t.Fatal(err)
		}
		got, err := ReadFile(dir, block, state)
		if err != nil {
			t.Fatal(err)
		}
		want := resource.From(map[string]string{"filename": "a.txt", c.attribute: c.want})
		if !got.Attributes.Without("id").Equal(want) {
			t.Errorf("%s, %q: got %s, want %s", c.used, c.content, got.Attributes, want)
		}
	}
}
