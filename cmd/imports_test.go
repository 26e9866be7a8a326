package cmd_test

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// TestImportDirections holds the layers of docs/architecture.md apart. Tests may import anything.
func TestImportDirections(t *testing.T) {
	const module = "github.com/cairn/cairn/"
	// Each rule bans imports that match what in packages that match from, but not except. The project's own
	// packages are written without the module's path.
	rules := []struct{ from, except, what, reason string }{
		{`.`, `^cmd`, `^cmd|spf13/(viper|cobra)`, "flags and preferences belong to cmd"},
		{`^cmd/internal`, `^$`, `^cmd/internal/[^/]*$`, "only the root command knows the families of commands"},
		{`.`, `^(cmd|tui)`, `^(tui|themes)|charmbracelet/(bubble|lipgloss)`, "only the front ends draw"},
		{`.`, `^jsruntime`, `dop251/goja|evanw/esbuild`, "only jsruntime runs JavaScript"},
		{`.`, `^(jsruntime(/|$)|engine/auto$)`, `^jsruntime(/|$)`, "only engine/auto knows which languages there are"},
		{`.`, `^engine/auto$`, `^engine/language/yamlprogram$`, "only engine/auto knows which languages there are"},
		{`.`, `^secrets`, `zalando/go-keyring`, "only secrets touches the keyring"},
		{`^state/(resource|formats)$`, `^$`, `^[^/]*\.|^(engine|providers|secrets|state)`,
			"these use the standard library only"},
		{`^secrets`, `^$`, `^(engine|providers|state)`, "secrets is the lowest layer"},
		{`.`, `^state/spelling$`, `levenshtein`, "one package decides what was meant"},
		{`.`, `^state/retry$`, `backoff|retryablehttp`, "one package decides when to try again"},
		{`^state`, `^$`, `^(engine|providers)`, "state lies below providers"},
		{`^providers`, `^$`, `^engine`, "providers lie below the engine"},
		{`^engine(/(plan|event|edit))?$`, `^$`, `^(providers/|state/backend|engine/(auto|project))`,
			"the engine knows contracts, not implementations"},
		{`^jsruntime`, `^$`, `^engine/auto`, "engine/auto wires the runtime, not the other way round"},
		{`^tui`, `^$`, `^(engine$|providers|state/backend)`, "the console goes through engine/auto"},
		{`.`, `^$`, `^engine/testbed$`, "the testbed is for tests"},
	}

	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	if err != nil || !strings.Contains(string(listing), module+"engine ") {
		t.Fatalf("go list gave %v:\n%s", err, listing)
	}
	for _, rule := range rules {
		from := regexp.MustCompile(rule.from)
		except := regexp.MustCompile(rule.except)
		what := regexp.MustCompile(rule.what)
		for line := range strings.Lines(strings.ReplaceAll(string(listing), module, "")) {
			fields := strings.Fields(line)
			for _, imported := range fields[1:] {
				if imported == "state/formats" { // it imports nothing of Cairn's, so every layer may use it
					continue
				}
				if from.MatchString(fields[0]) && !except.MatchString(fields[0]) && what.MatchString(imported) {
					t.Errorf("%s imports %s: %s", fields[0], imported, rule.reason)
				}
			}
		}
	}
}
