package pulumi

import (
	"context"
	"errors"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state/resource"
)

// Reading a plain output of another stack takes no key. So a StackReference leaves out the secrets whose key cannot be
// had without a prompt, and a language uses these two names to fetch them if the program turns out to use one.
const (
	// UnopenedOutputs is the reference's output that lists the names which were left out.
	UnopenedOutputs = "unopenedOutputNames"
	// OpenStackOutputs is the function that takes {stack}. It returns {outputs} with every secret open, or {failure}
	// with the reason why the stack's key cannot be had.
	OpenStackOutputs = "pulumi:pulumi:openStackOutputs"
)

// Stack is another stack as it stood when it was read.
type Stack struct {
	// Outputs is a map. Stored secrets in it are still sealed with that stack's key.
	Outputs resource.Value
	// Open returns Outputs with its secrets opened and marked. Unless mayPrompt is set, it asks nobody for a
	// passphrase, and fails if it needs one.
	Open func(ctx context.Context, mayPrompt bool) (resource.Value, error)
}

// Import reads a StackReference, whose id is the other stack's name.
func (p *provider) Import(ctx context.Context, req providers.ImportRequest) (*resource.Object, error) {
	if req.URN.Type() == stashType {
		return nil, errors.New("a Stash exists only in state, so there is none to import")
	}
	stack, err := p.stack(ctx, req.ID)
	if err != nil {
		return nil, err
	}
	outputs, err := p.openIfPossible(ctx, stack)
	if err != nil {
		return nil, err
	}

	var secretNames, unopened []resource.Value
	for name, value := range outputs.Fields() {
		if value.HasSecret() {
			secretNames = append(secretNames, resource.String(name))
		}
		if value.HasSealed() {
			unopened = append(unopened, resource.String(name))
			outputs = outputs.Without(name)
		}
	}
	inputs := resource.Map(nil).With("name", resource.String(req.ID))
	properties := inputs.With("outputs", outputs)
	// If the map is secret as a whole, so are its keys.
	properties = properties.With("secretOutputNames", resource.List(secretNames...).SecretIf(outputs.IsSecret()))
	if len(unopened) > 0 {
		properties = properties.With(UnopenedOutputs, resource.List(unopened...))
	}
	return &resource.Object{ID: resource.String(req.ID), Inputs: inputs, Outputs: properties}, nil
}

// openIfPossible returns a stack's outputs: open if that takes no prompt, and otherwise with their secrets sealed.
func (p *provider) openIfPossible(ctx context.Context, stack Stack) (resource.Value, error) {
	// A map that is sealed as a whole has no plain outputs, and no names by which to ask for the rest later.
	if p.options.OpenAll || stack.Outputs.Kind() == resource.KindSealed {
		return stack.Open(ctx, true)
	}
	opened, err := stack.Open(ctx, false)
	if err != nil {
		return stack.Outputs, ctx.Err()
	}
	return opened, nil
}

// Invoke serves OpenStackOutputs.
func (p *provider) Invoke(ctx context.Context, token string, args resource.Value) (resource.Value, error) {
	if token != OpenStackOutputs {
		return resource.Value{}, errNoSuchMember
	}
	stack, err := p.stack(ctx, args.Field("stack").Text())
	if err != nil {
		return resource.Value{}, err
	}
	outputs, err := stack.Open(ctx, true)
	if err != nil {
		return resource.Map(nil).With("failure", resource.String(err.Error())), ctx.Err()
	}
	return resource.Map(nil).With("outputs", outputs), nil
}

// stack returns the same reading of a stack for the whole run. If that stack is deployed meanwhile, a secret that is
// opened late still belongs with the plain outputs that the program already has.
func (p *provider) stack(ctx context.Context, name string) (Stack, error) {
	p.mu.Lock()
	first, found := p.stacks[name]
	p.mu.Unlock()
	if found {
		return first, nil
	}

	// The lock is not held here, because a read may wait for the other stack's deploy.
	stack, err := p.options.ReadStack(ctx, name)
	if err != nil {
		return Stack{}, err
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	if first, found := p.stacks[name]; found {
		return first, nil
	}
	p.stacks[name] = stack
	return stack, nil
}
