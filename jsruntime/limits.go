package jsruntime

import (
	"context"
	"fmt"
	"math"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/cairn/cairn/engine/event"
)

// maxMemory bounds how far the heap may grow while a program runs, unless GOMEMLIMIT sets another limit.
const maxMemory = 4 << 30

// limitMemory returns a context that ends once the live heap has grown past the limit. Go cannot recover from
// running out of memory, so the program must be stopped first, while the steps in flight can still be recorded.
func limitMemory(ctx context.Context) (_ context.Context, stop func()) {
	limit := debug.SetMemoryLimit(-1)
	if limit == math.MaxInt64 {
		limit = maxMemory
	}
	ctx, cancel := context.WithCancelCause(ctx)
	go func(start int64) {
		tick := time.Tick(50 * time.Millisecond)
		for liveHeap()-start <= limit {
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
