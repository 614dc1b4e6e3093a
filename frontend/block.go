package frontend

import (
	"fmt"

	"github.com/go-python/gpython/ast"
)

const mixedTabs = "inconsistent use of tabs and spaces in indentation"

// statements reads the lines that are indented further than outer, which should all be at level.
func (p *parser) statements(outer int, level indentation) {
	for p.indent.wide > outer {
		if p.indent != level {
			p.misindented(level)
		}
		p.statement()
	}
}

func (p *parser) misindented(level indentation) {
	switch {
	case p.recovering:
	case p.indent.wide == level.wide || p.indent.narrow == level.narrow:
		p.failAt(p.start.offset, mixedTabs)
	case p.indent.wide > level.wide:
		p.failAt(p.start.offset, "unexpected indent")
	default:
		p.failAt(p.start.offset, "unindent does not match any outer indentation level")
	}
}

// colon passes the end of a header.
func (p *parser) colon() {
	switch p.token {
	case tokColon:
		p.lastColon = p.start
		p.next()
	case tokAssign:
		p.fail(maybeComparison)
	case tokNewline:
		p.fail("expected ':'")
	default:
		p.expected("':'")
	}
}

// block reads what follows the colon of a header, which owner names for errors.
//
//	block: NEWLINE INDENT statement+ DEDENT | simple_stmts
func (p *parser) block(owner string) []ast.Stmt {
	height, outer, colon := p.stmts.height(), p.indent, p.lastColon
	if p.token != tokNewline {
		p.simpleStatements()
	} else if p.enterBlock(owner) {
		p.statements(outer.wide, p.indent)
		p.blocks--
	}
	if p.stmts.height() == height {
		// Recovery could read nothing here, but every walk of the tree relies on a block having a statement.
		n := p.passes.New()
		n.Pos = p.record(n, colon, colon.offset)
		p.stmts.push(n)
	}
	return p.stmts.take(height)
}

// enterBlock passes the end of a header's line. If an indented block follows, it counts it in blocks.
func (p *parser) enterBlock(owner string) bool {
	outer := p.indent
	p.beginLine()
	switch {
	case p.indent.wide <= outer.wide:
		p.tolerate("expected an indented block after " + owner)
		return false
	case p.blocks >= maxBlocks:
		p.tolerate(fmt.Sprintf("too many levels of indentation: the limit is %d", maxBlocks+1))
		return false
	case p.indent.narrow <= outer.narrow:
		p.tolerate(mixedTabs)
	}
	p.blocks++
	return true
}

// atClause reports whether the next line carries on, with a keyword, the statement indented by own.
func (p *parser) atClause(keyword token, own indentation) bool {
	return p.token == keyword && p.indent == own
}

// plainClause reads an else or finally clause, if there is one.
func (p *parser) plainClause(keyword token, own indentation, owner string) []ast.Stmt {
	if p.atClause(keyword, own) && p.unit(p.bareHeader) {
		return p.block(owner)
	}
	return nil
}

func (p *parser) elseClause(own indentation) []ast.Stmt {
	return p.plainClause(tokElse, own, "'else' statement")
}

// bareHeader reads a header that is only a keyword.
func (p *parser) bareHeader() {
	p.next()
	if p.token == tokIf {
		p.fail("expected ':'. Maybe you meant 'elif' instead of 'else if'?")
	}
	p.colon()
}
