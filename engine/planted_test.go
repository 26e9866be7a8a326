package engine_test

import (
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var planted = flag.Bool("planted", false, "run TestModel against engines with planted faults")

// fault is a small mistake that TestModel must catch. It replaces right with wrong in a file of the engine.
type fault struct{ name, file, right, wrong string }

var faults = []fault{
	{"begin is not durable", "transact.go",
		"x.write(state.Entry{Kind: state.Begin", "x.ledger.queue(state.Entry{Kind: state.Begin"},
	{"an object beside an error is dropped", "apply.go",
		"case object == nil:\n\t\treturn nil, err\n\t}\n\tmarked", "case err != nil:\n\t\treturn nil, err\n\t}\n\tmarked"},
	{"the gate ignores inputs", "plan/cover.go",
		"knownDifferences(nil, approved.Declared, actual.Declared)", "knownDifferences(nil, actual.Declared, actual.Declared)"},
	{"a cascade ignores protect", "cascade.go",
		"case record.Protect:", "case false:"},
	{"a cascade misses dependents", "cascade_find.go",
		"if len(affected) == 0 {", "if len(affected) >= 0 {"},
	{"a failing program deletes", "run.go",
		"r.status.stopProgram(r.session.secrecy.scrub(err))", "r.status.fail(err)"},
	{"new edges may close a cycle", "ledger.go",
		"if slices.Contains(added, user) {", "if false {"},
	{"recovery adopts another's object", "recover.go",
		"config, &object) != nil {", "config, &object) != nil && false {"},
	{"the provider's own state is not sealed", "secret_marker.go",
		"o.HasSecret() && !o.Native.IsNull()", "false"},
	{"a create that returns an existing object loses it", "identities.go",
		"found.same = append(found.same, other)", ""},
	{"a call cut short by an abort counts as not made", "transact.go",
		"x.control.hasAborted() ||", ""},
	{"protection is lifted in the run that replaces", "protection.go",
		"old.Protect && !n.unprotected", "old.Protect && n.protect"},
	{"a provider setting moves every object", "moves.go",
		"if !ok {\n\t\treturn changed", "if ok {\n\t\treturn changed"},
}

// TestPlantedFaults shows that the model can fail. It compiles the engine once for each fault, so it runs only with
// -planted, as in CI.
func TestPlantedFaults(t *testing.T) {
	if !*planted {
		t.Skip("pass -planted to run it")
	}
	for _, f := range faults {
		t.Run(f.name, func(t *testing.T) {
			model := exec.Command("go", "test", "-vet=off", "-overlay", f.overlay(t), "-run", "TestModel$", ".", "-cases", "20000")
			output, _ := model.CombinedOutput()
			finding := regexp.MustCompile(`-seed \d+ .*`).Find(output)
			if finding == nil {
				t.Fatalf("the model did not catch it:\n%s", output)
			}
			t.Logf("%s", finding)
		})
	}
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
