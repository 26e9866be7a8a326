// Package collector paces the garbage collector of the program that imports it.
//
// It is a package of its own, with few imports, so that Go initialises it before most libraries. Their start-up would
// otherwise cause two collections before main begins.
package collector

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Garbage is collected when the heap has grown by growthPercent since the last collection, but not below smallHeap
// bytes. With Go's own rule, 100% from 4 MB on, a small preview spends a sixth of its time collecting, and a large one
// holds twice its data.
const (
	growthPercent = 20
	smallHeap     = 36 << 20
	// goFloor is the heap at which Go first collects. It scales with the percentage too.
	goFloor = 4 << 20
)

func init() {
	if os.Getenv("GOGC") == "" {
		pace()
	}
}

// pace sets the collector's target now, and again after each collection.
func pace() {
	percentToSmallHeap := int(100*smallHeap/max(LiveHeap(), goFloor)) - 100
	debug.SetGCPercent(max(growthPercent, percentToSmallHeap))
	// Nothing refers to the new object, so the next collection frees it and runs the cleanup.
	runtime.AddCleanup(new(*int), func(struct{}) { pace() }, struct{}{})
}

// LiveHeap returns what the last collection found in use.
func LiveHeap() uint64 {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	return live[0].Value.Uint64()
}
