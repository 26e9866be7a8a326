package auto

import (
	"cmp"
	"context"

	"github.com/cairn/cairn/engine/auto/internal/rekey"
	"github.com/cairn/cairn/engine/auto/internal/stackkey"
	"github.com/cairn/cairn/secrets"
)

type (
	// Recipient is one way to open a stack's secrets: an age public key, a passphrase, or a key in a key service.
	Recipient = stackkey.Recipient
	// KeyInfo describes a stack's key.
	KeyInfo = stackkey.Info
)

// PublicKey returns the operator's age public key, for a teammate to add as a recipient. The identity behind it is
// CAIRN_IDENTITY, or else the keyring's, which is made if there is none.
func (w *Workspace) PublicKey(ctx context.Context) (string, error) {
	return w.operator.Silent().PublicKey(ctx)
}

// BackupIdentity returns the keyring's identities, in clear, as an age identity file.
func (w *Workspace) BackupIdentity(ctx context.Context) (string, error) {
	return w.operator.Silent().Backup(ctx)
}

// RestoreIdentity adds a backup's identities to the keyring, overwriting none, and returns their public keys.
func (w *Workspace) RestoreIdentity(ctx context.Context, backup string) ([]string, error) {
	if err := w.writable(); err != nil {
		return nil, err
	}
	return w.operator.Silent().Restore(ctx, backup)
}

// NewIdentity returns an age identity for CAIRN_IDENTITY, and its public key. It stores neither.
func NewIdentity() (identity, publicKey string, err error) {
	identity = secrets.NewIdentity()
	publicKey, err = secrets.PublicKeyOf(identity)
	return identity, publicKey, err
}

// KeyInfo says who can open the stack's secrets. It opens nothing.
func (s *Stack) KeyInfo(ctx context.Context) (*KeyInfo, error) {
	open, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	return open.key.Info()
}

// Unlock gives the stack's passphrase, in answer to a *KeyError. It is checked if the stack has a key, and
// remembered for as long as the Workspace is open.
func (s *Stack) Unlock(ctx context.Context, passphrase string) error {
	open, err := s.open(ctx)
	if err != nil {
		return err
	}
	return s.workspace().operator.Unlock(ctx, s.id(), open.key, passphrase)
}

// AddRecipient lets one more recipient open the stack's secrets, those in history included.
func (s *Stack) AddRecipient(ctx context.Context, r Recipient, options EditOptions) error {
	return changeKey(ctx, s, rekey.Add(r), options)
}

// RemoveRecipient rotates the key without the recipient of that name or address, who can open nothing that is sealed
// afterwards.
func (s *Stack) RemoveRecipient(ctx context.Context, nameOrAddress string, options EditOptions) error {
	return changeKey(ctx, s, rekey.Remove(nameOrAddress), options)
}

// RotateKey seals state and config under a new random key, for the same recipients.
func (s *Stack) RotateKey(ctx context.Context, options EditOptions) error {
	return changeKey(ctx, s, rekey.Rotate(), options)
}

// ChangeSecretsProvider seals state and config under a new key that only the given provider opens: "default" for
// the operator's identity, or a Recipient's address. A new passphrase comes from CAIRN_NEW_PASSPHRASE or the operator.
func (s *Stack) ChangeSecretsProvider(ctx context.Context, provider string, options EditOptions) error {
	return changeKey(ctx, s, rekey.ChangeProvider(provider), options)
}

func changeKey(ctx context.Context, s *Stack, request rekey.Request, options EditOptions) error {
	options.Message = cmp.Or(options.Message, request.Message)
	open, c, err := s.openLocked(ctx, request.Kind, options, nil)
	if err != nil {
		return err
	}
	defer c.Release()
	return rekey.Stack{Change: c, Config: open.config, EditFile: s.editFile, Access: s.access()}.Apply(ctx, request)
}
