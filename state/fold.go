package state

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/cairn/cairn/state/resource"
)

// Fold applies entries to a snapshot, in memory. The engine, recovery and readers all use it, so they agree on what
// a journal means. It is not safe for concurrent use.
type Fold struct {
	lineage string
	serial  uint64
	records map[resource.Instance]numberedItem[*resource.Record]
	open    map[resource.Instance]numberedItem[Operation]
	next    int
}

// numberedItem is an item with the position at which it first arrived. Snapshots are sorted by that, so their order is
// stable.
type numberedItem[T any] struct {
	at   int
	item T
}

// NewFold starts from a snapshot, or from nothing if it is nil.
func NewFold(from *Snapshot) *Fold {
	if from == nil {
		from = &Snapshot{}
	}
	f := &Fold{
		lineage: from.Lineage,
		serial:  from.Serial,
		records: make(map[resource.Instance]numberedItem[*resource.Record], len(from.Records)),
		open:    map[resource.Instance]numberedItem[Operation]{},
	}
	for _, r := range from.Records {
		f.put(r)
	}
	for _, op := range from.Open {
		f.begin(op)
	}
	return f
}

// Apply takes in one entry, at a cost that does not depend on the size of the state. A commit removes before it
// puts, and changes only the records that it lists. An entry that is refused changes nothing.
//
// Apply checks that operations pair up. It leaves edges to Verify: a result is worth recording even with a bad edge.
func (f *Fold) Apply(e Entry) error {
	if err := f.check(e); err != nil {
		return err
	}
	f.serial++
	if e.Kind == Begin {
		f.begin(*e.Operation)
		return nil
	}
	delete(f.open, e.Instance)
	if e.Kind == Commit {
		for _, instance := range e.Remove {
			delete(f.records, instance)
		}
		for _, r := range e.Put {
			f.put(r)
		}
	}
	return nil
}

func (f *Fold) check(e Entry) error {
	switch e.Kind {
	case Begin:
		if e.Operation == nil || unnamed(e.Operation.Record) {
			return errors.New("a begin entry names no record")
		}
		if r := e.Operation.Record; f.isOpen(r.Instance) {
			return fmt.Errorf("an operation on %s is already open", r.URN)
		}
	case Commit, Abort:
		if (e.Kind == Abort || e.Instance != "") && !f.isOpen(e.Instance) {
			return fmt.Errorf("no operation is open on instance %q for the %s to close", e.Instance, e.Kind)
		}
		if slices.ContainsFunc(e.Put, unnamed) {
			return errors.New("a commit entry holds a record without an instance")
		}
	default:
		return fmt.Errorf("%q is not a kind of journal entry", e.Kind)
	}
	return nil
}

func unnamed(r *resource.Record) bool { return r == nil || r.Instance == "" }

func (f *Fold) isOpen(instance resource.Instance) bool {
	_, open := f.open[instance]
	return open
}

func (f *Fold) begin(op Operation) {
	f.next++
	f.open[op.Record.Instance] = numberedItem[Operation]{f.next, op}
}

func (f *Fold) put(r *resource.Record) {
	slot, known := f.records[r.Instance]
	if !known {
		f.next++
		slot.at = f.next
	}
	slot.item = r
	f.records[r.Instance] = slot
}

// Record returns the record with the given instance, or nil.
func (f *Fold) Record(instance resource.Instance) *resource.Record { return f.records[instance].item }

// Snapshot returns the state so far. Records keep the order in which they arrived, except that whatever a record
// needs is moved before it.
func (f *Fold) Snapshot() *Snapshot {
	records, _ := dependencyOrder(inOrder(f.records))
	return &Snapshot{Lineage: f.lineage, Serial: f.serial, Records: records, Open: inOrder(f.open)}
}

func inOrder[T any](slots map[resource.Instance]numberedItem[T]) []T {
	sorted := slices.SortedFunc(maps.Values(slots), func(a, b numberedItem[T]) int { return cmp.Compare(a.at, b.at) })
	items := slices.Grow([]T(nil), len(sorted))
	for _, slot := range sorted {
		items = append(items, slot.item)
	}
	return items
}

// dependencyOrder sorts records after what their edges lead to. If there is a cycle it returns a record on it,
// beside an order that still holds every record.
func dependencyOrder(records []*resource.Record) (sorted []*resource.Record, onCycle *resource.Record) {
	const visiting, done = 1, 2
	index := make(map[resource.Instance]int, len(records))
	for i, r := range records {
		index[r.Instance] = i
	}
	marks := make([]uint8, len(records))
	sorted = slices.Grow(sorted, len(records))
	var visit func(i int)
	visit = func(i int) {
		if marks[i] == visiting {
			onCycle = records[i]
		}
		if marks[i] != 0 {
			return
		}
		marks[i] = visiting
		for to := range records[i].Edges() {
			if j, known := index[to]; known {
				visit(j)
			}
		}
		marks[i] = done
		sorted = append(sorted, records[i])
	}
	for i := range records {
		visit(i)
	}
	return sorted, onCycle
}
