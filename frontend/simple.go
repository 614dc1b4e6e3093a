package frontend

import (
	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
)

// simple_stmts: ';'.simple_stmt+ [';'] NEWLINE
func (p *parser) simpleStatements() {
	var n ast.Stmt
	read := func() {
		if n = p.simpleStatement(); p.token != tokNewline && p.token != tokSemicolon {
			p.failAfter(n)
		}
	}
	for p.unit(read) {
		p.stmts.push(n)
		if p.accept(tokSemicolon); p.token == tokNewline {
			p.beginLine()
			return
		}
	}
}

// failAfter explains a statement that is followed by more than the end of its line.
func (p *parser) failAfter(n ast.Stmt) {
	if statement, ok := n.(*ast.ExprStmt); ok && p.token.startsExpression() {
		if name, ok := statement.Value.(*ast.Name); ok && (name.Id == "print" || name.Id == "exec") {
			word := string(name.Id)
			p.failAt(p.offsetOf(name), "Missing parentheses in call to '"+word+"'. Did you mean "+word+"(...)?")
		}
	}
	p.expected("the end of the statement")
}

func (p *parser) simpleStatement() ast.Stmt {
	start := p.start
	switch p.token {
	case tokName:
		switch p.text() {
		case "type":
			if p.peek() == tokName {
				return p.typeAlias()
			}
		case "lazy":
			if following := p.peek(); following == tokImport || following == tokFrom {
				return p.lazyImport()
			}
		}
	case tokImport:
		return p.importNames(start)
	case tokFrom:
		return p.importFrom(start)
	case tokReturn:
		return p.returnStatement()
	case tokRaise:
		return p.raiseStatement()
	case tokAssert:
		return p.assertStatement()
	case tokDel:
		return p.deleteStatement()
	case tokGlobal:
		n := &ast.Global{Names: p.declaredNames()}
		n.Pos = p.finish(n, start)
		return n
	case tokNonlocal:
		n := &ast.Nonlocal{Names: p.declaredNames()}
		n.Pos = p.finish(n, start)
		return n
	case tokPass:
		n := p.passes.New()
		n.Pos = p.finishToken(n)
		return n
	case tokBreak:
		n := new(ast.Break)
		n.Pos = p.finishToken(n)
		return n
	case tokContinue:
		n := new(ast.Continue)
		n.Pos = p.finishToken(n)
		return n
	case tokElif, tokElse, tokExcept, tokFinally:
		p.failAt(start.offset, "invalid syntax: "+quote(p.text())+" does not belong to any statement before it")
	case tokAsync:
		p.next()
		p.expected("'def', 'for' or 'with' at the start of a line after 'async'")
	}
	return p.expressionStatement()
}

// finishToken records a node that is just the current token, and passes it.
func (p *parser) finishToken(n ast.Ast) ast.Pos {
	pos := p.record(n, p.start, int32(p.pos))
	p.next()
	return pos
}

// expressionStatement reads an expression, and the assignment that it may turn out to be the target of.
func (p *parser) expressionStatement() ast.Stmt {
	start := p.start
	first := p.assignedValue()
	switch p.token {
	case tokAssign:
		return p.assignment(start, first)
	case tokAugmented:
		return p.augmentedAssignment(start, first)
	case tokColon:
		return p.annotatedAssignment(start, first)
	}
	n := p.exprStmts.New()
	n.Value, n.Pos = first, p.finish(n, start)
	return n
}

// assigned_value: yield_expr | star_expressions
func (p *parser) assignedValue() ast.Expr {
	if p.token == tokYield {
		return p.yield()
	}
	return p.starExpressions()
}

// assignment: (star_targets '=')+ assigned_value
func (p *parser) assignment(start place, last ast.Expr) ast.Stmt {
	height := p.exprs.height()
	for p.token == tokAssign {
		p.setContext(last, ast.Store)
		p.exprs.push(last)
		p.next()
		last = p.assignedValue()
	}
	n := p.assigns.New()
	n.Targets, n.Value, n.Pos = p.exprs.take(height), last, p.finish(n, start)
	return n
}

// augmented_assignment: single_target augassign assigned_value
func (p *parser) augmentedAssignment(start place, target ast.Expr) ast.Stmt {
	if !isSingleTarget(target) {
		p.failAt(start.offset, quote(describe(target))+" is an illegal expression for augmented assignment")
	}
	p.setContext(target, ast.Store)
	n := p.augAssigns.New()
	n.Target, n.Op = target, infix[p.augmented].operator
	p.next()
	n.Value = p.assignedValue()
	n.Pos = p.finish(n, start)
	return n
}

// annotated_assignment: single_target ':' expression ['=' assigned_value]
func (p *parser) annotatedAssignment(start place, target ast.Expr) ast.Stmt {
	if !isSingleTarget(target) || p.startsWithParenthesizedTarget(target, start) {
		p.failAt(start.offset, "illegal target for annotation")
	}
	p.setContext(target, ast.Store)
	p.next()
	n := p.annAssigns.New()
	n.Target, n.Annotation = target, p.expression()
	if p.accept(tokAssign) {
		n.Value = p.assignedValue()
	}
	n.Pos = p.finish(n, start)
	return n
}

// return_stmt: 'return' [star_expressions]
func (p *parser) returnStatement() ast.Stmt {
	start, n := p.start, p.returns.New()
	if p.next(); p.token.startsExpression() {
		n.Value = p.starExpressions()
	}
	n.Pos = p.finish(n, start)
	return n
}

// raise_stmt: 'raise' [expression ['from' expression]]
func (p *parser) raiseStatement() ast.Stmt {
	start, n := p.start, p.raises.New()
	if p.next(); p.token.startsExpression() {
		n.Exc = p.expression()
		if p.accept(tokFrom) {
			n.Cause = p.expression()
		}
	}
	n.Pos = p.finish(n, start)
	return n
}

// assert_stmt: 'assert' expression [',' expression]
func (p *parser) assertStatement() ast.Stmt {
	start, n := p.start, p.asserts.New()
	p.next()
	n.Test = p.expression()
	if p.accept(tokComma) {
		n.Msg = p.expression()
	}
	n.Pos = p.finish(n, start)
	return n
}

// del_stmt: 'del' ','.del_target+ [',']
func (p *parser) deleteStatement() ast.Stmt {
	start, height := p.start, p.exprs.height()
	for p.next(); ; {
		target := p.starExpression()
		p.setContext(target, ast.Del)
		p.exprs.push(target)
		if !p.accept(tokComma) || !p.token.startsExpression() {
			break
		}
	}
	n := &ast.Delete{Targets: p.exprs.take(height)}
	n.Pos = p.finish(n, start)
	return n
}

// declared_names: ('global' | 'nonlocal') ','.NAME+
func (p *parser) declaredNames() []ast.Identifier {
	p.next()
	names := []ast.Identifier{p.identifier()}
	for p.accept(tokComma) {
		names = append(names, p.identifier())
	}
	return names
}

// lazy_import: 'lazy' (import_name | import_from)
func (p *parser) lazyImport() ast.Stmt {
	start := p.start
	var n ast.Stmt
	if p.next(); p.token == tokImport {
		n = p.importNames(start)
	} else {
		from := p.importFrom(start)
		if importsFuture(from) {
			p.failAt(start.offset, "lazy from __future__ import is not allowed")
		}
		n = from
	}
	p.lastRecord().Marks = pyast.Lazy
	return n
}

// import_name: 'import' ','.(dotted_name ['as' NAME])+
func (p *parser) importNames(start place) ast.Stmt {
	height := p.aliasList.height()
	p.next()
	for more := true; more; more = p.accept(tokComma) {
		p.alias((*parser).dottedName)
	}
	if p.token == tokFrom {
		p.failAt(start.offset, "invalid syntax. Did you mean to use 'from ... import ...' instead?")
	}
	n := p.imports.New()
	n.Names, n.Pos = p.aliasList.take(height), p.finish(n, start)
	return n
}

// import_from: 'from' ('.'* dotted_name | '.'+) 'import' ('*' | '(' aliases [','] ')' | aliases)
func (p *parser) importFrom(start place) *ast.ImportFrom {
	n, height := p.importFroms.New(), p.aliasList.height()
	for p.next(); p.token == tokDot || p.token == tokEllipsis; p.next() {
		n.Level += len(p.text())
	}
	p.longestName = max(p.longestName, n.Level)
	if n.Level == 0 || p.token != tokImport {
		n.Module = p.dottedName()
	}
	p.expect(tokImport, "'import'")
	switch {
	case p.token == tokStar:
		star := p.aliases.New()
		star.Name, star.Pos = "*", p.finishToken(star)
		p.aliasList.push(star)
	case p.accept(tokLeftParen):
		for more := true; more; more = p.accept(tokComma) && p.token != tokRightParen {
			p.alias((*parser).identifier)
		}
		p.expectCloser(tokRightParen)
	default:
		for p.alias((*parser).identifier); p.accept(tokComma); p.alias((*parser).identifier) {
			if p.token == tokNewline {
				p.fail("trailing comma not allowed without surrounding parentheses")
			}
		}
	}
	n.Names, n.Pos = p.aliasList.take(height), p.finish(n, start)
	return n
}

// alias reads name ['as' NAME] onto aliasList.
func (p *parser) alias(name func(*parser) ast.Identifier) {
	start, n := p.start, p.aliases.New()
	n.Name = name(p)
	if p.accept(tokAs) {
		n.AsName = p.identifier()
	}
	n.Pos = p.finish(n, start)
	p.aliasList.push(n)
}

// dotted_name: '.'.NAME+
func (p *parser) dottedName() ast.Identifier {
	start := p.start
	first := p.identifier()
	if p.token != tokDot {
		return first
	}
	name := append(make([]byte, 0, 64), first...)
	for p.accept(tokDot) {
		name = append(append(name, '.'), p.identifier()...)
	}
	p.longestName = max(p.longestName, len(name))
	if written := p.source[start.offset:p.previousEnd]; written == string(name) {
		return ast.Identifier(written)
	}
	return ast.Identifier(name)
}
