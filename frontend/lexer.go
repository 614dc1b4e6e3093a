package frontend

import (
	"fmt"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/base/bytescan"
)

// place is where a token or node starts. As in CPython, lines count from 1 and columns are bytes from 0.
type place struct{ offset, line, column int32 }

// indentation measures the start of a line twice, with tab stops every 8 columns and every 1.
// Two lines that compare differently by the two measures mix tabs and spaces.
type indentation struct{ wide, narrow int }

// endOfBlocks is the width of the indentation at the end of the source, which closes every block.
const endOfBlocks = -1

// opening is a bracket, f-string or f-string field that is not closed yet.
type opening struct {
	start place
	kind  openingKind
	// The rest is for all kinds but inBracket.
	style      stringStyle
	fieldDepth uint8
	hasField   bool
}

type openingKind uint8

const (
	inBracket openingKind = iota
	inFString
	inField
	inFormatSpec
)

// lexer holds one token, and scans the next on demand. It never stops: what it cannot read is
// a tokInvalid, after which it carries on. It gives no tokens for indentation; see beginLine.
type lexer struct {
	source string

	token token
	start place
	pos   int // the end of the token
	// Details of some tokens.
	style     stringStyle // tokString, tokFStringStart, tokFStringText
	verbatim  bool        // tokString, tokFStringText: the text is the value; tokName: it is ASCII
	augmented token       // tokAugmented: the operator before the =
	invalid   fault       // tokInvalid

	scanned         int // how many tokens so far
	previousEnd     int32
	line, lineStart int
	indent          indentation // of the current logical line
	open            []opening
	fStrings        int  // how many of open are inFString
	inText          bool // the next token is the text of an f-string or format spec
	// comments is nil unless they are wanted.
	comments *[]pyast.Span
}

func (l *lexer) begin(source string) {
	*l = lexer{source: source, line: 1, open: l.open[:0], comments: l.comments}
	l.beginLine()
}

// moveTo puts the lexer before a place that is outside all brackets.
func (l *lexer) moveTo(at place) {
	l.pos, l.line, l.lineStart = int(at.offset), int(at.line), int(at.offset-at.column)
	l.open, l.fStrings, l.inText = l.open[:0], 0, false
}

func (l *lexer) text() string { return l.source[l.start.offset:l.pos] }

func (l *lexer) placeOf(offset int) place {
	return place{int32(offset), int32(l.line), int32(offset - l.lineStart)}
}

// byteAt returns 0 past the end of the source.
func (l *lexer) byteAt(offset int) byte {
	if uint(offset) < uint(len(l.source)) {
		return l.source[offset]
	}
	return 0
}

// lineBreakAt returns the length of the line break at an offset, or 0.
func lineBreakAt(text string, offset int) int {
	switch {
	case offset >= len(text):
		return 0
	case text[offset] == '\n':
		return 1
	case text[offset] != '\r':
		return 0
	case offset+1 < len(text) && text[offset+1] == '\n':
		return 2
	}
	return 1
}

// passLineBreak counts the line that ends at offset, and returns the start of the next.
func (l *lexer) passLineBreak(offset int) int {
	l.line++
	l.lineStart = offset + lineBreakAt(l.source, offset)
	return l.lineStart
}

// passComment notes a comment, unless the text is being read again, and returns its end.
func (l *lexer) passComment(start int) int {
	end := bytescan.LineEnd(l.source, start)
	if all := l.comments; all != nil && (len(*all) == 0 || int((*all)[len(*all)-1].End) <= start) {
		*all = append(*all, pyast.Span{Start: int32(start), End: int32(end)})
	}
	return end
}

// continuesLine reports whether the backslash at offset joins its line to a next one.
func (l *lexer) continuesLine(offset int) bool {
	length := lineBreakAt(l.source, offset+1)
	return length > 0 && offset+1+length < len(l.source)
}

// beginLine takes the place of next after a tokNewline. It passes blank lines, measures the
// indentation and scans the line's first token.
func (l *lexer) beginLine() {
	source, pos := l.source, l.pos
	var indent indentation
	continued := 0 // the column of the first indented backslash, which then is the indentation
measure:
	for pos < len(source) {
		switch source[pos] {
		case ' ':
			first := pos
			pos = bytescan.SpacesEnd(source, pos)
			indent = indentation{indent.wide + pos - first, indent.narrow + pos - first}
		case '\t':
			indent, pos = indentation{(indent.wide/8 + 1) * 8, indent.narrow + 1}, pos+1
		case '\f':
			indent, pos = indentation{}, pos+1
		case '#':
			pos = l.passComment(pos)
		case '\n', '\r':
			indent, continued, pos = indentation{}, 0, l.passLineBreak(pos)
		case '\\':
			if !l.continuesLine(pos) {
				break measure
			}
			if continued == 0 {
				continued = indent.wide
			}
			pos = l.passLineBreak(pos + 1)
		default:
			break measure
		}
	}
	if continued > 0 {
		indent = indentation{continued, continued}
	}
	l.pos, l.indent = pos, indent
	if pos == len(source) {
		l.token, l.start, l.indent = tokEnd, l.placeOf(pos), indentation{wide: endOfBlocks}
		return
	}
	previousEnd := l.previousEnd
	l.next()
	l.previousEnd = previousEnd
}

// next scans the next token of the logical line.
func (l *lexer) next() {
	source, pos := l.source, l.pos
	l.previousEnd = int32(pos)
	l.scanned++
	if l.inText {
		l.scanFStringText()
		return
	}
	for pos < len(source) {
		c := source[pos]
		if c == ' ' {
			pos++
			continue
		}
		l.start = l.placeOf(pos)
		if byteClasses[c] == classLetter {
			l.scanWord(pos)
			return
		}
		switch c {
		case '\t', '\f':
			pos++
		case '#':
			pos = l.passComment(pos)
		case '\n', '\r':
			if pos = l.passLineBreak(pos); len(l.open) == 0 {
				l.token, l.pos = tokNewline, pos
				return
			}
		case '\\':
			if !l.continuesLine(pos) {
				l.refuseBackslash(pos)
				return
			}
			pos = l.passLineBreak(pos + 1)
		case ',':
			l.token, l.pos = tokComma, pos+1
			return
		case '(':
			l.openBracket(tokLeftParen, pos)
			return
		case ')':
			l.closeBracket(tokRightParen, '(', pos)
			return
		default:
			l.scanOther(c, pos)
			return
		}
	}
	l.token, l.start, l.pos = tokNewline, l.placeOf(pos), pos
	if len(l.open) > 0 {
		l.token = tokEnd
	}
}

func (l *lexer) scanOther(c byte, pos int) {
	switch c {
	case '[':
		l.openBracket(tokLeftBracket, pos)
	case '{':
		l.openBracket(tokLeftBrace, pos)
	case ']':
		l.closeBracket(tokRightBracket, '[', pos)
	case '}':
		l.closeBracket(tokRightBrace, '{', pos)
	case '"', '\'':
		l.scanString(pos, 0)
	case '0', '1', '2', '3', '4', '5', '6', '7', '8', '9':
		l.scanNumber(pos)
	case '.':
		switch following := l.byteAt(pos + 1); {
		case isDigit(following):
			l.scanNumber(pos)
		case following == '.' && l.byteAt(pos+2) == '.':
			l.token, l.pos = tokEllipsis, pos+3
		default:
			l.token, l.pos = tokDot, pos+1
		}
	case ':':
		if top := len(l.open) - 1; top >= 0 && l.open[top].kind == inField {
			l.open[top].kind, l.inText = inFormatSpec, true
			l.token, l.pos = tokColon, pos+1
			return
		}
		l.scanOperator(c, pos)
	default:
		l.scanOperator(c, pos)
	}
}

// operators gives, for an operator's first byte, the token that it is alone, doubled and before an =.
var operators = [256]struct{ alone, doubled, beforeEquals token }{
	'+': {alone: tokPlus},
	'-': {alone: tokMinus},
	'*': {alone: tokStar, doubled: tokStarStar},
	'/': {alone: tokSlash, doubled: tokSlashSlash},
	'%': {alone: tokPercent},
	'@': {alone: tokAt},
	'|': {alone: tokPipe},
	'^': {alone: tokCaret},
	'&': {alone: tokAmpersand},
	'~': {alone: tokTilde},
	';': {alone: tokSemicolon},
	'<': {alone: tokLess, doubled: tokShiftLeft, beforeEquals: tokLessEqual},
	'>': {alone: tokGreater, doubled: tokShiftRight, beforeEquals: tokGreaterEqual},
	'=': {alone: tokAssign, beforeEquals: tokEqual},
	'!': {alone: tokBang, beforeEquals: tokNotEqual},
	':': {alone: tokColon, beforeEquals: tokWalrus},
}

func (l *lexer) scanOperator(c byte, pos int) {
	forms := operators[c]
	switch following := l.byteAt(pos + 1); {
	case forms.alone == tokInvalid:
		l.scanUnicodeName(pos)
		return
	case following == c && forms.doubled != tokInvalid:
		l.token, l.pos = forms.doubled, pos+2
	case following == '=' && forms.beforeEquals != tokInvalid:
		l.token, l.pos = forms.beforeEquals, pos+2
	case following == '>' && c == '-':
		l.token, l.pos = tokArrow, pos+2
	case following == '>' && c == '<':
		l.refuse(pos, pos+2, "invalid syntax. Maybe you meant '!=' instead of '<>'?")
	default:
		l.token, l.pos = forms.alone, pos+1
	}
	if l.byteAt(l.pos) == '=' && infix[l.token].operator != 0 {
		l.token, l.augmented = tokAugmented, l.token
		l.pos++
	}
}

// These are worded once, since recovery may pass over millions of such brackets.
var (
	tooManyBrackets = fmt.Sprintf("too many nested parentheses: the limit is %d", maxBrackets)
	unmatched       = map[byte]string{')': "unmatched ')'", ']': "unmatched ']'", '}': "unmatched '}'"}
)

func (l *lexer) openBracket(t token, pos int) {
	if len(l.open)-l.fStrings >= maxBrackets {
		l.refuse(pos, pos+1, tooManyBrackets)
		return
	}
	l.open = append(l.open, opening{}) // filled in place, which spares a copy at every bracket
	l.open[len(l.open)-1].start = l.start
	l.token, l.pos = t, pos+1
}

func (l *lexer) closeBracket(t token, opener byte, pos int) {
	top := len(l.open) - 1
	if top < 0 || l.source[l.open[top].start.offset] != opener {
		l.refuseBracket(pos)
		return
	}
	l.inText = l.open[top].kind != inBracket
	l.open = l.open[:top]
	l.token, l.pos = t, pos+1
}

func (l *lexer) refuseBracket(pos int) {
	top := len(l.open) - 1
	if top < 0 || l.open[top].kind != inBracket {
		l.refuse(pos, pos+1, unmatched[l.source[pos]])
		return
	}
	closer, opened := quote(l.source[pos:pos+1]), l.open[top].start.offset
	l.open = l.open[:top]
	l.refuse(pos, pos+1, "closing parenthesis "+closer+" does not match opening parenthesis "+quote(l.source[opened:opened+1]))
}

func (l *lexer) refuseBackslash(pos int) {
	if pos+1+lineBreakAt(l.source, pos+1) < len(l.source) {
		l.refuse(pos, pos+1, "unexpected character after line continuation character")
		return
	}
	l.refuse(pos, pos+1, "the code ends after a line continuation character")
	l.invalid.cutOff = true
}

// refuse makes the token a tokInvalid that stops at end, and blames the byte at offset.
func (l *lexer) refuse(offset, end int, message string) {
	l.token, l.pos, l.invalid = tokInvalid, end, fault{message: message, offset: offset}
}
