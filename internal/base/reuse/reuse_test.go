package reuse

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAValueIsHandedOutOnceForEachPut(t *testing.T) {
	var pool Pool[int]
	reused := 0
	for range 100 {
		value := pool.Get()
		*value = 1
		pool.PutLarge(value)
		runtime.GC()
		first, second := pool.Get(), pool.Get()
		assert.NotSame(t, first, second)
		reused += *first + *second
	}
	// The race detector makes a pool drop some at random.
	assert.Greater(t, reused, 50)
	assert.LessOrEqual(t, reused, 100)
}

func TestAPlainPutIsReusedToo(t *testing.T) {
	var pool Pool[int]
	reused := 0
	for range 100 {
		value := 1
		pool.Put(&value)
		reused += *pool.Get()
	}
	assert.Greater(t, reused, 25)
}
