package main

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/providers/terraform/plugin"
)

// leastOverlap is the share of fields that a class and the type that its name suggests must have in common.
const leastOverlap = 0.6

// mapper makes one package's table.
type mapper struct {
	*overlay
	// schema is nil for an unchecked package.
	schema *plugin.Schema
	// types holds the provider's types by kind and squeezed name.
	types map[names.Kind]map[string]string

	faults []error
	notes  []string
}

func (m *mapper) fault(format string, args ...any) {
	m.faults = append(m.faults, fmt.Errorf(format, args...))
}

func (m *mapper) note(format string, args ...any) {
	m.notes = append(m.notes, fmt.Sprintf(format, args...))
}

func (m *mapper) table(kit *sdk) []*names.Entry {
	if m.schema != nil {
		m.types = map[names.Kind]map[string]string{names.KindResource: {}, names.KindFunction: {}}
		byKind := map[names.Kind][]string{
			names.KindResource: m.schema.Resources(),
			names.KindFunction: m.schema.DataSources(),
		}
		for kind, natives := range byKind {
			for _, native := range natives {
				m.types[kind][squeeze(native)] = native
			}
		}
	}
	entries, known := slices.Clone(kit.enums), map[string]bool{}
	for _, member := range kit.members {
		entries, known[member.spelling()] = append(entries, m.entry(kit, member)), true
	}
	for _, member := range m.mentioned() {
		if !known[member] {
			m.fault("the overlay mentions %s, which the package lacks", member)
		}
	}
	slices.SortFunc(entries, func(a, b *names.Entry) int { return cmp.Compare(a.Token, b.Token) })
	return entries
}

func (m *mapper) entry(kit *sdk, member *member) *names.Entry {
	s := shaper{kit: kit, objects: map[[2]string]*names.Object{}}
	e := &names.Entry{Token: member.token, Kind: member.kind, Unchecked: m.Unchecked}
	e.Fields = s.fill(&names.Object{}, member.inputs, member.outputs)
	spelling := member.spelling()
	if err := member.addScriptFacts(e); err != nil {
		m.fault("%s: %w", spelling, err)
	}

	t, ok := m.match(e, spelling)
	if !ok {
		reason := fmt.Sprintf("%s %s, whose names Cairn carries, has nothing that matches it; "+
			"a provider that has can be listed under providers: in the project file, and imported as %s<name>",
			m.Source, m.Version, names.DerivedPrefix)
		return &names.Entry{Token: e.Token, Kind: e.Kind, Unsupported: reason}
	}
	(&binder{mapper: m, member: spelling, done: map[*names.Object]bool{}}).bind(e.Fields, t, "")
	if e.Kind == names.KindResource {
		m.lifecycle(e, spelling)
		m.identify(e, t, spelling)
	}
	if t != nil && e.Kind != names.KindProvider {
		m.require(e, t, spelling)
	}
	return e
}

// match sets an entry's Terraform type, and returns its schema if there is one.
func (m *mapper) match(e *names.Entry, spelling string) (*plugin.Type, bool) {
	given, module := m.Types[spelling], names.ModuleOf(e.Token)
	name := lastPart(spelling)
	if e.Kind == names.KindFunction {
		name = strings.TrimPrefix(name, "get")
	}
	var candidates []string
	for _, middle := range append(slices.Clone(m.Modules[module]), module) {
		candidates = append(candidates, strings.ReplaceAll(m.Prefix+"_"+middle+"_"+names.Snake(name), "__", "_"))
	}
	switch {
	case given == "-":
		return nil, false
	case e.Kind == names.KindProvider && m.schema != nil:
		return m.schema.Provider(), true
	case e.Kind == names.KindProvider:
		return nil, true
	case m.schema == nil:
		e.Native = cmp.Or(given, candidates[0])
		return nil, true
	case given != "":
		candidates = []string{given}
	}

	var best *plugin.Type
	bestOverlap := -1.0
	for _, candidate := range candidates {
		if native := m.types[e.Kind][squeeze(candidate)]; native != "" {
			t := m.typeOf(e.Kind, native)
			if overlap := m.overlap(e, t, spelling); overlap > bestOverlap {
				e.Native, best, bestOverlap = native, t, overlap
			}
		}
	}
	switch {
	case best == nil && given != "":
		m.fault("%s: the provider has no %s", spelling, given)
	case best == nil:
		m.note("%s: no type", spelling)
	case bestOverlap < leastOverlap && given == "":
		m.fault("%s shares only %.0f%% of its fields with %s: give its type in the overlay",
			spelling, 100*bestOverlap, e.Native)
	}
	return best, best != nil
}

func (m *mapper) typeOf(kind names.Kind, native string) *plugin.Type {
	lookUp := m.schema.Resource
	if kind == names.KindFunction {
		lookUp = m.schema.DataSource
	}
	block, err := lookUp(native)
	if err != nil {
		m.fault("%s: %w", native, err)
		return &plugin.Type{Kind: plugin.Object}
	}
	return block.Type
}

// overlap returns the share of an entry's fields and a type's attributes that pair up.
func (m *mapper) overlap(e *names.Entry, t *plugin.Type, spelling string) float64 {
	pairs := pair(e.Fields, t, m.given(spelling, ""), lastPart(spelling))
	return float64(len(pairs)+1) / float64(len(e.Fields.Fields)+len(unpaired(t, pairs))+1)
}

// lifecycle adds a resource's automatic name, its order of replace and the hash of its asset.
func (m *mapper) lifecycle(e *names.Entry, spelling string) {
	switch {
	case slices.Contains(m.DeleteFirst, spelling):
		e.Order = names.DeleteFirst
	case slices.Contains(m.CreateFirst, spelling), slices.Contains(m.CreateFirst, "*"):
		e.Order = names.CreateFirst
	}
	for _, f := range e.Fields.Fields {
		if f.Asset != nil {
			f.Asset.Hash = m.Hashes[spelling]
		}
	}

	rule, special := m.AutoNames[spelling]
	if !special {
		rule = m.AutoName
	}
	if rule == nil {
		return
	}
	auto := *rule
	auto.Field = cmp.Or(auto.Field, "name")
	f := e.Fields.ByName(auto.Field)
	optionalText := f != nil && f.Is(names.Input) && !f.Is(names.Required) && f.Type.Shape == names.ShapeString
	if !optionalText || !special && f.Native != "name" {
		if special {
			m.fault("%s has no optional input %s to name automatically", spelling, auto.Field)
		}
		return
	}
	if prefix := e.Fields.ByNative(f.Native+"_prefix", names.Input); prefix != nil {
		auto.Unless = append(slices.Clone(auto.Unless), prefix.Name)
	}
	e.AutoName = &auto
}

var idSeparator = regexp.MustCompile(`[,;:]|__`)

// identify chooses the id of a type that has none: its ARN, or else the strings that a program must give it.
func (m *mapper) identify(e *names.Entry, t *plugin.Type, spelling string) {
	switch given := m.IDs[spelling]; {
	case given != "":
		e.ID, e.IDSeparator = idSeparator.Split(given, -1), idSeparator.FindString(given)
	case t == nil || t.Attribute("id") != nil:
	case t.Attribute("arn") != nil:
		e.ID = []string{"arn"}
	default:
		for _, a := range t.Attributes {
			if a.Required && a.Type.Kind == plugin.String && !a.Sensitive && !a.WriteOnly {
				e.ID, e.IDSeparator = append(e.ID, a.Name), ","
			}
		}
	}
	for _, native := range e.ID {
		if t != nil && t.Attribute(native) == nil {
			m.fault("%s has no attribute %s for its id", spelling, native)
		}
	}
}

// require marks the inputs that the provider needs and that Pulumi supplies by means that Cairn lacks.
func (m *mapper) require(e *names.Entry, t *plugin.Type, spelling string) {
	for _, f := range e.Fields.Fields {
		a := t.Attribute(f.Native)
		supplied := f.Default != nil || f.DefaultEnv != nil || e.AutoName != nil && e.AutoName.Field == f.Name
		if a != nil && a.Required && f.Is(names.Input) && !f.Is(names.Required) && !supplied {
			f.Flags |= names.Required
			m.note("%s: %s is optional only in Pulumi", spelling, f.Name)
		}
	}
}
