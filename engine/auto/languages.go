package auto

import (
	"context"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/language"
	"github.com/cairn/cairn/engine/language/yamlprogram"
	"github.com/cairn/cairn/jsruntime"
)

// builtInLanguages lists the languages that programs can be written in. The first is the default.
func builtInLanguages() language.Registry {
	components := func(p language.Project) engine.Components { return jsruntime.Components(jsruntime.OptionsFor(p)) }
	return language.Registry{
		jsruntime.Language{},
		yamlprogram.Language{Scripts: jsruntime.Language{}, Components: components},
	}
}

// runtime returns the project's language.
func (p *Project) runtime() language.Runtime { return p.workspace.languages.For(p.file) }

// forLanguage describes the project to its language, outside any stack's run. Events hears of providers that are
// installed for their schemas, and may be nil.
func (p *Project) forLanguage(events event.Sink) language.Project {
	return language.Project{File: p.file, Environ: p.workspace.env, Derived: p.providers().Host(events).Package}
}

// build reads the program in the project's files.
func (p *Project) build(ctx context.Context) (language.Program, error) {
	if err := p.workspace.languages.Check(p.file); err != nil {
		return nil, err
	}
	return p.runtime().Build(ctx, p.forLanguage(nil))
}

// buildProgram reads the text that WithSource gave, or else the project's files.
func buildProgram(ctx context.Context, s *Stack) (language.Program, error) {
	if s.source != "" {
		return jsruntime.Language{Text: s.source}.Build(ctx, s.Project.forLanguage(nil))
	}
	return s.Project.build(ctx)
}
