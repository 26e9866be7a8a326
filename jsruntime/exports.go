package jsruntime

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/jsruntime/internal/eventloop"
	"github.com/cairn/cairn/jsruntime/internal/jsvm"
)

// stackExporter takes the entry module's exports as the stack's outputs.
type stackExporter struct {
	vm        *jsvm.VM
	loop      *eventloop.Loop
	bundle    *Bundle
	engine    *engineLink
	collector *collector
}

func (e stackExporter) export(namespace *goja.Object) {
	// A bundle of the first format was deployed as it is, and a rollback or a dynamic provider may need it again.
	if err := uncalledMain(namespace); err != nil && !e.bundle.IsFirstFormat() {
		e.loop.Fail(err)
		return
	}
	e.collector.gather(e.outputsIn(namespace), asExports, func(root *valueNode) {
		outputs, err := root.fieldsValue(asExports)
		if err != nil {
			e.loop.Fail(&event.ProgramError{Message: "the stack's outputs: " + err.Error()})
			return
		}
		e.engine.RegisterOutputs(e.engine.info.Root, outputs)
	})
}

// outputsIn finds the exports in a module's namespace. A CommonJS module's exports arrive as the default export,
// beside copies of their properties. Those, or a lone default export, may be a function that returns the outputs.
func (e stackExporter) outputsIn(namespace *goja.Object) goja.Value {
	whole, ok := namespace.Get("default").(*goja.Object)
	if !ok || whole.ClassName() == "Array" || len(namedExports(namespace, whole)) > 0 {
		return namespace
	}
	if jsvm.IsFunction(whole) {
		return e.vm.Invoke(whole)
	}
	return whole
}

// uncalledMain returns an error if the entry module's default export is a function that will not be called, because
// named exports stand beside it. Pulumi refuses that in an ES module, and in CommonJS never calls a default export.
// Here such a program would declare nothing, and so delete every resource.
func uncalledMain(namespace *goja.Object) error {
	main, ok := namespace.Get("default").(*goja.Object)
	if !ok || !jsvm.IsFunction(main) || strings.HasPrefix(main.String(), "class") {
		return nil
	}
	named := namedExports(namespace, main)
	if len(named) == 0 {
		return nil
	}
	const message = "the entry file exports both a default function and %s, so the function would never be called: " +
		"return the outputs from the function, or call it yourself and keep only named exports"
	return &event.ProgramError{Message: fmt.Sprintf(message, strings.Join(named, ", "))}
}

// namedExports lists what a module exports beside its default export. A CommonJS module arrives as the default export
// with copies of its properties, which do not count. Nor does a type that is exported again, which is undefined.
func namedExports(namespace, whole *goja.Object) []string {
	return slices.DeleteFunc(namespace.Keys(), func(key string) bool {
		value := namespace.Get(key)
		if key == "default" || goja.IsUndefined(value) {
			return true
		}
		// Every function has a name and a length, so having the key does not make it a copy.
		return whole.Get(key) != nil && (!jsvm.IsFunction(whole) || value.SameAs(whole.Get(key)))
	})
}
