package stackconfig

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/auto/internal/walk"
	"github.com/cairn/cairn/state/resource"
)

// Use is an input that holds a config value.
type Use struct {
	URN    resource.URN
	Path   resource.Path
	Source resource.Position
}

// FindUses lists the inputs and stack outputs among records that hold a part of v, whole or within longer text.
func FindUses(v resource.Value, records []*resource.Record) []Use {
	var texts []string
	walk.Leaves(v, func(_ resource.Path, leaf resource.Value) { texts = append(texts, leaf.Text()) })
	var uses []Use
	for _, r := range records {
		searched := r.Inputs
		if r.URN.Type() == resource.StackType {
			searched = r.Outputs
		}
		walk.Leaves(searched, func(at resource.Path, leaf resource.Value) {
			if slices.ContainsFunc(texts, func(text string) bool { return containsValue(leaf.Text(), text) }) {
				uses = append(uses, Use{URN: r.URN, Path: at, Source: r.Source})
			}
		})
	}
	return uses
}

// containsValue reports whether text holds value. Short values turn up everywhere by chance, so they must match whole.
func containsValue(text, value string) bool {
	const shortest = 4
	return value != "" && (text == value || len(value) >= shortest && strings.Contains(text, value))
}
