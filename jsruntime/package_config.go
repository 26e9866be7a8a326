package jsruntime

import (
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/resource"
)

const configModule = "config"

// packageConfig is a module such as gcp.config: the stack's settings for a package's default provider.
type packageConfig struct {
	loader *packageLoader
	pkg    *names.Package
}

// Get looks in the stack's config, then in the setting's variables, then at its default.
func (c *packageConfig) Get(name string) goja.Value {
	l := c.loader
	if name == "__esModule" {
		return l.vm.ToValue(true)
	}
	if isProbe(name) {
		return nil
	}
	field, err := c.settings().Input(c.pkg.Name+"."+configModule, name)
	text, isSet := c.stackSetting(name)
	if !isSet {
		l.boundary.refuse(err)
		text, isSet = firstVariable(l.environ, field.DefaultEnv)
	}
	switch {
	case !isSet && field.Default == nil:
		return goja.Undefined()
	case !isSet:
		return l.vm.ToJS(resource.From(field.Default))
	case field == nil || field.Type.Shape == names.ShapeString:
		return l.vm.ToValue(text)
	}
	parsed, err := resource.ParseJSON(text)
	if err != nil {
		return l.vm.ToValue(text) // the provider refuses it in its own words
	}
	return l.vm.ToJS(parsed)
}

func (c *packageConfig) settings() *names.Object {
	provider, err := c.pkg.Provider()
	c.loader.boundary.refuse(err)
	return provider.Fields
}

func (c *packageConfig) stackSetting(name string) (string, bool) {
	found, ok := c.loader.stack.config(c.pkg.Name+":"+name, false).(*goja.Object)
	if !ok {
		return "", false
	}
	return found.Get("text").String(), true
}

func firstVariable(environ, keys []string) (string, bool) {
	for _, key := range keys {
		for _, variable := range slices.Backward(environ) {
			if value, ok := strings.CutPrefix(variable, key+"="); ok && value != "" {
				return value, true
			}
		}
	}
	return "", false
}

func (c *packageConfig) Has(name string) bool { return c.settings().ByName(name) != nil }

// Keys lists nothing, so that copying the module does not read every secret in it.
func (*packageConfig) Keys() []string              { return nil }
func (*packageConfig) Set(string, goja.Value) bool { return false }
func (*packageConfig) Delete(string) bool          { return false }
