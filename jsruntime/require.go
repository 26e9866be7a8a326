package jsruntime

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/dop251/goja"

	"github.com/cairn/cairn/jsruntime/internal/jsvm"
	"github.com/cairn/cairn/providers/names"
)

// importer answers a program's require and import for what is not in its bundle.
type importer struct {
	vm        *jsvm.VM
	callStack *callStack
	boundary  *boundary
	sdk       *sdkLoader
	packages  *packageLoader
}

// bundleArguments returns what the bundle's code knows as `require` and `__cairn`. export gets the namespace of the
// entry module, once that has run.
func (i *importer) bundleArguments(export func(namespace *goja.Object)) (require, glue *goja.Object) {
	require = i.vm.ToValue(i.require).ToObject(i.vm.Runtime)
	i.vm.Define(require, "resolve", i.vm.ToValue(i.resolveFile))
	glue = i.vm.Object(bindings{
		"require": require,
		"finish":  export,
		"load": func(entry, bodies, links goja.Value) {
			namespace := i.vm.Invoke(i.sdk.load("globals/loader").Get("load"), require, entry, bodies, links)
			export(namespace.ToObject(i.vm.Runtime))
		},
	})
	i.vm.Lazy(glue, "interop", func() goja.Value { return i.sdk.load("globals/interop") })
	i.vm.Getter(glue, "meta", func(goja.Value) goja.Value {
		return i.vm.Invoke(i.sdk.load("globals/meta").Get("importMeta"), i.vm.ToValue(i.callStack.runningFile()))
	})
	return require, glue
}

// require loads a module for the program.
func (i *importer) require(importPath string) *goja.Object {
	if pkg, module := names.ByImport(importPath); pkg != nil {
		return i.packages.module(pkg, moduleOfFile(pkg, module))
	}
	if name, ok := strings.CutPrefix(importPath, names.DerivedPrefix); ok {
		return i.packages.derived(name)
	}
	if name, ok := sdkFileFor(importPath); ok {
		return i.sdk.load(name)
	}
	if name, ok := nodeModule(importPath); ok {
		return i.boundary.standIn(name).ToObject(i.vm.Runtime)
	}
	if isProvided(importPath) {
		i.boundary.refuse(unavailablePackage(importPath))
	}
	message := fmt.Sprintf("cannot load %q: a program is bundled before it runs, so require and import need a "+
		"literal path. To read data, use fs", importPath)
	thrown := i.moduleNotFound(message)
	if nodeWouldFind(filepath.Dir(i.callStack.runningFile()), importPath) {
		i.boundary.reach(thrown)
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
func (i *importer) resolveFile(name string) string {
	file := name
	if strings.HasPrefix(name, ".") {
		file = filepath.Join(filepath.Dir(i.callStack.runningFile()), name)
	} else if !filepath.IsAbs(name) {
		const why = "which finds only relative and absolute paths"
		i.boundary.refuse(fmt.Errorf("require.resolve(%q) is not available in Cairn, %s", name, why))
	}
	if found := moduleFile(file); found != "" {
		return found
	}
	panic(i.moduleNotFound(fmt.Sprintf("Cannot find module '%s'", name)))
}

func (i *importer) moduleNotFound(message string) *goja.Object {
	thrown := i.vm.NewError(message)
	i.vm.Define(thrown, "code", i.vm.ToValue("MODULE_NOT_FOUND"))
	return thrown
}
