package structure

import (
	"slices"
	"strings"
	"unicode"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/internal/analysis"
)

var silentMutation = &analysis.Rule{
	ID: "silent-mutation", Group: "structure", Warning: true,
	Summary: "A method that changes self and returns self, where a new value is expected.",
	Details: "A new value is expected in a layer marked `pure`, and wherever the method's docstring promises one " +
		"(\"Return a new…\", \"a copy of…\"). A change is an assignment into `self`, a changing call on one of its " +
		"fields, or a call to a method of the class that makes one. `__enter__`, `__iter__`, `__iadd__` and their kin " +
		"must return `self`, and a builder outside a pure layer may.",
	Why: "The caller keeps the old name believing it unchanged, and both names are the same object.",
	Bad: `class Parcel:
    def insured(self, euros):
        """Return a new Parcel with this cover."""
        self.cover = euros
        return self
`,
	Good: `from copy import copy

class Parcel:
    def insured(self, euros):
        """Return a new Parcel with this cover."""
        parcel = copy(self)
        parcel.cover = euros
        return parcel
`,
	Fix:   "Build a new instance and return that, with dataclasses.replace or copy.copy, and leave self as it was.",
	CWE:   []int{471},
	Check: checkSilentMutation,
}

var (
	// returnsSelfByProtocol are the methods that Python expects to return the object that they changed.
	returnsSelfByProtocol = []string{
		"__enter__", "__aenter__", "__iter__", "__aiter__", "__await__", "__new__", "__get__", "__iadd__", "__isub__", "__imul__",
		"__imatmul__", "__itruediv__", "__ifloordiv__", "__imod__", "__ipow__", "__ilshift__", "__irshift__", "__iand__", "__ixor__", "__ior__",
	}
	changingMethods = []string{
		"add", "append", "appendleft", "clear", "difference_update", "discard", "extend", "extendleft", "insert",
		"intersection_update", "move_to_end", "pop", "popitem", "popleft", "remove", "reverse", "rotate", "setdefault",
		"sort", "subtract", "symmetric_difference_update", "update", "__setattr__", "__setitem__", "__delitem__",
	}
)

func checkSilentMutation(p *analysis.Pass) {
	layer := p.Codebase.Architecture.Of(p.Path)
	isPure := layer != nil && layer.Pure
	for _, scope := range p.Scopes() {
		class := scope.Class()
		def, isDef := scope.Node.(*ast.FunctionDef)
		if !isDef || class == nil || !p.MayReturnSelf(scope) || slices.Contains(returnsSelfByProtocol, string(def.Name)) {
			continue
		}
		var reason string
		switch {
		case promisesNewValue(docstring(def), string(class.Name)):
			reason = "its docstring promises a new value"
		case isPure:
			reason = "layer " + layer.Name + " is pure"
		default:
			continue
		}
		if analysis.Shared(p, findSelfChanges).returnsChangedSelf(def) {
			p.ReportSpan(restOfLine(p, p.File.Span(def).Start), "Silent mutation: %s.%s changes self and returns it, but %s", class.Name, def.Name, reason)
		}
	}
}

func docstring(def *ast.FunctionDef) string {
	if statement, ok := def.Body[0].(*ast.ExprStmt); ok {
		if text, ok := statement.Value.(*ast.Str); ok {
			return string(text.S)
		}
	}
	return ""
}

// promisesNewValue reads "Return a new Parcel" and "A copy with…" as promises, but not "Add a new item and return self".
func promisesNewValue(doc, class string) bool {
	doc = strings.ToLower(doc)
	holds := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(doc, phrase) })
	}
	if !holds("new", "copy", "clone", "fresh", "original") {
		return false
	}
	for _, denial := range []string{"in place", "in-place", "not a copy", "not a new", "not return", "return self", "returns self"} {
		doc, _, _ = strings.Cut(doc, denial)
	}
	if holds("original is not", "original is unchanged", "original unchanged", "original is left", "ing the original") && holds("not", "unchanged", "without", "left") ||
		holds("not modify the original", "not change the original", "not mutate the original") {
		return true
	}
	words := strings.FieldsFunc(doc, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
	for i, word := range words {
		lead, next := words[max(0, i-5):i], words[min(i+1, len(words)-1)]
		namesResult := word == "copy" || word == "clone" || slices.Contains([]string{strings.ToLower(class), "instance", "object", "copy"}, next)
		if slices.Contains([]string{"new", "fresh", "copy", "clone"}, word) && leadsToResult(lead, i == len(lead), namesResult) {
			return true
		}
	}
	return false
}

// leadsToResult reports whether the words before "new" or "copy" make that the method's result.
// After a verb of making, the thing made must be named as the class or a copy.
func leadsToResult(lead []string, opensText, namesResult bool) bool {
	for _, word := range slices.Backward(lead) {
		switch word {
		case "return", "returns", "returning", "give", "gives":
			return true
		case "create", "creates", "make", "makes", "build", "builds", "produce", "produces", "get":
			return namesResult
		case "self", "this", "same", "with", "the", "its", "for", "of", "to", "and":
			return false
		}
	}
	return opensText && len(lead) > 0 && (lead[0] == "a" || lead[0] == "an") && len(lead) <= 2 && namesResult
}
