package names

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/cairn/cairn/state/resource"
)

// DerivedPrefix starts the import of a provider whose names come from its own schema.
const DerivedPrefix = "@cairn/provider/"

// Schema is what Derive needs of a Terraform provider.
type Schema interface {
	// Types lists the resource types for KindResource, and the data sources for KindFunction.
	Types(kind Kind) []string
	// Attributes describes one of the Types, or the provider's settings for KindProvider.
	Attributes(kind Kind, native string) ([]Attribute, error)
}

// Attribute is an attribute or a block of a Terraform schema.
type Attribute struct {
	Name string
	// Type is set for a plain attribute. A block or a nested attribute has Nesting and Nested instead.
	Type    cty.Type
	Nesting Nesting
	Nested  []Attribute
	// MaxItems is a block's limit, or zero. A block is Required if it has a minimum, and otherwise Optional.
	MaxItems                                            int
	Required, Optional, Computed, Sensitive, Deprecated bool
}

// Nesting says how an Attribute holds nested ones.
type Nesting uint8

// The kinds of nesting. A set nests as a list, and a group as a single object.
const (
	NestNone Nesting = iota
	NestSingle
	NestList
	NestMap
)

// Derive returns the package "@cairn/provider/<name>". It reads the schema only as far as it is asked about.
//
// The type kubernetes_config_map is the class ConfigMap, with the token
// "kubernetes:index/kubernetes_config_map:ConfigMap", and its data source is getConfigMap. Attributes are in camel case
// and never made plural; a block with at most one item is an object. Nothing is named automatically.
func Derive(name, source, version string, schema Schema) *Package {
	p := &Package{Name: name, Import: DerivedPrefix + name, Source: source, Version: version}
	p.list = func() ([]Member, error) {
		members := []Member{memberOf(string(resource.ProviderType(name)), KindProvider)}
		taken := map[string]bool{"Provider": true}
		for _, kind := range []Kind{KindResource, KindFunction} {
			for _, native := range slices.Sorted(slices.Values(schema.Types(kind))) {
				member := derivedName(kind, native)
				for taken[member] {
					member += "_"
				}
				taken[member] = true
				members = append(members, memberOf(name+":index/"+native+":"+member, kind))
			}
		}
		return members, nil
	}
	p.read = func(token string) (*Entry, error) {
		entry := &Entry{Token: token, Kind: p.tokens[token]}
		if _, rest, ok := strings.Cut(token, ":index/"); ok {
			entry.Native, _, _ = strings.Cut(rest, ":")
		}
		attributes, err := schema.Attributes(entry.Kind, entry.Native)
		if err != nil {
			return nil, err
		}
		entry.Fields = deriveObject(attributes)
		if entry.Kind == KindResource {
			reserve(entry.Fields, memberOf(token, "").Name)
		}
		return entry, nil
	}
	return p
}

func derivedName(kind Kind, native string) string {
	_, rest, _ := strings.Cut(native, "_")
	name := capital(Camel(strings.ReplaceAll(cmp.Or(rest, native), "-", "_")))
	switch {
	case kind == KindFunction:
		return "get" + name
	case name == "" || name[0] <= '9':
		return "_" + name
	}
	return name
}

// reserve keeps "id" and "urn" for the resource itself. Attributes of those names take the class's as a prefix.
func reserve(o *Object, class string) {
	o.Fields = slices.DeleteFunc(o.Fields, func(f *Field) bool { return f.Name == "id" && !f.Is(Required) })
	for _, f := range o.Fields {
		if f.Name == "id" || f.Name == "urn" {
			name := strings.ToLower(class[:1]) + class[1:] + capital(f.Name)
			for o.ByName(name) != nil {
				name += "_"
			}
			f.Name = name
		}
	}
	o.sort()
}

func (o *Object) sort() *Object {
	slices.SortFunc(o.Fields, func(a, b *Field) int { return cmp.Compare(a.Name, b.Name) })
	return o
}

func deriveObject(attributes []Attribute) *Object {
	o := &Object{}
	for _, a := range attributes {
		f := &Field{Name: Camel(a.Name), Native: a.Name, Type: deriveType(a), Flags: Output}
		for flag, set := range map[Flags]bool{
			Input: a.Required || a.Optional, Required: a.Required, Present: a.Required || a.Computed,
			Secret: a.Sensitive, Deprecated: a.Deprecated,
		} {
			if set {
				f.Flags |= flag
			}
		}
		if o.ByName(f.Name) != nil {
			f.Name = a.Name
		}
		o.Fields = append(o.Fields, f)
	}
	return o.sort()
}

func deriveType(a Attribute) Type {
	if a.Nesting == NestNone {
		return typeOf(a.Type)
	}
	object := Type{Shape: ShapeObject, Object: deriveObject(a.Nested)}
	switch {
	case a.Nesting == NestMap:
		return Type{Shape: ShapeMap, Elem: &object}
	case a.Nesting == NestList && a.MaxItems != 1:
		return Type{Shape: ShapeList, Elem: &object}
	}
	return object
}

func typeOf(t cty.Type) Type {
	switch {
	case t == cty.String:
		return Type{Shape: ShapeString}
	case t == cty.Number:
		return Type{Shape: ShapeNumber}
	case t == cty.Bool:
		return Type{Shape: ShapeBool}
	case t.IsListType() || t.IsSetType():
		return Type{Shape: ShapeList, Elem: new(typeOf(t.ElementType()))}
	case t.IsMapType():
		return Type{Shape: ShapeMap, Elem: new(typeOf(t.ElementType()))}
	case t.IsObjectType():
		return Type{Shape: ShapeObject, Object: deriveObject(ObjectAttributes(t))}
	}
	return Type{}
}

// ObjectAttributes returns the attributes of an object type in name order. A type does not say which are required.
func ObjectAttributes(t cty.Type) []Attribute {
	var attributes []Attribute
	for name, inner := range t.AttributeTypes() {
		attributes = append(attributes, Attribute{Name: name, Type: inner, Optional: true})
	}
	slices.SortFunc(attributes, func(a, b Attribute) int { return cmp.Compare(a.Name, b.Name) })
	return attributes
}
