package snippet

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/astgate/astgate/internal/base/dotted"
	"github.com/astgate/astgate/internal/catalog/known"
	"github.com/astgate/astgate/internal/python/stdlib"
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

const headKeywords = " if for while with try def class async match elif else except finally "

// isHead reports whether a line could start a compound statement.
func isHead(text string) bool {
	word, rest := cutName(text)
	if word == "" && strings.HasPrefix(text, "@") {
		return shapeOf(text).couldBePython() && len(text) > 1 && text[1] != '@'
	}
	if !listed(word, headKeywords) {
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
	l := looks{shape: shapeOf(text), where: where}
	l.text = strings.TrimFunc(text[:l.code], isInvisible)
	name, rest := cutDotted(l.text)
	switch {
	case where == inOutput, strings.HasSuffix(l.text, ") {"), strings.Contains(l.text, "=>"):
		return false
	case strings.HasPrefix(l.text, `"""`) || strings.HasPrefix(l.text, "'''"):
		return true
	case name == "":
		return l.strayBracket()
	case isBrokenImport(l.text, l.gaps):
		return true
	case name == "print" || name == "exec":
		// Python 2 needs no brackets.
		return l.gaps == 1 || l.gaps == 0 && rest != "" && !describesCall(l.text) && !strings.HasPrefix(rest, ":")
	case isKeyword(name):
		return !listed(name, " and as in is not or type case lazy ") && l.keywordStatement()
	case l.assignsTo(name, strings.TrimLeftFunc(rest, isInvisible)):
		return l.assignment()
	case startsWithAny(rest, "(["):
		return l.call(name)
	case where == afterCode && l.gaps == 1 && l.assigns && !l.symbols && !startsSentence(name):
		// A declaration from another language, as in "var total = 0".
		return true
	}
	return where >= nearCode && rest == "." && !startsSentence(name)
}

// isBrokenImport recognises "import numpy asas np" and "from os.path join": a sentence has a capital, small words, or a full stop.
func isBrokenImport(text string, gaps int) bool {
	word, rest := cutName(text)
	module, after := cutDotted(strings.TrimLeft(rest, " ."))
	if word != "import" && word != "from" || module == "" || gaps > 2 || endsWithAny(text, ".:!?") || isSentence(after) {
		return false
	}
	top, _, isDotted := strings.Cut(module, ".")
	return isDotted || strings.HasPrefix(rest, " .") || strings.Contains(module, "_") || stdlib.IsModule(top) && top != "this" || known.HasModule(top) || word == "from" && strings.Contains(after, "import")
}

// looks is a line without its comment, and what can be seen of it.
type looks struct {
	shape
	text  string
	where setting
}

func (l looks) strayBracket() bool {
	if l.where < nearCode || l.gaps > 0 {
		return false
	}
	return startsWithAny(l.text, ")]}") || startsWithAny(l.text, "([{.") && l.calls && !l.symbols
}

func (l looks) keywordStatement() bool {
	if l.where >= nearCode {
		return l.gaps <= 1 || l.gaps == 2 && strings.HasSuffix(l.text, ":")
	}
	imports := strings.HasPrefix(l.text, "import ") || strings.Contains(l.text, " import")
	return l.gaps <= 1 && (l.calls || l.assigns || imports) && !l.formula()
}

func (l looks) assignsTo(name, rest string) bool {
	if startsWithAny(rest, "[,") || startsWithAny(rest, ":") && !startsSentence(name) {
		return l.assigns
	}
	compares := strings.HasPrefix(rest, "==") || strings.HasPrefix(rest, "<=") || strings.HasPrefix(rest, ">=")
	return !compares && strings.HasPrefix(strings.TrimLeft(rest, "+-*/%&|^<>@"), "=")
}

// assignment asks more of one that stands apart from code, where "n = 5 items" is common.
func (l looks) assignment() bool {
	switch {
	case l.where == afterCode:
		return true
	case l.formula():
		return false
	case l.calls && l.gaps == l.bracketedGaps:
		return true
	case l.where == nearCode:
		return l.gaps <= 1
	}
	oddSpace := strings.ContainsFunc(l.text, func(r rune) bool { return r > unicode.MaxASCII && isInvisible(r) })
	unfinished := endsWithAny(l.text, "=+-*/(")
	return l.gaps == 0 && (oddSpace || unfinished || strings.ContainsAny(l.text, `"'“‘[{`))
}

func (l looks) call(name string) bool {
	switch {
	case describesCall(l.text):
		return false
	case l.where == afterCode:
		return l.gaps-l.bracketedGaps <= 2
	case l.formula() || startsSentence(name) && !strings.Contains(name, "."):
		return false
	}
	return l.gaps == 0 || l.gaps == l.bracketedGaps && !l.colon
}

// formula looks for the signs of mathematics, and of sentences in other scripts, in a line with no
// string. Curly quotes and odd spaces are not among them: a word processor puts those into code.
func (l looks) formula() bool {
	if l.gaps == 0 && strings.ContainsAny(l.text, `"'“‘`) {
		return false
	}
	return strings.ContainsFunc(strings.TrimSuffix(l.text, `\`), func(r rune) bool {
		return r == '\\' || r == '`' || r > unicode.MaxASCII && !isInvisible(r) && !strings.ContainsRune("“”‘’", r)
	})
}

// describesCall recognises "main(): the entry point" and "main() runs.", where words follow a finished call.
func describesCall(text string) bool {
	at := strings.LastIndexByte(text, ')')
	finished := at >= 0 && strings.Count(text, "(") == strings.Count(text, ")")
	return finished && strings.ContainsFunc(text[at:], unicode.IsLetter) && !strings.ContainsAny(text[at:], ";=")
}

// suggestsPython reports whether a line is enough to make a block with no tag worth reading.
func suggestsPython(l line) bool {
	text := l.trimmed().text
	found := shapeOf(text)
	switch {
	case declares(text), isMagic(text), isHead(text), isCommand(text), strings.Contains(text, "```"):
		return true
	case strings.HasPrefix(text, "print "), strings.HasPrefix(text, "exec "):
		return true
	}
	return found.calls && (found.couldBePython() || found.gaps == 0 && !startsSentence(text))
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
	return strings.TrimSpace(rest) == "" && listed(dotted.Last(name), " py txt md json html csv ")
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
	text = strings.TrimSpace(text)
	found := shapeOf(text)
	switch {
	case found.gaps >= 2, found.gaps == 1 && startsSentence(text):
		return true
	case isListItem(text), strings.HasPrefix(text, "**"), strings.HasPrefix(text, "$ "), namesFile(strings.Trim(text, "-=<> ")) && startsWithAny(text, "-="):
		return true
	case closingLength(text) > 0, strings.HasPrefix(text, `\end{`):
		return true
	case utf8.RuneCountInString(text) >= 3 && strings.Trim(text, "-=_*─━═—") == "":
		return true
	case wordLength(text) == 0 || found.calls || found.assigns:
		return false
	}
	// A label. "python" is what is left of a fence that was copied from a web page.
	return startsSentence(text) || strings.HasSuffix(text, ":") || namesFile(text) || listed(text, " python python3 py ")
}
