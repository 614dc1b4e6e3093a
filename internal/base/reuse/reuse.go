// Package reuse keeps working memory from one snippet to the next.
package reuse

import "sync"

// Pool is a [sync.Pool] of one type. Its zero value is ready for use.
type Pool[T any] struct{ pool sync.Pool }

// Get returns a value that was put back, or else a zero one.
func (p *Pool[T]) Get() *T {
	for {
		switch value := p.pool.Get().(type) {
		case *T:
			return value
		case nil:
			return new(T)
		}
	}
}

// Put hands a value back.
func (p *Pool[T]) Put(value *T) { p.pool.Put(value) }

type standIn struct{}

// PutLarge is a slower Put, for a value that costs much to lose. A sync.Pool gives the first value that a processor puts
// in it to that processor alone, and a worker that waits for a collection often wakes on another. So a stand-in takes that place.
func (p *Pool[T]) PutLarge(value *T) {
	p.pool.Put(&standIn{})
	p.pool.Put(value)
}
