package stackconfig

import (
	"fmt"

	"github.com/cairn/cairn/engine/auto/internal/walk"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/state/resource"
)

// Value is a value to set.
type Value struct {
	// Key without a namespace gets the project's.
	Key, Value string
	// Secret seals the value. A key that the project declares secret is sealed anyway.
	Secret bool
	// Path says that Key may lead into a list or map. There true, false and whole numbers are not strings.
	Path bool
	// Data, unless it is null, is set in place of Value. It may be a list or map, and hold secrets.
	Data resource.Value
}

// assignment is a Value as the stack file will hold it.
type assignment struct {
	key   string
	path  resource.Path
	value resource.Value
}

// PrepareSet checks and seals values, and returns the edit that writes them to a stack file. The two steps are apart
// because sealing may make the stack's key, which itself edits the file.
func (c *Config) PrepareSet(values []Value) (func(*project.StackFile) error, error) {
	assignments := make([]assignment, len(values))
	for i, value := range values {
		var err error
		if assignments[i], err = c.prepare(value); err != nil {
			return nil, err
		}
	}
	return func(file *project.StackFile) error { return c.assign(file, assignments) }, nil
}

func (c *Config) prepare(given Value) (assignment, error) {
	key, path, err := c.project.ParseKey(given.Key, given.Path)
	if err != nil {
		return assignment{}, err
	}
	v := resource.String(given.Value)
	if !given.Data.IsNull() {
		v = given.Data
	} else if len(path) > 0 {
		v = project.Infer(given.Value)
	}
	if err := project.CheckText(key, v); err != nil {
		return assignment{}, err
	}
	declared := c.project.Declarations[key]
	v = v.SecretIf(given.Secret || declared.Secret)
	if err := declared.Check(v); err != nil && len(path) == 0 {
		return assignment{}, fmt.Errorf("%s %w", key, err)
	}
	v, err = c.seal(v)
	return assignment{key: key, path: path, value: v}, err
}

// seal is the inverse of OpenValue. A stack file seals only text, so a secret list or map is sealed leaf by leaf.
func (c *Config) seal(v resource.Value) (resource.Value, error) {
	return walk.ReplaceSecrets(v, func(secret resource.Value) (resource.Value, error) {
		if secret.Len() > 0 {
			return c.seal(secret.Reveal().MapChildren(func(_ resource.Step, child resource.Value) resource.Value {
				return child.AsSecret()
			}))
		}
		if secret.IsEmpty() {
			return secret.Reveal(), nil
		}
		ciphertext, err := c.key.Config().Seal([]byte(secret.Text()))
		return resource.Sealed(ciphertext), c.key.Explain(err)
	})
}

// assign checks the declarations last, since several paths together may make up one value.
func (c *Config) assign(file *project.StackFile, assignments []assignment) error {
	for _, a := range assignments {
		if err := file.SetConfig(a.key, a.path, a.value); err != nil {
			return err
		}
	}
	for _, a := range assignments {
		if err := c.project.Declarations[a.key].Check(file.Config[a.key]); err != nil {
			return fmt.Errorf("%s %w", a.key, err)
		}
	}
	return nil
}
