package plugin

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/state/resource"
)

// Kind says what a Type holds.
type Kind uint8

// The kinds of Terraform's type system.
const (
	String Kind = iota
	Number
	Bool
	List
	Set
	Map
	Object
	Tuple
	// Dynamic is a type that each value chooses. Such a value is held as Wrap returns it.
	Dynamic
)

var kindNames = [...]string{"string", "number", "bool", "list", "set", "map", "object", "tuple", "dynamic"}

func (k Kind) String() string { return kindNames[k] }

// Type describes a value. Blocks, nested attributes and plain object types are all Objects.
type Type struct {
	Kind Kind
	// Elem is the type of a List's, Set's or Map's elements.
	Elem *Type
	// Attributes are an Object's, sorted by name.
	Attributes []*Attribute
	// Items are a Tuple's.
	Items []*Type
	// Nested says that an Object's attributes have flags of their own. Otherwise all of them are Optional.
	Nested bool

	keys resource.Keyset
}

// Attribute is an attribute or a block.
type Attribute struct {
	Name                                                           string
	Type                                                           *Type
	Required, Optional, Computed, Sensitive, WriteOnly, Deprecated bool
	// Block marks a nested block. When absent, one that can repeat is an empty collection.
	Block              bool
	MinItems, MaxItems int
	// group marks a single block that is never null.
	group bool
}

// Settable reports whether a configuration may set a.
func (a *Attribute) Settable() bool { return a.Required || a.Optional }

// Attribute returns an Object's attribute, or nil.
func (t *Type) Attribute(name string) *Attribute {
	i, ok := slices.BinarySearchFunc(t.Attributes, name, func(a *Attribute, name string) int {
		return strings.Compare(a.Name, name)
	})
	if !ok {
		return nil
	}
	return t.Attributes[i]
}

// IsSequence reports whether t is a List or a Set.
func (t *Type) IsSequence() bool { return t.Kind == List || t.Kind == Set }

// Innermost returns what lies inside t's lists, sets and maps.
func (t *Type) Innermost() *Type {
	for t.Elem != nil {
		t = t.Elem
	}
	return t
}

// Any reports whether an attribute at any depth of t passes the test.
func (t *Type) Any(test func(*Attribute) bool) bool {
	return slices.ContainsFunc(t.Innermost().Attributes, func(a *Attribute) bool { return test(a) || a.Type.Any(test) })
}

// parseType reads Terraform's JSON spelling of a type: "string", ["list", "string"], ["object", {…}].
func parseType(text []byte) (*Type, error) {
	if kind := slices.Index(kindNames[:List], strings.Trim(string(text), `"`)); kind >= 0 {
		return &Type{Kind: Kind(kind)}, nil
	}
	spec, err := resource.ParseJSON(string(text))
	if err != nil {
		return nil, fmt.Errorf("type %s: %w", text, err)
	}
	return typeOf(spec)
}

func typeOf(spec resource.Value) (t *Type, err error) {
	name, inner := spec.Text(), spec.Index(1)
	if spec.Kind() == resource.KindList {
		name = spec.Index(0).Text()
	}
	kind := slices.Index(kindNames[:], name)
	if kind < 0 {
		return nil, fmt.Errorf("%v is not a type", spec)
	}
	switch t = (&Type{Kind: Kind(kind)}); t.Kind {
	case List, Set, Map:
		t.Elem, err = typeOf(inner)
	case Object:
		for key, field := range inner.Fields() {
			a := &Attribute{Name: key, Optional: true}
			a.Type, err = typeOf(field)
			if err != nil {
				return nil, err
			}
			t.Attributes = append(t.Attributes, a)
		}
	case Tuple:
		t.Items = make([]*Type, inner.Len())
		for i, item := range inner.Items() {
			t.Items[i], err = typeOf(item)
			if err != nil {
				return nil, err
			}
		}
	}
	return t, err
}

// Wrap returns plain data as a Dynamic value: beside its type, as in Terraform's state files.
func Wrap(v resource.Value) resource.Value {
	if v.IsNull() || v.IsUnknown() {
		return v
	}
	return resource.Map(map[string]resource.Value{"type": infer(v.Reveal()), "value": v})
}

// Unwrap returns the data in a Dynamic value.
func Unwrap(v resource.Value) resource.Value {
	if v.Kind() != resource.KindMap {
		return v
	}
	return v.Field("value")
}

func infer(v resource.Value) resource.Value {
	inner := v.MapChildren(func(_ resource.Step, child resource.Value) resource.Value { return infer(child) })
	switch v.Kind() {
	case resource.KindString:
		return resource.String("string")
	case resource.KindNumber:
		return resource.String("number")
	case resource.KindBool:
		return resource.String("bool")
	case resource.KindList:
		return resource.List(resource.String("tuple"), inner)
	case resource.KindMap:
		return resource.List(resource.String("object"), inner)
	default:
		return resource.String("dynamic")
	}
}
