package secrets

import (
	"context"
	"crypto/pbkdf2"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// These are Pulumi's, so that each tool opens the other's stack files.
const (
	passphraseRounds = 1_000_000
	saltSize         = 8
	saltCheck        = "pulumi"
)

var (
	errWrongPassphrase = errors.New("the passphrase is incorrect")
	errNoPassphrase    = errors.New("a passphrase is needed: set CAIRN_PASSPHRASE or CAIRN_PASSPHRASE_FILE")
)

func (a *Access) passphraseFromEnv() (string, error) {
	for _, name := range []string{"CAIRN_PASSPHRASE", "PULUMI_CONFIG_PASSPHRASE"} {
		if passphrase := a.options.Getenv(name); passphrase != "" {
			return passphrase, nil
		}
		if path := a.options.Getenv(name + "_FILE"); path != "" {
			text, err := os.ReadFile(path)
			if err != nil {
				return "", fmt.Errorf("read %s_FILE: %w", name, err)
			}
			return strings.TrimSpace(withoutBOM(string(text))), nil
		}
	}
	return "", nil
}

// withoutBOM also decodes UTF-16, in which PowerShell saves what it redirects.
func withoutBOM(text string) string {
	text, _, _ = transform.String(unicode.BOMOverride(transform.Nop), text) // the decoders replace what they cannot read
	return text
}

// newPassphrase finds the passphrase for something about to be sealed. When changing keys, the one in
// CAIRN_PASSPHRASE may be the old one, so it is the last resort.
func (a *Access) newPassphrase(ctx context.Context, changing bool) (string, error) {
	if passphrase := a.options.Getenv("CAIRN_NEW_PASSPHRASE"); changing && passphrase != "" {
		return passphrase, nil
	}
	passphrase, err := a.passphraseFromEnv()
	if a.options.Prompt != nil && err == nil && (changing || passphrase == "") {
		passphrase, err = a.options.Prompt(ctx, true)
		a.typed = passphrase
	}
	if err == nil && passphrase == "" {
		err = fmt.Errorf("%w: %w", ErrNoKey, errNoPassphrase)
	}
	return passphrase, err
}

func (a *Access) derive(passphrase string, salt []byte) (*dataKey, error) {
	id := encode(salt) + ":" + passphrase
	if key := a.derived[id]; key != nil {
		return key, nil
	}
	raw, err := pbkdf2.Key(sha256.New, passphrase, salt, passphraseRounds, keySize)
	if err != nil {
		return nil, err
	}
	key, err := newDataKey(raw)
	a.derived[id] = key
	return key, err
}

// sealWithPassphrase returns the derived key, and v1:<salt>:<sealed>.
func (a *Access) sealWithPassphrase(passphrase string, plain []byte) (*dataKey, string, error) {
	salt := randomBytes(saltSize)
	key, err := a.derive(passphrase, salt)
	if err != nil {
		return nil, "", err
	}
	return key, formatV1 + encode(salt) + ":" + key.seal(plain), nil
}

// openWithPassphrase opens either form: a salt, whose derived key is the data key, or a wrapped random key.
func (a *Access) openWithPassphrase(passphrase, wrapped string) (*dataKey, error) {
	salt, sealed, err := cutV1(wrapped)
	if err != nil {
		return nil, fmt.Errorf("the stack's salt: %w", err)
	}
	derived, err := a.derive(passphrase, salt)
	if err != nil {
		return nil, err
	}
	switch plain, err := derived.open(sealed); {
	case errors.Is(err, ErrWrongKey):
		return nil, errWrongPassphrase
	case err != nil:
		return nil, fmt.Errorf("the stack's salt: %w", err)
	case string(plain) == saltCheck:
		return derived, nil
	default:
		return newDataKey(plain)
	}
}

func passphraseWrapped(keys Keys) string {
	all := keys.All()
	if i := slices.IndexFunc(all, func(r Recipient) bool { return r.Address == Passphrase }); i >= 0 {
		return all[i].Wrapped
	}
	return ""
}

func (a *Access) byKnownPassphrase(_ context.Context, keys Keys) (*dataKey, error) {
	wrapped := passphraseWrapped(keys)
	if wrapped == "" {
		return nil, nil
	}
	passphrase, err := a.passphraseFromEnv()
	if err != nil || passphrase == "" {
		return nil, err
	}
	key, err := a.openWithPassphrase(passphrase, wrapped)
	if errors.Is(err, errWrongPassphrase) {
		err = fmt.Errorf("%w; check CAIRN_PASSPHRASE or PULUMI_CONFIG_PASSPHRASE", err)
	}
	return key, err
}

func (a *Access) byAskedPassphrase(ctx context.Context, keys Keys) (*dataKey, error) {
	wrapped := passphraseWrapped(keys)
	if known, err := a.passphraseFromEnv(); wrapped == "" || known != "" || err != nil {
		return nil, nil
	}
	_, key, err := a.askPassphrase(ctx, wrapped)
	return key, err
}

// askPassphrase first tries the last one typed, which to begin with is empty. Pulumi allows an empty passphrase.
func (a *Access) askPassphrase(ctx context.Context, wrapped string) (string, *dataKey, error) {
	if key, err := a.openWithPassphrase(a.typed, wrapped); !errors.Is(err, errWrongPassphrase) {
		return a.typed, key, err
	}
	if a.options.Prompt == nil {
		return "", nil, errNoPassphrase
	}
	passphrase, err := a.options.Prompt(ctx, false)
	if err != nil {
		return "", nil, err
	}
	key, err := a.openWithPassphrase(passphrase, wrapped)
	if err == nil {
		a.typed = passphrase
	}
	return passphrase, key, err
}

func (a *Access) wrapForPassphrase(ctx context.Context, key *dataKey, previous string) (string, error) {
	var passphrase string
	var err error
	if previous == "" {
		passphrase, err = a.newPassphrase(ctx, true)
	} else if passphrase, err = a.checkedPassphrase(ctx, previous); err != nil {
		err = fmt.Errorf("the new key must be wrapped for the stack's passphrase too: %w", err)
	}
	if err != nil {
		return "", err
	}
	_, wrapped, err := a.sealWithPassphrase(passphrase, key.raw)
	return wrapped, err
}

// checkedPassphrase returns the passphrase once it has opened the present key. Otherwise a typing mistake during a
// rotation would become the new passphrase.
func (a *Access) checkedPassphrase(ctx context.Context, wrapped string) (string, error) {
	passphrase, err := a.passphraseFromEnv()
	switch {
	case err != nil:
	case passphrase == "":
		passphrase, _, err = a.askPassphrase(ctx, wrapped)
	default:
		_, err = a.openWithPassphrase(passphrase, wrapped)
	}
	return passphrase, err
}
