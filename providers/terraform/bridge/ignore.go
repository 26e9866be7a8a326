package bridge

import (
	"fmt"
	"slices"

	"github.com/cairn/cairn/providers/terraform/plugin"
	"github.com/cairn/cairn/state/resource"
)

// ignore configures each of the paths as the object stands, and warns of those that it cannot. declared is what the
// program wrote, before the engine put earlier inputs at those paths; it may be null.
func (d *draft) ignore(paths []resource.Path, declared resource.Value) (warnings []string) {
	s := d.class.shape
	var natives []resource.Path
	for _, path := range paths {
		name, isKey := path[0].Key()
		if isKey && s.members().byInput[name] == nil && s.members().byOutput[name] == nil {
			unknown := (&conversion{owner: d.class.owner}).unknownInput(s, name, nil)
			warnings = append(warnings, fmt.Sprintf("ignoreChanges has no effect: %v", unknown))
		}
		natives = append(natives, s.nativePaths(nil, path)...)
	}
	if d.prior == nil || len(natives) == 0 {
		return warnings
	}
	// A computed attribute that is not configured keeps its value anyway.
	natives = slices.DeleteFunc(natives, func(native resource.Path) bool {
		return s.wire.Attribute(native.Root()).Computed && d.config.Field(native.Root()).IsNull()
	})
	written := d.config
	if !declared.IsNull() {
		written, _ = d.class.config(declared, conversion{}) // its faults lie in what is ignored, or were reported
	}
	var unpaired []resource.Path
	d.config, unpaired = keepLive(s.wire, d.config, written, configurable(s.wire, d.prior.Attributes), natives)
	for _, set := range unpaired {
		warning := fmt.Sprintf("ignoreChanges may not hold inside %s: it is a set, and an item that has changed "+
			"cannot be told from a new one, so that item gets the values in the program", s.programPath(set))
		if !slices.Contains(warnings, warning) {
			warnings = append(warnings, warning)
		}
	}
	return warnings
}

// keepLive returns config with live's values at the paths, and the sets in which an item could not be paired.
func keepLive(
	t *plugin.Type, config, written, live resource.Value, paths []resource.Path,
) (resource.Value, []resource.Path) {
	var a aligner
	aligned := a.align(t, nil, config, written, live, paths)
	return config.Keep(aligned, paths), a.unpaired
}

// aligner puts the items of live sets in the order of a configuration's, so that one path means one item in both.
type aligner struct {
	unpaired []resource.Path
}

// align returns live with each set that the paths lead through in config's order. The paths start at these values.
func (a *aligner) align(
	t *plugin.Type, at resource.Path, config, written, live resource.Value, paths []resource.Path,
) resource.Value {
	ignoredWhole := slices.ContainsFunc(paths, func(p resource.Path) bool {
		return len(p) == 0 || len(p) == 1 && p[0] == resource.Any()
	})
	if len(paths) == 0 || ignoredWhole || config.Kind() != live.Kind() {
		return live
	}
	if t.Kind == plugin.Set && live.Kind() == resource.KindList {
		live = a.reorder(t.Elem, at, config, written, live, paths)
	}
	return live.MapChildren(func(step resource.Step, child resource.Value) resource.Value {
		here := resource.Path{step}
		configured, _ := config.Get(here)
		asWritten, _ := written.Get(here)
		return a.align(typeAt(t, here), at.Child(step), configured, asWritten, child, below(paths, step))
	})
}

// reorder returns, for each item of a configured set, the one whose values it is to keep.
func (a *aligner) reorder(
	elem *plugin.Type, at resource.Path, config, written, live resource.Value, paths []resource.Path,
) resource.Value {
	partners := pairItems(elem, config, live, below(paths, resource.Any()))
	items := make([]resource.Value, config.Len())
	for i, item := range config.Items() {
		switch partner := partners[i]; {
		case partner >= 0:
			items[i] = live.Index(partner)
		case written.Len() == config.Len():
			// The engine went by position, and may have given it the earlier input of another item: a new rule for
			// port 22 must not get the 0.0.0.0/0 of the rule for port 80 that stood there.
			items[i] = written.Index(i)
		default:
			items[i] = item
		}
		if partners[i] == unsureItem && len(below(paths, resource.Index(i))) > 0 {
			a.unpaired = append(a.unpaired, at)
		}
	}
	return resource.List(items...)
}

// below returns the rest of each path that starts with a step.
func below(paths []resource.Path, step resource.Step) []resource.Path {
	var rest []resource.Path
	for _, path := range paths {
		if len(path) > 0 && path.Overlaps(resource.Path{step}) {
			rest = append(rest, path[1:])
		}
	}
	return rest
}

// configurable returns a state without the attributes that only the provider sets.
func configurable(t *plugin.Type, v resource.Value) resource.Value {
	if !t.Innermost().Nested {
		return v
	}
	return v.MapChildren(func(step resource.Step, child resource.Value) resource.Value {
		if t.Elem != nil {
			return configurable(t.Elem, child)
		}
		name, _ := step.Key()
		if a := t.Attribute(name); a != nil && a.Settable() {
			return configurable(a.Type, child)
		}
		return resource.Null()
	})
}
