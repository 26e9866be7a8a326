package auto

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/cairn/cairn/engine/codegen"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/terraform"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// ImportTerraformOptions shapes PreviewImportTerraform.
type ImportTerraformOptions struct {
	// Protect protects every resource that is not tainted.
	Protect bool
	Events  event.Sink
}

// ImportTerraformPreview is a Terraform state that has been converted, and that ImportTerraform can record.
type ImportTerraformPreview struct {
	// Records are the objects, in dependency order, and Addresses says what Terraform calls each.
	Records   []*resource.Record
	Addresses map[resource.URN]string
	// Notes say what was left out.
	Notes []string
	// Code is a whole TypeScript program that previews with no change.
	Code string
	// Secrets lists the config keys that Code reads, and that ImportTerraform sets.
	Secrets []string

	all    []*resource.Record
	config []ConfigValue
}

// PreviewImportTerraform converts a state file of Terraform's or OpenTofu's for an empty stack. It changes nothing.
func (s *Stack) PreviewImportTerraform(ctx context.Context, data []byte, options ImportTerraformOptions) (*ImportTerraformPreview, error) {
	open, sealed, err := s.openWithState(ctx)
	if err == nil {
		err = s.checkEmpty(sealed)
	}
	if err != nil {
		return nil, err
	}
	r, err := open.wireReader(sealed, options.Events)
	if err != nil {
		return nil, err
	}
	sources := map[string]string{}
	for name, provider := range s.Project.file.Providers {
		sources[name] = provider.Source
	}
	converted, err := terraform.Convert(ctx, r.stack, data, terraform.Options{Sources: sources, Derive: s.Project.host(nil).Package})
	if err != nil {
		return nil, err
	}

	a := &ImportTerraformPreview{Addresses: converted.Addresses, Notes: converted.Notes, all: converted.Records}
	for _, record := range converted.Records {
		if record.Managed() {
			record.Protect = options.Protect && record.Status != resource.Tainted
			a.Records = append(a.Records, record)
		}
	}
	program := codegen.Write(a.Records, converted.Records[0].Outputs)
	a.Code, a.Secrets = program.Source, slices.Sorted(maps.Keys(program.Secrets))
	for _, key := range a.Secrets {
		if have, set := r.stack.Config[s.Project.Name+":"+key]; set && have.Text() != program.Secrets[key] {
			return nil, fmt.Errorf("the program needs the config key %s for a secret, and %s has another value there; remove it with `cairn config rm %[1]s`", key, s)
		}
		a.config = append(a.config, ConfigValue{Key: key, Value: program.Secrets[key], Secret: true})
	}
	return a, nil
}

func (s *Stack) checkEmpty(snapshot *state.Snapshot) error {
	if len(snapshot.Records)+len(snapshot.Open) > 0 {
		return fmt.Errorf("%s already has resources; a Terraform state goes into a new stack (`cairn stack init NAME`)", s)
	}
	return nil
}

// ImportTerraform records a converted state in one step, and sets the secrets that its program reads.
func (s *Stack) ImportTerraform(ctx context.Context, a *ImportTerraformPreview, options EditOptions) (*Update, error) {
	options.Message = cmp.Or(options.Message, "Import a Terraform state")
	if len(a.config) > 0 {
		if err := s.CheckConfirm(options.Confirm); err != nil {
			return nil, err
		}
		if err := s.SetConfig(ctx, a.config...); err != nil {
			return nil, err
		}
	}
	c, err := s.begin(ctx, "import", options, nil)
	if err != nil {
		return nil, err
	}
	defer c.release()
	if err := s.checkEmpty(c.lock.Snapshot()); err != nil {
		return nil, err
	}
	if err := c.openKeyFor(a.all); err != nil {
		return nil, err
	}
	c.update.Counts = map[string]int{string(plan.Import): len(a.Records)}
	return c.finish(ctx, c.lock.Append(state.Entry{Kind: state.Commit, Put: a.all}))
}
