// Package stackkey finds the key that seals a stack's secrets, and says what to do when it cannot be had.
package stackkey

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cairn/cairn/engine/auto/internal/failure"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/secrets"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// Error says that the stack's secrets key cannot be had. Its message names the next step.
type Error struct {
	Stack string
	// NeedsPassphrase says that Stack.Unlock can help.
	NeedsPassphrase bool
	// New says that the stack has no key yet, so that the passphrase is being chosen.
	New bool
	Err error
}

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// Key is a stack's key during one call. It opens on first use.
type Key struct {
	*state.Key
	Stack state.Ref
	// InFile is the stack file's copy, as it stood at the start of the call.
	InFile secrets.Keys

	// identityInEnv says that the operator's identity is in a variable, and not in a keyring.
	identityInEnv bool
}

// Options says where the copies of a stack's key are.
type Options struct {
	Stored *state.Stack
	File   *project.StackFile
	// EditFile changes the stack file, to give it a key that is new or later than its own.
	EditFile func(func(*project.StackFile) error) error
	Getenv   func(string) string
}

// New returns a stack's key without opening it. The context ends prompts and calls to key services.
func New(ctx context.Context, options Options) (*Key, error) {
	k := &Key{Stack: options.Stored.Ref(), identityInEnv: options.Getenv("CAIRN_IDENTITY") != ""}
	if err := options.File.DecodeAll(&k.InFile); err != nil {
		return nil, err
	}
	save := func(keys secrets.Keys) error {
		return options.EditFile(func(file *project.StackFile) error { return file.SetAll(secrets.KeyFields(), keys) })
	}
	k.Key = options.Stored.Key(ctx, state.KeyFile{Keys: k.InFile, Save: save})
	return k, nil
}

// Explain turns a missing key into an *Error and a held lock into a *failure.LockedError. It returns any other error,
// or nil, as it is.
func (k *Key) Explain(err error) error {
	_, explained := errors.AsType[*Error](err)
	if explained || !errors.Is(err, secrets.ErrNoKey) {
		return failure.ExplainLock(k.Stack, err)
	}
	keys, _ := k.Keys()
	needsPassphrase := keys.IsZero() || slices.ContainsFunc(keys.All(), isPassphrase)
	return &Error{Stack: k.Stack.String(), NeedsPassphrase: needsPassphrase, New: keys.IsZero(), Err: err}
}

func isPassphrase(r secrets.Recipient) bool { return r.Address == secrets.Passphrase }

// OpenSnapshot returns a state with its secrets opened.
func (k *Key) OpenSnapshot(sealed *state.Snapshot) (*state.Snapshot, error) {
	snapshot, err := state.OpenSnapshot(sealed, k.Key)
	return snapshot, k.Explain(err)
}

// OpenValue returns a value from state with its secrets opened.
func (k *Key) OpenValue(sealed resource.Value) (resource.Value, error) {
	v, err := state.OpenValue(sealed, k.Key)
	if err != nil {
		return resource.Value{}, k.Explain(err)
	}
	return v, nil
}

// CheckAccess fails if the stack has a key, and access does not open it.
func (k *Key) CheckAccess(ctx context.Context, access *secrets.Access) error {
	keys, err := k.Keys()
	if err == nil && !keys.IsZero() {
		_, err = access.Open(ctx, keys)
	}
	return k.Explain(err)
}

// Recipient is one way to open a stack's secrets.
type Recipient struct {
	// Name is a label for people, and may be empty.
	Name string `json:"name,omitempty"`
	// Address is an age public key, "passphrase", or the URL of a key in AWS KMS, GCP KMS, Azure Key Vault or Vault.
	Address string `json:"address"`
}

// Info describes a stack's key.
type Info struct {
	// Recipients is empty if the stack has no key yet.
	Recipients []Recipient `json:"recipients"`
	// Retired counts the earlier keys that are kept for history.
	Retired int `json:"retiredKeys"`
	// PulumiReadable says that Pulumi can open the stack file's secrets too.
	PulumiReadable bool `json:"pulumiReadable"`
	// Warning is set when one keyring holds the only way in.
	Warning string `json:"warning,omitempty"`
}

// Info says who can open the key. It opens nothing.
func (k *Key) Info() (*Info, error) {
	keys, err := k.Keys()
	if err != nil {
		return nil, err
	}
	info := &Info{
		Recipients:     []Recipient{},
		Retired:        len(keys.Retired),
		PulumiReadable: k.InFile.PulumiReadable(),
		Warning:        k.Warning(),
	}
	for _, r := range keys.All() {
		info.Recipients = append(info.Recipients, Recipient{Name: r.Name, Address: r.Address})
	}
	return info, nil
}

// Warning says that the secrets would be lost with one keyring, or is empty.
func (k *Key) Warning() string {
	keys, err := k.Keys()
	if err != nil || !keys.OnlyOneIdentity() || k.identityInEnv {
		return ""
	}
	return fmt.Sprintf("only one keyring can open the secrets of %s, and they would be lost with it. "+
		"Add a teammate, a passphrase or a key service with `cairn secrets add`, "+
		"and keep a copy of your identity with `cairn secrets backup`", k.Stack)
}
