package yamlprogram

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/resource"
)

// typeTable describes the resource types and provider functions that a program names.
type typeTable struct {
	ctx     context.Context
	options Options
	// entries has each description under its full token, and under the token as the program writes it.
	entries map[string]*names.Entry
}

// add looks up a type or function that the program names, and checks that it is of the wanted kind.
func (t *typeTable) add(token *expr, want names.Kind) error {
	typed := token.Value.Text()
	entry, known := t.entries[typed]
	if !known {
		var err error
		if entry, err = t.lookUp(typed); err != nil {
			return token.Errorf("%w", err)
		}
		t.entries[typed], t.entries[entry.Token] = entry, entry
	}
	if entry.Kind != want && (entry.Kind != names.KindProvider || want != names.KindResource) {
		return token.Errorf("%s is a %s, not a %s", typed, entry.Kind, want)
	}
	return nil
}

// lookUp takes any way of writing a token, such as aws:s3:Bucket, aws.s3.Bucket or aws:s3/bucket:Bucket.
func (t *typeTable) lookUp(token string) (*names.Entry, error) {
	if !strings.Contains(token, ":") {
		token = string(resource.TypeNamed(token))
	}
	parts := strings.Split(token, ":")
	switch {
	case resource.Type(token) == resource.StackReferenceType:
		return &names.Entry{Token: token, Kind: names.KindResource, Fields: &names.Object{}}, nil
	case len(parts) == 2:
		token = parts[0] + ":index:" + parts[1]
	case len(parts) != 3:
		return nil, fmt.Errorf("%q is not of the form package:module:Name or package:Name", token)
	}
	name := resource.Type(token).Package()
	if t.options.Components != nil && t.options.Components.Serves(name) {
		return &names.Entry{Token: token, Kind: names.KindResource}, t.options.Components.Check(t.ctx, resource.Type(token))
	}
	entry, err := names.Lookup(token)
	if err != nil {
		if moved := movedFunction(token); moved != "" {
			return names.Lookup(moved)
		}
	}
	if err == nil || t.options.Derived == nil {
		return entry, err
	}
	if slices.Contains(t.options.Listed, name) {
		pkg, err := t.options.Derived(t.ctx, name)
		if err != nil {
			return nil, err
		}
		return pkg.Entry(token)
	}
	if names.ByName(name) == nil {
		return nil, fmt.Errorf("%w (a Terraform provider can be listed under `providers:` in the project file; "+
			"Pulumi's native providers, such as aws-native, are not available)", err)
	}
	return nil, err
}

// aliasType gives the full token of a type that may be written short. A token that an earlier version of the package
// had, or that Cairn does not know, stays as it is: that is what state holds.
func (t *typeTable) aliasType(written string) resource.Type {
	entry, err := t.lookUp(written)
	if err != nil || slices.Contains(entry.Aliases, written) {
		return resource.Type(written)
	}
	return resource.Type(entry.Token)
}

func (t *typeTable) outputNames(declared *engine.Resource) []string {
	token := string(declared.URN.Type())
	if entry := t.entries[token]; entry != nil && declared.Custom {
		return entry.Outputs()
	}
	if entry, err := names.Lookup(token); err == nil {
		return entry.Outputs() // a component's member
	}
	return slices.Sorted(maps.Keys(declared.OutputDependencies))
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
