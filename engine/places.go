package engine

import (
	"maps"
	"slices"
	"sync"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state/resource"
)

// places knows which records stand for one real object, as after a file's resource has been renamed without an alias.
// Deleting the object of one would take it from under the other.
type places struct {
	run *run

	mu    sync.Mutex
	sites map[place]*site
	// loaded says of each kind whether any record that counts has a place.
	loaded onceMap[resource.Type, bool]
}

// place is where an object is. Local files have no kind, since a path is one file whichever type writes it.
type place struct {
	kind resource.Type
	name string
}

type site struct {
	// changing is held while the object is created or deleted.
	changing sync.Mutex
	// seen holds every record that has been here, and is guarded by the lock of places.
	seen map[resource.Instance]bool
}

func newPlaces(r *run) *places {
	return &places{run: r, sites: map[place]*site{}}
}

func kindOf(record *resource.Record) resource.Type {
	if providers.OnDisk(record.URN.Type().Package()) {
		return ""
	}
	return record.URN.Type()
}

// of returns a place without a name if the provider cannot tell.
func (p *places) of(record *resource.Record) place {
	at := place{kind: kindOf(record)}
	// A provider that cannot be opened cannot delete either, and its error is reported there.
	provider, _ := p.run.pool.get(p.run.ctx, p.run.ledger.get(record.Provider))
	if locator, ok := provider.(providers.Locator); ok {
		at.name = locator.Locate(record.URN, record.Inputs)
	}
	return at
}

// note enters a record at its place. It returns nil if that is not known.
func (p *places) note(record *resource.Record) *site {
	at := p.of(record)
	if at.name == "" {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.sites[at] == nil {
		p.sites[at] = &site{seen: map[resource.Instance]bool{}}
	}
	p.sites[at].seen[record.Instance] = true
	return p.sites[at]
}

// occupy keeps other steps away from a record's place, until release is called.
func (p *places) occupy(record *resource.Record) (release func()) {
	here := p.note(record)
	if here == nil {
		return func() {}
	}
	here.changing.Lock()
	return here.changing.Unlock
}

// shared reports whether another record that counts stands for a record's object. counts must not vary between calls.
func (p *places) shared(record *resource.Record, counts func(*resource.Record) bool) bool {
	kind := kindOf(record)
	occupied, _ := p.loaded.get(kind, func() (found bool, _ error) {
		for _, other := range p.run.ledger.all() {
			if other.Managed() && kindOf(other) == kind && counts(other) && p.note(other) != nil {
				found = true
			}
		}
		return found, nil
	})
	if !occupied {
		// A preview then starts no provider for objects that it only deletes.
		return false
	}

	at := p.of(record)
	var seen []resource.Instance
	p.mu.Lock()
	if here := p.sites[at]; here != nil {
		seen = slices.Collect(maps.Keys(here.seen))
	}
	p.mu.Unlock()
	return slices.ContainsFunc(seen, func(instance resource.Instance) bool {
		other := p.run.ledger.get(instance)
		return other != nil && instance != record.Instance && other.Managed() && p.of(other) == at &&
			(kind == "" || p.sameSettings(record, other))
	})
}

// sameSettings reports whether two records' providers are known to reach the same objects.
func (p *places) sameSettings(a, b *resource.Record) bool {
	return a.Provider == b.Provider || resource.Equivalent(p.run.ledger.get(a.Provider).Inputs, p.run.ledger.get(b.Provider).Inputs)
}
