package jsruntime

import (
	"reflect"
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"

	"github.com/cairn/cairn/jsruntime/internal/bundler"
	"github.com/cairn/cairn/jsruntime/internal/eventloop"
	"github.com/cairn/cairn/jsruntime/internal/jsvm"
)

// boundary fails a program that uses something which Node or Pulumi has and Cairn lacks.
//
// Cairn then throws an error that Node would not. A program that catches it, as `main().catch(console.error)` does,
// ends well without the rest of its resources, which would then be deleted. So the run fails, caught or not.
//
// The one exception is a package's test for a feature: a `try` in a function that is not async, whose `catch` ignores
// the error and throws nothing. Its author has provided for a runtime without that feature.
type boundary struct {
	vm        *jsvm.VM
	loop      *eventloop.Loop
	bundle    *Bundle
	engine    *engineLink
	callStack *callStack
	faults    *faults
	sdk       *sdkLoader
	// reached is told of each such failure.
	reached func(fault error)
}

// reach fails the run with an Error, unless a package is only testing for the feature. The caller throws it.
func (b *boundary) reach(thrown *goja.Object) {
	// A program that is run again from history, only for its dynamic providers, must get as far as it got then.
	_, isReplay := b.engine.Monitor.(*replayMonitor)
	if isReplay && !b.loop.Ended() {
		return
	}
	if b.isFeatureTest(slices.Clone(b.callStack.frames())) {
		return
	}
	madeAt := b.vm.Exception(thrown).Stack()
	fault := b.faults.inFrames(madeAt, thrown.Get("message").String())
	b.loop.Fail(fault)
	b.reached(fault)
}

// refuse reaches the boundary with err and throws it, unless it is nil.
func (b *boundary) refuse(err error) {
	if err != nil {
		thrown := b.vm.NewError(err.Error())
		b.reach(thrown)
		panic(thrown)
	}
}

// isFeatureTest reports whether an error thrown from a call stack would be caught by a package's test for a feature.
func (b *boundary) isFeatureTest(frames []goja.StackFrame) bool {
	for i := range frames {
		source := b.callStack.placeOf(&frames[i]).File
		switch {
		case source == "":
			continue
		case !bundler.InPackage(source):
			return false
		}
		catch, async := b.bundle.catchAround(frames[i].Position())
		if async || catch != nil {
			return !async && ignoresError(catch)
		}
	}
	return false
}

// catchAround returns the catch clause that covers a place in the bundle within its function, if any, and whether
// that function is async. A generator counts, since esbuild makes one of an async generator.
func (b *Bundle) catchAround(at file.Position) (catch *ast.CatchStatement, async bool) {
	tree, err := b.tree()
	if err != nil {
		return nil, false
	}
	position := func(index file.Idx) file.Position { return tree.File.Position(int(index) - tree.File.Base()) }
	holds := func(n ast.Node) bool { return !isBefore(at, position(n.Idx0())) && isBefore(at, position(n.Idx1())) }
	wrapper := tree.Body[0].(*ast.ExpressionStatement).Expression.(*ast.FunctionLiteral)
	// What a promise's executor throws becomes a rejection, as in an async function.
	var executor ast.Node
	visitNodes(reflect.ValueOf(wrapper.Body), func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.NewExpression:
			if class, ok := n.Callee.(*ast.Identifier); ok && class.Name == "Promise" && len(n.ArgumentList) > 0 {
				executor = n.ArgumentList[0]
			}
		case *ast.FunctionLiteral:
			if !holds(n) {
				return false
			}
			catch, async = nil, n.Async || n.Generator || node == executor
		case *ast.ArrowFunctionLiteral:
			if !holds(n) {
				return false
			}
			catch, async = nil, n.Async || node == executor
		case *ast.TryStatement:
			if n.Catch != nil && holds(n.Body) {
				catch = n.Catch
			}
		}
		return true
	})
	return catch, async
}

func isBefore(a, b file.Position) bool {
	return a.Line < b.Line || a.Line == b.Line && a.Column < b.Column
}

// ignoresError reports whether a catch clause neither reads its error nor throws.
func ignoresError(catch *ast.CatchStatement) bool {
	parameter, named := catch.Parameter.(*ast.Identifier)
	isParameter := func(id *ast.Identifier) bool { return named && id.Name == parameter.Name }
	ignores := named || catch.Parameter == nil
	visitNodes(reflect.ValueOf(catch.Body), func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.ThrowStatement:
			ignores = false
		case *ast.Identifier:
			ignores = ignores && !isParameter(n)
		case *ast.PropertyShort:
			ignores = ignores && !isParameter(&n.Name)
		}
		return ignores
	})
	return ignores
}

// visitNodes calls visit for each node of a syntax tree, and goes below those for which it returns true. goja has no
// such function.
func visitNodes(v reflect.Value, visit func(ast.Node) bool) {
	switch v.Kind() {
	case reflect.Interface:
		visitNodes(v.Elem(), visit)
	case reflect.Pointer:
		node, isNode := v.Interface().(ast.Node)
		if !v.IsNil() && (!isNode || visit(node)) {
			visitNodes(v.Elem(), visit)
		}
	case reflect.Slice:
		for i := range v.Len() {
			visitNodes(v.Index(i), visit)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			// A function lists its variables again, for the compiler.
			if field := v.Type().Field(i); field.IsExported() && field.Name != "DeclarationList" {
				visitNodes(v.Field(i), visit)
			}
		}
	}
}
