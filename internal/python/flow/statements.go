package flow

import (
	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/python/sema"
)

// builder walks one function.
type builder struct {
	*Program
	paths
	current *function
	// to is where each way of leaving the current statement goes.
	to exits
	// epoch advances wherever other code may have run, which ends what is known about fields and items.
	epoch   int32
	results []*Value
	// names holds the variables that have been given each list or dict, since a change through one shows in all.
	names        map[*Value][]*slot
	unboundSlots map[string]*slot
	// duties is set in a second walk of a function, which adds nothing to the graph.
	duties *tracker
}

// exits holds a label for each way of leaving a block. A nil one leads out of the function unobserved.
type exits struct{ raise, ret, brk, cont *label }

func (b *builder) walk() {
	f := b.current
	b.epoch = 1
	f.left = make([][outcomes][]*Value, len(f.parameters))
	for i, parameter := range f.parameters {
		f.given = b.lists.Append(f.given, b.lazy(Parameter, parameter.Arg, link{function: f, index: i}))
		b.bindVariable(f.scope.Lookup(string(parameter.Arg.Arg)), f.given[i])
	}
	switch n := f.scope.Node.(type) {
	case *ast.Module:
		b.block(n.Body)
	case *ast.FunctionDef:
		b.block(n.Body)
	case *ast.Lambda:
		b.returns(n.Body)
	}
	b.leave(falsy)
	b.jump(b.to.ret)
	if b.duties == nil {
		f.result.In = b.results
	}
}

func (b *builder) block(body []ast.Stmt) {
	for _, statement := range body {
		if !b.spend(1) {
			return
		}
		// Code that seems unreachable is taken to run: a context manager may swallow an exception.
		b.dead = false
		if b.duties != nil {
			b.duties.pass(b, statement)
		} else {
			b.fork(b.to.raise)
		}
		b.statement(statement)
	}
}

func (b *builder) statement(statement ast.Stmt) {
	switch n := statement.(type) {
	case *ast.ExprStmt:
		b.expressionStatement(n.Value)
	case *ast.Assign:
		value := b.eval(n.Value)
		for _, target := range n.Targets {
			b.assign(target, value)
		}
	case *pyast.AnnAssign:
		if n.Value != nil {
			b.assign(n.Target, b.eval(n.Value))
		}
	case *ast.AugAssign:
		b.assign(n.Target, b.operate(n, n.Op, n.Target, n.Value))
	case *ast.Return:
		b.returns(n.Value)
	case *ast.Raise:
		b.evalAll(n.Exc, n.Cause)
		b.jump(b.to.raise)
	case *ast.Assert:
		b.assert(n.Test, true, n.Msg)
	case *ast.Break:
		b.jump(b.to.brk)
	case *ast.Continue:
		b.jump(b.to.cont)
	case *ast.Delete:
		b.evalAll(n.Targets...)
	case *ast.If:
		b.branches(n)
	case *ast.While:
		b.while(n)
	case *ast.For:
		b.forLoop(n)
	case *ast.Try:
		b.try(n)
	case *ast.With:
		b.with(n)
	case *pyast.Match:
		b.match(n)
	default:
		b.definition(statement)
	}
}

func (b *builder) definition(statement ast.Stmt) {
	switch n := statement.(type) {
	case *ast.FunctionDef:
		b.evalAll(n.DecoratorList...)
		b.defaults(n.Args)
		b.bindName(n, n.Name, b.value(Unknown, n))
	case *ast.ClassDef:
		b.evalAll(n.DecoratorList...)
		b.evalAll(n.Bases...)
		b.block(n.Body)
		b.bindName(n, n.Name, b.value(Unknown, n))
	case *ast.Import:
		for _, alias := range n.Names {
			b.bindName(n, ast.Identifier(sema.TopLevel(string(sema.BoundName(alias)))), b.value(Unknown, alias))
		}
	case *ast.ImportFrom:
		for _, alias := range n.Names {
			b.bindName(n, sema.BoundName(alias), b.value(Unknown, alias))
		}
	}
}

func (b *builder) defaults(arguments *ast.Arguments) {
	b.evalAll(arguments.Defaults...)
	b.evalAll(arguments.KwDefaults...)
}

func (b *builder) expressionStatement(e ast.Expr) {
	call, isCall := e.(*ast.Call)
	if !isCall {
		b.eval(e)
		return
	}
	if truth, ok := assertion(call); ok {
		b.evalAll(call.Func)
		b.assert(call.Args[0], truth, nil)
		b.evalAll(call.Args[1:]...)
		return
	}
	b.eval(call)
	if b.neverReturns(call) {
		b.jump(b.to.raise)
	}
}

// assertion recognises unittest's forms of assert.
func assertion(call *ast.Call) (truth, ok bool) {
	name := sema.LastName(call.Func)
	return name != "assertFalse", (name == "assertTrue" || name == "assertFalse") && len(call.Args) > 0 && len(call.Keywords) == 0
}

func (b *builder) assert(test ast.Expr, truth bool, message ast.Expr) {
	holds, fails := b.label(), b.label()
	if truth {
		b.test(test, holds, fails)
	} else {
		b.test(test, fails, holds)
	}
	b.resume(fails)
	b.evalAll(message)
	b.jump(b.to.raise)
	b.resume(holds)
}

func (b *builder) returns(e ast.Expr) {
	switch e.(type) {
	case nil:
		b.leave(falsy)
	case *ast.Compare, *ast.BoolOp, *ast.UnaryOp, *ast.NameConstant:
		// A predicate: its callers learn from its answer what it learned about their arguments.
		yes, no, done := b.label(), b.label(), b.label()
		b.results = append(b.results, b.test(e, yes, no))
		b.resume(yes)
		b.leave(truthy)
		b.jump(done)
		b.resume(no)
		b.leave(falsy)
		b.meet(done)
	default:
		b.results = append(b.results, b.eval(e))
		b.leave(truthy)
		b.leave(falsy)
	}
	b.jump(b.to.ret)
}

// leave notes what the parameters hold as the function returns.
func (b *builder) leave(result outcome) {
	f := b.current
	if b.spend(len(f.parameters)); b.dead || b.duties != nil || b.GaveUp() {
		return
	}
	for i, parameter := range f.parameters {
		value := f.given[i]
		if held := b.variableSlot(f.scope.Lookup(string(parameter.Arg.Arg))).value; held != nil && held.Identity() == value {
			value = held
		}
		if known := f.left[i][result]; len(known) == 0 || known[len(known)-1] != value {
			f.left[i][result] = b.lists.Append(known, value)
		}
	}
}

func (b *builder) with(n *ast.With) {
	for _, item := range n.Items {
		value := b.eval(item.ContextExpr)
		if item.OptionalVars != nil {
			b.assign(item.OptionalVars, value)
		}
	}
	b.block(n.Body)
}
