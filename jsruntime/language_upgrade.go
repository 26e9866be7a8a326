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

// The first release ran JavaScript differently from Node (upgrade.go lists how). For example, it named a second class
// Db "Db2", and a stack that it deployed may have that name in a URN. The same program could now delete or replace
// that object. So until a stack has had one complete deploy in the present way, its program is previewed both ways.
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
	// A state edit or a refresh has no mark, so look back to the last deploy. An import ends the search, since it may
	// bring in any state.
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

// chooseBundle returns present, with the aliases that it needs. If present would fail or destroy an object and former
// would not, it returns former, and says what would have happened.
func chooseBundle(
	present, former *Bundle, preview func(*Bundle) (*plan.Plan, error),
) (chosen *Bundle, harm string) {
	now, err := preview(present)
	if err == nil && !slices.ContainsFunc(now.Changes, mayDestroy) {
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
	case err != nil && slices.ContainsFunc(before.Changes, mayDestroy):
		return present, "" // an error is better than a delete
	case err != nil:
		firstLine, _, _ := strings.Cut(err.Error(), "\n")
		return former, "it would fail (" + firstLine + ")"
	}
	// If the old way would destroy something that the present way keeps, the stack already follows the present way, and
	// the losses come from an edit of the program.
	losses := extraLosses(before.Changes, now.Changes)
	if len(losses) > 0 && len(extraLosses(now.Changes, before.Changes)) == 0 {
		return former, "it would " + strings.Join(losses, ", ")
	}
	return present.WithAliases(aliases), ""
}

func mayDestroy(c *plan.Change) bool {
	return c.Op == plan.Delete || c.Op == plan.Replace || c.Op == plan.Undetermined
}

// recordURN returns the URN that state has for a change's resource.
func recordURN(c *plan.Change) resource.URN {
	if c.RenamedFrom != "" {
		return c.RenamedFrom
	}
	return c.URN
}

// extraLosses describes the deletes and replaces that are in the plan now, and not in the plan before.
func extraLosses(before, now []*plan.Change) []string {
	ended := map[resource.URN]bool{}
	for _, c := range before {
		ended[recordURN(c)] = ended[recordURN(c)] || mayDestroy(c)
	}
	var losses []string
	for _, c := range now {
		if c.Role == plan.Object && mayDestroy(c) && !ended[recordURN(c)] {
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

// renames finds the resources whose URN differs between the two plans, and maps each new URN to the recorded one. It
// pairs a create that only now has with a record that only before declares. The two must come from the same place in
// the source, and be the only ones there with their name, or else with their inputs, or else at all.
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
	for _, similarity := range []func(*plan.Change) string{
		func(c *plan.Change) string { return c.URN.Name() },
		func(c *plan.Change) string { return string(c.URN.Type()) + c.Declared.String() },
		func(*plan.Change) string { return "" },
	} {
		olds := groupByPlace(left, taken, similarity)
		for key, news := range groupByPlace(arrived, taken, similarity) {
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
	changes []*plan.Change, taken map[*plan.Change]bool, similarity func(*plan.Change) string,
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
		key := fmt.Sprint(c.Source, c.Role, kind, " ", similarity(c))
		groups[key] = append(groups[key], c)
	}
	return groups
}

// withLaterURNs serves a rollback to a program of the first release. It gives that program aliases for the records
// that have been renamed since. Then is the state that the program left.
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
