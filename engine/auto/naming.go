package auto

import (
	"maps"
	"slices"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/providers/naming"
	"github.com/cairn/cairn/state/resource"
)

// namingRules reads the rules for automatic names in a stack's config, and warns of those that can have no effect.
func namingRules(s *Stack, config map[string]resource.Value, events event.Sink) (*naming.Rules, error) {
	rules, err := naming.Load(naming.Stack{
		Organization: organization, Project: s.Project.Name, Name: s.Name, Config: config,
		Packages: slices.Collect(maps.Keys(s.Project.file.Providers)),
	})
	if rules != nil {
		for _, warning := range rules.Warnings {
			emit(events, event.Warning, warning)
		}
	}
	return rules, err
}
