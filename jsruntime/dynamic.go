package jsruntime

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/dop251/goja"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// DynamicPackage is the package of pulumi.dynamic's resources. A host serves it with a Dynamic.
const DynamicPackage = "pulumi-nodejs"

// DynamicOptions is what a Dynamic needs of the stack.
type DynamicOptions struct {
	// Options is for the programs that it runs again.
	Options
	Project string
	// Config and Snapshot have their secrets opened.
	Config   map[string]resource.Value
	Snapshot *state.Snapshot
	// Events may be nil.
	Events event.Sink
	// Keep stores the running program under its Digest, before any record needs it. It is not called in a preview.
	Keep func(*Bundle) error
	// Load fetches what Keep stored.
	Load func(ctx context.Context, digest string) (*Bundle, error)
}

// Dynamic is the provider of pulumi.dynamic's resources for one engine operation.
//
// It plans, creates and updates with the code of the program that has it in its Options. It reads and deletes with
// the code that last declared the object, which it gets back by running that program again from history.
type Dynamic struct {
	options DynamicOptions
	secrets resource.SecretTexts
	// stopped ends when the engine asks providers to stop.
	stopped context.Context
	stop    context.CancelFunc

	mu sync.Mutex
	// live serves the providers of the running program, and keep stores its bundle, once.
	live    *providerServer
	keep    func() error
	replays map[string]func() (*replayed, error)
	// createsFirst has the resources whose diff said that a replace may create before it deletes.
	createsFirst map[resource.URN]bool
}

var _ providers.Provider = (*Dynamic)(nil)

// NewDynamic returns a Dynamic. It holds nothing that needs closing.
func NewDynamic(options DynamicOptions) *Dynamic {
	d := &Dynamic{
		options:      options,
		replays:      map[string]func() (*replayed, error){},
		createsFirst: map[resource.URN]bool{},
	}
	d.stopped, d.stop = context.WithCancel(context.Background())
	d.secrets.Add(resource.Map(options.Config))
	return d
}

func (d *Dynamic) attach(server *providerServer) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.live = server
	d.keep = sync.OnceValue(func() error {
		if server.info.Preview {
			return nil
		}
		return d.options.Keep(server.bundle)
	})
}

// providerCode is one resource's provider, in the runtime that holds it.
type providerCode struct {
	dynamic    *Dynamic
	server     *providerServer
	key        string
	dispatcher goja.Value
}

func (c *providerCode) call(
	ctx context.Context, timeout time.Duration, method string, args ...resource.Value,
) (resource.Value, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.dynamic.stopped, cancel)()
	if timeout > 0 {
		ctx, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	c.dynamic.secrets.Add(resource.List(args...))
	return c.server.call(ctx, c.dispatcher, method, args...)
}

// object returns what to record, with what it takes to find this code again.
func (c *providerCode) object(id, inputs, outputs resource.Value) *resource.Object {
	if outputs.Kind() != resource.KindMap {
		outputs = resource.Map(nil)
	}
	return &resource.Object{
		ID: resource.String(id.Text()).SecretIf(id.IsSecret()), Inputs: inputs, Outputs: outputs.SecretLike(inputs),
		Native: c.server.origin(c.key), Needs: c.server.bundle.Digest(),
	}
}

// lastDeclared reports whether an object was last declared by this very program, with this config.
func (c *providerCode) lastDeclared(object resource.Object) bool {
	origin := c.server.origin(c.key)
	return object.Needs == c.server.bundle.Digest() && object.Native.Without("answers").Equal(origin.Without("answers"))
}

// runningCode returns a resource's provider in the running program.
func (d *Dynamic) runningCode(urn resource.URN) (*providerCode, error) {
	d.mu.Lock()
	live, keep := d.live, d.keep
	d.mu.Unlock()
	c := &providerCode{dynamic: d, server: live, key: resourceKey(urn)}
	if live != nil {
		c.dispatcher = live.dispatcher(c.key)
	}
	if c.dispatcher == nil {
		return nil, errors.New("a dynamic resource's provider is part of the program, which has not declared it")
	}
	return c, keep()
}

// recordedCode returns the provider that last declared an object.
func (d *Dynamic) recordedCode(ctx context.Context, req providers.ObjectRequest) (*providerCode, error) {
	if c, err := d.runningCode(req.URN); err == nil && (req.Object.Needs == "" || c.lastDeclared(req.Object)) {
		return c, nil
	}
	if req.Object.Needs == "" {
		return nil, errNoOrigin
	}
	r, err := d.replay(ctx, req.Object)
	if err != nil {
		return nil, err
	}
	c := &providerCode{dynamic: d, server: r.server, key: req.Object.Native.Field("resource").Text()}
	c.dispatcher = r.server.dispatcher(c.key)
	if c.dispatcher == nil {
		const message = "the program that made it was run again from history, and did not declare it. " +
			"Restore what that program read, or forget the resource with `cairn state delete`"
		return nil, errors.Join(errors.New(message), r.fault)
	}
	return c, nil
}

// Plan implements providers.Provider. No output is known before a change, since only the provider's code can tell.
func (d *Dynamic) Plan(ctx context.Context, req providers.PlanRequest) (*providers.Proposal, error) {
	c, err := d.runningCode(req.URN)
	if err != nil {
		return nil, err
	}
	inputs, err := c.check(ctx, req)
	if err != nil {
		return nil, err
	}
	proposal := &providers.Proposal{
		Inputs: inputs, After: resource.Unknown(), Changed: true, Sensitive: c.server.origin(c.key).HasSecret(),
	}
	if req.Prior == nil {
		d.mu.Lock()
		defer d.mu.Unlock()
		proposal.Distinct = d.createsFirst[req.URN]
		return proposal, nil
	}

	prior := *req.Prior
	prior.Inputs, prior.Outputs = prior.Inputs.Without(pulumiCode), prior.Outputs.Without(pulumiCode)
	proposal.Before = prior.Outputs
	if err := c.diff(ctx, req.URN, prior, proposal); err != nil || proposal.Changed {
		return proposal, err
	}
	proposal.After, proposal.Unchanged = prior.Outputs, c.object(prior.ID, inputs, prior.Outputs)
	if c.lastDeclared(prior) {
		// Which calls have been answered by now is a matter of timing, and no reason to write state.
		proposal.Unchanged.Native = prior.Native
	}
	return proposal, nil
}

// pulumiCode is the property in which Pulumi's state holds a provider's serialised code.
const pulumiCode = "__provider"

func (c *providerCode) check(ctx context.Context, req providers.PlanRequest) (resource.Value, error) {
	if req.Inputs.HasUnknown() {
		return req.Inputs, nil
	}
	olds := resource.Map(nil)
	if req.Prior != nil {
		olds = req.Prior.Inputs.Without(pulumiCode)
	}
	result, err := c.call(ctx, 0, "check", olds, req.Inputs)
	var failures []string
	for _, failure := range result.Field("failures").Items() {
		failures = append(failures, failure.Field("property").Text()+": "+failure.Field("reason").Text())
	}
	if len(failures) > 0 {
		err = errors.New(strings.Join(failures, "; "))
	}
	if checked := result.Field("inputs"); checked.Kind() == resource.KindMap {
		return checked.SecretLike(req.Inputs), err
	}
	return req.Inputs, err
}

func (c *providerCode) diff(
	ctx context.Context, urn resource.URN, prior resource.Object, proposal *providers.Proposal,
) error {
	result, err := c.call(ctx, 0, "diff", prior.ID, prior.Outputs, proposal.Inputs)
	unknown := proposal.Inputs.HasUnknown()
	// Few providers expect the text that stands for an unknown. Up asks again, with the value.
	if err != nil && (!unknown || ctx.Err() != nil) {
		return err
	}
	for _, key := range result.Field("replaces").Items() {
		path, err := resource.ParsePath(key.Text())
		if err != nil {
			return fmt.Errorf("the provider's diff: %w", err)
		}
		proposal.Replace = append(proposal.Replace, path)
	}
	changes := result.Field("changes")
	if changes.Kind() != resource.KindBool {
		changes = resource.Bool(!prior.Inputs.Equal(proposal.Inputs))
	}
	proposal.Changed = changes.IsTrue() || unknown || len(proposal.Replace) > 0

	c.dynamic.mu.Lock()
	defer c.dynamic.mu.Unlock()
	c.dynamic.createsFirst[urn] = result.Field("deleteBeforeReplace").Equal(resource.Bool(false))
	return nil
}

// Apply implements providers.Provider.
func (d *Dynamic) Apply(ctx context.Context, req providers.ApplyRequest) (*resource.Object, error) {
	c, err := d.runningCode(req.URN)
	if err != nil {
		return nil, err
	}
	inputs := req.Proposal.Inputs
	if req.Prior != nil {
		outputs := req.Prior.Outputs.Without(pulumiCode)
		result, err := c.call(ctx, req.Timeout, "update", req.Prior.ID, outputs, inputs)
		if err != nil {
			return nil, err
		}
		if outs := result.Field("outs"); !outs.IsNull() {
			outputs = outs
		}
		return c.object(req.Prior.ID, inputs, outputs), nil
	}
	result, err := c.call(ctx, req.Timeout, "create", inputs)
	if err != nil {
		return nil, err
	}
	if result.Field("id").Text() == "" {
		return nil, fmt.Errorf("the provider's create returned no id, so %w", providers.ErrOutcomeUnknown)
	}
	return c.object(result.Field("id"), inputs, result.Field("outs")), nil
}

// Delete implements providers.Provider.
func (d *Dynamic) Delete(ctx context.Context, req providers.ObjectRequest) error {
	c, err := d.recordedCode(ctx, req)
	if err == nil {
		_, err = c.call(ctx, req.Timeout, "delete", req.Object.ID, req.Object.Outputs.Without(pulumiCode))
	}
	return err
}

// Read implements providers.Provider. An object whose provider has no read is taken to be as recorded.
func (d *Dynamic) Read(ctx context.Context, req providers.ObjectRequest) (*providers.Reading, error) {
	c, err := d.recordedCode(ctx, req)
	if err != nil {
		return nil, err
	}
	live := req.Object
	live.Outputs = live.Outputs.Without(pulumiCode)
	reading := &providers.Reading{Live: &live, Recorded: live.Outputs}
	result, err := c.call(ctx, 0, "read", live.ID, live.Outputs)
	switch {
	case err != nil:
		return nil, err
	case result.IsNull():
	case result.Field("id").Text() == "":
		reading.Live = nil
	case result.Field("props").Kind() == resource.KindMap:
		live.Outputs = result.Field("props").SecretLike(live.Outputs)
	}
	return reading, nil
}

// Import implements providers.Provider, for a resource that the running program declares.
func (d *Dynamic) Import(ctx context.Context, req providers.ImportRequest) (*resource.Object, error) {
	c, err := d.runningCode(req.URN)
	if err != nil {
		return nil, fmt.Errorf("%w: adopt the object with the resource's import option", err)
	}
	result, err := c.call(ctx, 0, "read", resource.String(req.ID), req.Hints)
	switch {
	case err != nil:
		return nil, err
	case result.IsNull():
		return nil, errors.New("its provider has no read method")
	case result.Field("id").Text() == "":
		return nil, nil
	}
	return c.object(result.Field("id"), req.Hints, result.Field("props")), nil
}

// Find implements providers.Provider.
func (*Dynamic) Find(context.Context, resource.URN, resource.Value) (*resource.Object, error) {
	return nil, providers.ErrNoIdentity
}

// Invoke implements providers.Provider.
func (*Dynamic) Invoke(_ context.Context, token string, _ resource.Value) (resource.Value, error) {
	return resource.Null(), fmt.Errorf("there is no function %s: a dynamic provider has none", token)
}

// Stop implements providers.Provider. A change that it cuts short stays open, for recovery.
func (d *Dynamic) Stop(context.Context) error {
	d.stop()
	return nil
}

// Close implements providers.Provider.
func (*Dynamic) Close() error { return nil }
