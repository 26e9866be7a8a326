package differential

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/language/mock"
	"github.com/cairn/cairn/jsruntime"
	"github.com/cairn/cairn/state/resource"
)

func runInCairn(ctx context.Context, j job) *trace {
	m := &monitor{job: j, unborn: map[resource.URN]bool{}}
	m.trace.Resources = map[resource.URN]*registration{}
	m.trace.Outputs = map[resource.URN]map[string]any{}
	bundle, err := jsruntime.Build(j.Dir, j.Main)
	if err == nil {
		err = bundle.Program(jsruntime.Options{Dir: j.Dir}).Run(ctx, m)
	}
	if err != nil {
		m.Log(event.Error, "", err.Error())
	}
	return &m.trace
}

// monitor stands in for Cairn's engine. The runtime calls it from one goroutine.
type monitor struct {
	mock.Monitor
	job   job
	trace trace
	// unborn has the resources whose ids are unknown.
	unborn map[resource.URN]bool
}

func (m *monitor) Info() engine.Info {
	config := map[string]resource.Value{}
	for key, text := range m.job.Config {
		config[key] = resource.String(text)
	}
	for key, text := range m.job.SecretConfig {
		config[key] = resource.String(text).AsSecret()
	}
	return engine.Info{
		Organization: organization, Project: project, Stack: stack,
		Root: resource.RootURN(stack, project), Preview: m.job.Preview, Config: config,
	}
}

func (m *monitor) Register(goal engine.Goal, done func(engine.Result)) {
	urn := resource.NewURN(stack, project, goal.Parent, goal.Type, goal.Name)
	m.trace.Resources[urn] = m.describe(goal)
	result := engine.Result{URN: urn, Outputs: resource.Map(nil)}
	switch {
	case !goal.Custom:
	case !goal.ReadID.IsNull():
		result.ID, result.Outputs = goal.ReadID, outputsOf(goal, true)
	case m.job.Preview && !strings.HasPrefix(goal.Name, "old"):
		m.unborn[urn] = true
		result.ID, result.Outputs = resource.Unknown(), outputsOf(goal, false)
	default:
		result.ID, result.Outputs = resource.String(goal.Name+"-id"), outputsOf(goal, true)
	}
	done(result)
}

// outputsOf is the twin of the function of that name in monitor.js. Pulumi's SDK makes a whole property secret or
// unknown if a part of it is, where Cairn's keeps the parts apart, so this does so beforehand.
func outputsOf(goal engine.Goal, known bool) resource.Value {
	outputs := map[string]resource.Value{
		"arn":      resource.String("arn:" + goal.Name),
		"password": resource.String(goal.Name + "-password").AsSecret(),
		"detail":   resource.From(map[string]any{"zones": []any{"a", "b"}, "size": 2}),
	}
	for key := range outputs {
		if !known {
			outputs[key] = resource.Unknown()
		}
	}
	for key, input := range goal.Inputs.Fields() {
		outputs[key] = input.SecretIf(input.HasSecret())
		if input.HasUnknown() {
			outputs[key] = resource.Unknown()
		}
	}
	return resource.Map(outputs)
}

func (m *monitor) describe(goal engine.Goal) *registration {
	r := &registration{
		Parent: goal.Parent, Custom: goal.Custom, ReadID: spell(goal.ReadID), Inputs: spellFields(goal.Inputs),
		Dependencies: m.expand(goal.DependsOn), PropertyDependencies: map[string][]resource.URN{},
		Provider: goal.Provider, Providers: goal.Providers, Version: goal.Version,
		Protect: goal.Protect, RetainOnDelete: goal.RetainOnDelete, DeleteBeforeReplace: goal.DeleteBeforeReplace,
		DeletedWith: goal.DeletedWith, GivenAliases: goal.Aliases, SecretOutputs: goal.SecretOutputs,
		IgnoreChanges: spellPaths(goal.IgnoreChanges), ReplaceOnChanges: spellPaths(goal.ReplaceOnChanges),
		Timeouts: [3]string{goal.Timeouts.Create.String(), goal.Timeouts.Update.String(), goal.Timeouts.Delete.String()},
		Import:   goal.ImportID,
	}
	if r.Parent == "" {
		r.Parent = resource.RootURN(stack, project)
	}
	for key, from := range goal.PropertyDependencies {
		r.PropertyDependencies[key] = m.expand(from)
		r.Dependencies = append(r.Dependencies, r.PropertyDependencies[key]...)
	}
	return r
}

// expand replaces each component with the resources that have been registered below it, as the engine does.
func (m *monitor) expand(urns []resource.URN) []resource.URN {
	var expanded []resource.URN
	for _, urn := range urns {
		if m.trace.Resources[urn].Custom {
			expanded = append(expanded, urn)
			continue
		}
		for child, r := range m.trace.Resources {
			if r.Parent == urn {
				expanded = append(expanded, m.expand([]resource.URN{child})...)
			}
		}
	}
	return expanded
}

func (m *monitor) Invoke(c engine.Call, done func(resource.Value, error)) {
	waits := slices.ContainsFunc(m.expand(c.Dependencies), func(urn resource.URN) bool { return m.unborn[urn] })
	if waits || c.Args.HasUnknown() {
		done(resource.Unknown(), nil)
		return
	}
	provider := c.Provider
	if provider == "" {
		provider = m.trace.providerFor(c.Parent, resource.Type(c.Token).Package())
	}
	args := c.Args.Reveal()
	m.trace.Calls = append(m.trace.Calls, call{Token: c.Token, Args: spellFields(args), Provider: provider})
	done(args.With("answer", resource.String(c.Token)), nil)
}

func (m *monitor) RegisterOutputs(urn resource.URN, outputs resource.Value) {
	m.trace.Outputs[urn] = spellFields(outputs)
}

func (m *monitor) Log(severity event.Severity, _ resource.URN, message string) {
	m.trace.Failed = m.trace.Failed || severity == event.Error
	m.trace.Log += fmt.Sprintf("%s: %s\n", severity, message)
}

// spell is the twin of the function of that name in values.js.
func spell(v resource.Value) any {
	switch {
	case v.IsUnknown():
		return "[unknown]"
	case v.IsSecret():
		return map[string]any{"[secret]": spell(v.Reveal())}
	case v.Kind() == resource.KindMap:
		return spellFields(v)
	case v.Kind() == resource.KindList:
		items := []any{}
		for _, item := range v.Items() {
			items = append(items, spell(item))
		}
		return items
	case v.Kind() == resource.KindNumber:
		return v.Float()
	default:
		return v.Plain()
	}
}

func spellFields(v resource.Value) map[string]any {
	fields := map[string]any{}
	for key, field := range v.Fields() {
		fields[key] = spell(field)
	}
	return fields
}

func spellPaths(paths []resource.Path) []string {
	var texts []string
	for _, path := range paths {
		texts = append(texts, path.String())
	}
	return texts
}
