package yamlprogram

import (
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/cairn/cairn/engine/language"
	"github.com/cairn/cairn/engine/project"
)

// FindProgram looks for a YAML file in `main`, then for a program in the project file, and then for one in a file of
// its own.
func (Language) FindProgram(file *project.Project) string {
	if file.MainIsFile() {
		if slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(file.Main)) {
			return file.Main
		}
		return ""
	}
	projectFile := filepath.Base(file.Path())
	if programSection(file) != nil {
		return projectFile
	}
	names := []string{"Main.json", "Main.yaml"}
	if file.WorkDir() != file.Dir() {
		// A folder that `main` names may hold the program under the project file's own name.
		names = append(names, projectFile)
	}
	return file.FirstInWorkDir(names...)
}

// Check refuses a project whose program is in another language, or in a file that would not be read. Build would take
// either for a program that declares nothing.
func (l Language) Check(file *project.Project, other *language.Found) error {
	switch {
	case file.RuntimeOption("compiler") != nil || l.FindProgram(file) != "":
		return nil
	case other != nil:
		return file.RuntimeErrorf("the runtime is yaml, but there is no YAML program, only %s; "+
			"write `runtime: %s` to run that, or `resources: {}` to declare nothing",
			other.File, other.Language.Names[0])
	case !file.MainIsFile() && file.FirstInWorkDir("Main.yml", "main.yaml", "main.yml") != "":
		return file.RuntimeErrorf("the runtime is yaml, and a program in a file of its own must be named Main.yaml, " +
			"or in `main`")
	}
	return nil
}

// programSection returns the first key of the project file that only a YAML program has, or nil.
func programSection(file *project.Project) *yaml.Node {
	for key := range project.Entries(file.Root()) {
		for _, name := range []string{"resources", "variables", "outputs"} {
			if strings.EqualFold(key.Value, name) {
				return key
			}
		}
	}
	return nil
}
