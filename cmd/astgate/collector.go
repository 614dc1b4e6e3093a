package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
)

// headroom is the least that the heap grows between collections. Snippets leave little alive, so
// Go's rule of doubling would collect every few megabytes.
const headroom = 20 << 20

// userSetPace reports whether GOGC is set, in which case the collector is left alone.
func userSetPace() bool { return os.Getenv("GOGC") != "" }

func tuneCollector() {
	if !userSetPace() {
		paceCollector(0)
	}
}

// paceCollector sets the growth for the present live heap, and does so again after each collection.
// It allows twice the headroom, so that a batch's own collections come first.
func paceCollector(live uint64) {
	const smallestHeap = 4 << 20 // what the runtime takes a smaller heap to be
	debug.SetGCPercent(int(max(200, 2*100*headroom/max(live, smallestHeap))))
	runtime.AddCleanup(new(*byte), func(struct{}) {
		live, _ := heapSizes()
		paceCollector(live)
	}, struct{}{})
}

func heapSizes() (live, allocated uint64) {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64(), samples[1].Value.Uint64()
}

// collector has a batch's workers collect garbage themselves. In the background a collection lasts
// several times longer, and all that while it slows every pointer that the parser writes.
type collector struct {
	// unweighed counts the bytes checked since the heap was last looked at.
	unweighed atomic.Int64
	busy      sync.Mutex
	// prepared says that the input has proved large enough to be worth huge pages.
	prepared bool
}

// after is called when a snippet of that size has been dealt with.
func (c *collector) after(size int) {
	const weighEvery, leastPerSnippet = 128 << 10, 1 << 10
	if c.unweighed.Add(int64(size+leastPerSnippet)) < weighEvery || userSetPace() || !c.busy.TryLock() {
		return
	}
	defer c.busy.Unlock()
	c.unweighed.Store(0)
	if !c.prepared {
		c.prepared = true
		useHugePages()
	}
	if live, allocated := heapSizes(); allocated > live+max(headroom, live) {
		runtime.GC()
	}
}
