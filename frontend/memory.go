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
		parsers.PutLarge(p)
	}
}

// reserve makes room for half the records of a usual program, which spares growing them step by step.
func (p *parser) reserve(source string) {
	const bytesPerNode = 32
	p.records = slices.Grow(p.records, len(source)/bytesPerNode)
}

// reset forgets the program, at a cost that depends on its size alone, and keeps the memory.
func (p *parser) reset() {
	p.resetSlabs()
	clear(p.records)
	p.records, p.commentSpans = p.records[:0], p.commentSpans[:0]
	p.stmts.stack, p.handlerList.stack = p.stmts.stack[:0], p.handlerList.stack[:0]
	p.dropUnfinished()
	p.lexer, p.parseState = lexer{open: p.open}, parseState{}
}

// memory is what a parser keeps from one program to the next. Rare nodes come from the heap instead.
type memory struct {
	records      []pyast.Record
	commentSpans []pyast.Span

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

	aliases     slab.Slab[ast.Alias]
	annAssigns  slab.Slab[pyast.AnnAssign]
	args        slab.Slab[ast.Arg]
	arguments   slab.Slab[ast.Arguments]
	asserts     slab.Slab[ast.Assert]
	assigns     slab.Slab[ast.Assign]
	attributes  slab.Slab[ast.Attribute]
	augAssigns  slab.Slab[ast.AugAssign]
	binOps      slab.Slab[ast.BinOp]
	boolOps     slab.Slab[ast.BoolOp]
	calls       slab.Slab[ast.Call]
	classes     slab.Slab[ast.ClassDef]
	compares    slab.Slab[ast.Compare]
	constants   slab.Slab[ast.NameConstant]
	dicts       slab.Slab[ast.Dict]
	exprStmts   slab.Slab[ast.ExprStmt]
	fields      slab.Slab[pyast.FormattedValue]
	fors        slab.Slab[ast.For]
	functions   slab.Slab[ast.FunctionDef]
	handlers    slab.Slab[ast.ExceptHandler]
	ifs         slab.Slab[ast.If]
	importFroms slab.Slab[ast.ImportFrom]
	imports     slab.Slab[ast.Import]
	indexes     slab.Slab[ast.Index]
	items       slab.Slab[ast.WithItem]
	joinedStrs  slab.Slab[pyast.JoinedStr]
	keywords    slab.Slab[ast.Keyword]
	listNodes   slab.Slab[ast.List]
	modules     slab.Slab[ast.Module]
	names       slab.Slab[ast.Name]
	nums        slab.Slab[ast.Num]
	passes      slab.Slab[ast.Pass]
	raises      slab.Slab[ast.Raise]
	returns     slab.Slab[ast.Return]
	slices      slab.Slab[ast.Slice]
	strs        slab.Slab[ast.Str]
	subscripts  slab.Slab[ast.Subscript]
	tries       slab.Slab[ast.Try]
	tuples      slab.Slab[ast.Tuple]
	unaryOps    slab.Slab[ast.UnaryOp]
	withs       slab.Slab[ast.With]
}

func (m *memory) resetSlabs() {
	m.exprs.slab.Reset()
	m.dictValues.slab.Reset()
	m.stmts.slab.Reset()
	m.keywordList.slab.Reset()
	m.argList.slab.Reset()
	m.aliasList.slab.Reset()
	m.itemList.slab.Reset()
	m.handlerList.slab.Reset()
	m.comparisons.slab.Reset()
	m.clauses.slab.Reset()
	m.aliases.Reset()
	m.annAssigns.Reset()
	m.args.Reset()
	m.arguments.Reset()
	m.asserts.Reset()
	m.assigns.Reset()
	m.attributes.Reset()
	m.augAssigns.Reset()
	m.binOps.Reset()
	m.boolOps.Reset()
	m.calls.Reset()
	m.classes.Reset()
	m.compares.Reset()
	m.constants.Reset()
	m.dicts.Reset()
	m.exprStmts.Reset()
	m.fields.Reset()
	m.fors.Reset()
	m.functions.Reset()
	m.handlers.Reset()
	m.ifs.Reset()
	m.importFroms.Reset()
	m.imports.Reset()
	m.indexes.Reset()
	m.items.Reset()
	m.joinedStrs.Reset()
	m.keywords.Reset()
	m.listNodes.Reset()
	m.modules.Reset()
	m.names.Reset()
	m.nums.Reset()
	m.passes.Reset()
	m.raises.Reset()
	m.returns.Reset()
	m.slices.Reset()
	m.strs.Reset()
	m.subscripts.Reset()
	m.tries.Reset()
	m.tuples.Reset()
	m.unaryOps.Reset()
	m.withs.Reset()
}

// lists builds slices whose length is not known in advance. Lists nest, so the items of all the
// unfinished ones share a stack: note its height, push the items, then take them.
type lists[T any] struct {
	stack []T
	slab  slab.Slab[T]
}

func (l *lists[T]) height() int { return len(l.stack) }
func (l *lists[T]) push(item T) { l.stack = append(l.stack, item) }

// take pops the items above a height, as a slice that is nil if there are none.
func (l *lists[T]) take(height int) []T {
	items := l.stack[height:]
	l.stack = l.stack[:height]
	if len(items) == 0 {
		return nil
	}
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
