package bridge

import (
	"context"
	"slices"

	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/resource"
)

// pulumiSettings choose Pulumi's own plugin. Its state and some programs hold them among a provider's settings.
var pulumiSettings = []string{"version", "pluginDownloadURL", "__internal", "__defaults"}

// Complete returns a provider's settings as they are to be recorded: with sensitive ones marked, and with each anchor
// that the environment supplies, so that a later run in another environment still finds the objects.
func Complete(table *names.Package, config resource.Value, env []string) (resource.Value, error) {
	if config.IsNull() {
		config = resource.Map(nil)
	}
	if table == nil || config.IsUnknown() || config.Len() == 0 && len(table.Anchors) == 0 {
		return config, nil
	}
	entry, err := table.Provider()
	if err != nil {
		return config, err
	}
	variables, err := AnchorVariables(table, config, env)
	if err != nil {
		return config, err
	}
	for _, f := range entry.Fields.Fields {
		v := config.Field(f.Name)
		if variable := variables[f.Name]; variable != "" {
			v = fromEnvironment([]string{variable}, env)
		}
		if !v.IsNull() {
			config = config.With(f.Name, v.SecretIf(f.Is(names.Secret) && !nothingToHide(v)))
		}
	}
	return config, nil
}

func (p *provider) configure(ctx context.Context) error {
	if err := checkOverride(p.packageQuirks.Override, p.Config, p.Launch.Env); err != nil {
		return err
	}
	from := p.Table
	if from == nil {
		from = p.classes.derived
	}
	c, config, err := p.settings(from)
	if err != nil && from != p.classes.derived {
		// A program that imports the provider under its schema's names gives its settings under them too.
		if derived, derivedConfig, derivedErr := p.settings(p.classes.derived); derivedErr == nil {
			c, config, err = derived, derivedConfig, nil
		}
	}
	if err != nil {
		return err
	}
	said, err := p.client.Configure(ctx, config)
	for _, text := range c.warnings(said) {
		p.warnings.say("", c.owner+": "+text)
	}
	return c.explain(err)
}

func (p *provider) settings(from *names.Package) (*class, resource.Value, error) {
	entry, err := from.Provider()
	if err != nil {
		return nil, resource.Null(), err
	}
	block, _ := blockOf(p.client.Schema(), names.KindProvider, "")
	c, given := newClass(from.Name+".Provider", entry, block), p.Config
	for _, name := range slices.Concat(pulumiSettings, p.packageQuirks.PulumiOnlySettings) {
		if c.shape.members().byInput[name] == nil {
			given = given.Without(name)
		}
	}
	config, err := c.config(c.withDefaults(given, p.Launch.Env), conversion{settings: true})
	return c, config, err
}

// withDefaults fills in what Pulumi supplies when a program gives nothing.
func (c *class) withDefaults(inputs resource.Value, env []string) resource.Value {
	for _, m := range c.defaults {
		if !inputs.Field(m.field.Name).IsNull() {
			continue
		}
		v := fromEnvironment(m.field.DefaultEnv, env)
		if v.IsNull() {
			v = resource.From(m.field.Default)
		}
		if !v.IsNull() {
			inputs = inputs.With(m.field.Name, v)
		}
	}
	return inputs
}

func fromEnvironment(variables, env []string) resource.Value {
	if name, value := firstSet(variables, env); name != "" {
		return resource.String(value)
	}
	return resource.Null()
}
