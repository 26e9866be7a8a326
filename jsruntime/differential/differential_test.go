package differential

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
)

var only = flag.String("programs", "", "run only the folders whose names match this regular expression")

// settings is a program's settings.json.
type settings struct {
	// Config and SecretConfig have full keys, such as "site:size". The project is "site", and the stack "dev".
	Config       map[string]string `json:"config"`
	SecretConfig map[string]string `json:"secretConfig"`
	// Main is the project file's main.
	Main string `json:"main"`
	// Fails says that the program must fail on both sides. Nothing else is compared then.
	Fails bool `json:"fails"`
}

// job is one run of a program, which has a folder to itself.
type job struct {
	settings
	Name    string `json:"name"`
	Dir     string `json:"dir"`
	Preview bool   `json:"preview"`
}

func TestPrograms(t *testing.T) {
	t.Parallel()
	host := newPulumiHost(t)
	entries, err := os.ReadDir("testdata/programs")
	must(t, err)
	var programs []string
	for _, entry := range entries {
		if entry.IsDir() && regexp.MustCompile(*only).MatchString(entry.Name()) {
			programs = append(programs, entry.Name())
		}
	}
	compare(t, host, "testdata/programs", programs)
}

// compare runs some folders of source on both sides. Each mode has its own copy, as Node loads a file only once.
func compare(t *testing.T, host pulumiHost, source string, programs []string) {
	var jobs []job
	for _, mode := range []string{"preview", "up"} {
		must(t, os.CopyFS(filepath.Join(host.dir, mode), os.DirFS(source)))
		for _, name := range programs {
			j := job{Name: name + "/" + mode, Dir: filepath.Join(host.dir, mode, name), Preview: mode == "preview"}
			readJSON(t, filepath.Join(j.Dir, "settings.json"), &j.settings)
			jobs = append(jobs, j)
		}
	}
	traces := host.run(t, jobs)
	for _, j := range jobs {
		t.Run(j.Name, func(t *testing.T) {
			check(t, j, traces[j.Dir], runInCairn(t.Context(), j))
			script, err := os.ReadFile(filepath.Join(j.Dir, "index.js"))
			if t.Failed() && err == nil {
				t.Logf("index.js:\n%s", script)
			}
		})
	}
}

func check(t *testing.T, j job, pulumi, cairn *trace) {
	if pulumi.Failed != j.Fails || cairn.Failed != j.Fails {
		t.Errorf("Pulumi failed: %v, and Cairn failed: %v; want %v\nPulumi's log:\n%s\nCairn's log:\n%s",
			pulumi.Failed, cairn.Failed, j.Fails, pulumi.Log, cairn.Log)
		return
	}
	if j.Fails {
		return
	}
	want, got := canonical(pulumi, cairn)
	if want == new(trace).text() {
		t.Errorf("the program declares, calls and exports nothing, so there is nothing to compare:\n%s", pulumi.Log)
	}
	if want != got {
		t.Errorf("the runs differ:\n%s", diff.Diff("Pulumi", []byte(want), "Cairn", []byte(got)))
	}
}
