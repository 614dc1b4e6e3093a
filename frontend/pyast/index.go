package pyast

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/go-python/gpython/ast"
)

// index finds a node's number from its address, since gpython's nodes have no field to spare.
//
// Every pass asks it about most nodes. The parser allocates nodes side by side, so they fill few
// pages of memory: a small hash table finds the page, and a node's place in that is its place in
// ids. Neighbours stay neighbours, where hashing each address would miss the cache.
type index struct {
	pages []page // open-addressed, and never over a quarter full
	// ids holds a node's number plus one, with slotsPerPage entries for each page in use.
	ids []int32
}

type page struct {
	number uintptr
	first  int // in ids
}

const (
	slotSize     = unsafe.Sizeof(ast.Pos{}) // no node is smaller, so no two share a slot
	slotsPerPage = 64
	pageSize     = slotSize * slotsPerPage
)

// address relies on every node being a pointer, which is an interface's second word, and on the
// collector never moving one. Asking reflect would cost more than the look-up.
func address(n AnyNode) uintptr { return (*[2]uintptr)(unsafe.Pointer(&n))[1] }

func (x *index) reset(records []Record) {
	// A page usually holds over a dozen nodes, except the first of each kind.
	const nodesPerEntry, kinds = 4, 32
	size := 1 << bits.Len(uint(len(records)/nodesPerEntry+4*min(len(records), kinds)+1))
	x.pages, x.ids = slices.Grow(x.pages[:0], size)[:size], x.ids[:0]
	clear(x.pages)
	for id := range records {
		at := address(records[id].Node)
		p := x.find(at / pageSize)
		if p.number == 0 {
			p = x.add(at / pageSize)
		}
		x.ids[p.first+int(at%pageSize/slotSize)] = int32(id + 1)
	}
}

// find returns the entry for a page, or the free one where it belongs.
func (x *index) find(number uintptr) *page {
	const goldenRatio = 0x9E3779B97F4A7C15
	for i := int(uint64(number) * goldenRatio >> 33); ; i++ {
		if p := &x.pages[i&(len(x.pages)-1)]; p.number == number || p.number == 0 {
			return p
		}
	}
}

func (x *index) add(number uintptr) *page {
	if 4*len(x.ids)/slotsPerPage >= len(x.pages) {
		old := x.pages
		x.pages = make([]page, 2*len(old))
		for _, p := range old {
			if p.number != 0 {
				*x.find(p.number) = p
			}
		}
	}
	p := x.find(number)
	*p = page{number, len(x.ids)}
	x.ids = append(x.ids, make([]int32, slotsPerPage)...)
	return p
}

// ID numbers the nodes densely from 0, for use as an index. It is -1 for a node of another file.
func (f *File) ID(n AnyNode) int {
	at := address(n)
	p := f.index.find(at / pageSize)
	if p.number == 0 {
		return -1
	}
	return int(f.index.ids[p.first+int(at%pageSize/slotSize)]) - 1
}
