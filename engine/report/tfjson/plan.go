// Package tfjson writes a plan in the JSON format of `terraform show -json`, for tools such as Conftest.
package tfjson

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/resource"
)

// Class says how Terraform shows the resources of one type.
type Class struct {
	// Type is Terraform's name for it, and Provider the address of its provider.
	Type, Provider string
	SchemaVersion  int64
	// Name returns the attribute that an input sets, or "".
	Name func(input string) string
	// Values returns a resource's attributes. Outputs is unknown if nothing could be planned.
	Values func(inputs, outputs resource.Value) resource.Value
}

// Builtin returns the Class of a type that no Terraform provider serves: its names, in snake case.
func Builtin(kind resource.Type) Class {
	var parts []string
	for part := range strings.SplitSeq(kind.Short(), ".") {
		parts = append(parts, identifier(names.Snake(part)))
	}
	return Class{Type: strings.Join(parts, "_"), Provider: "cairn/builtin/" + kind.Package(), Name: names.Snake,
		Values: func(inputs, outputs resource.Value) resource.Value {
			if outputs.IsUnknown() {
				outputs = inputs
			}
			fields := map[string]resource.Value{}
			for name, v := range outputs.Fields() {
				fields[names.Snake(name)] = v
			}
			return resource.Map(fields)
		}}
}

type object = map[string]any

// item is one real object of the plan.
type item struct {
	*plan.Change
	Class
	name          string
	before, after resource.Value
}

func (i *item) address() string { return i.Type + "." + i.name }

// describe adds the fields that identify the item wherever it is listed.
func (i *item) describe(more object) object {
	more["address"] = i.address()
	more["mode"] = "managed"
	more["type"] = i.Type
	more["name"] = i.name
	more["provider_name"] = i.Provider
	more["urn"] = i.URN
	return more
}

// withValues describes the item as state holds it, before the plan or after.
func (i *item) withValues(values resource.Value) object {
	return i.describe(object{
		"schema_version":   i.SchemaVersion,
		"values":           known(values),
		"sensitive_values": marks(values, resource.Value.IsSecret),
	})
}

// Encode returns a plan as data for encoding/json. Every object lies in the root module; components, provider
// configurations and objects that are only read are left out. Secrets are masked, and marked as sensitive.
func Encode(p *plan.Plan, classOf func(resource.Type) (Class, error)) (any, error) {
	items, err := itemsOf(p, classOf)
	if err != nil {
		return nil, err
	}
	byKey := map[plan.Key]*item{}
	for _, i := range items {
		byKey[i.Key] = i
	}
	prior := []object{}
	planned := []object{}
	changes := []object{}
	configured := []object{}
	for _, i := range items {
		if !i.before.IsNull() {
			prior = append(prior, i.withValues(i.before))
		}
		if !i.after.IsNull() {
			planned = append(planned, i.withValues(i.after))
			configured = append(configured, i.describe(object{
				"provider_config_key": providerKey(i.Provider),
				"expressions":         i.expressions(byKey),
			}))
		}
		change := difference(i.actions(), i.before, i.after)
		if paths := i.replacePaths(); paths != nil {
			change["replace_paths"] = paths
		}
		changes = append(changes, i.describe(object{"change": change}))
	}
	outputs, outputChanges := outputsOf(p)
	return object{
		"format_version": "1.2", "timestamp": p.Created.UTC().Format(time.RFC3339), "errored": false,
		"planned_values": object{"outputs": outputs, "root_module": object{"resources": planned}},
		"prior_state": object{
			"format_version": "1.0",
			"values":         object{"root_module": object{"resources": prior}},
		},
		"resource_changes": changes, "output_changes": outputChanges,
		"configuration": object{
			"provider_config": providersOf(p, items),
			"root_module":     object{"resources": configured},
		},
	}, nil
}

var notInIdentifier = regexp.MustCompile(`[^\w-]`)

// identifier turns a name into one that Terraform accepts: "1st.web" becomes "_1st_web".
func identifier(name string) string {
	name = notInIdentifier.ReplaceAllString(name, "_")
	if name == "" || name[0] <= '9' {
		return "_" + name
	}
	return name
}

func itemsOf(p *plan.Plan, classOf func(resource.Type) (Class, error)) ([]*item, error) {
	var items []*item
	classes := map[resource.Type]Class{}
	usedAddresses := map[string]bool{}
	byKey := func(a, b *plan.Change) int { return cmp.Compare(a.Key, b.Key) }
	for _, c := range slices.SortedFunc(slices.Values(p.Changes), byKey) {
		kept := c.Held != "" || c.Op == plan.Undetermined
		if c.Role != plan.Object || c.Op == plan.Read || kept && c.Before.IsNull() {
			continue
		}
		class, ok := classes[c.URN.Type()]
		if !ok {
			var err error
			class, err = classOf(c.URN.Type())
			if err != nil {
				return nil, err
			}
			classes[c.URN.Type()] = class
		}
		i := &item{Change: c, Class: class, name: identifier(c.URN.Name())}
		for n := 2; usedAddresses[i.address()]; n++ {
			i.name = fmt.Sprintf("%s_%d", identifier(c.URN.Name()), n)
		}
		usedAddresses[i.address()] = true
		if !c.Before.IsNull() && c.Op != plan.Create {
			i.before = class.Values(c.Inputs, c.Before)
		}
		if kept {
			i.after = i.before
		} else if c.Op != plan.Delete {
			i.after = class.Values(c.Inputs, c.After)
		}
		items = append(items, i)
	}
	slices.SortFunc(items, func(a, b *item) int { return cmp.Compare(a.address(), b.address()) })
	return items, nil
}

func (i *item) actions() []string {
	remove := "delete"
	if i.Retain {
		remove = "forget"
	}
	switch {
	case i.Held != "":
	case i.Op == plan.Create || i.Op == plan.Update:
		return []string{string(i.Op)}
	case i.Op == plan.Delete:
		return []string{remove}
	case i.Op == plan.Replace && i.DeleteFirst:
		return []string{remove, "create"}
	case i.Op == plan.Replace:
		return []string{"create", remove}
	}
	return []string{"no-op"}
}

// replacePaths names the top-level attributes that force a replace.
func (i *item) replacePaths() (paths [][]string) {
	for _, reason := range i.Reasons {
		if name := i.Name(reason.Path.Root()); reason.Cause == plan.ByProperty && name != "" && i.Held == "" {
			paths = append(paths, []string{name})
		}
	}
	return paths
}

// expressions has each attribute that the program sets: the resources that it comes from, or else its value.
func (i *item) expressions(byKey map[plan.Key]*item) object {
	all := object{}
	for input := range i.Inputs.Fields() {
		var references []string
		for _, urn := range i.PropertyDependencies[input] {
			if other := byKey[plan.Key(urn)]; other != nil {
				references = append(references, other.address())
			}
		}
		if name := i.Name(input); name != "" && references != nil {
			all[name] = object{"references": references}
		} else if name != "" {
			all[name] = object{"constant_value": known(i.after.Field(name))}
		}
	}
	return all
}

func providerKey(address string) string { return address[strings.LastIndexByte(address, '/')+1:] }

// providersOf gives only the default configuration's region, as other settings may be credentials.
func providersOf(p *plan.Plan, items []*item) object {
	regions := map[string]resource.Value{}
	for _, c := range p.Changes {
		if c.URN.IsDefaultProvider() {
			regions[c.URN.Type().Package()] = c.Inputs.Field("region")
		}
	}
	all := object{}
	for _, i := range items {
		expressions := object{}
		if region := regions[i.URN.Type().Package()]; region.Text() != "" {
			expressions["region"] = object{"constant_value": region}
		}
		all[providerKey(i.Provider)] = object{
			"name":        providerKey(i.Provider),
			"full_name":   i.Provider,
			"expressions": expressions,
		}
	}
	return all
}

func outputsOf(p *plan.Plan) (outputs, changes object) {
	outputs = object{}
	changes = object{}
	for _, c := range p.Changes {
		if c.Role != plan.Root {
			continue
		}
		for name, before := range c.Before.Fields() {
			changes[name] = difference([]string{"delete"}, before, resource.Null())
		}
		for name, after := range c.After.Fields() {
			action := "update"
			before, existed := c.Before.Lookup(name)
			if !existed {
				action = "create"
			} else if before.Equal(after) {
				action = "no-op"
			}
			changes[name] = difference([]string{action}, before, after)
			outputs[name] = object{"sensitive": after.HasSecret(), "value": known(after)}
		}
	}
	return outputs, changes
}

func difference(actions []string, before, after resource.Value) object {
	return object{
		"actions":          actions,
		"before":           known(before),
		"after":            known(after),
		"after_unknown":    marks(after, resource.Value.IsUnknown),
		"before_sensitive": marks(before, resource.Value.IsSecret),
		"after_sensitive":  marks(after, resource.Value.IsSecret),
	}
}

// known returns v with its secrets masked. An unknown is left out of a map, and null in a list.
func known(v resource.Value) any {
	switch {
	case v.IsUnknown():
		return nil
	case v.IsSecret() || !v.HasUnknown():
		return v.Plain()
	case v.Kind() == resource.KindList:
		items := make([]any, v.Len())
		for i, item := range v.Items() {
			items[i] = known(item)
		}
		return items
	}
	fields := object{}
	for name, field := range v.Fields() {
		if !field.IsUnknown() {
			fields[name] = known(field)
		}
	}
	return fields
}

// marks returns the shape of v with true at each marked value. Other scalars are left out of a map, and false in a
// list. It never looks inside a secret, whose keys are secret too.
func marks(v resource.Value, marked func(resource.Value) bool) any {
	switch {
	case marked(v) || v.IsSecret():
		return marked(v)
	case v.Kind() == resource.KindList:
		items := make([]any, v.Len())
		for i, item := range v.Items() {
			items[i] = marks(item, marked)
		}
		return items
	case v.Kind() == resource.KindMap:
		fields := object{}
		for name, field := range v.Fields() {
			if mark := marks(field, marked); mark != false {
				fields[name] = mark
			}
		}
		return fields
	}
	return false
}
