package auto

import (
	"context"
	"errors"

	"github.com/cairn/cairn/engine/auto/internal/sinks"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/providers/names/typings"
)

// TypesConfig is the file that a project's tsconfig.json extends to find what WriteTypes wrote.
const TypesConfig = typings.Config

// WriteTypes writes TypeScript declarations for the SDK, for the packages that the project imports or lists, and for
// more, given as import paths. It returns the packages' import paths, and whether the project's tsconfig.json leads
// to the declarations, which it does by extending TypesConfig.
func (p *Project) WriteTypes(
	ctx context.Context, more []string, events event.Sink,
) (written []string, configured bool, err error) {
	if err := errors.Join(p.Err, p.workspace.writable()); err != nil {
		return nil, false, err
	}
	types, err := p.runtime().WriteTypes(ctx, p.forLanguage(sinks.Serial(events)), more)
	return types.Packages, types.Configured, err
}
