package jsruntime

import (
	"context"
	"errors"

	"github.com/dop251/goja"
	"github.com/dop251/goja/file"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/jsruntime/internal/eventloop"
	"github.com/cairn/cairn/jsruntime/internal/jsvm"
	"github.com/cairn/cairn/jsruntime/internal/nodejs"
	"github.com/cairn/cairn/state/resource"
)

// bindings are the members of an object that Go gives to JavaScript.
type bindings = jsvm.Bindings

// run is one execution of a bundle, in a runtime of its own. It wires the parts together, starts the program and
// decides when that has ended. No part refers back to it.
//
// Every part belongs to the goroutine that runs the event loop, which at first is the one that called execute. Other
// goroutines reach the parts only through the loop's Post and Request, and through providerServer.
type run struct {
	bundle  *Bundle
	options Options
	vm      *jsvm.VM
	loop    *eventloop.Loop
	engine  engineLink

	callStack callStack
	faults    faults
	boundary  boundary

	sdk      sdkLoader
	importer importer
	packages packageLoader

	resources    resourceTable
	outputs      outputs
	outputModule outputModule
	collector    collector
	declarer     declarer
	transforms   transforms
	functions    functionCaller
	stack        stackModule

	process   nodejs.Process
	providers providerServer
}

func newRun(ctx context.Context, bundle *Bundle, options Options, m engine.Monitor) *run {
	r := &run{bundle: bundle, options: options, vm: jsvm.New(), engine: engineLink{Monitor: m, info: m.Info()}}
	hooks := eventloop.Hooks{Explain: r.faults.explain, BeforeWait: r.providers.endStuckCalls}
	r.loop = eventloop.New(ctx, r.vm, bundleName, hooks)
	r.wireFaults()
	r.wireModules()
	r.wireResources()
	r.wireProcess()
	defineGlobals(r.vm, &r.sdk, &r.callStack)
	return r
}

func (r *run) wireFaults() {
	r.callStack = callStack{vm: r.vm, bundle: r.bundle, dir: r.options.Dir, places: map[file.Position]place{}}
	r.faults = faults{vm: r.vm, bundle: r.bundle, callStack: &r.callStack, sdk: &r.sdk}
	r.boundary = boundary{
		vm: r.vm, loop: r.loop, bundle: r.bundle, engine: &r.engine, callStack: &r.callStack, faults: &r.faults,
		sdk: &r.sdk, reached: r.providers.boundaryReached,
	}
}

func (r *run) wireModules() {
	r.sdk = sdkLoader{
		vm: r.vm, boundary: &r.boundary, require: r.importer.require, hostModule: r.hostModule, loaded: moduleCache{},
	}
	r.importer = importer{vm: r.vm, callStack: &r.callStack, boundary: &r.boundary, sdk: &r.sdk, packages: &r.packages}
	r.packages = packageLoader{
		vm: r.vm, loop: r.loop, boundary: &r.boundary, sdk: &r.sdk, declarer: &r.declarer, stack: &r.stack,
		environ: r.options.Environ, derive: r.options.Derived, loaded: moduleCache{},
	}
}

func (r *run) wireResources() {
	r.resources = resourceTable{byObject: map[*goja.Object]*declared{}}
	r.outputs = outputs{vm: r.vm, loop: r.loop, engine: &r.engine, sdk: &r.sdk, promised: map[*output]struct{}{}}
	r.collector = collector{vm: r.vm, loop: r.loop, outputs: &r.outputs, resources: &r.resources}
	r.outputModule = outputModule{
		vm: r.vm, loop: r.loop, engine: &r.engine, callStack: &r.callStack, outputs: &r.outputs, collector: &r.collector,
	}
	r.transforms = transforms{
		vm: r.vm, loop: r.loop, outputs: &r.outputs, collector: &r.collector, resources: &r.resources,
	}
	r.declarer = declarer{
		vm: r.vm, loop: r.loop, bundle: r.bundle, engine: &r.engine, callStack: &r.callStack, outputs: &r.outputs,
		collector: &r.collector, resources: &r.resources, transforms: &r.transforms,
		warnedOfLateChange: map[place]bool{},
	}
	r.functions = functionCaller{
		vm: r.vm, loop: r.loop, engine: &r.engine, outputs: &r.outputs, collector: &r.collector,
		answered: r.providers.rememberAnswer,
	}
	r.stack = stackModule{
		vm: r.vm, loop: r.loop, engine: &r.engine, callStack: &r.callStack, resources: &r.resources,
		dir: r.options.Dir, workDir: r.options.workDir(), dynamic: r.options.Dynamic,
	}
}

func (r *run) wireProcess() {
	r.process = nodejs.Process{
		VM: r.vm, Loop: r.loop, WorkDir: r.options.workDir(),
		Environ: r.options.Environ, Credentials: r.options.Credentials,
		CredentialRead: func(value string) { r.engine.MarkUntracked(resource.String(value).AsSecret()) },
		ErrorHere:      func(message string) error { return r.faults.inFrames(r.callStack.frames(), message) },
	}
	if r.options.Dynamic != nil {
		r.process.ProviderContext = r.options.Dynamic.stopped
	}
	r.providers = providerServer{
		vm: r.vm, loop: r.loop, bundle: r.bundle, info: r.engine.info, faults: &r.faults, collector: &r.collector,
		resources: &r.resources, process: &r.process, dynamic: r.options.Dynamic,
		loopFree: make(chan struct{}, 1), dispatchers: map[string]goja.Value{}, answers: map[string]resource.Value{},
	}
}

// hostModule returns what Go gives the SDK under a name.
func (r *run) hostModule(name string) bindings {
	switch name {
	case "output":
		return r.outputModule.bindings()
	case "resource":
		members := r.declarer.bindings()
		members["setTransformer"] = r.transforms.setTransformer
		members["call"], members["callPromise"] = r.functions.callForOutput, r.functions.callForPromise
		return members
	case "stack":
		return r.stack.bindings()
	case "dynamic":
		return r.providers.bindings()
	case "boundary":
		return bindings{"reach": r.boundary.reach}
	case "timers":
		return nodejs.Timers(r.vm, r.loop, func() resource.Position { return r.callStack.caller().Position })
	case "bytes":
		return nodejs.Bytes(r.vm, r.boundary.refuse)
	case "files":
		return nodejs.Files(r.vm, r.options.workDir())
	case "process":
		return r.process.Bindings()
	case "policy": // a pack's run has this module from the start
		r.boundary.refuse(errors.New("@pulumi/policy's PolicyPack and Secret are available only in a policy pack"))
	case "url":
		return nodejs.URL(r.vm)
	}
	panic(r.vm.NewError("the SDK has no host module " + name))
}

// execute runs body as the whole program. Afterwards the runtime only serves its dynamic providers.
func (r *run) execute(body func() error) error {
	defer func() {
		r.engine.Monitor = &replayMonitor{}
		r.providers.endProgram()
	}()
	return r.interruptibly(body)
}

// interruptibly runs body, and stops the program's child processes and busy loops when it returns or the context ends.
func (r *run) interruptibly(body func() error) error {
	ctx, cancel := context.WithCancel(r.loop.Context())
	defer cancel()
	r.loop.SetContext(ctx)
	defer context.AfterFunc(ctx, func() { r.providers.interrupt(context.Cause(ctx)) })()
	return body()
}

// start queues the program's top level.
func (r *run) start() {
	r.loop.Later(func() {
		compiled, err := r.bundle.compiled()
		if err != nil {
			r.loop.Fail(r.bundle.compileFault(err))
			return
		}
		for _, warning := range r.bundle.stored.Warnings {
			r.engine.Log(event.Warning, "", warning)
		}
		r.boundary.defineMissingGlobals()
		if !r.bundle.IsFirstFormat() && usesLocales(r.bundle.stored.Code) {
			r.vm.Invoke(r.sdk.load("globals/locale").Get("install"))
		}
		exporter := stackExporter{vm: r.vm, loop: r.loop, bundle: r.bundle, engine: &r.engine, collector: &r.collector}
		require, glue := r.importer.bundleArguments(exporter.export)
		main, err := r.vm.RunProgram(compiled)
		r.vm.Rethrow(err)
		// With a top-level await the result is a promise, which the run must wait for.
		r.outputs.of(r.vm.Invoke(main, require, glue))
	})
}

// finish drains the loop, and decides whether the program has ended or is only stuck.
func (r *run) finish() error {
	if err := r.loop.Drain(); err != nil {
		return err
	}
	stuck := r.unfinished()
	// In a preview, a promise may be pending only because an apply callback was skipped. Treat its value as unknown, so
	// that the resources which take it as an input can still be shown.
	for r.engine.info.Preview && r.engine.skipped && len(r.outputs.promised) > 0 {
		r.loop.Later(r.outputs.abandonPromises)
		if err := r.loop.Drain(); err != nil {
			return err
		}
	}
	if stuck == nil {
		r.warnOfIdleWork()
	}
	return stuck
}

// engineLink is the engine as the parts of one run see it. When the program ends, its Monitor is replaced by one that
// tells the engine nothing.
type engineLink struct {
	engine.Monitor
	info engine.Info
	// skipped says that some callback was not run, because its value is unknown.
	skipped bool
}

// skip notes that code which waits for an unknown will not run.
func (e *engineLink) skip() {
	if !e.skipped {
		e.skipped = true
		e.SkippedCallback()
	}
}
