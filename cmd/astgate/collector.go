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
const headroom = 12 << 20

func userSetPace() bool { return os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" }

func tuneCollector() {
	if !userSetPace() {
		paceCollector(0)
	}
}

// inputSize counts the text that was read. Only up to smallInput is there a reason to collect hard at the lowest ceiling.
var inputSize atomic.Int64

const smallInput = 2 << 20

// ceilingOver has the collector work harder rather than pass the bounds in docs/limits.md, which leave room for the
// binary and the stacks. A live heap well past a ceiling belongs to a larger input, and gets the next.
func ceilingOver(live int64) int64 {
	switch {
	case live < 320<<20 && inputSize.Load() <= smallInput:
		return max(230<<20, live+live/16)
	case live < 2<<30:
		return max(1650<<20, live+live/16)
	}
	return live + live/2
}

// setPace sets how far the heap may grow from what is alive.
func setPace(live uint64) {
	const smallestHeap = 4 << 20 // what the runtime takes a smaller heap to be
	percent := int(max(100, 100*headroom/max(live, smallestHeap)))
	if least := workersHeap.Load(); least > 0 && live < largestCollectedByWorkers {
		percent = max(2*percent, int(150*least/max(live, smallestHeap))) // so that the workers come first
	}
	debug.SetGCPercent(percent)
	debug.SetMemoryLimit(ceilingOver(int64(live)))
}

// paceCollector sets the pace now, and again after each collection.
func paceCollector(live uint64) {
	setPace(live)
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

// workersHeap is 0 until a [collector] is at work, and then the heap below which it does not collect.
var workersHeap atomic.Uint64

// A larger live heap than largestCollectedByWorkers is left to the runtime.
const largestCollectedByWorkers, largestWorkersHeap = 48 << 20, 27 << 20

// collector has a batch's workers collect garbage between snippets. With every core busy, a collection in the
// background lasts several times longer, and all that while it slows each pointer that is written.
type collector struct {
	// analyses says that more is made of a snippet than its tree.
	analyses bool
	// unweighed counts the bytes checked since the heap was last looked at.
	unweighed atomic.Int64
	largest   atomic.Int64
	busy      sync.Mutex
	pages     hugePages
}

// expectedHeap is about what the batch grows to anyway, as each worker keeps the memory that its largest snippet
// needed. Collecting on the way there would save nothing.
func (c *collector) expectedHeap() uint64 {
	const base, perByte = 8 << 20, 110
	if !c.analyses {
		return base
	}
	return uint64(min(base+perByte*c.largest.Load(), largestWorkersHeap))
}

// withRoom is the size of a heap whose objects take so much: each thread keeps room for more.
func withRoom(objects uint64) int { return int(objects + objects/8) }

// before is called when a snippet of that size is about to be checked.
func (c *collector) before(size int) {
	const weighEvery, leastPerSnippet = 64 << 10, 1 << 10
	inputSize.Add(int64(size))
	if size += leastPerSnippet; int64(size) > c.largest.Load() {
		c.largest.Store(int64(size))
	}
	earlier := c.unweighed.Add(int64(size)) - int64(size)
	isSecond := earlier > 0 && workersHeap.Load() == 0 // so this is a batch, and its heap is still small
	if earlier < weighEvery && !isSecond || userSetPace() || !c.busy.TryLock() {
		return
	}
	defer c.busy.Unlock()
	c.unweighed.Store(int64(size))
	live, allocated := heapSizes()
	if least := c.expectedHeap(); least > workersHeap.Load() {
		if workersHeap.Swap(least) == 0 && c.analyses && allocated < headroom {
			c.pages = reserveHugePages(withRoom(largestWorkersHeap))
		}
		c.pages.use(withRoom(least))
		setPace(live)
	}
	if live < largestCollectedByWorkers && allocated > max(live+max(headroom, live)*2/3, workersHeap.Load()) {
		runtime.GC()
	}
}
