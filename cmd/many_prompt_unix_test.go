//go:build unix

package cmd

import (
	"os"
	"path/filepath"
	"testing"
)

func TestProtectedStacksAreConfirmedBeforeAnyIsDestroyed(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	write("Cairn.yaml", "name: app\nruntime: yaml\nresources:\n  note:\n    type: cairn:local:File\n"+
		"    properties: {path: '${pulumi.stack}.txt', content: hello}\n")
	for _, args := range []string{"stack init dev", "stack init prod", "up --all --yes"} {
		dialogue(t, dir, args)
	}
	write("Cairn.prod.yaml", "protected: true\n")

	for _, c := range []struct {
		answer string
		left   int
	}{{"no\n", 2}, {"prod\n", 0}} {
		shown, succeeded := dialogue(t, dir, "destroy --all --yes", "type prod", c.answer)
		files, _ := filepath.Glob(filepath.Join(dir, "*.txt"))
		if len(files) != c.left || succeeded != (c.left == 0) {
			t.Fatalf("after %q: succeeded %v, and left %v:\n%s", c.answer, succeeded, files, shown)
		}
	}
}
