package project

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

var (
	scriptExtensions = []string{".ts", ".js", ".mts", ".mjs", ".cts", ".cjs", ".tsx", ".jsx"}
	yamlExtensions   = []string{".yaml", ".yml", ".json"}
	// programSections are the keys that only a YAML program has.
	programSections = []string{"resources", "variables", "outputs"}
)

// CheckProgram fails if the project's program must not be run: it needs another release of Pulumi, or it is written in
// one language while `runtime` names the other. A program that is not found would declare nothing, and so delete
// everything.
func (p *Project) CheckProgram() error {
	required := Field(p.root, "requiredPulumiVersion")
	if required != nil && !isBlank(required) && (required.Value != "" || required.Kind != yaml.ScalarNode) {
		if err := CheckPulumiVersion(required.Value); err != nil {
			return p.errorf(required, "requiredPulumiVersion: %v", err)
		}
	}
	switch {
	case slices.Contains(yamlOnly, p.Runtime):
		return p.checkIsYAML()
	case slices.Contains(javaScript, p.Runtime):
		return p.checkIsScript()
	}
	return nil
}

func (p *Project) checkIsYAML() error {
	runtime := Field(p.root, "runtime")
	if Field(Field(runtime, "options"), "compiler") != nil {
		return nil
	}
	script := p.Main
	if !slices.Contains(scriptExtensions, filepath.Ext(p.Main)) {
		if p.yamlProgram() != "" {
			return nil
		}
		script = p.scriptProgram()
	}
	if script != "" {
		return p.errorf(runtime, "the runtime is yaml, but there is no YAML program, only %s; "+
			"write `runtime: nodejs` to run that, or `resources: {}` to declare nothing", script)
	}
	if firstExisting(p.WorkDir(), "Main.yml", "main.yaml", "main.yml") != "" {
		return p.errorf(runtime, "the runtime is yaml, and a program in a file of its own must be named Main.yaml, "+
			"or in `main`")
	}
	return nil
}

func (p *Project) checkIsScript() error {
	mainIsYAML := slices.Contains(yamlExtensions, filepath.Ext(p.Main))
	if !mainIsYAML && (p.Main != "" && !p.mainIsFolder() || p.scriptProgram() != "") {
		return nil
	}
	if program := p.yamlProgram(); program != "" {
		return p.errorf(Field(p.root, "runtime"),
			"the runtime is %s, but there is no script to run, only YAML in %s; write `runtime: yaml`",
			p.Runtime, program)
	}
	return nil
}

func (p *Project) mainIsFolder() bool {
	info, err := os.Stat(filepath.Join(p.Dir(), p.Main))
	return err == nil && info.IsDir()
}

// scriptProgram returns the name of a file in the program's folder that a JavaScript project would start from, or "".
func (p *Project) scriptProgram() string {
	var names []string
	for _, extension := range scriptExtensions {
		names = append(names, "index"+extension)
	}
	if path := firstExisting(p.WorkDir(), append(names, "package.json")...); path != "" {
		return filepath.Base(path)
	}
	return ""
}

// yamlProgram returns the name of the file that holds a YAML program, or "".
func (p *Project) yamlProgram() string {
	if p.Main != "" && !p.mainIsFolder() {
		return p.Main
	}
	if p.ProgramSection() != nil {
		return filepath.Base(p.path)
	}
	// A folder that `main` names may hold the program under the project file's own name.
	for _, name := range []string{"Main.json", "Main.yaml", filepath.Base(p.path)} {
		if path := firstExisting(p.WorkDir(), name); path != "" && path != p.path {
			return name
		}
	}
	return ""
}

// ProgramSection returns the first key of the project file that belongs to a YAML program, or nil.
func (p *Project) ProgramSection() *yaml.Node {
	for key := range Entries(p.root) {
		for _, section := range programSections {
			if strings.EqualFold(key.Value, section) {
				return key
			}
		}
	}
	return nil
}

// Root returns the project file's top-level map.
func (p *Project) Root() *yaml.Node { return p.root }
