package operation

import (
	"context"
	"maps"
	"sync/atomic"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/auto/internal/change"
	"github.com/cairn/cairn/engine/auto/internal/history"
	"github.com/cairn/cairn/engine/auto/internal/sinks"
	"github.com/cairn/cairn/engine/auto/internal/stackkey"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/language"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// bundleKeeper puts one deploy's program in history. The program's text may hold a secret, so it is sealed if the run
// has used any.
type bundleKeeper struct {
	lock *state.Lock
	key  *stackkey.Key
	// program is nil for a destroy, and for a program written in Go.
	program      language.Program
	secretConfig bool
	// madeSecret says that the program marked a value as secret.
	madeSecret atomic.Bool
}

func newBundleKeeper(c *change.Change, in *Inputs) *bundleKeeper {
	secretConfig := resource.Map(in.config).HasSecret()
	return &bundleKeeper{lock: c.Lock, key: c.Key, program: in.program, secretConfig: secretConfig}
}

// keep stores the bundle, and returns its name. The name is empty if the program has no bundle.
func (k *bundleKeeper) keep() (name string, err error) {
	data, exists := k.program.Bundle()
	if !exists {
		return "", nil
	}
	return k.lock.PutArtifact(data, k.key.Used() || k.madeSecret.Load() || k.secretConfig)
}

// keepEarly is keep for a record that names the bundle before the run has ended, as that of a dynamic resource does.
func (k *bundleKeeper) keepEarly() error {
	_, err := k.keep()
	return err
}

// record keeps the program, and says so in the update. It comes at the end of the run, because only then is it known
// whether the program made a secret. Finished says that the deploy reached every resource.
func (k *bundleKeeper) record(update *state.Update, runtime string, finished bool, events event.Sink) {
	update.Details = map[string]string{}
	maps.Copy(update.Details, k.program.HistoryDetails(finished))
	name, err := k.keep()
	switch {
	case err != nil:
		const warning = "the program was not kept in history, so this version cannot be rolled back to: "
		sinks.Warn(events, warning+err.Error())
	case name == "":
		update.Details[history.UnkeptProgram] = runtime
	default:
		update.Bundle = name
	}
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
