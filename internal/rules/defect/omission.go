package defect

import (
	"slices"
	"strings"

	"github.com/astgate/astgate/internal/analysis/standin"
)

// This file reads a comment's words to tell whether it stands for code that was left out.

var (
	codeNouns = []string{
		"code", "logic", "implementation", "implementations", "function", "functions", "method", "methods", "class", "classes",
		"script", "program", "imports", "routes", "endpoints", "handlers", "tests", "cases", "fields", "definitions", "setup",
	}
	// omissionWords say, beside an ellipsis, that more was there.
	omissionWords = []string{
		"rest", "remaining", "remainder", "existing", "previous", "other", "more", "additional", "same", "similar", "unchanged",
		"omitted", "your", "etc",
	}
	// omissionEndings may follow "the rest of the code" without making it a remark about code that is there.
	omissionEndings = []string{"here", "same", "unchanged", "omitted", "before", "above", "brevity", "follows"}
	fillVerbs       = []string{"add", "insert", "put", "write", "implement", "place", "include", "paste"}
	taskMarks       = []string{"todo", "fixme", "xxx", "note"}
)

func standsForCode(comment string) bool {
	const longest = 160
	if len(comment) > longest {
		return false
	}
	text := trimLeft(comment, func(c byte) bool { return c == '#' || c == ' ' || c == '\t' })
	if strings.IndexByte(text, '#') >= 0 {
		text, _, _ = strings.Cut(text, " #")
	}
	if text = strings.TrimSpace(text); !mayStandForCode(text) {
		return false
	}
	text = strings.Trim(strings.ReplaceAll(text, "…", "..."), "()[] ")
	words := standin.Words(text)
	if len(words) == 0 {
		// One that is indented within its comment is part of a listing.
		return text == "..." && !strings.HasPrefix(comment, "#  ")
	}
	opens, closes := strings.HasPrefix(text, "..."), strings.HasSuffix(text, "...")
	first, last := words[0], words[len(words)-1]
	switch namesCode := hasAny(words, codeNouns); {
	case slices.Contains(taskMarks, first):
		return false
	case opens:
		// A comment may also use an ellipsis to go on from the one before.
		return slices.Contains(omissionWords, first) || closes && (namesCode || hasAny(words, omissionWords)) ||
			slices.Contains(omissionEndings, last) && namesCode || last == "code"
	case last == "brevity":
		return hasAny(words, []string{"omitted", "truncated", "skipped"})
	case !namesCode:
		return false
	case first == "rest" || first == "remaining" || first == "remainder" || first == "existing":
		return slices.Contains(omissionEndings, last) || closes || slices.Contains(codeNouns, last) && len(words) <= 5 && first != "existing"
	case last == "here":
		return pointsToMissingCode(words)
	}
	return first == "placeholder" && slices.Contains(codeNouns, last) && words[1] == "for" ||
		closes && slices.Contains(omissionWords, first) ||
		(last == "same" || last == "unchanged") && hasAny(words, []string{"remain", "remains", "stay", "stays"})
}

// pointsToMissingCode reads "your code here", "logic goes here" and "add the parsing logic here", but not "we need a class here".
func pointsToMissingCode(words []string) bool {
	if words[0] == "your" || slices.Contains(fillVerbs, words[0]) {
		return slices.Contains(words, "your") || hasAny(words, []string{"code", "logic", "implementation"})
	}
	before := words[len(words)-2]
	return before == "goes" || before == "go" || len(words) <= 4 && (before == "code" || before == "logic" || before == "implementation")
}

// mayStandForCode is the quick test that nearly every comment fails: each form has a fixed start or end.
func mayStandForCode(text string) bool {
	text = trimLeft(text, func(c byte) bool { return c == '(' || c == '[' || c == ' ' })
	if strings.HasPrefix(text, "...") || strings.HasPrefix(text, "…") || strings.HasSuffix(text, "...") || strings.HasSuffix(text, "…") {
		return true
	}
	const markLength = 4
	for text != "" && isClosingMark(text[len(text)-1]) {
		text = text[:len(text)-1]
	}
	if len(text) < markLength {
		return false
	}
	switch lower := [markLength]byte{text[0] | ' ', text[1] | ' ', text[2] | ' ', text[3] | ' '}; string(lower[:]) {
	case "rest", "rema", "exis", "plac":
		return true
	}
	switch text[len(text)-markLength:] {
	case "here", "HERE", "Here", "same", "nged", "vity":
		return true
	}
	return false
}

func isClosingMark(c byte) bool {
	return c == '.' || c == ')' || c == ']' || c == '!' || c == ':' || c == ' '
}

// trimLeft is strings.TrimLeft without the set that it builds at each call, since every comment comes here.
func trimLeft(text string, drops func(byte) bool) string {
	for text != "" && drops(text[0]) {
		text = text[1:]
	}
	return text
}

func hasAny(words, wanted []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}
