package pyast

import (
	"unsafe"

	"github.com/go-python/gpython/ast"
)

// ID numbers the nodes densely from 0, for use as an index. It is -1 for a node of another file, unless both
// files are Numbered.
func (f *File) ID(n AnyNode) int {
	pos := (*boxedNode)(unsafe.Pointer(&n)).pos
	if f.Numbered && pos != nil {
		return pos.ColOffset - 1
	}
	return int(f.ids[pos]) - 1
}

// boxedNode is how an interface holds a node, each kind of which is a pointer to a struct that starts with its Pos.
// Calling GetColOffset would search the runtime's method tables, and every pass asks about most nodes.
type boxedNode struct {
	_   uintptr
	pos *ast.Pos
}

// index serves a file that is not numbered, since gpython's nodes have no field to spare. It is made at once, because
// a call to make it on demand would keep every user of [File.ID] from being inlined.
func (f *File) index() {
	f.ids = make(map[*ast.Pos]int32, len(f.records))
	for id := range f.records {
		f.ids[(*boxedNode)(unsafe.Pointer(&f.records[id].Node)).pos] = int32(id + 1)
	}
}
