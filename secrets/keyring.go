package secrets

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"filippo.io/age"
	"github.com/gofrs/flock"
	"github.com/zalando/go-keyring"
)

// Keyring keeps small named secrets.
type Keyring interface {
	// Get returns "" only if it is certain that there is no such entry. A locked keyring is an error.
	Get(ctx context.Context, name string) (string, error)
	Set(ctx context.Context, name, secret string) error
}

const (
	keyringService = "cairn"
	// keyringPatience leaves a person time to answer the keyring's own unlock dialog.
	keyringPatience = 2 * time.Minute
)

type osKeyring struct{}

func (osKeyring) Get(ctx context.Context, name string) (string, error) {
	secret, err := callKeyring(ctx, func() (string, error) { return keyring.Get(keyringService, name) })
	if errors.Is(err, keyring.ErrNotFound) {
		return "", nil
	}
	return secret, err
}

func (osKeyring) Set(ctx context.Context, name, secret string) error {
	_, err := callKeyring(ctx, func() (string, error) { return "", keyring.Set(keyringService, name, secret) })
	return err
}

// callKeyring gives up on a call to the keyring after a time. The library has no way to cancel one.
func callKeyring(ctx context.Context, call func() (string, error)) (string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, keyringPatience, errors.New("it did not answer"))
	defer cancel()
	var secret string
	done := make(chan error, 1)
	go func() {
		err := keyringReachable()
		if err == nil {
			secret, err = call()
		}
		done <- err
	}()
	select {
	case err := <-done:
		return secret, err
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}

func keyringError(err error) error {
	return fmt.Errorf("the OS keyring is locked or missing (%w). "+
		"Unlock it, or where there is none set CAIRN_PASSPHRASE or CAIRN_IDENTITY", err)
}

// slot names the entry of the n-th identity. Each entry is written once, so no identity is ever overwritten.
func slot(n int) string {
	if n == 0 {
		return "identity"
	}
	return fmt.Sprintf("identity-%d", n+1)
}

func (a *Access) keyringIdentities(ctx context.Context) ([]*age.X25519Identity, error) {
	if a.inKeyring != nil {
		return a.inKeyring, nil
	}
	var identities []*age.X25519Identity
	for {
		name := slot(len(identities))
		text, err := a.options.Keyring.Get(ctx, name)
		if err != nil {
			return nil, keyringError(err)
		}
		if text == "" {
			a.inKeyring = identities
			return identities, nil
		}
		parsed, err := parseIdentities(text)
		if err != nil {
			return nil, fmt.Errorf("the keyring's entry %s/%s is damaged: %w", keyringService, name, err)
		}
		identities = append(identities, parsed[0])
	}
}

func (a *Access) ensureIdentity(ctx context.Context) ([]*age.X25519Identity, error) {
	if identities, err := a.keyringIdentities(ctx); err != nil || len(identities) > 0 {
		return identities, err
	}
	fresh, err := age.GenerateX25519Identity()
	if err != nil {
		return nil, err
	}
	err = a.addToKeyring(ctx, fresh, func(*age.X25519Identity) bool { return true })
	return a.inKeyring, err
}

// addToKeyring stores identity in the first free slot, unless an identity that will do is already there. A keyring
// has no create-if-absent, so a file lock keeps two processes from choosing one slot.
func (a *Access) addToKeyring(
	ctx context.Context, identity *age.X25519Identity, willDo func(*age.X25519Identity) bool,
) error {
	lock := flock.New(filepath.Join(os.TempDir(), fmt.Sprintf("cairn-keyring-%d.lock", os.Getuid())))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return fmt.Errorf("lock %s: %w", lock.Path(), err)
	}
	defer lock.Close()
	a.inKeyring = nil
	stored, err := a.keyringIdentities(ctx)
	if err != nil || slices.ContainsFunc(stored, willDo) {
		return err
	}
	if err := a.options.Keyring.Set(ctx, slot(len(stored)), identity.String()); err != nil {
		return keyringError(err)
	}
	// Read it back, since the library reports no error if the user dismisses the unlock dialog. A key wrapped for an
	// identity that was not stored could never be opened.
	a.inKeyring = nil
	if stored, err = a.keyringIdentities(ctx); err == nil && !slices.ContainsFunc(stored, willDo) {
		err = keyringError(errors.New("it did not keep the identity"))
	}
	return err
}

// Backup returns the keyring's identities as an age identity file.
func (a *Access) Backup(ctx context.Context) (string, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	identities, err := a.keyringIdentities(ctx)
	if err != nil {
		return "", err
	}
	if len(identities) == 0 {
		return "", errors.New("the keyring holds no identity yet; " +
			"one is made with the first secret, or by `cairn secrets public-key`")
	}
	var file strings.Builder
	for _, identity := range identities {
		fmt.Fprintf(&file, "# public key: %s\n%s\n", identity.Recipient(), identity)
	}
	return file.String(), nil
}

// Restore adds the identities of a backup to the keyring, beside any that are there, and returns their public keys.
func (a *Access) Restore(ctx context.Context, backup string) ([]string, error) {
	identities, err := parseIdentities(backup)
	if err != nil {
		return nil, fmt.Errorf("read the backup: %w", err)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	var public []string
	for _, identity := range identities {
		same := func(other *age.X25519Identity) bool { return other.String() == identity.String() }
		if err := a.addToKeyring(ctx, identity, same); err != nil {
			return public, err
		}
		public = append(public, identity.Recipient().String())
	}
	return public, nil
}
