package auto

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/secrets"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

func (w *Workspace) ownAccess() *secrets.Access {
	return w.newAccess(secrets.Options{Getenv: w.ownEnv().Get})
}

// PublicKey returns the operator's age public key, for a teammate to add as a recipient. The identity behind it is
// CAIRN_IDENTITY, or else the keyring's, which is made if there is none.
func (w *Workspace) PublicKey(ctx context.Context) (string, error) {
	return w.ownAccess().PublicKey(ctx)
}

// BackupIdentity returns the keyring's identities, in clear, as an age identity file.
func (w *Workspace) BackupIdentity(ctx context.Context) (string, error) {
	return w.ownAccess().Backup(ctx)
}

// RestoreIdentity adds a backup's identities to the keyring, overwriting none, and returns their public keys.
func (w *Workspace) RestoreIdentity(ctx context.Context, backup string) ([]string, error) {
	if err := w.writable(); err != nil {
		return nil, err
	}
	return w.ownAccess().Restore(ctx, backup)
}

// NewIdentity returns an age identity for CAIRN_IDENTITY, and its public key. It stores neither.
func NewIdentity() (identity, publicKey string, err error) {
	identity = secrets.NewIdentity()
	publicKey, err = secrets.PublicKeyOf(identity)
	return identity, publicKey, err
}

// Recipient is one way to open a stack's secrets.
type Recipient struct {
	// Name is a label for people, and may be empty.
	Name string `json:"name,omitempty"`
	// Address is an age public key, "passphrase", or the URL of a key in AWS KMS, GCP KMS, Azure Key Vault or Vault.
	Address string `json:"address"`
}

// KeyInfo describes a stack's key.
type KeyInfo struct {
	// Recipients is empty if the stack has no key yet.
	Recipients []Recipient `json:"recipients"`
	// Retired counts the earlier keys that are kept for history.
	Retired int `json:"retiredKeys"`
	// PulumiReadable says that Pulumi can open the stack file's secrets too.
	PulumiReadable bool `json:"pulumiReadable"`
	// Warning is set when one keyring holds the only way in.
	Warning string `json:"warning,omitempty"`
}

// KeyInfo says who can open the stack's secrets. It opens nothing.
func (s *Stack) KeyInfo(ctx context.Context) (*KeyInfo, error) {
	open, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	keys, err := open.key.Keys()
	if err != nil {
		return nil, err
	}
	info := &KeyInfo{Recipients: []Recipient{}, Retired: len(keys.Retired), PulumiReadable: open.keys.PulumiReadable(), Warning: open.keyWarning()}
	for _, r := range keys.All() {
		info.Recipients = append(info.Recipients, Recipient{Name: r.Name, Address: r.Address})
	}
	return info, nil
}

func (o *session) keyWarning() string {
	if keys, err := o.key.Keys(); err != nil || !keys.OnlyOneIdentity() || o.workspace().ownEnv().Get("CAIRN_IDENTITY") != "" {
		return ""
	}
	return fmt.Sprintf("only one keyring can open the secrets of %s, and they would be lost with it. Add a teammate, a passphrase "+
		"or a key service with `cairn secrets add`, and keep a copy of your identity with `cairn secrets backup`", o)
}

// keyChange is one way to make a stack's next key.
type keyChange struct {
	kind, detail string
	next         func(*secrets.Access, *secrets.Key) (*secrets.Key, error)
	// rotates says that the data key changes, and not only who can open it.
	rotates bool
}

// AddRecipient lets one more recipient open the stack's secrets, those in history included.
func (s *Stack) AddRecipient(ctx context.Context, r Recipient, options EditOptions) error {
	added := secrets.Recipient{Name: r.Name, Address: r.Address}
	return s.changeKey(ctx, options, keyChange{
		kind: "secrets add", detail: "added " + added.String(),
		next: func(a *secrets.Access, k *secrets.Key) (*secrets.Key, error) { return a.Add(ctx, k, added) },
	})
}

// RemoveRecipient rotates the key without the recipient of that name or address, who can open nothing sealed afterwards.
func (s *Stack) RemoveRecipient(ctx context.Context, nameOrAddress string, options EditOptions) error {
	return s.changeKey(ctx, options, keyChange{
		kind: "secrets remove", detail: "removed " + nameOrAddress, rotates: true,
		next: func(a *secrets.Access, k *secrets.Key) (*secrets.Key, error) { return a.Remove(ctx, k, nameOrAddress) },
	})
}

// RotateKey seals state and config under a new random key, for the same recipients.
func (s *Stack) RotateKey(ctx context.Context, options EditOptions) error {
	return s.changeKey(ctx, options, keyChange{
		kind: "secrets rotate", rotates: true,
		next: func(a *secrets.Access, k *secrets.Key) (*secrets.Key, error) { return a.Rotate(ctx, k) },
	})
}

// ChangeSecretsProvider seals state and config under a new key that only the given provider opens: "default" for
// the operator's identity, or a Recipient's address. A new passphrase comes from CAIRN_NEW_PASSPHRASE or the operator.
func (s *Stack) ChangeSecretsProvider(ctx context.Context, provider string, options EditOptions) error {
	return s.changeKey(ctx, options, keyChange{
		kind: changeProviderKind, detail: provider, rotates: true,
		next: func(a *secrets.Access, k *secrets.Key) (*secrets.Key, error) { return a.Change(ctx, k, provider) },
	})
}

const changeProviderKind = "change-secrets-provider"

// changeKey writes the backend first and the stack file second, each in one step. A kill between them leaves the file
// with an earlier revision of the key, which every command copes with and the next secret that is set repairs.
func (s *Stack) changeKey(ctx context.Context, options EditOptions, how keyChange) error {
	c, err := s.begin(ctx, how.kind, options, nil)
	if err != nil {
		return err
	}
	defer c.release()
	c.update.Message = cmp.Or(options.Message, how.detail)
	if keys, err := c.key.Keys(); err == nil && keys.IsZero() && how.kind == changeProviderKind {
		if err := c.key.Make(how.detail); err != nil {
			return c.explain(err)
		}
		_, err := c.finish(ctx, nil)
		return err
	}
	// A config value that does not open must stop the change before anything has been written.
	if _, err := c.config(false); err != nil {
		return err
	}
	next, err := c.lock.Rekey(c.describe(nil), func(k *secrets.Key) (*secrets.Key, error) { return how.next(s.access(), k) })
	if err != nil {
		return c.explain(err)
	}
	err = s.editFile(func(file *project.StackFile) error {
		if how.rotates || !next.Keys().Supersedes(c.keys) {
			if err := resealConfig(file, next); err != nil {
				return err
			}
		}
		return file.SetAll(secrets.KeyFields(), next.Keys())
	})
	if err != nil {
		return fmt.Errorf("the backend has the new key, but the stack file could not be brought up to date: %w. Once that is fixed, run `cairn secrets rotate`", err)
	}
	return nil
}

func resealConfig(file *project.StackFile, key state.Crypter) (err error) {
	for _, name := range slices.Sorted(maps.Keys(file.Config)) {
		eachLeaf(nil, file.Config[name], func(at resource.Path, leaf resource.Value) {
			if leaf.Kind() != resource.KindSealed || err != nil {
				return
			}
			var plain []byte
			var sealed string
			if plain, err = key.Open(leaf.Ciphertext()); err == nil {
				sealed, err = key.Seal(plain)
			}
			if err == nil {
				err = file.SetConfig(name, at, resource.Sealed(sealed))
			}
		})
	}
	return err
}
