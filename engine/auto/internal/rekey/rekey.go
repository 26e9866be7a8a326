// Package rekey changes a stack's key, or who can open it.
package rekey

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/cairn/cairn/engine/auto/internal/change"
	"github.com/cairn/cairn/engine/auto/internal/stackconfig"
	"github.com/cairn/cairn/engine/auto/internal/stackkey"
	"github.com/cairn/cairn/engine/auto/internal/walk"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/secrets"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// Request is one way to make a stack's next key.
type Request struct {
	// Kind and Message are for history.
	Kind, Message string

	next func(context.Context, *secrets.Access, *secrets.Key) (*secrets.Key, error)
	// rotates says that the data key changes, and not only who can open it.
	rotates bool
	// makeFirst, if set, makes the key of a stack that has none yet, in place of next.
	makeFirst func(*stackkey.Key) error
}

// Add lets one more recipient open the key.
func Add(r stackkey.Recipient) Request {
	added := secrets.Recipient{Name: r.Name, Address: r.Address}
	next := func(ctx context.Context, a *secrets.Access, k *secrets.Key) (*secrets.Key, error) {
		return a.Add(ctx, k, added)
	}
	return Request{Kind: "secrets add", Message: "added " + added.String(), next: next}
}

// Remove rotates the key without one recipient.
func Remove(nameOrAddress string) Request {
	next := func(ctx context.Context, a *secrets.Access, k *secrets.Key) (*secrets.Key, error) {
		return a.Remove(ctx, k, nameOrAddress)
	}
	return Request{Kind: "secrets remove", Message: "removed " + nameOrAddress, next: next, rotates: true}
}

// Rotate makes a new key for the same recipients.
func Rotate() Request {
	next := func(ctx context.Context, a *secrets.Access, k *secrets.Key) (*secrets.Key, error) {
		return a.Rotate(ctx, k)
	}
	return Request{Kind: "secrets rotate", next: next, rotates: true}
}

// ChangeProvider makes a new key that only provider opens.
func ChangeProvider(provider string) Request {
	next := func(ctx context.Context, a *secrets.Access, k *secrets.Key) (*secrets.Key, error) {
		return a.Change(ctx, k, provider)
	}
	return Request{
		Kind: "change-secrets-provider", Message: provider, next: next, rotates: true,
		makeFirst: func(k *stackkey.Key) error { return k.Make(provider) },
	}
}

// Stack is the two places that hold a stack's key and what it seals: the locked backend, and the stack file.
type Stack struct {
	Change   *change.Change
	Config   *stackconfig.Config
	EditFile func(func(*project.StackFile) error) error
	Access   *secrets.Access
}

// Apply writes the backend first and the stack file second, each in one step. A kill between them leaves the file with
// an earlier revision of the key, which every command copes with and the next secret that is set repairs.
func (s Stack) Apply(ctx context.Context, request Request) error {
	key := s.Change.Key
	if keys, err := key.Keys(); err == nil && keys.IsZero() && request.makeFirst != nil {
		if err := request.makeFirst(key); err != nil {
			return key.Explain(err)
		}
		_, err := s.Change.Finish(ctx, nil)
		return err
	}
	// A config value that does not open must stop the change before anything has been written.
	if _, err := s.Config.Opened(); err != nil {
		return err
	}
	next, err := s.Change.Lock.Rekey(s.Change.Describe(nil), func(k *secrets.Key) (*secrets.Key, error) {
		return request.next(ctx, s.Access, k)
	})
	if err != nil {
		return key.Explain(err)
	}
	err = s.EditFile(func(file *project.StackFile) error {
		if request.rotates || !next.Keys().Supersedes(key.InFile) {
			if err := resealConfig(file, next); err != nil {
				return err
			}
		}
		return file.SetAll(secrets.KeyFields(), next.Keys())
	})
	if err != nil {
		return fmt.Errorf("the backend has the new key, but the stack file could not be brought up to date: %w. "+
			"Once that is fixed, run `cairn secrets rotate`", err)
	}
	return nil
}

func resealConfig(file *project.StackFile, key state.Crypter) (err error) {
	reseal := func(name string, at resource.Path, ciphertext string) error {
		plain, err := key.Open(ciphertext)
		if err != nil {
			return err
		}
		sealed, err := key.Seal(plain)
		if err != nil {
			return err
		}
		return file.SetConfig(name, at, resource.Sealed(sealed))
	}
	for _, name := range slices.Sorted(maps.Keys(file.Config)) {
		walk.Leaves(file.Config[name], func(at resource.Path, leaf resource.Value) {
			if err == nil && leaf.Kind() == resource.KindSealed {
				err = reseal(name, at, leaf.Ciphertext())
			}
		})
	}
	return err
}
