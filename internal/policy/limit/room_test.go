package limit

import (
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
)

func TestLargeFilesWaitForRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		large, small, next := ForEdits.Room(), ForEdits.Room(), ForEdits.Room()
		large.Take(1 << 20)
		large.Take(DefaultSize)
		small.Take(freeSize)
		entered := make(chan bool, 1)
		go func() {
			next.Take(1 << 20)
			entered <- true
		}()
		synctest.Wait()
		assert.Empty(t, entered)
		large.Leave()
		assert.True(t, <-entered)
		next.Leave()
	})
}
