package yamlprogram

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/language/expression"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/resource"
)

// check finds every unknown type, unknown name, missing config value and cycle before anything is registered.
func (r *run) check() error {
	r.entries = map[string]*names.Entry{}
	for _, d := range r.template.declarations {
		var err error
		switch d.section {
		case resourceSection:
			err = r.describe(d.Field("type"), names.KindResource)
		case configSection:
			_, _, err = r.configured(d)
		}
		if err != nil {
			return err
		}
	}
	err := r.template.walk(func(e *expr) error {
		if call, ok := invocationOf(e); ok {
			return r.describe(call.token, names.KindFunction)
		}
		if e.Kind != expression.Reference {
			return nil
		}
		name := e.Path.Root()
		if _, set := r.undeclared(name); set || r.template.byName[name] != nil {
			return nil
		}
		known := slices.Sorted(maps.Keys(r.template.byName))
		if len(e.Path) > 1 && r.template.byName[name+"."+e.Path[1:].Root()] != nil {
			return e.Errorf("a name with a dot must be quoted: ${[%q]}", name+"."+e.Path[1:].Root())
		}
		return e.Errorf("%w", expression.Unknown("the program", "resource, variable or config value", name, known))
	})
	if err != nil {
		return err
	}
	return r.template.checkCycles()
}

func (r *run) describe(token *expr, want names.Kind) error {
	typed := token.Value.Text()
	entry, known := r.entries[typed]
	if !known {
		var err error
		if entry, err = r.lookUp(typed); err != nil {
			return token.Errorf("%w", err)
		}
		r.entries[typed], r.entries[entry.Token] = entry, entry
	}
	if entry.Kind != want && (entry.Kind != names.KindProvider || want != names.KindResource) {
		return token.Errorf("%s is a %s, not a %s", typed, entry.Kind, want)
	}
	return nil
}

func (r *run) lookUp(token string) (*names.Entry, error) {
	if !strings.Contains(token, ":") {
		token = string(resource.TypeNamed(token))
	}
	switch parts := strings.Split(token, ":"); {
	case resource.Type(token) == resource.StackReferenceType:
		return &names.Entry{Token: token, Kind: names.KindResource, Fields: &names.Object{}}, nil
	case len(parts) == 2:
		token = parts[0] + ":index:" + parts[1]
	case len(parts) != 3:
		return nil, fmt.Errorf("%q is not of the form package:module:Name or package:Name", token)
	}
	name := resource.Type(token).Package()
	if r.options.Components != nil && r.options.Components.Serves(name) {
		return &names.Entry{Token: token, Kind: names.KindResource}, r.options.Components.Check(r.ctx, resource.Type(token))
	}
	entry, err := names.Lookup(token)
	if err != nil {
		if moved := movedFunction(token); moved != "" {
			return names.Lookup(moved)
		}
	}
	if err == nil || r.options.Derived == nil {
		return entry, err
	}
	switch pkg, underived := r.options.Derived(r.ctx, name); {
	case underived != nil:
		return nil, underived
	case pkg != nil:
		return pkg.Entry(token)
	case names.ByName(name) == nil:
		return nil, fmt.Errorf("%w (a Terraform provider can be listed under `providers:` in the project file; Pulumi's native "+
			"providers, such as aws-native, are not available)", err)
	}
	return nil, err
}

// movedFunction finds the one function of a module that an older program calls by its package alone, as in aws:getAmi.
func movedFunction(token string) string {
	pkg, name := names.ByName(resource.Type(token).Package()), token[strings.LastIndexByte(token, ':')+1:]
	if pkg == nil || names.ModuleOf(token) != "" {
		return ""
	}
	var found []string
	modules, _ := pkg.Members("") // Lookup has reported a damaged table
	for _, module := range modules {
		if module.Kind != names.KindModule {
			continue
		}
		members, _ := pkg.Members(module.Token) // it was listed
		for _, member := range members {
			if member.Name == name && member.Kind == names.KindFunction {
				found = append(found, member.Token)
			}
		}
	}
	if len(found) != 1 {
		return ""
	}
	return found[0]
}
