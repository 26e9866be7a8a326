package engine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

// Once the program has ended well, two sorts of record are left over: those that it did not declare, and the old halves
// of replaces. This file decides what becomes of each, in four passes:
//
//  1. findObjectsThatStay: does the real object go too, or only the record?
//  2. classify: does something about the record itself keep it, such as protect or --exclude?
//  3. keepWhatIsUsed: does a record that stays still use it? Then it stays too.
//  4. announce: report all of that, before the first delete is made.
//
// deletes_apply.go then deletes what remains. No other task runs meanwhile.

// deletion is one left-over record, and what is to become of it.
type deletion struct {
	record *resource.Record
	// change is what is shown for it. If that is Held, the record stays.
	change *plan.Change
	// endsReplace says that the record is the old half of a replace in this run. change is then that replace, which has
	// been shown and approved already.
	endsReplace bool
	// recordOnly says that no object is deleted: there is none, as for a component, or it is retained, or twin has it.
	recordOnly bool
	// twin is a declared resource's record that stands for the same object, as after a rename without an alias.
	twin *resource.Record
	// goesWithHost says that its deletedWith option names an object that is deleted too, so it needs no call of its own.
	goesWithHost bool

	// The deleter uses these two to keep its order. usersLeft counts the records that use this one and are still to be
	// dealt with. unblocksUsed says that this one is out of the way, so the records that it uses may go.
	usersLeft    int
	unblocksUsed bool
}

// deletions is the left-over records. It starts with all of them, and the passes take out those that stay.
type deletions struct {
	// all lists every left-over record, newest first, even if it stays.
	all []*deletion
	// going holds those that are still to be deleted.
	going map[resource.Instance]*deletion
	// groupsThatStay holds each comparisonGroup that still has an object once these are deleted.
	groupsThatStay map[string]bool
}

func (ds deletions) isGoing(record *resource.Record) bool { return ds.going[record.Instance] != nil }

func (ds deletions) keep(d *deletion) { delete(ds.going, d.record.Instance) }

// deletePlanner decides which of the left-over records are deleted.
type deletePlanner struct {
	preview         bool
	continueOnError bool
	status          *status
	skipped         *skippedCode
	ledger          *ledger
	events          *emitter
	identities      *identities
	scope           *scope
	report          *report
	graph           *graph
	replacements    *replacements
}

func (p *deletePlanner) decide() deletions {
	ds := p.leftOver()
	p.findObjectsThatStay(ds)
	for _, d := range ds.all {
		if stays := p.classify(d); stays {
			ds.keep(d)
		}
	}
	p.keepWhatIsUsed(ds)
	ds.groupsThatStay = p.groupsThatStay(ds)
	for _, d := range ds.all {
		d.goesWithHost = hostIsDeleted(d, ds)
		p.announce(d)
	}
	p.explainBlindRun(ds)
	return ds
}

func (p *deletePlanner) leftOver() deletions {
	ds := deletions{going: map[resource.Instance]*deletion{}}
	for _, record := range slices.Backward(p.ledger.all()) {
		if p.graph.claimant(record.Instance) == nil || record.Status == resource.Replaced {
			d := &deletion{record: record}
			ds.all = append(ds.all, d)
			ds.going[record.Instance] = d
		}
	}
	return ds
}

// groupsThatStay returns each comparisonGroup that has an object whose record is not going.
func (p *deletePlanner) groupsThatStay(ds deletions) map[string]bool {
	groups := map[string]bool{}
	if len(ds.going) == 0 {
		return groups
	}
	for _, record := range p.ledger.all() {
		if !ds.isGoing(record) && hasObject(record) {
			groups[comparisonGroup(record.URN)] = true
		}
	}
	return groups
}

// findObjectsThatStay marks the records that go without their objects: by their own options, or because a declared
// resource owns or reads the same object.
func (p *deletePlanner) findObjectsThatStay(ds deletions) {
	declared := func(record *resource.Record) bool { return !ds.isGoing(record) }
	// A twin is looked for only in a package that has a declared object, since looking starts the provider.
	hasDeclared := p.groupsThatStay(ds)
	for _, d := range ds.all {
		d.recordOnly = !deletesObject(d.record)
		if d.recordOnly || !hasDeclared[comparisonGroup(d.record.URN)] {
			continue
		}
		for _, other := range p.identities.relatives(p.status.ctx, d.record, declared).same {
			// A program may replace a bucket and also read it with get(). That read found the old bucket only because
			// it came first, so it is no reason to keep it.
			if other.Managed() || d.record.Status != resource.Replaced {
				d.recordOnly, d.twin = true, other
			}
		}
	}
}

// classify sets a record's change, and reports whether something about the record itself keeps it.
func (p *deletePlanner) classify(d *deletion) (stays bool) {
	record := d.record
	if replace := p.replacements.replacedBy(record.Instance); replace != nil {
		d.change, d.endsReplace = replace, true
		return replace.Held != ""
	}
	mayBeDeclared := p.skipped.mayDeclare(record, p.scope.selectionOf(record.Instance).targeted)
	objectIsGone := !record.Managed()
	if earlier := p.replacements.deletedFirst(record.Instance); earlier != nil && objectIsGone {
		// A cascade has deleted the object already, and showed that as a replace.
		d.change, d.endsReplace = earlier.change, true
		if !mayBeDeclared && record.Status != resource.Replaced {
			p.showAsPlainDelete(earlier)
		}
		return mayBeDeclared || d.change.Held != ""
	}

	change := p.ledger.deleteChange(record)
	change.Retain = d.recordOnly && change.Role == plan.Object
	d.change = change
	// The successor is the resource that took this record over, perhaps by an alias, or else the one with its URN.
	successor := cmp.Or(p.graph.claimant(record.Instance), p.graph.node(record.URN))
	switch {
	case !p.scope.allowsRecord(record) && !record.URN.IsDefaultProvider():
		change.Held = plan.Excluded
	case mayBeDeclared:
		// A preview shows that it may be deleted, since up will know more. If up does not know either, it stays.
		change.Op = plan.Undetermined
		if !p.preview {
			change.Held = plan.Blocked
		}
	case record.Managed() && successor != nil && successor.blocks:
		// Its successor failed or is half made, so the old object is still the one that works.
		change.Held, change.HeldBy = plan.Pinned, successor.urn
	case record.Protect && record.Status != resource.Awaiting:
		// Deleting a protected object is an error, which announce reports.
		change.Held = plan.Failed
	}
	return change.Held != ""
}

// showAsPlainDelete corrects the report for an object that a cascade deleted, now that the program has ended without
// declaring it again.
func (p *deletePlanner) showAsPlainDelete(earlier *cascadeDelete) {
	change := p.ledger.deleteChange(earlier.record)
	change.TakenBy = earlier.change.TakenBy
	p.report.withdraw(earlier.change.Key, change.Key)
	p.report.plan(change)
}

// keepWhatIsUsed keeps every record that a staying record uses, directly or not. If an excluded server stays, so do
// its subnet and that subnet's network. Their changes are held as Pinned.
func (p *deletePlanner) keepWhatIsUsed(ds deletions) {
	queue := slices.DeleteFunc(p.ledger.all(), ds.isGoing)
	for ; len(queue) > 0; queue = queue[1:] {
		user := queue[0]
		if p.preview && p.replacements.awaitingCreate(user) != nil {
			continue // up will create it again, with new edges
		}
		for used := range user.Edges() {
			d := ds.going[used]
			if d == nil {
				continue
			}
			ds.keep(d)
			d.splitFromReplace(p.ledger)
			d.change.Held, d.change.HeldBy = plan.Pinned, user.URN
			p.failIfTargetIsKept(d, user)
			queue = append(queue, d.record)
		}
	}
}

// splitFromReplace gives the old half of a replace a change of its own. It can then be shown as held, while the replace
// is shown as done.
func (d *deletion) splitFromReplace(ledger *ledger) {
	if d.endsReplace {
		d.endsReplace = false
		d.change = ledger.deleteChange(d.record)
		d.change.Key = instanceKey(d.record)
	}
}

// failIfTargetIsKept fails a run that was asked to delete something which a resource outside its targets still needs.
func (p *deletePlanner) failIfTargetIsKept(d *deletion, user *resource.Record) {
	isTarget := p.scope.selectionOf(d.record.Instance).targeted &&
		d.record.Status != resource.Replaced && d.change.Role == plan.Object
	ofUser := p.scope.selectionOf(user.Instance)
	if isTarget && !ofUser.targeted && !ofUser.excluded {
		err := fmt.Errorf("%s still needs it; add that to --target, or use --target-dependents", label(user.URN))
		p.status.fail(&StepError{URN: d.record.URN, Source: d.record.Source, Err: err})
	}
}

// hostIsDeleted reports whether the object that a record's deletedWith option names is certain to be deleted.
func hostIsDeleted(d *deletion, ds deletions) bool {
	host := ds.going[d.record.DeletedWith]
	return d.record.Managed() && host != nil && !host.recordOnly && host.change.Op != plan.Undetermined
}

// announce reports a record's change. A protected record stops the run here, before any delete has been made.
func (p *deletePlanner) announce(d *deletion) {
	change := d.change
	switch {
	case d.endsReplace:
		// It was reported with its replace.
	case change.Held != "" && change.URN.IsDefaultProvider():
		// Programs do not declare default providers, so there is no need to tell the operator that one stays.
	case change.Held == plan.Failed:
		// Only protect gives this hold here; see classify.
		err := protectedError(plan.Delete)
		p.events.emit(event.Event{Kind: event.Failed, Change: change, Message: err.Error()})
		p.report.set(event.Held, change)
		p.status.fail(&StepError{URN: change.URN, Source: change.Source, Err: err})
		if !p.continueOnError {
			p.status.halt()
		}
	case change.Held != "":
		p.report.set(event.Held, change)
	default:
		p.report.plan(change)
	}
}

// explainBlindRun says why undeclared records stay after a program that cannot report its callbacks.
func (p *deletePlanner) explainBlindRun(ds deletions) {
	undetermined := func(d *deletion) bool { return d.change.Op == plan.Undetermined }
	if p.skipped.blind && slices.ContainsFunc(ds.all, undetermined) {
		p.events.warn("", "nothing that the program left undeclared is deleted: a step failed or was left out, "+
			"and code that waits for its outputs may not have run")
	}
}
