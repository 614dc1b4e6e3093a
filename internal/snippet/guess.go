package snippet

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file judges single lines by their looks. Whether a line parses is never guessed: these
// guesses only settle whether one that does not is an error or is prose.

// setting is where a line stands. The nearer to code, the less it takes to look like code.
type setting int

const (
	inOutput setting = iota
	inProse
	nearCode  // after code and a blank line
	afterCode // on the line after code
)

// declares recognises an import or a definition, which neither prose nor other languages have in this shape.
func declares(text string) bool {
	word, rest := cutName(text)
	if !listed(word, " import from def class async ") {
		return false
	}
	rest = strings.TrimLeftFunc(rest, isInvisible)
	name, after := cutDotted(strings.TrimLeft(rest, "."))
	after = strings.TrimFunc(after, isInvisible)
	switch word {
	case "import":
		return name != "" && (after == "" || startsWithAny(after, "#") || strings.HasPrefix(after, "as ") ||
			startsWithAny(after, ",;") && len(after) > 1 && shapeOf(after).gaps == 0)
	case "from":
		next, _ := cutName(after)
		return next == "import" || name == "import" && strings.HasPrefix(rest, ".")
	case "def":
		return wordLength(rest) > 0 && startsWithAny(trimIndent(rest[wordLength(rest):]), "([")
	case "class":
		return name != "" && (after == ":" || strings.HasPrefix(after, "(") && !strings.HasSuffix(after, "{"))
	}
	return name == "def" && declares(rest)
}

// isHead reports whether a line could start a compound statement.
func isHead(text string) bool {
	word, rest := cutName(text)
	if word == "" && strings.HasPrefix(text, "@") {
		return shapeOf(text).couldBePython() && len(text) > 1 && text[1] != '@'
	}
	if !listed(word, " if for while with try def class async match elif else except finally ") {
		return false
	}
	if listed(word, " def class async ") && declares(text) {
		return true
	}
	var scan scanner
	found := scan.scan(text)
	code := strings.TrimSpace(text[:found.code])
	switch {
	case !found.couldBePython() || strings.HasSuffix(code, ") {"):
		return false
	case word == "match":
		return strings.HasSuffix(code, ":") || !scan.atStatement() && strings.HasPrefix(rest, " ") && !found.assigns
	case word == "for" && !strings.Contains(rest, "in") && scan.atStatement():
		return false
	}
	return found.colon || !scan.atStatement()
}

func isClause(text string) bool {
	word, _ := cutName(text)
	return listed(word, " elif else except finally ") && isHead(text)
}

// looksLikeCode reports whether a line that may not parse is meant as Python.
func looksLikeCode(text string, where setting) bool {
	if declares(text) {
		return true
	}
	if where == inOutput {
		return false
	}
	found := shapeOf(text)
	code := strings.TrimFunc(text[:found.code], isInvisible)
	name, rest := cutDotted(code)
	rest = strings.TrimLeftFunc(rest, isInvisible)
	switch {
	case strings.HasPrefix(code, `"""`) || strings.HasPrefix(code, "'''"):
		return true
	case strings.HasSuffix(code, ") {") || strings.Contains(code, "=>"):
		return false
	case name == "":
		return where >= nearCode && found.gaps == 0 && !isListItem(code) &&
			(startsWithAny(code, ")]}") || startsWithAny(code, "([{.") && found.calls && !found.symbols)
	case name == "print" || name == "exec":
		return startsWithAny(rest, `("'“‘>`) && found.gaps <= 1 || rest != "" && found.gaps == 1
	case isKeyword(name):
		return keywordLooksLikeCode(code, found, where)
	}
	return statementLooksLikeCode(name, rest, code, found, where)
}

func keywordLooksLikeCode(code string, found shape, where setting) bool {
	word, _ := cutName(code)
	if listed(word, " and as in is not or type case lazy ") {
		return false
	}
	if where >= nearCode {
		return found.gaps <= 1 || found.gaps <= 2 && strings.HasSuffix(code, ":")
	}
	return found.gaps <= 1 && (found.calls || found.assigns) && !isFormula(code)
}

// statementLooksLikeCode judges a line that starts with a name, as an assignment or a call does.
func statementLooksLikeCode(name, rest, code string, found shape, where setting) bool {
	operator := strings.TrimLeft(rest, "+-*/%&|^<>@")
	assigns := strings.HasPrefix(operator, "=") && !strings.HasPrefix(rest, "==") && !strings.HasPrefix(rest, "<=") && !strings.HasPrefix(rest, ">=") ||
		found.assigns && startsWithAny(rest, "[,") || found.assigns && startsWithAny(rest, ":") && !startsSentence(name)
	calls := startsWithAny(code[len(name):], "([") && (!startsSentence(name) || where == afterCode || strings.Contains(name, "."))
	switch {
	case !assigns && !calls:
		return where >= nearCode && rest == "." && !startsSentence(name)
	case where == afterCode:
		return assigns || found.gaps <= 2 && !describesCall(code)
	case isFormula(code):
		return false
	case assigns:
		return found.gaps == 0 && (found.calls || where == nearCode || strings.ContainsAny(code, `"'“‘[{`) || strings.HasSuffix(code, "=") || hasOddSpace(code)) ||
			found.gaps == 1 && where == nearCode
	}
	return found.gaps == 0 && !describesCall(code) || found.gaps == 1 && strings.HasSuffix(code, ")") && !found.colon
}

func hasOddSpace(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII && isInvisible(r) })
}

// isFormula looks, outside strings, for the signs of mathematics and of sentences in other scripts.
// Curly quotes and odd spaces are not among them: a word processor puts those into code.
func isFormula(code string) bool {
	var scan scanner
	for i := 0; i < len(code); {
		if scan.inString() {
			i = scan.scanString(code, i)
			continue
		}
		r, _ := utf8.DecodeRuneInString(code[i:])
		if r == '\\' && i+1 < len(code) || r == '`' || r > unicode.MaxASCII && !isInvisible(r) && !strings.ContainsRune("“”‘’", r) {
			return true
		}
		i = scan.scanSymbol(code, i, &shape{})
	}
	return false
}

// describesCall recognises "main(): the entry point" and "main() runs.", where words follow a finished call.
func describesCall(code string) bool {
	at := strings.LastIndexByte(code, ')')
	return at >= 0 && strings.Count(code, "(") == strings.Count(code, ")") && strings.ContainsFunc(code[at:], unicode.IsLetter) &&
		!strings.Contains(code[at:], ";")
}

// suggestsPython reports whether a line is enough to make a block with no tag worth reading.
func suggestsPython(l line) bool {
	text := l.trimmed().text
	found := shapeOf(text)
	return declares(text) || isMagic(text) || isHead(text) && found.colon || found.calls && found.gaps == 0 && !startsSentence(text) ||
		found.calls && found.couldBePython() || strings.Contains(text, "```") || strings.HasPrefix(text, "print ") || strings.HasPrefix(text, "exec ")
}

// isHeading recognises "Usage (optional)" and "Time: O(n)", which parse as calls of a word.
func isHeading(text string) bool {
	before, after, _ := strings.Cut(text, "(")
	if strings.ContainsAny(after, `("'=;`) || strings.ContainsAny(before, "=.;[") || strings.HasPrefix(after, ")") {
		return false
	}
	return before == "O" || strings.HasSuffix(before, " O") || startsSentence(before) && !strings.Contains(before, ":") &&
		(strings.HasSuffix(before, " ") || before[0] >= utf8.RuneSelf)
}

func namesFile(text string) bool {
	name, rest := cutDotted(text)
	return strings.TrimSpace(rest) == "" && listed(name[strings.LastIndexByte(name, '.')+1:], " py txt md json html csv ")
}

// afterListMarker drops the "- ", "• " or "1. " that text starts with.
func afterListMarker(text string) string {
	rest := strings.TrimLeft(text, "0123456789")
	first, size := utf8.DecodeRuneInString(rest)
	markers := "-*+•◦·–"
	if len(rest) < len(text) {
		markers = ".)"
	}
	if after := strings.TrimLeftFunc(rest[size:], isInvisible); strings.ContainsRune(markers, first) && len(after) < len(rest)-size {
		return after
	}
	return text
}

func isListItem(text string) bool { return len(afterListMarker(text)) < len(text) }

// isProse reports whether a line that is not code shows the text to be more than a broken program.
func isProse(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	found := shapeOf(text)
	text = strings.TrimSpace(text)
	isRule := utf8.RuneCountInString(text) >= 3 && strings.Trim(text, "-=_*─━═—") == ""
	isLabel := wordLength(text) > 0 && !found.calls && !found.assigns && (startsSentence(text) || strings.ContainsAny(text[len(text)-1:], ":!") || namesFile(text))
	return found.gaps >= 2 || isRule || isLabel || isListItem(text) || first == '*' || first == '$' && strings.HasPrefix(text, "$ ") ||
		unicode.IsUpper(first) && found.gaps > 0 || listed(text, " python python3 py ")
}
