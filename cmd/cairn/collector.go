package main

import (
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

// paceCollector sets the collector's target now, and again after each collection.
func paceCollector() {
	percentToSmallHeap := int(100*smallHeap/max(liveHeap(), goFloor)) - 100
	debug.SetGCPercent(max(growthPercent, percentToSmallHeap))
	// Nothing refers to the new object, so the next collection frees it and runs the cleanup.
	runtime.AddCleanup(new(*int), func(struct{}) { paceCollector() }, struct{}{})
}

// liveHeap returns what the last collection found in use.
func liveHeap() uint64 {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	return live[0].Value.Uint64()
}
