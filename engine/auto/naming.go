package auto

import (
	"fmt"
	"maps"
	"slices"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/providers/naming"
	"github.com/cairn/cairn/state"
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

// withIntendedName tells the operator what to look for after a cut-off create whose object was not found. A name that
// Cairn made up is in no program, and the next up would make up another.
func withIntendedName(f Finding) Finding {
	if f.Operation.Action != state.Creating || f.Verdict == Exists {
		return f
	}
	record, field := f.Operation.Record, "name"
	if entry, err := names.Lookup(string(record.URN.Type())); err == nil && entry.AutoName != nil {
		field = entry.AutoName.Field
	}
	name := record.Inputs.Field(field)
	if name.Text() == "" {
		return f
	}
	return f.WithHint(fmt.Sprintf("it was to have the %s %s", field, name))
}
