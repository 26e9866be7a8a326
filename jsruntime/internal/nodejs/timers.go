// Package nodejs is the part of Node's modules that is written in Go: bytes and hashes, files, processes, timers and
// URLs. Each is a set of bindings, which sdk/host declares to TypeScript and sdk/node wraps in Node's API.
//
// Everything here runs on the event loop's goroutine, except a child process that was started in the background.
package nodejs

import (
	"time"

	"github.com/dop251/goja"

	"github.com/cairn/cairn/jsruntime/internal/eventloop"
	"github.com/cairn/cairn/jsruntime/internal/jsvm"
	"github.com/cairn/cairn/state/resource"
)

// Timers returns the module host/timers. caller gives the place in the program's own files that is running.
func Timers(vm *jsvm.VM, loop *eventloop.Loop, caller func() resource.Position) jsvm.Bindings {
	return jsvm.Bindings{
		"start": func(callback goja.Value, milliseconds float64) *eventloop.Timer {
			delay := time.Duration(milliseconds * float64(time.Millisecond))
			return loop.StartTimer(delay, loop.Callback(loop.Scope(), func() { vm.Invoke(callback) }))
		},
		"cancel": loop.CancelTimer,
		"setBackground": func(t *eventloop.Timer, background bool) {
			if background {
				loop.UnrefTimer(t, caller())
			} else {
				loop.RefTimer(t)
			}
		},
	}
}
