package auto

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/state/resource"
)

// ConfigEntry is one key of a stack's config.
type ConfigEntry struct {
	// Key has its namespace: "aws:region".
	Key string
	// Value is a string as it was typed, a list or a map. It is null for a key that is declared and not set.
	Value resource.Value
	// Secret says that the value holds a secret, or is declared to. Default says that it is the project file's.
	Secret, Default bool
	// Type, Description and Allowed come from the project file's declaration, if it has one.
	Type, Description string
	Allowed           []string
	// Origin names the environment and line that the value comes from, as in "prod:9 ← base:8 ← vault-secrets". It is
	// empty for a value of the stack file or the project file.
	Origin string
}

// replaceSecrets returns v with each outermost secret passed through f.
func replaceSecrets(v resource.Value, f func(resource.Value) (resource.Value, error)) (resource.Value, error) {
	if v.IsSecret() {
		return f(v)
	}
	var err error
	v = v.MapChildren(func(_ resource.Step, child resource.Value) resource.Value {
		if err == nil {
			child, err = replaceSecrets(child, f)
		}
		return child
	})
	return v, err
}

// openConfig opens the secrets in a value of the stack file, which seals raw text where state seals JSON.
func (o *session) openConfig(key string, v resource.Value) (resource.Value, error) {
	return replaceSecrets(v, func(secret resource.Value) (resource.Value, error) {
		if secret.Kind() != resource.KindSealed {
			return secret, nil
		}
		text, err := o.key.Config().Open(secret.Ciphertext())
		if err != nil {
			return secret, o.explain(fmt.Errorf("cannot open the secret %s: %w", key, err))
		}
		return resource.String(string(text)).AsSecret(), nil
	})
}

// sealConfig is the inverse of openConfig. A stack file seals only text, so a secret list or map is sealed leaf
// by leaf.
func (o *session) sealConfig(v resource.Value) (resource.Value, error) {
	return replaceSecrets(v, func(secret resource.Value) (resource.Value, error) {
		if secret.Len() > 0 {
			return o.sealConfig(secret.Reveal().MapChildren(func(_ resource.Step, child resource.Value) resource.Value {
				return child.AsSecret()
			}))
		}
		if secret.IsEmpty() {
			return secret.Reveal(), nil
		}
		ciphertext, err := o.key.Config().Seal([]byte(secret.Text()))
		return resource.Sealed(ciphertext), o.explain(err)
	})
}

// config returns what a program sees. With strict, a value that breaks its declaration is an error.
func (o *session) config(strict bool) (map[string]resource.Value, error) {
	opened := make(map[string]resource.Value, len(o.file.Config))
	for _, key := range slices.Sorted(maps.Keys(o.file.Config)) {
		var err error
		if opened[key], err = o.openConfig(key, o.file.Config[key]); err != nil {
			return nil, err
		}
	}
	opened, err := o.overEnvironments(opened, o.attached.revealed)
	if err != nil {
		return nil, err
	}
	resolved, err := o.Project.file.Resolve(o.file, opened)
	if !strict {
		err = nil
	}
	return resolved, err
}

// sealedConfig is config without the key.
func (o *session) sealedConfig() map[string]resource.Value {
	config, _ := o.overEnvironments(o.file.Config, o.attached.masked) // a run and ConfigWarnings report a fault
	resolved, _ := o.Project.file.Resolve(o.file, config)
	return resolved
}

// Config lists the stack's config by key, with the project's defaults and declarations. Without reveal it needs
// no key, and secrets are sealed.
func (s *Stack) Config(ctx context.Context, reveal bool) ([]ConfigEntry, error) {
	open, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	values, declared := open.sealedConfig(), s.Project.file.Declarations
	if reveal && resource.Map(values).HasSealed() {
		if values, err = open.config(false); err != nil {
			return nil, err
		}
		if err := s.noteReveal(ctx, "config"); err != nil {
			return nil, err
		}
	}
	keys := slices.AppendSeq(slices.Collect(maps.Keys(values)), maps.Keys(declared))
	slices.Sort(keys)
	var entries []ConfigEntry
	for _, key := range slices.Compact(keys) {
		v, d := values[key], declared[key]
		_, set := open.file.Config[key]
		origin := open.origin(key)
		set = set || origin != ""
		entries = append(entries, ConfigEntry{
			Key: key, Value: v, Secret: v.HasSecret() || d.Secret && !set, Default: !set && !v.IsNull(),
			Type: d.Type, Description: d.Description, Allowed: d.Allowed, Origin: origin,
		})
	}
	return entries, nil
}

// ConfigWarnings names the values in the stack file that Pulumi would read differently, and a fault in its
// environments.
func (s *Stack) ConfigWarnings(ctx context.Context) []string {
	open, err := s.open(ctx)
	if err != nil {
		return nil
	}
	if _, err := open.overEnvironments(nil, open.attached.masked); err != nil {
		return append(open.file.Warnings, "the stack's environments are left out: "+err.Error())
	}
	return open.file.Warnings
}

// lookup returns one value with its secrets opened. With nested, key is followed by a path.
func (s *Stack) lookup(ctx context.Context, key string, nested bool) (resource.Value, error) {
	full, path, err := s.Project.file.ParseKey(key, nested)
	if err != nil {
		return resource.Value{}, err
	}
	open, err := s.open(ctx)
	if err != nil {
		return resource.Value{}, err
	}
	values := open.sealedConfig()
	if _, fault := open.attached.masked(); fault != nil && values[full].IsNull() || holdsElsewhere(values[full]) {
		if values, err = open.config(false); err != nil {
			return resource.Value{}, err
		}
	}
	v, found := resource.Map(values).Get(append(resource.Keys(full), path...))
	if !found {
		return v, fmt.Errorf("configuration key %q not found for stack %s%s", key, s, didYouMean(full, slices.Collect(maps.Keys(values))))
	}
	return open.openConfig(full, v)
}

// GetConfig returns one value, with its secrets opened and still marked. With path, the key may lead into a list
// or map: "network.zones[0]".
func (s *Stack) GetConfig(ctx context.Context, key string, path bool) (resource.Value, error) {
	v, err := s.lookup(ctx, key, path)
	if err == nil && v.HasSecret() {
		err = s.noteReveal(ctx, "config "+key)
	}
	if err != nil {
		return resource.Value{}, err
	}
	return v, nil
}

// ConfigValue is a value to set.
type ConfigValue struct {
	// Key without a namespace gets the project's.
	Key, Value string
	// Secret seals the value. A key that the project declares secret is sealed anyway.
	Secret bool
	// Path says that Key may lead into a list or map. There true, false and whole numbers are not strings.
	Path bool
	// Data, unless it is null, is set in place of Value. It may be a list or map, and hold secrets.
	Data resource.Value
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
	// Sealing may make the key, which itself edits the file, so it comes first.
	settings := make([]setting, len(values))
	for i, value := range values {
		if settings[i], err = open.prepare(value); err != nil {
			return err
		}
	}
	return s.editFile(func(file *project.StackFile) error {
		for _, set := range settings {
			if err := file.SetConfig(set.key, set.path, set.value); err != nil {
				return err
			}
		}
		for _, set := range settings {
			if err := s.Project.file.Declarations[set.key].Check(file.Config[set.key]); err != nil {
				return fmt.Errorf("%s %w", set.key, err)
			}
		}
		return nil
	})
}

// setting is a ConfigValue as the stack file will hold it.
type setting struct {
	key   string
	path  resource.Path
	value resource.Value
}

func (o *session) prepare(given ConfigValue) (setting, error) {
	key, path, err := o.Project.file.ParseKey(given.Key, given.Path)
	if err != nil {
		return setting{}, err
	}
	declared, v := o.Project.file.Declarations[key], given.Data
	if v.IsNull() {
		if v = resource.String(given.Value); len(path) > 0 {
			v = project.Infer(given.Value)
		}
	}
	if err := project.CheckText(key, v); err != nil {
		return setting{}, err
	}
	v = v.SecretIf(given.Secret || declared.Secret)
	if err := declared.Check(v); err != nil && len(path) == 0 {
		return setting{}, fmt.Errorf("%s %w", key, err)
	}
	v, err = o.sealConfig(v)
	return setting{key: key, path: path, value: v}, err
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
		return giveUpKey(file, full)
	})
}

// CopyConfig copies one key to another stack, or every key that the stack file sets if key is "". Secrets are sealed
// again under the other stack's key.
func (s *Stack) CopyConfig(ctx context.Context, to *Stack, key string, path bool) error {
	keys := []string{key}
	if key == "" {
		file, err := s.loadFile()
		if err != nil {
			return err
		}
		keys, path = slices.Sorted(maps.Keys(file.Config)), false
	}
	values := make([]ConfigValue, len(keys))
	for i, key := range keys {
		v, err := s.lookup(ctx, key, path)
		if err != nil {
			return err
		}
		values[i] = ConfigValue{Key: strings.TrimPrefix(key, s.Project.Name+":"), Path: path, Data: v}
	}
	return to.SetConfig(ctx, values...)
}
