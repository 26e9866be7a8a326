// Package edit changes state by hand. Each function is pure, and returns entries that leave a valid state.
// No real object is touched.
package edit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// Find returns the record with a URN, or with a name that only one resource has. An object left over from a replace
// is found by its URN only if it has no successor, and always as URN#instance.
func Find(snapshot *state.Snapshot, nameOrURN string) (*resource.Record, error) {
	var matches []*resource.Record
	for _, record := range snapshot.Records {
		switch nameOrURN {
		case string(record.URN) + "#" + string(record.Instance):
			return record, nil
		case string(record.URN), record.URN.Name():
			matches = append(matches, record)
		}
	}
	replaced := func(r *resource.Record) bool { return r.Status == resource.Replaced }
	current := slices.DeleteFunc(slices.Clone(matches), replaced)
	if len(current) > 0 {
		matches = current
	}
	switch len(matches) {
	case 0:
		return nil, fmt.Errorf("the stack has no resource %q", nameOrURN)
	case 1:
		return matches[0], nil
	default:
		return nil, fmt.Errorf("%q names %d resources; give one of these:%s", nameOrURN, len(matches), list(matches))
	}
}

// FindAll is Find for each of some names.
func FindAll(snapshot *state.Snapshot, namesOrURNs []string) ([]*resource.Record, error) {
	records := make([]*resource.Record, len(namesOrURNs))
	for i, name := range namesOrURNs {
		var err error
		if records[i], err = Find(snapshot, name); err != nil {
			return nil, err
		}
	}
	return records, nil
}

func list(records []*resource.Record) string {
	var b strings.Builder
	for _, record := range records {
		b.WriteString("\n  " + string(record.URN))
		if record.Status == resource.Replaced {
			b.WriteString("#" + string(record.Instance))
		}
	}
	return b.String()
}

// DeleteOptions says how far a Delete may go.
type DeleteOptions struct {
	// Force deletes protected records too.
	Force bool
	// Dependents also deletes the records that use those named, directly or through others.
	Dependents bool
}

// Delete makes state forget resources. Their objects stay, unmanaged.
func Delete(snapshot *state.Snapshot, records []*resource.Record, options DeleteOptions) (state.Entry, error) {
	leaving := withUsers(snapshot, records, allEdges)
	named := instances(records)
	users := slices.DeleteFunc(slices.Clone(leaving), func(r *resource.Record) bool { return named[r.Instance] })
	if len(users) > 0 && !options.Dependents {
		const advice = "name them too, or use --target-dependents"
		return state.Entry{}, fmt.Errorf("what you named is still used by these; %s:%s", advice, list(users))
	}
	entry := state.Entry{Kind: state.Commit}
	for _, r := range leaving {
		if r.Protect && !options.Force {
			return state.Entry{}, fmt.Errorf("%q is protected; unprotect it first, or use --force", r.URN.Name())
		}
		entry.Remove = append(entry.Remove, r.Instance)
	}
	return verified(snapshot, entry)
}

func instances(records []*resource.Record) map[resource.Instance]bool {
	set := make(map[resource.Instance]bool, len(records))
	for _, record := range records {
		set[record.Instance] = true
	}
	return set
}

// edgesFunc lists the records that one record uses, in some sense.
type edgesFunc func(*resource.Record) []resource.Instance

func allEdges(r *resource.Record) []resource.Instance   { return slices.Collect(r.Edges()) }
func parentEdge(r *resource.Record) []resource.Instance { return []resource.Instance{r.Parent} }

// withUsers returns the named records and all that use them along the given edges, directly or not. One pass is
// enough, because state lists every record after those that it uses.
func withUsers(snapshot *state.Snapshot, named []*resource.Record, edges edgesFunc) []*resource.Record {
	included := instances(named)
	isIncluded := func(instance resource.Instance) bool { return included[instance] }
	var records []*resource.Record
	for _, record := range snapshot.Records {
		if included[record.Instance] || slices.ContainsFunc(edges(record), isIncluded) {
			included[record.Instance] = true
			records = append(records, record)
		}
	}
	return records
}

// Rename gives a resource another name. Edges follow it, and its children keep their own names.
func Rename(snapshot *state.Snapshot, record *resource.Record, name string) (state.Entry, error) {
	urn := resource.URN(strings.TrimSuffix(string(record.URN), record.URN.Name()) + name)
	switch {
	case name == "":
		return state.Entry{}, errors.New("a resource needs a name")
	case record.URN.Type() == resource.StackType:
		return state.Entry{}, errors.New("the root is named after its stack; use `cairn stack rename`")
	}
	entry := state.Entry{Kind: state.Commit}
	for _, other := range snapshot.Records {
		if other.URN == urn {
			return state.Entry{}, fmt.Errorf("the stack already has %s", urn)
		}
		if other.URN == record.URN {
			renamed := *other
			renamed.URN = urn
			entry.Put = append(entry.Put, &renamed)
		}
	}
	return verified(snapshot, entry)
}

// Protect sets or lifts the protection of records, until a deploy sets what the program says.
func Protect(snapshot *state.Snapshot, records []*resource.Record, protect bool) (state.Entry, error) {
	entry := state.Entry{Kind: state.Commit}
	for _, record := range records {
		if record.Protect != protect {
			changed := *record
			changed.Protect = protect
			entry.Put = append(entry.Put, &changed)
		}
	}
	return verified(snapshot, entry)
}

// verified returns entry if applying it leaves a valid state.
func verified(snapshot *state.Snapshot, entry state.Entry) (state.Entry, error) {
	if len(snapshot.Open) > 0 {
		return state.Entry{}, errors.New("an earlier run was cut off; run `cairn recover` before editing state")
	}
	fold := state.NewFold(snapshot)
	err := fold.Apply(entry)
	if err == nil {
		err = state.Verify(fold.Snapshot())
	}
	if err != nil {
		return state.Entry{}, fmt.Errorf("that edit would leave state invalid: %w", err)
	}
	return entry, nil
}
