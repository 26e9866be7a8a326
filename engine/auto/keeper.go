package auto

import (
	"context"
	"sync/atomic"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/language"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// unkeptDetail marks an update whose program had no bundle for history to keep. Its value is the program's runtime.
const unkeptDetail = "unkeptProgram"

// bundleKeeper puts one deploy's program in history. The program's text may hold a secret, so it is sealed if the run
// has had to do with any.
type bundleKeeper struct {
	lock *state.Lock
	key  *state.Key
	// program is nil for a destroy, and for a program written in Go.
	program      language.Program
	secretConfig bool
	// madeSecret says that the program marked a value as secret.
	madeSecret atomic.Bool
}

// keep stores the bundle, and returns its name. The name is empty if the program has no bundle.
func (k *bundleKeeper) keep() (name string, err error) {
	data, exists := k.program.Bundle()
	if !exists {
		return "", nil
	}
	return k.lock.PutArtifact(data, k.key.Used() || k.madeSecret.Load() || k.secretConfig)
}

// keepEarly is keep for a record that needs the bundle before the run has ended.
func (k *bundleKeeper) keepEarly() error {
	_, err := k.keep()
	return err
}

// watch returns a program that tells the keeper when it makes a secret.
func (k *bundleKeeper) watch(program engine.Program) engine.Program {
	return engine.Func(func(ctx context.Context, m engine.Monitor) error {
		return program.Run(ctx, secretWatcher{m, &k.madeSecret})
	})
}

type secretWatcher struct {
	engine.Monitor
	madeSecret *atomic.Bool
}

func (w secretWatcher) MarkSecret(v resource.Value) {
	w.madeSecret.Store(true)
	w.Monitor.MarkSecret(v)
}
