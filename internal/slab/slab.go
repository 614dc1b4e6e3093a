// Package slab hands out values from large blocks, which are reused from one snippet to the next.
package slab

const (
	firstBlock   = 32
	largestBlock = 4096
	// keptBlocks bounds what one huge snippet leaves pinned.
	keptBlocks = 64
)

// Slab allocates zeroed values of one type. Its zero value is ready for use.
type Slab[T any] struct {
	blocks [][]T
	// used counts the blocks begun, and free is the rest of the last of them.
	used int
	free []T
}

// New returns a zeroed value.
func (s *Slab[T]) New() *T {
	if len(s.free) == 0 {
		s.nextBlock()
	}
	value := &s.free[0]
	s.free = s.free[1:]
	return value
}

// Copy returns a copy of values that has no spare capacity.
func (s *Slab[T]) Copy(values ...T) []T {
	if len(values) > firstBlock {
		return append(make([]T, 0, len(values)), values...)
	}
	if len(s.free) < len(values) {
		s.nextBlock()
	}
	result := s.free[:len(values):len(values)]
	s.free = s.free[len(values):]
	copy(result, values)
	return result
}

func (s *Slab[T]) nextBlock() {
	if s.used == len(s.blocks) {
		s.blocks = append(s.blocks, make([]T, min(firstBlock<<min(s.used, 16), largestBlock)))
	}
	s.free = s.blocks[s.used]
	s.used++
}

// Reset takes back everything that was handed out.
func (s *Slab[T]) Reset() {
	if len(s.blocks) > keptBlocks {
		*s = Slab[T]{}
	}
	for i, block := range s.blocks[:s.used] {
		if i == s.used-1 {
			block = block[:len(block)-len(s.free)]
		}
		clear(block)
	}
	s.used, s.free = 0, nil
}
