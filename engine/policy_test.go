package engine_test

import (
	"context"
	"errors"
	"testing"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

// rules gives every object an owner, forbids any known link, and allows a stack of at most limit resources.
type rules struct{ limit int }

func (rules) Remediate(_ context.Context, s engine.Subject) (resource.Value, []plan.Violation, error) {
	return s.Inputs.With("owner", resource.String("ops")), []plan.Violation{{Policy: "owner", Level: plan.Remediated}}, nil
}

func (rules) CheckResource(_ context.Context, s engine.Subject) ([]plan.Violation, error) {
	if s.Inputs.Field("link").Kind() == resource.KindString {
		return []plan.Violation{{Pack: "house", Policy: "no-links", Level: plan.Mandatory, Message: "it has a link"}}, nil
	}
	return nil, nil
}

func (r rules) CheckStack(_ context.Context, subjects []engine.Subject) ([]plan.Violation, error) {
	if len(subjects) > r.limit {
		return []plan.Violation{{Policy: "small", Level: plan.Mandatory}}, nil
	}
	return nil, nil
}

func TestAPolicyStopsAStepOnAValueThatThePreviewDidNotKnow(t *testing.T) {
	w := newWorld(t)
	w.policy = rules{limit: 10}
	program := pair(nil, "link")
	_, err := w.try(t.Context(), program, engine.Deploy{Plan: w.preview(program, engine.Options{}), Mode: plan.Saved})
	wantError(t, err, "house/no-links: it has a link")
	w.wantCalls("create a")
	if w.record("a").Outputs.Field("owner").Text() != "ops" {
		t.Errorf("a was not remediated: %v", w.record("a").Outputs)
	}
}

func TestAStackPolicyFailsThePreviewAndKeepsDeletesFromUp(t *testing.T) {
	w := newWorld(t)
	w.seed(script(func(d declarer) { d.thing("old", nil) }))
	w.policy = rules{limit: 1}
	p, err := engine.Preview(t.Context(), w.stack(), single(nil), engine.Options{})
	if !errors.Is(err, engine.ErrPolicy) || len(p.Changes[0].Violations) != 1 || changeOf(t, p.Changes, "old").Op != plan.Delete {
		t.Errorf("the preview gave %v, with %+v on the root", err, p.Changes[0].Violations)
	}
	if _, err = w.try(t.Context(), single(nil), engine.Deploy{}); !errors.Is(err, engine.ErrPolicy) {
		t.Errorf("up gave %v", err)
	}
	w.wantCalls("create a")
}
