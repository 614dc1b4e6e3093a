package unbound

import (
	"cmp"
	"slices"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/python/sema"
)

// graph is the flow of control among the events of one scope.
type graph struct {
	*sema.Module
	scope   *sema.Scope
	bits    map[*sema.Variable]variables
	nextBit variables
	// events are in the order of the source; the first placed of them are in the graph.
	events []event
	placed int

	steps   []step
	edges   []edge
	pending []place

	// at is the step that the next statement follows.
	at place
	jumps
}

// place is the index of a step.
type place int32

const (
	// nowhere is where control is after a jump, and where a jump out of the scope goes.
	nowhere place = iota
	entry
)

// jumps says where each kind of jump lands.
type jumps struct{ onBreak, onContinue, onRaise place }

type step struct {
	event
	firstEdge int32
	before    state
}

// edge is a link in a step's list of successors. The first of all is unused, so that 0 ends a list.
type edge struct {
	to   place
	next int32
}

func (g *graph) reset(m *sema.Module, scope *sema.Scope) {
	if len(g.bits) > 8 {
		g.bits = map[*sema.Variable]variables{} // clearing costs as much as the map ever held
	}
	clear(g.bits)
	*g = graph{
		Module: m, scope: scope, bits: g.bits, nextBit: 1, at: entry, events: g.events[:0], pending: g.pending,
		steps: append(g.steps[:0], step{}, step{}), edges: append(g.edges[:0], edge{}),
	}
}

func (g *graph) newStep(e event) place {
	g.steps = append(g.steps, step{event: e})
	return place(len(g.steps) - 1)
}

func (g *graph) newJoin() place { return g.newStep(event{}) }

// link adds an edge from the current step.
func (g *graph) link(to place) {
	if g.at != nowhere && to != nowhere {
		g.edges = append(g.edges, edge{to, g.steps[g.at].firstEdge})
		g.steps[g.at].firstEdge = int32(len(g.edges) - 1)
	}
}

func (g *graph) moveTo(next place) {
	g.link(next)
	g.at = next
}

// take returns the events that stand before an offset and are not yet placed, in order of evaluation.
func (g *graph) take(end int32) []event {
	first := g.placed
	for g.placed < len(g.events) && g.events[g.placed].offset < end {
		g.placed++
	}
	taken := g.events[first:g.placed]
	if len(taken) > 1 {
		slices.SortFunc(taken, func(a, b event) int { return cmp.Compare(a.order, b.order) })
	}
	return taken
}

// run places events one after the other. An exception may follow any of them.
func (g *graph) run(events []event) {
	for _, e := range events {
		g.moveTo(g.newStep(e))
		g.link(g.onRaise)
	}
}

// runThrough places the events up to the end of a node, which may be nil.
func (g *graph) runThrough(n pyast.AnyNode) {
	if n != nil {
		g.run(g.take(g.File.Span(n).End))
	}
}

func (g *graph) block(statements []ast.Stmt) {
	for _, statement := range statements {
		g.statement(statement)
	}
}

func (g *graph) statement(statement ast.Stmt) {
	switch n := statement.(type) {
	case *ast.If:
		g.branches(n)
	case *ast.While:
		g.loop(n.Body, n.Orelse, n.Test, nil)
	case *ast.For:
		target := g.take(g.File.Span(n.Target).End)
		g.runThrough(n.Iter)
		g.loop(n.Body, n.Orelse, nil, target)
	case *ast.With:
		g.with(n)
	case *ast.Try:
		g.try(n)
	case *pyast.Match:
		g.match(n)
	case *ast.Break:
		g.link(g.onBreak)
		g.at = nowhere
	case *ast.Continue:
		g.link(g.onContinue)
		g.at = nowhere
	case *ast.Return, *ast.Raise:
		// The finally that either may lead to is already linked from every event.
		g.runThrough(n)
		g.at = nowhere
	default:
		g.runThrough(n)
	}
}

func (g *graph) branches(n *ast.If) {
	end := g.newJoin()
	for {
		g.runThrough(n.Test)
		tested := g.at
		g.block(n.Body)
		g.link(end)
		g.at = tested
		next := sema.Elif(n)
		if next == nil {
			break
		}
		n = next
	}
	g.block(n.Orelse)
	g.moveTo(end)
}

// loop lays out a while, which has a test, or a for, which has the events of its target.
func (g *graph) loop(body, orelse []ast.Stmt, test ast.Expr, target []event) {
	outer := g.jumps
	head, end := g.newJoin(), g.newJoin()
	g.moveTo(head)
	g.runThrough(test)
	tested := g.at
	g.onBreak, g.onContinue = end, head
	g.run(target)
	g.block(body)
	g.link(head)
	g.at, g.jumps = tested, outer
	g.block(orelse)
	g.moveTo(end)
}

// catching lays out code whose exceptions land on the step that it returns, and may go on outwards from there.
func (g *graph) catching(code func()) (caught place) {
	outer := g.onRaise
	caught = g.newJoin()
	g.onRaise = caught
	g.link(caught)
	code()
	after := g.at
	g.at, g.onRaise = caught, outer
	g.link(outer)
	g.at = after
	return caught
}

// with allows for a context manager that swallows an exception.
func (g *graph) with(n *ast.With) {
	g.runThrough(n.Items[0].ContextExpr)
	caught := g.catching(func() {
		last := n.Items[len(n.Items)-1]
		g.runThrough(last.ContextExpr)
		g.runThrough(last.OptionalVars)
		g.block(n.Body)
	})
	end := g.newJoin()
	g.link(end)
	g.at = caught
	g.moveTo(end)
}

func (g *graph) try(n *ast.Try) {
	if len(n.Finalbody) == 0 {
		g.tryExcept(n)
		return
	}
	// Every way out leads through the one copy of the finally, and from its end to every place that they lead to.
	outer, final := g.jumps, g.newJoin()
	g.onBreak, g.onContinue = final, final
	caught := g.catching(func() { g.tryExcept(n) })
	g.link(final)
	g.at, g.jumps = caught, outer
	g.moveTo(final)
	g.block(n.Finalbody)
	g.link(g.onBreak)
	g.link(g.onContinue)
}

func (g *graph) tryExcept(n *ast.Try) {
	caught := g.catching(func() { g.block(n.Body) })
	succeeded, end := g.at, g.newJoin()
	for _, handler := range n.Handlers {
		g.at = caught
		g.handler(handler)
		g.link(end)
		if g.File.Has(n, pyast.ExceptStar) {
			g.link(caught) // several of these may run
		}
	}
	g.at = succeeded
	g.block(n.Orelse)
	g.moveTo(end)
}

// handler deletes its name as it ends.
func (g *graph) handler(n *ast.ExceptHandler) {
	g.runThrough(n.ExprType)
	g.block(n.Body)
	if bit := g.bits[g.scope.Find(string(n.Name))]; n.Name != "" && bit != 0 {
		g.run([]event{{action: deletes, variable: bit}})
	}
}

func (g *graph) match(n *pyast.Match) {
	g.runThrough(n.Subject)
	end := g.newJoin()
	for _, matchCase := range n.Cases {
		// A case that fails may have bound some names, or none.
		failed := g.newJoin()
		g.link(failed)
		g.runThrough(matchCase.Pattern)
		g.link(failed)
		g.runThrough(matchCase.Guard)
		g.link(failed)
		g.block(matchCase.Body)
		g.link(end)
		g.at = failed
	}
	g.moveTo(end)
}
