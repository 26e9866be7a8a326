package offline

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/state/resource"
)

// TestConfig checks the config that a unit test gives, and adds the project's defaults to it. A key that is required
// and not given fails only if the program reads it.
func TestConfig(p *project.Project, given map[string]resource.Value) (map[string]resource.Value, error) {
	var faults []error
	for _, key := range slices.Sorted(maps.Keys(p.Declarations)) {
		declared := p.Declarations[key]
		v, isGiven := given[key]
		if !isGiven {
			v = declared.Default
		} else if err := declared.Check(v); err != nil {
			faults = append(faults, fmt.Errorf("%s %w", key, err))
		}
		if !v.IsNull() {
			given[key] = v.SecretIf(declared.Secret)
		}
	}
	return given, errors.Join(faults...)
}
