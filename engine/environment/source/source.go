// Package source reads an environment's values from Vault and AWS Secrets Manager, under the names and inputs that
// Pulumi ESC gives those providers.
package source

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/cairn/cairn/engine/environment"
	"github.com/cairn/cairn/engine/language/expression"
	"github.com/cairn/cairn/state/resource"
)

// timeout bounds one secret's read, with its retries.
const timeout = time.Minute

// All returns the sources by name. Without a login of their own they take credentials from getenv.
func All(getenv func(string) string) map[string]environment.Source {
	v := variables(getenv)
	return map[string]environment.Source{
		"vault-login": v.vaultLogin, "vault-secrets": v.vaultSecrets, "aws-login": awsLogin, "aws-secrets": v.awsSecrets,
	}
}

type variables func(string) string

// with returns getenv with a login's variables in front. An empty value hides the process's too, so that half of one
// login is never used with half of another.
func (v variables) with(login map[string]string) variables {
	return func(name string) string {
		if value, set := login[name]; set {
			return value
		}
		return v(name)
	}
}

// check fails unless v is a map that has the required key, if there is one, and no other keys than the optional ones.
func check(what string, v resource.Value, required string, optional ...string) error {
	known := slices.DeleteFunc(append([]string{required}, optional...), func(key string) bool { return key == "" })
	for key := range v.Fields() {
		if !slices.Contains(known, key) {
			return expression.Unknown(what, "key", key, known)
		}
	}
	switch {
	case required != "" && v.Field(required).IsNull():
		return fmt.Errorf("%s needs `%s`", what, required)
	case v.Kind() != resource.KindMap && !v.IsNull():
		return fmt.Errorf("%s must be a map", what)
	}
	return nil
}

// each reads every entry of a map of requests.
func each(
	ctx context.Context, what string, requests resource.Value,
	read func(context.Context, resource.Value) (resource.Value, error),
) (resource.Value, error) {
	if requests.Kind() != resource.KindMap {
		return resource.Null(), fmt.Errorf("`%s` must map names to secrets", what)
	}
	results := map[string]resource.Value{}
	for name, request := range requests.Fields() {
		limited, cancel := context.WithTimeout(ctx, timeout)
		result, err := read(limited, request)
		cancel()
		if err != nil {
			return resource.Null(), fmt.Errorf("%s.%s: %w", what, name, err)
		}
		results[name] = result
	}
	return resource.Map(results), nil
}
