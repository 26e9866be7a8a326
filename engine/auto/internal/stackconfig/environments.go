package stackconfig

import (
	"context"
	"maps"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/cairn/cairn/engine/auto/internal/walk"
	"github.com/cairn/cairn/engine/environment"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/state/resource"
)

// EnvironmentKey is where a stack file lists its environments.
const EnvironmentKey = "environment"

// Environments is what a stack's environments give it during one call. Each function does its work once, when it is
// first called, and returns nil if the stack has no environment.
type Environments struct {
	// Masked needs no key and calls no source of secrets. Each secret is unknown.
	Masked func() (*environment.Opened, error)
	// Revealed has the secrets.
	Revealed func() (*environment.Opened, error)
}

// Attach returns the environments that a stack file lists. Store is called only if it lists some.
func Attach(ctx context.Context, file *project.StackFile, store func() *environment.Store) Environments {
	open := func(reveal bool) (*environment.Opened, error) {
		var listed yaml.Node
		if err := file.Decode(EnvironmentKey, &listed); err != nil || listed.IsZero() {
			return nil, err
		}
		return store().Attach(ctx, file.Path(), &listed, reveal)
	}
	return Environments{
		Masked:   sync.OnceValues(func() (*environment.Opened, error) { return open(false) }),
		Revealed: sync.OnceValues(func() (*environment.Opened, error) { return open(true) }),
	}
}

// Overlay lays a stack file's own config over that of its environments, which may be nil. Beside an error it returns
// own.
func Overlay(
	p *project.Project, attached *environment.Opened, own map[string]resource.Value,
) (map[string]resource.Value, error) {
	if attached == nil {
		return own, nil
	}
	base := map[string]resource.Value{}
	for key, v := range attached.Values.Field(environment.ConfigKey).Fields() {
		full, err := p.FullKey(key)
		if err != nil {
			return own, err
		}
		if kind := v.Kind(); kind == resource.KindBool || kind == resource.KindNumber {
			v = resource.String(v.Text()).SecretIf(v.IsSecret())
		}
		if v.HasUnknown() {
			v = walk.MapSecrets(v, func(resource.Value) resource.Value { return environmentSecret() })
		}
		if !v.IsNull() {
			base[full] = v
		}
	}
	return maps.Collect(environment.Merge(resource.Map(base), resource.Map(own)).Fields()), nil
}

// environmentSecret stands, in config that has not been opened, for a secret that an environment holds.
func environmentSecret() resource.Value { return resource.Sealed("") }

func holdsEnvironmentSecret(v resource.Value) bool {
	found := false
	walk.MapSecrets(v, func(secret resource.Value) resource.Value {
		found = found || secret.Identical(environmentSecret())
		return secret
	})
	return found
}
