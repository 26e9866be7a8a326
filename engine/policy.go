package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

// ErrPolicy is wrapped by the error of a run that a mandatory policy blocks.
var ErrPolicy = errors.New("blocked by policy")

// Policy judges resources, in a preview and again in up. It is safe for concurrent use. An error from it blocks the
// run, as a mandatory violation does.
type Policy interface {
	// Remediate returns the inputs to plan a resource with. Its subject has no Outputs yet.
	Remediate(ctx context.Context, subject Subject) (resource.Value, []plan.Violation, error)
	// CheckResource runs once a resource is planned, before its step.
	CheckResource(ctx context.Context, subject Subject) ([]plan.Violation, error)
	// CheckStack runs once the program has ended well, before any delete at its end.
	CheckStack(ctx context.Context, subjects []Subject) ([]plan.Violation, error)
}

// Subject is a declared resource as a policy sees it. Its values carry their secret marks.
type Subject struct {
	URN resource.URN
	// Goal has the resource's options as declared.
	Goal Goal
	// Inputs include automatic names once the resource is planned. Outputs are as planned, or as made.
	Inputs, Outputs resource.Value
	// Change is nil until the resource is planned.
	Change *plan.Change
	// Provider is the resource's provider configuration, if it has one.
	Provider *resource.Record
	// Protect includes what is inherited.
	Protect bool
	Preview bool
}

// policies puts a run's resources to its Policy. With a nil policy, everything passes.
type policies struct {
	policy  Policy
	preview bool
	status  *status
	ledger  *ledger
	secrecy *secrecy
	events  *emitter
	report  *report
	graph   *graph
}

func (p *policies) subject(n *node, change *plan.Change) Subject {
	subject := Subject{
		URN: n.urn, Goal: *n.goal, Inputs: n.goal.Inputs, Change: change, Protect: n.protect, Preview: p.preview,
	}
	if change != nil {
		subject.Inputs, subject.Outputs = change.Inputs, change.After
	}
	if n.provider != nil {
		subject.Provider = p.ledger.get(n.provider.instance)
	}
	return subject
}

// remediate lets policies rewrite a resource's inputs, once however often its step is tried.
func (p *policies) remediate(n *node) error {
	if p.policy == nil || n.remediated {
		return nil
	}
	inputs, violations, err := p.policy.Remediate(p.status.ctx, p.subject(n, nil))
	if err != nil {
		return err
	}
	n.goal.Inputs = p.secrecy.markerFor(n.goal.Inputs, nil, nil, nil).properties(asMap(inputs))
	n.remediated, n.remediations = true, violations
	return nil
}

// checkResource puts a planned resource to the policies. A preview goes on after a violation, to show all of them.
func (p *policies) checkResource(n *node) error {
	if p.policy == nil {
		return nil
	}
	violations, err := p.policy.CheckResource(p.status.ctx, p.subject(n, n.change))
	if err != nil {
		return err
	}
	n.change.Violations = slices.Concat(n.remediations, violations)
	err = p.announce(n.change.Violations, n.urn)
	if err != nil && p.preview {
		p.status.fail(&StepError{URN: n.urn, Source: n.source, Err: err})
		return nil
	}
	return err
}

// checkStack puts the declared resources to the policies, as they now stand or are planned.
func (p *policies) checkStack() error {
	if p.policy == nil {
		return nil
	}
	var subjects []Subject
	for _, change := range p.report.list() {
		n := p.graph.node(change.URN)
		if n == nil || change.Key != plan.Key(n.urn) {
			continue
		}
		if record := p.ledger.get(n.instance); record != nil && record.Status != resource.Awaiting {
			subject := p.subject(n, change)
			subject.Inputs, subject.Outputs = record.Inputs, record.Outputs
			subjects = append(subjects, subject)
		}
	}
	violations, err := p.policy.CheckStack(p.status.ctx, subjects)
	if err != nil {
		return p.secrecy.scrub(err)
	}
	err = p.announce(violations, "")
	// A stack's finding sits on the row of the resource that it names, or else on the root's.
	for _, violation := range violations {
		on := p.report.get(plan.Key(violation.URN))
		if on == nil {
			on = p.report.get(plan.Key(p.graph.root))
		}
		p.report.annotate(on, violation)
	}
	return err
}

// announce scrubs and reports violations, and returns an error if any is mandatory.
func (p *policies) announce(violations []plan.Violation, urn resource.URN) error {
	var blocking []string
	for i := range violations {
		v := &violations[i]
		v.Message = p.secrecy.known.Scrub(v.Message)
		v.URN = cmp.Or(v.URN, urn)
		p.events.emit(event.Event{Kind: event.Policy, URN: v.URN, Violation: v})
		if v.Level == plan.Mandatory {
			blocking = append(blocking, fmt.Sprintf("%s/%s: %s", v.Pack, v.Policy, v.Message))
		}
	}
	if blocking == nil {
		return nil
	}
	return fmt.Errorf("%w %s", ErrPolicy, strings.Join(blocking, "; "))
}
