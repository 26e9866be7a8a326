package auto

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/secrets"
	"github.com/cairn/cairn/state"
)

// session is a stack during one call: its file as it stood at the start, and its key, which opens on first use.
type session struct {
	*Stack
	file     *project.StackFile
	keys     secrets.Keys
	key      *state.Key
	attached attachment
}

func (s *Stack) open(ctx context.Context) (*session, error) {
	file, err := s.loadFile()
	if err != nil {
		return nil, err
	}
	o := &session{Stack: s, file: file, attached: s.attachment(ctx, file, s.access())}
	if err := file.DecodeAll(&o.keys); err != nil {
		return nil, err
	}
	o.key = s.stored().Key(ctx, state.KeyFile{Keys: o.keys, Save: s.saveKeys})
	return o, nil
}

// openWithState is open for a call that takes no lock. The state's secrets are sealed.
func (s *Stack) openWithState(ctx context.Context) (*session, *state.Snapshot, error) {
	open, err := s.open(ctx)
	if err != nil {
		return nil, nil, err
	}
	sealed, err := s.Snapshot(ctx)
	return open, sealed, err
}

func (s *Stack) saveKeys(keys secrets.Keys) error {
	return s.editFile(func(file *project.StackFile) error { return file.SetAll(secrets.KeyFields(), keys) })
}

// editFile reads, changes and writes the stack file under a lock, so that two edits at once both survive.
func (s *Stack) editFile(change func(*project.StackFile) error) error {
	if err := s.workspace().writable(); err != nil {
		return err
	}
	locks := filepath.Join(s.workspace().folders.Cache, "locks")
	if err := os.MkdirAll(locks, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(locks, digest(s.String())[:32]))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	file, err := s.loadFile()
	if err != nil {
		return err
	}
	// Some edits have no context. Every request has a deadline of its own.
	if err := editNotingLoss(context.Background(), s, file, change); err != nil {
		return err
	}
	return file.Save()
}

func (s *Stack) accessKey() accessKey { return accessKey{url: s.store.URL(), ref: s.ref()} }

func (s *Stack) access() *secrets.Access {
	w := s.workspace()
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.access[s.accessKey()] == nil {
		w.access[s.accessKey()] = w.askingAccess(s.String())
	}
	return w.access[s.accessKey()]
}

// askingAccess may ask the operator for the passphrase of subject.
func (w *Workspace) askingAccess(subject string) *secrets.Access {
	options := secrets.Options{Getenv: w.ownEnv().Get}
	if ask := w.options.Passphrase; ask != nil {
		options.Prompt = func(ctx context.Context, create bool) (string, error) {
			if !mayPrompt(ctx) {
				return "", errors.New("nobody was asked for the passphrase")
			}
			return ask(ctx, subject, create)
		}
	}
	return w.newAccess(options)
}

// newAccess completes the options that all of the workspace's stacks share.
func (w *Workspace) newAccess(options secrets.Options) *secrets.Access {
	options.Name, options.Services = w.user(), keyServices(w.ownEnv().Get)
	options.Log = w.options.Log
	return secrets.NewAccess(options)
}

// Unlock gives the stack's passphrase, in answer to a *KeyError. It is checked if the stack has a key, and
// remembered for as long as the Workspace is open.
func (s *Stack) Unlock(ctx context.Context, passphrase string) error {
	w := s.workspace()
	env := slices.Clone(w.ownEnv())
	access := w.newAccess(secrets.Options{Getenv: append(env, "CAIRN_PASSPHRASE="+passphrase).Get})
	open, err := s.open(ctx)
	if err != nil {
		return err
	}
	keys, err := open.key.Keys()
	if err == nil && !keys.IsZero() {
		_, err = access.Open(ctx, keys)
	}
	if err != nil {
		return open.explain(err)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.access[s.accessKey()] = access
	return nil
}

// explain turns the errors of state and secrets into this package's.
func (o *session) explain(err error) error {
	if _, done := errors.AsType[*KeyError](err); !done && errors.Is(err, secrets.ErrNoKey) {
		keys, _ := o.key.Keys()
		byPassphrase := slices.ContainsFunc(keys.All(), func(r secrets.Recipient) bool { return r.Address == secrets.Passphrase })
		return &KeyError{Stack: o.String(), NeedsPassphrase: keys.IsZero() || byPassphrase, New: keys.IsZero(), Err: err}
	}
	return o.Stack.explain(err)
}

func (s *Stack) openSnapshot(ctx context.Context, sealed *state.Snapshot) (*state.Snapshot, error) {
	open, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	snapshot, err := state.OpenSnapshot(sealed, open.key)
	return snapshot, open.explain(err)
}
