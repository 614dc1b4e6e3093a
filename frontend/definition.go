package frontend

import (
	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
)

// decorated: ('@' named_expression NEWLINE)+ (function_def | class_def)
func (p *parser) decorated() {
	own := p.indent
	decorators, spans := make([]ast.Expr, 0, 4), make([]pyast.Span, 0, 4)
	for p.atClause(tokAt, own) {
		var decorator ast.Expr
		line := func() {
			p.next()
			if decorator = p.namedExpression(); p.token != tokNewline {
				p.expected("the end of the line")
			}
		}
		if p.unit(line) {
			decorators, spans = append(decorators, decorator), append(spans, p.lastRecord().Span)
			p.beginLine()
		}
	}
	height := p.exprs.height()
	p.exprs.stack = append(p.exprs.stack, decorators...)
	list := p.exprs.take(height)

	defined := false
	switch {
	case p.atClause(tokClass, own):
		defined = p.classDef(list)
	case p.atClause(tokDef, own), p.atClause(tokAsync, own):
		defined = p.functionDef(list)
	case p.indent.wide > own.wide:
		p.misindented(own)
	default:
		p.tolerate("expected a function or class definition after a decorator")
	}
	if defined {
		return
	}
	// The definition is lost, but its decorators are code that was read.
	for i, decorator := range decorators {
		n := &ast.ExprStmt{Value: decorator}
		start := place{spans[i].Start, int32(decorator.GetLineno()), int32(decorator.GetColOffset())}
		n.Pos = p.record(n, start, spans[i].End)
		p.stmts.push(n)
	}
}

// function_def: ['async'] 'def' NAME [type_params] '(' parameters ')' ['->' expression] ':' block
func (p *parser) functionDef(decorators []ast.Expr) bool {
	start, n := p.start, p.functions.New()
	var marks pyast.Mark
	var typeParams []*pyast.TypeParam
	header := func() {
		marks = p.asyncMark(tokDef)
		n.Name = p.identifier()
		typeParams = p.typeParameters()
		p.expect(tokLeftParen, "'('")
		n.Args = p.parameters(tokRightParen)
		p.expectCloser(tokRightParen)
		if p.accept(tokArrow) {
			n.Returns = p.expression()
		}
		p.colon()
	}
	if !p.unit(header) {
		return false
	}
	n.DecoratorList, n.Body = decorators, p.block("function definition")
	n.Pos = p.finishCompound(n, start, marks)
	p.setTypeParameters(n, typeParams)
	return true
}

// class_def: 'class' NAME [type_params] ['(' arguments ')'] ':' block
func (p *parser) classDef(decorators []ast.Expr) bool {
	start, n := p.start, p.classes.New()
	var typeParams []*pyast.TypeParam
	header := func() {
		p.next()
		n.Name = p.identifier()
		typeParams = p.typeParameters()
		if p.token == tokLeftParen {
			n.Bases, n.Keywords = p.callArguments(false)
		}
		p.colon()
	}
	if !p.unit(header) {
		return false
	}
	n.DecoratorList, n.Body = decorators, p.block("class definition")
	n.Pos = p.finishCompound(n, start, 0)
	p.setTypeParameters(n, typeParams)
	return true
}

// type_alias: 'type' NAME [type_params] '=' expression
func (p *parser) typeAlias() ast.Stmt {
	start := p.start
	p.next()
	n := &pyast.TypeAlias{Name: p.name()}
	n.Name.Ctx = ast.Store
	p.setTypeParameters(n, p.typeParameters())
	p.expect(tokAssign, "'='")
	n.Value = p.expression()
	n.Pos = p.finish(n, start)
	return n
}

func (p *parser) setTypeParameters(owner ast.Ast, params []*pyast.TypeParam) {
	if params == nil {
		return
	}
	if p.typeParams == nil {
		p.typeParams = map[ast.Ast][]*pyast.TypeParam{}
	}
	p.typeParams[owner] = params
}

// type_params: '[' ','.type_param+ [','] ']'
func (p *parser) typeParameters() []*pyast.TypeParam {
	if !p.accept(tokLeftBracket) {
		return nil
	}
	if p.token == tokRightBracket {
		p.failAt(p.start.offset, "type parameter list cannot be empty")
	}
	params := []*pyast.TypeParam{p.typeParameter()}
	for p.accept(tokComma) && p.token != tokRightBracket {
		params = append(params, p.typeParameter())
	}
	p.expectCloser(tokRightBracket)
	return params
}

// type_param: NAME [':' expression] ['=' expression] | '*' NAME ['=' star_expression] | '**' NAME ['=' expression]
func (p *parser) typeParameter() *pyast.TypeParam {
	start, n := p.start, new(pyast.TypeParam)
	if p.accept(tokStar) {
		n.Stars = 1
	} else if p.accept(tokStarStar) {
		n.Stars = 2
	}
	n.Name = p.identifier()
	if p.token == tokColon && n.Stars > 0 {
		p.failAt(p.start.offset, "cannot use a bound with a starred type parameter")
	}
	if p.accept(tokColon) {
		n.Bound = p.expression()
	}
	if p.accept(tokAssign) {
		if n.Stars == 1 {
			n.Default = p.starExpression()
		} else {
			n.Default = p.expression()
		}
	}
	n.Pos = p.finish(n, start)
	return n
}
