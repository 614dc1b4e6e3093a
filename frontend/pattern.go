package frontend

import (
	"cmp"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
)

// patterns: maybe_star_pattern ',' [','.maybe_star_pattern+ [',']] | pattern
func (p *parser) patterns() pyast.Pattern {
	start := p.start
	first := p.maybeStarPattern()
	if p.token != tokComma {
		return p.lonePattern(first)
	}
	n := &pyast.MatchSequence{Patterns: p.sequencePatterns(first)}
	n.Pos = p.finish(n, start)
	return n
}

func (p *parser) lonePattern(pattern pyast.Pattern) pyast.Pattern {
	if _, starred := pattern.(*pyast.MatchStar); starred {
		p.expected("',' after a star pattern")
	}
	return pattern
}

// sequencePatterns reads (',' maybe_star_pattern)* [','] after the first.
func (p *parser) sequencePatterns(first pyast.Pattern) []pyast.Pattern {
	patterns := []pyast.Pattern{first}
	for p.accept(tokComma) && p.token.startsExpression() {
		patterns = append(patterns, p.maybeStarPattern())
	}
	return patterns
}

// maybe_star_pattern: '*' NAME | pattern
func (p *parser) maybeStarPattern() pyast.Pattern {
	start := p.start
	if !p.accept(tokStar) {
		return p.pattern()
	}
	n := new(pyast.MatchStar)
	if p.atWord("_") {
		p.next()
	} else {
		n.Name = p.identifier()
	}
	n.Pos = p.finish(n, start)
	return n
}

// pattern: '|'.closed_pattern+ ['as' NAME]
func (p *parser) pattern() pyast.Pattern {
	start := p.start
	pattern := p.closedPattern()
	if p.token == tokPipe {
		n := &pyast.MatchOr{Patterns: []pyast.Pattern{pattern}}
		for p.accept(tokPipe) {
			n.Patterns = append(n.Patterns, p.closedPattern())
		}
		n.Pos = p.finish(n, start)
		pattern = n
	}
	if !p.accept(tokAs) {
		return pattern
	}
	n := &pyast.MatchAs{Pattern: pattern, Name: p.captureName()}
	n.Pos = p.finish(n, start)
	return n
}

func (p *parser) captureName() ast.Identifier {
	if p.atWord("_") {
		p.fail("cannot use '_' as a target")
	}
	return p.identifier()
}

func (p *parser) closedPattern() pyast.Pattern {
	start := p.start
	switch p.token {
	case tokName:
		return p.namePattern()
	case tokLeftParen:
		return p.bracketedPattern(tokRightParen)
	case tokLeftBracket:
		return p.bracketedPattern(tokRightBracket)
	case tokLeftBrace:
		return p.mappingPattern()
	}
	n := &pyast.MatchValue{Value: p.patternLiteral()}
	n.Pos = p.finish(n, start)
	return n
}

// namePattern reads the wildcard, a capture, a dotted value or a class pattern.
func (p *parser) namePattern() pyast.Pattern {
	start := p.start
	if p.atWord("_") {
		n := new(pyast.MatchAs)
		n.Pos = p.finishToken(n)
		return n
	}
	value := p.dottedValue()
	if p.token == tokLeftParen {
		return p.classPattern(start, value)
	}
	if name, ok := value.(*ast.Name); ok {
		p.forgetLast()
		n := &pyast.MatchAs{Name: name.Id}
		n.Pos = p.finish(n, start)
		return n
	}
	n := &pyast.MatchValue{Value: value}
	n.Pos = p.finish(n, start)
	return n
}

func (p *parser) dottedValue() ast.Expr {
	start := p.start
	var value ast.Expr = p.name()
	for p.token == tokDot {
		value = p.attribute(start, value)
	}
	return value
}

// bracketedPattern reads a sequence, or a pattern in parentheses.
func (p *parser) bracketedPattern(closer token) pyast.Pattern {
	start := p.start
	var patterns []pyast.Pattern
	if p.next(); p.token != closer {
		first := p.maybeStarPattern()
		if closer == tokRightParen && p.token != tokComma {
			p.lonePattern(first)
			p.expectCloser(closer)
			return first
		}
		patterns = p.sequencePatterns(first)
	}
	p.expectCloser(closer)
	n := &pyast.MatchSequence{Patterns: patterns}
	n.Pos = p.finish(n, start)
	return n
}

// mapping_pattern: '{' ','.((literal | dotted_value) ':' pattern)* ['**' NAME] [','] '}'
func (p *parser) mappingPattern() pyast.Pattern {
	start, n := p.start, new(pyast.MatchMapping)
	for p.next(); p.token != tokRightBrace; {
		if p.accept(tokStarStar) {
			n.Rest = p.captureName()
			if p.accept(tokComma) && p.token != tokRightBrace {
				p.fail("a double star pattern must come last")
			}
			break
		}
		n.Keys = append(n.Keys, p.mappingKey())
		p.expect(tokColon, "':'")
		n.Patterns = append(n.Patterns, p.pattern())
		if !p.accept(tokComma) {
			break
		}
	}
	p.expectCloser(tokRightBrace)
	n.Pos = p.finish(n, start)
	return n
}

func (p *parser) mappingKey() ast.Expr {
	if p.token != tokName {
		return p.patternLiteral()
	}
	key := p.dottedValue()
	if _, plain := key.(*ast.Name); plain {
		p.fail("a key in a mapping pattern must be a literal or a dotted name")
	}
	return key
}

// class_pattern: dotted_value '(' ','.pattern* ','.(NAME '=' pattern)* [','] ')'
func (p *parser) classPattern(start place, class ast.Expr) pyast.Pattern {
	n := &pyast.MatchClass{Class: class}
	for p.next(); p.token != tokRightParen; {
		first := p.start
		pattern := p.pattern()
		if capture, ok := pattern.(*pyast.MatchAs); ok && capture.Pattern == nil && p.isBare(first) && p.accept(tokAssign) {
			p.forgetLast()
			n.KwdAttrs = append(n.KwdAttrs, cmp.Or(capture.Name, "_"))
			n.KwdPatterns = append(n.KwdPatterns, p.pattern())
		} else {
			if n.KwdAttrs != nil && (p.token == tokComma || p.token == tokRightParen) {
				p.failAt(first.offset, "positional patterns follow keyword patterns")
			}
			n.Patterns = append(n.Patterns, pattern)
		}
		if !p.accept(tokComma) {
			break
		}
	}
	p.expectCloser(tokRightParen)
	n.Pos = p.finish(n, start)
	return n
}

// literal: signed_number | signed_number ('+' | '-') NUMBER | strings | 'None' | 'True' | 'False'
func (p *parser) patternLiteral() ast.Expr {
	switch p.token {
	case tokString, tokFStringStart, tokNone, tokTrue, tokFalse:
		return p.atom()
	}
	start := p.start
	value, imaginary := p.signedNumber()
	if p.token != tokPlus && p.token != tokMinus {
		return value
	}
	if imaginary {
		p.failAt(start.offset, "real number required in complex literal")
	}
	n := &ast.BinOp{Left: value, Op: infix[p.token].operator}
	if p.next(); !p.atImaginary() {
		p.fail("imaginary number required in complex literal")
	}
	n.Right = p.number()
	n.Pos = p.finish(n, start)
	return n
}

// signed_number: ['+' | '-'] NUMBER
func (p *parser) signedNumber() (value ast.Expr, imaginary bool) {
	start := p.start
	var sign ast.UnaryOpNumber
	if p.accept(tokMinus) {
		sign = ast.USub
	} else if p.accept(tokPlus) {
		sign = ast.UAdd
	}
	if p.token != tokNumber {
		p.expected("a pattern")
	}
	imaginary = p.atImaginary()
	if value = p.number(); sign == 0 {
		return value, imaginary
	}
	n := &ast.UnaryOp{Op: sign, Operand: value}
	n.Pos = p.finish(n, start)
	return n, imaginary
}

func (p *parser) atImaginary() bool {
	return p.token == tokNumber && (p.source[p.pos-1] == 'j' || p.source[p.pos-1] == 'J')
}
