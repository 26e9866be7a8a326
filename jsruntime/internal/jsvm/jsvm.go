// Package jsvm is goja with the few helpers that Go code needs to give objects to JavaScript and to call it.
//
// As in goja, a panic is a throw. So whatever may throw must run inside Catch, or inside a call from JavaScript.
package jsvm

import (
	"fmt"
	"runtime/debug"
	"strconv"

	"github.com/dop251/goja"

	"github.com/cairn/cairn/state/resource"
)

// MaxCallDepth is about what Node allows.
const MaxCallDepth = 10_000

// VM is one JavaScript runtime. One goroutine at a time may use it. Only Interrupt is safe from any other.
type VM struct {
	*goja.Runtime
	// enter runs task inside goja, which catches what it throws and then runs the promise jobs that it queued.
	enter goja.Callable
	task  func()
}

// New returns a runtime with limits on how deep calls and JSON may nest.
func New() *VM {
	vm := &VM{Runtime: goja.New()}
	vm.SetMaxCallStackSize(MaxCallDepth)
	vm.enter, _ = goja.AssertFunction(vm.ToValue(func(goja.FunctionCall) goja.Value {
		vm.task()
		return goja.Undefined()
	}))
	vm.limitJSON()
	return vm
}

// Catch runs a task and the promise jobs that it queues, and returns what it threw.
func (vm *VM) Catch(task func()) (err error) {
	// A fault in the interpreter must not take down a process that has steps in flight.
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("the JavaScript runtime crashed, which is a fault in Cairn: %v\n%s", p, debug.Stack())
		}
	}()
	vm.task = task
	_, err = vm.enter(goja.Undefined())
	return err
}

// Exception returns a value as if it had been thrown. An Error's exception has the call stack at which it was made.
func (vm *VM) Exception(thrown goja.Value) *goja.Exception {
	return vm.Try(func() { panic(thrown) })
}

// Bindings are the members of an object that Go gives to JavaScript. goja converts a function's arguments and
// results, and throws a last result of type error. A function of a goja.FunctionCall costs much less to call.
type Bindings map[string]any

// Object makes an object with the given members.
func (vm *VM) Object(members Bindings) *goja.Object {
	object := vm.NewObject()
	for name, member := range members {
		vm.Define(object, name, vm.ToValue(member))
	}
	return object
}

// Define makes an ordinary own property, whatever setters the object inherits.
func (vm *VM) Define(object *goja.Object, name string, value goja.Value) {
	vm.Rethrow(object.DefineDataProperty(name, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE))
}

// Getter makes a computed property, which assignment replaces with an ordinary one.
func (vm *VM) Getter(object *goja.Object, name string, get func(this goja.Value) goja.Value) {
	read := func(call goja.FunctionCall) goja.Value { return get(call.This) }
	write := func(call goja.FunctionCall) goja.Value {
		vm.Define(call.This.ToObject(vm.Runtime), name, call.Argument(0))
		return goja.Undefined()
	}
	err := object.DefineAccessorProperty(name, vm.ToValue(read), vm.ToValue(write), goja.FLAG_TRUE, goja.FLAG_TRUE)
	vm.Rethrow(err)
}

// Lazy makes a property whose value is made when it is first read.
func (vm *VM) Lazy(object *goja.Object, name string, load func() goja.Value) {
	vm.Getter(object, name, func(goja.Value) goja.Value {
		value := load()
		vm.Define(object, name, value)
		return value
	})
}

// Invoke calls a JavaScript function from a task or a binding, and lets what it throws through.
func (vm *VM) Invoke(function goja.Value, args ...goja.Value) goja.Value {
	callable, ok := goja.AssertFunction(function)
	if !ok {
		panic(vm.NewTypeError("expected a function, and got %s", function))
	}
	result, err := callable(goja.Undefined(), args...)
	vm.Rethrow(err)
	return result
}

// Rethrow passes on an error that goja returned.
func (vm *VM) Rethrow(err error) {
	if err != nil {
		panic(err)
	}
}

// NewError returns an Error that holds the present call stack.
func (vm *VM) NewError(message string) *goja.Object {
	object, err := vm.New(vm.Get("Error"), vm.ToValue(message))
	vm.Rethrow(err)
	return object
}

// Check throws a Go error into JavaScript.
func (vm *VM) Check(err error) {
	if err != nil {
		panic(vm.NewError(err.Error()))
	}
}

// IsFunction reports whether v can be called.
func IsFunction(v goja.Value) bool {
	_, ok := goja.AssertFunction(v)
	return ok
}

// IsNullish reports whether v is missing, undefined or null.
func IsNullish(v goja.Value) bool { return v == nil || goja.IsUndefined(v) || goja.IsNull(v) }

// ToJS returns a value as a program sees it: in clear, and with undefined for an unknown.
func (vm *VM) ToJS(v resource.Value) goja.Value {
	switch v.Kind() {
	case resource.KindNull:
		return goja.Null()
	case resource.KindBool:
		return vm.ToValue(v.IsTrue())
	case resource.KindNumber:
		return vm.ToValue(v.Float())
	case resource.KindString:
		return vm.ToValue(v.Text())
	case resource.KindList:
		items := make([]any, v.Len())
		for i, item := range v.Items() {
			items[i] = vm.ToJS(item)
		}
		return vm.NewArray(items...)
	case resource.KindMap:
		object := vm.NewObject()
		for key, field := range v.Fields() {
			vm.Define(object, key, vm.ToJS(field))
		}
		return object
	default:
		return goja.Undefined()
	}
}

// ArrayItems returns an array's items, with undefined for its holes.
func ArrayItems(array *goja.Object) []goja.Value {
	items := make([]goja.Value, array.Get("length").ToInteger())
	for i := range items {
		items[i] = array.Get(strconv.Itoa(i))
		if items[i] == nil {
			items[i] = goja.Undefined()
		}
	}
	return items
}
