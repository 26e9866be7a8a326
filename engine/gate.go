package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/providers"
)

// gate stands before every step. It checks the step against the approved plan, heeds the operator's pauses and skips,
// asks where it must, and hands out the slot.
type gate struct {
	preview         bool
	mode            plan.Mode
	operator        plan.Operator
	continueOnError bool
	control         *Control
	approved        *approvedPlan
	status          *status
	secrecy         *secrecy
	events          *emitter
	slots           slots
	replacements    *replacements
	// forgetFailures lets a retry start the providers that could not be started.
	forgetFailures func()

	// decided counts the steps that have passed the gate or were skipped at it, for "step 3 of 12".
	decided atomic.Int64
}

// admit returns no hold once the step is approved and its task has a slot.
func (g *gate) admit(s *step) hold {
	if g.preview {
		return hold{}
	}
	surprise := g.surprise(s)
	for {
		g.control.waitOutPause(g.status.ctx, s.task)
		if h := g.stoppedOrSkipped(s); h.applies() {
			return h
		}
		if surprise != nil || g.stepsAt(s) {
			if h := g.approve(s, surprise); h.applies() {
				return h
			}
			surprise = nil
		}
		// Not before now: until a step is in line with its question, a later one must not be asked about.
		s.task.ready()
		g.slots.take(s.task)
		// The operator may have paused, skipped or started stepping while the step waited for its slot.
		if !g.stoppedOrSkipped(s).applies() && !g.control.Paused() && !g.stepsAt(s) {
			if !s.deletesReplaced {
				g.decided.Add(1)
			}
			return hold{}
		}
		g.slots.release(s.task)
	}
}

// stoppedOrSkipped holds a step if the run has stopped, or the operator has skipped it or a part of its cascade. The
// second half of a replace cannot be skipped.
func (g *gate) stoppedOrSkipped(s *step) hold {
	if !g.status.mayStartSteps() {
		return hold{why: plan.Stopped}
	}
	if g.control.skipped(s.change.Key) && !s.deletesReplaced && !s.recreates {
		g.decided.Add(1)
		return hold{why: plan.Skipped}
	}
	for _, d := range s.cascade {
		if g.control.skipped(d.change.Key) {
			return hold{why: plan.Blocked, by: d.change.URN}
		}
	}
	return hold{}
}

// stepsAt reports whether the operator wants to be asked about a step even if the plan covers it.
func (g *gate) stepsAt(s *step) bool {
	stepping := g.control.Stepping()
	return !s.approved && (stepping == plan.StepAll || stepping == plan.StepDestructive && s.change.Op.Destructive())
}

// surprise returns how a step goes beyond the plan, if there is a plan and it does.
func (g *gate) surprise(s *step) *plan.Surprise {
	if !g.approved.exists() || s.deletesReplaced {
		return nil
	}
	approved, actual := g.approved.get(s.change.Key), s.change
	if s.recreates {
		creation := *actual
		creation.Op = plan.Create
		actual = &creation
	}
	if surprise := plan.Check(approved, actual); surprise != nil {
		return surprise
	}
	for _, d := range s.cascade {
		if !g.planShows(s, d) {
			message := fmt.Sprintf("it would first delete %s, which the preview did not show", label(d.record.URN))
			return &plan.Surprise{Approved: approved, Message: message}
		}
	}
	return nil
}

// planShows reports whether the plan shows an object of a step's cascade being deleted before any successor exists.
func (g *gate) planShows(s *step, d *cascadeDelete) bool {
	if g.replacements.replacedBy(d.record.Instance) != nil {
		return true
	}
	if own := g.approved.get(plan.Key(d.record.URN)); own != nil && own.Op == plan.Read {
		// The resource has become an external read, so only the replace's own change tells of its old object.
		if replace := g.approved.get(s.change.Key); replace != nil && slices.Contains(replace.Takes, d.record.URN) {
			return true
		}
	}
	approved := g.approved.get(d.change.Key)
	if approved == nil || approved.Held != "" || approved.Retain {
		return false
	}
	return approved.Op == plan.Delete || approved.DeleteFirst
}

// yesAllows reports whether --yes lets a surprising step run: it destroys nothing but what the preview said it might.
func (g *gate) yesAllows(s *step) bool {
	for _, d := range s.cascade {
		if !g.planShows(s, d) && !g.approved.undetermined(d.change.Key) {
			return false
		}
	}
	return !s.change.Op.Destructive() || s.recreates || g.approved.undetermined(s.change.Key) ||
		plan.Check(g.approved.get(s.change.Key), s.change) == nil
}

// operatorIsPresent reports whether someone is there to be asked about a surprise. With --yes nobody is, unless they
// are stepping or have asked for a retry.
func (g *gate) operatorIsPresent(s *step) bool {
	if g.operator == nil {
		return false
	}
	attending := s.task.retried || g.control.Stepping() != plan.StepNone
	return g.mode == plan.Review || g.mode == plan.Yes && attending
}

// approve settles a step that is a surprise, or that the operator steps through.
func (g *gate) approve(s *step, surprise *plan.Surprise) hold {
	if surprise == nil || g.operatorIsPresent(s) {
		return g.askToApply(s, surprise)
	}
	if g.mode != plan.Yes || !g.yesAllows(s) {
		g.status.stop(&SurpriseError{Change: s.change, Surprise: surprise})
		return hold{why: plan.Stopped}
	}
	g.events.inform(s.change.URN, "%s", surprise.Message)
	if g.stepsAt(s) {
		return g.askToApply(s, nil)
	}
	return hold{}
}

func (g *gate) askToApply(s *step, surprise *plan.Surprise) hold {
	s.task.takeTurn()
	// An earlier answer may have stopped the run, or ended the stepping.
	g.control.waitOutPause(g.status.ctx, s.task)
	if h := g.stoppedOrSkipped(s); h.applies() {
		return hold{why: h.why}
	}
	if surprise == nil && !g.stepsAt(s) {
		s.task.endTurn()
		return hold{}
	}
	switch g.ask(plan.Question{Change: s.change, Surprise: surprise}) {
	case plan.Apply:
	case plan.ApplyUntilDestructive:
		g.control.SetStepping(plan.StepDestructive)
	case plan.ApplyRest:
		g.control.SetStepping(plan.StepNone)
	case plan.Skip:
		g.decided.Add(1)
		return hold{why: plan.Skipped}
	default:
		g.status.stop(ErrStopped)
		return hold{why: plan.Stopped}
	}
	s.approved = true
	// An operator who is asked about every step sees each end before the next question.
	if g.control.Stepping() != plan.StepAll {
		s.task.endTurn()
	}
	return hold{}
}

func (g *gate) ask(q plan.Question) plan.Answer {
	if g.operator == nil {
		return plan.Stop
	}
	q.Number = int(g.decided.Load())
	if q.Failure == "" {
		q.Number++ // a step that has failed is counted already
	}
	q.Number = max(q.Number, 1)
	q.Total, q.Drags = g.approved.countSteps(q.Change.Key)
	q.Total = max(q.Total, q.Number)
	return g.operator(g.status.ctx, q)
}

// afterFailure reports a failed step, and settles what follows: another try, or else why the step is held.
func (g *gate) afterFailure(t *task, change *plan.Change, err error) (retry bool, why plan.Hold) {
	interrupted := errors.Is(err, context.Canceled) || errors.Is(err, ErrStopped) || errors.Is(err, ErrStale)
	if g.status.stopped() && interrupted && !errors.Is(err, providers.ErrOutcomeUnknown) {
		return false, plan.Stopped
	}
	if errors.Is(err, errPanic) {
		g.status.halt()
	}
	err = g.secrecy.scrub(err)
	g.events.emit(event.Event{Kind: event.Failed, Change: change, Message: err.Error()})

	answer := g.askAboutFailure(t, change, err)
	if answer == plan.Retry {
		g.forgetFailures()
		g.decided.Add(-1)
		t.retried = true
		t.endTurn()
		return true, ""
	}
	g.status.fail(&StepError{URN: change.URN, Source: change.Source, Err: err})
	if answer != plan.Skip {
		g.status.halt()
	}
	return false, plan.Failed
}

// askAboutFailure returns Retry, Skip to go on without the step, or Stop.
func (g *gate) askAboutFailure(t *task, change *plan.Change, err error) plan.Answer {
	if g.continueOnError {
		return plan.Skip
	}
	if g.operator == nil || g.status.stopped() {
		return plan.Stop
	}
	g.slots.release(t)
	t.takeTurn()
	if g.status.stopped() {
		return plan.Stop
	}
	return g.ask(plan.Question{Change: change, Failure: err.Error()})
}
