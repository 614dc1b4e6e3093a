package frontend

import (
	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
)

const unparenthesizedGenerator = "generator expression must be parenthesized"

// parenthesized: '(' (yield_expr | named_expression | [star_named_expressions] | argument_expression clauses) ')'
func (p *parser) parenthesized() ast.Expr {
	start := p.start
	p.next()
	var elements []ast.Expr
	switch inner, opener := p.start, p.token; opener {
	case tokRightParen:
	case tokYield:
		value := p.yield()
		p.expectCloser(tokRightParen)
		return value
	default:
		first := p.argumentExpression()
		if p.atComprehension() {
			return p.generator(start, first)
		}
		if p.token != tokComma {
			if opener == tokStar && p.token == tokRightParen {
				p.failAt(inner.offset, "cannot use starred expression here")
			}
			p.expectCloser(tokRightParen)
			return first
		}
		if opener == tokStar {
			p.checkUnpacked(len(p.records) - 2)
		}
		elements = p.elements(first, (*parser).starNamedExpression)
	}
	p.closeDisplay(tokRightParen)
	n := p.tuples.New()
	n.Elts, n.Ctx, n.Pos = elements, ast.Load, p.finish(n, start)
	return n
}

// checkUnpacked refuses a loosely bound operand of * or ** that was just read in the hope of a
// comprehension, the only display that allows one. id is the operand's record.
func (p *parser) checkUnpacked(id int) {
	operand := p.records[id]
	loose := false
	switch n := operand.Node.(type) {
	case *ast.BoolOp, *ast.Compare, *ast.IfExp, *ast.Lambda:
		loose = true
	case *ast.UnaryOp:
		loose = n.Op == ast.Not
	}
	if parenthesized := operand.Span.End < p.previousEnd; loose && !parenthesized {
		p.failAt(operand.Span.Start, "invalid unpacking: put this expression in parentheses")
	}
}

// closeDisplay passes the bracket after a list of elements.
func (p *parser) closeDisplay(closer token) {
	if p.atComprehension() {
		p.fail("did you forget parentheses around the comprehension target?")
	}
	p.expectCloser(closer)
}

func (p *parser) generator(start place, element ast.Expr) ast.Expr {
	clauses, marks := p.comprehension()
	if p.token == tokComma {
		p.failAt(p.offsetOf(element), unparenthesizedGenerator)
	}
	n := &ast.GeneratorExp{Elt: element, Generators: clauses}
	n.Pos = p.finishComprehension(n, start, tokRightParen, marks)
	return n
}

// list: '[' ([star_named_expressions] | star_named_expression clauses) ']'
func (p *parser) list() ast.Expr {
	start := p.start
	var elements []ast.Expr
	if p.next(); p.token != tokRightBracket {
		first := p.starNamedExpression()
		if p.atComprehension() {
			clauses, marks := p.comprehension()
			n := &ast.ListComp{Elt: first, Generators: clauses}
			n.Pos = p.finishComprehension(n, start, tokRightBracket, marks)
			return n
		}
		elements = p.elements(first, (*parser).starNamedExpression)
	}
	p.closeDisplay(tokRightBracket)
	n := p.listNodes.New()
	n.Elts, n.Ctx, n.Pos = elements, ast.Load, p.finish(n, start)
	return n
}

// dictOrSet reads what starts with a brace; the first item tells which it is.
func (p *parser) dictOrSet() ast.Expr {
	start := p.start
	p.next()
	inner, opener := p.start, p.token
	switch opener {
	case tokRightBrace:
		p.next()
		n := p.dicts.New()
		n.Pos = p.finish(n, start)
		return n
	case tokStarStar:
		p.next()
		value := p.expression()
		if !p.atComprehension() {
			p.checkUnpacked(len(p.records) - 1)
		}
		return p.dict(start, nil, value)
	}
	first := p.starNamedExpression()
	if opener != tokStar && !p.isBareWalrus(first, inner) && p.accept(tokColon) {
		return p.dict(start, first, p.expression())
	}
	if p.atComprehension() {
		clauses, marks := p.comprehension()
		n := &ast.SetComp{Elt: first, Generators: clauses}
		n.Pos = p.finishComprehension(n, start, tokRightBrace, marks)
		return n
	}
	n := &ast.Set{Elts: p.elements(first, (*parser).starNamedExpression)}
	p.closeDisplay(tokRightBrace)
	n.Pos = p.finish(n, start)
	return n
}

// dict reads on from the first item.
//
//	dict: '{' (','.item+ [','] | item clauses) '}'
//	item: expression ':' expression | '**' bitwise_or
func (p *parser) dict(start place, key, value ast.Expr) ast.Expr {
	if p.atComprehension() {
		clauses, marks := p.comprehension()
		n := &ast.DictComp{Key: key, Value: value, Generators: clauses}
		n.Pos = p.finishComprehension(n, start, tokRightBrace, marks)
		return n
	}
	keys, values := p.exprs.height(), p.dictValues.height()
	p.exprs.push(key)
	p.dictValues.push(value)
	for p.accept(tokComma) && p.token != tokRightBrace {
		if p.accept(tokStarStar) {
			p.exprs.push(nil)
			p.dictValues.push(p.bitwiseOr())
			continue
		}
		p.exprs.push(p.expression())
		p.expect(tokColon, "':' after a dictionary key")
		p.dictValues.push(p.expression())
	}
	p.expectCloser(tokRightBrace)
	n := p.dicts.New()
	n.Keys, n.Values, n.Pos = p.exprs.take(keys), p.dictValues.take(values), p.finish(n, start)
	return n
}

func (p *parser) atComprehension() bool { return p.token == tokFor || p.token == tokAsync }

// clauses: (['async'] 'for' star_targets 'in' disjunction ('if' disjunction)*)+
func (p *parser) comprehension() (clauses []ast.Comprehension, marks pyast.Mark) {
	height := p.clauses.height()
	for p.atComprehension() {
		if p.accept(tokAsync) {
			marks = pyast.Async
		}
		p.expect(tokFor, "'for'")
		clause := ast.Comprehension{Target: p.loopTarget(), Iter: p.operation(precOr)}
		tests := p.exprs.height()
		for p.accept(tokIf) {
			p.exprs.push(p.operation(precOr))
		}
		clause.Ifs = p.exprs.take(tests)
		p.clauses.push(clause)
	}
	return p.clauses.take(height), marks
}

func (p *parser) finishComprehension(n ast.Expr, start place, closer token, marks pyast.Mark) ast.Pos {
	if !p.accept(closer) {
		p.expected(closer.quoted())
	}
	pos := p.finish(n, start)
	p.lastRecord().Marks = marks
	return pos
}
