package auto

import (
	"context"
	"fmt"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// Reading a plain output of another stack takes no key. A reference opens that stack's secrets if their key is at
// hand, and otherwise leaves them out until the program uses one; see engine.OpenStackOutputs.

// noPromptKey marks a context in which nobody is asked for a passphrase.
type noPromptKey struct{}

func mayPrompt(ctx context.Context) bool { return ctx.Value(noPromptKey{}) == nil }

func openOutputsOf(ctx context.Context, other *Stack, sealed resource.Value) (resource.Value, error) {
	outputs, err := state.OpenValue(sealed, other.stored().Key(ctx, state.KeyFile{}))
	if err != nil {
		return resource.Value{}, fmt.Errorf("cannot open the secret outputs of %s: %w", other, err)
	}
	return outputs, nil
}

// openAtHand opens another stack's outputs, or else returns the plain ones and the names of the rest.
func (p referenceProvider) openAtHand(
	ctx context.Context, other *Stack, sealed resource.Value,
) (outputs resource.Value, unopened []resource.Value, err error) {
	if p.reader.program != nil { // a program in Go gets the whole map, so there is no telling what it uses
		outputs, err = openOutputsOf(ctx, other, sealed)
		return outputs, nil, err
	}
	outputs, err = openOutputsOf(context.WithValue(ctx, noPromptKey{}, true), other, sealed)
	if err == nil || ctx.Err() != nil {
		return outputs, nil, err
	}
	outputs = sealed
	for name, v := range sealed.Fields() {
		if v.HasSealed() {
			outputs = outputs.Without(name)
			unopened = append(unopened, resource.String(name))
		}
	}
	return outputs, unopened, nil
}

func (p referenceProvider) Invoke(ctx context.Context, token string, args resource.Value) (resource.Value, error) {
	if token != engine.OpenStackOutputs {
		return resource.Value{}, errOnlyReferences
	}
	other, sealed, err := p.outputs(ctx, args.Field("stack").Text())
	if err != nil {
		return resource.Value{}, err
	}
	outputs, err := openOutputsOf(ctx, other, sealed)
	if err != nil {
		return resource.Map(nil).With("failure", resource.String(err.Error())), ctx.Err()
	}
	return resource.Map(nil).With("outputs", outputs), nil
}
