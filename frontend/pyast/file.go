package pyast

import "github.com/go-python/gpython/ast"

// AnyNode is an [ast.Ast] in the calls that are made for nearly every node. Passing an [ast.Expr] as
// an ast.Ast costs a search of the runtime's method tables; passing it as this costs nothing.
type AnyNode = any

// Span is a range of bytes in [File.Source], the end exclusive.
type Span struct{ Start, End int32 }

// Mark is newer syntax that modifies one of gpython's nodes.
type Mark uint8

// The marks, and the nodes that carry them.
const (
	Async          Mark = 1 << iota // FunctionDef, For, With, or a comprehension with an async clause
	Lazy                            // Import, ImportFrom
	ExceptStar                      // Try
	PositionalOnly                  // Arg
	Elif                            // the If that stands for an elif, alone in its parent's Orelse
	CallsIPython                    // a Module that calls get_ipython(), as an exported notebook does
)

// Record is what gpython's node has no field for.
type Record struct {
	Node  ast.Ast
	Span  Span
	Marks Mark
}

// File is one parsed program. A node's Lineno and ColOffset are CPython's; its span is kept here.
type File struct {
	Source string
	Module *ast.Module
	// Numbered says that each node's ColOffset is not its column but its ID plus one, which makes [File.ID] quick.
	Numbered bool
	// LongestName is in bytes. A dotted module counts as one name, and so do the dots of a relative one.
	LongestName int
	// Comments are in order, each from its # to the end of its line.
	Comments []Span
	// Memory belongs to the parser, which takes it back when the file is released.
	Memory any

	records    []Record
	typeParams map[ast.Ast][]*TypeParam
	// ids holds each node's ID plus one, unless the file is Numbered.
	ids map[*ast.Pos]int32
}

// Reset makes f describe a newly parsed program. Every node needs one record.
func (f *File) Reset(source string, module *ast.Module, records []Record, typeParams map[ast.Ast][]*TypeParam) {
	*f = File{Source: source, Module: module, records: records, typeParams: typeParams}
	f.index()
}

// ResetNumbered is [File.Reset] for a program that is Numbered.
func (f *File) ResetNumbered(source string, module *ast.Module, records []Record, typeParams map[ast.Ast][]*TypeParam) {
	*f = File{Source: source, Module: module, records: records, typeParams: typeParams, Numbered: true}
}

// Len is the number of nodes, and the bound on their IDs.
func (f *File) Len() int { return len(f.records) }

// Node is the inverse of ID.
func (f *File) Node(id int) ast.Ast { return f.records[id].Node }

// Span returns what CPython's node spans. A definition starts after its decorators.
func (f *File) Span(n AnyNode) Span {
	if id := f.ID(n); id >= 0 {
		return f.records[id].Span
	}
	return Span{}
}

// Text returns the source of a node.
func (f *File) Text(n AnyNode) string {
	span := f.Span(n)
	return f.Source[span.Start:span.End]
}

// Has reports whether a node carries a mark.
func (f *File) Has(n AnyNode, mark Mark) bool {
	id := f.ID(n)
	return id >= 0 && f.records[id].Marks&mark != 0
}

// TypeParams returns the type parameters of a FunctionDef, ClassDef or TypeAlias.
func (f *File) TypeParams(n ast.Ast) []*TypeParam { return f.typeParams[n] }
