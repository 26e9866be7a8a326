package language_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cairn/cairn/engine/language"
	"github.com/cairn/cairn/engine/language/yamlprogram"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/engine/testbed"
	"github.com/cairn/cairn/jsruntime"
)

var languages = language.Registry{jsruntime.Language{}, yamlprogram.Language{}}

// loadProject writes a project file with the settings, and some empty files beside it.
func loadProject(t *testing.T, settings string, emptyFiles ...string) *project.Project {
	t.Helper()
	files := map[string]string{"Cairn.yaml": "name: app\n" + settings}
	for _, name := range emptyFiles {
		files[name] = ""
	}
	p, err := project.Load(filepath.Join(testbed.Folder(t, files), "Cairn.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestTheRuntimeMustFitTheProgram(t *testing.T) {
	for _, c := range []struct{ project, file, want string }{
		{"runtime: yaml\n", "index.ts", "only index.ts"},
		{"runtime: yaml\n", "package.json", "only package.json"},
		{"runtime: yaml\nmain: src\n", "src/index.js", "only index.js"},
		{"runtime: yaml\nmain: app.ts\n", "app.ts", "only app.ts"},
		{"runtime: yaml\n", "Main.yml", "must be named Main.yaml"},
		{"runtime: yaml\nresources: {}\n", "index.ts", ""},
		{"runtime: {name: yaml, options: {compiler: node index.js}}\n", "index.js", ""},
		{"runtime: yaml\nmain: src\n", "src/Main.yaml", ""},
		{"runtime: yaml\n", "README.md", ""},
		{"runtime: nodejs\n", "Main.yaml", "only YAML in Main.yaml"},
		{"resources: {}\n", "README.md", "only YAML in Cairn.yaml"},
		{"resources: {}\n", "package.json", ""},
		{"main: infra.yaml\n", "infra.yaml", "only YAML in infra.yaml"},
		{"runtime: yaml\nmain: src\n", "src/Cairn.yaml", ""},
		{"runtime: yaml\nmain: program.txt\n", "Main.yml", ""},
		{"runtime: yaml\nmain: program.txt\n", "index.ts", ""},
		{"runtime: bun\nmain: src\n", "src/Cairn.yaml",
			"Cairn.yaml:2: the runtime is bun, but there is no script to run, only YAML in Cairn.yaml; " +
				"write `runtime: yaml`"},
		{"runtime: python\n", "Main.yaml", ""},
		{"runtime: python\nrequiredPulumiVersion: 2.x\n", "README.md", "needs Pulumi"},
		{"main: src/app\n", "Main.yaml", ""},
		{"main: src/app\n", "src/app.ts", ""},
	} {
		err := languages.Check(loadProject(t, c.project, c.file))
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

// python is a language that Pulumi has too. It shares an option with JavaScript, and lacks one of Pulumi's.
type python struct{ language.Runtime }

func (python) Info() language.Info {
	return language.Info{
		Names: []string{"python"}, Options: []project.RuntimeOption{{Key: "virtualenv"}, {Key: "nodeargs"}},
	}
}

func TestALanguagesSettingIsObeyedOrNamed(t *testing.T) {
	withPython := language.Registry{jsruntime.Language{}, python{}}
	for _, c := range []struct {
		languages     language.Registry
		project, want string
	}{
		{languages, "runtime: {options: {typescript: true, tsconfig: t.json}}", ""},
		{languages, "runtime: {name: bun, options: {packagemanager: npm, production: true}}", ""},
		{languages, "runtime: {name: yaml, options: {compiler: cue}}\nResources: {}\npulumi: {}", ""},
		{languages, "runtime: {name: java, options: {binary: a.jar}}", ""},
		{languages, "resources: {}", "resources is ignored: it is for `runtime: yaml`"},
		{languages, "runtime: {options: {typescript: False}}", "runtime.options.typescript is ignored"},
		{languages, "runtime: {options: {virtualenv: v}}", "it is for `runtime: python`"},
		{languages, "runtime: {options: {binary: b}}", "it is for `runtime: go`"},
		{languages, "runtime: {name: yaml, options: {tsconfig: t}}", "it is for `runtime: nodejs`"},
		{languages, "runtime: {options: {tsConfig: t}}", "did you mean tsconfig?"},
		{languages, "runtime: {name: nodejs, tsconfig: t}", "it belongs in `runtime.options`"},
		{withPython, "runtime: {name: python, options: {virtualenv: v, nodeargs: a}}", ""},
		{withPython, "runtime: {options: {nodeargs: a}}", "the program runs inside Cairn, not on Node"},
		{withPython, "runtime: {name: python, options: {typechecker: mypy}}", "has no such key"},
	} {
		p := loadProject(t, c.project)
		p.KnownRuntimes = c.languages.Settings()
		stack, err := p.LoadStack("dev")
		if err != nil {
			t.Fatal(err)
		}
		got := strings.Join(p.Warnings(stack, nil), "\n")
		if (got == "") != (c.want == "") || !strings.Contains(got, c.want) || strings.Contains(got, "\n") {
			t.Errorf("%s: got %q, want %q", c.project, got, c.want)
		}
	}
}

func TestTheManualNamesEveryLanguagesSettings(t *testing.T) {
	manual, err := os.ReadFile("../../docs/settings.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, runtime := range languages.Settings() {
		keys := slices.Clone(runtime.Sections)
		for _, option := range runtime.Options {
			keys = append(keys, option.Key)
		}
		for _, key := range keys {
			if !strings.Contains(string(manual), "`"+key+"`") {
				t.Errorf("the page does not name %s, of %s", key, runtime.Names[0])
			}
		}
	}
}
