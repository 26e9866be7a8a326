// Package stackconfig works out a stack's config: the values of its file, over those of its environments, over the
// project's defaults.
package stackconfig

import (
	"fmt"
	"maps"
	"slices"

	"github.com/cairn/cairn/engine/auto/internal/digest"
	"github.com/cairn/cairn/engine/auto/internal/failure"
	"github.com/cairn/cairn/engine/auto/internal/stackkey"
	"github.com/cairn/cairn/engine/auto/internal/walk"
	"github.com/cairn/cairn/engine/environment"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/state/resource"
)

// Config is a stack's config during one call.
type Config struct {
	project      *project.Project
	file         *project.StackFile
	key          *stackkey.Key
	environments Environments
}

// New opens no key and reads no environment.
func New(p *project.Project, file *project.StackFile, key *stackkey.Key, environments Environments) *Config {
	return &Config{project: p, file: file, key: key, environments: environments}
}

// ForProgram returns what a program sees, with secrets opened. A value that breaks its declaration is an error.
func (c *Config) ForProgram() (map[string]resource.Value, error) {
	opened, err := c.openAll()
	if err != nil {
		return nil, err
	}
	return c.project.Resolve(c.file, opened)
}

// Opened is ForProgram for a caller that runs no program, and that a missing or mistyped value must not stop.
func (c *Config) Opened() (map[string]resource.Value, error) {
	opened, err := c.openAll()
	if err != nil {
		return nil, err
	}
	resolved, _ := c.project.Resolve(c.file, opened)
	return resolved, nil
}

func (c *Config) openAll() (map[string]resource.Value, error) {
	opened := make(map[string]resource.Value, len(c.file.Config))
	for _, key := range slices.Sorted(maps.Keys(c.file.Config)) {
		var err error
		if opened[key], err = c.OpenValue(key, c.file.Config[key]); err != nil {
			return nil, err
		}
	}
	attached, err := c.RevealEnvironments()
	if err != nil {
		return nil, err
	}
	return Overlay(c.project, attached, opened)
}

// RevealEnvironments returns the stack's environments with their secrets, or nil if it has none.
func (c *Config) RevealEnvironments() (*environment.Opened, error) {
	attached, err := c.environments.Revealed()
	return attached, c.key.Explain(err)
}

// Sealed is Opened without the key. Environments that cannot be read are left out, which a run and Warnings report.
func (c *Config) Sealed() map[string]resource.Value {
	values, _ := c.overMaskedEnvironments()
	resolved, _ := c.project.Resolve(c.file, values)
	return resolved
}

// overMaskedEnvironments returns the stack file's own values beside an error.
func (c *Config) overMaskedEnvironments() (map[string]resource.Value, error) {
	attached, err := c.environments.Masked()
	if err != nil {
		return c.file.Config, err
	}
	return Overlay(c.project, attached, c.file.Config)
}

// Digest identifies the config as it is stored. A secret counts by its ciphertext, so none can be guessed from it.
func (c *Config) Digest() string {
	stored := walk.MapSecrets(resource.Map(c.Sealed()), func(secret resource.Value) resource.Value {
		return resource.Map(map[string]resource.Value{"secure": resource.String(secret.Ciphertext() + secret.Text())})
	})
	return digest.Of(stored.String())
}

// OpenValue opens the secrets in the value of a key. A stack file seals raw text, where state seals JSON.
func (c *Config) OpenValue(key string, v resource.Value) (resource.Value, error) {
	return walk.ReplaceSecrets(v, func(secret resource.Value) (resource.Value, error) {
		if secret.Kind() != resource.KindSealed {
			return secret, nil
		}
		text, err := c.key.Config().Open(secret.Ciphertext())
		if err != nil {
			return secret, c.key.Explain(fmt.Errorf("cannot open the secret %s: %w", key, err))
		}
		return resource.String(string(text)).AsSecret(), nil
	})
}

// Get returns one value with its secrets opened. With nested, key is followed by a path: "network.zones[0]".
func (c *Config) Get(key string, nested bool) (resource.Value, error) {
	full, path, err := c.project.ParseKey(key, nested)
	if err != nil {
		return resource.Value{}, err
	}
	values := c.Sealed()
	_, unreadable := c.environments.Masked()
	if unreadable != nil && values[full].IsNull() || holdsEnvironmentSecret(values[full]) {
		if values, err = c.Opened(); err != nil {
			return resource.Value{}, err
		}
	}
	v, found := resource.Map(values).Get(append(resource.Keys(full), path...))
	if !found {
		hint := failure.DidYouMean(full, slices.Collect(maps.Keys(values)))
		return v, fmt.Errorf("configuration key %q not found for stack %s%s", key, c.key.Stack, hint)
	}
	return c.OpenValue(full, v)
}

// Entry is one key of a stack's config.
type Entry struct {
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

// Entries lists values, from Sealed or Opened, together with the keys that are only declared.
func (c *Config) Entries(values map[string]resource.Value) []Entry {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(values)), maps.Keys(c.project.Declarations))
	slices.Sort(keys)
	var entries []Entry
	for _, key := range slices.Compact(keys) {
		v, declared := values[key], c.project.Declarations[key]
		_, inFile := c.file.Config[key]
		origin := c.Origin(key)
		set := inFile || origin != ""
		entries = append(entries, Entry{
			Key: key, Value: v, Origin: origin,
			Secret: v.HasSecret() || declared.Secret && !set, Default: !set && !v.IsNull(),
			Type: declared.Type, Description: declared.Description, Allowed: declared.Allowed,
		})
	}
	return entries
}

// Origin says which environment sets a key, given with its namespace. It is empty if none does, or the stack file does.
func (c *Config) Origin(full string) string {
	attached, _ := c.environments.Masked() // Warnings reports a fault
	_, inFile := c.file.Config[full]
	if inFile || attached == nil {
		return ""
	}
	for key := range attached.Values.Field(environment.ConfigKey).Fields() {
		if same, _ := c.project.FullKey(key); same == full {
			return attached.Origin(resource.Keys(environment.ConfigKey, key)).String()
		}
	}
	return ""
}

// Warnings names the values in the stack file that Pulumi would read differently, and a fault in its environments.
func (c *Config) Warnings() []string {
	if _, err := c.overMaskedEnvironments(); err != nil {
		return append(c.file.Warnings, "the stack's environments are left out: "+err.Error())
	}
	return c.file.Warnings
}

// RunWarnings names what the project's and the stack's files say, and a run does not obey or reads unlike Pulumi.
func (c *Config) RunWarnings() []string {
	values := c.Sealed()
	warnings := append(c.project.Warnings(c.file, values), c.file.Warnings...)
	if _, err := tagsOf(values); err != nil {
		at := &project.FileError{Message: "the stack has no tags: " + err.Error()}
		at.Path, at.Line = c.project.Origin(c.file, project.TagsKey)
		warnings = append(warnings, at.Error())
	}
	return warnings
}

// Tags returns `pulumi:tags`. It needs no key, and a secret is masked.
func (c *Config) Tags() (map[string]string, error) { return tagsOf(c.Sealed()) }

func tagsOf(values map[string]resource.Value) (map[string]string, error) {
	listed := values[project.TagsKey]
	if parsed, isJSON := listed.Document(); isJSON && !listed.IsSecret() {
		listed = parsed
	}
	tags := map[string]string{}
	if listed.IsNull() {
		return tags, nil
	}
	if listed.Kind() != resource.KindMap || listed.IsSecret() {
		return tags, fmt.Errorf("%s must map each tag's name to its value, "+
			"as `cairn config set --path %[1]s.NAME VALUE` does", project.TagsKey)
	}
	for name, v := range listed.Fields() {
		tags[name] = v.Text()
		if v.HasSecret() {
			tags[name] = resource.SecretText
		}
	}
	return tags, nil
}
