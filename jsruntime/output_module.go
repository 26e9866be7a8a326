package jsruntime

import (
	"github.com/dop251/goja"

	"github.com/cairn/cairn/jsruntime/internal/eventloop"
	"github.com/cairn/cairn/jsruntime/internal/jsvm"
)

// outputModule is host/output: the operations that the SDK builds its Output class from.
type outputModule struct {
	vm        *jsvm.VM
	loop      *eventloop.Loop
	engine    *engineLink
	callStack *callStack
	outputs   *outputs
	collector *collector
	deferrals []deferral
}

// deferral is an Output that deferredOutput made, and that waits for the program to resolve it.
type deferral struct {
	output *output
	place  place
}

func (m *outputModule) bindings() bindings {
	return bindings{
		"unwrap": func(call goja.FunctionCall) goja.Value { return m.outputs.expose(m.unwrap(call.Argument(0))) },
		"apply":  func(call goja.FunctionCall) goja.Value { return m.apply(call, false) },
		"derive": func(call goja.FunctionCall) goja.Value { return m.apply(call, true) },
		"lift": func(call goja.FunctionCall) goja.Value {
			return m.outputs.expose(m.subject(call).lift(call.Argument(1).String()))
		},
		"withSecrecy": func(call goja.FunctionCall) goja.Value {
			return m.outputs.expose(m.withSecrecy(m.subject(call), call.Argument(1).ToBoolean()))
		},
		"asUnscrubbedSecret": func(call goja.FunctionCall) goja.Value {
			return m.outputs.expose(m.asUnscrubbedSecret(m.subject(call)))
		},
		"observe": func(call goja.FunctionCall) goja.Value {
			o, f := m.subject(call), call.Argument(1)
			task := m.loop.Callback(m.loop.Scope(), func() { m.vm.Invoke(f, o.state()) })
			o.when(func() { m.loop.Later(task) })
			return goja.Undefined()
		},
		"peek": func(call goja.FunctionCall) goja.Value {
			if o := m.subject(call); o.fired {
				return o.state()
			}
			return goja.Undefined()
		},
		"deferred": func(goja.FunctionCall) goja.Value {
			o := m.outputs.pending()
			m.deferrals = append(m.deferrals, deferral{o, m.callStack.caller()})
			return m.vm.NewArray(m.outputs.expose(o), func(source goja.Value) { o.follow(source, content{}) })
		},
	}
}

// subject returns the Output that is a call's first argument.
func (m *outputModule) subject(call goja.FunctionCall) *output {
	if o := m.outputs.of(call.Argument(0)); o != nil {
		return o
	}
	panic(m.vm.NewTypeError("expected an Output"))
}

func (m *outputModule) apply(call goja.FunctionCall, pure bool) goja.Value {
	if !jsvm.IsFunction(call.Argument(1)) {
		panic(m.vm.NewTypeError("apply takes a function"))
	}
	return m.outputs.expose(m.subject(call).apply(call.Argument(1), pure))
}

// unwrap returns the output of v with every output and promise inside it replaced by its value.
func (m *outputModule) unwrap(v goja.Value) *output {
	result := m.outputs.pending()
	m.collector.collect(v, asValues, func(root *valueNode) { result.settle(root.content(m.outputs)) })
	return result
}

// withSecrecy is pulumi.secret and pulumi.unsecret. The engine is told of a new secret, so as to scrub it from logs.
func (m *outputModule) withSecrecy(o *output, secret bool) *output {
	result := m.outputs.pending()
	o.when(func() {
		c := o.content
		c.secret, c.data = secret, c.data.Reveal()
		if secret && !c.unknown {
			// What is not data cannot be echoed as data either, so an error here leaves nothing to scrub.
			m.collector.collect(m.outputs.contentJS(c), asExports, func(root *valueNode) {
				if v, err := root.value(asExports); err == nil {
					m.engine.MarkSecret(v.AsSecret())
				}
			})
		}
		result.settle(c)
	})
	return result
}

// asUnscrubbedSecret returns o as a secret, without adding its text to what the engine scrubs.
func (m *outputModule) asUnscrubbedSecret(o *output) *output {
	result := m.outputs.pending()
	o.when(func() {
		c := o.content
		c.secret = true
		result.settle(c)
	})
	return result
}
