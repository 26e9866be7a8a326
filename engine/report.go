package engine

import (
	"slices"
	"sync"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
)

// report keeps the latest change of each resource, in the order of first mention, and tells the watcher.
type report struct {
	events *emitter

	mu      sync.Mutex
	changes []*plan.Change
	at      map[plan.Key]int
}

func newReport(events *emitter) *report { return &report{events: events, at: map[plan.Key]int{}} }

// reserve fixes a key's place, so that the order follows the program and not the providers' replies.
func (p *report) reserve(key plan.Key) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	at, ok := p.at[key]
	if !ok {
		at = len(p.changes)
		p.at[key] = at
		p.changes = append(p.changes, nil)
	}
	return at
}

func (p *report) set(kind event.Kind, change *plan.Change) {
	at := p.reserve(change.Key)
	p.mu.Lock()
	p.changes[at] = change
	p.mu.Unlock()
	p.events.emit(event.Event{Kind: kind, Change: change})
}

func (p *report) plan(change *plan.Change) { p.set(event.Planned, change) }

// hold reports a change as left out, and returns the copy that says so.
func (p *report) hold(change *plan.Change, h hold) *plan.Change {
	held := *change
	held.Held, held.HeldBy = h.why, h.by
	p.set(event.Held, &held)
	if h.warning != "" {
		p.events.warn(change.URN, "%s", h.warning)
	}
	return &held
}

// holdNode is hold for a declared resource.
func (p *report) holdNode(n *node, h hold) {
	n.change = p.hold(n.change, h)
	n.failed = n.failed || h.why == plan.Failed
}

// holdUnreached reports the changes that a failed run never came to: the creates that were to follow a cascade's
// deletes, and the rest of the approved plan, which may be nil.
func (p *report) holdUnreached(approved *plan.Plan) {
	for _, change := range p.list() {
		if change.Op == plan.Replace && change.TakenBy != "" && change.Held == "" && change.Declared.IsUnknown() {
			p.hold(change, hold{why: plan.Stopped})
		}
	}
	if approved == nil {
		return
	}
	for _, change := range approved.Changes {
		if change.Pending() && change.Op != plan.Undetermined && p.get(change.Key) == nil {
			p.hold(change, hold{why: plan.Stopped})
		}
	}
}

// withdraw drops the change that a cascade reported for an object, if its resource turns out to go by another key.
func (p *report) withdraw(standIn, key plan.Key) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if at, ok := p.at[standIn]; ok && standIn != key {
		p.changes[at] = nil
	}
}

// annotate adds a violation to a change that has been reported already.
func (p *report) annotate(change *plan.Change, violation plan.Violation) {
	annotated := *change
	annotated.Violations = append(slices.Clip(change.Violations), violation)
	if annotated.Held != "" {
		p.set(event.Held, &annotated)
	} else {
		p.plan(&annotated)
	}
}

func (p *report) get(key plan.Key) *plan.Change {
	p.mu.Lock()
	defer p.mu.Unlock()
	if at, ok := p.at[key]; ok {
		return p.changes[at]
	}
	return nil
}

func (p *report) list() []*plan.Change {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(p.changes), func(c *plan.Change) bool { return c == nil })
}
