package frontend

import (
	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
)

// rule is a method that reads one kind of expression.
type rule func(*parser) ast.Expr

// star_expressions: ','.star_expression+ [',']
func (p *parser) starExpressions() ast.Expr {
	start := p.start
	first := p.starExpression()
	if p.token != tokComma {
		return first
	}
	return p.bareTuple(start, first, (*parser).starExpression)
}

// bareTuple reads the rest of a tuple that has no parentheses, from its first comma.
func (p *parser) bareTuple(start place, first ast.Expr, element rule) ast.Expr {
	n := p.tuples.New()
	n.Elts, n.Ctx = p.elements(first, element), ast.Load
	n.Pos = p.finish(n, start)
	return n
}

// elements reads (',' element)* [','] after the first.
func (p *parser) elements(first ast.Expr, element rule) []ast.Expr {
	height := p.exprs.height()
	p.exprs.push(first)
	for p.accept(tokComma) && p.token.startsExpression() {
		p.exprs.push(element(p))
	}
	return p.exprs.take(height)
}

// star_expression: '*' bitwise_or | expression
func (p *parser) starExpression() ast.Expr {
	if p.token == tokStar {
		return p.starred((*parser).bitwiseOr)
	}
	return p.expression()
}

// star_named_expression: '*' bitwise_or | named_expression
func (p *parser) starNamedExpression() ast.Expr {
	if p.token == tokStar {
		return p.starred((*parser).bitwiseOr)
	}
	return p.namedExpression()
}

// argument_expression: '*' expression | named_expression
func (p *parser) argumentExpression() ast.Expr {
	if p.token == tokStar {
		return p.starred((*parser).expression)
	}
	return p.namedExpression()
}

func (p *parser) starred(value rule) ast.Expr {
	start := p.start
	p.next()
	n := &ast.Starred{Value: value(p), Ctx: ast.Load}
	n.Pos = p.finish(n, start)
	return n
}

// named_expression: NAME ':=' expression | expression
func (p *parser) namedExpression() ast.Expr {
	start, first := p.start, p.token
	expr := p.expression()
	if p.token != tokWalrus {
		return expr
	}
	target, ok := expr.(*ast.Name)
	if !ok || first != tokName {
		p.failAt(start.offset, "cannot use assignment expressions with "+describe(expr))
	}
	target.Ctx = ast.Store
	p.next()
	n := &pyast.NamedExpr{Target: target, Value: p.expression()}
	n.Pos = p.finish(n, start)
	return n
}

// isBare reports whether the expression just read, from start, has no parentheses around it.
func (p *parser) isBare(start place) bool { return p.lastRecord().Span.Start == start.offset }

// isBareWalrus reports whether the expression just read, from start, is one that needs parentheses before a colon.
func (p *parser) isBareWalrus(expr ast.Expr, start place) bool {
	_, ok := expr.(*pyast.NamedExpr)
	return ok && p.isBare(start)
}

// expression: disjunction ['if' disjunction 'else' expression] | lambda
func (p *parser) expression() ast.Expr {
	if p.token == tokLambda {
		return p.lambda()
	}
	start := p.start
	body := p.operation(precOr)
	if p.token != tokIf {
		return body
	}
	p.next()
	n := &ast.IfExp{Body: body, Test: p.operation(precOr)}
	if !p.accept(tokElse) {
		p.fail("expected 'else' after 'if' expression")
	}
	p.descend()
	n.Orelse = p.expression()
	p.ascend()
	n.Pos = p.finish(n, start)
	return n
}

// lambda: 'lambda' parameters ':' expression
func (p *parser) lambda() ast.Expr {
	start := p.start
	p.descend()
	p.next()
	n := &ast.Lambda{Args: p.parameters(tokColon)}
	if p.token == tokColon && p.inText {
		p.failAt(start.offset, "f-string: lambda expressions are not allowed without parentheses")
	}
	p.expect(tokColon, "':'")
	n.Body = p.expression()
	p.ascend()
	n.Pos = p.finish(n, start)
	return n
}

// yield_expr: 'yield' 'from' expression | 'yield' [star_expressions]
func (p *parser) yield() ast.Expr {
	start := p.start
	if p.next(); p.accept(tokFrom) {
		n := &ast.YieldFrom{Value: p.expression()}
		n.Pos = p.finish(n, start)
		return n
	}
	n := new(ast.Yield)
	if p.token.startsExpression() {
		n.Value = p.starExpressions()
	}
	n.Pos = p.finish(n, start)
	return n
}

func (p *parser) bitwiseOr() ast.Expr { return p.operation(precBitOr) }

// operation reads operands joined by the operators that bind at least as tightly as loosest.
func (p *parser) operation(loosest precedence) ast.Expr {
	start := p.start
	var left ast.Expr
	switch p.token {
	case tokNot:
		if loosest > precNot {
			p.failAt(start.offset, "'not' after an operator must be parenthesized")
		}
		left = p.unary(ast.Not, precNot)
	case tokMinus:
		left = p.unary(ast.USub, precUnary)
	case tokPlus:
		left = p.unary(ast.UAdd, precUnary)
	case tokTilde:
		left = p.unary(ast.Invert, precUnary)
	case tokAwait:
		left = p.await()
	default:
		left = p.primary()
	}
	for {
		switch level := infix[p.token].precedence; {
		case level < loosest:
			return left
		case level == precCompare:
			left = p.comparison(start, left)
		case level <= precAnd:
			left = p.boolOp(start, left, level)
		default:
			left = p.binOp(start, left, level)
		}
	}
}

func (p *parser) unary(operator ast.UnaryOpNumber, level precedence) ast.Expr {
	start, n := p.start, p.unaryOps.New()
	p.descend()
	p.next()
	n.Op, n.Operand = operator, p.operation(level)
	p.ascend()
	n.Pos = p.finish(n, start)
	return n
}

// await: 'await' primary
func (p *parser) await() ast.Expr {
	start := p.start
	p.next()
	n := &pyast.Await{Value: p.primary()}
	n.Pos = p.finish(n, start)
	return n
}

func (p *parser) binOp(start place, left ast.Expr, level precedence) ast.Expr {
	n := p.binOps.New()
	n.Left, n.Op = left, infix[p.token].operator
	p.descend()
	p.next()
	// ** groups to the right, and takes a sign there: a ** -b ** c.
	n.Right = p.operation(min(level+1, precUnary))
	p.ascend()
	n.Pos = p.finish(n, start)
	return n
}

func (p *parser) boolOp(start place, first ast.Expr, level precedence) ast.Expr {
	n, operator, height := p.boolOps.New(), p.token, p.exprs.height()
	n.Op = ast.And
	if operator == tokOr {
		n.Op = ast.Or
	}
	p.exprs.push(first)
	for p.accept(operator) {
		p.exprs.push(p.operation(level + 1))
	}
	n.Values, n.Pos = p.exprs.take(height), p.finish(n, start)
	return n
}

// comparison: bitwise_or (compare_op bitwise_or)+
func (p *parser) comparison(start place, left ast.Expr) ast.Expr {
	operators, operands := p.comparisons.height(), p.exprs.height()
	for infix[p.token].precedence == precCompare {
		operator := infix[p.token].comparison
		p.next()
		if operator == ast.NotIn {
			p.expect(tokIn, "'in' after 'not'")
		} else if operator == ast.Is && p.accept(tokNot) {
			operator = ast.IsNot
		}
		p.comparisons.push(operator)
		p.exprs.push(p.bitwiseOr())
	}
	n := p.compares.New()
	n.Left, n.Ops, n.Comparators = left, p.comparisons.take(operators), p.exprs.take(operands)
	n.Pos = p.finish(n, start)
	return n
}
