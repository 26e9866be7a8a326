package edit

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// Move hands resources, with their children, to another stack. The secrets of both snapshots must be decrypted, since
// each stack has its own key. Write add before remove: a crash between the two then leaves the resources in both
// stacks, which is safer than in neither.
//
// Provider configurations are copied, or matched with an equal one of the same name. Dependencies that would
// cross between the stacks are cut.
func Move(
	from, to *state.Snapshot, records []*resource.Record, project, stack string,
) (remove, add state.Entry, err error) {
	m := &move{
		project: project,
		stack:   stack,
		from:    map[resource.Instance]*resource.Record{},
		there:   map[resource.URN]*resource.Record{},
		placed:  map[resource.Instance]*resource.Record{},
	}
	for _, record := range from.Records {
		m.from[record.Instance] = record
	}
	for _, record := range to.Records {
		if record.Status != resource.Replaced {
			m.there[record.URN] = record
		}
	}
	leaving := map[resource.Instance]*resource.Record{}
	for _, record := range withChildren(from, records) {
		if err := m.place(record); err != nil {
			return remove, add, err
		}
		leaving[record.Instance] = record
	}

	isLeaving := func(instance resource.Instance) bool { return leaving[instance] != nil }
	remove.Kind = state.Commit
	for _, record := range from.Records {
		switch {
		case leaving[record.Instance] != nil:
			remove.Remove = append(remove.Remove, record.Instance)
		case leaving[record.Provider] != nil:
			return remove, add, fmt.Errorf("%q would stay behind without its provider; move it too", record.URN.Name())
		case slices.ContainsFunc(allEdges(record), isLeaving):
			remove.Put = append(remove.Put, record.Detached(leaving))
		}
	}
	if remove, err = verified(from, remove); err != nil {
		return remove, add, err
	}
	add, err = verified(to, state.Entry{Kind: state.Commit, Put: m.added})
	return remove, add, err
}

func withChildren(snapshot *state.Snapshot, records []*resource.Record) []*resource.Record {
	return withUsers(snapshot, records, parentEdge)
}

// Cut is a dependency that a move would put between two stacks, where state cannot keep it.
type Cut struct{ User, Used resource.URN }

// Cuts lists the dependencies that Move would cut.
func Cuts(from *state.Snapshot, records []*resource.Record) []Cut {
	moving, urns := instances(withChildren(from, records)), map[resource.Instance]resource.URN{}
	var cuts []Cut
	for _, record := range from.Records {
		urns[record.Instance] = record.URN
		for _, used := range record.Dependencies {
			if moving[used] != moving[record.Instance] && !urns[used].Type().IsProvider() {
				cuts = append(cuts, Cut{User: record.URN, Used: urns[used]})
			}
		}
	}
	return cuts
}

// move builds the records that a Move adds to the destination.
type move struct {
	project, stack string
	// from holds the source's records, and there the destination's.
	from  map[resource.Instance]*resource.Record
	there map[resource.URN]*resource.Record
	// placed maps records of the source to what they are in the destination.
	placed map[resource.Instance]*resource.Record
	added  []*resource.Record
}

func (m *move) root() *resource.Record {
	urn := resource.RootURN(m.stack, m.project)
	if m.there[urn] == nil {
		m.there[urn] = &resource.Record{Instance: resource.NewInstance(), URN: urn}
		m.added = append(m.added, m.there[urn])
	}
	return m.there[urn]
}

// place adds a record to the destination, after its provider. Its parent, if that moves too, is there already.
func (m *move) place(record *resource.Record) error {
	switch {
	case record.URN.Type() == resource.StackType:
		return errors.New("the root cannot be moved; name the resources below it")
	case record.Needs != "":
		const reason = "deleting it needs code that is kept in this stack's history"
		return fmt.Errorf("%q cannot be moved: %s", record.URN.Name(), reason)
	case m.placed[record.Instance] != nil:
		return nil
	}
	if provider := m.from[record.Provider]; provider != nil {
		if err := m.place(provider); err != nil {
			return err
		}
	}

	moved := m.relinked(record)
	if other := m.there[moved.URN]; other != nil && record.Status != resource.Replaced {
		if !record.URN.Type().IsProvider() {
			return fmt.Errorf("the destination already has %s; rename one of them first", moved.URN)
		}
		if diffs := resource.Diff(other.Inputs, record.Inputs); len(diffs) > 0 {
			return fmt.Errorf("the destination's provider %q for %s is configured differently (%s)",
				other.URN.Name(), other.URN.Type().Package(), diffs[0].Path)
		}
		m.placed[record.Instance] = other
		return nil
	}
	m.placed[record.Instance], m.added = moved, append(m.added, moved)
	return nil
}

// relinked returns a record as a new instance in the destination. It keeps only the edges to records that move too.
func (m *move) relinked(record *resource.Record) *resource.Record {
	follow := func(instances ...resource.Instance) (there []resource.Instance) {
		for _, instance := range instances {
			if placed := m.placed[instance]; placed != nil {
				there = append(there, placed.Instance)
			}
		}
		return there
	}
	followOne := func(instance resource.Instance) resource.Instance {
		if placed := m.placed[instance]; placed != nil {
			return placed.Instance
		}
		return ""
	}

	moved := *record
	moved.Instance = resource.NewInstance()
	moved.Provider = followOne(record.Provider)
	moved.DeletedWith = followOne(record.DeletedWith)
	moved.Dependencies = follow(record.Dependencies...)
	moved.PropertyDependencies = map[string][]resource.Instance{}
	for property, from := range record.PropertyDependencies {
		if there := follow(from...); there != nil {
			moved.PropertyDependencies[property] = there
		}
	}
	parent := m.placed[record.Parent]
	if parent == nil {
		parent = m.root()
	}
	moved.URN = resource.NewURN(m.stack, m.project, parent.URN, record.URN.Type(), record.URN.Name())
	moved.Parent = parent.Instance
	if record.URN.IsDefaultProvider() {
		moved.Parent = ""
	}
	return &moved
}

// Rehome returns a snapshot whose URNs belong to another project or stack.
func Rehome(snapshot *state.Snapshot, project, stack string) (*state.Snapshot, error) {
	rehome := func(record *resource.Record) *resource.Record {
		out := *record
		out.URN = resource.NewURN(stack, project, "", resource.Type(record.URN.QualifiedType()), record.URN.Name())
		if record.URN.Type() == resource.StackType {
			out.URN = resource.RootURN(stack, project)
		}
		return &out
	}
	out := &state.Snapshot{Lineage: snapshot.Lineage, Serial: snapshot.Serial}
	for _, record := range snapshot.Records {
		out.Records = append(out.Records, rehome(record))
	}
	for _, op := range snapshot.Open {
		op.Record = rehome(op.Record)
		out.Open = append(out.Open, op)
	}
	return out, state.Verify(out)
}
