package language

import (
	"context"
	"slices"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/resource"
)

// WithClassAliases gives a program's resources the aliases that Pulumi's classes carry. So changing aws.s3.BucketV2 to
// aws.s3.Bucket keeps the bucket, in any language.
func WithClassAliases(program engine.Program) engine.Program { return withClassAliases{program} }

type withClassAliases struct{ engine.Program }

func (p withClassAliases) Run(ctx context.Context, m engine.Monitor) error {
	return p.Program.Run(ctx, classAliasMonitor{m})
}

type classAliasMonitor struct{ engine.Monitor }

func (m classAliasMonitor) Register(goal engine.Goal, done func(engine.Result)) {
	if goal.Custom {
		// The program's own come first, since the first alias that has a record wins.
		goal.Aliases = slices.Concat(goal.Aliases, classAliases(goal))
	}
	m.Monitor.Register(goal, done)
}

// classAliases gives each earlier type to the resource's present name, and to each of its earlier ones: a resource may
// be renamed in the same edit that changes its class.
func classAliases(goal engine.Goal) []engine.Alias {
	var aliases []engine.Alias
	for _, earlier := range names.EarlierTokens(string(goal.Type)) {
		aliases = append(aliases, engine.Alias{Type: resource.Type(earlier)})
		for _, alias := range goal.Aliases {
			if alias.URN == "" && alias.Type == "" {
				alias.Type = resource.Type(earlier)
				aliases = append(aliases, alias)
			}
		}
	}
	return aliases
}
