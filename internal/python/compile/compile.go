// Package compile finds what CPython's parser accepts and its compiler refuses.
package compile

import (
	"cmp"
	"slices"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/internal/python/sema"
)

// Fault is one reason why a program will not compile.
type Fault struct {
	Node         ast.Ast
	Message, Fix string
	// OfContext says that the code could be right inside a function, a loop or a longer file.
	OfContext bool
	// SuitsACell says that it would be right in a notebook, where each cell is compiled apart and may await.
	SuitsACell bool
}

type checker struct {
	*sema.Module
	faults []Fault
	// generators holds the async functions that yield.
	generators map[*sema.Scope]bool
	// starredTargets holds the tuples and lists in which a starred target has been met.
	starredTargets map[ast.Ast]bool
	// chainHeads holds the if that starts each long chain of elifs.
	chainHeads map[ast.Ast]ast.Ast
	// preamble is where the docstring and the future imports end, once it has been asked.
	preamble int32
}

// Faults lists a program's faults in the order of its source.
func Faults(m *sema.Module) []Fault {
	c := checker{Module: m}
	for _, node := range m.Restricted {
		c.checkPlace(node)
	}
	c.checkGeneratorReturns()
	c.checkDeclarations()
	c.checkImports()
	c.checkRepeats()
	c.checkHandlers()
	c.checkMatches()
	slices.SortStableFunc(c.faults, func(a, b Fault) int { return cmp.Compare(m.File.Span(a.Node).Start, m.File.Span(b.Node).Start) })
	return c.faults
}

func (c *checker) fault(node ast.Ast, message, fix string) *Fault {
	c.faults = append(c.faults, Fault{Node: node, Message: message, Fix: fix})
	return &c.faults[len(c.faults)-1]
}

func (c *checker) checkImports() {
	for _, statement := range c.Imports {
		from, ok := statement.(*ast.ImportFrom)
		switch {
		case !ok:
		case from.Names[0].Name == "*" && c.ScopeOf(from) != c.Global:
			c.fault(from, "import * is allowed only at module level", "Import the names that are needed, or move the import to the top of the file.")
		case isFuture(from) && c.File.Span(from).Start >= c.preambleEnd():
			fault := c.fault(from, "a __future__ import must come before all other code", "Move it to the top of the file, below only the docstring.")
			fault.OfContext, fault.SuitsACell = true, true
		}
	}
}

func isFuture(statement ast.Stmt) bool {
	from, ok := statement.(*ast.ImportFrom)
	return ok && from.Module == "__future__" && from.Level == 0
}

// preambleEnd returns the offset at which the docstring and the future imports end.
func (c *checker) preambleEnd() int32 {
	if c.preamble == 0 {
		for i, statement := range c.File.Module.Body {
			if text, ok := statement.(*ast.ExprStmt); !isFuture(statement) && (!ok || i > 0 || !sema.Is[*ast.Str](text.Value)) {
				break
			}
			c.preamble = c.File.Span(statement).End
		}
	}
	return c.preamble
}

// checkRepeats finds a parameter or a keyword argument that is given twice.
func (c *checker) checkRepeats() {
	for _, parameter := range c.RepeatedParameters {
		c.fault(parameter, "parameter "+string(parameter.Arg)+" is repeated", "Give each parameter its own name.")
	}
	for _, call := range c.KeywordCalls {
		c.checkKeywords(call.Keywords)
	}
	for _, class := range c.Classes {
		c.checkKeywords(class.Keywords)
	}
}

func (c *checker) checkKeywords(keywords []*ast.Keyword) {
	if len(keywords) < 2 {
		return
	}
	seen := map[ast.Identifier]bool{}
	for _, keyword := range keywords {
		if seen[keyword.Arg] {
			c.fault(keyword, "keyword argument "+string(keyword.Arg)+" is repeated", "Give it once.")
		}
		seen[keyword.Arg] = keyword.Arg != ""
	}
}

func (c *checker) checkHandlers() {
	for _, try := range c.Tries {
		for i, handler := range try.Handlers {
			if handler.ExprType == nil && i < len(try.Handlers)-1 {
				c.fault(handler, "a bare except must be the last", "Move it below the other except clauses.")
			}
		}
	}
}
