package state

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/cairn/cairn/secrets"
)

// KeyFile is the copy of a stack's wrapped keys that its stack file holds.
type KeyFile struct {
	Keys secrets.Keys
	// Save writes keys to the file. It may be nil.
	Save func(secrets.Keys) error
}

// Key is a stack's data key, opened or made when it is first needed. It is safe for concurrent use.
//
// The backend and the stack file each hold a copy. Where one is a later revision of the other, the later one
// seals. Where they are unrelated, as after a Pulumi stack file is copied in, each seals its own. Either opens.
type Key struct {
	stack *Stack
	ctx   context.Context
	used  atomic.Bool

	mu   sync.Mutex
	file KeyFile
	// stored is the backend's copy, and nil until it has been read.
	stored  *secrets.Keys
	sealing *secrets.Key
	opened  []*secrets.Key
}

// Key returns the stack's key without opening it. The context ends prompts and calls to key services.
func (s *Stack) Key(ctx context.Context, file KeyFile) *Key {
	if file.Save == nil {
		file.Save = func(secrets.Keys) error { return nil }
	}
	return &Key{stack: s, ctx: ctx, file: file}
}

// Used reports whether anything has been sealed or opened.
func (k *Key) Used() bool { return k.used.Load() }

// reset replaces the cached copy of the backend's keys when a lock is taken. Someone may have rotated them since they
// were read.
func (k *Key) reset(stored secrets.Keys) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.stored, k.sealing = &stored, nil
}

// Keys returns the wrapped form of the key that seals state. It is zero if the stack has none yet.
func (k *Key) Keys() (secrets.Keys, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	forState, _, err := k.copies()
	return forState, err
}

func (k *Key) copies() (forState, forFile secrets.Keys, err error) {
	if k.stored == nil {
		switch h, err := k.stack.readHead(afterInterrupt(k.ctx)); {
		case errors.Is(err, ErrNotFound):
			return k.file.Keys, k.file.Keys, nil
		case err != nil:
			return forState, forFile, err
		default:
			k.stored = &h.Keys
		}
	}
	forState, forFile = *k.stored, k.file.Keys
	if forFile.Supersedes(forState) {
		forState = forFile
	} else if forState.Supersedes(forFile) {
		forFile = forState
	}
	return forState, forFile, nil
}

func (k *Key) unwrap(keys secrets.Keys) (*secrets.Key, error) {
	for _, key := range k.opened {
		if key.Keys().Equal(keys) {
			return key, nil
		}
	}
	key, err := k.stack.store.options.Secrets.Open(k.ctx, keys)
	if err == nil {
		k.opened = append(k.opened, key)
	}
	return key, err
}

// Make gives the stack a key now, wrapped for the given provider, unless it has one. See secrets.Access.Create.
func (k *Key) Make(provider string) error {
	_, err := k.forState(provider)
	return err
}

// forState returns the key that seals state, once the backend holds it: nothing is ever stored without its key.
func (k *Key) forState(provider string) (*secrets.Key, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for k.sealing == nil {
		keys, _, err := k.copies()
		if err != nil {
			return nil, err
		}
		var key *secrets.Key
		if keys.IsZero() {
			key, err = k.stack.store.options.Secrets.Create(k.ctx, provider)
		} else {
			key, err = k.unwrap(keys)
		}
		if err == nil {
			err = k.publish(key.Keys())
		}
		if err != nil {
			return nil, err
		}
		if !k.stored.Equal(key.Keys()) {
			continue // another writer's key got there first
		}
		if keys.IsZero() {
			if err := k.saveToFile(key.Keys()); err != nil {
				return nil, err
			}
		}
		k.sealing = key
	}
	return k.sealing, nil
}

func (k *Key) publish(keys secrets.Keys) error {
	if k.stored != nil && k.stored.Equal(keys) {
		return nil
	}
	h, err := k.stack.swapHead(afterInterrupt(k.ctx), nil, func(h *head) error {
		if !keys.Supersedes(h.Keys) {
			return errUnchanged
		}
		h.Keys = keys
		return nil
	})
	if err != nil {
		return fmt.Errorf("store the stack's key: %w", err)
	}
	k.stored = &h.Keys
	return nil
}

func (k *Key) saveToFile(keys secrets.Keys) error {
	if keys.Equal(k.file.Keys) {
		return nil
	}
	if err := k.file.Save(keys); err != nil {
		return fmt.Errorf("save the key in the stack file: %w", err)
	}
	k.file.Keys = keys
	return nil
}

// Seal encrypts a value for state, history or a plan.
func (k *Key) Seal(plain []byte) (string, error) {
	key, err := k.forState("")
	if err != nil {
		return "", err
	}
	k.used.Store(true)
	return key.Seal(plain)
}

// Open decrypts a value from state, history or a plan.
func (k *Key) Open(sealed string) ([]byte, error) { return k.open(sealed, false) }

func (k *Key) open(sealed string, fileFirst bool) ([]byte, error) {
	k.used.Store(true)
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, key := range k.opened {
		if plain, err := key.Open(sealed); !errors.Is(err, secrets.ErrWrongKey) {
			return plain, err
		}
	}
	if len(k.opened) > 0 && k.sealing == nil {
		k.stored = nil // the value may be from after a rotation
	}
	first, second, err := k.copies()
	if err != nil {
		return nil, err
	}
	if fileFirst {
		first, second = second, first
	}
	plain, err := k.openWith(first, sealed)
	if err != nil && !second.Equal(first) {
		if plain, err := k.openWith(second, sealed); err == nil {
			return plain, nil
		}
	}
	return plain, err
}

func (k *Key) openWith(keys secrets.Keys, sealed string) ([]byte, error) {
	key, err := k.unwrap(keys)
	if err != nil {
		return nil, err
	}
	return key.Open(sealed)
}

// Config returns the Crypter for secrets in the stack file. Sealing a value also updates the file's copy of the keys.
func (k *Key) Config() Crypter { return configKey{k} }

type configKey struct{ key *Key }

func (c configKey) Open(sealed string) ([]byte, error) { return c.key.open(sealed, true) }

func (c configKey) Seal(plain []byte) (string, error) {
	k := c.key
	if keys, err := k.Keys(); err != nil {
		return "", err
	} else if keys.IsZero() {
		if err := k.Make(""); err != nil {
			return "", err
		}
	}
	k.used.Store(true)
	k.mu.Lock()
	defer k.mu.Unlock()
	_, keys, err := k.copies()
	if err != nil {
		return "", err
	}
	key, err := k.unwrap(keys)
	if err == nil {
		err = k.saveToFile(keys)
	}
	if err != nil {
		return "", err
	}
	return key.Seal(plain)
}

// Rekey replaces the stack's key with what change makes of it, and seals the state again, as one new version.
//
// The caller then writes the returned key, and the config sealed again under it, to the stack file. If it is killed
// before that, the file's copy is merely older, and the new key still opens what the file holds.
func (l *Lock) Rekey(u Update, change func(*secrets.Key) (*secrets.Key, error)) (*secrets.Key, error) {
	if err := l.Sync(); err != nil {
		return nil, err
	}
	current, err := l.key.forState("")
	if err != nil {
		return nil, err
	}
	if current, err = l.key.withFileKey(current); err != nil {
		return nil, err
	}
	snapshot, err := OpenSnapshot(l.journal.fold.Snapshot(), l.key)
	if err != nil {
		return nil, err
	}
	next, err := change(current)
	if err != nil {
		return nil, err
	}
	if _, err := l.commit(commit{snapshot: snapshot, update: u, key: next}); err != nil {
		return nil, err
	}
	l.key.reset(next.Keys())
	return next, nil
}

// withFileKey returns key, able also to open what the stack file's key sealed if the two are unrelated. The stack then
// needs only one key.
func (k *Key) withFileKey(key *secrets.Key) (*secrets.Key, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	_, forFile, err := k.copies()
	if err != nil || forFile.Equal(key.Keys()) {
		return key, err
	}
	fileKey, err := k.unwrap(forFile)
	if err != nil {
		return nil, fmt.Errorf("the stack file has a key of its own: %w", err)
	}
	return key.Retiring(fileKey), nil
}
