package engine

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state/resource"
)

// identities finds the records that stand for one real object, or for objects that overlap. It follows the ledger,
// and indexes a package's records only once something asks about that package.
type identities struct {
	ledger *ledger
	pool   *pool
	// configurations holds the last record seen of each provider configuration, by instance. See configurationOf.
	configurations sync.Map

	mu      sync.Mutex
	indexes map[string]*identityIndex
}

// identityIndex holds the objects of one package, or all local files.
type identityIndex struct {
	// seen is how many of the ledger's writes have been indexed.
	seen       int
	identities map[resource.Instance]providers.Identity
	// byKey may also list records that have since left, or whose identity has changed.
	byKey map[string][]resource.Instance
}

// relatives are the other records that have to do with one record's object.
type relatives struct {
	same, overlapping []*resource.Record
}

// comparisonGroup names the records that can be compared with each other: those of one package, or all local files.
func comparisonGroup(urn resource.URN) string {
	if pkg := urn.Type().Package(); !providers.OnDisk(pkg) {
		return pkg
	}
	return "local files"
}

// hasObject is true of the records that own an object, and of those that only read one.
func hasObject(record *resource.Record) bool { return record.Managed() || record.External }

// of returns a record's identity. It is empty if the record's provider cannot be started: whatever is to be done to
// the object then fails, and says why.
func (x *identities) of(ctx context.Context, record *resource.Record) providers.Identity {
	provider, err := x.pool.get(ctx, x.configurationOf(record))
	if err != nil {
		return providers.Identity{}
	}
	return identityFrom(provider, record)
}

// configurationOf returns a record's provider configuration, even one that this run has since deleted. The end of a run
// asks about deleted objects, whose configuration may have gone with them.
func (x *identities) configurationOf(record *resource.Record) *resource.Record {
	if config := x.ledger.get(record.Provider); config != nil {
		x.configurations.Store(record.Provider, config)
		return config
	}
	seen, _ := x.configurations.Load(record.Provider)
	config, _ := seen.(*resource.Record)
	return config
}

func identityFrom(provider providers.Provider, record *resource.Record) providers.Identity {
	if identifier, ok := provider.(providers.Identifier); ok {
		return identifier.Identify(record.URN, record.Object)
	}
	return identityByID(record)
}

// identityByID serves providers that give only an id, such as dynamic ones. Some of those give every object the same
// id, so it counts only together with the inputs that it is made from, or else with all inputs.
func identityByID(record *resource.Record) providers.Identity {
	id := record.ID.Text()
	if id == "" {
		return providers.Identity{}
	}
	naming := resource.Null()
	for key, value := range record.Inputs.Fields() {
		if value.Text() != "" && strings.Contains(id, value.Text()) {
			naming = naming.With(key, value)
		}
	}
	if naming.IsNull() {
		naming = record.Inputs
	}
	return providers.Identity{Kind: string(record.URN.Type()), ID: id + " " + naming.Reveal().String()}
}

// relatives returns what else in state has to do with a record's object, among the records that count.
func (x *identities) relatives(
	ctx context.Context, record *resource.Record, counts func(*resource.Record) bool,
) relatives {
	var found relatives
	provider, err := x.pool.get(ctx, x.configurationOf(record))
	if err != nil {
		return found
	}
	identity := identityFrom(provider, record)
	for _, candidate := range x.candidates(ctx, record, identity, provider) {
		other := x.ledger.get(candidate.instance)
		if other == nil || other.Instance == record.Instance || !hasObject(other) || !counts(other) {
			continue
		}
		relation := providers.Relate(identity, candidate.identity, x.sameSettings(record, other))
		switch {
		case relation == providers.Same, relation == providers.LikelySame && updatesInPlace(ctx, provider, record, other):
			found.same = append(found.same, other)
		case relation != providers.Unrelated:
			found.overlapping = append(found.overlapping, other)
		}
	}
	return found
}

// updatesInPlace asks the provider whether one object could become the other without a replace. If it could not, the
// two differ in something like the function that a permission is for, and only happen to share their id.
func updatesInPlace(ctx context.Context, provider providers.Provider, from, to *resource.Record) bool {
	request := providers.PlanRequest{URN: to.URN, Inputs: to.Inputs, Prior: &from.Object}
	proposal, err := provider.Plan(ctx, request)
	return err == nil && len(proposal.Replace) == 0
}

func (x *identities) sameSettings(a, b *resource.Record) bool {
	if a.Provider == b.Provider {
		return true
	}
	first, second := x.configurationOf(a), x.configurationOf(b)
	return first != nil && second != nil && resource.Equivalent(first.Inputs, second.Inputs)
}

type candidate struct {
	instance resource.Instance
	identity providers.Identity
}

// candidates lists the records that share a key with an identity. provider is the record's own.
func (x *identities) candidates(
	ctx context.Context, record *resource.Record, identity providers.Identity, provider providers.Provider,
) []candidate {
	keys := identity.Keys()
	if len(keys) == 0 {
		return nil
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	index := x.catchUp(ctx, record.URN, provider)
	var instances []resource.Instance
	for _, key := range keys {
		instances = append(instances, index.byKey[key]...)
	}
	slices.Sort(instances)

	var found []candidate
	for _, instance := range slices.Compact(instances) {
		found = append(found, candidate{instance, index.identities[instance]})
	}
	return found
}

// catchUp returns the index that a URN belongs to, with all that the ledger holds now. provider serves the URN's package.
func (x *identities) catchUp(ctx context.Context, urn resource.URN, provider providers.Provider) *identityIndex {
	name := comparisonGroup(urn)
	if x.indexes == nil {
		x.indexes = map[string]*identityIndex{}
	}
	index := x.indexes[name]
	if index == nil {
		index = &identityIndex{
			identities: map[resource.Instance]providers.Identity{},
			byKey:      map[string][]resource.Instance{},
		}
		x.indexes[name] = index
	}

	var written []*resource.Record
	written, index.seen = x.ledger.writtenSince(index.seen)
	for _, record := range written {
		if !hasObject(record) || comparisonGroup(record.URN) != name {
			continue
		}
		var identity providers.Identity
		if record.URN.Type().Package() == urn.Type().Package() {
			identity = identityFrom(provider, record)
		} else {
			identity = x.of(ctx, record)
		}
		index.identities[record.Instance] = identity
		for _, key := range identity.Keys() {
			index.byKey[key] = append(index.byKey[key], record.Instance)
		}
	}
	return index
}
