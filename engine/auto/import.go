package auto

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/cairn/cairn/engine/auto/internal/adopt"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/terraform"
)

type (
	// ImportObject names an existing object by its Type and ID, and the resource that it is to become.
	ImportObject = adopt.Object
	// ImportPreview is objects that have been read, with the Code that declares them. Import records it.
	ImportPreview = adopt.Objects
	// ImportTerraformPreview is a Terraform state that has been converted, with the Code of a whole program for it.
	// ImportTerraform records it.
	ImportTerraformPreview = adopt.TerraformState
)

// ImportOptions shapes PreviewImport.
type ImportOptions struct {
	// Protect protects the new resources.
	Protect bool
	Events  event.Sink
}

// PreviewImport reads existing objects, one after another. It changes nothing.
func (s *Stack) PreviewImport(
	ctx context.Context, objects []ImportObject, options ImportOptions,
) (*ImportPreview, error) {
	if len(objects) == 0 {
		return nil, errors.New("there is nothing to import")
	}
	open, sealed, err := s.openWithState(ctx)
	if err != nil {
		return nil, err
	}
	stack, err := newRunner(s, open).ForReading(ctx, sealed, options.Events)
	if err != nil {
		return nil, err
	}
	types := adopt.TypeNames{Project: s.Project.file, Derive: s.Project.providers().Host(options.Events).Package}
	reader := adopt.ObjectReader{Stack: stack, Types: types, Language: s.Project.runtime(), Protect: options.Protect}
	return reader.Read(ctx, objects)
}

// Import records objects, all or none, exactly as PreviewImport read them. It fails with ErrStale if state has changed
// since.
func (s *Stack) Import(ctx context.Context, found *ImportPreview, options EditOptions) (*Update, error) {
	what := found.Records[0].URN.Name()
	if more := len(found.Records) - 1; more > 0 {
		what += fmt.Sprintf(" and %d more", more)
	}
	options.Message = cmp.Or(options.Message, "Import "+what)
	c, err := s.begin(ctx, "import", options)
	if err != nil {
		return nil, err
	}
	defer c.Release()
	return adopt.RecordObjects(ctx, c, found)
}

// ImportTerraformOptions shapes PreviewImportTerraform.
type ImportTerraformOptions struct {
	// Protect protects every resource that is not tainted.
	Protect bool
	Events  event.Sink
}

// PreviewImportTerraform converts a state file of Terraform's or OpenTofu's for an empty stack. It changes nothing.
func (s *Stack) PreviewImportTerraform(
	ctx context.Context, data []byte, options ImportTerraformOptions,
) (*ImportTerraformPreview, error) {
	open, sealed, err := s.openWithState(ctx)
	if err != nil {
		return nil, err
	}
	if err := adopt.CheckEmpty(s.ref(), sealed); err != nil {
		return nil, err
	}
	stack, err := newRunner(s, open).ForReading(ctx, sealed, options.Events)
	if err != nil {
		return nil, err
	}
	listed := terraform.Options{Sources: map[string]string{}, Derive: s.Project.providers().Host(nil).Package}
	for name, provider := range s.Project.file.Providers {
		listed.Sources[name] = provider.Source
	}
	return adopt.TerraformReader{Stack: stack, Providers: listed, Protect: options.Protect}.Read(ctx, data)
}

// ImportTerraform records a converted state in one step, and sets the secrets that its program reads.
func (s *Stack) ImportTerraform(
	ctx context.Context, found *ImportTerraformPreview, options EditOptions,
) (*Update, error) {
	if config := adopt.SecretConfig(found); len(config) > 0 {
		if err := s.CheckConfirmContext(ctx, options.Confirm); err != nil {
			return nil, err
		}
		if err := s.SetConfig(ctx, config...); err != nil {
			return nil, err
		}
	}
	options.Message = cmp.Or(options.Message, "Import a Terraform state")
	c, err := s.begin(ctx, "import", options)
	if err != nil {
		return nil, err
	}
	defer c.Release()
	return adopt.RecordTerraformState(ctx, c, found)
}
