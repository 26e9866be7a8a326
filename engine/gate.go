package engine

import (
	"context"
	"errors"
	"fmt"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state/resource"
)

// admit is the gate. It returns no hold once the step is approved and its task has a slot, which leave gives back.
func (r *run) admit(s *step) (hold plan.Hold, by resource.URN) {
	if r.preview {
		return "", ""
	}
	surprise := r.surprise(s)
	for {
		r.Control.waitOutPause(r.ctx, s.task)
		if hold, by := r.barred(s); hold != "" {
			return hold, by
		}
		if surprise != nil || r.stepsAt(s) {
			if hold := r.approve(s, surprise); hold != "" {
				return hold, ""
			}
			surprise = nil
		}
		// Not before now: until a step is in line with its question, a later one must not be asked about.
		s.task.ready()
		// The operator may pause, skip or start stepping while the step waits for its slot.
		r.takeSlot(s.task)
		if hold, _ := r.barred(s); hold == "" && !r.Control.Paused() && !r.stepsAt(s) {
			if !s.secondHalf {
				r.decided.Add(1)
			}
			return "", ""
		}
		r.leave(s.task)
	}
}

// takeSlot waits until a task has a slot.
func (r *run) takeSlot(t *task) {
	if !t.hasSlot {
		r.slots <- struct{}{}
		t.hasSlot = true
	}
}

// leave gives back a task's slot, if it has one. A step that fails keeps its slot until the run has been stopped, or
// the next would start in its place.
func (r *run) leave(t *task) {
	if t != nil && t.hasSlot {
		t.hasSlot = false
		<-r.slots
	}
}

func (r *run) barred(s *step) (plan.Hold, resource.URN) {
	if r.ctx.Err() != nil || r.programFailed.Load() {
		return plan.Stopped, ""
	}
	if r.Control.skipped(s.change.Key) && !s.secondHalf && !s.recreates {
		r.decided.Add(1)
		return plan.Skipped, ""
	}
	for _, c := range s.casualties {
		if r.Control.skipped(c.change.Key) {
			return plan.Blocked, c.change.URN
		}
	}
	return "", ""
}

// stepsAt reports whether the operator wants to be asked about a step even if the plan covers it.
func (r *run) stepsAt(s *step) bool {
	stepping := r.Control.Stepping()
	return !s.approved && (stepping == plan.StepAll || stepping == plan.StepDestructive && s.change.Op.Destructive())
}

// surprise returns how a step goes beyond the plan, if there is a plan and it does.
func (r *run) surprise(s *step) *plan.Surprise {
	if r.Plan == nil || s.secondHalf {
		return nil
	}
	approved, actual := r.approved[s.change.Key], s.change
	if s.recreates {
		creation := *actual
		creation.Op = plan.Create
		actual = &creation
	}
	if surprise := plan.Check(approved, actual); surprise != nil {
		return surprise
	}
	for _, c := range s.casualties {
		if !r.foreseen(s, c) {
			return &plan.Surprise{Approved: approved,
				Message: fmt.Sprintf("it would first delete %s, which the preview did not show", label(c.record.URN))}
		}
	}
	return nil
}

// tolerated reports whether --yes lets a surprising step run: it destroys nothing but what the preview said it might.
func (r *run) tolerated(s *step) bool {
	undetermined := func(key plan.Key) bool { return r.approved[key] != nil && r.approved[key].Op == plan.Undetermined }
	for _, c := range s.casualties {
		if !r.foreseen(s, c) && !undetermined(c.change.Key) {
			return false
		}
	}
	return !s.change.Op.Destructive() || s.recreates || undetermined(s.change.Key) ||
		plan.Check(r.approved[s.change.Key], s.change) == nil
}

// approve settles a step that is a surprise, or that the operator steps through.
func (r *run) approve(s *step, surprise *plan.Surprise) plan.Hold {
	if surprise != nil {
		present := r.Operator != nil && (r.Mode == plan.Review || r.Mode == plan.Yes && (s.task.retried || r.Control.Stepping() != plan.StepNone))
		switch {
		case present:
		case r.Mode == plan.Yes && r.tolerated(s):
			r.emit(event.Event{Kind: event.Log, Severity: event.Info, URN: s.change.URN, Message: surprise.Message})
			if surprise = nil; !r.stepsAt(s) {
				return ""
			}
		default:
			r.stop(&SurpriseError{Change: s.change, Surprise: surprise})
			return plan.Stopped
		}
	}

	s.task.takeTurn()
	r.Control.waitOutPause(r.ctx, s.task)
	if hold, _ := r.barred(s); hold != "" {
		return hold
	}
	if surprise == nil && !r.stepsAt(s) {
		s.task.endTurn()
		return ""
	}
	switch r.ask(plan.Question{Change: s.change, Surprise: surprise}) {
	case plan.Apply:
	case plan.ApplyUntilDestructive:
		r.Control.SetStepping(plan.StepDestructive)
	case plan.ApplyRest:
		r.Control.SetStepping(plan.StepNone)
	case plan.Skip:
		r.decided.Add(1)
		return plan.Skipped
	default:
		r.stop(ErrStopped)
		return plan.Stopped
	}
	s.approved = true
	// An operator who is asked about every step sees each end before the next question.
	if r.Control.Stepping() != plan.StepAll {
		s.task.endTurn()
	}
	return ""
}

func (r *run) ask(q plan.Question) plan.Answer {
	if r.Operator == nil {
		return plan.Stop
	}
	q.Number = int(r.decided.Load())
	if q.Failure == "" {
		q.Number++
	}
	if r.Plan != nil {
		for _, change := range r.Plan.Changes {
			if change.IsStep() {
				q.Total++
			}
		}
		for key := range r.Plan.Drags(q.Change.Key) {
			if r.approved[key].IsStep() {
				q.Drags++
			}
		}
	}
	q.Number = max(q.Number, 1)
	q.Total = max(q.Total, q.Number)
	return r.Operator(r.ctx, q)
}

// failed reports a failure and settles what follows it. It returns no hold if the step is to be tried again.
func (r *run) failed(t *task, change *plan.Change, err error) plan.Hold {
	interrupted := errors.Is(err, context.Canceled) || errors.Is(err, ErrStopped) || errors.Is(err, ErrStale)
	if r.ctx.Err() != nil && interrupted && !errors.Is(err, providers.ErrOutcomeUnknown) {
		return plan.Stopped
	}
	if errors.Is(err, errPanic) {
		r.halt()
	}
	err = r.secrecy.scrub(err)
	r.emit(event.Event{Kind: event.Failed, Change: change, Message: err.Error()})
	goOn := r.ContinueOnError
	if !goOn && r.Operator != nil && r.ctx.Err() == nil {
		r.leave(t)
		t.takeTurn()
		answer := plan.Stop
		if r.ctx.Err() == nil {
			answer = r.ask(plan.Question{Change: change, Failure: err.Error()})
		}
		if answer == plan.Retry {
			r.pool.forgetFailures()
			r.defaults.forgetFailures()
			r.decided.Add(-1)
			t.retried = true
			t.endTurn()
			return ""
		}
		goOn = answer == plan.Skip
	}
	r.fail(&StepError{URN: change.URN, Source: change.Source, Err: err})
	if !goOn {
		r.halt()
	}
	return plan.Failed
}
