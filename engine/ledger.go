package engine

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// ledger is a run's view of state, indexed both ways along its edges. Every entry goes through it, so it and the
// journal see one order. A preview has no journal: its ledger fills with planned records instead.
type ledger struct {
	journal state.Journal
	// removing is held while a removal is worked out and queued, since that rewrites the users of the removed records.
	removing sync.Mutex

	mu      sync.Mutex
	records map[resource.Instance]*resource.Record
	// rank is the order in which instances were first seen, which keeps listings stable.
	rank map[resource.Instance]int
	// named leaves out Replaced records.
	named map[resource.URN]resource.Instance
	// users counts the edges into each instance, stored and reserved, by where they start.
	users map[resource.Instance]map[resource.Instance]int
	// writes lists each instance once for every record that it has been given.
	writes []resource.Instance
}

func newLedger(snapshot *state.Snapshot, journal state.Journal) *ledger {
	size := len(snapshot.Records)
	l := &ledger{
		journal: journal,
		records: make(map[resource.Instance]*resource.Record, size),
		rank:    make(map[resource.Instance]int, size),
		named:   make(map[resource.URN]resource.Instance, size),
		users:   map[resource.Instance]map[resource.Instance]int{},
	}
	for _, record := range snapshot.Records {
		l.add(record)
	}
	return l
}

func (l *ledger) add(record *resource.Record) {
	l.drop(record.Instance)
	l.records[record.Instance] = record
	l.writes = append(l.writes, record.Instance)
	if _, seen := l.rank[record.Instance]; !seen {
		l.rank[record.Instance] = len(l.rank)
	}
	if record.Status != resource.Replaced {
		l.named[record.URN] = record.Instance
	}
	l.link(record, +1)
}

func (l *ledger) drop(instance resource.Instance) {
	record := l.records[instance]
	if record == nil {
		return
	}
	delete(l.records, instance)
	if l.named[record.URN] == instance {
		delete(l.named, record.URN)
	}
	l.link(record, -1)
}

func (l *ledger) link(record *resource.Record, delta int) {
	for to := range record.Edges() {
		users := l.users[to]
		if users == nil {
			users = map[resource.Instance]int{}
			l.users[to] = users
		}
		users[record.Instance] += delta
		if users[record.Instance] == 0 {
			delete(users, record.Instance)
		}
	}
}

// get returns nil for an instance that has no record.
func (l *ledger) get(instance resource.Instance) *resource.Record {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.records[instance]
}

func (l *ledger) find(urn resource.URN) *resource.Record {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.records[l.named[urn]]
}

func (l *ledger) all() []*resource.Record {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.ranked(slices.Collect(maps.Values(l.records)))
}

// writtenSince returns the records that have been written since the first seen writes, and the number of writes so far.
func (l *ledger) writtenSince(seen int) (records []*resource.Record, total int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, instance := range l.writes[seen:] {
		if record := l.records[instance]; record != nil {
			records = append(records, record)
		}
	}
	return records, len(l.writes)
}

// usersOf returns the records with an edge to instance.
func (l *ledger) usersOf(instance resource.Instance) []*resource.Record {
	l.mu.Lock()
	defer l.mu.Unlock()
	users := make([]*resource.Record, 0, len(l.users[instance]))
	for user := range l.users[instance] {
		users = append(users, l.records[user])
	}
	return l.ranked(users)
}

// downstream returns every record that leads to instance, each after those of them that it uses.
func (l *ledger) downstream(instance resource.Instance) []*resource.Record {
	var records []*resource.Record
	seen := map[resource.Instance]bool{}
	var visit func(resource.Instance)
	visit = func(instance resource.Instance) {
		for _, user := range l.usersOf(instance) {
			if !seen[user.Instance] {
				seen[user.Instance] = true
				visit(user.Instance)
				records = append(records, user)
			}
		}
	}
	visit(instance)
	slices.Reverse(records)
	return records
}

func (l *ledger) ranked(records []*resource.Record) []*resource.Record {
	slices.SortFunc(records, func(a, b *resource.Record) int {
		return cmp.Compare(l.rank[a.Instance], l.rank[b.Instance])
	})
	return records
}

// reserveEdges holds the edges that an existing record is about to get, until release is called. A record that was
// held still has the edges of an older program, so new ones can close a cycle through it. That record is then returned.
func (l *ledger) reserveEdges(next *resource.Record) (release func(), cycle *resource.Record) {
	l.mu.Lock()
	defer l.mu.Unlock()
	var added []resource.Instance
	for to := range next.Edges() {
		if l.users[to][next.Instance] == 0 {
			added = append(added, to)
		}
	}
	if len(added) == 0 || l.records[next.Instance] == nil {
		return func() {}, nil
	}
	seen := map[resource.Instance]bool{}
	for queue := []resource.Instance{next.Instance}; len(queue) > 0; queue = queue[1:] {
		for user := range l.users[queue[0]] {
			if slices.Contains(added, user) {
				return nil, l.records[user]
			}
			if !seen[user] {
				seen[user] = true
				queue = append(queue, user)
			}
		}
	}
	l.link(next, +1)
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.link(next, -1)
	}, nil
}

// queue records an entry without waiting for it to be durable. It fails only if the entry needs a key that cannot
// be had.
func (l *ledger) queue(entry state.Entry) error {
	secret := entry.Operation != nil && entry.Operation.Record.HasSecret()
	if secret || slices.ContainsFunc(entry.Put, (*resource.Record).HasSecret) {
		if err := l.openKey(); err != nil {
			return err
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, record := range entry.Put {
		l.add(record)
	}
	for _, instance := range entry.Remove {
		l.drop(instance)
	}
	if l.journal != nil {
		l.journal.Queue(entry)
	}
	return nil
}

// put queues records that needed no provider call, unless state already has them as they are.
func (l *ledger) put(records ...*resource.Record) error {
	records = slices.DeleteFunc(records, func(r *resource.Record) bool { return sameRecord(r, l.get(r.Instance)) })
	if len(records) == 0 {
		return nil
	}
	return l.queue(state.Entry{Kind: state.Commit, Put: records})
}

func (l *ledger) sync() error {
	if l.journal == nil {
		return nil
	}
	return l.journal.Sync()
}

func (l *ledger) openKey() error {
	if l.journal == nil {
		return nil
	}
	return l.journal.OpenKey()
}

// sameRecord reports whether storing a in place of b would change nothing but timestamps.
func sameRecord(a, b *resource.Record) bool {
	return b != nil && a.URN == b.URN && a.Status == b.Status && a.Custom == b.Custom && a.External == b.External &&
		sameObject(a.Object, b.Object) && a.Version == b.Version &&
		a.ProviderKind == b.ProviderKind && a.ProviderSource == b.ProviderSource &&
		a.Parent == b.Parent && a.Provider == b.Provider && a.DeletedWith == b.DeletedWith &&
		slices.Equal(a.Dependencies, b.Dependencies) &&
		maps.EqualFunc(a.PropertyDependencies, b.PropertyDependencies, slices.Equal) &&
		a.Protect == b.Protect && a.RetainOnDelete == b.RetainOnDelete && a.InApply == b.InApply &&
		slices.Equal(a.SecretOutputs, b.SecretOutputs) &&
		slices.EqualFunc(a.IgnoreChanges, b.IgnoreChanges, slices.Equal) &&
		a.Timeouts == b.Timeouts && a.Source == b.Source
}

func sameObject(a, b resource.Object) bool {
	same := func(v, w resource.Value) bool { return v.IsEmpty() && w.IsEmpty() || v.Identical(w) }
	return same(a.ID, b.ID) && same(a.Inputs, b.Inputs) && same(a.Outputs, b.Outputs) && same(a.Native, b.Native) &&
		a.Needs == b.Needs
}
