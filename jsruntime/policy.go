package jsruntime

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/dop251/goja"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/language/mock"
	"github.com/cairn/cairn/engine/policy"
	"github.com/cairn/cairn/jsruntime/internal/jsvm"
	"github.com/cairn/cairn/state/resource"
)

// policyTimeLimit bounds a pack's start, and each call of a policy.
const policyTimeLimit = 2 * time.Minute

// pack is a policy pack's own runtime, which takes one call at a time.
type pack struct {
	mu  sync.Mutex
	run *run
	// secrets has what the pack was shown in clear, to scrub from what it says.
	secrets  resource.SecretTexts
	manifest resource.Value
	evaluate goja.Value

	// verdict is that of the running call.
	verdict policy.Verdict
	// reading says that a remediation's result is being read, so an unknown in it is passed on as it is. At any other
	// time, reading an unknown defers the policy.
	reading bool
}

// Pack runs a bundle that declares a PolicyPack, in a runtime of its own, and returns its rules. What the pack logs
// goes to log, without secrets.
func (b *Bundle) Pack(
	ctx context.Context, options Options, info engine.Info, log func(event.Severity, string),
) (policy.Pack, error) {
	p := &pack{}
	p.secrets.Add(resource.Map(info.Config))
	const refusal = "a policy pack cannot declare resources or call providers"
	p.run = newRun(ctx, b, options, &mock.Monitor{
		Run:        info,
		Logged:     func(severity event.Severity, text string) { log(severity, p.secrets.Scrub(text)) },
		Registered: func(engine.Goal, engine.Result, func(engine.Result)) { p.run.loop.Fail(errors.New(refusal)) },
		Invoked: func(_ engine.Call, _ resource.Value, done func(resource.Value, error)) {
			done(resource.Null(), errors.New(refusal))
		},
	})
	p.run.sdk.setHostModule("policy", bindings{"serve": p.serve})
	if err := p.enter(ctx, p.run.start); err != nil {
		return policy.Pack{}, err
	}
	if p.evaluate == nil {
		return policy.Pack{}, errors.New("it declares no policies: call `new PolicyPack(name, { policies })`")
	}
	made := policy.Pack{Name: p.manifest.Field("name").Text(), Config: p.manifest.Field("config")}
	for i, declared := range p.manifest.Field("policies").Items() {
		rule := policy.Rule{
			Name: declared.Field("name").Text(), Description: declared.Field("description").Text(),
			Schema: declared.Field("schema"), Type: resource.Type(declared.Field("type").Text()),
		}
		var err error
		rule.Level, err = policy.ParseLevel(declared.Field("level").Text())
		if err != nil {
			return made, fmt.Errorf("the policy %s: %w", rule.Name, err)
		}
		checks := map[string]*policy.Check{"fix": &rule.Fix, "resource": &rule.Resource, "stack": &rule.Stack}
		for kind, check := range checks {
			if declared.Field(kind).IsTrue() {
				*check = func(ctx context.Context, call policy.Call) (policy.Verdict, error) {
					return p.check(ctx, i, kind, call)
				}
			}
		}
		made.Rules = append(made.Rules, rule)
	}
	return made, nil
}

func (p *pack) serve(manifest string, evaluate goja.Value) {
	if p.evaluate != nil {
		p.run.vm.Check(errors.New("a folder holds one PolicyPack, and this is a second"))
	}
	var err error
	p.manifest, err = resource.ParseJSON(manifest)
	p.run.vm.Check(err)
	p.evaluate = evaluate
}

// enter forgets what an earlier call left behind, lets queue add tasks, and runs the loop until it is idle.
func (p *pack) enter(ctx context.Context, queue func()) error {
	ctx, cancel := context.WithTimeoutCause(ctx, policyTimeLimit, fmt.Errorf("it ran for more than %v", policyTimeLimit))
	defer cancel()
	r := p.run
	r.loop.SetContext(ctx)
	r.loop.ClearFailures()
	r.loop.DropReady()
	r.vm.ClearInterrupt()
	err := r.interruptibly(func() error {
		queue()
		return r.loop.Drain()
	})
	if fault, ok := errors.AsType[*event.ProgramError](err); ok {
		fault.Message = p.secrets.Scrub(fault.Message)
	}
	return err
}

func (p *pack) check(ctx context.Context, index int, kind string, call policy.Call) (policy.Verdict, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	r, ended := p.run, false
	p.verdict, p.reading = policy.Verdict{}, false
	reply := bindings{
		"report":  p.report,
		"reading": func() { p.reading = true },
		"end": func(inputs goja.Value) {
			if jsvm.IsNullish(inputs) {
				ended = true
				return
			}
			r.collector.collect(inputs, asInputs, func(root *valueNode) {
				v, err := root.fieldsValue(asInputs)
				r.vm.Check(err)
				p.verdict.Inputs = p.secrets.Mark(withDigits(v, call.Inputs).SecretLike(call.Inputs))
				ended = true
			})
		},
	}
	err := p.enter(ctx, func() {
		r.loop.Later(func() {
			r.vm.Invoke(p.evaluate, r.vm.ToValue(index), r.vm.ToValue(kind), p.callJS(call), r.vm.Object(reply))
		})
	})
	_, thrown := errors.AsType[*event.ProgramError](err)
	switch {
	case p.verdict.Unknown != "" && (err == nil || thrown):
		return policy.Verdict{Findings: p.verdict.Findings, Unknown: p.verdict.Unknown}, nil
	case err == nil && !ended:
		err = errors.New("it waits for a promise that nothing will resolve")
	}
	return p.verdict, err
}

// report drops what follows the read of an unknown: a policy that caught that error went on without the value.
func (p *pack) report(message, urn, level string) {
	finding := policy.Finding{Message: p.secrets.Scrub(message), URN: resource.URN(urn)}
	if level != "" {
		var err error
		finding.Level, err = policy.ParseLevel(level)
		p.run.vm.Check(err)
	}
	if p.verdict.Unknown == "" {
		p.verdict.Findings = append(p.verdict.Findings, finding)
	}
}

// withDigits undoes the rounding of the long numbers that went through JavaScript untouched.
func withDigits(v, original resource.Value) resource.Value {
	if v.Kind() == resource.KindNumber && original.Kind() == resource.KindNumber && v.Float() == original.Float() {
		return original.SecretIf(v.IsSecret())
	}
	return v.MapChildren(func(step resource.Step, child resource.Value) resource.Value {
		before, _ := original.Get(resource.Path{step})
		return withDigits(child, before)
	})
}
