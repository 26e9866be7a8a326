package jsonout

import (
	"github.com/cairn/cairn/cmd/internal/cli/layout"
	"github.com/cairn/cairn/state/resource"
)

// ConfigValue is one value of a stack's config. A secret that is not shown has no Value.
type ConfigValue struct {
	Value       *string        `json:"value,omitempty"`
	ObjectValue resource.Value `json:"objectValue,omitzero"`
	Secret      bool           `json:"secret"`
}

// ConfigValueOf shows a secret only if reveal is set and the secret has been opened.
func ConfigValueOf(v resource.Value, reveal bool) ConfigValue {
	d := ConfigValue{Secret: v.HasSecret()}
	if d.Secret && (!reveal || v.HasSealed()) {
		return d
	}
	v = v.Reveal()
	if v.Kind() == resource.KindList || v.Kind() == resource.KindMap {
		d.ObjectValue = v
	}
	d.Value = new(layout.ValueText(v))
	return d
}
