// Package fake is a scriptable cloud in memory, for tests of whatever drives providers.
//
// It serves every package and type. An object's outputs are its inputs, with these meanings:
//
//	name        Unique within a region, and forces a replace. Without it a name is generated.
//	anonymous   If true, the object has no name and cannot be found without its id.
//	adopts      If true, a create takes over the object that has its name, and does not fail.
//	global      If true, the object is in no region, and does not move with its provider.
//	zone        Forces a replace, as does any input whose name starts with "zone".
//	generate    If true, the object gets a secret "password".
//	note        Optional and not computed, so a difference in it is always drift.
//
// Each object also gets an "id", and a "revision" that every update changes. The provider's "region" is an anchor.
package fake

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state/resource"
)

// Type is a type to give resources that need no particular one.
const Type resource.Type = "fake:index:Thing"

// ErrGaveUp is the error of a provider that was asked to stop while it waited for the cloud's reply.
var ErrGaveUp = errors.New("gave up waiting for the reply")

// Cloud holds the objects, and is their providers.Host. Its zero value is ready. Set its fields between runs.
type Cloud struct {
	// Before runs ahead of each call, and may block. Its error fails the call with nothing done.
	Before func(Call) error
	// After runs once a create, update or delete has taken effect. Its error is returned beside the object, or
	// instead of it if it wraps providers.ErrOutcomeUnknown or ErrGaveUp.
	After func(Call) error
	// Version is what providers resolve to.
	Version string

	mu      sync.Mutex
	objects map[string]Object
	serial  int
	open    int
}

// Method names a kind of Call.
type Method string

// The methods.
const (
	Plan   Method = "plan"
	Create Method = "create"
	Update Method = "update"
	Delete Method = "delete"
	Read   Method = "read"
	Import Method = "import"
	Invoke Method = "invoke"
	Stop   Method = "stop"
)

// Call describes one call to a provider.
type Call struct {
	Method Method
	URN    resource.URN
	// ID is the object's, once it has one.
	ID     string
	Inputs resource.Value
	// Config is the provider's.
	Config resource.Value
}

// Object is one real thing.
type Object struct {
	ID, Region string
	// Properties is a map, without secret marks.
	Properties resource.Value
}

// Objects lists what exists, by id.
func (c *Cloud) Objects() []Object {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.SortedFunc(maps.Values(c.objects), func(a, b Object) int { return cmp.Compare(a.ID, b.ID) })
}

// Get returns an object, if it exists.
func (c *Cloud) Get(id string) (Object, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	object, ok := c.objects[id]
	return object, ok
}

// Put creates or overwrites an object behind Cairn's back.
func (c *Cloud) Put(object Object) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.put(object)
}

func (c *Cloud) put(object Object) {
	if c.objects == nil {
		c.objects = map[string]Object{}
	}
	object.Properties = object.Properties.Reveal().With("id", resource.String(object.ID))
	c.objects[object.ID] = object
}

// Remove deletes an object behind Cairn's back.
func (c *Cloud) Remove(id string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.objects, id)
}

// Running counts the providers that have been opened and not closed.
func (c *Cloud) Running() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.open
}

// Resolve implements providers.Host.
func (c *Cloud) Resolve(_ context.Context, want providers.Setup) (providers.Setup, error) {
	want.Version, want.Anchors = cmp.Or(c.Version, "1.0.0"), []string{"region"}
	return want, nil
}

// Open implements providers.Host.
func (c *Cloud) Open(_ context.Context, setup providers.Setup) (providers.Provider, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.open++
	return &provider{cloud: c, config: setup.Config, region: setup.Config.Field("region").Text()}, nil
}
