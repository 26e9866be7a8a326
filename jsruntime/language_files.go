package jsruntime

import (
	"path/filepath"
	"slices"

	"github.com/cairn/cairn/engine/language"
	"github.com/cairn/cairn/engine/project"
)

var scriptExtensions = []string{".ts", ".js", ".mts", ".mjs", ".cts", ".cjs", ".tsx", ".jsx"}

// FindProgram looks for a script in `main`, and else for an index file or package.json.
func (Language) FindProgram(file *project.Project) string {
	if file.MainIsFile() {
		if slices.Contains(scriptExtensions, filepath.Ext(file.Main)) {
			return file.Main
		}
		return ""
	}
	var names []string
	for _, extension := range scriptExtensions {
		names = append(names, "index"+extension)
	}
	return file.FirstInWorkDir(append(names, "package.json")...)
}

// Check refuses a project whose only program is in another language.
func (l Language) Check(file *project.Project, other *language.Found) error {
	if other == nil || l.FindProgram(file) != "" {
		return nil
	}
	return file.RuntimeErrorf("the runtime is %s, but there is no script to run, only %s in %s; write `runtime: %s`",
		file.Runtime, other.Language.Title, other.File, other.Language.Names[0])
}
