// Package bridge makes a Terraform provider a providers.Provider. It translates names and shapes with the tables of
// package names, and applies what Pulumi adds by hand: automatic names, defaults, documents and assets.
package bridge

import (
	"context"
	"fmt"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/providers/naming"
	"github.com/cairn/cairn/providers/terraform/plugin"
	"github.com/cairn/cairn/providers/terraform/quirks"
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
	classes  *classIndex
	planner  *planner
	warnings *warnings

	packageQuirks quirks.Package
	binaryQuirks  quirks.Binary
	// inputDefault is nil for most providers.
	inputDefault quirks.InputDefault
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
	p := newProvider(options, client)
	if err := p.configure(ctx); err != nil {
		client.Close()
		return nil, fmt.Errorf("configuring the %s provider: %w", options.Launch.Name, err)
	}
	return p, nil
}

func newProvider(options Options, client *plugin.Client) *provider {
	p := &provider{
		Options:       options,
		client:        client,
		warnings:      &warnings{warn: options.Warn},
		packageQuirks: quirksOf(options.Table),
		binaryQuirks:  quirks.OfBinary(options.Source),
	}
	p.classes = &classIndex{
		table:     options.Table,
		derived:   Derive(options.Launch.Name, options.Source, options.Version, client.Schema()),
		schema:    client.Schema(),
		fileTypes: p.binaryQuirks.FileTypes,
	}
	p.planner = &planner{
		client:      client,
		dir:         options.Launch.Dir,
		assetDir:    options.AssetDir,
		adjustPrior: p.packageQuirks.AdjustPrior,
	}
	if start := p.packageQuirks.NewInputDefault; start != nil {
		getenv := func(name string) string { return lookUp(name, options.Launch.Env) }
		p.inputDefault, p.Config = start(options.Config, getenv, p.Invoke)
	}
	return p
}

// quirksOf returns the quirks of a package with a table. One without a table, which is nil, has none.
func quirksOf(table *names.Package) quirks.Package {
	if table == nil {
		return quirks.Package{}
	}
	return quirks.OfPackage(table.Name)
}

func (p *provider) Invoke(ctx context.Context, token string, args resource.Value) (resource.Value, error) {
	c, err := p.classes.find(token, names.KindFunction)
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
