package agent

import (
	"slices"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/analysis"
	"github.com/astgate/astgate/internal/catalog"
	"github.com/astgate/astgate/internal/python/flow"
	"github.com/astgate/astgate/internal/python/sema"
)

var guardGap = &analysis.Rule{
	ID: "guard-gap", Group: "agent",
	Summary: "A restricted interpreter calls a method by a name that it has not tested.",
	Details: "It applies to a file that branches on `ast.Attribute`. It stands at a `getattr` whose name is not constant and whose " +
		"result is called, unless every path to the call tests that name or passes it to a guard. A guarded wrapper, a callee that " +
		"comes from the recursive evaluator, a value that is only read and a visitor's dispatch on `self` are left alone.",
	Why: "An interpreter that guards attribute reads but fetches methods by another route lets `x.__reduce_ex__(2)` through.",
	Bad: `import ast

def evaluate(node, names):
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        return getattr(evaluate(node.func.value, names), node.func.attr)()
    return names[node.id]
`,
	Good: `import ast

def evaluate(node, names):
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        if node.func.attr not in {"lower", "upper"}:
            raise PermissionError(node.func.attr)
        return getattr(evaluate(node.func.value, names), node.func.attr)()
    return names[node.id]
`,
	Fix:   "Fetch every attribute, for a read or a call, through one function that tests the name against an allowlist.",
	CWE:   []int{470, 693},
	Check: checkGuardGap,
}

// untested asks whether a name can reach a node untested, on behalf of one getattr and the call of its result.
type untested struct {
	name   *flow.Value
	by     ast.Ast
	lookup *ast.Call
	call   *ast.Call
	// returned says that the getattr's function hands its result back, to be called elsewhere.
	returned bool
}

// deepestGuard bounds the callers in which a test of a parameter is looked for.
const deepestGuard = 3

func checkGuardGap(p *analysis.Pass) {
	var lookups []ast.Expr
	for _, call := range p.Matches(catalog.Is, "by-name") {
		if given := call.At.Args; call.Name == "getattr" && !call.IsForwarded() && len(given) >= 2 && !p.Resolve(given[1]).Only(sema.Text) && !p.IsSelf(given[0]) {
			lookups = append(lookups, call.At)
		}
	}
	if len(lookups) == 0 || !branchesOnAttribute(p) {
		return
	}
	var open []untested
	for _, use := range p.CallsOfLookups(lookups, func(v *flow.Value) bool { return isEvaluated(p, v) }) {
		lookup := use.Lookup.(*ast.Call)
		question := untested{name: p.ValueOf(lookup.Args[1]), by: use.Call, lookup: lookup, call: use.Call}
		if p.Flow().Body(use.Call) != p.Flow().Body(lookup) {
			question.by, question.returned = returnOf(p, lookup), true
		}
		open = append(open, question)
	}
	reported := map[*ast.Call]bool{}
	for depth := 0; len(open) > 0 && !p.Flow().GaveUp(); depth++ {
		gaps := keepUntested(p, open)
		open = nil
		for _, gap := range gaps {
			if callers := askCallers(p, gap); len(callers) > 0 && depth < deepestGuard && len(open) < len(p.Calls) {
				open = append(open, callers...)
			} else if !reported[gap.lookup] {
				reported[gap.lookup] = true
				reportGuardGap(p, gap)
			}
		}
	}
}

func reportGuardGap(p *analysis.Pass, gap untested) {
	finding := p.Report(gap.lookup, "Interpreter calls the attribute named by %s with no test of that name", p.Spell(gap.lookup.Args[1]))
	finding.Sink, finding.Impact = "tool", "The interpreted code can call any method, such as __getattribute__, and so escape the interpreter."
	finding.Flow = []analysis.Step{
		{Span: p.File.Span(gap.lookup.Args[1]), Note: "this name is not tested on every path"},
		{Span: p.File.Span(gap.lookup), Note: "fetched by getattr"},
		{Span: p.File.Span(gap.call), Note: "called"},
	}
}

// branchesOnAttribute reports whether the file tells ast.Attribute from other nodes, as an interpreter must.
func branchesOnAttribute(p *analysis.Pass) bool {
	if slices.ContainsFunc(p.Functions, func(def *ast.FunctionDef) bool { return def.Name == "visit_Attribute" }) {
		return true
	}
	for _, mention := range p.MentionsOf([]string{"Attribute"}, func(v sema.Value) bool { return v.Name == "ast.Attribute" || v.Name == "_ast.Attribute" }) {
		parent := p.Parent(mention)
		if !p.IsCallee(mention) && !sema.Is[*ast.Arg](parent) && !sema.Is[*ast.FunctionDef](parent) {
			return true
		}
	}
	if !slices.Contains(p.ImportedPackages(), "ast") {
		return false
	}
	// type(node).__name__ == "Attribute"
	for _, text := range p.Texts {
		if text.S == "Attribute" && (sema.Is[*ast.Compare](p.Parent(text)) || sema.Is[*pyast.MatchValue](p.Parent(text))) {
			return true
		}
	}
	return false
}

// isEvaluated reports whether a value is what the recursive evaluator makes of a call's func. A
// function that is given only that, in one place, is a mere helper.
func isEvaluated(p *analysis.Pass, v *flow.Value) bool {
	call := v.Call()
	if v.Op != flow.Returned || call == nil {
		return false
	}
	return slices.ContainsFunc(p.Flow().Bindings(call), func(binding flow.Binding) bool {
		return binding.Argument.Identity().Key() == "func" && len(p.Flow().Callers(binding.Body)) > 1
	})
}

// returnOf returns the node by which a wrapper must have tested the name: where it hands back what it fetched.
func returnOf(p *analysis.Pass, lookup *ast.Call) ast.Ast {
	fetched := p.ValueOf(lookup)
	if assignment, ok := p.Parent(lookup).(*ast.Assign); ok && sema.Is[*ast.Name](assignment.Targets[0]) {
		for _, e := range p.Flow().Expressions(p.Flow().Body(lookup)) {
			if sema.Is[*ast.Return](p.Parent(e)) && p.ValueOf(e).Identity() == fetched {
				return e
			}
		}
	}
	return lookup
}

// askCallers moves the question about a parameter to each call of its function.
func askCallers(p *analysis.Pass, gap untested) []untested {
	var questions []untested
	if parameter := gap.name.Identity(); parameter.Op == flow.Parameter {
		for _, call := range p.Flow().Callers(p.ScopeOf(parameter.Node)) {
			// A wrapper's other callers only read what it fetches.
			if gap.returned && p.ValueOf(gap.call.Func).Identity().Call() != call {
				continue
			}
			for _, binding := range p.Flow().Bindings(call) {
				if binding.Parameter == parameter {
					questions = append(questions, untested{name: binding.Argument, by: call, lookup: gap.lookup, call: gap.call})
				}
			}
		}
	}
	return questions
}
