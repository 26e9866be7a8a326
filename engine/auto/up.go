package auto

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/auto/internal/guardrails"
	"github.com/cairn/cairn/engine/auto/internal/operation"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
)

type (
	// Control steers a running deploy: stepping, pausing, skipping and aborting.
	Control = engine.Control
	// Result is what a deploy did: its Update in history, its Changes, and the stack's Outputs.
	Result = operation.Result
	// PolicyPack is a pack to run besides those that the workspace and project files bind.
	PolicyPack = guardrails.ExtraPack
)

// UpOptions says what a deploy applies, and how it is approved and steered.
type UpOptions struct {
	// Plan is what was approved. If it is nil there is no preview, and every step in Scope runs.
	Plan *Plan
	// Scope, Refresh and NoRefresh are as for a preview. A Plan has its own.
	Scope              plan.Scope
	Refresh, NoRefresh bool
	// Mode says what happens to a step that Plan does not cover. The default is plan.Saved for a plan read from a
	// file, plan.Review with an Operator, and otherwise plan.Yes.
	Mode plan.Mode
	// Operator is asked about surprises, failed steps and the steps that Control says. Without one the run stops.
	Operator plan.Operator
	// Control, if set, lets another goroutine steer the run. Its zero value is ready.
	Control *Control
	// ContinueOnError goes on with whatever does not need a failed step.
	ContinueOnError bool
	// Message is kept in history. The default is the subject of the commit.
	Message string
	// Confirm is the stack's name, which a protected stack needs.
	Confirm string
	// Events, if set, hears the run as it goes.
	Events event.Sink
}

// Up deploys the program, or applies any Plan. Once the run has begun, a Result comes beside an error too.
func (s *Stack) Up(ctx context.Context, options UpOptions) (*Result, error) {
	return deploy(ctx, s, options, options.Plan != nil && options.Plan.Destroy)
}

// Destroy deletes the stack's resources. A Plan must come from a preview with Destroy set.
func (s *Stack) Destroy(ctx context.Context, options UpOptions) (*Result, error) {
	if options.Plan != nil && !options.Plan.Destroy {
		return nil, errors.New("the plan is not one to destroy the stack")
	}
	return deploy(ctx, s, options, true)
}

func deploy(ctx context.Context, s *Stack, options UpOptions, destroy bool) (*Result, error) {
	request := operation.DeployRequest{Destroy: destroy, Events: options.Events}
	request.Deploy = engine.Deploy{
		Options: engine.Options{Scope: options.Scope, Refresh: s.Project.refreshes(options.Refresh, options.NoRefresh)},
		Mode:    options.mode(), Operator: options.Operator, Control: options.Control,
		ContinueOnError: options.ContinueOnError,
	}
	if p := options.Plan; p != nil {
		if err := p.checkAppliesTo(s); err != nil {
			return nil, err
		}
		request.Plan, request.Scope, request.Inputs = p.Plan, p.Scope, p.inputs
	}
	kind := "update"
	entry := EditOptions{Message: options.Message, Confirm: options.Confirm}
	if destroy {
		kind = "destroy"
	} else if options.Plan != nil && options.Plan.Rollback > 0 {
		kind = "rollback"
		entry.Message = cmp.Or(entry.Message, "Roll back to version "+strconv.Itoa(options.Plan.Rollback))
	}
	open, c, err := s.openLocked(ctx, kind, entry, options.Events)
	if err != nil {
		return nil, err
	}
	defer c.Release()
	return newRunner(s, open).Deploy(ctx, c, request)
}

// mode returns Mode, or else its default.
func (o UpOptions) mode() plan.Mode {
	switch {
	case o.Mode != "":
		return o.Mode
	case o.Plan != nil && o.Plan.saved:
		return plan.Saved
	case o.Operator != nil:
		return plan.Review
	default:
		return plan.Yes
	}
}

func (p *Plan) checkAppliesTo(s *Stack) error {
	switch {
	case p.blocked:
		return fmt.Errorf("the plan is %w", ErrPolicy)
	case p.partial || p.inputs == nil:
		return errors.New("the plan does not come from a preview that succeeded")
	case p.Project != s.Project.Name || p.Stack != s.Name:
		return fmt.Errorf("the plan is for %s/%s, not %s", p.Project, p.Stack, s)
	case !p.Destroy && !p.inputs.HasProgram() && s.program == nil:
		return errors.New("the plan was made from a Go program; apply it through the stack that WithProgram returned")
	default:
		return nil
	}
}
