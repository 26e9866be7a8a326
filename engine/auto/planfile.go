package auto

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/cairn/cairn/engine/auto/internal/planfile"
	"github.com/cairn/cairn/engine/report/tfjson"
	"github.com/cairn/cairn/state/resource"
)

// MaxPlanSize is the size of the largest plan file that LoadPlan reads.
const MaxPlanSize = planfile.MaxSize

// SavePlan writes a plan for LoadPlan to read, perhaps on another machine. It holds no secret in clear, and of the
// program only its digest.
func (s *Stack) SavePlan(ctx context.Context, p *Plan, w io.Writer) error {
	if p.partial || p.Rollback > 0 || !p.inputs.HasProgram() && !p.Destroy {
		return errors.New("only a finished preview of the project's own files can be saved")
	}
	open, err := s.open(ctx)
	if err != nil {
		return err
	}
	data, err := planfile.Encode(p.Plan, open.key.Key)
	if err != nil {
		return open.key.Explain(err)
	}
	_, err = w.Write(data)
	return err
}

// LoadPlan reads a saved plan. It fails with ErrStale if the state, the program or the config is no longer what the
// plan was made from. Up then stops at any step that the plan does not cover.
func (s *Stack) LoadPlan(ctx context.Context, r io.Reader) (*Plan, error) {
	file, err := planfile.Read(r)
	if err != nil {
		return nil, err
	}
	if file.Project != s.Project.Name || file.Stack != s.Name {
		return nil, fmt.Errorf("the plan is for %s/%s, not %s", file.Project, file.Stack, s)
	}
	open, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	loaded, err := newRunner(s, open).LoadPlan(ctx, file)
	if err != nil {
		return nil, err
	}
	p := planOf(s, loaded)
	p.saved = true
	return p, nil
}

// TerraformJSON returns a plan in the shape of `terraform show -json`, for encoding/json. Secrets are masked.
func (s *Stack) TerraformJSON(ctx context.Context, p *Plan) (any, error) {
	if p.partial {
		return nil, errors.New("the plan does not come from a preview that succeeded")
	}
	installed := s.Project.providers().Host(nil)
	return tfjson.Encode(p.Plan, func(kind resource.Type) (tfjson.Class, error) {
		a, provider, err := installed.Attributes(ctx, kind)
		if a == nil {
			return tfjson.Builtin(kind), err
		}
		return tfjson.Class{
			Type: a.Type, Provider: provider, SchemaVersion: a.SchemaVersion, Name: a.Name, Values: a.Values,
		}, nil
	})
}
