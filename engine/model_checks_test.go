package engine_test

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/providers/fake"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// The model's promises. They are written against the cloud and the journal, without the engine's own rules.

func recordOf(s *state.Snapshot, id string) *resource.Record {
	for _, record := range s.Records {
		if record.Managed() && record.ID.Text() == id {
			return record
		}
	}
	return nil
}

// deletedWith lists the records whose objects the cloud deletes together with host's.
func deletedWith(s *state.Snapshot, host *resource.Record) (others []*resource.Record) {
	for _, record := range s.Records {
		if host != nil && record.DeletedWith == host.Instance && record.Managed() {
			others = append(append(others, record), deletedWith(s, record)...)
		}
	}
	return others
}

// strays lists the real objects that are the stack's, and that no record stands for.
func (m *model) strays(s *state.Snapshot) []fake.Object {
	objects := m.cloud.Objects()
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.DeleteFunc(objects, func(o fake.Object) bool { return m.outside[o.ID] || recordOf(s, o.ID) != nil })
}

// checkNothingLost: every real object is in state or named by an open step.
func (m *model) checkNothingLost(s *state.Snapshot) {
	for _, object := range m.strays(s) {
		if !slices.ContainsFunc(s.Open, func(op state.Operation) bool {
			return op.Action == state.Creating && op.Record.Inputs.Field("label").Equal(object.Properties.Field("label"))
		}) {
			m.Errorf("%s exists, and state does not know of it", object.ID)
		}
	}
}

// checkAdoptsNoOthersObject: an open create did not make an object that a record already stands for.
func (m *model) checkAdoptsNoOthersObject(finding engine.Finding) {
	if finding.Operation.Action != state.Creating || finding.Object == nil {
		return
	}
	if owner := recordOf(m.state, finding.Object.ID.Text()); owner != nil {
		m.Errorf("recovery gives %s the object of %s", finding.Operation.Record.URN, owner.URN)
	}
}

func (m *model) checkMasked(text string) {
	if strings.Contains(text, plantedSecret) || strings.Contains(text, "generated-") {
		m.Errorf("a secret is in clear in %s", text)
	}
}

func (m *model) checkEntry(before, after *state.Snapshot, entry state.Entry) {
	m.mu.Lock()
	for _, record := range before.Records {
		if record.Managed() && record.RetainOnDelete && recordOf(after, record.ID.Text()) == nil {
			m.outside[record.ID.Text()] = true
		}
	}
	m.mu.Unlock()
	m.checkNothingLost(after)

	written := entry.Put
	if entry.Operation != nil {
		written = []*resource.Record{entry.Operation.Record}
	}
	for _, record := range written {
		m.checkMasked(fmt.Sprint(record.ID, record.Inputs, record.Outputs, record.Native))
		if record.Inputs.HasUnknown() || record.Outputs.HasUnknown() || record.ID.HasUnknown() {
			m.Errorf("%s was stored with an unknown", record.URN)
		}
	}
}

// checkCall runs as the cloud is about to be changed.
func (m *model) checkCall(tr *trial, now *state.Snapshot, call fake.Call) {
	tr.journal.mu.Lock()
	durable := tr.journal.stored(0)
	tr.journal.mu.Unlock()
	at := slices.IndexFunc(durable.Open, func(op state.Operation) bool {
		return op.Record.URN == call.URN && op.Record.ID.Text() == call.ID
	})
	if at < 0 {
		m.Errorf("%s %s has no durable begin", call.Method, call.URN)
		return
	}
	op := durable.Open[at]
	if call.Method == fake.Delete {
		m.checkDelete(tr, now, op)
	}
	if !tr.covers(call, op) {
		m.Errorf("%s %s has no covering approval", call.Method, call.URN)
	}
	if tr.excludes(now, op) && op.Record.Status != resource.Replaced && tr.awaited(call) == nil {
		m.Errorf("%s %s is excluded", call.Method, call.URN)
	}
}

// excludes reports whether the scope names a record or, with ExcludeDependents, one that it depends on. The old object
// of a delete-first replace is judged by its successor's dependencies, which its record does not have yet.
func (tr *trial) excludes(now *state.Snapshot, op state.Operation) bool {
	scope := tr.deploy.Scope
	return slices.Contains(scope.Excludes, string(op.Record.URN)) ||
		scope.ExcludeDependents && !op.Recreate && slices.ContainsFunc(now.Records, func(used *resource.Record) bool {
			return slices.Contains(op.Record.Dependencies, used.Instance) && slices.Contains(scope.Excludes, string(used.URN))
		})
}

// checkDelete: nothing protected, retained, still depended on or still declared under another name is deleted, and
// nothing after a failing program.
func (m *model) checkDelete(tr *trial, now *state.Snapshot, op state.Operation) {
	gone := op.Record
	if gone.RetainOnDelete || gone.External {
		m.Errorf("%s is not the stack's to delete", gone.URN)
	}
	for _, record := range append(deletedWith(now, gone), gone) {
		if record.Protect && (record != gone || !op.Recreate || tr.stillProtects(gone)) {
			m.Errorf("%s is protected", record.URN)
		}
	}
	for _, other := range now.Records {
		stays := other.Managed() && other.Status == resource.Live && tr.declares(other.URN) && !op.Recreate
		if stays && other.Instance != gone.Instance && other.ID.Equal(gone.ID) {
			m.Errorf("%s is deleted, though %s stands for the same object", gone.URN, other.URN)
		}
	}
	if !op.Recreate && tr.program != nil && tr.program.throwAt > 0 {
		m.Errorf("%s is deleted though the program failed", gone.URN)
	}
	for _, user := range now.Records {
		needs := slices.Contains(slices.Collect(user.Edges()), gone.Instance)
		if op.Recreate {
			// What only has to be updated may outlive a delete-first replace.
			needs = slices.Contains(user.PropertyDependencies["zoneOf"], gone.Instance) && !user.RetainOnDelete &&
				!user.Inputs.Field("zoneOf").IsNull() && !slices.ContainsFunc(user.IgnoreChanges, resource.Keys("zoneOf").Overlaps)
		}
		if needs && user.Managed() && user.DeletedWith == "" {
			m.Errorf("%s is deleted while %s needs it", gone.URN, user.URN)
		}
	}
}

// stillProtects reports whether the running program does anything but say `protect: false` of a record.
func (tr *trial) stillProtects(record *resource.Record) bool {
	if tr.program == nil {
		return true
	}
	tr.program.mu.Lock()
	defer tr.program.mu.Unlock()
	for _, goal := range tr.program.goals {
		if goal.Inputs.Field("label").Equal(record.Inputs.Field("label")) {
			for goal.Protect == nil && goal.Parent != "" {
				goal = tr.program.goals[goal.Parent]
			}
			return goal.Protect == nil || *goal.Protect
		}
	}
	return true
}

// declares reports whether the running program has declared a URN.
func (tr *trial) declares(urn resource.URN) bool {
	if tr.program == nil {
		return false
	}
	tr.program.mu.Lock()
	defer tr.program.mu.Unlock()
	_, declared := tr.program.goals[urn]
	return declared
}

// checkStaysPut: an object that is in no region is never replaced because its provider's region changes.
func (m *model) checkStaysPut(c *plan.Change) {
	for _, reason := range c.Reasons {
		if reason.Cause == plan.ByProvider && c.Inputs.Field("global").IsTrue() {
			m.Errorf("%s is replaced for a move that it is no part of", c.URN)
		}
	}
}

// awaited returns, for a create that follows this run's delete of the same resource, the record that was deleted.
func (tr *trial) awaited(call fake.Call) *resource.Record {
	now, _ := tr.journal.current()
	for _, old := range tr.journal.start.Records {
		if call.Method == fake.Create && old.Managed() && old.Inputs.Field("label").Equal(call.Inputs.Field("label")) && recordOf(now, old.ID.Text()) == nil {
			return old
		}
	}
	return nil
}

// covers: nothing is applied without the operator's or the plan's approval, and nothing that was skipped.
func (tr *trial) covers(call fake.Call, op state.Operation) bool {
	allows := func(c *plan.Change) bool {
		switch {
		case c.Held != "":
			return false
		case call.Method == fake.Delete:
			own := c.ID.Text() == call.ID && c.Op.Destructive() && !c.Retain && (!op.Recreate || c.DeleteFirst || c.Op == plan.Delete || op.Record.Status == resource.Replaced)
			return own || op.Recreate && slices.Contains(c.Takes, call.URN)
		case c.URN != call.URN:
			return false
		}
		for key, value := range c.Declared.Fields() {
			if !value.HasUnknown() && !value.Equal(call.Inputs.Field(key)) {
				return false
			}
		}
		return c.Op == plan.Replace || call.Method == fake.Create && c.Op == plan.Create ||
			call.Method == fake.Update && (c.Op == plan.Update || c.Op == plan.Import)
	}
	recreates := tr.awaited(call) != nil
	skipped := !recreates && slices.ContainsFunc(tr.skipped, func(c *plan.Change) bool {
		return c.Key == plan.Key(call.URN) && (call.Method != fake.Delete || c.ID.Text() == call.ID)
	})
	tr.mu.Lock()
	defer tr.mu.Unlock()
	switch d := tr.deploy; {
	case slices.ContainsFunc(tr.agreed, allows):
		return true
	case skipped, !recreates && (tr.stepping == plan.StepAll || tr.stepping == plan.StepDestructive && call.Method == fake.Delete):
		return false
	case d.Plan == nil, d.Mode == plan.Yes && call.Method != fake.Delete:
		return true
	default:
		return slices.ContainsFunc(d.Plan.Changes, func(c *plan.Change) bool {
			return allows(c) || d.Mode == plan.Yes && c.Op == plan.Undetermined && c.ID.Text() == call.ID
		})
	}
}

// checkConverged: after a full up there is nothing left to do, and the cloud holds just what the program declares.
func (m *model) checkConverged() {
	program := &drawn{decls: m.decls}
	p, err := engine.Preview(m.Context(), m.stack(), program, engine.Options{Refresh: true})
	if err != nil {
		m.Errorf("the preview after converging failed: %v", err)
	}
	for _, c := range p.Changes {
		if c.Op != plan.Same && c.Op != plan.Read || c.Held != "" || c.RenamedFrom != "" {
			m.Errorf("after converging, the preview has %s %s (held: %q, diffs: %v)", c.Op, c.Key, c.Held, c.Diffs)
		}
	}
	declared := 0
	for _, record := range m.state.Records {
		goal, ok := program.goals[record.URN]
		if ok {
			declared++
		}
		if record.Status != resource.Live {
			m.Errorf("after converging, %s is %s", record.URN, record.Status)
		}
		if !record.Managed() {
			continue
		}
		object, exists := m.cloud.Get(record.ID.Text())
		for key, value := range goal.Inputs.Fields() {
			ignored := slices.ContainsFunc(goal.IgnoreChanges, resource.Keys(key).Overlaps)
			exists = exists && (ignored || value.Equal(object.Properties.Field(key)))
		}
		if !ok || !exists {
			m.Errorf("after converging, %s is %v, and declared as %v", record.URN, object.Properties, goal.Inputs)
		}
	}
	if declared != len(m.decls) {
		m.Errorf("after converging, state has %d of %d declared resources", declared, len(m.decls))
	}
}
