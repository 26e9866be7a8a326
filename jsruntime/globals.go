package jsruntime

import (
	"path/filepath"
	"strings"

	"github.com/dop251/goja"

	"github.com/cairn/cairn/jsruntime/internal/jsvm"
)

// defineGlobals makes Node's globals. Each loads its module when it is first read.
func defineGlobals(vm *jsvm.VM, sdk *sdkLoader, stack *callStack) {
	global := vm.GlobalObject()
	vm.Define(global, "global", global)
	for module, members := range map[string]string{
		"node/timers":  "setTimeout clearTimeout setInterval clearInterval setImmediate clearImmediate",
		"node/buffer":  "Buffer atob btoa",
		"globals/url":  "URL URLSearchParams",
		"node/util":    "TextEncoder TextDecoder",
		"globals/rest": "queueMicrotask structuredClone performance fetch",
	} {
		for name := range strings.FieldsSeq(members) {
			vm.Lazy(global, name, func() goja.Value { return sdk.load(module).Get(name) })
		}
	}
	for _, name := range []string{"console", "process", "crypto"} {
		vm.Lazy(global, name, func() goja.Value { return sdk.load("node/" + name) })
	}
	vm.Lazy(global, "Intl", func() goja.Value { return sdk.load("globals/intl") })
	vm.Getter(global, "__filename", func(goja.Value) goja.Value { return vm.ToValue(stack.runningFile()) })
	vm.Getter(global, "__dirname", func(goja.Value) goja.Value {
		return vm.ToValue(filepath.Dir(stack.runningFile()))
	})
	// esbuild rewrites `using` to look under these registered names.
	symbol := global.Get("Symbol").ToObject(vm.Runtime)
	for _, name := range []string{"dispose", "asyncDispose"} {
		vm.Lazy(symbol, name, func() goja.Value { return vm.Invoke(symbol.Get("for"), vm.ToValue("Symbol."+name)) })
	}
	// Packages call this V8 extension unguarded. goja's errors have their stack already.
	vm.Define(global.Get("Error").ToObject(vm.Runtime), "captureStackTrace", vm.ToValue(func() {}))
}
