package differential

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/cairn/cairn/engine/testbed"
)

// pulumiHost runs programs under the real SDK.
type pulumiHost struct {
	node string
	// dir holds the scripts of testdata/pulumi and a link to the testbed's node_modules. Programs lie below it.
	dir string
}

func newPulumiHost(t *testing.T) pulumiHost {
	t.Helper()
	modules := testbed.NodeModules(t, "@pulumi/pulumi", "@pulumi/aws", "@pulumi/random", "typescript", "ts-node")
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	must(t, os.CopyFS(dir, os.DirFS("testdata/pulumi")))
	must(t, os.Symlink(modules, filepath.Join(dir, "node_modules")))
	return pulumiHost{node: testbed.Program(t, "node"), dir: dir}
}

// run returns each job's trace, by its folder. Jobs share one process, since loading the SDK and TypeScript takes far
// longer than a program does. An ES module gets its own: Node cannot take back the loader that the host registers.
func (h pulumiHost) run(t *testing.T, jobs []job) map[string]*trace {
	t.Helper()
	batches := [][]job{nil}
	for _, j := range jobs {
		var manifest struct{ Type string }
		readJSON(t, filepath.Join(j.Dir, "package.json"), &manifest)
		if manifest.Type == "module" {
			batches = append(batches, []job{j})
		} else {
			batches[0] = append(batches[0], j)
		}
	}
	traces := map[string]*trace{}
	for _, batch := range batches {
		for i, found := range h.runInOneProcess(t, batch) {
			traces[batch[i].Dir] = found
		}
	}
	return traces
}

func (h pulumiHost) runInOneProcess(t *testing.T, jobs []job) []*trace {
	t.Helper()
	if len(jobs) == 0 {
		return nil
	}
	scratch := t.TempDir()
	jobsFile, tracesFile := filepath.Join(scratch, "jobs.json"), filepath.Join(scratch, "traces.json")
	must(t, os.WriteFile(jobsFile, []byte(asJSON(jobs)), 0o600))

	command := exec.CommandContext(t.Context(), h.node, filepath.Join(h.dir, "run.js"), jobsFile, tracesFile)
	command.Env = []string{"TMPDIR=" + scratch}
	output, err := command.CombinedOutput()
	var traces []*trace
	readJSON(t, tracesFile, &traces)
	if err != nil || len(traces) != len(jobs) {
		t.Fatalf("Node gave %d traces for %d runs, and the error %v:\n%s", len(traces), len(jobs), err, output)
	}
	return traces
}

// readJSON leaves into as it is if there is no such file.
func readJSON(t *testing.T, file string, into any) {
	t.Helper()
	data, err := os.ReadFile(file)
	if !os.IsNotExist(err) {
		must(t, err)
		must(t, json.Unmarshal(data, into))
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
