package frontend

import (
	"fmt"
	"strings"

	"github.com/astgate/astgate/internal/base/bytescan"
)

// stringStyle is a string's prefix and quotes.
type stringStyle uint8

const (
	styleRaw stringStyle = 1 << iota
	styleBytes
	styleFormat
	styleTemplate
	styleTriple
	styleDoubleQuote
)

func (s stringStyle) has(oneOf stringStyle) bool { return s&oneOf != 0 }

func (s stringStyle) quotes() string {
	quotes := `'''`
	if s.has(styleDoubleQuote) {
		quotes = `"""`
	}
	if s.has(styleTriple) {
		return quotes
	}
	return quotes[:1]
}

func (s stringStyle) noun() string {
	switch {
	case s.has(styleFormat):
		return "f-string"
	case s.has(styleTemplate):
		return "t-string"
	}
	return "string"
}

func prefixStyle(word string) (stringStyle, bool) {
	if len(word) > 2 {
		return 0, false
	}
	switch strings.ToLower(word) {
	case "u":
		return 0, true
	case "r":
		return styleRaw, true
	case "b":
		return styleBytes, true
	case "f":
		return styleFormat, true
	case "t":
		return styleTemplate, true
	case "rb", "br":
		return styleRaw | styleBytes, true
	case "rf", "fr":
		return styleRaw | styleFormat, true
	case "rt", "tr":
		return styleRaw | styleTemplate, true
	}
	return 0, false
}

// scanString scans a string from its opening quote, or only the start of an f-string or t-string.
func (l *lexer) scanString(pos int, style stringStyle) {
	mark := l.source[pos]
	if mark == '"' {
		style |= styleDoubleQuote
	}
	if l.byteAt(pos+1) == mark && l.byteAt(pos+2) == mark {
		style |= styleTriple
	}
	quotes := style.quotes()
	pos += len(quotes)
	l.style = style
	if style.has(styleFormat | styleTemplate) {
		l.openFString(pos)
		return
	}
	if !style.has(styleTriple) || !l.passPlainLines(&pos, quotes) {
		pos = l.textEnd(pos, style, false)
	}
	if !strings.HasPrefix(l.source[pos:], quotes) {
		l.refuseUnterminated(l.start, style, pos)
		return
	}
	l.token, l.pos = tokString, pos+len(quotes)
}

// passPlainLines is the quick way through most docstrings: those with no backslash and no carriage return.
func (l *lexer) passPlainLines(pos *int, quotes string) bool {
	text, _, isClosed := strings.Cut(l.source[*pos:], quotes)
	if !isClosed || strings.IndexByte(text, '\\') >= 0 || strings.IndexByte(text, '\r') >= 0 {
		return false
	}
	if lines := strings.Count(text, "\n"); lines > 0 {
		l.line, l.lineStart = l.line+lines, *pos+strings.LastIndexByte(text, '\n')+1
	}
	*pos, l.verbatim = *pos+len(text), true
	return true
}

// textEnd passes a string's text, and notes whether it is verbatim. It stops at the closing quotes,
// at a brace that is not text, and at the end of the source or, with single quotes, of the line.
func (l *lexer) textEnd(pos int, style stringStyle, inSpec bool) int {
	source, quotes := l.source, style.quotes()
	l.verbatim = true
	for {
		if pos = bytescan.PythonTextEnd(source, pos); pos == len(source) {
			return pos
		}
		switch c := source[pos]; c {
		case '\n', '\r':
			if !style.has(styleTriple) {
				return pos
			}
			l.verbatim = l.verbatim && c == '\n'
			pos = l.passLineBreak(pos)
		case '\\':
			l.verbatim = l.verbatim && style.has(styleRaw) && l.byteAt(pos+1) != '\r'
			pos = l.escapeEnd(pos+1, style)
		case '{', '}':
			if style.has(styleFormat | styleTemplate) {
				if inSpec || l.byteAt(pos+1) != c {
					return pos
				}
				l.verbatim = false
				pos++
			}
			pos++
		default:
			if c == quotes[0] && (len(quotes) == 1 || strings.HasPrefix(source[pos:], quotes)) {
				return pos
			}
			pos++
		}
	}
}

// escapeEnd passes as much after a backslash as must not be taken for a quote, line end or field.
func (l *lexer) escapeEnd(pos int, style stringStyle) int {
	switch l.byteAt(pos) {
	case '\n', '\r':
		return l.passLineBreak(pos)
	case '\\', '\'', '"':
		return pos + 1
	case 'N':
		if !style.has(styleRaw) && l.byteAt(pos+1) == '{' {
			if pos = bytescan.PythonTextEnd(l.source, pos+2); l.byteAt(pos) == '}' {
				pos++
			}
		}
	}
	return pos
}

func (l *lexer) refuseUnterminated(start place, style stringStyle, end int) {
	message := "unterminated " + style.noun() + " literal"
	if style.has(styleTriple) {
		message = "unterminated triple-quoted " + style.noun() + " literal"
	}
	// In f"{x" the last quote was meant to end the f-string, not to start a string.
	if top := len(l.open) - 1; top >= 0 && l.open[top].kind == inField && l.open[top].style.quotes() == style.quotes() {
		message = l.open[top].style.noun() + ": expecting '}'"
		l.closeFString()
	}
	l.refuse(int(start.offset), end, message)
	l.invalid.cutOff = end == len(l.source)
}

func (l *lexer) openFString(end int) {
	if l.fStrings >= maxFStrings {
		l.refuse(int(l.start.offset), end, fmt.Sprintf("too many nested f-strings or t-strings: the limit is %d", maxFStrings))
		return
	}
	l.open = append(l.open, opening{start: l.start, kind: inFString, style: l.style})
	l.fStrings++
	l.token, l.pos, l.inText = tokFStringStart, end, true
}

// closeFString leaves the innermost f-string, and any field open in it. It returns where that started.
func (l *lexer) closeFString() place {
	top := len(l.open) - 1
	for l.open[top].kind != inFString {
		top--
	}
	start := l.open[top].start
	l.open, l.inText = l.open[:top], false
	l.fStrings--
	return start
}

// scanFStringText scans the text of an f-string or format spec, or else whatever ends it.
func (l *lexer) scanFStringText() {
	pos, within := l.pos, l.open[len(l.open)-1]
	style, inSpec := within.style, within.kind == inFormatSpec
	l.start, l.style = l.placeOf(pos), style
	if end := l.textEnd(pos, style, inSpec); end > pos {
		l.token, l.pos = tokFStringText, end
		return
	}
	switch c := l.byteAt(pos); {
	case c == '{' && inSpec && within.hasField && l.byteAt(pos+1) == '{':
		// Newer Pythons read this as text and older ones as a field, so each runs code that the other does not.
		l.refuse(pos, pos+2, style.noun()+": '{{' after a field in a format spec means different things in different versions of Python")
	case c == '{':
		l.open[len(l.open)-1].hasField = true
		l.openField(within, pos)
	case c == '}' && inSpec:
		l.closeBracket(tokRightBrace, '{', pos)
	case c == '}':
		l.refuse(pos, pos+1, style.noun()+": single '}' is not allowed")
		l.invalid.cutOff = l.pos == len(l.source)
	case c != style.quotes()[0]:
		l.refuseUnterminated(l.closeFString(), style, pos)
	case inSpec:
		l.closeFString()
		l.refuse(pos, pos+len(style.quotes()), style.noun()+": expecting '}'")
	default:
		l.closeFString()
		l.token, l.pos = tokFStringEnd, pos+len(style.quotes())
	}
}

func (l *lexer) openField(within opening, pos int) {
	if within.fieldDepth >= maxFieldDepth {
		l.refuse(pos, pos+1, within.style.noun()+": expressions nested too deeply")
		return
	}
	if l.openBracket(tokLeftBrace, pos); l.token != tokInvalid {
		l.open[len(l.open)-1] = opening{start: l.start, kind: inField, style: within.style, fieldDepth: within.fieldDepth + 1}
		l.inText = false
	}
}
