package auto

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/auto/internal/history"
	"github.com/cairn/cairn/engine/auto/internal/lostfile"
	"github.com/cairn/cairn/engine/auto/internal/stackconfig"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/state/resource"
)

type (
	// ConfigEntry is one key of a stack's config, with its value and its declaration.
	ConfigEntry = stackconfig.Entry
	// ConfigValue is a value to set: a Key and a Value, which may be Secret.
	ConfigValue = stackconfig.Value
	// ConfigUse is an input that holds a config value.
	ConfigUse = stackconfig.Use
)

// Config lists the stack's config by key, with the project's defaults and declarations. Without reveal it needs
// no key, and secrets are sealed.
func (s *Stack) Config(ctx context.Context, reveal bool) ([]ConfigEntry, error) {
	open, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	values := open.config.Sealed()
	if reveal && resource.Map(values).HasSealed() {
		if values, err = open.config.Opened(); err != nil {
			return nil, err
		}
		if err := history.NoteReveal(ctx, open.stored, "config"); err != nil {
			return nil, err
		}
	}
	return open.config.Entries(values), nil
}

// ConfigWarnings names the values in the stack file that Pulumi would read differently, and a fault in its
// environments.
func (s *Stack) ConfigWarnings(ctx context.Context) []string {
	open, err := s.open(ctx)
	if err != nil {
		return nil
	}
	return open.config.Warnings()
}

// GetConfig returns one value, with its secrets opened and still marked. With path, the key may lead into a list
// or map: "network.zones[0]".
func (s *Stack) GetConfig(ctx context.Context, key string, path bool) (resource.Value, error) {
	open, err := s.open(ctx)
	if err != nil {
		return resource.Value{}, err
	}
	v, err := open.config.Get(key, path)
	if err == nil && v.HasSecret() {
		err = history.NoteReveal(ctx, open.stored, "config "+key)
	}
	if err != nil {
		return resource.Value{}, err
	}
	return v, nil
}

// SetConfig sets all of the values or none, and changes nothing else in the stack file.
func (s *Stack) SetConfig(ctx context.Context, values ...ConfigValue) error {
	if err := s.workspace().writable(); err != nil {
		return err
	}
	open, err := s.open(ctx)
	if err != nil {
		return err
	}
	write, err := open.config.PrepareSet(values)
	if err != nil {
		return err
	}
	return s.editFile(write)
}

// RemoveConfig removes a key, or with path a part of its value. One that is not set is no error.
func (s *Stack) RemoveConfig(key string, path bool) error {
	full, steps, err := s.Project.file.ParseKey(key, path)
	if err != nil {
		return err
	}
	return s.editFile(func(file *project.StackFile) error {
		if err := file.RemoveConfig(full, steps); err != nil || len(steps) > 0 {
			return err
		}
		return lostfile.Waive(file, full)
	})
}

// CopyConfig copies one key to another stack, or every key that the stack file sets if key is "". Secrets are sealed
// again under the other stack's key.
func (s *Stack) CopyConfig(ctx context.Context, to *Stack, key string, path bool) error {
	open, err := s.open(ctx)
	if err != nil {
		return err
	}
	keys := []string{key}
	if key == "" {
		keys = slices.Sorted(maps.Keys(open.file.Config))
		path = false
	}
	values := make([]ConfigValue, len(keys))
	for i, key := range keys {
		v, err := open.config.Get(key, path)
		if err != nil {
			return err
		}
		values[i] = ConfigValue{Key: strings.TrimPrefix(key, s.Project.Name+":"), Path: path, Data: v}
	}
	return to.SetConfig(ctx, values...)
}

// ConfigUses lists the recorded inputs and stack outputs that hold a key's value, whole or within longer text. It
// matches by value: what the program only computed from the key is not found.
func (s *Stack) ConfigUses(ctx context.Context, key string) ([]ConfigUse, error) {
	open, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	v, err := open.config.Get(key, false)
	if err != nil {
		return nil, err
	}
	snapshot, err := s.Snapshot(ctx)
	if err == nil && v.HasSecret() {
		snapshot, err = open.key.OpenSnapshot(snapshot)
	}
	if err != nil {
		return nil, err
	}
	return stackconfig.FindUses(v, snapshot.Records), nil
}

// Tags returns a stack's tags, which are its config's `pulumi:tags`. It needs no key, and a secret is masked.
func Tags(ctx context.Context, s *Stack) (map[string]string, error) {
	open, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	return open.config.Tags()
}
