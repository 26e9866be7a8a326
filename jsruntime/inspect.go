package jsruntime

import (
	"context"
	"errors"
	"regexp"

	"github.com/dop251/goja"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/lint"
)

// configGetter finds the keys that a program reads in branches that this run did not take.
var configGetter = regexp.MustCompile(`\.(?:get|require)(Secret)?(?:Boolean|Number|Object)?\(\s*"([^"\\]+)"`)

// Inspect runs the program for lint, against a monitor that answers with stand-ins. It goes on after an error, and
// after config that is missing or wrong, so as to find everything in one run.
func (b *Bundle) Inspect(ctx context.Context, options Options, trace *lint.Trace) error {
	for _, match := range configGetter.FindAllStringSubmatch(b.stored.Code, -1) {
		trace.Mention(match[2], match[1] != "")
	}
	r := newRun(ctx, b, options, trace.Monitor)
	stack := r.stack.bindings()
	stack["config"] = func(key string, tracked bool) goja.Value {
		trace.Read(key)
		return r.stack.config(key, tracked)
	}
	stack["notice"] = func(rule lint.Rule, message string) {
		trace.Notice(rule, r.callStack.caller().Position, message)
	}
	r.sdk.setHostModule("stack", stack)
	return r.execute(func() error {
		r.start()
		for {
			err := r.loop.Drain()
			fault, ok := errors.AsType[*event.ProgramError](err)
			if !ok {
				return err
			}
			trace.Fault(fault)
			r.loop.SkipFailure()
		}
	})
}
