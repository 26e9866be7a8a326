package auto

import (
	"context"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/language/yamlprogram"
	"github.com/cairn/cairn/jsruntime"
	"github.com/cairn/cairn/providers/names"
)

// bundle is a program as history keeps it: a *jsruntime.Bundle or a *yamlprogram.Bundle.
type bundle interface {
	Digest() string
	Bytes() []byte
	Files() []string
}

// javaScriptSource says where a stack's JavaScript or TypeScript program is.
func javaScriptSource(s *Stack) jsruntime.Source {
	file := s.Project.file
	if s.source != "" {
		return jsruntime.Source{Dir: s.Project.Dir, Text: s.source, TSConfig: file.TSConfig}
	}
	return jsruntime.Source{Dir: s.Project.Dir, Entry: file.Main, TSConfig: file.TSConfig}
}

func parseBundle(data []byte) (bundle, error) {
	if yamlprogram.IsBundle(data) {
		return yamlprogram.ParseBundle(data)
	}
	return jsruntime.ParseBundle(data)
}

// programOf takes JavaScript's options, of which YAML needs a part.
func (p *Project) programOf(b bundle, options jsruntime.Options) engine.Program {
	if js, ok := b.(*jsruntime.Bundle); ok {
		return js.Program(options)
	}
	listed := func(ctx context.Context, name string) (*names.Package, error) {
		if _, ok := p.file.Providers[name]; !ok {
			return nil, nil
		}
		return options.Derived(ctx, name)
	}
	return b.(*yamlprogram.Bundle).Program(yamlprogram.Options{
		Dir: options.Dir, WorkDir: options.WorkDir, Derived: listed, Components: jsruntime.Components(options),
	})
}
