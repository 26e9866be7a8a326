package engine

import (
	"fmt"
	"strings"
	"sync"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state/resource"
)

// configurations registers provider configurations: those that the program declares, and each package's default.
type configurations struct {
	stack        Stack
	approved     *approvedPlan
	status       *status
	ledger       *ledger
	pool         *pool
	secrecy      *secrecy
	events       *emitter
	graph        *graph
	recorder     *recorder
	policies     *policies
	replacements *replacements

	defaults onceMap[resource.URN, *node]

	mu sync.Mutex
	// versions has the version of the provider that serves each configuration, for the plan to pin.
	versions map[resource.URN]string
}

// forgetFailures lets the providers that could not be registered or started be tried again.
func (c *configurations) forgetFailures() {
	c.pool.forgetFailures()
	c.defaults.forgetFailures()
}

// defaultFor registers, on first use, the configuration that the stack's config gives a package.
func (c *configurations) defaultFor(pkg, version string) (*node, error) {
	if err := checkDefaultAllowed(c.stack.Config, pkg); err != nil {
		return nil, err
	}
	urn := defaultProviderURN(c.stack, pkg, version)
	return c.defaults.get(urn, func() (*node, error) {
		goal := &Goal{Type: urn.Type(), Name: urn.Name(), Custom: true, Inputs: c.pool.defaults(pkg), Version: version}
		n := &node{urn: urn, role: plan.Provider, goal: goal}
		if err := c.register(n, c.ledger.find(urn)); err != nil {
			return nil, err
		}
		c.graph.markAnswered(n)
		return n, nil
	})
}

// register records a provider configuration. One that points somewhere new gets a new record, and the old record stays
// for as long as objects that were made with it do.
func (c *configurations) register(n *node, record *resource.Record) error {
	old, superseded := splitByKind(n, record)
	n.change = n.draftChange(old)
	inputs := n.goal.Inputs
	if old != nil {
		inputs = inputs.Keep(old.Inputs, n.goal.IgnoreChanges)
	}
	setup, err := c.resolve(n, inputs)
	if err != nil {
		return err
	}
	config := c.secrecy.markerFor(inputs, nil, nil, nil).outputs(asMap(setup.Config))
	n.anchors = anchorsOf(setup, inputs, c.stack.FileVariables)

	n.change.Inputs, n.change.After = config, config
	n.change.Diffs = resource.Diff(n.change.Before, config)
	if old != nil {
		compareConfiguration(n, old, setup)
	}
	if n.change.Op == plan.Replace {
		c.replacements.noteSuccessor(old.Instance, n.change)
		old, superseded = nil, supersede(old, old)
	}
	if err := c.policies.checkResource(n); err != nil {
		return err
	}
	return c.recorder.store(n, old, superseded, func(record *resource.Record) { fillConfiguration(record, setup, config) })
}

// fillConfiguration completes the record of a provider configuration. config is the setup's, with its secrets marked.
func fillConfiguration(record *resource.Record, setup providers.Setup, config resource.Value) {
	record.Inputs, record.Outputs, record.Version = config, config, setup.Version
	record.ProviderKind, record.ProviderSource = string(setup.Kind), setup.Source
	if record.ID.IsNull() {
		record.ID = resource.String(string(record.Instance))
	}
}

// resolve asks the host which provider serves a configuration, and with what settings.
func (c *configurations) resolve(n *node, inputs resource.Value) (providers.Setup, error) {
	want := providers.Setup{Package: n.goal.Type.Package(), Version: n.goal.Version, Config: inputs}
	setup, err := c.stack.Host.Resolve(c.status.ctx, want)
	if err != nil {
		return setup, err
	}
	asked := strings.TrimPrefix(n.goal.Version, "v")
	if asked != "" && setup.Version != "" && asked != setup.Version {
		c.events.warn("", "the version option asks for %s %s, and has no effect: the Terraform provider in use is %s. "+
			"Choose its version under `providers:` in the project file", setup.Package, asked, setup.Version)
	}
	return setup, c.pinVersion(n.urn, setup)
}

// compareConfiguration makes n's change a replace if an anchor differs from old's, or an update if anything else does.
func compareConfiguration(n *node, old *resource.Record, setup providers.Setup) {
	change := n.change
	for _, path := range changedAnchors(setup.Anchors, old.Inputs, change.Inputs) {
		change.Reasons = append(change.Reasons, plan.Reason{Cause: plan.ByProperty, Path: path, Upstream: n.upstream(path)})
	}
	change.Diffs = append(change.Diffs, providerDifferences(old, setup)...)
	switch {
	case len(change.Reasons) > 0:
		change.Op = plan.Replace
	case len(change.Diffs) > 0:
		change.Op = plan.Update
	}
}

// providerDifferences lists how the provider in use differs from the one in a record. A record without a kind or a
// source gains them, and that is no change.
func providerDifferences(old *resource.Record, setup providers.Setup) []resource.Difference {
	var diffs []resource.Difference
	compare := func(name, before, now string) {
		if before != now {
			diffs = append(diffs, resource.Difference{
				Path: resource.Keys(name), Old: resource.String(before), New: resource.String(now),
			})
		}
	}
	if old.ProviderKind != "" {
		compare("providerKind", old.ProviderKind, string(setup.Kind))
	}
	if old.ProviderSource != "" {
		compare("providerSource", old.ProviderSource, setup.Source)
	}
	compare("version", old.Version, setup.Version)
	return diffs
}

// pinVersion notes the version that serves a configuration, and stops the run if the plan was made with another.
func (c *configurations) pinVersion(urn resource.URN, setup providers.Setup) error {
	c.mu.Lock()
	c.versions[urn] = setup.Version
	c.mu.Unlock()
	if !c.approved.exists() {
		return nil
	}
	if planned, ok := c.approved.plan.Pins.Providers[urn]; ok && planned != setup.Version {
		err := fmt.Errorf("%w: it was made with the %s provider at %s, which is now at %s; preview again",
			ErrStale, setup.Package, planned, setup.Version)
		c.status.stop(err)
		return err
	}
	return nil
}
