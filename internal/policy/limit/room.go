package limit

import (
	"context"

	"golang.org/x/sync/semaphore"
)

// Room is one snippet's share of the memory that the process keeps for the files which edits change. A snippet is
// admitted by its own size, and a short diff may name a large file. The zero Room holds nothing.
type Room struct {
	size int
	held int64
}

const (
	memoryForFiles = WorkingMemory / 2
	// freeSize is how much of such files any snippet may bring without waiting.
	freeSize = 32 << 10
)

var forFiles = semaphore.NewWeighted(memoryForFiles)

// Take waits until there is room for so many more bytes of text. Text that fits beside nothing waits to be alone.
func (r *Room) Take(size int) {
	if r.size += size; size == 0 || r.size <= freeSize {
		return
	}
	// Two snippets that kept their shares while asking for more could wait for each other.
	r.Leave()
	r.held = min(Cost(r.size)-Cost(0), memoryForFiles)
	_ = forFiles.Acquire(context.Background(), r.held) // only its context can make it fail
}

// Leave gives the share back.
func (r *Room) Leave() {
	if r.held > 0 {
		forFiles.Release(r.held)
		r.held = 0
	}
}
