// Package plugin is a client for Terraform's plugin protocols 5 and 6. Everything in it is named as the provider
// names it, and it pays no heed to secret marks.
package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/vmihailenco/msgpack/v5/msgpcode"
	"golang.org/x/sync/semaphore"
	"google.golang.org/protobuf/proto"

	"github.com/cairn/cairn/providers/terraform/plugin/wire"
	"github.com/cairn/cairn/state/resource"
)

const (
	// Providers built on Terraform's plugin framework keep some memory from every call, and collecting around it
	// slows them. A small one starts again in milliseconds, so it is recycled sooner.
	recycleSmallAfter, recycleLargeAfter = 2000, 8000
	// drainTimeout is how long new calls wait for the running ones to end, so that the process can be recycled.
	drainTimeout = 250 * time.Millisecond
	everyCall    = math.MaxInt64

	// terraformVersion is the release whose side of the protocol Cairn speaks. Providers gate features on it.
	terraformVersion = "1.12.0"
)

var errClosed = errors.New("the provider has been closed")

// Client is one configured provider. It is safe for concurrent use once Configure has returned.
//
// The process behind it is replaced when it has crashed or served many calls. Two never work at the same time,
// because providers serialise some changes with locks in their own memory.
type Client struct {
	launch Launch
	schema *Schema
	config *wire.DynamicValue

	// Each call holds one unit of inUse, and replacing the process holds all of them.
	inUse   *semaphore.Weighted
	current atomic.Pointer[process]
	// dueAt is the count of calls at which the current process is next recycled.
	dueAt atomic.Int64

	replacing sync.Mutex
	closed    bool
}

// Start runs a provider and learns its schema.
func Start(ctx context.Context, launch Launch) (*Client, error) {
	if launch.isSmallBinary() {
		launch.RecycleAfter = cmp.Or(launch.RecycleAfter, recycleSmallAfter)
	}
	launch.RecycleAfter = cmp.Or(launch.RecycleAfter, recycleLargeAfter)
	c := &Client{launch: launch, inUse: semaphore.NewWeighted(everyCall)}
	cached := make(chan *Schema, 1)
	go func() { cached <- launch.cachedSchema() }()
	p, err := launch.start(ctx)
	if err != nil {
		return nil, err
	}
	c.schema = <-cached
	if c.schema == nil || c.needsSchemaCall() {
		c.schema, err = launch.fetchSchema(ctx, p)
		if err != nil {
			p.close()
			return nil, err
		}
	}
	c.current.Store(p)
	c.dueAt.Store(launch.RecycleAfter)
	return c, nil
}

// needsSchemaCall reports whether the provider sets itself up only when it is asked for its schema.
func (c *Client) needsSchemaCall() bool {
	return !c.schema.raw.GetServerCapabilities().GetGetProviderSchemaOptional()
}

// Schema returns the provider's schema.
func (c *Client) Schema() *Schema { return c.schema }

// Configure validates and applies the provider's settings, and returns its warnings.
func (c *Client) Configure(ctx context.Context, config resource.Value) (Diagnostics, error) {
	encoded, err := encode(c.schema.config, config)
	if err != nil {
		return nil, err
	}
	p := c.current.Load()
	var checked wire.ValidateProviderConfig_Response
	if err := p.call(ctx, validateProvider, &wire.ValidateProviderConfig_Request{Config: encoded}, &checked); err != nil {
		return nil, err
	}
	said := append(diagnostics(c.schema.raw.GetDiagnostics()), diagnostics(checked.GetDiagnostics())...)
	if err := said.Err(); err != nil {
		return said.warnings(), err
	}
	c.config = encoded
	more, err := c.configure(ctx, p)
	return append(said, more...), err
}

func (c *Client) configure(ctx context.Context, p *process) (Diagnostics, error) {
	var response wire.ConfigureProvider_Response
	request := &wire.ConfigureProvider_Request{
		TerraformVersion: terraformVersion, Config: c.config, ClientCapabilities: capabilities(),
	}
	if err := p.call(ctx, configure, request, &response); err != nil {
		return nil, err
	}
	said := diagnostics(response.GetDiagnostics())
	return said.warnings(), said.Err()
}

// reply is a response that carries diagnostics.
type reply interface {
	proto.Message
	GetDiagnostics() []*wire.Diagnostic
}

// ask makes a call, and returns its warnings and errors.
func (c *Client) ask(ctx context.Context, m method, request proto.Message, response reply) (Diagnostics, error) {
	p, err := c.acquire(ctx)
	if err != nil {
		return nil, err
	}
	defer c.inUse.Release(1)
	if err := p.call(ctx, m, request, response); err != nil {
		return nil, err
	}
	said := diagnostics(response.GetDiagnostics())
	return said.warnings(), said.Err()
}

// call is ask for a call whose warnings go to the context's listener.
func (c *Client) call(ctx context.Context, m method, request proto.Message, response reply) error {
	warnings, err := c.ask(ctx, m, request, response)
	warnings.report(ctx)
	return err
}

// acquire returns a live process, with one unit of inUse held.
func (c *Client) acquire(ctx context.Context) (*process, error) {
	if p := c.current.Load(); c.needsReplacing(p) {
		if err := c.replace(ctx, p); err != nil {
			return nil, err
		}
	}
	if err := c.inUse.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	return c.current.Load(), nil
}

func (c *Client) needsReplacing(p *process) bool {
	return p.dead.Load() || p.calls.Load() >= c.dueAt.Load()
}

// replace puts a fresh process in the place of old. While old still works, failing to do so is no error.
func (c *Client) replace(ctx context.Context, old *process) error {
	c.replacing.Lock()
	defer c.replacing.Unlock()
	switch {
	case c.closed:
		return errClosed
	case c.current.Load() != old || !c.needsReplacing(old):
		return nil
	}
	crashed := old.dead.Load()
	if !crashed {
		c.dueAt.Add(c.launch.RecycleAfter/8 + 1) // the next try, should this one fail
		draining, cancel := context.WithTimeout(ctx, drainTimeout)
		defer cancel()
		if c.inUse.Acquire(draining, everyCall) != nil {
			return nil
		}
		defer c.inUse.Release(everyCall)
	}
	fresh, err := c.restart(ctx)
	if err != nil {
		if crashed {
			return fmt.Errorf("starting the %s provider again after its crash: %w", c.launch.Name, err)
		}
		return nil
	}
	c.current.Store(fresh)
	c.dueAt.Store(c.launch.RecycleAfter)
	old.close()
	return nil
}

func (c *Client) restart(ctx context.Context) (*process, error) {
	p, err := c.launch.start(ctx)
	if err != nil {
		return nil, err
	}
	if c.needsSchemaCall() {
		err = p.call(ctx, getSchema, &wire.GetProviderSchema_Request{}, &wire.GetProviderSchema_Response{})
	}
	if err == nil {
		_, err = c.configure(ctx, p)
	}
	if err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

// Stop asks running calls to end early.
func (c *Client) Stop(ctx context.Context) error {
	p := c.current.Load()
	if p.dead.Load() {
		return nil
	}
	var response wire.StopProvider_Response
	if err := p.call(ctx, stop, &wire.StopProvider_Request{}, &response); err != nil {
		return err
	}
	if response.GetError() != "" {
		return fmt.Errorf("the %s provider did not stop: %s", c.launch.Name, response.GetError())
	}
	return nil
}

// Close ends the provider's process, and waits for it.
func (c *Client) Close() {
	c.replacing.Lock()
	defer c.replacing.Unlock()
	c.closed = true
	p := c.current.Load()
	p.dead.Store(true)
	p.close()
}

func capabilities() *wire.ClientCapabilities {
	return &wire.ClientCapabilities{WriteOnlyAttributesAllowed: true}
}

func null() *wire.DynamicValue { return &wire.DynamicValue{Msgpack: []byte{msgpcode.Nil}} }
