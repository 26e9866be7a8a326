package jsruntime

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/dop251/goja"

	"github.com/cairn/cairn/jsruntime/internal/jsvm"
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

// sdkFileFor returns the SDK's module for a program's import. For a provider package, that module holds only what
// the SDK adds to the package's generated classes.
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

// moduleCache has the modules that one runtime has loaded.
type moduleCache map[string]*goja.Object

// once returns a module, which load makes the first time.
func (c moduleCache) once(key string, load func() *goja.Object) *goja.Object {
	module, ok := c[key]
	if !ok {
		module = load()
		c[key] = module
	}
	return module
}

// sdkLoader loads the SDK's modules into one runtime.
type sdkLoader struct {
	vm       *jsvm.VM
	boundary *boundary
	// require loads what the SDK imports as a program would, such as "@pulumi/aws".
	require func(importPath string) *goja.Object
	// hostModule returns the members of a module that is written in Go.
	hostModule func(name string) bindings
	loaded     moduleCache
}

// setHostModule supplies a module that is written in Go, in place of what hostModule would give.
func (l *sdkLoader) setHostModule(name string, members bindings) *goja.Object {
	module := l.vm.Object(members)
	l.loaded["host/"+name] = module
	return module
}

// load returns one of the SDK's modules by its path, such as "pulumi/output".
func (l *sdkLoader) load(name string) *goja.Object {
	if hostName, ok := strings.CutPrefix(name, "host/"); ok {
		return l.loaded.once(name, func() *goja.Object { return l.vm.Object(l.hostModule(hostName)) })
	}
	file, ok := sdkFile(name)
	if !ok {
		l.vm.Check(fmt.Errorf("the SDK has no module %q", name))
	}
	return l.loaded.once(file, func() *goja.Object { return l.evaluate(file) })
}

func (l *sdkLoader) evaluate(file string) *goja.Object {
	compiled, err := compiledSDK()[file]()
	l.vm.Check(err)
	body, err := l.vm.RunProgram(compiled)
	l.vm.Rethrow(err)
	isIndex := path.Base(file) == "index"
	require := func(target string) *goja.Object {
		if !strings.HasPrefix(target, ".") {
			return l.require(target)
		}
		target = path.Join(path.Dir(file), target)
		if isIndex {
			return l.vm.CreateObject(l.vm.NewDynamicObject(pendingModule{l, target}))
		}
		return l.load(target)
	}
	module := l.vm.NewObject()
	l.vm.Define(module, "exports", l.vm.NewObject())
	l.vm.Invoke(body, module, l.vm.ToValue(require))

	exports := l.flatten(module.Get("exports").ToObject(l.vm.Runtime), isIndex)
	if nodeName, ok := strings.CutPrefix(file, "node/"); ok {
		l.boundary.defineRareMembers(nodeName, exports)
	}
	if label, missing := missingExportsOf(file); missing != nil {
		l.boundary.refuseMembers(exports, label, missing...)
	}
	return exports
}

// flatten turns esbuild's object of getters into what a CommonJS module would export, which is quicker to read and
// gives `import fs from "fs"` its meaning.
func (l *sdkLoader) flatten(exports *goja.Object, lazily bool) *goja.Object {
	if whole, ok := exports.Get("default").(*goja.Object); ok {
		return whole
	}
	flat := l.vm.NewObject()
	for _, key := range exports.Keys() {
		if lazily {
			l.vm.Lazy(flat, key, func() goja.Value { return exports.Get(key) })
		} else {
			l.vm.Define(flat, key, exports.Get(key))
		}
	}
	return flat
}

// pendingModule stands for one of the SDK's modules, and loads it when a member is read.
type pendingModule struct {
	sdk  *sdkLoader
	name string
}

func (m pendingModule) Get(key string) goja.Value {
	if key == "__esModule" {
		return nil
	}
	return m.sdk.load(m.name).Get(key)
}

func (m pendingModule) Has(key string) bool { return m.Get(key) != nil }
func (m pendingModule) Keys() []string      { return m.sdk.load(m.name).Keys() }
func (m pendingModule) Set(key string, v goja.Value) bool {
	return m.sdk.load(m.name).Set(key, v) == nil
}
func (pendingModule) Delete(string) bool { return false }
