package guards

import (
	"slices"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/catalog"
	"github.com/astgate/astgate/internal/python/sema"
)

// This file finds the tests for a name, and the code that each protects.

// addProbes guards what the program tests for, sets itself, or replaces with a mock.
func (g *Guards) addProbes() {
	for _, call := range g.Matches(catalog.Is, "probe") {
		first, second := call.Argument(0, "name").Resolved(), call.Argument(1).Resolved()
		switch kind := call.Fact.Variant; {
		case kind == "module":
			for _, module := range first.Texts() {
				g.add(g.everywhere(), module)
			}
		case kind == "path":
			for _, path := range first.Texts() {
				g.add(g.everywhere(), path, path+".*")
			}
		case kind == "mock":
			for _, name := range second.Texts() {
				g.addFor(first, name, g.everywhere())
				g.addFor(first, name+".*", g.everywhere())
			}
		case kind == "set" && !second.Only(sema.Text):
			g.addFor(first, "*", g.everywhere())
		case kind != "get" || call.Argument(2).Exists():
			for _, name := range second.Texts() {
				g.addFor(first, name, g.afterSuccessOf(call.At)...)
			}
		}
	}
}

// afterSuccessOf returns the code that a probe protects. If its result is kept for later, that is all of it.
func (g *Guards) afterSuccessOf(probe ast.Expr) []pyast.Span {
	test, succeeds := probe, true
	for {
		switch outer := g.Parent(test).(type) {
		case *ast.UnaryOp:
			test, succeeds = outer, !succeeds
			continue
		case *ast.BoolOp:
			test = outer
			continue
		case *ast.IfExp:
			if outer.Test == test {
				return []pyast.Span{g.File.Span(outer)}
			}
		case *ast.If:
			return append(g.branchesAfter(outer, succeeds), g.File.Span(test))
		}
		return []pyast.Span{g.everywhere()}
	}
}

// branchesAfter returns the code that runs only when an if statement's test has the given outcome.
func (g *Guards) branchesAfter(branch *ast.If, outcome bool) []pyast.Span {
	taken, other := branch.Body, branch.Orelse
	if !outcome {
		taken, other = other, taken
	}
	spans := []pyast.Span{g.spanOf(taken)}
	if len(other) > 0 && g.leaves(other[len(other)-1]) {
		rest := pyast.Span{Start: g.File.Span(branch).End, End: g.everywhere().End}
		if function := g.ScopeOf(branch).Function(); function != nil {
			rest.End = g.File.Span(function.Node).End
		}
		spans = append(spans, rest)
	}
	return spans
}

// leaves reports whether the code after a statement is not reached from it.
func (g *Guards) leaves(statement ast.Stmt) bool {
	if n, ok := statement.(*ast.ExprStmt); ok {
		call, ok := n.Value.(*ast.Call)
		return ok && slices.Contains([]string{"exit", "quit", "skip", "skipTest"}, sema.LastName(call.Func))
	}
	return sema.IsJump(statement)
}
