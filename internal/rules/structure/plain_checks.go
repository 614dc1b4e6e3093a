package structure

import (
	"slices"
	"sort"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/analysis"
	"github.com/astgate/astgate/internal/policy/limit"
	"github.com/astgate/astgate/internal/python/sema"
)

// This file spares missing-none-check the walk of most functions: those that test each result as soon as they have it.

// kept is a result that is put in a variable, and the code in which a test has shown it not to be None.
type kept struct {
	target *ast.Name
	safe   pyast.Span
}

// arePlainlyChecked is true if the syntax alone shows that a body dereferences none of its fetches unchecked.
func arePlainlyChecked(p *analysis.Pass, body *sema.Scope, fetches []*ast.Call) bool {
	const mostFetches = 16
	if len(fetches) > mostFetches || sema.FiltersOff {
		return false
	}
	results := make([]kept, 0, mostFetches)
	for _, call := range fetches {
		if isOnlyTested(p, call) {
			continue
		}
		result := keptFrom(p, call)
		if result.target == nil {
			return false
		}
		results = append(results, result)
	}
	if len(results) == 0 {
		return true
	}
	start, end := p.Order(body.Node), p.File.Span(body.Node).End
	for _, read := range p.Reads[sort.Search(len(p.Reads), func(i int) bool { return p.Order(p.Reads[i]) > start }):] {
		if p.File.Span(read).Start >= end {
			break
		}
		if !p.Budget.Spend(limit.FlowSteps, 1) || slices.ContainsFunc(results, func(result kept) bool { return result.mayBeUsedAt(p, read) }) {
			return false
		}
	}
	return true
}

func (k kept) mayBeUsedAt(p *analysis.Pass, read *ast.Name) bool {
	if read.Id != k.target.Id {
		return false
	}
	if at := p.File.Span(read).Start; k.safe.Start <= at && at < k.safe.End || isOnlyTested(p, read) {
		return false
	}
	reaching := p.Reaching(read)
	return reaching == nil || slices.ContainsFunc(reaching, func(b *sema.Binding) bool { return b.Node == ast.Ast(k.target) })
}

// isOnlyTested is true of a value that goes no further in its function if it is None.
func isOnlyTested(p *analysis.Pass, e ast.Expr) bool {
	const farthest = 8
	for range farthest {
		switch outer := p.Parent(e).(type) {
		case *ast.Return, *ast.If, *ast.While, *ast.UnaryOp, *ast.Assert:
			return true
		case *ast.Compare:
			return outer.Left == e && sema.IsNone(outer.Comparators[0])
		case *ast.BoolOp:
			if outer.Op == ast.Or && outer.Values[len(outer.Values)-1] != e {
				return true
			}
			e = outer
		case *ast.IfExp:
			if outer.Test == e {
				return true
			}
			e = outer
		default:
			return false
		}
	}
	return false
}

// keptFrom has no target if the result goes anywhere but to one variable.
func keptFrom(p *analysis.Pass, call *ast.Call) (result kept) {
	switch outer := p.Parent(call).(type) {
	case *ast.Assign:
		if name, ok := outer.Targets[0].(*ast.Name); ok && len(outer.Targets) == 1 {
			result.target = name
			if rest := blockFrom(p, outer); len(rest) > 1 {
				result.safe = safeAfter(p, rest[1:], func(e ast.Expr) bool { return sema.Is[*ast.Name](e) && sema.LastName(e) == string(name.Id) })
			}
		}
	case *pyast.NamedExpr:
		if isOnlyTested(p, outer) {
			result.target = outer.Target
			result.safe = safeAfter(p, blockFrom(p, p.Statement(outer)), func(e ast.Expr) bool { return e == ast.Expr(outer) })
		}
	}
	return result
}

// safeAfter returns the code in which the first of the statements has shown a value not to be None.
func safeAfter(p *analysis.Pass, statements []ast.Stmt, isValue func(ast.Expr) bool) (safe pyast.Span) {
	if len(statements) == 0 {
		return safe
	}
	endOf := func(block []ast.Stmt) int32 { return p.File.Span(block[len(block)-1]).End }
	switch n := statements[0].(type) {
	case *ast.If:
		if test := proofIn(n.Test, true, isValue); test != nil {
			return pyast.Span{Start: p.File.Span(test).End, End: endOf(n.Body)}
		}
		if proofIn(n.Test, false, isValue) != nil && sema.IsJump(n.Body[len(n.Body)-1]) {
			return pyast.Span{Start: endOf(n.Body), End: endOf(statements)}
		}
	case *ast.Assert:
		if proofIn(n.Test, true, isValue) != nil {
			return pyast.Span{Start: p.File.Span(n).End, End: endOf(statements)}
		}
	}
	return safe
}

// proofIn returns the part of a condition by which its having that truth rules None out, or nil.
func proofIn(condition ast.Expr, truth bool, isValue func(ast.Expr) bool) ast.Expr {
	switch n := condition.(type) {
	case *ast.UnaryOp:
		if n.Op == ast.Not {
			return proofIn(n.Operand, !truth, isValue)
		}
	case *ast.BoolOp:
		if truth == (n.Op == ast.And) {
			return proofIn(n.Values[0], truth, isValue)
		}
	case *ast.Compare:
		if len(n.Ops) == 1 && isValue(n.Left) && sema.IsNone(n.Comparators[0]) && (truth && n.Ops[0] == ast.IsNot || !truth && n.Ops[0] == ast.Is) {
			return n
		}
	default:
		if truth && isValue(n) {
			return n
		}
	}
	return nil
}

// blockFrom returns a statement and those after it in its block, or nil for the rarer kinds of block.
func blockFrom(p *analysis.Pass, statement ast.Stmt) []ast.Stmt {
	var body, orelse []ast.Stmt
	switch n := p.Parent(statement).(type) {
	case *ast.Module:
		body = n.Body
	case *ast.FunctionDef:
		body = n.Body
	case *ast.If:
		body, orelse = n.Body, n.Orelse
	case *ast.For:
		body = n.Body
	case *ast.While:
		body = n.Body
	case *ast.With:
		body = n.Body
	}
	for _, block := range [...][]ast.Stmt{body, orelse} {
		if at := slices.Index(block, statement); at >= 0 {
			return block[at:]
		}
	}
	return nil
}
