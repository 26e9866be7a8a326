package jsruntime

import (
	"github.com/dop251/goja"

	"github.com/cairn/cairn/jsruntime/internal/jsvm"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/resource"
)

// classFacts returns a function that gives the ClassFacts of classArguments.ts. Most programs never call it.
func classFacts(vm *jsvm.VM, pkg *names.Package, entry *names.Entry) goja.Value {
	var facts goja.Value
	return vm.ToValue(func() goja.Value {
		if facts == nil {
			facts = vm.ToJS(describeClass(pkg, entry))
		}
		return facts
	})
}

func describeClass(pkg *names.Package, entry *names.Entry) resource.Value {
	var inputs, outputs, secrets, aliases []resource.Value
	defaults := map[string]resource.Value{}
	for _, field := range entry.Fields.Fields {
		name := resource.String(field.Name)
		if field.Is(names.Input) {
			inputs = append(inputs, name)
		} else {
			outputs = append(outputs, name)
		}
		if field.Is(names.Secret) {
			secrets = append(secrets, name)
		}
		// A default that a variable can override is for the provider to work out.
		if field.Default != nil && field.DefaultEnv == nil {
			defaults[field.Name] = resource.From(field.Default)
		}
	}
	for _, token := range entry.Aliases {
		aliases = append(aliases, resource.String(token))
	}
	return resource.Map(map[string]resource.Value{
		"inputs":   resource.List(inputs...),
		"outputs":  resource.List(outputs...),
		"secrets":  resource.List(secrets...),
		"defaults": resource.Map(defaults),
		"aliases":  resource.List(aliases...),
		"version":  resource.String(pkg.SDK),
	})
}
