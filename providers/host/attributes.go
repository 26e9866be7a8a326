package host

import (
	"context"

	"github.com/cairn/cairn/providers/driver"
	"github.com/cairn/cairn/providers/terraform"
	"github.com/cairn/cairn/providers/terraform/bridge"
	"github.com/cairn/cairn/state/resource"
)

// Attributes returns how Terraform shows a type, and its provider's address. It returns nil for a type that no
// Terraform provider serves.
func (h *Host) Attributes(ctx context.Context, t resource.Type) (*bridge.Attributes, string, error) {
	serving, _ := firstServing[driver.Driver](h, t.Package())
	if d, ok := serving.(*terraform.Driver); ok {
		return d.Attributes(ctx, t)
	}
	return nil, "", nil
}
