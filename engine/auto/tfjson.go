package auto

import (
	"context"
	"errors"

	"github.com/cairn/cairn/engine/report/tfjson"
	"github.com/cairn/cairn/state/resource"
)

// TerraformJSON returns a plan in the shape of `terraform show -json`, for encoding/json. Secrets are masked.
func (s *Stack) TerraformJSON(ctx context.Context, p *Plan) (any, error) {
	if p.partial {
		return nil, errors.New("the plan does not come from a preview that succeeded")
	}
	installed := s.Project.host(nil)
	return tfjson.Encode(p.Plan, func(kind resource.Type) (tfjson.Class, error) {
		a, provider, err := installed.Attributes(ctx, kind)
		if a == nil {
			return tfjson.Builtin(kind), err
		}
		return tfjson.Class{Type: a.Type, Provider: provider, SchemaVersion: a.SchemaVersion, Name: a.Name, Values: a.Values}, nil
	})
}
