package limit

import (
	"context"

	"golang.org/x/sync/semaphore"
)

// Reserve is memory that the process keeps for one kind of file that snippets bring in. A snippet is admitted by its
// own size, and a short diff or an import may name a large file.
type Reserve struct {
	bytes int64
	free  *semaphore.Weighted
}

// The reserves. Whoever holds room in one must not wait for other room in it, or in one above it.
var (
	// ForEdits is for the files that edits change.
	ForEdits = newReserve(WorkingMemory / 2)
	// ForSurveys is for reading through a whole project, and ForModules for the modules that are asked about.
	ForSurveys = newReserve(WorkingMemory / 4)
	ForModules = newReserve(WorkingMemory / 4)
)

func newReserve(bytes int64) *Reserve { return &Reserve{bytes, semaphore.NewWeighted(bytes)} }

// Room is one holder's share of a reserve.
type Room struct {
	in   *Reserve
	size int
	held int64
}

// Room returns a share that holds nothing yet.
func (r *Reserve) Room() *Room { return &Room{in: r} }

// freeSize is how much text any holder may bring without waiting.
const freeSize = 32 << 10

// Take waits until there is room for so many more bytes of text. Text that fits beside nothing waits to be alone.
func (r *Room) Take(size int) {
	if r.size += size; size == 0 || r.size <= freeSize {
		return
	}
	// Two holders that kept their shares while asking for more could wait for each other.
	r.Leave()
	r.held = min(Cost(r.size)-Cost(0), r.in.bytes)
	_ = r.in.free.Acquire(context.Background(), r.held) // only its context can make it fail
}

// Leave gives the share back.
func (r *Room) Leave() {
	if r.held > 0 {
		r.in.free.Release(r.held)
		r.held = 0
	}
}
