package stackkey

import (
	"context"
	"errors"
	"log/slog"
	"sync"

	"github.com/cairn/cairn/secrets"
	"github.com/cairn/cairn/secrets/cloud/aws"
	"github.com/cairn/cairn/secrets/cloud/azure"
	"github.com/cairn/cairn/secrets/cloud/gcp"
	"github.com/cairn/cairn/secrets/cloud/vault"
	"github.com/cairn/cairn/state"
)

// Operator is the ways that one user has to open keys: variables, the OS keyring, key services and a prompt. It is safe
// for concurrent use.
type Operator struct {
	// Getenv reads Cairn's own credentials too.
	Getenv func(string) string
	// Name labels the operator's identity among a key's recipients.
	Name func() string
	// AskPassphrase is nil if there is nobody to ask.
	AskPassphrase func(ctx context.Context, subject string, create bool) (string, error)
	Log           *slog.Logger

	mu sync.Mutex
	// byStack keeps each stack's access, so that its key is unwrapped once and its passphrase is tried on no other.
	byStack map[StackID]*secrets.Access
}

// StackID tells apart stacks of one name in two backends.
type StackID struct {
	Backend string
	Ref     state.Ref
}

// AccessTo returns the operator's access to a stack, which may ask for its passphrase.
func (o *Operator) AccessTo(stack StackID) *secrets.Access {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.byStack[stack] == nil {
		o.keep(stack, o.Asking(stack.Ref.String()))
	}
	return o.byStack[stack]
}

// Unlock checks a passphrase against a stack's key, and makes AccessTo use it from then on.
func (o *Operator) Unlock(ctx context.Context, stack StackID, key *Key, passphrase string) error {
	getenv := func(name string) string {
		if name == "CAIRN_PASSPHRASE" {
			return passphrase
		}
		return o.Getenv(name)
	}
	access := o.newAccess(secrets.Options{Getenv: getenv})
	if err := key.CheckAccess(ctx, access); err != nil {
		return err
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.keep(stack, access)
	return nil
}

// keep needs mu to be held.
func (o *Operator) keep(stack StackID, access *secrets.Access) {
	if o.byStack == nil {
		o.byStack = map[StackID]*secrets.Access{}
	}
	o.byStack[stack] = access
}

// Forget drops every key and passphrase that has been used.
func (o *Operator) Forget() {
	o.mu.Lock()
	defer o.mu.Unlock()
	clear(o.byStack)
}

// Silent returns a new access that asks for no passphrase.
func (o *Operator) Silent() *secrets.Access { return o.newAccess(secrets.Options{Getenv: o.Getenv}) }

// Asking returns a new access that may ask for the passphrase of subject, such as "shop/prod".
func (o *Operator) Asking(subject string) *secrets.Access {
	if o.AskPassphrase == nil {
		return o.Silent()
	}
	prompt := func(ctx context.Context, create bool) (string, error) {
		if ctx.Value(noPromptKey{}) != nil {
			return "", errors.New("nobody was asked for the passphrase")
		}
		return o.AskPassphrase(ctx, subject, create)
	}
	return o.newAccess(secrets.Options{Getenv: o.Getenv, Prompt: prompt})
}

type noPromptKey struct{}

// WithoutPrompt returns a context in which a key opens only if that takes no question.
func WithoutPrompt(ctx context.Context) context.Context {
	return context.WithValue(ctx, noPromptKey{}, true)
}

func (o *Operator) newAccess(options secrets.Options) *secrets.Access {
	options.Name = o.Name()
	options.Services = keyServices(o.Getenv)
	options.Log = o.Log
	return secrets.NewAccess(options)
}

// keyServices has the clouds' key services, by URL scheme. The schemes are Pulumi's.
func keyServices(getenv func(string) string) map[string]secrets.Service {
	return map[string]secrets.Service{
		"awskms":        aws.KMS{Getenv: getenv},
		"gcpkms":        gcp.KMS{Getenv: getenv},
		"azurekeyvault": azure.KeyVault{Getenv: getenv},
		"hashivault":    vault.Transit{Getenv: getenv},
	}
}
