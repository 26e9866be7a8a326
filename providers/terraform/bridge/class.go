package bridge

import (
	"fmt"
	"slices"
	"sync"

	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/providers/terraform/plugin"
	"github.com/cairn/cairn/state/resource"
)

// class joins a resource class or a function to the provider's schema for it.
type class struct {
	entry *names.Entry
	block *plugin.Block
	shape *shape
	// owner is the class as a program spells it, for messages.
	owner string
	// assets are the inputs that take an asset, and defaults those that have a default.
	assets, defaults []*member
	// sensitive and computesSecret say whether any attribute is sensitive, and whether a computed one is.
	sensitive, computesSecret bool
	// isFile says that its objects are files of this machine.
	isFile bool
}

func newClass(owner string, entry *names.Entry, block *plugin.Block) *class {
	c := &class{entry: entry, block: block, owner: owner}
	c.shape = newShape(block.Type, names.Type{Shape: names.ShapeObject, Object: entry.Fields})
	c.shape.isResource = entry.Kind == names.KindResource
	for _, m := range c.shape.members().inputs {
		if m.field.Asset != nil {
			c.assets = append(c.assets, m)
		}
		if m.field.Default != nil || len(m.field.DefaultEnv) > 0 {
			c.defaults = append(c.defaults, m)
		}
	}
	c.sensitive = block.Type.Any(func(a *plugin.Attribute) bool { return a.Sensitive })
	c.computesSecret = block.Type.Any(func(a *plugin.Attribute) bool { return a.Sensitive && a.Computed })
	return c
}

// classIndex finds the classes of one provider by token, and makes each once.
type classIndex struct {
	// table has Pulumi's names, and may be nil. derived has the names that come from the schema.
	table, derived *names.Package
	schema         *plugin.Schema
	fileTypes      []string

	made sync.Map // token to *class
}

func (x *classIndex) ofResource(urn resource.URN) (*class, error) {
	return x.find(string(urn.Type()), names.KindResource)
}

func (x *classIndex) find(token string, kind names.Kind) (*class, error) {
	if c, ok := x.made.Load(token); ok && c.(*class).entry.Kind == kind {
		return c.(*class), nil
	}
	from := x.table
	if from == nil || !from.Has(token) && x.derived.Has(token) {
		from = x.derived
	}
	entry, err := from.Entry(token)
	if err != nil {
		return nil, err
	}
	owner := resource.Type(token).Short()
	if entry.Kind != kind {
		return nil, fmt.Errorf("%s is a %s, not a %s", owner, entry.Kind, kind)
	}
	block, err := blockOf(x.schema, kind, entry.Native)
	if err != nil {
		return nil, err
	}
	if block == nil {
		return nil, fmt.Errorf("%s needs the type %s, which version %s of the %s provider does not have; "+
			"pin another version under providers: in the project file",
			owner, entry.Native, x.derived.Version, x.derived.Name)
	}
	c := newClass(owner, entry, block)
	c.isFile = slices.Contains(x.fileTypes, block.Name)
	x.made.Store(token, c)
	return c, nil
}

func blockOf(schema *plugin.Schema, kind names.Kind, native string) (*plugin.Block, error) {
	switch kind {
	case names.KindProvider:
		return &plugin.Block{Type: schema.Provider()}, nil
	case names.KindFunction:
		return schema.DataSource(native)
	default:
		return schema.Resource(native)
	}
}
