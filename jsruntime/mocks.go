package jsruntime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/dop251/goja"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/language/mock"
	"github.com/cairn/cairn/jsruntime/internal/jsvm"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/resource"
)

func (t *tester) setMocks(mocks goja.Value, project, stack, organization string, preview bool) {
	info := &t.monitor.Run
	info.Project, info.Stack = cmp.Or(project, info.Project), cmp.Or(stack, info.Stack)
	info.Organization, info.Preview = cmp.Or(organization, info.Organization), preview
	t.mocks, t.run.engine.info = mocks, *info
	changed := bindings{
		"project": info.Project, "stack": info.Stack, "organization": info.Organization, "preview": preview,
	}
	for name, value := range changed {
		t.run.vm.Define(t.stack, name, t.run.vm.ToValue(value))
	}
}

func (t *tester) setConfig(values map[string]string, secretKeys []string, replace bool) {
	if replace {
		clear(t.run.engine.info.Config)
	}
	for key, text := range values {
		value := resource.String(text).SecretIf(slices.Contains(secretKeys, key))
		t.run.engine.info.Config[strings.Replace(key, ":config:", ":", 1)] = value
	}
}

// config also reads PULUMI_CONFIG, which tests written for Pulumi set before they import the program.
func (t *tester) config(key string) goja.Value {
	r := t.run
	if _, set := r.engine.info.Config[key]; !set {
		env := r.sdk.load("node/process").Get("env").ToObject(r.vm.Runtime)
		if text := env.Get("PULUMI_CONFIG"); !jsvm.IsNullish(text) {
			values, err := resource.ParseJSON(text.String())
			if err != nil {
				r.vm.Check(fmt.Errorf("PULUMI_CONFIG is not JSON: %w", err))
			}
			r.engine.info.Config[key] = values.Field(key)
			defer delete(r.engine.info.Config, key)
		}
	}
	return r.stack.config(key, false)
}

// askMocks calls a method of a test's mocks on the test's loop, from any goroutine. The answer is null if there is no
// such method, or it returns nothing.
func (t *tester) askMocks(
	mocks func() goja.Value, method string, args map[string]any, done func(resource.Value, error),
) {
	r := t.run
	r.loop.Post(func() {
		answered := func(result goja.Value) {
			r.collector.collect(result, asExports, func(root *valueNode) { done(root.value(asExports)) })
		}
		threw := func(thrown goja.Value) { done(resource.Null(), r.faults.explain(r.vm.Exception(thrown))) }
		ask := r.sdk.load("globals/testing/program").Get("askMocks")
		r.vm.Invoke(ask, cmp.Or(mocks(), goja.Undefined()), r.vm.ToValue(method),
			r.vm.ToJS(resource.From(args)), r.vm.ToValue(answered), r.vm.ToValue(threw))
	})
}

// useMocks makes a test's mocks answer for a monitor. With merge they add to its stand-ins, and otherwise, as in
// Pulumi, they are the whole answer. fail gets what newResource throws.
func (t *tester) useMocks(m *mock.Monitor, mocks func() goja.Value, merge bool, fail func(error)) {
	overStandIn := func(standIn, given resource.Value) resource.Value {
		if !merge {
			standIn = resource.Map(nil)
		}
		for name, value := range given.Fields() {
			standIn = standIn.With(name, value)
		}
		return standIn
	}
	m.Registered = func(goal engine.Goal, result engine.Result, done func(engine.Result)) {
		args := map[string]any{
			"type": string(goal.Type), "name": goal.Name, "inputs": goal.Inputs, "custom": goal.Custom,
			"provider": string(goal.Provider), "id": cmp.Or(goal.ReadID.Text(), goal.ImportID),
		}
		t.askMocks(mocks, "newResource", args, func(answer resource.Value, err error) {
			if err != nil {
				fail(err)
			}
			if !answer.IsNull() && goal.Custom {
				result.Outputs = overStandIn(result.Outputs, answer.Field("state")).SecretLike(goal.Inputs)
				if id := answer.Field("id"); !id.IsNull() && goal.ReadID.IsNull() {
					result.ID = resource.String(id.Text())
				}
				if m.Run.Preview {
					result.Outputs = unknownElsewhere(goal.Type, result.Outputs)
				}
			}
			done(result)
		})
	}
	m.Invoked = func(call engine.Call, result resource.Value, done func(resource.Value, error)) {
		args := map[string]any{"token": call.Token, "inputs": call.Args, "provider": string(call.Provider)}
		t.askMocks(mocks, "call", args, func(answer resource.Value, err error) {
			if !answer.IsNull() {
				result = overStandIn(result, answer)
			}
			done(result, err)
		})
	}
}

// unknownElsewhere marks the outputs that a mock left out as unknown, as a preview would.
func unknownElsewhere(kind resource.Type, outputs resource.Value) resource.Value {
	if entry, err := names.Lookup(string(kind)); err == nil {
		for _, name := range entry.Outputs() {
			if _, given := outputs.Lookup(name); !given {
				outputs = outputs.With(name, resource.Unknown())
			}
		}
	}
	return outputs
}

// runProgram runs the project's program in a runtime of its own, so that its modules start afresh each time.
func (t *tester) runProgram(settings string, mocks goja.Value) *goja.Promise {
	r := t.run
	given, err := resource.ParseJSON(settings)
	r.vm.Check(err)
	if jsvm.IsNullish(mocks) {
		mocks = t.mocks
	}
	stack := cmp.Or(given.Field("stack").Text(), "test")
	m := &mock.Monitor{Run: engine.Info{
		Organization: r.engine.info.Organization, Project: t.options.Project, Stack: stack,
		Root: resource.RootURN(stack, t.options.Project), Preview: given.Field("preview").IsTrue(),
	}}
	ctx, cancel := context.WithCancelCause(r.loop.Context())
	m.Logged = func(severity event.Severity, message string) {
		t.log(severity, message)
		if severity == event.Error {
			cancel(errors.New("the program logged an error: " + message))
		}
	}
	t.useMocks(m, func() goja.Value { return mocks }, true, cancel)

	promise, resolve, reject := r.vm.NewPromise()
	answer, caller := r.loop.Request(), r.callStack.caller()
	go func() {
		defer cancel(nil)
		result, err := t.deploy(ctx, m, given)
		answer(func() {
			if _, placed := errors.AsType[*event.ProgramError](err); err != nil && !placed {
				err = r.bundle.faultAt(caller, err.Error())
			}
			if err != nil {
				r.vm.Rethrow(reject(t.toThrow(err)))
			} else {
				r.vm.Rethrow(resolve(r.vm.ToJS(result)))
			}
		})
	}()
	return promise
}

// deploy runs the program against a monitor, and returns what sdk/host/testing.d.ts calls a Run.
func (t *tester) deploy(ctx context.Context, m *mock.Monitor, given resource.Value) (resource.Value, error) {
	config := map[string]resource.Value{}
	for _, kind := range []string{"config", "secrets"} {
		for key, v := range given.Field(kind).Fields() {
			if !strings.Contains(key, ":") {
				key = m.Run.Project + ":" + key
			}
			if v.Text() != "" {
				v = resource.String(v.Text())
			}
			config[key] = v.SecretIf(kind == "secrets")
		}
	}
	var err error
	m.Run.Config, err = t.options.Config(config)
	if err != nil {
		return resource.Null(), err
	}
	program, err := t.options.Program()
	if err != nil {
		return resource.Null(), err
	}
	var results sync.Map
	ask := m.Registered
	m.Registered = func(goal engine.Goal, standIn engine.Result, done func(engine.Result)) {
		ask(goal, standIn, func(result engine.Result) {
			results.Store(result.URN, result)
			done(result)
		})
	}
	if err := cmp.Or(program.Run(ctx, m), context.Cause(ctx)); err != nil {
		return resource.Null(), err
	}
	record := m.Record()
	if len(record.Twice) > 0 {
		goal := record.Twice[0]
		message := fmt.Sprintf("%s %q is declared twice", goal.Type.Short(), goal.Name)
		return resource.Null(), &event.ProgramError{Source: goal.Source, Message: message}
	}
	var resources []any
	for _, urn := range slices.Sorted(maps.Keys(record.Goals)) {
		result, _ := results.Load(urn)
		resources = append(resources, declaredValue(record.Goals[urn], result.(engine.Result)))
	}
	return resource.From(map[string]any{
		"resources": resources, "outputs": record.Outputs, "secretOutputs": secretNames(record.Outputs),
	}), nil
}

func declaredValue(goal engine.Goal, result engine.Result) map[string]any {
	dependencies := slices.Clone(goal.DependsOn)
	for _, urns := range goal.PropertyDependencies {
		dependencies = append(dependencies, urns...)
	}
	slices.Sort(dependencies)
	declared := map[string]any{
		"urn": string(result.URN), "type": string(goal.Type), "name": goal.Name, "id": result.ID,
		"inputs": goal.Inputs, "outputs": result.Outputs, "secretInputs": secretNames(goal.Inputs),
		"dependencies": texts(slices.Compact(dependencies)), "protect": goal.Protect != nil && *goal.Protect,
	}
	if goal.Parent != "" {
		declared["parent"] = string(goal.Parent)
	}
	return declared
}

func secretNames(fields resource.Value) []string {
	var secret []string
	for name, v := range fields.Fields() {
		if v.HasSecret() {
			secret = append(secret, name)
		}
	}
	return secret
}
