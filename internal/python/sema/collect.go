package sema

import (
	"math"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
)

// moment is a point in the order of evaluation.
type moment struct {
	clock int32
	// loop is the region of the innermost loop around the point, or noLoop.
	loop int32
}

// region is a stretch of the clock that may be skipped, left early or repeated.
type region struct {
	start, end int32
	outerLoop  int32
}

const (
	// wholeModule is the region that always runs; as a loop, it stands for none.
	wholeModule, noLoop = 0, 0
	// uncertain is a region that has always ended, for a binding that may not be made.
	uncertain = 1
	// unended is the end of a region that the walk is still in.
	unended = math.MaxInt32
)

// collector walks a file once, in the order that Python evaluates it.
type collector struct {
	*Module
	scope  *Scope
	now    moment
	region int32

	declared []declaration
	// hasLateDeclaration says that one of them comes after a binding of its name.
	hasLateDeclaration bool
}

func collect(m *Module) {
	m.regions = append(m.regions, region{end: unended}, region{})
	c := collector{Module: m}
	m.Global = c.newScope(ModuleScope, m.File.Module)
	c.scope = m.Global
	id := c.enter(m.File.Module, -1)
	m.facts[id].inner = m.Global.index + 1
	for _, statement := range m.File.Module.Body {
		c.visit(statement, id)
		m.statementEnds = append(m.statementEnds, c.now.clock)
	}
	c.linkDeclarations()
	c.linkStores()
	m.noteOtherWords()
}

func (c *collector) enter(n pyast.AnyNode, parent int32) int32 {
	id := c.File.ID(n)
	c.now.clock++
	// Field by field: the processor stalls on copying a struct that was just written in parts.
	at := &c.facts[id]
	at.parent, at.scope, at.clock, at.loop = parent, c.scope.index, c.now.clock, c.now.loop
	return int32(id)
}

func (c *collector) visit(node pyast.AnyNode, parent int32) {
	id := c.enter(node, parent)
	switch n := node.(type) {
	case *ast.Num, *ast.NameConstant:
	case *ast.Str:
		c.Texts = append(c.Texts, n)
	case *ast.Name:
		c.name(n, id)
	case *ast.Subscript:
		c.Subscripts = append(c.Subscripts, n)
		c.visit(n.Value, id)
		c.visit(n.Slice, id)
	case *ast.Index:
		c.visit(n.Value, id)
	case *ast.Keyword:
		c.visit(n.Value, id)
	case *ast.UnaryOp:
		c.visit(n.Operand, id)
	case *ast.BinOp:
		c.visit(n.Left, id)
		c.visit(n.Right, id)
	case *ast.Tuple:
		visitAll(c, n.Elts, id)
	case *ast.List:
		visitAll(c, n.Elts, id)
	case *pyast.JoinedStr:
		visitAll(c, n.Values, id)
	case *pyast.FormattedValue:
		if c.visit(n.Value, id); n.Spec != nil {
			c.visit(n.Spec, id)
		}
	case *ast.Dict:
		c.Dicts = append(c.Dicts, n)
		for i, value := range n.Values {
			c.optional(n.Keys[i], id)
			c.visit(value, id)
		}
	case *ast.Attribute:
		c.Attributes = append(c.Attributes, n)
		c.attributeWords = append(c.attributeWords, c.words.add(string(n.Attr)))
		if n.Ctx == ast.Store {
			c.Stored = append(c.Stored, n)
		}
		c.visit(n.Value, id)
	case *ast.Call:
		c.call(n, id)
	case *ast.ExprStmt:
		c.visit(n.Value, id)
	case *pyast.NamedExpr:
		c.walrus(n, id)
	case *ast.BoolOp:
		c.shortCircuit(n.Values[0], n.Values[1:], id)
	case *ast.Compare:
		c.visit(n.Left, id)
		c.shortCircuit(n.Comparators[0], n.Comparators[1:], id)
	case *ast.IfExp:
		c.visit(n.Test, id)
		c.maybe(func() { c.visit(n.Body, id) })
		c.maybe(func() { c.visit(n.Orelse, id) })
	case *ast.Lambda:
		c.lambda(n, id)
	case *ast.ListComp:
		c.comprehension(n, id, n.Generators, n.Elt)
	case *ast.SetComp:
		c.comprehension(n, id, n.Generators, n.Elt)
	case *ast.GeneratorExp:
		c.comprehension(n, id, n.Generators, n.Elt)
	case *ast.DictComp:
		c.comprehension(n, id, n.Generators, n.Key, n.Value)
	case *ast.Yield:
		c.Restricted = append(c.Restricted, n)
		c.result(n.Value, id)
	case *ast.YieldFrom, *pyast.Await, *ast.Starred, *ast.Break, *ast.Continue:
		c.Restricted = append(c.Restricted, n.(ast.Ast))
		c.children(n.(ast.Ast), id)
	default:
		c.statement(n, id)
	}
}

// statement also takes the expressions that have no case in visit.
func (c *collector) statement(node pyast.AnyNode, id int32) {
	switch n := node.(type) {
	case *ast.Assign:
		c.visit(n.Value, id)
		value := asWritten
		if len(n.Targets) > 1 || !Is[*ast.Name](n.Targets[0]) {
			value = c.newSource(source{kind: fromExpr, expr: n.Value})
		}
		for _, target := range n.Targets {
			c.assign(target, id, value)
			c.noteAssignment(target, n.Value)
		}
	case *ast.AugAssign:
		c.augment(n, id)
	case *pyast.AnnAssign:
		c.annotate(n, id)
	case *ast.Delete:
		for _, target := range n.Targets {
			c.assign(target, id, nil)
		}
	case *ast.Return:
		c.Restricted, c.scope.Returns = append(c.Restricted, n), c.memory.expressions.Append(c.scope.Returns, n.Value)
		c.result(n.Value, id)
	case *ast.If:
		c.branches(n, id)
	case *ast.While:
		c.repeat(n, func() {
			c.visit(n.Test, id)
			visitAll(c, n.Body, id)
		})
		c.branch(n.Orelse, id)
	case *ast.For:
		c.noteAsync(n)
		c.visit(n.Iter, id)
		c.repeat(n, func() {
			c.assign(n.Target, id, c.eachOf(n.Iter))
			visitAll(c, n.Body, id)
		})
		c.branch(n.Orelse, id)
	case *ast.With:
		c.noteAsync(n)
		c.with(n, id)
	case *ast.Try:
		c.Tries = append(c.Tries, n)
		c.try(n, id)
	case *pyast.Match:
		c.Restricted = append(c.Restricted, n)
		c.match(n, id)
	case *ast.Raise:
		c.optional(n.Exc, id)
		c.optional(n.Cause, id)
	case *ast.Assert:
		c.maybe(func() { c.children(n, id) })
	case *ast.FunctionDef:
		c.function(n, id)
	case *ast.ClassDef:
		c.class(n, id)
	case *pyast.TypeAlias:
		c.typeAlias(n, id)
	case *ast.Import:
		c.importModules(n, id)
	case *ast.ImportFrom:
		c.importNames(n, id)
	case *ast.Global:
		c.declareOuter(n, n.Names)
	case *ast.Nonlocal:
		c.declareOuter(n, n.Names)
	default:
		c.children(n.(ast.Ast), id)
	}
}

func (c *collector) noteAsync(n ast.Ast) {
	if c.File.Has(n, pyast.Async) {
		c.Restricted = append(c.Restricted, n)
	}
}

// name settles most reads on the spot, while their scope is at hand: those of a variable that it has just bound.
func (c *collector) name(n *ast.Name, id int32) {
	name, hash := string(n.Id), c.words.add(string(n.Id))
	c.Reads = append(c.Reads, n)
	c.readWords = append(c.readWords, hash)
	if mangled := c.scope.mangle(name); len(mangled) != len(name) {
		name, hash = mangled, sketch(mangled)
	}
	if v := c.scope.variables.findSketched(name, hash); v != nil && !v.isDeclared {
		c.facts[id].variable = v.number
		if latest := v.Bindings[len(v.Bindings)-1]; c.regions[latest.region].end == unended && !latest.deletes {
			return
		}
	}
	c.unsettled = append(c.unsettled, id)
}

// call takes the arguments as Python evaluates them: the keywords last, even those written before a star.
func (c *collector) call(n *ast.Call, id int32) {
	c.visit(n.Func, id)
	visitAll(c, n.Args, id)
	visitAll(c, n.Keywords, id)
	if c.Calls = append(c.Calls, n); len(n.Keywords) > 0 {
		c.KeywordCalls = append(c.KeywordCalls, n)
	}
}

func (c *collector) children(n ast.Ast, id int32) {
	stack := &c.memory.children
	first := len(*stack)
	*stack = c.File.AppendChildren(*stack, n)
	for i, end := first, len(*stack); i < end; i++ {
		c.visit((*stack)[i], id)
	}
	*stack = (*stack)[:first]
}

func visitAll[N ast.Ast](c *collector, nodes []N, parent int32) {
	for _, n := range nodes {
		c.visit(n, parent)
	}
}

func (c *collector) optional(e ast.Expr, parent int32) {
	if e != nil {
		c.visit(e, parent)
	}
}

// maybe walks code that may not run, or not to its end.
func (c *collector) maybe(walk func()) {
	outer := c.region
	c.openRegion()
	walk()
	c.regions[c.region].end = c.now.clock
	c.region = outer
}

func (c *collector) openRegion() {
	c.region = int32(len(c.regions))
	c.regions = append(c.regions, region{start: c.now.clock, end: unended, outerLoop: c.now.loop})
}

// branches takes a chain of elifs in a loop, since recursion through a long one takes more stack than its whole tree takes heap.
func (c *collector) branches(n *ast.If, id int32) {
	outer, elifs := c.region, make([]int32, 0, 8)
	for {
		c.Ifs = append(c.Ifs, n)
		c.visit(n.Test, id)
		c.branch(n.Body, id)
		next := Elif(n)
		if next == nil {
			break
		}
		c.openRegion()
		n, elifs = next, append(elifs, c.region)
		id = c.enter(n, id)
	}
	c.branch(n.Orelse, id)
	for _, elif := range elifs {
		c.regions[elif].end = c.now.clock
	}
	c.region = outer
}

// repeat walks code that may run any number of times.
func (c *collector) repeat(loop ast.Ast, walk func()) {
	c.Loops = append(c.Loops, loop)
	outer := c.now.loop
	c.maybe(func() {
		c.now.loop = c.region
		walk()
	})
	c.now.loop = outer
}

func (c *collector) branch(body []ast.Stmt, parent int32) {
	if len(body) > 0 {
		c.maybe(func() { visitAll(c, body, parent) })
	}
}

func (c *collector) shortCircuit(first ast.Expr, rest []ast.Expr, parent int32) {
	c.visit(first, parent)
	if len(rest) > 0 {
		c.maybe(func() { visitAll(c, rest, parent) })
	}
}

// with treats all after the first item as uncertain, since a context manager may swallow an exception.
func (c *collector) with(n *ast.With, id int32) {
	item := func(item *ast.WithItem) {
		itemID := c.enter(item, id)
		c.WithItems = append(c.WithItems, item)
		c.visit(item.ContextExpr, itemID)
		if item.OptionalVars != nil {
			c.assign(item.OptionalVars, itemID, c.newSource(source{kind: fromExpr, expr: item.ContextExpr}))
		}
	}
	item(n.Items[0])
	c.maybe(func() {
		for _, later := range n.Items[1:] {
			item(later)
		}
		visitAll(c, n.Body, id)
	})
}

func (c *collector) try(n *ast.Try, id int32) {
	c.maybe(func() {
		visitAll(c, n.Body, id)
		visitAll(c, n.Orelse, id)
	})
	for _, handler := range n.Handlers {
		c.maybe(func() {
			handlerID := c.enter(handler, id)
			c.optional(handler.ExprType, handlerID)
			c.bind(handler.Name, handler, c.opaque(handler.Name))
			visitAll(c, handler.Body, handlerID)
			c.bind(handler.Name, handler, nil)
		})
	}
	visitAll(c, n.Finalbody, id)
}

func (c *collector) match(n *pyast.Match, id int32) {
	c.visit(n.Subject, id)
	subject := c.newSource(source{kind: fromExpr, expr: n.Subject})
	for _, matchCase := range n.Cases {
		c.maybe(func() {
			caseID := c.enter(matchCase, id)
			c.pattern(matchCase.Pattern, caseID, subject)
			c.optional(matchCase.Guard, caseID)
			visitAll(c, matchCase.Body, caseID)
		})
	}
}
