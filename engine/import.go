package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// ImportSpec names an existing object, and the resource that it is to become.
type ImportSpec struct {
	Type     resource.Type
	Name, ID string
	// Parent and Provider, if set, must be in state.
	Parent, Provider resource.URN
	Protect          bool
}

// Adoption is an object that has been read and can be recorded.
type Adoption struct {
	// Record has, as its Inputs, what a program must declare to plan no change.
	Record *resource.Record
	// Entry adds the record, and the root and default provider if the stack has none yet.
	Entry state.Entry
}

// Import reads an existing object and prepares its record. It changes nothing.
func Import(ctx context.Context, stack Stack, spec ImportSpec) (*Adoption, error) {
	s := newSession(stack, nil)
	defer s.close()
	if open := s.stack.Snapshot.Open; len(open) > 0 {
		return nil, &OpenError{Operations: open}
	}
	urn := resource.NewURN(stack.Name, stack.Project, spec.Parent, spec.Type, spec.Name)
	adoption, err := s.adoption(ctx, urn, spec)
	if err != nil {
		return nil, &StepError{URN: urn, Err: s.secrecy.scrub(err)}
	}
	return adoption, nil
}

func (s *session) adoption(ctx context.Context, urn resource.URN, spec ImportSpec) (*Adoption, error) {
	if err := checkGoal(&Goal{Type: spec.Type, Name: spec.Name, Custom: true}); err != nil {
		return nil, err
	}
	if roleOf(spec.Type, true) != plan.Object {
		return nil, errors.New("a provider configuration is not an object that can be imported")
	}
	if s.ledger.find(urn) != nil {
		return nil, errors.New("the stack already has a resource of that type and name")
	}

	entry := state.Entry{Kind: state.Commit}
	add := func(record resource.Record) *resource.Record {
		record.Instance, record.Created, record.Modified = resource.NewInstance(), now(), now()
		entry.Put = append(entry.Put, &record)
		return &record
	}
	root := resource.RootURN(s.stack.Name, s.stack.Project)
	parent := s.ledger.find(cmp.Or(spec.Parent, root))
	if parent == nil && spec.Parent != "" {
		return nil, fmt.Errorf("its parent %s is not in the stack", label(spec.Parent))
	} else if parent == nil {
		parent = add(resource.Record{URN: root})
	}

	config, err := s.configurationFor(ctx, spec, add)
	if err != nil {
		return nil, err
	}
	object, err := s.reader.readByID(ctx, config, urn, resource.String(spec.ID), resource.Null(), nil)
	if err != nil {
		return nil, err
	}
	if err := s.reader.checkUnrecorded(ctx, urn, config, object); err != nil {
		return nil, err
	}
	record := add(resource.Record{
		URN: urn, Custom: true, Object: *object, Parent: parent.Instance, Provider: config.Instance, Protect: spec.Protect,
	})
	return &Adoption{Record: record, Entry: entry}, nil
}

// configurationFor returns the provider configuration to import with. It adds the default one if the stack lacks it.
func (s *session) configurationFor(
	ctx context.Context, spec ImportSpec, add func(resource.Record) *resource.Record,
) (*resource.Record, error) {
	pkg := spec.Type.Package()
	if spec.Provider != "" {
		config := s.ledger.find(spec.Provider)
		if config == nil || config.URN.Type() != resource.ProviderType(pkg) {
			return nil, fmt.Errorf("%s is not a provider for %s in the stack", label(spec.Provider), pkg)
		}
		return config, nil
	}

	if err := checkDefaultAllowed(s.stack.Config, pkg); err != nil {
		return nil, err
	}
	urn := defaultProviderURN(s.stack, pkg, "")
	if config := s.ledger.find(urn); config != nil {
		return config, nil
	}
	defaults := s.pool.defaults(pkg)
	setup, err := s.stack.Host.Resolve(ctx, providers.Setup{Package: pkg, Config: defaults})
	if err != nil {
		return nil, err
	}
	config := add(resource.Record{URN: urn, Custom: true})
	fillConfiguration(config, setup, s.secrecy.markerFor(defaults, nil, nil, nil).outputs(asMap(setup.Config)))
	return config, nil
}
