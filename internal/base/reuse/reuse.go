// Package reuse keeps working memory from one snippet to the next.
package reuse

import "sync"

// Pool is a [sync.Pool] for values that have grown large, and so cost much to lose. Its zero value is ready for use.
//
// A sync.Pool gives the first value that a processor puts in it to that processor alone, and a worker that waits for a
// collection often wakes on another. So a stand-in takes that place.
type Pool[T any] struct{ pool sync.Pool }

type standIn struct{}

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
func (p *Pool[T]) Put(value *T) {
	p.pool.Put(&standIn{})
	p.pool.Put(value)
}
