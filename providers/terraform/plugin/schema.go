package plugin

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"google.golang.org/protobuf/proto"

	"github.com/cairn/cairn/providers/terraform/plugin/wire"
	"github.com/cairn/cairn/state/resource"
)

// Schema describes everything that a provider offers. Each type is decoded when it is first asked for. It is safe
// for concurrent use.
type Schema struct {
	raw        *wire.GetProviderSchema_Response
	identities map[string][]byte
	config     *Type
	// meta is the provider_meta argument, which Cairn never sets.
	meta *wire.DynamicValue

	resources, dataSources sync.Map // name to *Block
}

// Block is the schema of one resource type or data source.
type Block struct {
	Name    string
	Version int64
	Type    *Type

	// identity is nil for a type that has none.
	identity        *Type
	identityVersion int64
}

func newSchema(raw *wire.GetProviderSchema_Response, identities map[string][]byte) (*Schema, error) {
	config, err := parseBlock("the provider's settings", raw.GetProvider())
	if err != nil {
		return nil, err
	}
	s := &Schema{raw: raw, identities: identities, config: config.Type}
	if len(raw.GetProviderMeta()) > 0 {
		s.meta = null()
	}
	return s, nil
}

// Provider returns the type of the provider's own settings.
func (s *Schema) Provider() *Type { return s.config }

// Resources lists the resource types, sorted.
func (s *Schema) Resources() []string { return slices.Sorted(maps.Keys(s.raw.GetResourceSchemas())) }

// DataSources lists the data sources, sorted.
func (s *Schema) DataSources() []string {
	return slices.Sorted(maps.Keys(s.raw.GetDataSourceSchemas()))
}

// Resource returns a resource type's schema, or nil if there is no such type.
func (s *Schema) Resource(name string) (*Block, error) {
	return lookUp(&s.resources, s.raw.GetResourceSchemas(), name, s.identities[name])
}

// DataSource returns a data source's schema, or nil if there is no such data source.
func (s *Schema) DataSource(name string) (*Block, error) {
	return lookUp(&s.dataSources, s.raw.GetDataSourceSchemas(), name, nil)
}

func lookUp(decoded *sync.Map, raw map[string][]byte, name string, identity []byte) (*Block, error) {
	if b, ok := decoded.Load(name); ok {
		return b.(*Block), nil
	}
	data, ok := raw[name]
	if !ok {
		return nil, nil
	}
	b, err := parseBlock(name, data)
	if err != nil {
		return nil, err
	}
	if identity != nil {
		if err := b.parseIdentity(identity); err != nil {
			return nil, fmt.Errorf("the identity schema of %s: %w", name, err)
		}
	}
	decoded.Store(name, b)
	return b, nil
}

func parseBlock(name string, data []byte) (*Block, error) {
	var raw wire.Schema
	var t *Type
	err := proto.Unmarshal(data, &raw)
	if err == nil {
		t, err = objectType(raw.GetBlock().GetAttributes(), raw.GetBlock().GetBlockTypes())
	}
	if err != nil {
		return nil, fmt.Errorf("the schema of %s: %w", name, err)
	}
	return &Block{Name: name, Version: raw.GetVersion(), Type: t}, nil
}

func (b *Block) parseIdentity(data []byte) (err error) {
	var raw wire.ResourceIdentitySchema
	if err := proto.Unmarshal(data, &raw); err != nil {
		return err
	}
	var attributes []*wire.Schema_Attribute
	for _, a := range raw.GetIdentityAttributes() {
		attributes = append(attributes, &wire.Schema_Attribute{
			Name: a.GetName(), Type: a.GetType(), Required: a.GetRequiredForImport(),
		})
	}
	b.identityVersion = raw.GetVersion()
	b.identity, err = objectType(attributes, nil)
	return err
}

// IdentifiedBy lists the attributes that the provider says are needed to tell one object of the type from another.
func (b *Block) IdentifiedBy() []string {
	if b.identity == nil {
		return nil
	}
	var names []string
	for _, a := range b.identity.Attributes {
		if a.Required {
			names = append(names, a.Name)
		}
	}
	return names
}

// IdentityIn returns the identity of the object that a configuration describes, if the configuration holds it.
func (b *Block) IdentityIn(config resource.Value) (resource.Value, bool) {
	if len(b.IdentifiedBy()) == 0 {
		return resource.Null(), false
	}
	fields := map[string]resource.Value{}
	for _, a := range b.identity.Attributes {
		if v := config.Field(a.Name); v.Text() != "" && b.Type.Attribute(a.Name).Type.Kind == a.Type.Kind {
			fields[a.Name] = v
		} else if a.Required {
			return resource.Null(), false
		}
	}
	return resource.Map(fields), true
}

func objectType(attributes []*wire.Schema_Attribute, blocks []*wire.Schema_NestedBlock) (*Type, error) {
	t := &Type{Kind: Object, Nested: true}
	for _, raw := range attributes {
		a, err := parseAttribute(raw)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", raw.GetName(), err)
		}
		t.Attributes = append(t.Attributes, a)
	}
	for _, raw := range blocks {
		inner, err := objectType(raw.GetBlock().GetAttributes(), raw.GetBlock().GetBlockTypes())
		if err != nil {
			return nil, fmt.Errorf("%s: %w", raw.GetTypeName(), err)
		}
		t.Attributes = append(t.Attributes, &Attribute{
			Name: raw.GetTypeName(), Type: nest(raw.GetNesting(), inner),
			Required: raw.GetMinItems() > 0, Optional: raw.GetMinItems() == 0, Deprecated: raw.GetBlock().GetDeprecated(),
			Block: true, MinItems: int(raw.GetMinItems()), MaxItems: int(raw.GetMaxItems()),
			group: raw.GetNesting() == wire.Schema_NestedBlock_GROUP,
		})
	}
	slices.SortFunc(t.Attributes, func(a, b *Attribute) int { return strings.Compare(a.Name, b.Name) })
	return t, nil
}

func parseAttribute(raw *wire.Schema_Attribute) (a *Attribute, err error) {
	// Protocol 5's write_only has another wire type than protocol 6's field of that number, so it arrives unknown.
	var old wire.Attribute5
	if err := proto.Unmarshal(raw.ProtoReflect().GetUnknown(), &old); err != nil {
		return nil, err
	}
	a = &Attribute{
		Name: raw.GetName(), Required: raw.GetRequired(), Optional: raw.GetOptional(), Computed: raw.GetComputed(),
		Sensitive: raw.GetSensitive(), WriteOnly: raw.GetWriteOnly() || old.GetWriteOnly(), Deprecated: raw.GetDeprecated(),
	}
	nested := raw.GetNestedType()
	if nested == nil {
		a.Type, err = parseType(raw.GetType())
		return a, err
	}
	inner, err := objectType(nested.GetAttributes(), nil)
	a.Type = nest(wire.Schema_NestedBlock_NestingMode(nested.GetNesting()), inner) // the two enums agree
	return a, err
}

func nest(mode wire.Schema_NestedBlock_NestingMode, inner *Type) *Type {
	switch mode {
	case wire.Schema_NestedBlock_LIST:
		return &Type{Kind: List, Elem: inner}
	case wire.Schema_NestedBlock_SET:
		return &Type{Kind: Set, Elem: inner}
	case wire.Schema_NestedBlock_MAP:
		return &Type{Kind: Map, Elem: inner}
	default:
		return inner
	}
}
