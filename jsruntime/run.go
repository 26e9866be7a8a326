package jsruntime

import (
	"cmp"
	"context"
	"fmt"

	"github.com/dop251/goja"
	"github.com/dop251/goja/file"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/resource"
)

// maxCallDepth is about what Node allows.
const maxCallDepth = 10_000

// Options is the world that a program runs in.
type Options struct {
	// Dir is the project's folder, as an absolute path.
	Dir string
	// WorkDir is the program's working directory, as an absolute path. The default is Dir.
	WorkDir string
	// Environ is the program's environment, as KEY=value.
	Environ []string
	// Credentials are more variables, which a program gets only by naming them, and its children do not inherit.
	Credentials []string
	// Derived returns the package "@cairn/provider/<name>". If it is nil, there are none.
	Derived func(ctx context.Context, name string) (*names.Package, error)
	// Dynamic is the provider that the engine has for DynamicPackage, if any. It serves one run.
	Dynamic *Dynamic
}

func (o Options) workDir() string { return cmp.Or(o.WorkDir, o.Dir) }

// Program returns the bundle as the engine runs it. Every run starts in a fresh runtime, and many may run at once.
func (b *Bundle) Program(options Options) engine.Program { return program{b, options} }

type program struct {
	bundle  *Bundle
	options Options
}

func (p program) Run(ctx context.Context, m engine.Monitor) error {
	ctx, stop := limitMemory(ctx)
	defer stop()
	m = withAliases(m, p.bundle.stored.Aliases)
	return newRun(ctx, p.bundle, p.options, m).execute(func(r *run) error {
		if p.options.Dynamic != nil {
			p.options.Dynamic.attach(r)
		}
		r.start()
		return r.finishProcess()
	})
}

// run is one execution of a bundle. Only the goroutine that called execute touches it, except through post.
type run struct {
	ctx     context.Context
	bundle  *Bundle
	options Options
	monitor engine.Monitor
	info    engine.Info
	vm      *goja.Runtime

	loop
	flow
	service
	modules map[string]*goja.Object
	// outputPrototype is nil until the SDK's Output class has been loaded.
	outputPrototype *goja.Object
	resources       map[*goja.Object]*declared
	// declarations has every resource, in the program's order.
	declarations []*declared
	// promised has the outputs that wait for a promise.
	promised map[*output]struct{}
	// deferrals has the outputs that wait for the program to resolve them.
	deferrals []deferral
	// transformer runs a resource's transforms. It is nil until the program has one.
	transformer goja.Value
	// skipped says that some callback was not run, because its value is unknown.
	skipped bool
	// emitEnd emits an event on process. It is nil until the program listens for one.
	emitEnd goja.Value

	places      map[file.Position]place
	frameBuffer []goja.StackFrame
}

func newRun(ctx context.Context, bundle *Bundle, options Options, m engine.Monitor) *run {
	r := &run{
		ctx: ctx, bundle: bundle, options: options, monitor: m, info: m.Info(), vm: goja.New(),
		modules:   map[string]*goja.Object{},
		resources: map[*goja.Object]*declared{},
		promised:  map[*output]struct{}{},
		places:    map[file.Position]place{},
	}
	r.wake = make(chan struct{}, 1)
	r.flow.vm, r.subscriptions = r.vm, map[*subscription]struct{}{}
	r.baton, r.servers, r.answers = make(chan struct{}, 1), map[string]goja.Value{}, map[string]resource.Value{}
	r.vm.SetMaxCallStackSize(maxCallDepth)
	r.vm.SetAsyncContextTracker(&r.flow)
	r.vm.SetPromiseRejectionTracker(r.trackRejection)
	r.gate, _ = goja.AssertFunction(r.vm.ToValue(func(goja.FunctionCall) goja.Value {
		r.entering()
		return goja.Undefined()
	}))
	r.defineGlobals()
	return r
}

// execute runs body, and ends the program's child processes and busy loops when it returns or the context ends.
func (r *run) execute(body func(*run) error) error {
	defer func() {
		for _, call := range r.calls {
			call.programFailure = r.failure
		}
		r.ended, r.monitor, r.failure = true, &recollection{}, nil
		r.baton <- struct{}{}
	}()
	return r.guarded(body)
}

// guarded is execute for a runtime that is entered again afterwards.
func (r *run) guarded(body func(*run) error) error {
	ctx, cancel := context.WithCancel(r.ctx)
	defer cancel()
	r.ctx = ctx
	defer context.AfterFunc(ctx, func() { r.interrupt(context.Cause(ctx)) })()
	return body(r)
}

// start queues the program's top level.
func (r *run) start() {
	r.later(func() {
		compiled, err := r.bundle.compiled()
		if err != nil {
			r.fail(r.bundle.compileFault(err))
			return
		}
		require, glue := prepareBundle(r)
		main, err := r.vm.RunProgram(compiled)
		r.rethrow(err)
		r.outputOf(r.invoke(main, require, glue))
	})
}

// finish runs the loop dry, and decides whether the program has ended or is only stuck.
func (r *run) finish() error {
	if err := r.drain(); err != nil {
		return err
	}
	stuck := r.unfinished()
	// A promise that waits on a skipped callback stands for an unknown, and a preview can still show what uses it.
	for r.info.Preview && r.skipped && len(r.promised) > 0 {
		r.later(r.abandonPromises)
		if err := r.drain(); err != nil {
			return err
		}
	}
	if stuck == nil {
		warnOfIdleWork(r)
	}
	return stuck
}

func (r *run) unfinished() error {
	var fault *event.ProgramError
	for _, d := range r.declarations {
		if !d.fired {
			fault = r.bundle.faultAt(d.place, fmt.Sprintf("%v: %s never got its inputs. They wait for a promise that nothing will resolve, or for the resource itself", engine.ErrUnfinished, d))
			break
		}
	}
	if fault == nil && r.waiting > 0 {
		fault = &event.ProgramError{Message: engine.ErrUnfinished.Error() + ": it waits for a promise that nothing will resolve"}
		if n := len(r.declarations); n > 0 {
			last := r.declarations[n-1]
			fault.Message += fmt.Sprintf(". The last resource that it declared is %s, at %s", last, last.place.Position)
		}
	}
	if fault == nil && r.gathering > 0 {
		fault = &event.ProgramError{Message: engine.ErrUnfinished.Error() + ": it waits for an Output that nothing will resolve"}
	}
	if fault == nil {
		return nil
	}
	fault.Cause = engine.ErrUnfinished
	return fault
}

// skip notes that code which waits for an unknown will not run.
func (r *run) skip() {
	if !r.skipped {
		r.skipped = true
		r.monitor.SkippedCallback()
	}
}

// export takes the entry module's exports as the stack's outputs.
func (r *run) export(namespace *goja.Object) {
	// A bundle of the first format was deployed as it is, and a rollback or a dynamic provider may need it again.
	if err := uncalledMain(namespace); err != nil && !r.bundle.IsFirstFormat() {
		r.fail(err)
		return
	}
	r.gather(r.stackOutputs(namespace), asExports, func(root *node) {
		outputs, err := root.fieldsValue(asExports)
		if err != nil {
			r.fail(&event.ProgramError{Message: "the stack's outputs: " + err.Error()})
			return
		}
		r.monitor.RegisterOutputs(r.info.Root, outputs)
	})
}

// stackOutputs finds the exports in a module's namespace. A CommonJS module's arrive as the default export, beside
// copies of their properties; those, or a lone default export, may be a function that returns the outputs.
func (r *run) stackOutputs(namespace *goja.Object) goja.Value {
	whole, ok := namespace.Get("default").(*goja.Object)
	if !ok || whole.ClassName() == "Array" || len(namedExports(namespace, whole)) > 0 {
		return namespace
	}
	if _, function := goja.AssertFunction(whole); function {
		return r.invoke(whole)
	}
	return whole
}
