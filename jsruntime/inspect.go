package jsruntime

import (
	"context"
	"errors"
	"regexp"
	"slices"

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
	stack := r.stackBindings()
	stack["config"] = func(key string, tracked bool) goja.Value {
		trace.Read(key)
		return r.config(key, tracked)
	}
	stack["notice"] = func(rule lint.Rule, message string) { trace.Notice(rule, r.ownPlace(r.frames()).Position, message) }
	r.modules["host/stack"] = r.object(stack)
	return r.execute(func(r *run) error {
		r.start()
		for {
			err := r.drain()
			fault, ok := errors.AsType[*event.ProgramError](err)
			if !ok {
				return err
			}
			trace.Fault(fault)
			r.failure, r.rejected = nil, slices.Delete(r.rejected, 0, min(len(r.rejected), 1))
		}
	})
}
