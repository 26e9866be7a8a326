// Package bridge makes a Terraform provider a providers.Provider. It translates names and shapes with the tables of
// package names, and applies what Pulumi adds by hand: automatic names, defaults, documents and assets.
package bridge

import (
	"context"
	"fmt"
	"sync"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/providers/naming"
	"github.com/cairn/cairn/providers/terraform/plugin"
	"github.com/cairn/cairn/state/resource"
)

// Options says which provider to run, and how a program names its things.
type Options struct {
	// Launch.Dir is also where the paths of assets start.
	Launch plugin.Launch
	// Source is the provider's address, and Version its exact version.
	Source, Version string
	// Table is nil for a provider whose names all come from its schema.
	Table *names.Package
	// Config is a map of settings, in the program's names.
	Config resource.Value
	// AssetDir holds assets as files while the provider reads them.
	AssetDir string
	// Naming is the stack's rules for automatic names, or nil.
	Naming *naming.Rules
	// Warn, if set, hears the warnings that are not part of a proposal.
	Warn func(urn resource.URN, message string)
}

type provider struct {
	Options
	client   *plugin.Client
	derived  *names.Package
	classes  sync.Map // token to *class
	warnings *warnings
	// locations is nil except in azure.
	locations *locations
}

// class joins a resource class or a function to the provider's schema for it.
type class struct {
	entry *names.Entry
	block *plugin.Block
	shape *shape
	// owner is the class as a program spells it.
	owner string
	// assets are the inputs that take an asset, and defaults those that have a default.
	assets, defaults []*member
	// sensitive and computesSecret say whether any attribute is sensitive, and whether a computed one is.
	sensitive, computesSecret bool
}

// Open starts and configures a provider.
func Open(ctx context.Context, options Options) (providers.Provider, error) {
	if options.Table != nil {
		go options.Table.Has("") // reads the table's index while the provider starts
	}
	client, err := plugin.Start(ctx, options.Launch)
	if err != nil {
		return nil, err
	}
	p := &provider{Options: options, client: client, warnings: &warnings{warn: options.Warn}}
	p.derived = Derive(options.Launch.Name, options.Source, options.Version, client.Schema())
	if options.Table != nil && options.Table.Name == azurePackage {
		p.locations, p.Config = newLocations(options.Config, options.Launch.Env, p.Invoke)
	}
	if err := p.configure(ctx); err != nil {
		client.Close()
		return nil, fmt.Errorf("configuring the %s provider: %w", options.Launch.Name, err)
	}
	return p, nil
}

func (p *provider) class(token string, kind names.Kind) (*class, error) {
	if c, ok := p.classes.Load(token); ok && c.(*class).entry.Kind == kind {
		return c.(*class), nil
	}
	from := p.Table
	if from == nil || !from.Has(token) && p.derived.Has(token) {
		from = p.derived
	}
	entry, err := from.Entry(token)
	if err != nil {
		return nil, err
	}
	owner := resource.Type(token).Short()
	if entry.Kind != kind {
		return nil, fmt.Errorf("%s is a %s, not a %s", owner, entry.Kind, kind)
	}
	block, err := blockOf(p.client.Schema(), kind, entry.Native)
	if err != nil {
		return nil, err
	}
	if block == nil {
		return nil, fmt.Errorf("%s needs the type %s, which version %s of the %s provider does not have; pin another version under providers: in the project file",
			owner, entry.Native, p.Version, p.Launch.Name)
	}
	c := newClass(owner, entry, block)
	p.classes.Store(token, c)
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

func (p *provider) resourceClass(urn resource.URN) (*class, error) {
	return p.class(string(urn.Type()), names.KindResource)
}

func (p *provider) Invoke(ctx context.Context, token string, args resource.Value) (resource.Value, error) {
	c, err := p.class(token, names.KindFunction)
	if err != nil {
		return resource.Null(), err
	}
	config, err := c.config(c.withDefaults(args, p.Launch.Env), conversion{})
	if err != nil {
		return resource.Null(), err
	}
	result, err := p.client.ReadData(p.warnings.listen(ctx, c, ""), c.block, config)
	if err != nil {
		return resource.Null(), c.explain(err)
	}
	return c.shape.output(result).SecretLike(args), nil
}

func (p *provider) Stop(ctx context.Context) error { return p.client.Stop(ctx) }

func (p *provider) Close() error {
	p.client.Close()
	return nil
}
