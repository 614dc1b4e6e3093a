package frontend

import (
	"github.com/go-python/gpython/ast"
	"github.com/go-python/gpython/py"

	"github.com/astgate/astgate/frontend/pyast"
)

// primary: atom ('.' NAME | '(' arguments ')' | '[' slices ']')*
func (p *parser) primary() ast.Expr {
	start := p.start
	var value ast.Expr
	if p.token == tokName {
		value = p.name()
	} else {
		value = p.atom()
	}
	for {
		switch p.token {
		case tokDot:
			value = p.attribute(start, value)
		case tokLeftParen:
			n := p.calls.New()
			n.Args, n.Keywords = p.callArguments(true)
			if name, ok := value.(*ast.Name); ok && name.Id == "get_ipython" {
				p.moduleMarks |= pyast.CallsIPython
			}
			n.Func, n.Pos = value, p.finish(n, start)
			value = n
		case tokLeftBracket:
			n := p.subscripts.New()
			p.next()
			n.Value, n.Slice, n.Ctx = value, p.slicer(), ast.Load
			p.expectCloser(tokRightBracket)
			n.Pos = p.finish(n, start)
			value = n
		default:
			return value
		}
	}
}

func (p *parser) name() *ast.Name {
	start, n := p.start, p.names.New()
	n.Id, n.Ctx = p.identifier(), ast.Load
	n.Pos = p.finish(n, start)
	return n
}

func (p *parser) attribute(start place, value ast.Expr) ast.Expr {
	p.next()
	n := p.attributes.New()
	n.Value, n.Attr, n.Ctx = value, p.identifier(), ast.Load
	n.Pos = p.finish(n, start)
	return n
}

// atom reads a literal or something in brackets.
func (p *parser) atom() ast.Expr {
	switch p.token {
	case tokString, tokFStringStart:
		return p.strings()
	case tokNumber:
		return p.number()
	case tokNone:
		return p.constant(py.None)
	case tokTrue:
		return p.constant(py.True)
	case tokFalse:
		return p.constant(py.False)
	case tokLeftParen:
		return p.parenthesized()
	case tokLeftBracket:
		return p.list()
	case tokLeftBrace:
		return p.dictOrSet()
	case tokEllipsis:
		n := new(ast.Ellipsis)
		n.Pos = p.finishToken(n)
		return n
	}
	p.expected("an expression")
	return nil
}

func (p *parser) constant(value ast.Singleton) ast.Expr {
	n := p.constants.New()
	n.Value, n.Pos = value, p.finishToken(n)
	return n
}

// callArguments reads a call's or class's arguments with their parentheses, which in a call a lone
// generator may share.
//
//	argument: argument_expression | NAME '=' expression | '**' expression
func (p *parser) callArguments(isCall bool) ([]ast.Expr, []*ast.Keyword) {
	open, args, keywords := p.start, p.exprs.height(), p.keywordList.height()
	unpacked := false // whether there has been a **
	for p.next(); p.token != tokRightParen; {
		start, first := p.start, p.token
		if p.accept(tokStarStar) {
			p.keyword(start, "")
			unpacked = true
		} else if value := p.argumentExpression(); p.token == tokAssign {
			p.keyword(start, p.keywordName(value, start))
		} else if p.atComprehension() && isCall && p.exprs.height() == args && p.keywordList.height() == keywords {
			p.exprs.push(p.generator(open, value))
			return p.exprs.take(args), nil
		} else {
			if p.keywordList.height() > keywords {
				p.checkLatePositional(start, first == tokStar, unpacked)
			}
			p.exprs.push(value)
		}
		if p.atComprehension() {
			p.failAt(start.offset, unparenthesizedGenerator)
		}
		if !p.accept(tokComma) {
			break
		}
	}
	p.expectCloser(tokRightParen)
	return p.exprs.take(args), p.keywordList.take(keywords)
}

// checkLatePositional judges a positional argument that comes after a keyword argument.
func (p *parser) checkLatePositional(start place, starred, unpacked bool) {
	switch {
	case p.token != tokComma && p.token != tokRightParen:
		// What follows is the fault: this may be a keyword cut short, or a statement after an unclosed call.
	case starred && unpacked:
		p.failAt(start.offset, "iterable argument unpacking follows keyword argument unpacking")
	case unpacked:
		p.failAt(start.offset, "positional argument follows keyword argument unpacking")
	case !starred:
		p.failAt(start.offset, "positional argument follows keyword argument")
	}
}

// keywordName takes the expression before an = as the name of a keyword argument, and passes the =.
func (p *parser) keywordName(expr ast.Expr, start place) ast.Identifier {
	name, ok := expr.(*ast.Name)
	if !ok || !p.isBare(start) {
		p.fail("expression cannot contain assignment, perhaps you meant '=='?")
	}
	p.forgetLast()
	p.next()
	return name.Id
}

// keyword reads a keyword argument's value onto keywordList.
func (p *parser) keyword(start place, name ast.Identifier) {
	n := p.keywords.New()
	n.Arg, n.Value = name, p.expression()
	n.Pos = p.finish(n, start)
	p.keywordList.push(n)
}

// dimension is one of the comma-separated parts of a subscript: a slice, or else a value.
type dimension struct {
	slice *ast.Slice
	value ast.Expr
	start place
	end   int32
}

// slicer reads what is between a subscript's brackets: an Index, of a Tuple if there are commas,
// or a Slice, or an ExtSlice if there are both commas and slices.
func (p *parser) slicer() ast.Slicer {
	first := p.dimension()
	if _, starred := first.value.(*ast.Starred); p.token != tokComma && !starred {
		return p.dimensionNode(first)
	}
	height, sliced := len(p.dimensions), first.slice != nil
	p.dimensions = append(p.dimensions, first)
	for p.accept(tokComma) && p.token != tokRightBracket {
		next := p.dimension()
		p.dimensions, sliced = append(p.dimensions, next), sliced || next.slice != nil
	}
	dimensions := p.dimensions[height:]
	p.dimensions = p.dimensions[:height]
	if sliced {
		n := &ast.ExtSlice{Dims: make([]ast.Slicer, len(dimensions))}
		for i, d := range dimensions {
			n.Dims[i] = p.dimensionNode(d)
		}
		n.Pos = p.finish(n, first.start)
		return n
	}
	tuple, elements := p.tuples.New(), p.exprs.height()
	for _, d := range dimensions {
		p.exprs.push(d.value)
	}
	tuple.Elts, tuple.Ctx, tuple.Pos = p.exprs.take(elements), ast.Load, p.finish(tuple, first.start)
	return p.dimensionNode(dimension{value: tuple, start: first.start, end: p.previousEnd})
}

func (p *parser) dimensionNode(d dimension) ast.Slicer {
	if d.slice != nil {
		return d.slice
	}
	n := p.indexes.New()
	n.Value, n.Pos = d.value, p.record(n, d.start, d.end)
	return n
}

// dimension: [expression] ':' [expression] [':' [expression]] | argument_expression
func (p *parser) dimension() dimension {
	start, first := p.start, p.token
	var lower ast.Expr
	if first != tokColon {
		lower = p.argumentExpression()
		if p.token != tokColon || first == tokStar || p.isBareWalrus(lower, start) {
			return dimension{value: lower, start: start, end: p.previousEnd}
		}
	}
	n := p.slices.New()
	n.Lower = lower
	if p.next(); p.token.startsExpression() {
		n.Upper = p.expression()
	}
	if p.accept(tokColon) && p.token.startsExpression() {
		n.Step = p.expression()
	}
	n.Pos = p.finish(n, start)
	return dimension{slice: n, start: start}
}
