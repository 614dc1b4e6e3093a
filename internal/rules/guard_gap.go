package rules

import (
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/flow"
	"github.com/astgate/astgate/internal/sema"
)

var guardGap = &Rule{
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
	check: followingData(checkGuardGap),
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

func checkGuardGap(p *Pass) {
	var lookups []ast.Expr
	for _, call := range p.CallsTo(sema.Table{"builtins.getattr"}) {
		if len(call.Args) >= 2 && !p.Resolve(call.Args[1]).Only(sema.Text) && !p.isSelf(call.Args[0]) {
			lookups = append(lookups, call.Call)
		}
	}
	if len(lookups) == 0 {
		return
	}
	evaluators := findEvaluators(p)
	if len(evaluators) == 0 {
		return
	}
	var open []untested
	for _, use := range p.callsOfLookups(lookups, func(v *flow.Value) bool { return p.comesFrom(v, evaluators) }) {
		lookup := use.lookup.(*ast.Call)
		question := untested{name: p.valueOf(lookup.Args[1]), by: use.call, lookup: lookup, call: use.call}
		if p.flow().Body(use.call) != p.flow().Body(lookup) {
			question.by, question.returned = p.returnOf(lookup), true
		}
		open = append(open, question)
	}
	reported := map[*ast.Call]bool{}
	for depth := 0; len(open) > 0 && !p.flow().GaveUp(); depth++ {
		gaps := p.keepUntested(open)
		open = nil
		for _, gap := range gaps {
			if callers := p.askCallers(gap); len(callers) > 0 && depth < deepestGuard && len(open) < len(p.Calls) {
				open = append(open, callers...)
			} else if !reported[gap.lookup] {
				reported[gap.lookup] = true
				reportGuardGap(p, gap)
			}
		}
	}
}

func reportGuardGap(p *Pass, gap untested) {
	finding := p.report(gap.lookup, "Interpreter calls the attribute named by %s with no test of that name", p.spell(gap.lookup.Args[1]))
	finding.Sink, finding.Impact = "tool", "The interpreted code can call any method, such as __getattribute__, and so escape the interpreter."
	finding.Flow = []Step{
		{p.File.Span(gap.lookup.Args[1]), "this name is not tested on every path"},
		{p.File.Span(gap.lookup), "fetched by getattr"},
		{p.File.Span(gap.call), "called"},
	}
}

// isSelf matches self, cls, type(self) and self.__class__.
func (p *Pass) isSelf(e ast.Expr) bool {
	if call, ok := e.(*ast.Call); ok && sema.LastName(call.Func) == "type" && len(call.Args) == 1 {
		e = call.Args[0]
	} else if attribute, ok := e.(*ast.Attribute); ok && attribute.Attr == "__class__" {
		e = attribute.Value
	}
	name, ok := e.(*ast.Name)
	return ok && p.Variable(name) != nil && p.Variable(name).SelfOf() != nil
}

// findEvaluators returns the functions that branch on ast.Attribute. The module stands in for a table of node types.
func findEvaluators(p *Pass) map[ast.Ast]bool {
	found := map[ast.Ast]bool{}
	for _, def := range p.Functions {
		if def.Name == "visit_Attribute" {
			found[def] = true
		}
	}
	named := func(name string) bool { return name == "Attribute" }
	for _, mention := range p.mentionsOf(named, func(v sema.Value) bool { return v.Name == "ast.Attribute" || v.Name == "_ast.Attribute" }) {
		parent := p.Parent(mention)
		if call, ok := parent.(*ast.Call); (!ok || call.Func != mention) && !isNode[*ast.Arg](parent) && !isNode[*ast.FunctionDef](parent) {
			found[p.flow().Body(mention).Node] = true
		}
	}
	return found
}

// comesFrom reports whether a value is what the evaluator, or any function that is given a node's part, returns.
func (p *Pass) comesFrom(v *flow.Value, evaluators map[ast.Ast]bool) bool {
	call := v.Call()
	if v.Op != flow.Returned || call == nil {
		return false
	}
	return slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return p.valueOf(arg).Identity().Key() == "func" }) ||
		slices.ContainsFunc(p.Resolve(call.Func), func(callee sema.Value) bool { return evaluators[callee.Node] })
}

// returnOf returns the node by which a wrapper must have tested the name: where it hands back what it fetched.
func (p *Pass) returnOf(lookup *ast.Call) ast.Ast {
	fetched := p.valueOf(lookup)
	if assignment, ok := p.Parent(lookup).(*ast.Assign); ok && isNode[*ast.Name](assignment.Targets[0]) {
		for _, e := range p.flow().Expressions(p.flow().Body(lookup)) {
			if isNode[*ast.Return](p.Parent(e)) && p.valueOf(e).Identity() == fetched {
				return e
			}
		}
	}
	return lookup
}

// askCallers moves the question about a parameter to each call of its function.
func (p *Pass) askCallers(gap untested) []untested {
	var questions []untested
	if parameter := gap.name.Identity(); parameter.Op == flow.Parameter {
		for _, call := range p.flow().Callers(p.ScopeOf(parameter.Node)) {
			// A wrapper's other callers only read what it fetches.
			if gap.returned && p.valueOf(gap.call.Func).Identity().Call() != call {
				continue
			}
			for _, binding := range p.flow().Bindings(call) {
				if binding.Parameter == parameter {
					questions = append(questions, untested{name: binding.Argument, by: call, lookup: gap.lookup, call: gap.call})
				}
			}
		}
	}
	return questions
}

func (p *Pass) keepUntested(questions []untested) []untested {
	questions = slices.DeleteFunc(questions, func(q untested) bool { return p.isSettledName(q.name) })
	var gaps []untested
	for body, own := range byBody(p, questions, func(q untested) ast.Ast { return q.by }) {
		tests := p.testsIn(body)
		duties := make([]flow.Duty, len(own))
		for i, q := range own {
			duties[i] = flow.Duty{MetBy: testsOf(q.name, tests), Due: []ast.Ast{q.by}}
		}
		for i, breach := range p.flow().Breaches(body, duties, func(*ast.Call) bool { return true }) {
			if breach.Normal {
				gaps = append(gaps, own[i])
			}
		}
	}
	return gaps
}

// isSettledName reports whether a name is one of some constants, or comes out of a guard.
func (p *Pass) isSettledName(name *flow.Value) bool {
	if made := name.Identity(); made.Op == flow.Returned && made.Call() != nil && p.isGuard(made.Call()) {
		return true
	}
	return !slices.ContainsFunc(p.flow().Texts(name), func(text string) bool { return strings.Contains(text, flow.Gap) })
}

// testsOf takes the tests of a name, and of what it is directly made from.
func testsOf(name *flow.Value, tests map[*flow.Value][]ast.Ast) []ast.Ast {
	name = name.Identity()
	found := slices.Clip(tests[name])
	if name.Op == flow.Concatenated || name.Op == flow.Called {
		for _, part := range name.In {
			found = append(found, tests[part.Identity()]...)
		}
	}
	return found
}

// testsIn maps each value to the places where a body tests it.
func (p *Pass) testsIn(body *sema.Scope) map[*flow.Value][]ast.Ast {
	tests := map[*flow.Value][]ast.Ast{}
	for _, e := range p.flow().Expressions(body) {
		value := p.valueOf(e)
		if _, isRead := p.Parent(e).(*ast.Attribute); p.isTested(e) && (!isRead || p.isCallee(p.Parent(e))) {
			tests[value.Identity()] = append(tests[value.Identity()], e)
		}
		// A guard may be given the whole node, and test its name inside.
		if call, ok := p.Parent(e).(*ast.Call); ok && call.Func != e && isNode[*ast.ExprStmt](p.Parent(call)) && p.isGuard(call) {
			name := p.flow().Attribute(value, "attr").Identity()
			tests[name] = append(tests[name], e)
		}
	}
	return tests
}

// isTested reports whether an expression is part of a condition, or is given to a guard. To ask
// whether the attribute exists is no test of its name.
func (p *Pass) isTested(e ast.Expr) bool {
	for parent, child := range p.ancestors(e) {
		switch n := parent.(type) {
		case *ast.Compare:
			return true
		case *ast.IfExp:
			if n.Test == child {
				return true
			}
		case *ast.Call:
			switch name := sema.LastName(n.Func); {
			case name == "hasattr", name == "getattr", name == "isinstance", name == "callable", isLogging(n):
				return false
			case name == "startswith", name == "endswith", n.Func != child && p.isGuard(n):
				return true
			}
		case *ast.If, *ast.While, *pyast.Match, *pyast.MatchCase:
			return true
		case *ast.Assert:
			return n.Test == child
		case ast.Stmt:
			return false
		}
	}
	return false
}

// isGuard reports whether a call can refuse its argument: the snippet's function that raises, or
// an imported one that is called only for its effect.
func (p *Pass) isGuard(call *ast.Call) bool {
	for _, callee := range p.Resolve(call.Func) {
		if def, ok := callee.Node.(*ast.FunctionDef); ok {
			return shared(p, findRefusers)[def]
		}
	}
	name := strings.ToLower(sema.LastName(call.Func))
	return isNode[*ast.ExprStmt](p.Parent(call)) && !isLogging(call) && !flow.Keeps(name) && name != "write" && name != "setattr"
}

// refusers are the functions that raise or assert, themselves or through one more call.
type refusers map[ast.Ast]bool

func findRefusers(p *Pass) refusers {
	direct := refusers{}
	for statement := range sema.All[ast.Stmt](p.Module) {
		if isNode[*ast.Raise](statement) || isNode[*ast.Assert](statement) {
			direct[p.flow().Body(statement).Node] = true
		}
	}
	all := refusers{}
	for _, call := range p.callsByName() {
		if direct[call.callee.Node] {
			all[p.flow().Body(call.Call).Node] = true
		}
	}
	for function := range direct {
		all[function] = true
	}
	return all
}
