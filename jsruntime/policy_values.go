package jsruntime

import (
	"strconv"

	"github.com/dop251/goja"

	"github.com/cairn/cairn/engine/policy"
	"github.com/cairn/cairn/state/resource"
)

// callJS returns what sdk/host/policy.d.ts calls a Call.
func (p *pack) callJS(call policy.Call) goja.Value {
	r := p.run
	members := bindings{
		"config":      r.vm.ToJS(call.Config),
		"stackConfig": p.stackConfig,
		"cost": r.vm.Object(bindings{
			"before": call.Spend.Before, "monthly": call.Spend.Monthly, "unpriced": call.Spend.Unpriced,
		}),
	}
	if call.URN != "" {
		members["resource"] = p.subjectJS(call.Subject, call.Inputs)
	}
	resources := make([]any, len(call.Subjects))
	for i, s := range call.Subjects {
		resources[i] = p.subjectJS(s, overlay(s.Inputs, s.Outputs))
	}
	members["resources"] = r.vm.NewArray(resources...)
	return r.vm.Object(members)
}

func (p *pack) stackConfig(key string) goja.Value {
	for _, full := range []string{p.run.engine.info.Project + ":" + key, key} {
		if v, ok := p.run.engine.info.Config[full]; ok {
			return p.run.vm.ToJS(v)
		}
	}
	return goja.Undefined()
}

// overlay returns a resource's outputs, with its input in place of each that is missing or unknown.
func overlay(inputs, outputs resource.Value) resource.Value {
	if outputs.Kind() != resource.KindMap {
		return inputs
	}
	for name, input := range inputs.Fields() {
		if output := outputs.Field(name); output.IsNull() || output.IsUnknown() {
			outputs = outputs.With(name, input)
		}
	}
	return outputs
}

func (p *pack) subjectJS(s policy.Subject, props resource.Value) *goja.Object {
	r := p.run
	object := p.identityJS(s.URN, props)
	r.vm.Lazy(object, "opts", func() goja.Value { return r.vm.ToJS(policyOptions(s)) })
	if s.Provider != nil {
		r.vm.Lazy(object, "provider", func() goja.Value { return p.identityJS(s.Provider.URN, s.Provider.Inputs) })
	}
	if s.Cost.Priced() {
		r.vm.Define(object, "monthlyCost", r.vm.ToValue(s.Cost.Monthly))
	}
	r.vm.Lazy(object, "edges", func() goja.Value {
		byProperty := map[string]any{}
		for name, urns := range s.Goal.PropertyDependencies {
			byProperty[name] = texts(urns)
		}
		return r.vm.ToJS(resource.From(map[string]any{
			"parent": string(s.Change.Parent), "all": texts(s.Change.Dependencies), "byProperty": byProperty,
		}))
	})
	return object
}

func (p *pack) identityJS(urn resource.URN, props resource.Value) *goja.Object {
	object := p.run.vm.Object(bindings{"urn": string(urn), "type": string(urn.Type()), "name": urn.Name()})
	if props.IsUnknown() {
		p.put(object, "props", props, resource.Keys("props"))
		return object
	}
	p.run.vm.Lazy(object, "props", func() goja.Value {
		p.secrets.Add(props)
		if props.IsNull() {
			return p.run.vm.NewObject()
		}
		return p.valueJS(props, nil)
	})
	return object
}

func policyOptions(s policy.Subject) resource.Value {
	ignored, aliases := []string{}, []string{}
	for _, path := range s.Goal.IgnoreChanges {
		ignored = append(ignored, path.String())
	}
	for _, alias := range s.Goal.Aliases {
		if alias.URN != "" {
			aliases = append(aliases, string(alias.URN))
		}
	}
	options := map[string]any{
		"protect": s.Protect, "ignoreChanges": ignored, "aliases": aliases,
		"additionalSecretOutputs": s.Goal.SecretOutputs,
		"customTimeouts": map[string]any{
			"createSeconds": s.Goal.Timeouts.Create.Seconds(),
			"updateSeconds": s.Goal.Timeouts.Update.Seconds(),
			"deleteSeconds": s.Goal.Timeouts.Delete.Seconds(),
		},
	}
	if s.Goal.DeleteBeforeReplace != nil {
		options["deleteBeforeReplace"] = *s.Goal.DeleteBeforeReplace
	}
	if s.Goal.Parent != "" {
		options["parent"] = string(s.Goal.Parent)
	} else if s.Change != nil && s.Change.Parent != "" {
		options["parent"] = string(s.Change.Parent)
	}
	return resource.From(options)
}

func texts(urns []resource.URN) []string {
	all := make([]string, len(urns))
	for i, urn := range urns {
		all[i] = string(urn)
	}
	return all
}

// valueJS is VM.ToJS, with each unknown a property that cannot be read.
func (p *pack) valueJS(v resource.Value, at resource.Path) goja.Value {
	if !v.HasUnknown() {
		return p.run.vm.ToJS(v)
	}
	object := p.run.vm.NewObject()
	if v.Kind() == resource.KindList {
		object = p.run.vm.NewArray()
	}
	for i, item := range v.Items() {
		p.put(object, strconv.Itoa(i), item, at.Child(resource.Index(i)))
	}
	for key, field := range v.Fields() {
		p.put(object, key, field, at.Child(resource.Key(key)))
	}
	return object
}

func (p *pack) put(object *goja.Object, key string, v resource.Value, at resource.Path) {
	r := p.run
	if !v.IsUnknown() {
		r.vm.Define(object, key, p.valueJS(v, at))
		return
	}
	r.vm.Getter(object, key, func(goja.Value) goja.Value {
		if p.reading {
			return r.outputs.settled(fromData(v, nil))
		}
		p.verdict.Unknown = p.secrets.Scrub(at.String())
		panic(r.vm.NewError(p.verdict.Unknown + " cannot be known during the preview"))
	})
}
