package engine_test

import (
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

var planted = flag.Bool("planted", false, "run TestModel against engines with planted faults")

// fault is a small mistake that TestModel must catch.
type fault struct {
	name string
	// The fault replaces right with wrong in a file of the engine.
	file, right, wrong string
	// knownSeed is a case that shows a rare fault. It is tried first, and many times, since a seed does not fix the order
	// of goroutines.
	knownSeed int
}

var faults = []fault{
	{
		name:  "begin is not durable",
		file:  "transact.go",
		right: "x.write(state.Entry{Kind: state.Begin",
		wrong: "x.ledger.queue(state.Entry{Kind: state.Begin",
	},
	{
		name:  "an object beside an error is dropped",
		file:  "apply.go",
		right: "case object == nil:\n\t\treturn nil, err\n\t}\n\tmarked",
		wrong: "case err != nil:\n\t\treturn nil, err\n\t}\n\tmarked",
	},
	{
		name:  "the gate ignores inputs",
		file:  "plan/cover.go",
		right: "knownDifferences(nil, approved.Declared, actual.Declared)",
		wrong: "knownDifferences(nil, actual.Declared, actual.Declared)",
	},
	{
		name:  "a cascade ignores protect",
		file:  "cascade.go",
		right: "case record.Protect:",
		wrong: "case false:",
	},
	{
		name:  "a cascade misses dependents",
		file:  "cascade_find.go",
		right: "if len(affected) == 0 {",
		wrong: "if len(affected) >= 0 {",
	},
	{
		name:  "a failing program deletes",
		file:  "run.go",
		right: "r.status.stopProgram(r.session.secrecy.scrub(err))",
		wrong: "r.status.fail(err)",
	},
	{
		name:      "new edges may close a cycle",
		file:      "ledger.go",
		right:     "if slices.Contains(added, user) {",
		wrong:     "if false {",
		knownSeed: 10021,
	},
	{
		name:  "recovery adopts another's object",
		file:  "recover.go",
		right: "config, &object) != nil {",
		wrong: "config, &object) != nil && false {",
	},
	{
		name:  "the provider's own state is not sealed",
		file:  "secret_marker.go",
		right: "o.HasSecret() && !o.Native.IsNull()",
		wrong: "false",
	},
	{
		name:  "a create that returns an existing object loses it",
		file:  "identities.go",
		right: "found.same = append(found.same, other)",
		wrong: "",
	},
	{
		name:  "a call cut short by an abort counts as not made",
		file:  "transact.go",
		right: "x.control.hasAborted() ||",
		wrong: "",
	},
	{
		name:      "protection is lifted in the run that replaces",
		file:      "protection.go",
		right:     "old.Protect && !n.unprotected",
		wrong:     "old.Protect && n.protect",
		knownSeed: 20890,
	},
	{
		name:  "a provider setting moves every object",
		file:  "moves.go",
		right: "if !ok {\n\t\treturn changed",
		wrong: "if ok {\n\t\treturn changed",
	},
}

// TestPlantedFaults shows that the model can fail. It compiles the engine once for each fault, so it runs only with
// -planted, as in CI.
func TestPlantedFaults(t *testing.T) {
	if !*planted {
		t.Skip("pass -planted to run it")
	}
	for _, f := range faults {
		t.Run(f.name, func(t *testing.T) {
			overlay := f.overlay(t)
			var output []byte
			if f.knownSeed != 0 {
				output = runModel(overlay, "-seed", strconv.Itoa(f.knownSeed), "-cases", "1", "-count", "50")
			}
			if !modelFinding.Match(output) {
				output = runModel(overlay, "-cases", "30000")
			}
			finding := modelFinding.FindSubmatch(output)
			if finding == nil {
				t.Fatalf("the model did not catch it:\n%s", output)
			}
			t.Logf("%s", finding[0])

			// The same case must pass without the fault. Otherwise the model has found something else.
			seed, _ := strconv.Atoi(string(finding[1]))
			newModel(t, seed).play()
		})
	}
}

var modelFinding = regexp.MustCompile(`-seed (\d+) .*`)

// runModel runs TestModel on the engine that an overlay describes, until its first finding, and returns its output.
func runModel(overlay string, flags ...string) []byte {
	args := []string{"test", "-vet=off", "-failfast", "-overlay", overlay, "-run", "TestModel$", "."}
	output, _ := exec.Command("go", append(args, flags...)...).CombinedOutput()
	return output
}

// overlay returns the path of a file that makes the go command build the engine with the fault in it.
func (f fault) overlay(t *testing.T) string {
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	path, err := filepath.Abs(f.file)
	check(err)
	source, err := os.ReadFile(path)
	check(err)
	if !strings.Contains(string(source), f.right) {
		t.Fatalf("%s no longer has %q", f.file, f.right)
	}
	faulty := filepath.Join(t.TempDir(), "faulty.go")
	check(os.WriteFile(faulty, []byte(strings.Replace(string(source), f.right, f.wrong, 1)), 0o600))

	description, err := json.Marshal(map[string]any{"Replace": map[string]string{path: faulty}})
	check(err)
	overlay := filepath.Join(t.TempDir(), "overlay.json")
	check(os.WriteFile(overlay, description, 0o600))
	return overlay
}
