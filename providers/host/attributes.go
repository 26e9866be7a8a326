package host

import (
	"context"

	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/providers/terraform/bridge"
	"github.com/cairn/cairn/state/resource"
)

// Attributes returns how Terraform shows a type, and its provider's address. It returns nil for a type that no
// Terraform provider serves.
func (h *Host) Attributes(ctx context.Context, kind resource.Type) (*bridge.Attributes, string, error) {
	pkg := kind.Package()
	if _, err := h.Want(pkg); err != nil || h.inProcess(pkg) != nil {
		return nil, "", nil
	}
	found, err := h.binary(ctx, pkg)
	if err != nil {
		return nil, "", err
	}
	schema, err := h.Schema(ctx, pkg)
	if err != nil {
		return nil, "", err
	}
	table := names.ByName(pkg)
	if table == nil || !table.Has(string(kind)) {
		table = bridge.Derive(pkg, found.Source, found.Version, schema)
	}
	entry, err := table.Entry(string(kind))
	if err != nil {
		return nil, "", err
	}
	attributes, err := bridge.AttributesOf(entry, schema)
	return attributes, found.Source, err
}
