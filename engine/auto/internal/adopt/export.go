package adopt

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/auto/internal/change"
	"github.com/cairn/cairn/engine/auto/internal/history"
	"github.com/cairn/cairn/engine/edit"
	"github.com/cairn/cairn/engine/language"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/secrets"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// Export is an export of Cairn's or Pulumi's that is to become a stack's whole state.
type Export struct {
	Parsed *state.Exported
	// Access opens the export's own key.
	Access *secrets.Access
	// Store is where the stack that was exported is looked for, if it is another.
	Store *state.Store
	// Force takes another stack's export whatever either stack holds.
	Force bool
}

// Record replaces the state of a locked stack. The notes say what the operator should know of the result.
func (e Export) Record(ctx context.Context, c *change.Change) (update *history.Update, notes []string, err error) {
	notes = e.Parsed.Notes
	if warning := otherMajorsWarning(e.Parsed.Plugins); warning != "" {
		notes = append(notes, warning)
	}
	stack := c.Stack()
	if from, known := e.exportedFrom(); known && from != stack {
		if err := e.checkTakeover(ctx, c, from); err != nil {
			return nil, nil, err
		}
		notes = append(notes, fmt.Sprintf("the export is of %s; its resources were renamed for %s", from, stack))
	}
	snapshot, err := e.Parsed.Open(ctx, e.Access, c.Key.Key)
	if err != nil {
		return nil, nil, c.Key.Explain(err)
	}
	if snapshot, err = edit.Rehome(snapshot, stack.Project, stack.Name); err != nil {
		return nil, nil, err
	}
	notes = append(notes, describeForgotten(c.Lock.Snapshot(), snapshot)...)
	if update, err = c.ReplaceState(ctx, snapshot); err != nil {
		return nil, nil, err
	}
	return update, notes, nil
}

// exportedFrom names the stack that was exported. An export with no records does not say.
func (e Export) exportedFrom() (stack state.Ref, known bool) {
	records := e.Parsed.Snapshot.Records
	if len(records) == 0 {
		return state.Ref{}, false
	}
	return state.Ref{Project: records[0].URN.Project(), Name: records[0].URN.Stack()}, true
}

// checkTakeover refuses another stack's export if two stacks would then own the same objects, or this stack's own
// resources would be forgotten for it.
func (e Export) checkTakeover(ctx context.Context, c *change.Change, from state.Ref) error {
	if e.Force {
		return nil
	}
	other, err := e.Store.Stack(from).Summary(ctx)
	stillOwned := err == nil && other.Resources > 0
	if stillOwned || len(c.Lock.Snapshot().Records) > 0 {
		return fmt.Errorf("the export is of another stack, %s; pass --force to give its resources to %s",
			from, c.Stack())
	}
	return nil
}

func describeForgotten(before, after *state.Snapshot) []string {
	kept := map[resource.URN]bool{}
	for _, r := range after.Records {
		kept[r.URN] = true
	}
	var notes []string
	for _, r := range before.Records {
		if r.Managed() && !kept[r.URN] {
			what := fmt.Sprintf("%s %q", r.URN.Type().Short(), r.URN.Name())
			notes = append(notes, what+" is not in the export, and is now in no stack")
		}
	}
	return notes
}

// otherMajorsWarning names the plugins that wrote one of Pulumi's exports and had another major version than Cairn
// follows. It returns "" if there are none. Plugins has the versions by package.
func otherMajorsWarning(plugins map[string][]string) string {
	var used, carried []string
	for _, name := range slices.Sorted(maps.Keys(plugins)) {
		npmName := "@pulumi/" + name
		if pkg := names.ByName(name); pkg != nil {
			npmName = pkg.Import
		}
		version := language.BuiltInVersion(npmName)
		if version == nil {
			continue
		}
		other := slices.IndexFunc(plugins[name], func(text string) bool {
			return !language.AdmitsMajor(text, version.Major())
		})
		if other >= 0 {
			used = append(used, npmName+" "+plugins[name][other])
			carried = append(carried, fmt.Sprintf("%s %d", npmName, version.Major()))
		}
	}
	if len(used) == 0 {
		return ""
	}
	return fmt.Sprintf("the export was written with %s, but Cairn has the names and defaults of %s. "+
		"Deploy the stack with that version in Pulumi and import it again, "+
		"or check `cairn preview --refresh` for replaces",
		strings.Join(used, " and "), strings.Join(carried, " and "))
}
