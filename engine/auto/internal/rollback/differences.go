package rollback

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

// StillDifferent names each resource that applying p will leave unlike the target. History holds the program, but not
// the files, assets and other stacks that it reads. Whichever of those has changed, it shows as a difference between
// what the old program declares today and what that version recorded. P must come from a preview that finished.
func (t *Target) StillDifferent(p *plan.Plan) []string {
	recorded := map[resource.URN]*resource.Record{}
	for _, r := range t.State.Records {
		if r.Managed() && r.Status != resource.Replaced {
			recorded[r.URN] = r
		}
	}
	// After an unfinished run or an edit of state, the version's resources were not those of its program either.
	matchedItsProgram := t.Deploy.Version == t.Version && t.deploySucceeded()
	var notes []string
	note := func(urn resource.URN, how string) {
		notes = append(notes, fmt.Sprintf("%s will still differ from version %d: %s.", urn.Name(), t.Version, how))
	}
	declared := map[resource.URN]bool{}
	for _, c := range p.Changes {
		if c.Role != plan.Object || c.Op == plan.Delete {
			continue
		}
		declared[c.URN] = true
		old := recorded[c.URN]
		switch {
		case c.Op == plan.Read || c.Op == plan.Undetermined:
		case old == nil && matchedItsProgram:
			note(c.URN, "it did not exist then, but that version's program declares it today")
		case old != nil:
			if changed := changedInputs(old.Inputs, c); len(changed) > 0 {
				note(c.URN, "its "+strings.Join(changed, ", ")+" will not be as then, since the old program reads "+
					"today's files, assets and other stacks")
			}
		}
	}
	for _, r := range t.State.Records {
		// The preview may not have reached a resource that is declared in a callback.
		if recorded[r.URN] == r && !declared[r.URN] && !r.InApply {
			note(r.URN, "it existed then, but that version's program does not declare it today")
		}
	}
	return notes
}

// changedInputs returns the names of the inputs that the program gives, and that are known to differ from old ones.
func changedInputs(old resource.Value, c *plan.Change) []string {
	var changed []string
	for _, d := range resource.Diff(old, c.Inputs) {
		name := d.Path.Root()
		// An automatic name or a provider's default is not the program's doing.
		automatic := c.Declared.Field(name).IsNull() && !c.Inputs.Field(name).IsNull()
		known := !d.New.HasUnknown() && !d.Old.HasSealed()
		if !automatic && known && !slices.Contains(changed, name) {
			changed = append(changed, name)
		}
	}
	return changed
}
