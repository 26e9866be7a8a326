package jsruntime

import (
	"fmt"

	"github.com/dop251/goja"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/jsruntime/internal/eventloop"
	"github.com/cairn/cairn/jsruntime/internal/jsvm"
	"github.com/cairn/cairn/state/resource"
)

// functionCaller calls providers' functions, such as aws.ec2.getAmi.
type functionCaller struct {
	vm        *jsvm.VM
	loop      *eventloop.Loop
	engine    *engineLink
	outputs   *outputs
	collector *collector
	// answered is told of each call that succeeds.
	answered func(engine.Call, resource.Value)
}

// callForOutput calls a provider's function for an Output, which is unknown until what it depends on exists.
func (f *functionCaller) callForOutput(token string, args, options goja.Value) goja.Value {
	result := f.outputs.pending()
	f.send(token, args, options, true, func(c content, thrown *goja.Object) {
		if thrown != nil {
			panic(thrown)
		}
		result.settle(c)
	})
	return f.outputs.expose(result)
}

// callForPromise calls a provider's function for a promise. A promise cannot hold an unknown, so it is then left
// pending, like a callback that was skipped.
func (f *functionCaller) callForPromise(token string, args, options goja.Value) *goja.Promise {
	promise, resolve, reject := f.vm.NewPromise()
	f.send(token, args, options, false, func(c content, thrown *goja.Object) {
		switch {
		case thrown != nil:
			f.vm.Rethrow(reject(thrown))
		case c.hasUnknown():
			f.engine.skip()
		default:
			f.engine.MarkSecret(c.data.SecretIf(c.secret))
			f.vm.Rethrow(resolve(f.outputs.contentJS(c)))
		}
	})
	return promise
}

// send calls a function once its arguments and options have settled, and gives done the result or an Error to throw.
// For an Output, the call also waits until the resources that it depends on exist, and a secret argument makes the
// result secret.
func (f *functionCaller) send(token string, args, options goja.Value, forOutput bool, done func(content, *goja.Object)) {
	// The error is made now, while the stack still shows the caller.
	thrown := f.vm.NewError("")
	fail := func(err error) {
		f.vm.Define(thrown, "message", f.vm.ToValue(fmt.Sprintf("%s: %v", resource.Type(token).Short(), err)))
		done(content{}, thrown)
	}
	invoke := func(call engine.Call, sources []*declared) {
		answer := f.loop.Request()
		f.engine.Invoke(call, func(result resource.Value, err error) {
			answer(func() {
				if err != nil {
					fail(err)
					return
				}
				f.answered(call, result)
				c := fromData(result, sources)
				c.secret = c.secret || forOutput && call.Args.HasSecret()
				done(c, nil)
			})
		})
	}
	f.collector.gather(args, asInputs, func(args *valueNode) {
		f.collector.gather(options, asOptions, func(options *valueNode) {
			call, err := readCall(token, args, options)
			if err != nil {
				fail(err)
				return
			}
			dependsOn := options.field("dependsOn").sources()
			sources := union(args.sources(), dependsOn)
			if forOutput {
				call.Dependencies = urns(sources)
			}
			afterDescendants(dependsOn, nil, func() { invoke(call, sources) })
		})
	})
}

func readCall(token string, args, options *valueNode) (call engine.Call, err error) {
	call.Token = token
	call.Args, err = args.fieldsValue(asInputs)
	if err != nil {
		return call, err
	}
	v, err := options.fieldsValue(asOptions)
	if err != nil {
		return call, err
	}
	var shared engine.Goal
	for _, key := range []string{"provider", "version", "dependsOn", "parent"} {
		if err := optionParser().Set(&shared, key, v.Field(key)); err != nil {
			return call, err
		}
	}
	call.Provider, call.Version, call.Parent = shared.Provider, shared.Version, shared.Parent
	return call, nil
}
