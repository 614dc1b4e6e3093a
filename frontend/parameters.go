package frontend

import (
	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
)

// parameters reads those of a def, up to ')', or of a lambda, up to ':'. It does not pass closer.
//
//	parameters: [param+ '/'] param* ['*' [param] param*] ['**' param], separated by commas
func (p *parser) parameters(closer token) *ast.Arguments {
	start, n := p.start, p.arguments.New()
	more := p.positionalParameters(n, closer)
	if more && p.token == tokStar {
		more = p.keywordParameters(n, closer)
	}
	if more && p.accept(tokStarStar) {
		n.Kwarg = p.parameter(closer, (*parser).expression)
		if p.token == tokAssign {
			p.failAt(p.start.offset, "var-keyword parameter cannot have default value")
		}
		if p.accept(tokComma) && p.token != closer {
			p.fail("parameters cannot follow var-keyword parameter")
		}
	}
	n.Pos = p.record(n, start, max(start.offset, p.previousEnd))
	return n
}

// positionalParameters reports whether other parameters may follow.
func (p *parser) positionalParameters(n *ast.Arguments, closer token) bool {
	args, defaults, ids := p.argList.height(), p.exprs.height(), len(p.recordIDs)
	more, slashed := true, false
	for ; more && p.token != closer && p.token != tokStar && p.token != tokStarStar; more = p.accept(tokComma) {
		start := p.start
		if p.token == tokSlash {
			if slashed || p.argList.height() == args {
				p.failAt(start.offset, "/ may appear only once, after at least one parameter")
			}
			for _, id := range p.recordIDs[ids:] {
				p.records[id].Marks = pyast.PositionalOnly
			}
			slashed = true
			p.next()
			continue
		}
		p.argList.push(p.parameter(closer, (*parser).expression))
		p.recordIDs = append(p.recordIDs, len(p.records)-1)
		if p.accept(tokAssign) {
			p.exprs.push(p.expression())
		} else if p.exprs.height() > defaults && (p.token == tokComma || p.token == closer) {
			p.failAt(start.offset, "parameter without a default follows parameter with a default")
		}
	}
	n.Args, n.Defaults = p.argList.take(args), p.exprs.take(defaults)
	p.recordIDs = p.recordIDs[:ids]
	return more
}

// keywordParameters reads from the star, and reports whether a ** parameter may follow.
func (p *parser) keywordParameters(n *ast.Arguments, closer token) bool {
	star := p.start
	if p.next(); p.token != tokComma && p.token != closer {
		n.Vararg = p.parameter(closer, (*parser).starExpression)
		if p.token == tokAssign {
			p.failAt(p.start.offset, "var-positional parameter cannot have default value")
		}
	}
	args, defaults := p.argList.height(), p.exprs.height()
	more := p.accept(tokComma)
	for ; more && p.token != closer && p.token != tokStarStar; more = p.accept(tokComma) {
		switch p.token {
		case tokSlash:
			p.failAt(p.start.offset, "/ must be ahead of *")
		case tokStar:
			p.fail("* may appear only once")
		}
		p.argList.push(p.parameter(closer, (*parser).expression))
		var value ast.Expr
		if p.accept(tokAssign) {
			value = p.expression()
		}
		p.exprs.push(value)
	}
	n.Kwonlyargs, n.KwDefaults = p.argList.take(args), p.exprs.take(defaults)
	if n.Vararg == nil && n.Kwonlyargs == nil {
		p.failAt(star.offset, "named parameters must follow bare *")
	}
	return more
}

// param: NAME [':' annotation], with no annotation in a lambda
func (p *parser) parameter(closer token, annotation rule) *ast.Arg {
	start, n := p.start, p.args.New()
	n.Arg = p.identifier()
	if closer != tokColon && p.accept(tokColon) {
		n.Annotation = annotation(p)
	}
	n.Pos = p.finish(n, start)
	return n
}
