package main

import (
	"runtime"
	"runtime/debug"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAWorkerCollectsOnlyWhenThereIsGarbage(t *testing.T) {
	t.Setenv("GOGC", "")
	t.Setenv("GOMEMLIMIT", "")
	// With the runtime's own collections off, and the pace taken as set, each one is a worker's.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	defer workersHeap.Store(workersHeap.Swap(largestWorkersHeap))
	runtime.GC()
	var garbage collector
	collects := func() bool {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		garbage.before(1 << 20)
		runtime.ReadMemStats(&after)
		return after.NumForcedGC > before.NumForcedGC
	}

	runtime.KeepAlive(make([]byte, 2*largestCollectedByWorkers))
	assert.False(t, collects(), "before the first snippet")
	assert.True(t, collects(), "after much was allocated")
	assert.False(t, collects(), "after little was")
}

func TestOnlyASmallInputIsHeldToTheLowestCeiling(t *testing.T) {
	const live, smallBound = 200 << 20, 300e6
	defer inputSize.Store(inputSize.Swap(1 << 20))
	assert.Less(t, ceilingOver(live), int64(smallBound))
	inputSize.Store(16 << 20)
	assert.Greater(t, ceilingOver(live), int64(2*live))
}
