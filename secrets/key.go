package secrets

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Key is an opened data key, with those that it has retired. It never changes, and is safe for concurrent use.
type Key struct {
	wrapped Keys
	// ring holds the current data key, then the retired ones.
	ring []*dataKey
}

// Keys returns the key in the form that is stored.
func (k *Key) Keys() Keys { return k.wrapped }

// Seal encrypts one value. It never fails.
func (k *Key) Seal(plain []byte) (string, error) { return k.ring[0].seal(plain), nil }

// Open decrypts a value that this key, or one that it retired, has sealed.
func (k *Key) Open(sealed string) (plain []byte, err error) {
	for _, key := range k.ring {
		if plain, err = key.open(sealed); !errors.Is(err, ErrWrongKey) {
			break
		}
	}
	return plain, err
}

// Format keeps key material out of anything printed.
func (k *Key) Format(f fmt.State, _ rune) { _, _ = fmt.Fprint(f, "[key]") }

// Create makes a key. The provider is a recipient's address; "" and "default" mean the passphrase if one is set in
// the environment, and otherwise the operator's identity.
func (a *Access) Create(ctx context.Context, provider string) (*Key, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.create(ctx, provider, false)
}

func (a *Access) create(ctx context.Context, provider string, changing bool) (*Key, error) {
	recipient, err := a.firstRecipient(ctx, provider, changing)
	if err != nil {
		return nil, err
	}
	if recipient.Address != Passphrase {
		return a.soleKey(ctx, recipient)
	}
	passphrase, err := a.newPassphrase(ctx, changing)
	if err != nil {
		return nil, err
	}
	key, salt, err := a.sealWithPassphrase(passphrase, []byte(saltCheck))
	if err != nil {
		return nil, err
	}
	a.unwrapped[salt] = key
	return &Key{wrapped: Keys{Salt: salt}, ring: []*dataKey{key}}, nil
}

// firstRecipient resolves the default. When changing provider, a passphrase in the environment is there to open
// the old key, and says nothing of the new one.
func (a *Access) firstRecipient(ctx context.Context, provider string, changing bool) (Recipient, error) {
	if provider != "" && provider != "default" {
		return Recipient{Address: cleanAddress(provider)}, nil
	}
	if passphrase, err := a.passphraseFromEnv(); !changing && (err != nil || passphrase != "") {
		return Recipient{Address: Passphrase}, err
	}
	public, err := a.publicKey(ctx)
	return Recipient{Name: a.options.Name, Address: public}, err
}

// soleKey makes a key with one recipient. A key service may let the operator encrypt and not decrypt, so both are tried
// before the key is used.
func (a *Access) soleKey(ctx context.Context, r Recipient) (*Key, error) {
	key, err := a.randomKey(ctx, []Recipient{r})
	if err != nil || r.isAge() {
		return key, err
	}
	if _, err := a.unwrapByService(ctx, key.wrapped.Recipients[0]); err != nil {
		return nil, fmt.Errorf("%s wraps a key but will not unwrap it, which would lock you out: %w", r.Address, err)
	}
	return key, nil
}

func (a *Access) randomKey(ctx context.Context, recipients []Recipient) (*Key, error) {
	key, err := newDataKey(randomBytes(keySize))
	if err != nil {
		return nil, err
	}
	var keys Keys
	for _, r := range recipients {
		if r, err = a.wrap(ctx, key, r); err != nil {
			return nil, err
		}
		keys.Recipients = append(keys.Recipients, r)
	}
	keys.ID = keys.family()
	return &Key{wrapped: keys, ring: []*dataKey{key}}, nil
}

// Add returns the same data key, wrapped for one more recipient.
func (a *Access) Add(ctx context.Context, k *Key, r Recipient) (*Key, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	r = Recipient{Name: strings.TrimSpace(r.Name), Address: cleanAddress(r.Address)}
	for _, other := range k.wrapped.All() {
		if other.Address == r.Address || r.Name != "" && other.Name == r.Name {
			return nil, fmt.Errorf("%s is already a recipient", other)
		}
	}
	r, err := a.wrap(ctx, k.ring[0], r)
	if err != nil {
		return nil, err
	}
	keys := k.wrapped
	keys.ID, keys.Revision = keys.family(), keys.Revision+1
	keys.Recipients = append(slices.Clip(keys.Recipients), r)
	return &Key{wrapped: keys, ring: k.ring}, nil
}

// Remove rotates the key, leaving out the recipient with the given name or address.
func (a *Access) Remove(ctx context.Context, k *Key, nameOrAddress string) (*Key, error) {
	all := k.wrapped.All()
	kept := slices.DeleteFunc(slices.Clone(all), func(r Recipient) bool {
		return r.Address == cleanAddress(nameOrAddress) || r.Name != "" && r.Name == nameOrAddress
	})
	switch len(kept) {
	case len(all):
		return nil, fmt.Errorf("%s is not a recipient; the recipients are %s", quoted(nameOrAddress), listed(all))
	case 0:
		return nil, errors.New("the last recipient cannot be removed, since nobody could open the stack; add another first")
	}
	return a.rotate(ctx, k, kept)
}

// Rotate returns a new random data key for the same recipients, which still opens what k sealed.
func (a *Access) Rotate(ctx context.Context, k *Key) (*Key, error) {
	return a.rotate(ctx, k, k.wrapped.All())
}

func (a *Access) rotate(ctx context.Context, k *Key, recipients []Recipient) (*Key, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	next, err := a.randomKey(ctx, recipients)
	if err != nil {
		return nil, err
	}
	return next.succeeding(k), nil
}

// Change returns a new data key that only the given provider opens, and which still opens what k sealed. Here
// "default" is the operator's identity.
func (a *Access) Change(ctx context.Context, k *Key, provider string) (*Key, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	next, err := a.create(ctx, provider, true)
	if err != nil {
		return nil, err
	}
	return next.succeeding(k), nil
}

func (k *Key) succeeding(old *Key) *Key {
	next := k.Retiring(old)
	next.wrapped.ID, next.wrapped.Revision = old.wrapped.family(), old.wrapped.Revision+1
	return next
}

// Retiring returns k, able also to open whatever other opens.
func (k *Key) Retiring(other *Key) *Key {
	next := &Key{wrapped: k.wrapped, ring: slices.Clone(k.ring)}
	next.wrapped.Retired = slices.Clone(k.wrapped.Retired)
	for _, old := range other.ring {
		if !slices.ContainsFunc(next.ring, func(key *dataKey) bool { return bytes.Equal(key.raw, old.raw) }) {
			next.ring = append(next.ring, old)
			next.wrapped.Retired = append(next.wrapped.Retired, next.ring[0].seal(old.raw))
		}
	}
	return next
}

func listed(recipients []Recipient) string {
	names := make([]string, len(recipients))
	for i, r := range recipients {
		names[i] = r.String()
	}
	return strings.Join(names, ", ")
}
