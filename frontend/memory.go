package frontend

import (
	"slices"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/base/reuse"
	"github.com/astgate/astgate/internal/base/slab"
)

const (
	// A parser that has held more than this is left to the collector.
	maxPooledNodes  = 1 << 17
	maxPooledSource = 1 << 20
)

var parsers reuse.Pool[parser]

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
}

// memory is what a parser keeps from one program to the next. Rare nodes come from the heap instead.
type memory struct {
	records   []pyast.Record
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

	aliases     nodes[ast.Alias]
	annAssigns  nodes[pyast.AnnAssign]
	args        nodes[ast.Arg]
	arguments   nodes[ast.Arguments]
	asserts     nodes[ast.Assert]
	assigns     nodes[ast.Assign]
	attributes  nodes[ast.Attribute]
	augAssigns  nodes[ast.AugAssign]
	binOps      nodes[ast.BinOp]
	boolOps     nodes[ast.BoolOp]
	calls       nodes[ast.Call]
	classes     nodes[ast.ClassDef]
	compares    nodes[ast.Compare]
	constants   nodes[ast.NameConstant]
	dicts       nodes[ast.Dict]
	exprStmts   nodes[ast.ExprStmt]
	fields      nodes[pyast.FormattedValue]
	fors        nodes[ast.For]
	functions   nodes[ast.FunctionDef]
	handlers    nodes[ast.ExceptHandler]
	ifs         nodes[ast.If]
	importFroms nodes[ast.ImportFrom]
	imports     nodes[ast.Import]
	indexes     nodes[ast.Index]
	items       nodes[ast.WithItem]
	joinedStrs  nodes[pyast.JoinedStr]
	keywords    nodes[ast.Keyword]
	listNodes   nodes[ast.List]
	modules     nodes[ast.Module]
	names       nodes[ast.Name]
	nums        nodes[ast.Num]
	passes      nodes[ast.Pass]
	raises      nodes[ast.Raise]
	returns     nodes[ast.Return]
	slices      nodes[ast.Slice]
	strs        nodes[ast.Str]
	subscripts  nodes[ast.Subscript]
	tries       nodes[ast.Try]
	tuples      nodes[ast.Tuple]
	unaryOps    nodes[ast.UnaryOp]
	withs       nodes[ast.With]
}

// nodes is a slab that its parser resets only if the program used it.
type nodes[T any] struct {
	slab.Slab[T]
	used bool
}

func (n *nodes[T]) new(p *parser) *T {
	n.use(p)
	return n.New()
}

func (n *nodes[T]) use(p *parser) {
	if !n.used {
		n.used, p.usedSlabs = true, append(p.usedSlabs, n)
	}
}

func (n *nodes[T]) reset() {
	n.Reset()
	n.used = false
}

// lists builds slices whose length is not known in advance. Lists nest, so the items of all the
// unfinished ones share a stack: note its height, push the items, then take them.
type lists[T any] struct {
	stack []T
	slab  nodes[T]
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
	l.slab.use(p)
	return l.slab.Copy(items...)
}

// dropUnfinished empties the stacks that only one header or simple statement at a time uses.
func (m *memory) dropUnfinished() {
	m.keywordList.stack, m.argList.stack = m.keywordList.stack[:0], m.argList.stack[:0]
	m.aliasList.stack, m.itemList.stack = m.aliasList.stack[:0], m.itemList.stack[:0]
	m.comparisons.stack, m.clauses.stack = m.comparisons.stack[:0], m.clauses.stack[:0]
	m.exprs.stack, m.recordIDs = m.exprs.stack[:0], m.recordIDs[:0]
	m.dictValues.stack, m.dimensions, m.buffer = m.dictValues.stack[:0], m.dimensions[:0], m.buffer[:0]
}
