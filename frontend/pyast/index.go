package pyast

import (
	"sync"
	"unsafe"

	"github.com/go-python/gpython/ast"
)

// ID numbers the nodes densely from 0, for use as an index. It is -1 for a node of another file, unless both
// files are Numbered.
func (f *File) ID(n AnyNode) int {
	if pos := (*boxedNode)(unsafe.Pointer(&n)).pos; f.Numbered && pos != nil {
		return pos.ColOffset - 1
	}
	return f.lookUp(n)
}

// boxedNode is how an interface holds a node, each kind of which is a pointer to a struct that starts with its Pos.
// Calling GetColOffset would search the runtime's method tables, and every pass asks about most nodes.
type boxedNode struct {
	_   uintptr
	pos *ast.Pos
}

// index holds the IDs of a file that is not numbered, since gpython's nodes have no field to spare.
type index struct {
	once sync.Once
	ids  map[AnyNode]int32 // plus one
}

func (f *File) lookUp(n AnyNode) int {
	x := f.index
	if f.Numbered || x == nil {
		return -1
	}
	x.once.Do(func() {
		x.ids = make(map[AnyNode]int32, len(f.records))
		for id, record := range f.records {
			x.ids[record.Node] = int32(id + 1)
		}
	})
	return int(x.ids[n]) - 1
}
