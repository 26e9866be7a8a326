package engine

import (
	"sync"

	"github.com/cairn/cairn/state/resource"
)

// graph holds the resources that the program has declared so far, and says which record belongs to which.
type graph struct {
	stack Stack
	root  resource.URN
	// stored indexes the records that the run started with, under the URNs that they had then.
	stored  map[resource.URN]resource.Instance
	ledger  *ledger
	secrecy *secrecy
	events  *emitter
	scope   *scope
	report  *report
	limits  *limits

	mu    sync.Mutex
	nodes map[resource.URN]*node
	// claims says which declared resource each record belongs to.
	claims map[resource.Instance]*node
}

// node returns the resource that was declared with a URN, or nil.
func (g *graph) node(urn resource.URN) *node {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.nodes[urn]
}

// answeredNode is node for a resource that has been answered.
func (g *graph) answeredNode(urn resource.URN) *node {
	g.mu.Lock()
	defer g.mu.Unlock()
	links := linker{nodes: g.nodes}
	return links.one(urn)
}

// hasResources reports whether anything but the root has been declared.
func (g *graph) hasResources() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return len(g.nodes) > 1
}

// claimant returns the declared resource that a record belongs to, or nil.
func (g *graph) claimant(instance resource.Instance) *node {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.claims[instance]
}

// isAnswered reports whether the resource that a record belongs to has been dealt with.
func (g *graph) isAnswered(instance resource.Instance) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	n := g.claims[instance]
	return n != nil && n.answered
}

// assign makes an instance n's record.
func (g *graph) assign(n *node, instance resource.Instance) {
	g.mu.Lock()
	defer g.mu.Unlock()
	n.instance = instance
	g.claims[instance] = n
}

// markAnswered lets later resources use n. It returns n's record, or nil if there is none that they could rely on.
func (g *graph) markAnswered(n *node) *resource.Record {
	record := g.usableRecord(n)
	g.mu.Lock()
	defer g.mu.Unlock()
	n.answered = true
	n.blocks = n.failed || record == nil && n.storeLater == nil
	if n.storeLater == nil && g.stack.Policy == nil {
		n.goal = nil
	}
	return record
}

// usableRecord returns n's record, or nil if there is none that other resources could rely on.
func (g *graph) usableRecord(n *node) *resource.Record {
	record := g.ledger.get(n.instance)
	if record == nil || record.Custom != n.custom() {
		return nil
	}
	if record.Status == resource.Awaiting || record.Status == resource.Tainted {
		return nil
	}
	return record
}

// linkCall looks up what a call uses. The configuration is nil if the package's default is to serve it.
func (g *graph) linkCall(call Call) (configuration *node, dependencies []*node, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	links := linker{nodes: g.nodes}
	configuration = links.provider(resource.Type(call.Token).Package(), call.Provider, links.one(call.Parent))
	dependencies = links.expand(call.Dependencies)
	return configuration, dependencies, links.err
}
