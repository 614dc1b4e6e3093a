package frontend

import (
	"slices"
	"sync"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
)

const (
	// A slab's chunks double in length, so that a small program takes little memory.
	firstChunk    = 4
	chunkDoubling = 8
	longestChunk  = firstChunk << chunkDoubling
	// A parser that has held more than this is left to the collector.
	maxPooledNodes  = 1 << 17
	maxPooledSource = 1 << 20
)

var parsers sync.Pool

func newParser() *parser {
	if p, ok := parsers.Get().(*parser); ok {
		return p
	}
	return new(parser)
}

func (p *parser) release() {
	if cap(p.records) <= maxPooledNodes && len(p.source) <= maxPooledSource {
		p.reset()
		parsers.Put(p)
	}
}

// reserve makes room for most of the records of a usual program, which spares growing them step by step.
func (p *parser) reserve(source string) {
	const bytesPerNode = 16
	p.records = slices.Grow(p.records, len(source)/bytesPerNode)
}

// reset forgets the program, at a cost that depends on its size alone, and keeps the memory.
func (p *parser) reset() {
	for _, s := range p.usedSlabs {
		s.reset()
	}
	clear(p.records)
	p.usedSlabs, p.records = p.usedSlabs[:0], p.records[:0]
	p.stmts.stack, p.handlerList.stack = p.stmts.stack[:0], p.handlerList.stack[:0]
	p.dropUnfinished()
	p.lexer, p.parseState = lexer{open: p.open}, parseState{}
	p.index.Reset("", nil, nil, nil)
}

// memory is what a parser keeps from one program to the next. Rare nodes come from the heap instead.
type memory struct {
	records   []pyast.Record
	index     pyast.File
	usedSlabs []interface{ reset() }

	// Scratch space, used as stacks.
	recordIDs  []int
	dimensions []dimension
	buffer     []byte

	exprs       lists[ast.Expr]
	dictValues  lists[ast.Expr]
	stmts       lists[ast.Stmt]
	keywordList lists[*ast.Keyword]
	argList     lists[*ast.Arg]
	aliasList   lists[*ast.Alias]
	itemList    lists[*ast.WithItem]
	handlerList lists[*ast.ExceptHandler]
	comparisons lists[ast.CmpOp]
	clauses     lists[ast.Comprehension]

	aliases     slab[ast.Alias]
	annAssigns  slab[pyast.AnnAssign]
	args        slab[ast.Arg]
	arguments   slab[ast.Arguments]
	asserts     slab[ast.Assert]
	assigns     slab[ast.Assign]
	attributes  slab[ast.Attribute]
	augAssigns  slab[ast.AugAssign]
	binOps      slab[ast.BinOp]
	boolOps     slab[ast.BoolOp]
	calls       slab[ast.Call]
	classes     slab[ast.ClassDef]
	compares    slab[ast.Compare]
	constants   slab[ast.NameConstant]
	dicts       slab[ast.Dict]
	exprStmts   slab[ast.ExprStmt]
	fields      slab[pyast.FormattedValue]
	fors        slab[ast.For]
	functions   slab[ast.FunctionDef]
	handlers    slab[ast.ExceptHandler]
	ifs         slab[ast.If]
	importFroms slab[ast.ImportFrom]
	imports     slab[ast.Import]
	indexes     slab[ast.Index]
	items       slab[ast.WithItem]
	joinedStrs  slab[pyast.JoinedStr]
	keywords    slab[ast.Keyword]
	listNodes   slab[ast.List]
	modules     slab[ast.Module]
	names       slab[ast.Name]
	nums        slab[ast.Num]
	passes      slab[ast.Pass]
	raises      slab[ast.Raise]
	returns     slab[ast.Return]
	slices      slab[ast.Slice]
	strs        slab[ast.Str]
	subscripts  slab[ast.Subscript]
	tries       slab[ast.Try]
	tuples      slab[ast.Tuple]
	unaryOps    slab[ast.UnaryOp]
	withs       slab[ast.With]
}

// slab hands out zeroed values from chunks that are kept for the next program.
type slab[T any] struct {
	chunk  []T
	used   int // of chunk
	chunks [][]T
	begun  int // how many of chunks are in use; chunk is the last of them
}

func (s *slab[T]) new(p *parser) *T {
	if s.used == len(s.chunk) {
		s.grow(p, 1)
	}
	s.used++
	return &s.chunk[s.used-1]
}

// grow moves on to a chunk with room for at least n values.
func (s *slab[T]) grow(p *parser, n int) {
	if s.begun == 0 {
		p.usedSlabs = append(p.usedSlabs, s)
	}
	if s.begun == len(s.chunks) {
		s.chunks = append(s.chunks, nil)
	}
	if len(s.chunks[s.begun]) < n {
		s.chunks[s.begun] = make([]T, max(n, firstChunk<<min(s.begun, chunkDoubling)))
	}
	s.chunk, s.used = s.chunks[s.begun], 0
	s.begun++
}

func (s *slab[T]) reset() {
	for _, chunk := range s.chunks[:s.begun-1] {
		clear(chunk)
	}
	clear(s.chunk[:s.used])
	s.chunk, s.used, s.begun = nil, 0, 0
}

// lists builds slices whose length is not known in advance. Lists nest, so the items of all the
// unfinished ones share a stack: note its height, push the items, then take them.
type lists[T any] struct {
	stack []T
	slab  slab[T]
}

func (l *lists[T]) height() int { return len(l.stack) }
func (l *lists[T]) push(item T) { l.stack = append(l.stack, item) }

// take pops the items above a height, as a slice that is nil if there are none.
func (l *lists[T]) take(p *parser, height int) []T {
	items := l.stack[height:]
	l.stack = l.stack[:height]
	if len(items) == 0 {
		return nil
	}
	s := &l.slab
	if s.used+len(items) > len(s.chunk) {
		if len(items) > longestChunk {
			return slices.Clip(slices.Clone(items))
		}
		s.grow(p, len(items))
	}
	list := s.chunk[s.used : s.used+len(items) : s.used+len(items)]
	s.used += len(items)
	for i, item := range items { //nolint:staticcheck // most lists are too short to repay a call to copy
		list[i] = item
	}
	return list
}

// dropUnfinished empties the stacks that only one header or simple statement at a time uses.
func (m *memory) dropUnfinished() {
	m.keywordList.stack, m.argList.stack = m.keywordList.stack[:0], m.argList.stack[:0]
	m.aliasList.stack, m.itemList.stack = m.aliasList.stack[:0], m.itemList.stack[:0]
	m.comparisons.stack, m.clauses.stack = m.comparisons.stack[:0], m.clauses.stack[:0]
	m.exprs.stack, m.recordIDs = m.exprs.stack[:0], m.recordIDs[:0]
	m.dictValues.stack, m.dimensions, m.buffer = m.dictValues.stack[:0], m.dimensions[:0], m.buffer[:0]
}
