package secrets

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"filippo.io/age"
)

// ErrNoKey means that a data key cannot be opened or made. The error that wraps it says why, and what to do.
var ErrNoKey = errors.New("no key for these secrets")

// Options says where the operator's credentials are.
type Options struct {
	// Getenv reads the environment. If it is nil, nothing is set.
	Getenv func(string) string
	// Prompt asks for a passphrase, twice if confirm is set. It is nil where nobody can be asked.
	Prompt func(ctx context.Context, confirm bool) (string, error)
	// Keyring holds the operator's identities. If it is nil, the OS keyring does.
	Keyring Keyring
	// Services maps a URL scheme to its key service.
	Services map[string]Service
	// Name labels the operator's identity among the recipients of a new key.
	Name string
	// Log, if set, gets each attempt to unwrap a key at the debug level.
	Log *slog.Logger
}

// Service wraps data keys under a key that never leaves it, such as a cloud KMS.
type Service interface {
	Wrap(ctx context.Context, key *url.URL, plain []byte) ([]byte, error)
	Unwrap(ctx context.Context, key *url.URL, wrapped []byte) ([]byte, error)
}

// Access opens and makes keys with the operator's credentials. It does nothing until asked, and unwraps each key
// once. It is safe for concurrent use.
type Access struct {
	options Options

	// mu is held across prompts and calls to services, so that concurrent users share one of each.
	mu sync.Mutex
	// unwrapped is by Recipient.Wrapped or Keys.Salt, and derived by salt and passphrase.
	unwrapped, derived map[string]*dataKey
	inKeyring          []*age.X25519Identity
	typed              string
}

// NewAccess returns an Access that has opened nothing yet.
func NewAccess(options Options) *Access {
	if options.Getenv == nil {
		options.Getenv = func(string) string { return "" }
	}
	if options.Keyring == nil {
		options.Keyring = osKeyring{}
	}
	if options.Log == nil {
		options.Log = slog.New(slog.DiscardHandler)
	}
	return &Access{options: options, unwrapped: map[string]*dataKey{}, derived: map[string]*dataKey{}}
}

// Open unwraps a stack's key.
func (a *Access) Open(ctx context.Context, keys Keys) (*Key, error) {
	return a.OpenSharedBy(ctx, keys, "cairn secrets add")
}

// OpenSharedBy is Open for a key whose recipients are managed by another command, which the error for an outsider
// names.
func (a *Access) OpenSharedBy(ctx context.Context, keys Keys, command string) (*Key, error) {
	if keys.IsZero() {
		return nil, fmt.Errorf("%w: neither the stack file nor the backend holds one; "+
			"restore the stack file that the secret was sealed with", ErrNoKey)
	}
	if err := keys.checkFormat(); err != nil {
		return nil, err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	current, err := a.unwrap(ctx, keys, command)
	if err != nil {
		return nil, err
	}
	key := &Key{wrapped: keys, ring: []*dataKey{current}}
	for _, sealed := range keys.Retired {
		// Pulumi may have changed the passphrase and left these behind. What they sealed then fails on its own.
		if old, err := openDataKey(current, sealed); err == nil {
			key.ring = append(key.ring, old)
		}
	}
	return key, nil
}

func openDataKey(under *dataKey, sealed string) (*dataKey, error) {
	raw, err := under.open(sealed)
	if err != nil {
		return nil, err
	}
	return newDataKey(raw)
}

// unwrapper is one means of unwrapping a data key.
type unwrapper struct {
	name string
	// try returns the key if it can. If it does not apply to these recipients it returns nothing at all.
	try func(context.Context, Keys) (*dataKey, error)
}

func (a *Access) unwrappers() []unwrapper {
	return []unwrapper{
		{"CAIRN_IDENTITY", a.byEnvIdentity},
		{"a passphrase in the environment", a.byKnownPassphrase},
		{"the keyring", a.byKeyring},
		{"a key service", a.byService},
		{"a typed passphrase", a.byAskedPassphrase},
	}
}

// unwrap tries what is quick and silent before what needs a network or a person.
func (a *Access) unwrap(ctx context.Context, keys Keys, shareCommand string) (*dataKey, error) {
	id := keys.All()[0].Wrapped
	if key := a.unwrapped[id]; key != nil {
		return key, nil
	}
	var reasons []string
	toldHowToJoin := false
	for _, unwrapper := range a.unwrappers() {
		began := time.Now()
		key, err := unwrapper.try(ctx, keys)
		if key != nil || err != nil {
			a.options.Log.Debug("key unwrap", "with", unwrapper.name, "took", time.Since(began), "error", err)
		}
		if key != nil {
			a.unwrapped[id] = key
			return key, nil
		}
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if stranger, ok := errors.AsType[*notRecipientError](err); ok {
			err = fmt.Errorf("%w. Ask one of %s to run `%s %s`", err, listed(keys.All()), shareCommand, stranger.public)
			toldHowToJoin = true
		}
		if err != nil {
			reasons = append(reasons, err.Error())
		}
	}
	// A key with only a passphrase or a key service can be shared with an identity too.
	if !toldHowToJoin {
		if public := a.existingPublicKey(ctx, keys); public != "" {
			reasons = append(reasons, fmt.Sprintf("or ask someone who can open the secrets to run `%s %s`, "+
				"which adds your identity",
				shareCommand, public))
		}
	}
	return nil, fmt.Errorf("%w: %s", ErrNoKey, strings.Join(reasons, "; "))
}

func (a *Access) byService(ctx context.Context, keys Keys) (*dataKey, error) {
	var failures []error
	for _, r := range keys.All() {
		if r.isAge() || r.Address == Passphrase {
			continue
		}
		key, err := a.unwrapByService(ctx, r)
		if err == nil {
			return key, nil
		}
		failures = append(failures, fmt.Errorf("%s: %w", r.Address, err))
	}
	return nil, errors.Join(failures...)
}

func (a *Access) unwrapByService(ctx context.Context, r Recipient) (*dataKey, error) {
	service, address, err := a.service(r.Address)
	if err != nil {
		return nil, err
	}
	wrapped, err := base64.StdEncoding.DecodeString(r.Wrapped)
	if err != nil {
		return nil, fmt.Errorf("the wrapped key is damaged: %w", err)
	}
	raw, err := service.Unwrap(ctx, address, wrapped)
	if err != nil {
		return nil, err
	}
	return newDataKey(raw)
}

func (a *Access) service(address string) (Service, *url.URL, error) {
	if parsed, err := url.Parse(address); err == nil && a.options.Services[parsed.Scheme] != nil {
		return timedService{a.options.Services[parsed.Scheme]}, parsed, nil
	}
	known := []string{"an age public key (age1…)", Passphrase}
	for _, scheme := range slices.Sorted(maps.Keys(a.options.Services)) {
		known = append(known, scheme+"://…")
	}
	return nil, nil, fmt.Errorf("%s is not a recipient; expected one of: %s",
		quoted(address), strings.Join(known, ", "))
}

// wrap returns r with key wrapped for it. If r already wraps a key, it is being rotated.
func (a *Access) wrap(ctx context.Context, key *dataKey, r Recipient) (Recipient, error) {
	var err error
	switch {
	case r.isAge():
		r.Wrapped, err = wrapForAge(key, r.Address)
	case r.Address == Passphrase:
		r.Wrapped, err = a.wrapForPassphrase(ctx, key, r.Wrapped)
	default:
		r.Wrapped, err = a.wrapByService(ctx, key, r.Address)
	}
	if err == nil {
		a.unwrapped[r.Wrapped] = key
	}
	return r, err
}

func (a *Access) wrapByService(ctx context.Context, key *dataKey, address string) (string, error) {
	service, parsed, err := a.service(address)
	if err != nil {
		return "", err
	}
	wrapped, err := service.Wrap(ctx, parsed, key.raw)
	if err != nil {
		return "", fmt.Errorf("wrap the data key with %s: %w", address, err)
	}
	return encode(wrapped), nil
}
