package auto

import (
	"context"
	"fmt"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/builtin/pulumi"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// noPromptKey marks a context in which nobody is asked for a passphrase.
type noPromptKey struct{}

func mayPrompt(ctx context.Context) bool { return ctx.Value(noPromptKey{}) == nil }

// host returns the run's providers, with StackReference and Stash among them.
func (r *references) host() providers.Host {
	return pulumi.Host(r.Host, pulumi.Options{ReadStack: r.readStack, OpenAll: r.reader.program != nil})
}

func (r *references) readStack(ctx context.Context, name string) (pulumi.Stack, error) {
	other, sealed, err := r.outputs(ctx, name)
	if err != nil {
		return pulumi.Stack{}, err
	}
	open := func(ctx context.Context, prompt bool) (resource.Value, error) {
		if !prompt {
			ctx = context.WithValue(ctx, noPromptKey{}, true)
		}
		outputs, err := state.OpenValue(sealed, other.stored().Key(ctx, state.KeyFile{}))
		if err != nil {
			return resource.Value{}, fmt.Errorf("cannot open the secret outputs of %s: %w", other, err)
		}
		return outputs, nil
	}
	return pulumi.Stack{Outputs: sealed, Open: open}, nil
}
