package auto_test

import (
	"context"
	"errors"
	"testing"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/providers/fake"
	"github.com/cairn/cairn/state/resource"
)

func preflight(t *testing.T, destroy bool, stacks ...*auto.Stack) []error {
	return auto.Preflight(t.Context(), stacks, auto.PreflightOptions{
		Destroy: destroy,
		Of:      func(*auto.Stack) auto.PreflightStack { return auto.PreflightStack{} },
	})
}

func TestPreflightFindsALock(t *testing.T) {
	b := newBench(t)
	free, busy := b.stack("free"), b.stack("busy")
	var errs []error
	b.up(busy.WithProgram(engine.Func(func(context.Context, engine.Monitor) error {
		errs = preflight(t, true, free, busy)
		return nil
	})))
	if _, locked := errors.AsType[*auto.LockedError](errs[1]); errs[0] != nil || !locked {
		t.Errorf("got %v", errs)
	}
}

func TestPreflightLeavesAFaultyProgramToItsOwnTurn(t *testing.T) {
	b := newBench(t)
	guarded := b.stack("guarded")
	b.up(guarded.WithProgram(engine.Func(func(_ context.Context, m engine.Monitor) error {
		engine.Await(m, engine.Goal{Type: fake.Type, Name: "db", Custom: true, Inputs: resource.Map(nil), Protect: new(true)})
		return nil
	})))
	faulty := b.stack("faulty").WithProgram(engine.Func(func(context.Context, engine.Monitor) error {
		return errors.New("broken")
	}))
	errs := preflight(t, false, faulty, guarded.WithProgram(things(nil, "other")))
	if errs[0] != nil || !errors.Is(errs[1], engine.ErrProtected) {
		t.Errorf("got %v", errs)
	}
}
