package engine

import (
	"fmt"
	"strings"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state/resource"
)

// defaultProvider registers, on first use, the configuration that the stack's config gives a package.
func (r *run) defaultProvider(pkg, version string) (*node, error) {
	if err := checkDefaultAllowed(r.stack.Config, pkg); err != nil {
		return nil, err
	}
	urn := defaultProviderURN(r.stack, pkg, version)
	return r.defaults.get(urn, func() (*node, error) {
		goal := &Goal{Type: urn.Type(), Name: urn.Name(), Custom: true, Inputs: r.pool.defaults(pkg), Version: version}
		n := &node{urn: urn, role: plan.Provider, goal: goal}
		if err := r.registerProvider(n, r.ledger.find(urn)); err != nil {
			return nil, err
		}
		r.answer(n)
		return n, nil
	})
}

// registerProvider records a provider configuration. One that points somewhere new gets a new record, and the old
// record stays for as long as objects that were made with it do.
func (r *run) registerProvider(n *node, record *resource.Record) error {
	old, displaced := sortOut(n, record)
	n.change = n.draft(old)
	inputs := n.goal.Inputs
	if old != nil {
		inputs = inputs.Keep(old.Inputs, n.goal.IgnoreChanges)
	}
	setup, err := r.stack.Host.Resolve(r.ctx, providers.Setup{Package: n.goal.Type.Package(), Version: n.goal.Version, Config: inputs})
	if err != nil {
		return err
	}
	if asked := strings.TrimPrefix(n.goal.Version, "v"); asked != "" && setup.Version != "" && asked != setup.Version {
		r.warn("", "the version option asks for %s %s, and has no effect: the Terraform provider in use is %s. Choose its version under `providers:` in the project file",
			setup.Package, asked, setup.Version)
	}
	if err := r.pin(n.urn, setup); err != nil {
		return err
	}
	config := r.secrecy.echoes(inputs, nil, nil, nil).outputs(asMap(setup.Config))
	n.anchors = anchorsOf(setup, inputs, r.stack.FileVariables)

	change := n.change
	change.Inputs, change.After, change.Diffs = config, config, resource.Diff(change.Before, config)
	if old != nil {
		for _, path := range moved(setup.Anchors, old.Inputs, config) {
			change.Reasons = append(change.Reasons, plan.Reason{Cause: plan.ByProperty, Path: path, Upstream: n.upstream(path)})
		}
		if old.Version != setup.Version {
			change.Diffs = append(change.Diffs, resource.Difference{
				Path: resource.Keys("version"), Old: resource.String(old.Version), New: resource.String(setup.Version)})
		}
		switch {
		case len(change.Reasons) > 0:
			change.Op = plan.Replace
			r.noteReplaced(old.Instance, change)
			old, displaced = nil, displace(old, old)
		case len(change.Diffs) > 0:
			change.Op = plan.Update
		}
	}
	if err := r.judge(n); err != nil {
		return err
	}
	return r.store(n, old, displaced, func(record *resource.Record) {
		record.Inputs, record.Outputs, record.Version = config, config, setup.Version
		if record.ID.IsNull() {
			record.ID = resource.String(string(record.Instance))
		}
	})
}

// pin notes the version that serves a configuration, and stops the run if the plan was made with another.
func (r *run) pin(urn resource.URN, setup providers.Setup) error {
	r.mu.Lock()
	r.versions[urn] = setup.Version
	r.mu.Unlock()
	if r.Plan == nil {
		return nil
	}
	if planned, ok := r.Plan.Pins.Providers[urn]; ok && planned != setup.Version {
		err := fmt.Errorf("%w: it was made with the %s provider at %s, which is now at %s; preview again",
			ErrStale, setup.Package, planned, setup.Version)
		r.stop(err)
		return err
	}
	return nil
}

func (r *run) noteReplaced(old resource.Instance, by *plan.Change) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.replaced[old] = by
}
