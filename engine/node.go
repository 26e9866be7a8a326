package engine

import (
	"cmp"
	"slices"
	"time"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

// node is a declared resource, linked to those that it uses. Its own task writes it; others may read it once it is
// answered, which the graph's lock publishes.
type node struct {
	urn    resource.URN
	role   plan.Role
	source resource.Position
	// goal is most of a node's memory, so it is dropped with the answer unless something has yet to use it.
	goal *Goal

	parent, provider, deletedWith *node
	dependencies                  []*node
	properties                    map[string][]*node
	// providers holds the configurations chosen for resources below this one, by package.
	providers map[string]*node
	// children is guarded by the graph's lock.
	children []*node

	protect, retain bool
	// unprotected says that the program gives `protect: false`, to it or to the nearest parent that has the option.
	unprotected bool
	// aliases holds every earlier URN, and formerly the one that matched a record.
	aliases  []resource.URN
	formerly resource.URN
	// selection says whether --target and --exclude pick it.
	selection selection
	// requested says that --replace names it.
	requested bool

	// remediated says that policies have had their say on its inputs.
	remediated   bool
	remediations []plan.Violation

	// instance is its record, if it has one.
	instance resource.Instance
	// anchors is set for a provider configuration.
	anchors anchors
	// storeLater stores the record of a new component outside the scope, once something in the scope needs it.
	storeLater func() error

	answered bool
	change   *plan.Change
	// blocks says that what uses it cannot go ahead: it has no object, or it or something that it uses has failed.
	blocks, failed bool
	// onlyPlanned says that this is a preview, and its object does not exist yet.
	onlyPlanned bool
}

// custom is false for the root and for components.
func (n *node) custom() bool { return n.role == plan.Object || n.role == plan.Provider }

// uses lists everything that n needs.
func (n *node) uses() []*node {
	uses := slices.Clone(n.dependencies)
	for _, used := range []*node{n.parent, n.provider, n.deletedWith} {
		if used != nil {
			uses = append(uses, used)
		}
	}
	return uses
}

// blocker returns something that n needs and cannot have, preferring one that failed.
func (n *node) blocker() *node {
	var found *node
	for _, used := range n.uses() {
		if used.blocks && (found == nil || used.failed) {
			found = used
		}
	}
	return found
}

// draftChange returns the change that n would be if nothing but its existence were compared.
func (n *node) draftChange(old *resource.Record) *plan.Change {
	change := &plan.Change{
		Key:         plan.Key(n.urn),
		URN:         n.urn,
		Op:          plan.Create,
		Role:        n.role,
		Source:      n.source,
		RenamedFrom: n.formerly,
		Declared:    n.goal.Inputs,
		Inputs:      n.goal.Inputs,
		Protect:     n.protect,
	}
	if n.parent != nil {
		change.Parent = n.parent.urn
	}
	for _, used := range n.dependencies {
		change.Dependencies = append(change.Dependencies, used.urn)
	}
	if n.provider != nil && !n.provider.urn.IsDefaultProvider() {
		change.Dependencies = append(change.Dependencies, n.provider.urn)
	}
	change.PropertyDependencies = byProperty(n.properties, func(used *node) resource.URN { return used.urn })
	if old != nil && old.Status != resource.Awaiting {
		change.Op, change.ID, change.Before, change.After = plan.Same, old.ID, old.Outputs, old.Outputs
		change.OptionDiffs = optionDiffs(n, old)
	}
	return change
}

// record returns n's record as the program declares it, with the identity and object of old if there is one.
func (n *node) record(old *resource.Record) *resource.Record {
	instanceOf := func(used *node) resource.Instance { return cmp.Or(used, &node{}).instance }
	record := &resource.Record{
		URN:                  n.urn,
		Custom:               n.custom(),
		External:             !n.goal.ReadID.IsNull(),
		Parent:               instanceOf(n.parent),
		Provider:             instanceOf(n.provider),
		DeletedWith:          instanceOf(n.deletedWith),
		PropertyDependencies: byProperty(n.properties, instanceOf),
		Protect:              n.protect,
		RetainOnDelete:       n.retain,
		InApply:              n.goal.InApply,
		SecretOutputs:        n.goal.SecretOutputs,
		IgnoreChanges:        n.goal.IgnoreChanges,
		Timeouts:             n.goal.Timeouts,
		Source:               n.source,
	}
	for _, used := range n.dependencies {
		record.Dependencies = append(record.Dependencies, used.instance)
	}
	if old != nil {
		record.Instance, record.Object = old.Instance, old.Object
		record.Created, record.Modified = old.Created, old.Modified
	} else {
		record.Instance, record.Created = resource.NewInstance(), now()
		record.Modified = record.Created
	}
	return record
}

func byProperty[From, To any](properties map[string][]From, convert func(From) To) map[string][]To {
	if len(properties) == 0 {
		return nil
	}
	out := make(map[string][]To, len(properties))
	for property, from := range properties {
		for _, one := range from {
			out[property] = append(out[property], convert(one))
		}
	}
	return out
}

func now() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }

// resultOf returns what a program is told of an object or a provider. With no record, all of that is unknown.
func resultOf(urn resource.URN, record *resource.Record) Result {
	if record == nil {
		return unknownResult(urn)
	}
	return Result{URN: urn, ID: record.ID, Outputs: record.Outputs}
}

func unknownResult(urn resource.URN) Result {
	return Result{URN: urn, ID: resource.Unknown(), Outputs: resource.Unknown()}
}
