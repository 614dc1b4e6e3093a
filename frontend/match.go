package frontend

import (
	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
)

// matchStatement reports false, having read nothing, if this `match` is only a name.
//
//	match_stmt: 'match' subject ':' NEWLINE INDENT case_block+ DEDENT
func (p *parser) matchStatement() bool {
	if !p.peek().startsExpression() {
		return false
	}
	start, own, n := p.start, p.indent, new(pyast.Match)
	if !p.try(func() { p.readUnit(func() { n.Subject = p.matchHeader() }) }) {
		return false
	}
	if p.enterBlock("'match' statement") {
		for level := p.indent; p.indent.wide > own.wide; {
			if p.indent != level {
				p.misindented(level)
			}
			if !p.atWord("case") {
				p.tolerate("expected 'case' in the block of a 'match' statement")
				break
			}
			matchCase := p.matchCase()
			if matchCase == nil {
				break
			}
			n.Cases = append(n.Cases, matchCase)
		}
		p.blocks--
	}
	n.Pos = p.finishCompound(n, start, 0)
	return true
}

// subject: star_named_expression ',' [star_named_expressions] | named_expression
func (p *parser) matchHeader() ast.Expr {
	p.next()
	start, first := p.start, p.token
	subject := p.starNamedExpression()
	if p.token == tokComma {
		subject = p.bareTuple(start, subject, (*parser).starNamedExpression)
	} else if first == tokStar {
		p.expected("',' after a starred subject")
	}
	if p.colon(); p.token != tokNewline {
		p.expected("the end of the line")
	}
	return subject
}

// matchCase returns nil if the header was skipped.
//
//	case_block: 'case' patterns ['if' named_expression] ':' block
func (p *parser) matchCase() *pyast.MatchCase {
	start, n := p.start, new(pyast.MatchCase)
	header := func() {
		p.next()
		n.Pattern = p.patterns()
		if p.accept(tokIf) {
			n.Guard = p.namedExpression()
		}
		p.colon()
	}
	if !p.unit(header) {
		return nil
	}
	n.Body = p.block("'case' statement")
	n.Pos = p.finish(n, start)
	return n
}
