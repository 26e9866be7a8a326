// Package walk visits the parts of a value that may hold secrets.
package walk

import "github.com/cairn/cairn/state/resource"

// ReplaceSecrets returns v with each outermost secret passed through f.
func ReplaceSecrets(v resource.Value, f func(resource.Value) (resource.Value, error)) (resource.Value, error) {
	if v.IsSecret() {
		return f(v)
	}
	var err error
	v = v.MapChildren(func(_ resource.Step, child resource.Value) resource.Value {
		if err == nil {
			child, err = ReplaceSecrets(child, f)
		}
		return child
	})
	return v, err
}

// MapSecrets is ReplaceSecrets with a function that cannot fail.
func MapSecrets(v resource.Value, f func(resource.Value) resource.Value) resource.Value {
	v, _ = ReplaceSecrets(v, func(secret resource.Value) (resource.Value, error) { return f(secret), nil })
	return v
}

// Leaves visits the scalars of v. The keys inside a secret are secret too, so its leaves all get the secret's path.
func Leaves(v resource.Value, visit func(resource.Path, resource.Value)) { leaves(nil, v, visit) }

func leaves(at resource.Path, v resource.Value, visit func(resource.Path, resource.Value)) {
	if v.Len() == 0 {
		visit(at, v)
	}
	v.MapChildren(func(step resource.Step, child resource.Value) resource.Value {
		if v.IsSecret() {
			leaves(at, child.AsSecret(), visit)
		} else {
			leaves(at.Child(step), child, visit)
		}
		return child
	})
}
