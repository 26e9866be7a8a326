package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	// The test reads these through `go list`, which the test cache cannot see. Importing them makes it run again
	// when they change.
	_ "github.com/cairn/cairn/engine/auto"
)

func TestPromisedAPI(t *testing.T) {
	today, err := load("../..")
	if err != nil {
		t.Fatal(err)
	}
	lists, _ := filepath.Glob("testdata/*/api.txt")
	if len(lists) == 0 {
		t.Fatal("no release has been recorded")
	}
	for _, list := range lists {
		text, err := os.ReadFile(list)
		if err != nil {
			t.Fatal(err)
		}
		facts := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })[1:]
		for _, fact := range broken(facts, today) {
			t.Errorf("%s promises what is no longer so: %s", list, fact)
		}
	}
}

const release = `
-- engine/cost/cost.go --
package cost
type Report struct{ Total int }
func (r Report) Sum(parts ...int) int { return 0 }
-- engine/auto/auto.go --
package auto
import "github.com/cairn/cairn/engine/cost"
const Mode = "yes"
type Plan struct{ Cost *cost.Report }
type Sink interface{ Hear() }
func Preview(name string) (*Plan, error) { return nil, nil }
-- state/state.go --
package state
-- engine/moved/moved.go --
package moved
type Estimate struct{ Total, More int }
func (e Estimate) Sum(others ...int) int { return 0 }
`

// sample loads a small module: the one above, with pairs of old and new text replaced.
func sample(t *testing.T, replacements ...string) packages {
	t.Helper()
	dir := t.TempDir()
	text := "-- go.mod --\nmodule " + strings.TrimSuffix(module, "/") + "\ngo 1.26\n" + release
	if err := txtar.Write(txtar.Parse([]byte(strings.NewReplacer(replacements...).Replace(text))), dir); err != nil {
		t.Fatal(err)
	}
	loaded, err := load(dir)
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

func TestWhatCountsAsABreak(t *testing.T) {
	const report = "type Report struct{ Total int }\nfunc (r Report) Sum(parts ...int) int { return 0 }"
	const importMoved = `import "` + module + `engine/moved"` + "\n"
	facts := describePromised(sample(t))
	for name, c := range map[string]struct {
		edits []string
		// want is part of a fact that breaks, or empty if none does.
		want string
	}{
		"a type moves and leaves an alias": {[]string{report, importMoved + "type Report = moved.Estimate"}, ""},
		"a struct gains a field":           {[]string{"{ Total int }", "{ Total, Tax int }"}, ""},
		"a parameter is renamed":           {[]string{"name string", "stack string"}, ""},
		"a type moves and leaves nothing": {
			[]string{report, "", "engine/cost\"", "engine/moved\"", "cost.Report", "moved.Estimate"},
			"engine/cost.Report type struct",
		},
		"a field takes a type that only looks the same": {
			[]string{"engine/cost\"", "engine/moved\"", "cost.Report", "moved.Estimate"},
			"engine/auto.Plan field Cost",
		},
		"a field goes":                {[]string{"{ Total int }", "{}"}, "engine/cost.Report field Total"},
		"a method needs a pointer":    {[]string{"(r Report)", "(r *Report)"}, "engine/cost.Report value method Sum"},
		"a function gains a value":    {[]string{"name string", "name string, n int"}, "engine/auto.Preview func"},
		"a constant changes":          {[]string{`"yes"`, `"no"`}, "engine/auto.Mode const"},
		"an interface gains a method": {[]string{"Hear()", "Hear(); Close()"}, "engine/auto.Sink is implemented by"},
	} {
		t.Run(name, func(t *testing.T) {
			got := strings.Join(broken(facts, sample(t, c.edits...)), "\n")
			if (got == "") != (c.want == "") || !strings.Contains(got, c.want) {
				t.Errorf("these broke:\n%s", got)
			}
		})
	}
}
