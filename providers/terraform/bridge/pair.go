package bridge

import (
	"slices"

	"github.com/cairn/cairn/providers/terraform/plugin"
	"github.com/cairn/cairn/state/resource"
)

// What pairItems gives an item that has no partner.
const (
	// newItem cannot be any of the other set's items.
	newItem = -1
	// unsureItem may be new, or an edit of an item that is left over in the other set.
	unsureItem = -2
)

// pairItems returns, for each item of a configured set, the index of the same item in another copy of that set,
// such as the live one. Items have no position, so they are told apart by what they hold outside the ignored paths.
func pairItems(elem *plugin.Type, config, others resource.Value, ignored []resource.Path) []int {
	ignored = slices.DeleteFunc(slices.Clone(ignored), func(p resource.Path) bool { return len(p) == 0 })
	p := &pairing{partners: make([]int, config.Len()), taken: make([]bool, others.Len())}
	for i, item := range config.Items() {
		p.partners[i] = unsureItem
		p.items = append(p.items, item.Keep(resource.Null(), ignored))
	}
	for _, other := range others.Items() {
		p.others = append(p.others, other.Keep(resource.Null(), ignored))
	}

	p.pairInOrder(elem.Alike)
	p.pairUnique(func(item, other resource.Value) bool { return holdsAll(elem, other, item) })
	p.pairUnique(func(item, other resource.Value) bool {
		return nameOf(item) != "" && nameOf(item) == nameOf(other)
	})
	p.pairUnique(func(item, other resource.Value) bool { return sameRequired(elem, item, other) })

	mayBeSame := func(item, other resource.Value) bool {
		return nameOf(item) == "" || nameOf(other) == "" || nameOf(item) == nameOf(other)
	}
	if config.Len() == 1 && others.Len() == 1 {
		p.pairUnique(mayBeSame)
	}
	for i := range p.items {
		if p.partners[i] < 0 && len(p.candidates(i, mayBeSame)) == 0 {
			p.partners[i] = newItem
		}
	}
	return p.partners
}

// pairing is two sets, and which of their items have been paired so far.
type pairing struct {
	items, others []resource.Value
	partners      []int
	taken         []bool
}

type matcher func(item, other resource.Value) bool

// candidates lists the free others that match an item, and none if the item has a partner.
func (p *pairing) candidates(i int, match matcher) []int {
	if p.partners[i] >= 0 {
		return nil
	}
	var found []int
	for j, other := range p.others {
		if !p.taken[j] && match(p.items[i], other) {
			found = append(found, j)
		}
	}
	return found
}

// pairInOrder gives each item its first match. It is for matches so close that any of them will do.
func (p *pairing) pairInOrder(match matcher) {
	for i := range p.items {
		if found := p.candidates(i, match); len(found) > 0 {
			p.partners[i], p.taken[found[0]] = found[0], true
		}
	}
}

// pairUnique pairs each item and other that match nothing but each other.
func (p *pairing) pairUnique(match matcher) {
	found := make([][]int, len(p.items))
	wantedBy := make([]int, len(p.others))
	for i := range p.items {
		found[i] = p.candidates(i, match)
		for _, j := range found[i] {
			wantedBy[j]++
		}
	}
	for i, matches := range found {
		if len(matches) == 1 && wantedBy[matches[0]] == 1 {
			p.partners[i], p.taken[matches[0]] = matches[0], true
		}
	}
}

// holdsAll reports whether v has everything that config sets. It may have more, such as the provider's defaults.
func holdsAll(t *plugin.Type, v, config resource.Value) bool {
	switch {
	case config.IsNull() || config.IsUnknown():
		return true
	case t.Kind == plugin.Object:
		differs := func(a *plugin.Attribute) bool { return !holdsAll(a.Type, v.Field(a.Name), config.Field(a.Name)) }
		return !v.IsNull() && !slices.ContainsFunc(t.Attributes, differs)
	case !t.IsSequence():
		return t.Alike(config, v)
	case v.Len() != config.Len():
		return false
	}
	for i, item := range config.Items() {
		found := false
		for j, other := range v.Items() {
			found = found || (i == j || t.Kind == plugin.Set) && holdsAll(t.Elem, other, item)
		}
		if !found {
			return false
		}
	}
	return true
}

func nameOf(item resource.Value) string { return item.Field("name").Text() }

// sameRequired reports whether two items agree in all their required attributes, of which there is at least one.
func sameRequired(elem *plugin.Type, item, other resource.Value) bool {
	compared := false
	for _, a := range elem.Attributes {
		if !a.Required || item.Field(a.Name).IsNull() {
			continue
		}
		if !holdsAll(a.Type, other.Field(a.Name), item.Field(a.Name)) {
			return false
		}
		compared = true
	}
	return compared
}

// stateReader reads an object's state or plan by a configuration's paths, though their sets are in different orders.
type stateReader struct {
	t             *plugin.Type
	config, state resource.Value
	// partners holds pairItems' answer for each set, by its path. Pairing a set of hundreds of items again for a path
	// into each of them would take minutes.
	partners map[string][]int
}

func newStateReader(t *plugin.Type, config, state resource.Value) *stateReader {
	return &stateReader{t: t, config: config, state: state, partners: map[string][]int{}}
}

// get returns what the state has at a path. It is null if a set on the way has no item that pairs with the
// configured one.
func (f *stateReader) get(path resource.Path) resource.Value {
	t, config, state := f.t, f.config, f.state
	for depth, step := range path {
		inState := step
		if i, isIndex := step.Index(); isIndex && t.Kind == plugin.Set && !state.IsUnknown() {
			set := path[:depth].String()
			if f.partners[set] == nil {
				f.partners[set] = pairItems(t.Elem, config, state, nil)
			}
			partner := f.partners[set][i]
			if partner < 0 {
				return resource.Null()
			}
			inState = resource.Index(partner)
		}
		config, _ = config.Get(resource.Path{step})
		state, _ = state.Get(resource.Path{inState})
		t = typeAt(t, resource.Path{step})
	}
	return state
}
