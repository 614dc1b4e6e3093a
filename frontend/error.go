package frontend

import (
	"fmt"
	"strings"

	"github.com/astgate/astgate/internal/base/textpos"
)

// Error says why and where source could not be read.
type Error struct {
	Message string
	// Offset counts bytes from 0. Line and Column count from 1, Column in code points.
	Offset, Line, Column int
	// CutOff is set when the source stops short, rather than being wrong.
	CutOff bool
}

func (e *Error) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Message)
}

func newError(source string, offset int, message string) *Error {
	line, column := textpos.Position(source, offset)
	return &Error{Message: message, Offset: offset, Line: line, Column: column}
}

// fault is an error before its line and column are worked out. The parser unwinds by panicking with one.
type fault struct {
	message string
	offset  int
	cutOff  bool
	// reached is how far the lexer had got.
	reached int
}

// catch runs read, and returns the fault that stopped it, if any.
func catch(read func()) (stopped *fault) {
	defer func() {
		if r := recover(); r != nil {
			var ok bool
			if stopped, ok = r.(*fault); !ok {
				panic(r)
			}
		}
	}()
	read()
	return nil
}

// failAt stops at something already read that no further text could put right.
func (p *parser) failAt(offset int32, message string) {
	panic(&fault{message: message, offset: int(offset), reached: p.pos})
}

// fail stops at the current token. If that is no token at all, the lexer's reason wins.
func (p *parser) fail(message string) { p.failBefore(p.start.offset, message) }

// failBefore is fail, for a token whose trouble is something missing at an earlier offset.
func (p *parser) failBefore(offset int32, message string) {
	f := fault{message: message, offset: int(offset), cutOff: p.stopsShort()}
	if p.token == tokInvalid {
		f = p.invalid
	}
	f.reached = p.pos
	if p.token != tokInvalid && !p.recovering {
		p.blameBracket(&f)
	}
	panic(&f)
}

// expected stops at a token that is not what the grammar needs.
func (p *parser) expected(what string) {
	p.fail("invalid syntax: expected " + what + ", found " + p.describeToken())
}

// tolerate fails, unless the parser is recovering and can simply carry on.
func (p *parser) tolerate(message string) {
	if !p.recovering {
		p.fail(message)
	}
}

// stopsShort reports whether the current token is the end of the source, or may be a token cut by it.
func (p *parser) stopsShort() bool {
	switch p.source[p.start.offset:] {
	case "", "!", "-", ".", "..":
		return true
	}
	if p.pos < len(p.source) {
		return false
	}
	if _, isPrefix := prefixStyle(p.text()); isPrefix && strings.ContainsAny(p.source[max(p.previousEnd-1, 0):p.previousEnd], `'"`) {
		return true // of a string next to the last
	}
	return len(p.open) > 0 || p.token.isKeyword() || beginsKeyword(p.text())
}

// blameBracket moves a fault to the bracket around it if that is never closed, which is then the
// likely cause.
func (p *parser) blameBracket(f *fault) {
	depth := len(p.open)
	if p.token.opensBracket() || p.token == tokFStringStart {
		depth--
	}
	if depth <= 0 {
		return
	}
	bracket := p.open[depth-1]
	if bracket.kind == inFString || !f.cutOff && bracket.start.line == p.start.line {
		return
	}
	// Scanning on a copy keeps the parser's place.
	ahead := p.lexer
	ahead.comments = nil
	ahead.open = append([]opening(nil), p.open...)
	for len(ahead.open) >= depth && ahead.token != tokEnd && ahead.token != tokInvalid {
		ahead.next()
	}
	if ahead.token == tokEnd {
		f.offset = int(bracket.start.offset)
		f.message = quote(p.source[f.offset:f.offset+1]) + " was never closed"
	}
}

func (p *parser) describeToken() string {
	switch {
	case p.token == tokEnd || p.text() == "":
		return "the end of the code"
	case p.token == tokNewline:
		return "the end of the line"
	case p.token == tokString || p.token == tokFStringStart:
		return "a string"
	case p.token.isKeyword():
		return "the keyword " + quote(p.text())
	}
	return quote(p.text())
}

// quote puts a piece of source in a message, shortened if need be.
func quote(text string) string {
	const longest = 40
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "…"
	}
	return "'" + text + "'"
}
