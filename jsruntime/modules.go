package jsruntime

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/dop251/goja"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/providers/names"
)

// The SDK is found by convention, so adding a module means adding its file and running `go generate`:
//
//	@pulumi/<name>[/<part>]   sdk/<name>/<part>.ts, or index.ts
//	node:<name>               sdk/node/<name>.ts
//	../host/<name>            run.hostModule, declared to TypeScript in sdk/host/<name>.d.ts
//
// A module is its default export if it has one, and otherwise its named exports. Imports may not form a cycle.
// What an index.ts imports from the SDK is loaded when first read, so it must name what it exports again.
//
//go:embed sdk
var embedded embed.FS

// SDK returns the TypeScript source of the modules that programs import. It type-checks on its own, so editors and
// tsc can be pointed at it: "@pulumi/pulumi" is pulumi/index.ts, and "@pulumi/awsx" is awsx/index.ts.
func SDK() fs.FS {
	sdk, _ := fs.Sub(embedded, "sdk") // the name is valid
	return sdk
}

// transpiledSDK is every module as JavaScript, each after moduleMark and its name. It is made ahead of time, since
// esbuild's work on the SDK would otherwise be a tenth of a small preview.
//
//go:generate go test -run TestTranspiledSDKIsCurrent -transpile
//go:embed transpiled.txt
var transpiledSDK string

const moduleMark = "\n//# module "

// compiledSDK has a compiler for each module, keyed by its path without ".ts". Each runs once for the process.
var compiledSDK = sync.OnceValue(func() map[string]func() (*goja.Program, error) {
	compilers := map[string]func() (*goja.Program, error){}
	for _, module := range strings.Split(transpiledSDK, moduleMark)[1:] {
		name, code, _ := strings.Cut(module, "\n")
		compilers[name] = sync.OnceValues(func() (*goja.Program, error) {
			return compileFunction("cairn:sdk/"+name+".ts", "module, require", code, false)
		})
	}
	return compilers
})

// warmSDK compiles the modules that nearly every program loads, while the program itself is being bundled.
func warmSDK() {
	go func() {
		for _, name := range []string{
			"globals/loader", "globals/interop",
			"pulumi/output", "pulumi/resource", "pulumi/index", "pulumi/config", "pulumi/generated",
		} {
			_, _ = compiledSDK()[name]() // an error is kept, and met by the run that loads the module
		}
	}()
}

// sdkFile returns the module that a path inside the SDK names.
func sdkFile(name string) (string, bool) {
	for _, candidate := range []string{name, name + "/index"} {
		if compiledSDK()[candidate] != nil {
			return candidate, true
		}
	}
	return "", false
}

// sdkFileFor returns the SDK's module for a program's import. That of a provider package holds only its extras.
func sdkFileFor(importPath string) (string, bool) {
	if name, ok := nodeModule(importPath); ok {
		return sdkFile("node/" + name)
	}
	name, ok := strings.CutPrefix(importPath, "@pulumi/")
	if !ok || path.Clean(name) != name || strings.HasPrefix(name, "node") || strings.HasPrefix(name, "globals") {
		return "", false
	}
	return sdkFile(strings.TrimSuffix(name, ".js"))
}

// prepareBundle readies the runtime for the bundle's code, and returns what that knows as `require` and `__cairn`.
func prepareBundle(r *run) (require goja.Value, glue *goja.Object) {
	for _, warning := range r.bundle.stored.Warnings {
		r.monitor.Log(event.Warning, "", warning)
	}
	defineMissingGlobals(r)
	if !r.bundle.IsFirstFormat() && usesLocales(r.bundle.stored.Code) {
		r.invoke(r.sdk("globals/locale").Get("install"))
	}
	require = r.vm.ToValue(func(path string) *goja.Object { return r.require(path) })
	r.define(require.ToObject(r.vm), "resolve", r.vm.ToValue(r.resolveFile))
	glue = r.object(bindings{
		"require": require,
		"finish":  r.export,
		"load": func(entry, bodies, links goja.Value) {
			namespace := r.invoke(r.sdk("globals/loader").Get("load"), require, entry, bodies, links)
			r.export(namespace.ToObject(r.vm))
		},
	})
	r.lazy(glue, "interop", func() goja.Value { return r.sdk("globals/interop") })
	r.getter(glue, "meta", func(goja.Value) goja.Value {
		return r.invoke(r.sdk("globals/meta").Get("importMeta"), r.vm.ToValue(r.runningFile()))
	})
	return require, glue
}

// require loads a module for the program.
func (r *run) require(importPath string) *goja.Object {
	if pkg, module := names.ByImport(importPath); pkg != nil {
		return r.packageModule(pkg, moduleOfFile(pkg, module))
	}
	if name, ok := strings.CutPrefix(importPath, names.DerivedPrefix); ok {
		return r.derivedPackage(name)
	}
	if name, ok := sdkFileFor(importPath); ok {
		return r.sdk(name)
	}
	if name, ok := nodeModule(importPath); ok {
		return standIn(r, name).ToObject(r.vm)
	}
	if isProvided(importPath) {
		refuse(r, outside(importPath))
	}
	message := fmt.Sprintf("cannot load %q: a program is bundled before it runs, so require and import need a "+
		"literal path. To read data, use fs", importPath)
	thrown := r.moduleNotFound(message)
	if nodeWouldFind(filepath.Dir(r.runningFile()), importPath) {
		reachBoundary(r, thrown)
	}
	panic(thrown)
}

// nodeWouldFind reports whether an import path leads to something on disk. If not, Node throws too, and a program may
// rightly catch that.
func nodeWouldFind(dir, importPath string) bool {
	if filepath.IsAbs(importPath) {
		return moduleFile(importPath) != ""
	}
	if strings.HasPrefix(importPath, ".") {
		return moduleFile(filepath.Join(dir, importPath)) != ""
	}
	installed := filepath.Join(dir, "node_modules", importPath)
	if moduleFile(installed) != "" || moduleFile(filepath.Join(installed, "package.json")) != "" {
		return true
	}
	return filepath.Dir(dir) != dir && nodeWouldFind(filepath.Dir(dir), importPath)
}

// moduleFile returns the file that an absolute import path means, or "".
func moduleFile(path string) string {
	for _, ending := range []string{"", ".js", ".json", ".ts", "/index.js", "/index.ts"} {
		if info, err := os.Stat(path + ending); err == nil && !info.IsDir() {
			return filepath.Clean(path + ending)
		}
	}
	return ""
}

// resolveFile is require.resolve, with which programs find a file beside their own to upload.
func (r *run) resolveFile(name string) string {
	file := name
	if strings.HasPrefix(name, ".") {
		file = filepath.Join(filepath.Dir(r.runningFile()), name)
	} else if !filepath.IsAbs(name) {
		const why = "which finds only relative and absolute paths"
		refuse(r, fmt.Errorf("require.resolve(%q) is not available in Cairn, %s", name, why))
	}
	if found := moduleFile(file); found != "" {
		return found
	}
	panic(r.moduleNotFound(fmt.Sprintf("Cannot find module '%s'", name)))
}

func (r *run) moduleNotFound(message string) *goja.Object {
	thrown := r.newError(message)
	r.define(thrown, "code", r.vm.ToValue("MODULE_NOT_FOUND"))
	return thrown
}

// once returns a module, which load makes the first time.
func (r *run) once(key string, load func() *goja.Object) *goja.Object {
	module, ok := r.modules[key]
	if !ok {
		module = load()
		r.modules[key] = module
	}
	return module
}

// sdk loads one of the SDK's modules by its path.
func (r *run) sdk(name string) *goja.Object {
	if binding, ok := strings.CutPrefix(name, "host/"); ok {
		return r.once(name, func() *goja.Object { return r.object(r.hostModule(binding)) })
	}
	file, ok := sdkFile(name)
	if !ok {
		r.check(fmt.Errorf("the SDK has no module %q", name))
	}
	return r.once(file, func() *goja.Object {
		compiled, err := compiledSDK()[file]()
		r.check(err)
		body, err := r.vm.RunProgram(compiled)
		r.rethrow(err)
		module, index := r.vm.NewObject(), path.Base(file) == "index"
		r.define(module, "exports", r.vm.NewObject())
		r.invoke(body, module, r.vm.ToValue(func(target string) *goja.Object {
			if !strings.HasPrefix(target, ".") {
				return r.require(target)
			}
			if target = path.Join(path.Dir(file), target); index {
				return r.vm.CreateObject(r.vm.NewDynamicObject(pendingModule{r, target}))
			}
			return r.sdk(target)
		}))
		exports := r.flatten(module.Get("exports").ToObject(r.vm), index)
		if nodeName, ok := strings.CutPrefix(file, "node/"); ok {
			defineRareMembers(r, nodeName, exports)
		}
		if label, lacks := lackingExports(file); lacks != nil {
			refuseMembers(r, exports, label, lacks...)
		}
		return exports
	})
}

// flatten turns esbuild's object of getters into what a CommonJS module would export, which is quicker to read and
// gives `import fs from "fs"` its meaning.
func (r *run) flatten(exports *goja.Object, lazily bool) *goja.Object {
	if whole, ok := exports.Get("default").(*goja.Object); ok {
		return whole
	}
	flat := r.vm.NewObject()
	for _, key := range exports.Keys() {
		if lazily {
			r.lazy(flat, key, func() goja.Value { return exports.Get(key) })
		} else {
			r.define(flat, key, exports.Get(key))
		}
	}
	return flat
}

// pendingModule stands for one of the SDK's modules, and loads it when a member is read.
type pendingModule struct {
	run  *run
	name string
}

func (m pendingModule) Get(key string) goja.Value {
	if key == "__esModule" {
		return nil
	}
	return m.run.sdk(m.name).Get(key)
}

func (m pendingModule) Has(key string) bool { return m.Get(key) != nil }
func (m pendingModule) Keys() []string      { return m.run.sdk(m.name).Keys() }
func (m pendingModule) Set(key string, v goja.Value) bool {
	return m.run.sdk(m.name).Set(key, v) == nil
}
func (pendingModule) Delete(string) bool { return false }

// hostModule returns what Go gives the SDK under a name.
func (r *run) hostModule(name string) bindings {
	switch name {
	case "output":
		return r.outputBindings()
	case "resource":
		return r.resourceBindings()
	case "stack":
		return r.stackBindings()
	case "dynamic":
		return r.dynamicBindings()
	case "boundary":
		return boundaryBindings(r)
	case "timers":
		return r.timerBindings()
	case "bytes":
		return r.bytesBindings()
	case "files":
		return r.fileBindings()
	case "process":
		return r.processBindings()
	case "policy": // a pack's run has this module from the start
		refuse(r, errors.New("@pulumi/policy's PolicyPack and Secret are available only in a policy pack"))
	case "url":
		return r.urlBindings()
	}
	panic(r.newError("the SDK has no host module " + name))
}

// defineGlobals makes Node's globals. Each loads its module when it is first read.
func (r *run) defineGlobals() {
	global := r.vm.GlobalObject()
	r.define(global, "global", global)
	for module, members := range map[string]string{
		"node/timers":  "setTimeout clearTimeout setInterval clearInterval setImmediate clearImmediate",
		"node/buffer":  "Buffer atob btoa",
		"globals/url":  "URL URLSearchParams",
		"node/util":    "TextEncoder TextDecoder",
		"globals/rest": "queueMicrotask structuredClone performance fetch",
	} {
		for name := range strings.FieldsSeq(members) {
			r.lazy(global, name, func() goja.Value { return r.sdk(module).Get(name) })
		}
	}
	for _, name := range []string{"console", "process", "crypto"} {
		r.lazy(global, name, func() goja.Value { return r.sdk("node/" + name) })
	}
	r.lazy(global, "Intl", func() goja.Value { return r.sdk("globals/intl") })
	r.getter(global, "__filename", func(goja.Value) goja.Value { return r.vm.ToValue(r.runningFile()) })
	r.getter(global, "__dirname", func(goja.Value) goja.Value { return r.vm.ToValue(filepath.Dir(r.runningFile())) })
	// esbuild rewrites `using` to look under these registered names.
	symbol := global.Get("Symbol").ToObject(r.vm)
	for _, name := range []string{"dispose", "asyncDispose"} {
		r.lazy(symbol, name, func() goja.Value { return r.invoke(symbol.Get("for"), r.vm.ToValue("Symbol."+name)) })
	}
	r.limitJSON()
	// Packages call this V8 extension unguarded. goja's errors have their stack already.
	r.define(global.Get("Error").ToObject(r.vm), "captureStackTrace", r.vm.ToValue(func() {}))
}

// runningFile returns the path of the source file whose code is running. It is worked out from the stack, so that a
// bundle holds no absolute path.
func (r *run) runningFile() string {
	frames := r.frames()
	for i := range frames {
		if p := r.framePlace(&frames[i]); p.File != "" {
			return filepath.Join(r.options.Dir, filepath.FromSlash(p.File))
		}
	}
	return filepath.Join(r.options.Dir, inlineName)
}
