// Package terraform turns a state that Terraform or OpenTofu wrote into a stack's records. It changes no real object.
package terraform

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// Options says which providers a project has beside those that Cairn carries names for.
type Options struct {
	// Sources holds the address of each provider that the project file lists, by its name there.
	Sources map[string]string
	// Derive returns the package "@cairn/provider/<name>".
	Derive func(ctx context.Context, name string) (*names.Package, error)
}

// Conversion is a state as Cairn would record it.
type Conversion struct {
	// Records are in dependency order. The first is the root, which holds the state's outputs.
	Records []*resource.Record
	// Addresses gives each object's address in Terraform.
	Addresses map[resource.URN]string
	// Notes say what was left out, and what the next up will do about it.
	Notes []string
}

type converter struct {
	Conversion
	stack   engine.Stack
	host    *stateHost
	classes map[*block]resource.Type
	// pending has the blocks that are yet to be converted, and converted the records of the rest. Both are keyed by a
	// block's address. A module with count or for_each has several blocks at one address.
	pending   map[string][]*block
	converted map[string][]resource.Instance
}

// Convert reads a state file for a stack that has no records. Providers take their settings from the stack's config.
func Convert(ctx context.Context, stack engine.Stack, data []byte, options Options) (*Conversion, error) {
	file, err := parse(data)
	if err != nil {
		return nil, err
	}
	c := &converter{
		Conversion: Conversion{Addresses: map[resource.URN]string{}},
		stack:      stack,
		host:       &stateHost{Host: stack.Host, opened: map[string]providers.Provider{}},
		classes:    map[*block]resource.Type{},
		pending:    map[string][]*block{},
		converted:  map[string][]resource.Instance{},
	}
	defer c.host.close()
	c.stack.Host = c.host
	c.stack.Snapshot = &state.Snapshot{}
	c.learnSecrets(file)
	types := &typeIndex{options: options, tokens: map[string]map[string]string{}}
	if err := c.chooseBlocks(ctx, file, types); err != nil {
		return nil, err
	}
	for _, b := range file.Resources {
		if err := c.convert(ctx, b.address()); err != nil {
			return nil, err
		}
	}
	if len(c.Records) == 0 {
		return nil, errors.New("the state holds no resources")
	}
	outputs := map[string]resource.Value{}
	for name, output := range file.Outputs {
		outputs[name] = resource.From(output.Value).SecretIf(output.Sensitive)
	}
	c.Records[0].Outputs = c.host.secrets.Mark(resource.Map(outputs))
	return &c.Conversion, nil
}

// learnSecrets notes the state's sensitive values before any record is made, since an earlier resource may hold a copy.
func (c *converter) learnSecrets(file *stateFile) {
	for _, output := range file.Outputs {
		// A list or map is sensitive as soon as one part is, so its other parts are not looked for elsewhere.
		value := resource.From(output.Value)
		c.host.secrets.Add(value.SecretIf(output.Sensitive && value.Len() == 0))
	}
	for _, b := range file.Resources {
		for _, in := range b.Instances {
			c.host.secrets.Add(in.secrets())
		}
	}
}

// chooseBlocks finds the blocks to convert and the class of each. It reports every fault together.
func (c *converter) chooseBlocks(ctx context.Context, file *stateFile, types *typeIndex) error {
	var faults []error
	hasDataSources := false
	for _, b := range file.Resources {
		for _, in := range b.Instances {
			if err := in.check(); err != nil {
				faults = append(faults, fmt.Errorf("%s: %w", b.addressOf(in), err))
			}
		}
		switch {
		case len(b.Instances) == 0:
		case b.Mode != "managed":
			hasDataSources = true
		case b.Type == "terraform_data":
			c.Notes = append(c.Notes, b.address()+" is left out: it exists only inside Terraform")
		default:
			class, err := types.classOf(ctx, b)
			if err != nil {
				faults = append(faults, fmt.Errorf("%s: %w", b.address(), err))
			}
			c.classes[b] = class
			c.pending[b.address()] = append(c.pending[b.address()], b)
		}
	}
	if hasDataSources {
		c.Notes = append(c.Notes, "data sources are left out: the program holds the values that they gave")
	}
	return errors.Join(faults...)
}

// convert records the instances at an address, after those that they depend on.
func (c *converter) convert(ctx context.Context, address string) error {
	blocks := c.pending[address]
	delete(c.pending, address)
	for _, b := range blocks {
		for _, in := range b.Instances {
			var after []resource.Instance
			for _, dependency := range in.Dependencies {
				if err := c.convert(ctx, dependency); err != nil {
					return err
				}
				after = append(after, c.converted[dependency]...)
			}
			record, err := c.record(ctx, b, in)
			if err != nil {
				return fmt.Errorf("%s: %s", b.addressOf(in), c.host.secrets.Scrub(err.Error()))
			}
			record.Dependencies = after
			c.converted[address] = append(c.converted[address], record.Instance)
		}
	}
	return nil
}

// unusedName adds a number to a name that another resource of the class has.
func (c *converter) unusedName(class resource.Type, wanted string) string {
	name := wanted
	for n := 2; c.Addresses[resource.NewURN(c.stack.Name, c.stack.Project, "", class, name)] != ""; n++ {
		name = fmt.Sprintf("%s-%d", wanted, n)
	}
	return name
}

// record makes one instance's record by the engine's own import, which the host answers from the state file.
func (c *converter) record(ctx context.Context, b *block, in *instance) (*resource.Record, error) {
	class := c.classes[b]
	spec := engine.ImportSpec{Type: class, Name: c.unusedName(class, b.nameOf(in)), ID: b.addressOf(in)}
	c.host.importing = in
	adoption, err := engine.Import(ctx, c.stack, spec)
	if err != nil {
		return nil, err
	}
	record := adoption.Record
	// The next import needs only the root and the providers, so each costs the same however many came before.
	shared := slices.DeleteFunc(slices.Clone(adoption.Entry.Put), func(r *resource.Record) bool { return r == record })
	c.stack.Snapshot = &state.Snapshot{Records: slices.Concat(c.stack.Snapshot.Records, shared)}
	c.Records = append(c.Records, adoption.Entry.Put...)
	c.Addresses[record.URN] = b.addressOf(in)
	if strings.EqualFold(in.Status, "tainted") {
		record.Status = resource.Tainted
		c.Notes = append(c.Notes, b.addressOf(in)+" is tainted, so the next up replaces it")
	}
	return record, nil
}
