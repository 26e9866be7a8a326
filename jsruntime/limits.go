package jsruntime

import (
	"context"
	"fmt"
	"math"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/dop251/goja"

	"github.com/cairn/cairn/engine/event"
)

const (
	// maxMemory bounds how far the heap may grow while a program runs, unless GOMEMLIMIT sets another limit.
	maxMemory = 4 << 30
	// maxJSONDepth bounds the recursion of JSON.parse, which runs on Go's stack, where an overflow ends the process.
	maxJSONDepth = 10_000
)

// limitJSON makes JSON.parse throw for text that is nested past the limit.
func (r *run) limitJSON() {
	json := r.vm.Get("JSON").ToObject(r.vm)
	parse := json.Get("parse")
	r.rethrow(json.Set("parse", func(call goja.FunctionCall) goja.Value {
		text := call.Argument(0).String()
		if nesting(text) > maxJSONDepth {
			r.check(fmt.Errorf("JSON.parse: the text is nested more than %d deep, which is the limit", maxJSONDepth))
		}
		return r.invoke(parse, r.vm.ToValue(text), call.Argument(1))
	}))
}

func nesting(json string) (deepest int) {
	depth, quoted := 0, false
	for i := 0; i < len(json); i++ {
		switch c := json[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '[' || c == '{':
			depth++
			deepest = max(deepest, depth)
		case c == ']' || c == '}':
			depth--
		}
	}
	return deepest
}

// limitMemory returns a context that ends once the live heap has grown past the limit. Go cannot recover from
// running out of memory, so the program must be stopped first, while the steps in flight can still be recorded.
func limitMemory(ctx context.Context) (_ context.Context, stop func()) {
	limit := debug.SetMemoryLimit(-1)
	if limit == math.MaxInt64 {
		limit = maxMemory
	}
	ctx, cancel := context.WithCancelCause(ctx)
	go func(start int64) {
		for tick := time.Tick(50 * time.Millisecond); liveHeap()-start <= limit; {
			select {
			case <-ctx.Done():
				return
			case <-tick:
			}
		}
		cancel(&event.ProgramError{Message: fmt.Sprintf("the program uses more than the limit of %d MiB of memory: "+
			"look for a loop without an end, or set another limit with GOMEMLIMIT", limit>>20)})
	}(liveHeap())
	return ctx, func() { cancel(nil) }
}

func liveHeap() int64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}
