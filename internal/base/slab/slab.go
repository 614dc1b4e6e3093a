// Package slab hands out values from large blocks, which are reused from one snippet to the next.
package slab

import "unsafe"

const (
	firstBlock   = 32
	largestBlock = 512
	// keptBlocks bounds what one huge snippet leaves pinned.
	keptBlocks = 512
)

// Slab allocates zeroed values of one type. Its zero value is ready for use.
type Slab[T any] struct {
	blocks [][]T
	// used counts the blocks begun, and current is the last of them.
	used    int
	current []T
	// taken counts what current has handed out, and earlier what the blocks before it have.
	taken, earlier int
}

// New returns a zeroed value.
func (s *Slab[T]) New() *T {
	if s.taken == len(s.current) {
		s.nextBlock()
	}
	s.taken++
	return &s.current[s.taken-1]
}

// Make returns zeroed values, with no spare capacity.
func (s *Slab[T]) Make(length int) []T {
	if length > firstBlock {
		return make([]T, length)
	}
	if len(s.current)-s.taken < length {
		s.nextBlock()
	}
	s.taken += length
	return s.current[s.taken-length : s.taken : s.taken]
}

// Copy returns a copy of values that has no spare capacity.
func (s *Slab[T]) Copy(values ...T) []T {
	result := s.Make(len(values))
	const mostByHand = 4 // the usual cases, for which copy is a slow way round
	if len(values) > mostByHand {
		copy(result, values)
		return result
	}
	for i := range values { //nolint:staticcheck // see mostByHand
		result[i] = values[i]
	}
	return result
}

// Append is the builtin, but a short list grows within the slab.
func (s *Slab[T]) Append(list []T, value T) []T {
	if len(list) == cap(list) && 2*len(list) <= firstBlock {
		list = append(s.Make(max(2, 2*len(list)))[:0], list...)
	}
	return append(list, value)
}

func (s *Slab[T]) nextBlock() {
	if s.used == len(s.blocks) {
		s.blocks = append(s.blocks, make([]T, min(firstBlock<<min(s.used, 16), largestBlock)))
	}
	s.current, s.taken, s.earlier = s.blocks[s.used], 0, s.earlier+s.taken
	s.used++
}

// Bytes is the size of what has been handed out, lists longer than a first block aside.
func (s *Slab[T]) Bytes() int {
	var value T
	return (s.earlier + s.taken) * int(unsafe.Sizeof(value))
}

// Reset takes back everything that was handed out.
func (s *Slab[T]) Reset() {
	if s.taken > 0 {
		s.takeBack()
	}
}

// takeBack puts a large block first, so that most snippets need no other.
func (s *Slab[T]) takeBack() {
	clear(s.current[:s.taken])
	if s.taken = 0; s.used == 1 {
		return
	}
	if len(s.blocks) > keptBlocks {
		*s = Slab[T]{}
		return
	}
	for _, block := range s.blocks[:s.used-1] {
		clear(block)
	}
	if len(s.current) > len(s.blocks[0]) {
		s.blocks[0], s.blocks[s.used-1] = s.current, s.blocks[0]
	}
	s.current, s.earlier, s.used = s.blocks[0], 0, 1
}
