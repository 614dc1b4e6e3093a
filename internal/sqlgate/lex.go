package sqlgate

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	word   tokenKind = iota + 1 // a keyword or a bare name
	name                        // a quoted name or a named parameter, never a keyword
	value                       // a string, a number or a placeholder
	symbol                      // one character of punctuation
)

type token struct {
	kind tokenKind
	// text is in capitals for a word or a name, and empty for a value.
	text   string
	offset int
}

func (t token) is(text string) bool { return t.kind != name && t.text == text }

// lexer splits SQL only where the common dialects agree, and refuses the rest.
type lexer struct {
	sql    string
	at     int
	tokens []token
	fault  *problem

	// mysql selects MySQL's reading of `#>` and `--x`. Both are too common to refuse, so text that
	// has one is judged under each reading; disputed says that it does.
	mysql, disputed bool
	// inBrackets says that SQL Server or SQLite would be inside a [quoted name] here.
	inBrackets bool
}

func lex(sql string, mysql bool) *lexer {
	l := &lexer{sql: sql, mysql: mysql}
	for offset, r := range sql {
		if r == utf8.RuneError && !strings.HasPrefix(sql[offset:], "\uFFFD") || r < ' ' && !isSpace(byte(r)) {
			l.fault = &problem{offset, "The text holds a control character or is not UTF-8"}
			break
		}
	}
	for l.at < len(sql) && l.fault == nil {
		l.next()
	}
	return l
}

func (l *lexer) next() {
	rest := l.sql[l.at:]
	switch c := rest[0]; {
	case isSpace(c):
		l.at++
	case strings.HasPrefix(rest, "--"), c == '#':
		l.lineComment(rest)
	case strings.HasPrefix(rest, "/*"):
		l.blockComment(rest)
	case strings.HasPrefix(rest, "//"):
		l.ambiguous("// starts a comment in some and divides in others")
	case c == '\'', c == '"', c == '`':
		l.quoted(rest)
	case c == '[', c == ']':
		l.bracket(rest)
	case isDigit(c), c == '.' && len(rest) > 1 && isDigit(rest[1]):
		l.number(rest)
	case c == '$', c == '%', c == ':', c == '@':
		l.parameter(rest)
	case wordLength(rest) > 0:
		l.word(rest)
	case c == '\\':
		l.ambiguous("a backslash outside a string is a command to some clients")
	case c >= utf8.RuneSelf:
		l.ambiguous("this character is a space in some and part of a name in others")
	default:
		l.emit(symbol, rest[:1], 1)
	}
}

func (l *lexer) emit(kind tokenKind, text string, length int) {
	l.tokens = append(l.tokens, token{kind, strings.ToUpper(text), l.at})
	l.at += length
}

func (l *lexer) refuse(reason string) {
	if l.fault == nil {
		l.fault = &problem{l.at, reason}
	}
}

func (l *lexer) ambiguous(reason string) { l.refuse("SQL dialects split this differently: " + reason) }

// hides checks text that is passed over as a string or a comment.
func (l *lexer) hides(text string) {
	if l.inBrackets && strings.Contains(text, "]") {
		l.ambiguous("the ] in this string or comment ends a quoted name in some")
	}
}

func (l *lexer) lineComment(rest string) {
	switch {
	case strings.HasPrefix(rest, "#>"):
		if l.disputed = true; !l.mysql {
			l.emit(symbol, "#", 1)
			return
		}
	case rest[0] == '#':
		l.ambiguous("# starts a comment only in MySQL")
	case len(rest) > 2 && !isSpace(rest[2]) && !l.isHeading(rest):
		if l.disputed = true; l.mysql {
			l.emit(symbol, "-", 1)
			return
		}
	}
	line, _, _ := strings.Cut(rest, "\n")
	if strings.ContainsAny(strings.TrimRight(line, "\r"), "\r\u0085\u2028\u2029") {
		l.ambiguous("this comment holds a line break that only some take as its end")
	}
	l.hides(line)
	l.at += len(line)
}

// isHeading reports whether a comment stands before all else and is harmless if read as SQL.
func (l *lexer) isHeading(rest string) bool {
	if len(l.tokens) > 0 {
		return false
	}
	line, _, _ := strings.Cut(rest, "\n")
	return isPlain(strings.TrimLeft(line, "-"))
}

func (l *lexer) blockComment(rest string) {
	body, _, closed := strings.Cut(rest[2:], "*/")
	switch {
	case !closed:
		l.refuse("A comment is never closed")
	case strings.HasPrefix(body, "!"), strings.HasPrefix(body, "M!"):
		l.ambiguous("MySQL and MariaDB run what is inside /*! */")
	case strings.Contains(body, "/*"), strings.HasSuffix(body, "/"):
		l.ambiguous("comments nest in some and not in others")
	}
	l.hides(body)
	l.at += len(body) + len("/**/")
}

func (l *lexer) quoted(rest string) {
	quote := rest[0]
	length := quotedLength(rest)
	if length < 0 {
		l.refuse("A string or quoted name is never closed")
		return
	}
	text := rest[:length]
	switch {
	case escapesQuote(text):
		l.ambiguous("a backslash before a quote escapes it only in some")
	case quote == '`' && !isPlain(text[1:length-1]):
		l.ambiguous("backticks quote this text only in some")
	case endsElsewhereAsTriple(rest, length):
		l.ambiguous("three quotes open a long string only in some")
	}
	l.hides(text)
	if quote == '\'' {
		l.emit(value, "", length)
	} else {
		l.emit(name, text[1:length-1], length)
	}
}

// quotedLength measures a string as the standard does, where only doubling escapes a quote.
func quotedLength(rest string) int {
	for i := 1; i < len(rest); i++ {
		if rest[i] == rest[0] {
			if i++; i == len(rest) || rest[i] != rest[0] {
				return i
			}
		}
	}
	return -1
}

func escapesQuote(text string) bool {
	for i := 1; i < len(text)-1; i++ {
		if text[i] == '\\' {
			if i++; text[i] == text[0] {
				return true
			}
		}
	}
	return false
}

func endsElsewhereAsTriple(rest string, length int) bool {
	if length < 3 || rest[1] != rest[0] || rest[2] != rest[0] {
		return false
	}
	end := strings.Index(rest[3:], rest[:3])
	return end >= 0 && end+6 != length
}

// isPlain reports whether a quoted name could start no call, string, comment or statement if it were not quoted.
func isPlain(text string) bool {
	return !strings.ContainsAny(text, "'\"`;()[\\#$/") && !strings.Contains(text, "--")
}

// bracket reads [name] as SQL Server and SQLite do, and anything richer as an array or a subscript.
func (l *lexer) bracket(rest string) {
	if strings.HasPrefix(rest, "]]") {
		l.emit(symbol, "]", 2)
		return
	}
	if end := strings.IndexAny(rest[1:], "[]") + 1; rest[0] == '[' && end > 0 && rest[end] == ']' &&
		isPlain(rest[1:end]) && !strings.HasPrefix(rest[end:], "]]") && !at(l.tokens, len(l.tokens)-1).is("ARRAY") {
		l.inBrackets = false
		l.emit(name, rest[1:end], end+1)
		return
	}
	l.inBrackets = rest[0] == '['
	l.emit(symbol, rest[:1], 1)
}

func (l *lexer) number(rest string) {
	const digits = "0123456789"
	after := strings.TrimLeft(rest, digits+"._")
	if hex, ok := strings.CutPrefix(rest, "0x"); ok {
		after = strings.TrimLeft(hex, digits+"abcdefABCDEF")
	} else if len(after) > 1 && after[0]|0x20 == 'e' {
		if exponent := strings.TrimPrefix(strings.TrimPrefix(after[1:], "+"), "-"); exponent != "" && isDigit(exponent[0]) {
			after = strings.TrimLeft(exponent, digits)
		}
	}
	l.operand(len(rest) - len(after))
}

// operand emits a number or a placeholder, unless a word is joined to it as in 1DELETE.
func (l *lexer) operand(length int) {
	if wordLength(l.sql[l.at+length:]) > 0 {
		l.ambiguous("a word joined to a number or placeholder is a keyword only in some")
	}
	l.emit(value, "", length)
}

// parameter reads the drivers' placeholders: $1, $name, %s, %(name)s, :name and @name.
func (l *lexer) parameter(rest string) {
	sigil, length := rest[0], 1+wordLength(rest[1:])
	switch {
	case sigil == '$' && strings.Contains(rest[1:length], "$"):
		l.ambiguous("dollar signs quote a string only in some")
	case strings.HasPrefix(rest, "%s"):
		l.operand(2)
	case strings.HasPrefix(rest, "%(") && strings.HasPrefix(rest[2+wordLength(rest[2:]):], ")s"):
		l.operand(wordLength(rest[2:]) + len("%()s"))
	case sigil != '%' && length > 1 && isDigit(rest[1]):
		l.at++
		l.number(rest[1:])
	case sigil == '%', length == 1, sigil == ':' && l.at > 0 && wordLength(l.sql[l.at-1:l.at]) > 0:
		// A colon straight after a word ends a label, and a statement may follow it.
		l.emit(symbol, rest[:1], 1)
	default:
		l.emit(name, rest[1:length], length)
	}
}

func (l *lexer) word(rest string) {
	length := wordLength(rest)
	text, after := strings.ToUpper(rest[:length]), rest[length:]
	switch {
	case (text == "Q" || text == "NQ") && strings.HasPrefix(after, "'"):
		l.ambiguous("q'…' chooses its own quotes only in Oracle")
	case text == "U" && strings.HasPrefix(after, `&"`):
		l.ambiguous(`U&"…" spells a name with escapes only in some`)
	}
	l.emit(word, text, length)
}

func wordLength(text string) int {
	for i, r := range text {
		if r != '_' && r != '$' && !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return i
		}
	}
	return len(text)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\n' || c == '\r' || c == '\f' }

// at returns the token at an index, or the zero token outside the list.
func at(tokens []token, i int) token {
	if i < 0 || i >= len(tokens) {
		return token{}
	}
	return tokens[i]
}
