package frontend

import (
	"fmt"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
)

// statement reads a compound statement, or a line of simple ones.
func (p *parser) statement() {
	keyword := p.token
	if keyword == tokAsync {
		if keyword = p.peek(); keyword != tokDef && keyword != tokFor && keyword != tokWith {
			keyword = tokAsync
		}
	}
	switch keyword {
	case tokIf:
		p.ifStatement()
	case tokWhile:
		p.whileStatement()
	case tokFor:
		p.forStatement()
	case tokTry:
		p.tryStatement()
	case tokWith:
		p.withStatement()
	case tokDef:
		p.functionDef(nil)
	case tokClass:
		p.classDef(nil)
	case tokAt:
		p.decorated()
	default:
		if !p.atWord("match") || !p.matchStatement() {
			p.simpleStatements()
		}
	}
}

// asyncMark passes a header's keyword, and the async before it if there is one.
func (p *parser) asyncMark(keyword token) pyast.Mark {
	var mark pyast.Mark
	if p.accept(tokAsync) {
		mark = pyast.Async
	}
	if !p.accept(keyword) {
		p.expected(quote(keywords[keyword-tokFalse]))
	}
	return mark
}

// finishCompound records a compound statement and adds it to the block.
func (p *parser) finishCompound(n ast.Stmt, start place, marks pyast.Mark) ast.Pos {
	pos := p.finish(n, start)
	p.lastRecord().Marks = marks
	p.stmts.push(n)
	return pos
}

// condition reads the header of an if, elif or while. It returns nil if that was skipped.
func (p *parser) condition() ast.Expr {
	var test ast.Expr
	if !p.unit(func() { p.next(); test = p.namedExpression(); p.colon() }) {
		return nil
	}
	return test
}

// if_stmt: 'if' named_expression ':' block ('elif' named_expression ':' block)* ['else' ':' block]
func (p *parser) ifStatement() {
	type branch struct {
		node  *ast.If
		start place
	}
	own, owner := p.indent, "'if' statement"
	branches := make([]branch, 0, 8)
	for len(branches) == 0 || p.atClause(tokElif, own) {
		if len(branches) == maxBranches {
			p.tolerate(fmt.Sprintf("too many elif branches: the limit is %d", maxBranches))
			break
		}
		start := p.start
		test := p.condition()
		if test == nil {
			break
		}
		n := p.ifs.New()
		n.Test, n.Body = test, p.block(owner)
		branches, owner = append(branches, branch{n, start}), "'elif' statement"
	}
	if len(branches) == 0 {
		return
	}
	orelse := p.elseClause(own)
	for i := len(branches) - 1; i > 0; i-- {
		n, height := branches[i].node, p.stmts.height()
		n.Orelse, n.Pos = orelse, p.finishCompound(n, branches[i].start, pyast.Elif)
		orelse = p.stmts.take(height)
	}
	n := branches[0].node
	n.Orelse, n.Pos = orelse, p.finishCompound(n, branches[0].start, 0)
}

// while_stmt: 'while' named_expression ':' block ['else' ':' block]
func (p *parser) whileStatement() {
	start, own := p.start, p.indent
	if test := p.condition(); test != nil {
		n := &ast.While{Test: test, Body: p.block("'while' statement"), Orelse: p.elseClause(own)}
		n.Pos = p.finishCompound(n, start, 0)
	}
}

// for_stmt: ['async'] 'for' star_targets 'in' star_expressions ':' block ['else' ':' block]
func (p *parser) forStatement() {
	start, own, n := p.start, p.indent, p.fors.New()
	var marks pyast.Mark
	header := func() {
		marks = p.asyncMark(tokFor)
		n.Target = p.loopTarget()
		n.Iter = p.starExpressions()
		p.colon()
	}
	if p.unit(header) {
		n.Body = p.block("'for' statement")
		n.Orelse = p.elseClause(own)
		n.Pos = p.finishCompound(n, start, marks)
	}
}

// try_stmt: 'try' ':' block (except_block+ ['else' ':' block] [finally_block] | finally_block)
func (p *parser) tryStatement() {
	start, own := p.start, p.indent
	if !p.unit(p.bareHeader) {
		return
	}
	n := p.tries.New()
	n.Body = p.block("'try' statement")
	if !p.atClause(tokExcept, own) && !p.atClause(tokFinally, own) {
		p.tolerate("expected 'except' or 'finally' block")
	}
	var marks pyast.Mark
	height := p.handlerList.height()
	for p.atClause(tokExcept, own) {
		handlerStart, handler, starred := p.start, p.handlers.New(), false
		if !p.unit(func() { starred = p.exceptHeader(handler) }) {
			break
		}
		if p.handlerList.height() > height && starred != (marks != 0) && !p.recovering {
			p.failAt(handlerStart.offset, "cannot have both 'except' and 'except*' on the same 'try'")
		}
		if starred {
			marks = pyast.ExceptStar
		}
		handler.Body = p.block("'except' statement")
		handler.Pos = p.finish(handler, handlerStart)
		p.handlerList.push(handler)
	}
	n.Handlers = p.handlerList.take(height)
	n.Orelse = p.elseClause(own)
	n.Finalbody = p.plainClause(tokFinally, own, "'finally' statement")
	n.Pos = p.finishCompound(n, start, marks)
}

// except_header: 'except' ':' | 'except' ['*'] (expression 'as' NAME | expressions) ':'
func (p *parser) exceptHeader(n *ast.ExceptHandler) (starred bool) {
	p.next()
	starred = p.accept(tokStar)
	if starred || p.token != tokColon && p.token != tokNewline {
		start := p.start
		n.ExprType = p.expression()
		if p.token == tokComma {
			n.ExprType = p.bareTuple(start, n.ExprType, (*parser).expression)
			if p.token == tokAs {
				p.failAt(start.offset, "multiple exception types must be parenthesized when using 'as'")
			}
		} else if p.accept(tokAs) {
			n.Name = p.identifier()
		}
	}
	p.colon()
	return starred
}

// with_stmt: ['async'] 'with' ('(' ','.with_item+ [','] ')' | ','.with_item+) ':' block
func (p *parser) withStatement() {
	start, n := p.start, p.withs.New()
	var marks pyast.Mark
	parenthesized := func() {
		p.asyncMark(tokWith)
		p.next()
		n.Items = p.withItems(tokRightParen)
		p.expectCloser(tokRightParen)
		p.colon()
	}
	header := func() {
		from := p.checkpoint()
		if marks = p.asyncMark(tokWith); p.token == tokLeftParen {
			// Only what follows the parenthesis tells `with (a, b):` from `with (a, b) as c:`.
			if p.rewind(from); p.try(parenthesized) {
				return
			}
			p.asyncMark(tokWith)
		}
		n.Items = p.withItems(tokInvalid)
		p.colon()
	}
	if p.unit(header) {
		n.Body = p.block("'with' statement")
		n.Pos = p.finishCompound(n, start, marks)
	}
}

// withItems allows a trailing comma only before closer.
//
//	with_item: expression ['as' star_target]
func (p *parser) withItems(closer token) []*ast.WithItem {
	height := p.itemList.height()
	for {
		start, item := p.start, p.items.New()
		item.ContextExpr = p.expression()
		if p.accept(tokAs) {
			item.OptionalVars = p.target()
			p.setContext(item.OptionalVars, ast.Store)
		}
		item.Pos = p.finish(item, start)
		p.itemList.push(item)
		if !p.accept(tokComma) || p.token == closer {
			return p.itemList.take(height)
		}
	}
}
