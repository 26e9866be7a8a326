// Package pulumi serves the two resources of the "pulumi" package. A StackReference reads another stack's outputs and
// owns nothing. A Stash keeps a value, and exists only in state.
package pulumi

import (
	"context"
	"errors"
	"sync"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state/resource"
)

// Package is the name of the package that this provider serves.
const Package = "pulumi"

var errNoSuchMember = errors.New("the pulumi package has no resource or function but StackReference and Stash")

// Options says how a run reaches other stacks.
type Options struct {
	// ReadStack returns the stack that a program names, as in "net/dev". It is called from many goroutines.
	ReadStack func(ctx context.Context, name string) (Stack, error)
	// OpenAll makes a reference open every secret at once, asking for the key if need be. It is for a program that
	// gets all outputs as one plain map, so that nobody can tell which of them it uses.
	OpenAll bool
}

// Host returns a host that serves the pulumi package itself, and leaves every other package to next.
func Host(next providers.Host, options Options) providers.Host {
	return host{next: next, options: options}
}

type host struct {
	next    providers.Host
	options Options
}

func (h host) Resolve(ctx context.Context, want providers.Setup) (providers.Setup, error) {
	if want.Package != Package {
		return h.next.Resolve(ctx, want)
	}
	return providers.Setup{Package: Package, Kind: providers.Builtin, Config: resource.Map(nil)}, nil
}

func (h host) Open(ctx context.Context, setup providers.Setup) (providers.Provider, error) {
	if setup.Package != Package {
		return h.next.Open(ctx, setup)
	}
	return &provider{options: h.options, stacks: map[string]Stack{}}, nil
}

type provider struct {
	options Options

	mu sync.Mutex
	// stacks holds the first reading of each stack, by the name that the program gave.
	stacks map[string]Stack
}

// Read finds no drift, since there is no object outside state.
func (*provider) Read(_ context.Context, req providers.ObjectRequest) (*providers.Reading, error) {
	return &providers.Reading{Live: &req.Object, Recorded: req.Object.Outputs}, nil
}

// Find says that an interrupted create has left nothing behind.
func (*provider) Find(context.Context, resource.URN, resource.Value) (*resource.Object, error) {
	return nil, nil
}

func (*provider) Delete(context.Context, providers.ObjectRequest) error { return nil }
func (*provider) Stop(context.Context) error                            { return nil }
func (*provider) Close() error                                          { return nil }
