package auto

import "github.com/cairn/cairn/engine/language"

// AddLanguage does for one workspace what a line in builtInLanguages does for all.
func AddLanguage(w *Workspace, runtime language.Runtime) { w.languages = append(w.languages, runtime) }
