package jsruntime

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/language"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// The first release ran JavaScript otherwise than Node does: it hoisted imports, called a second class Db2, and
// ignored a locale. It also gave transformations and transforms other arguments than Pulumi does. A stack that it
// deployed may hold those results, so the same program could now delete or replace objects. Until a stack has been
// deployed whole in the present way, its program is therefore previewed both ways.
// A resource whose URN differs gets an alias. If that is not enough, the program runs the old way, with a warning.

// upgradedDetail marks an update in history after which the stack holds nothing of the old way.
const upgradedDetail = "nodeModules"

const oldWayWarning = "%s runs its program as the release that deployed it did, with differences such as " +
	"imports first, classes of one name numbered, no locales, and transformations and transforms that see arguments " +
	"as they were written. Run as Node would run it, %s. Make the program say what you mean either way: for example, " +
	"move a statement that stands above an import below it, or have a transformation pass by the resources that it " +
	"has never changed"

// FitTo chooses between the present way of running the program and the first release's.
func (p builtProgram) FitTo(ctx context.Context, stack language.Deployed) (language.Program, error) {
	upgraded, err := isUpgraded(ctx, stack.Stored)
	if err != nil {
		return nil, err
	}
	if upgraded {
		p.stackUpgraded = true
		return p, nil
	}
	former := p.source.BuildFirstFormat(p.bundle)
	if former == nil {
		return p, nil
	}
	preview, err := stack.OpenTrials()
	if err != nil {
		return nil, err
	}
	chosen, harm := chooseBundle(p.bundle, former, func(b *Bundle) (*plan.Plan, error) {
		return preview(builtProgram{bundle: b})
	})
	if harm != "" {
		stack.Warn(fmt.Sprintf(oldWayWarning, stack.Name, harm))
	}
	p.bundle = chosen
	return p, ctx.Err()
}

// isUpgraded reports whether a stack is empty, or its last deploy has the mark.
func isUpgraded(ctx context.Context, stack *state.Stack) (bool, error) {
	summary, err := stack.Summary(ctx)
	if err != nil {
		return false, err
	}
	empty := summary.Resources == 0 && !summary.Interrupted
	if empty || summary.Last != nil && summary.Last.Details[upgradedDetail] != "" {
		return true, nil
	}
	// Edits of state and refreshes do not have the mark. An import may bring in any state.
	const recent = 50
	updates, _ := stack.History(ctx, recent) // without history the program is only previewed both ways again
	for _, u := range updates {
		if u.Bundle != "" || u.Kind == "import" {
			return u.Details[upgradedDetail] != "", nil
		}
	}
	return false, nil
}

// HistoryDetails marks a deploy of a stack that had the mark, or that has now reached every resource the present way.
func (p builtProgram) HistoryDetails(complete bool) map[string]string {
	if !p.bundle.IsFirstFormat() && (p.stackUpgraded || complete) {
		return map[string]string{upgradedDetail: "true"}
	}
	return nil
}

// chooseBundle returns present, with aliases, unless that harms the stack where former does not. It then returns
// former, and the harm in words.
func chooseBundle(
	present, former *Bundle, preview func(*Bundle) (*plan.Plan, error),
) (chosen *Bundle, harm string) {
	now, err := preview(present)
	if err == nil && !slices.ContainsFunc(now.Changes, endsRecord) {
		return present, ""
	}
	before, formerErr := preview(former)
	if formerErr != nil {
		return present, "" // the fault is the program's own, and the run reports it
	}
	aliases := map[resource.URN]resource.URN{}
	for err == nil {
		found := renames(before.Changes, now.Changes)
		count := len(aliases)
		maps.Copy(aliases, found)
		if len(aliases) == count {
			break
		}
		// A resource that has its record again has known outputs, so more of the program may run.
		now, err = preview(present.WithAliases(aliases))
	}
	switch {
	case err != nil && slices.ContainsFunc(before.Changes, endsRecord):
		return present, "" // an error is better than a delete
	case err != nil:
		firstLine, _, _ := strings.Cut(err.Error(), "\n")
		return former, "it would fail (" + firstLine + ")"
	}
	// Where the old way has losses of its own, the stack has moved on already, and the harm comes from an edit.
	losses := extraLosses(before.Changes, now.Changes)
	if len(losses) > 0 && len(extraLosses(now.Changes, before.Changes)) == 0 {
		return former, "it would " + strings.Join(losses, ", ")
	}
	return present.WithAliases(aliases), ""
}

func endsRecord(c *plan.Change) bool {
	return c.Op == plan.Delete || c.Op == plan.Replace || c.Op == plan.Undetermined
}

// recordURN returns the URN that state has for a change's resource.
func recordURN(c *plan.Change) resource.URN {
	if c.RenamedFrom != "" {
		return c.RenamedFrom
	}
	return c.URN
}

// extraLosses words what now does to an object, and before does not.
func extraLosses(before, now []*plan.Change) []string {
	ended := map[resource.URN]bool{}
	for _, c := range before {
		ended[recordURN(c)] = ended[recordURN(c)] || endsRecord(c)
	}
	var losses []string
	for _, c := range now {
		if c.Role == plan.Object && endsRecord(c) && !ended[recordURN(c)] {
			verb := "delete"
			if c.Op == plan.Replace {
				verb = "replace"
			}
			losses = append(losses, fmt.Sprintf("%s %s %q", verb, c.URN.Type().Short(), c.URN.Name()))
		}
	}
	const shown = 5
	if len(losses) > shown {
		losses = append(losses[:shown], fmt.Sprintf("and do so to %d more", len(losses)-shown))
	}
	return losses
}

// renames pairs what only now creates with the records that only before declares, and returns the recorded URNs by
// the new ones. A pair is declared at one place in the source, and nothing else there can be mistaken for either.
func renames(before, now []*plan.Change) map[resource.URN]resource.URN {
	declaredBefore, declaredNow := map[resource.URN]bool{}, map[resource.URN]bool{}
	for _, c := range before {
		declaredBefore[c.URN] = isDeclared(c)
	}
	for _, c := range now {
		declaredNow[recordURN(c)] = isDeclared(c)
	}
	left := slices.DeleteFunc(slices.Clone(before), func(c *plan.Change) bool {
		return !isDeclared(c) || c.Op == plan.Create || declaredNow[recordURN(c)]
	})
	arrived := slices.DeleteFunc(slices.Clone(now), func(c *plan.Change) bool {
		return c.Op != plan.Create || declaredBefore[c.URN]
	})

	found, taken := map[resource.URN]resource.URN{}, map[*plan.Change]bool{}
	for _, likeness := range []func(*plan.Change) string{
		func(c *plan.Change) string { return c.URN.Name() },
		func(c *plan.Change) string { return string(c.URN.Type()) + c.Declared.String() },
		func(*plan.Change) string { return "" },
	} {
		olds := groupByPlace(left, taken, likeness)
		for key, news := range groupByPlace(arrived, taken, likeness) {
			if len(news) == 1 && len(olds[key]) == 1 {
				found[news[0].URN] = recordURN(olds[key][0])
				taken[news[0]], taken[olds[key][0]] = true, true
			}
		}
	}
	return found
}

func isDeclared(c *plan.Change) bool { return c.Op != plan.Delete && c.Op != plan.Undetermined }

// groupByPlace groups the changes that are not taken. Within a group, only a type that the program makes up may differ.
func groupByPlace(
	changes []*plan.Change, taken map[*plan.Change]bool, likeness func(*plan.Change) string,
) map[string][]*plan.Change {
	groups := map[string][]*plan.Change{}
	for _, c := range changes {
		if taken[c] || c.Source.File == "" {
			continue
		}
		kind := c.URN.Type()
		if c.Role == plan.Component || kind.Package() == DynamicPackage {
			kind = ""
		}
		key := fmt.Sprint(c.Source, c.Role, kind, " ", likeness(c))
		groups[key] = append(groups[key], c)
	}
	return groups
}

// withLaterURNs lets a program of the first format, which history holds, find the records that an upgrade has since
// renamed. Then is the state that the program left.
func withLaterURNs(old *Bundle, then, now *state.Snapshot) *Bundle {
	if !old.IsFirstFormat() {
		return old
	}
	urns := map[resource.Instance]resource.URN{}
	for _, record := range now.Records {
		urns[record.Instance] = record.URN
	}
	aliases := map[resource.URN]resource.URN{}
	for _, record := range then.Records {
		if urn, kept := urns[record.Instance]; kept && urn != record.URN && urn.Stack() == record.URN.Stack() {
			aliases[record.URN] = urn
		}
	}
	return old.WithAliases(aliases)
}
