package adopt

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/auto/internal/change"
	"github.com/cairn/cairn/engine/auto/internal/history"
	"github.com/cairn/cairn/engine/auto/internal/stackconfig"
	"github.com/cairn/cairn/engine/codegen"
	"github.com/cairn/cairn/engine/terraform"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// TerraformState is a Terraform state that has been converted, and that can be recorded.
type TerraformState struct {
	// Records are the objects, in dependency order, and Addresses says what Terraform calls each.
	Records   []*resource.Record
	Addresses map[resource.URN]string
	// Notes say what was left out.
	Notes []string
	// Code is a whole TypeScript program that previews with no change.
	Code string
	// Secrets lists the config keys that Code reads, and that ImportTerraform sets.
	Secrets []string

	// all also has the root and the default providers.
	all    []*resource.Record
	config []stackconfig.Value
}

// TerraformReader converts a state file for a stack that has no records.
type TerraformReader struct {
	Stack     engine.Stack
	Providers terraform.Options
	// Protect protects every resource that is not tainted.
	Protect bool
}

// Read converts a state file of Terraform's or OpenTofu's, and writes its program.
func (r TerraformReader) Read(ctx context.Context, data []byte) (*TerraformState, error) {
	converted, err := terraform.Convert(ctx, r.Stack, data, r.Providers)
	if err != nil {
		return nil, err
	}
	found := &TerraformState{Addresses: converted.Addresses, Notes: converted.Notes, all: converted.Records}
	for _, record := range converted.Records {
		if record.Managed() {
			record.Protect = r.Protect && record.Status != resource.Tainted
			found.Records = append(found.Records, record)
		}
	}
	root := converted.Records[0]
	program := codegen.Write(found.Records, root.Outputs)
	found.Code = program.Source
	found.Secrets = slices.Sorted(maps.Keys(program.Secrets))
	for _, key := range found.Secrets {
		present, isSet := r.Stack.Config[r.Stack.Project+":"+key]
		if isSet && present.Text() != program.Secrets[key] {
			return nil, fmt.Errorf("the program needs the config key %s for a secret, "+
				"and %s/%s has another value there; remove it with `cairn config rm %[1]s`",
				key, r.Stack.Project, r.Stack.Name)
		}
		found.config = append(found.config, stackconfig.Value{Key: key, Value: program.Secrets[key], Secret: true})
	}
	return found, nil
}

// SecretConfig returns the config that the program of a converted state reads.
func SecretConfig(found *TerraformState) []stackconfig.Value { return found.config }

// CheckEmpty refuses a stack that cannot take a Terraform state.
func CheckEmpty(stack state.Ref, snapshot *state.Snapshot) error {
	if len(snapshot.Records)+len(snapshot.Open) > 0 {
		return fmt.Errorf("%s already has resources; a Terraform state goes into a new stack (`cairn stack init NAME`)",
			stack)
	}
	return nil
}

// RecordTerraformState records a converted state in one step.
func RecordTerraformState(ctx context.Context, c *change.Change, found *TerraformState) (*history.Update, error) {
	if err := CheckEmpty(c.Stack(), c.Lock.Snapshot()); err != nil {
		return nil, err
	}
	return record(ctx, c, state.Entry{Kind: state.Commit, Put: found.all}, len(found.Records))
}
