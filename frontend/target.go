package frontend

import (
	"slices"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
)

// target reads what may be a target, and stops before an `in`. setContext settles whether it is one.
func (p *parser) target() ast.Expr {
	if p.token == tokStar {
		return p.starred((*parser).bitwiseOr)
	}
	return p.bitwiseOr()
}

// loop_target: star_targets 'in'
func (p *parser) loopTarget() ast.Expr {
	start := p.start
	target := p.target()
	if p.token == tokComma {
		target = p.bareTuple(start, target, (*parser).target)
	}
	p.expect(tokIn, "'in'")
	p.setContext(target, ast.Store)
	return target
}

// setContext turns an expression into a target to store to or delete, or fails.
func (p *parser) setContext(target ast.Expr, context ast.ExprContext) {
	var parts []ast.Expr
	switch n := target.(type) {
	case *ast.Name:
		n.Ctx = context
	case *ast.Attribute:
		n.Ctx = context
	case *ast.Subscript:
		n.Ctx = context
	case *ast.Tuple:
		n.Ctx, parts = context, n.Elts
	case *ast.List:
		n.Ctx, parts = context, n.Elts
	case *ast.Starred:
		if context == ast.Del {
			p.failTarget(n, context)
		}
		n.Ctx = context
		p.setContext(n.Value, context)
	default:
		p.failTarget(n, context)
	}
	for _, part := range parts {
		p.setContext(part, context)
	}
}

func (p *parser) failTarget(target ast.Expr, context ast.ExprContext) {
	message := "cannot assign to " + describe(target)
	if context == ast.Del {
		message = "cannot delete " + describe(target)
	} else if p.token == tokAssign && p.lastRecord().Node == target {
		message += " here. Maybe you meant '==' instead of '='?"
	}
	p.failAt(p.offsetOf(target), message)
}

// offsetOf finds where a recent node starts, for an error.
func (p *parser) offsetOf(n ast.Ast) int32 {
	for _, record := range slices.Backward(p.records) {
		if record.Node == n {
			return record.Span.Start
		}
	}
	return p.start.offset
}

func isSingleTarget(target ast.Expr) bool {
	switch target.(type) {
	case *ast.Name, *ast.Attribute, *ast.Subscript:
		return true
	}
	return false
}

// startsWithParenthesizedTarget finds `(a).b: int`, which CPython refuses, having taken (a) for the whole target.
func (p *parser) startsWithParenthesizedTarget(target ast.Expr, start place) bool {
	head := target
	for _, record := range slices.Backward(p.records) {
		if record.Node != head {
			continue
		}
		if record.Span.Start != start.offset {
			break
		}
		switch n := head.(type) {
		case *ast.Attribute:
			head = n.Value
		case *ast.Subscript:
			head = n.Value
		case *ast.Call:
			head = n.Func
		default:
			return false
		}
	}
	return head != target && isSingleTarget(head)
}

// describe names a kind of expression as CPython's messages do.
func describe(expr ast.Expr) string {
	switch expr.(type) {
	case *ast.Attribute:
		return "attribute"
	case *ast.Subscript:
		return "subscript"
	case *ast.Starred:
		return "starred"
	case *ast.Tuple:
		return "tuple"
	case *ast.List:
		return "list"
	case *ast.Call:
		return "function call"
	case *ast.Num, *ast.Str, *ast.Bytes, *ast.Ellipsis:
		return "literal"
	case *ast.NameConstant:
		return "True, False or None"
	case *ast.Compare:
		return "comparison"
	case *ast.Lambda:
		return "lambda"
	case *ast.IfExp:
		return "conditional expression"
	case *ast.Dict:
		return "dict literal"
	case *ast.Set:
		return "set display"
	case *ast.ListComp, *ast.SetComp, *ast.DictComp:
		return "comprehension"
	case *ast.GeneratorExp:
		return "generator expression"
	case *ast.Yield, *ast.YieldFrom:
		return "yield expression"
	case *pyast.Await:
		return "await expression"
	case *pyast.JoinedStr:
		return "f-string expression"
	case *pyast.TemplateStr:
		return "t-string expression"
	}
	return "expression"
}
