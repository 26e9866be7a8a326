package secrets

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"filippo.io/age"
)

const identityPrefix = "AGE-SECRET-KEY-1"

// NewIdentity returns a new age identity, in the form that CAIRN_IDENTITY takes.
func NewIdentity() string {
	identity, err := age.GenerateX25519Identity()
	if err != nil {
		panic(err) // only if crypto/rand fails, which it does not
	}
	return identity.String()
}

// PublicKeyOf returns the public key of the first identity in text.
func PublicKeyOf(text string) (string, error) {
	identities, err := parseIdentities(text)
	if err != nil {
		return "", err
	}
	return identities[0].Recipient().String(), nil
}

// parseIdentities reads an age identity file. Its errors never quote the text.
func parseIdentities(text string) ([]*age.X25519Identity, error) {
	var identities []*age.X25519Identity
	for i, line := range strings.Split(withoutBOM(text), "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		identity, err := age.ParseX25519Identity(strings.ToUpper(line))
		if err != nil {
			return nil, fmt.Errorf("line %d is not an age identity (%s…)", i+1, identityPrefix)
		}
		identities = append(identities, identity)
	}
	if len(identities) == 0 {
		return nil, fmt.Errorf("there is no age identity (%s…) in it", identityPrefix)
	}
	return identities, nil
}

func (a *Access) identitiesFromEnv() ([]*age.X25519Identity, error) {
	text := a.options.Getenv("CAIRN_IDENTITY")
	if text == "" {
		return nil, nil
	}
	identities, err := parseIdentities(text)
	if err != nil {
		return nil, fmt.Errorf("CAIRN_IDENTITY: %w", err)
	}
	return identities, nil
}

// PublicKey returns the operator's public key: that of CAIRN_IDENTITY, or else of the keyring's identity, which is
// made if there is none.
func (a *Access) PublicKey(ctx context.Context) (string, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.publicKey(ctx)
}

func (a *Access) publicKey(ctx context.Context) (string, error) {
	identities, err := a.identitiesFromEnv()
	if err == nil && identities == nil {
		identities, err = a.ensureIdentity(ctx)
	}
	if err != nil {
		return "", fmt.Errorf("%w: %w", ErrNoKey, err)
	}
	return identities[0].Recipient().String(), nil
}

// existingPublicKey returns the operator's public key for a key that has no age recipient. It returns "" if the
// operator has no identity, and makes none.
func (a *Access) existingPublicKey(ctx context.Context, keys Keys) string {
	if slices.ContainsFunc(keys.Recipients, Recipient.isAge) {
		return ""
	}
	identities, err := a.identitiesFromEnv()
	if err == nil && identities == nil {
		identities, _ = a.keyringIdentities(ctx) // a keyring that cannot be read has no identity to suggest
	}
	if len(identities) == 0 {
		return ""
	}
	return identities[0].Recipient().String()
}

func (a *Access) byEnvIdentity(_ context.Context, keys Keys) (*dataKey, error) {
	if !slices.ContainsFunc(keys.Recipients, Recipient.isAge) {
		return nil, nil
	}
	identities, err := a.identitiesFromEnv()
	if identities == nil {
		return nil, err
	}
	return unwrapForAge(keys, identities, "CAIRN_IDENTITY")
}

// byKeyring unwraps a key with the keyring's identities. It does nothing if CAIRN_IDENTITY is set.
func (a *Access) byKeyring(ctx context.Context, keys Keys) (*dataKey, error) {
	if !slices.ContainsFunc(keys.Recipients, Recipient.isAge) || a.options.Getenv("CAIRN_IDENTITY") != "" {
		return nil, nil
	}
	identities, err := a.keyringIdentities(ctx)
	if err != nil {
		return nil, fmt.Errorf("%w. The key is wrapped for %s", err, listed(keys.All()))
	}
	if len(identities) == 0 {
		return nil, &notRecipientError{
			reason: "the keyring holds no identity. If you have a backup, run `cairn secrets restore`; " +
				"if not, run `cairn secrets public-key`",
			public: "PUBLIC-KEY",
		}
	}
	return unwrapForAge(keys, identities, "the keyring's identity")
}

func unwrapForAge(keys Keys, identities []*age.X25519Identity, source string) (*dataKey, error) {
	for _, identity := range identities {
		public := identity.Recipient().String()
		i := slices.IndexFunc(keys.Recipients, func(r Recipient) bool { return r.Address == public })
		if i < 0 {
			continue
		}
		var raw []byte
		wrapped := base64.NewDecoder(base64.StdEncoding, strings.NewReader(keys.Recipients[i].Wrapped))
		plain, err := age.Decrypt(wrapped, identity)
		if err == nil {
			raw, err = io.ReadAll(plain)
		}
		if err != nil {
			return nil, fmt.Errorf("the key wrapped for %s is damaged: %w", public, err)
		}
		return newDataKey(raw)
	}
	return nil, &notRecipientError{reason: source + " is not a recipient", public: identities[0].Recipient().String()}
}

// notRecipientError says that the operator is not among a key's recipients, and under which public key to be added.
type notRecipientError struct{ reason, public string }

func (e *notRecipientError) Error() string { return e.reason }

func wrapForAge(key *dataKey, public string) (string, error) {
	recipient, err := age.ParseX25519Recipient(public)
	if err != nil {
		return "", fmt.Errorf("%w; `cairn secrets public-key` prints a public key", err)
	}
	var wrapped bytes.Buffer
	w, err := age.Encrypt(&wrapped, recipient)
	if err != nil {
		return "", err
	}
	_, err = w.Write(key.raw)
	err = errors.Join(err, w.Close())
	return encode(wrapped.Bytes()), err
}
