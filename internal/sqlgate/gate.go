// Package sqlgate decides whether SQL is certain only to read. It never runs it.
//
// It knows no schema and no dialect, so it does not parse: it splits the text into tokens, refuses
// whatever the common dialects would split differently, and judges each statement by its words.
package sqlgate

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// problem is a reason for refusal, at a byte offset.
type problem struct {
	offset int
	reason string
}

// mostProblems keeps the answer to a long script readable.
const mostProblems = 20

// Check returns the reasons why sql is not certain to be only SELECT or EXPLAIN, each with its place.
func Check(sql string) []string {
	reading := lex(sql, false)
	problems := judge(reading)
	if len(problems) == 0 && reading.disputed {
		problems = judge(lex(sql, true))
		for i := range problems {
			problems[i].reason = "MySQL reads -- or #> differently here. " + problems[i].reason
		}
	}
	var reasons []string
	for _, p := range problems[:min(len(problems), mostProblems)] {
		before := sql[:p.offset]
		column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
		reasons = append(reasons, fmt.Sprintf("%s (SQL line %d, column %d)", p.reason, strings.Count(before, "\n")+1, column))
	}
	return reasons
}

func judge(l *lexer) []problem {
	if l.fault != nil {
		return []problem{*l.fault}
	}
	all := statements(l.tokens)
	if len(all) == 0 {
		return []problem{{0, "There is no SQL statement"}}
	}
	var problems []problem
	for _, statement := range all {
		if p := judgeStatement(statement); p != nil {
			problems = append(problems, *p)
		}
	}
	return problems
}

func statements(tokens []token) [][]token {
	var all [][]token
	for len(tokens) > 0 {
		end := slices.IndexFunc(tokens, func(t token) bool { return t.is(";") })
		if end < 0 {
			return append(all, tokens)
		}
		if end > 0 {
			all = append(all, tokens[:end])
		}
		tokens = tokens[end+1:]
	}
	return all
}

func judgeStatement(tokens []token) *problem {
	if !tokens[0].is("EXPLAIN") {
		return judgeQuery(tokens)
	}
	subject, runs := explained(tokens)
	if len(subject) == 0 {
		return &problem{tokens[0].offset, "EXPLAIN is not followed by a statement"}
	}
	if !runs && (changesRows(verb(subject).text) || subject[0].is("WITH")) {
		return scan(subject, true)
	}
	p := judgeQuery(subject)
	if p != nil && runs {
		p.reason = "EXPLAIN ANALYZE runs its statement. " + p.reason
	}
	return p
}

// explained returns the statement after EXPLAIN and its options, and whether the options run it.
func explained(tokens []token) (subject []token, runs bool) {
	i := 1
	if at(tokens, i).is("(") && !isQuery(verb(tokens[i:])) {
		i = pastGroup(tokens, i)
	}
	for at(tokens, i).is("=") || at(tokens, i).kind == word && isExplainOption(tokens[i].text) {
		i++
	}
	return tokens[i:], slices.ContainsFunc(tokens[:i], func(t token) bool { return t.text == "ANALYZE" || t.text == "ANALYSE" })
}

func judgeQuery(tokens []token) *problem {
	first := verb(tokens)
	switch {
	case isQuery(first):
	case effectOf(first.text) != "" && first.kind == word:
		return &problem{first.offset, first.text + " " + effectOf(first.text)}
	case first.kind == word:
		return &problem{first.offset, "The statement starts with " + shorten(first.text) + ", not SELECT or EXPLAIN"}
	default:
		return &problem{tokens[0].offset, "The statement does not start with SELECT or EXPLAIN"}
	}
	if first.is("WITH") {
		if p := judgeWith(tokens[slices.Index(tokens, first):]); p != nil {
			return p
		}
	}
	return scan(tokens, false)
}

// judgeWith requires that each common table expression, and the statement after them, is a query.
func judgeWith(tokens []token) *problem {
	for i := 1; i < len(tokens); i++ {
		switch t, before := tokens[i], tokens[i-1]; {
		case t.is("SELECT"), t.is("(") && before.is(")") && verb(tokens[i:]).is("SELECT"):
			return nil
		case t.kind == word && before.is(")") && effectOf(t.text) != "":
			return &problem{t.offset, t.text + " after WITH " + effectOf(t.text)}
		case t.is("("):
			body := verb(tokens[i:])
			if (before.is("AS") || before.is("MATERIALIZED")) && body.kind == word && effectOf(body.text) != "" {
				return &problem{body.offset, body.text + " inside WITH " + effectOf(body.text)}
			}
			i = pastGroup(tokens, i) - 1
		}
	}
	return &problem{tokens[0].offset, "WITH is not followed by SELECT"}
}

// verb returns the first token that is not an opening bracket.
func verb(tokens []token) token {
	return at(tokens, slices.IndexFunc(tokens, func(t token) bool { return !t.is("(") }))
}

func isQuery(t token) bool { return t.is("SELECT") || t.is("WITH") }

// pastGroup returns the index after the bracket that closes the one at open.
func pastGroup(tokens []token, open int) int {
	depth := 0
	for i := open; i < len(tokens); i++ {
		if tokens[i].is("(") {
			depth++
		} else if tokens[i].is(")") {
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(tokens)
}

// scan looks inside a statement for what does more than read. One that is only planned may change rows.
func scan(tokens []token, onlyPlanned bool) *problem {
	for i, t := range tokens {
		reason := callEffect(tokens, i)
		partOfPlan := onlyPlanned && (changesRows(t.text) || t.is("INTO") || t.is("SET"))
		if before := at(tokens, i-1); reason == "" && t.kind == word && !partOfPlan && !before.is(".") && !before.is("AS") {
			reason = wordEffect(tokens, i)
		}
		if reason != "" {
			return &problem{t.offset, reason}
		}
	}
	return nil
}

func callEffect(tokens []token, i int) string {
	t, next := tokens[i], at(tokens, i+1)
	switch {
	case t.kind == name && next.is(":") && at(tokens, i+2).is("="):
		return ":= sets a variable"
	case t.text == "NEXTVAL" && at(tokens, i-1).is("."):
		return "NEXTVAL advances a sequence"
	case (t.kind == word || t.kind == name) && (next.is("(") || next.is(".") && isOraclePackage(t.text)):
		if effect := functionEffect(t.text); effect != "" {
			return shorten(strings.ToLower(t.text)) + "() " + effect
		}
	}
	return ""
}

func wordEffect(tokens []token, i int) string {
	t, before, next := tokens[i], at(tokens, i-1), at(tokens, i+1)
	switch t.text {
	case "INTO":
		if next.is("OUTFILE") || next.is("DUMPFILE") {
			return "INTO " + next.text + " writes a file"
		}
		return "SELECT … INTO writes a table or a variable"
	case "FOR":
		switch {
		case next.is("UPDATE"), next.is("NO") && at(tokens, i+2).is("KEY"):
			return "FOR UPDATE locks rows"
		case next.is("SHARE"), next.is("KEY") && at(tokens, i+2).is("SHARE"):
			return "FOR SHARE locks rows"
		case before.is("VALUE") && at(tokens, i-2).is("NEXT"), before.is("NEXTVAL"):
			return "NEXT VALUE FOR advances a sequence"
		}
	case "LOCK":
		if next.is("IN") && at(tokens, i+2).is("SHARE") {
			return "LOCK IN SHARE MODE locks rows"
		}
	case "UPDLOCK", "XLOCK", "TABLOCK", "TABLOCKX", "HOLDLOCK":
		return t.text + " takes locks"
	case "UPDATE", "DELETE", "DROP", "CREATE", "ALTER":
		return t.text + " " + effectOf(t.text)
	case "INSERT", "TRUNCATE":
		// With a bracket these are MySQL's functions on strings and numbers.
		if !next.is("(") {
			return t.text + " " + effectOf(t.text)
		}
	default:
		if startsStatement(before, t, next) {
			return t.text + " starts another statement in SQL Server, which needs no semicolon"
		}
	}
	return ""
}

// startsStatement tells SQL Server's statements from columns of the same name: one can only follow a whole query.
func startsStatement(before, t, next token) bool {
	switch {
	case before.kind == symbol && !before.is(")") && !before.is("]") && !before.is("}") && !before.is("?") && !before.is(":"),
		before.kind == word && needsOperand(before.text):
		return false
	case t.is("SET"):
		return !before.is("CHARACTER")
	case t.is("USE"):
		return !next.is("INDEX") && !next.is("KEY")
	case t.is("ENABLE"), t.is("DISABLE"):
		return next.is("TRIGGER")
	}
	return isTransactStatement(t.text)
}

func shorten(text string) string {
	const longest = 40
	if len(text) <= longest {
		return text
	}
	return strings.ToValidUTF8(text[:longest], "") + "…"
}
