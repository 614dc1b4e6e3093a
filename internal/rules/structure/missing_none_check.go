package structure

import (
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/internal/analysis"
	"github.com/astgate/astgate/internal/analysis/queries"
	"github.com/astgate/astgate/internal/catalog"
	"github.com/astgate/astgate/internal/python/flow"
	"github.com/astgate/astgate/internal/python/sema"
	"github.com/astgate/astgate/internal/sqlgate"
)

var missingNoneCheck = &analysis.Rule{
	ID: "missing-none-check", Group: "structure", Warning: true,
	Summary: "A fetch that may return None is used with no check.",
	Details: "It stands at the first attribute or item use of the result of `find_by_*`, `.first()`, `.fetchone()`, `.one_or_none()`, " +
		"`re.match`, `re.search` or one of the snippet's functions that is declared `-> X | None`. A guard, an early return, an " +
		"`assert`, `and` or a conditional expression counts as a check. The row of an aggregate, and a pattern that always matches, need none.",
	Why: "Generated code tends to follow only the path on which the thing is found. On the other it fails with an AttributeError.",
	Bad: `def email_of(members, member_id):
    member = members.find_by_id(member_id)
    return member.email
`,
	Good: `def email_of(members, member_id):
    member = members.find_by_id(member_id)
    if member is None:
        raise LookupError(member_id)
    return member.email
`,
	Fix:   "Test for None first, and raise or return what the caller should see when nothing is found.",
	CWE:   []int{476},
	Check: checkMissingNoneCheck,
}

const finderStart = "find_by_"

var finderStarts = sema.StartsOf(finderStart)

// findFetches lists the calls that may return None: those that the catalog lists, and by the snippet's annotations or a finder's name.
func findFetches(p *analysis.Pass) (fetches []*ast.Call) {
	listed := p.Matches(catalog.Is, "optional")
	finders := map[*ast.FunctionDef]bool{}
	isAnnotated := slices.ContainsFunc(p.Functions, func(def *ast.FunctionDef) bool { return def.Returns != nil })
	for i, callees := range p.Callees() {
		call, mayFetchNone := p.Calls[i], false
		for ; len(listed) > 0 && listed[0].At == call; listed = listed[1:] {
			mayFetchNone = mayFetchNone || !listed[0].IsForwarded()
		}
		mayFind := p.MayCall(i, finderStarts)
		if !mayFind && !isAnnotated {
			callees = nil
		}
		for _, callee := range callees {
			isFinder := mayFind && strings.HasPrefix(callee.LastName(), finderStart)
			if def, ok := callee.Node.(*ast.FunctionDef); ok && (isFinder || def.Returns != nil) {
				if isFinder, ok = finders[def]; !ok {
					isFinder = admitsNone(def.Returns) || def.Returns == nil && mayReturnNone(p, def)
					finders[def] = isFinder
				}
			}
			mayFetchNone = mayFetchNone || isFinder
		}
		if mayFetchNone && mayBeUsed(p, call) {
			fetches = append(fetches, call)
		}
	}
	return fetches
}

// mayReturnNone is false for a finder that plainly returns a list or raises.
func mayReturnNone(p *analysis.Pass, def *ast.FunctionDef) bool {
	last, returns := def.Body[len(def.Body)-1].(*ast.Return)
	if !returns {
		raise, raises := def.Body[len(def.Body)-1].(*ast.Raise)
		return !raises || len(def.Body) <= 2 && raise.Exc != nil
	}
	return last.Value == nil || slices.ContainsFunc(p.Flow().Result(p.Inner(def)).In, func(v *flow.Value) bool {
		name := analysis.CalledName(v.Identity())
		return v.Identity().Op != flow.Collection && v.Identity().Op != flow.Sequence && name != "all" && name != "fetchall" &&
			!sema.Is[*ast.Subscript](last.Value)
	})
}

// admitsNone reports whether an annotation is X | None, however it is spelled.
func admitsNone(annotation ast.Expr) bool {
	mayBeNone := func(e ast.Expr) bool { return sema.IsNone(e) || admitsNone(e) }
	switch n := annotation.(type) {
	case *ast.BinOp:
		return mayBeNone(n.Right) || mayBeNone(n.Left)
	case *ast.Subscript:
		name := sema.LastName(n.Value)
		return name == "Optional" || name == "Union" && slices.ContainsFunc(sema.Elements(sema.Key(n)), mayBeNone)
	case *ast.Str:
		text := strings.ReplaceAll(string(n.S), " ", "")
		return analysis.HasAnyPrefix(text, "Optional[", "typing.Optional[", "None|") || strings.HasSuffix(text, "|None")
	}
	return false
}

// noneSearch follows the fetches of one program.
type noneSearch struct {
	*analysis.Pass
	fetches map[*ast.Call]bool
	named   map[namedError]bool
	solver  *flow.Solver[flow.Level]
}

func checkMissingNoneCheck(p *analysis.Pass) {
	fetches := findFetches(p)
	if len(fetches) == 0 {
		return
	}
	search := noneSearch{Pass: p, fetches: map[*ast.Call]bool{}, named: map[namedError]bool{}}
	search.solver = flow.NewSolver(p.Flow(), flow.Domain[flow.Level]{Join: flow.Higher, Decide: search.decide, Combine: search.combine, Local: true})
	for body, own := range analysis.ByBody(p, fetches, func(call *ast.Call) ast.Ast { return call }) {
		if arePlainlyChecked(p, body, own) {
			continue
		}
		for _, call := range own {
			search.fetches[call] = true
		}
		search.check(body)
		clear(search.fetches)
	}
}

// mayBeUsed is false where a result is only tested, returned or passed on, which spares walking the function.
func mayBeUsed(p *analysis.Pass, call *ast.Call) bool {
	switch p.Parent(call).(type) {
	case *ast.Return, *ast.ExprStmt, *ast.Call, *ast.Keyword, *ast.If, *ast.While, *ast.UnaryOp, *ast.Compare, *ast.Assert:
		return false
	}
	return true
}

func (s noneSearch) decide(v *flow.Value) (flow.Level, bool) {
	switch {
	case s.fetches[v.Call()] && s.alwaysMatches(v):
		return 0, true
	case s.fetches[v.Call()]:
		return 1, true
	case v.Op == flow.Returned, v.Op == flow.Shared, v.Op == flow.Tested && v.Learned != flow.OneOf:
		return 0, true
	}
	return 0, !v.Passes()
}

// combine is asked only about a value that equals another, and so is None only if that one is.
func (noneSearch) combine(v *flow.Value, in []flow.Level) flow.Level {
	if sema.IsNone(v.In[1].Node) {
		return in[0]
	}
	return 0
}

func (s noneSearch) check(body *sema.Scope) {
	expressions := s.Flow().Expressions(body)
	s.dropCertain(expressions)
	reported := map[*flow.Value]bool{}
	for _, e := range expressions {
		use := s.Parent(e)
		if !dereferences(use, e) {
			continue
		}
		value := s.ValueOf(e)
		if s.solver.Fact(value) == 0 {
			continue
		}
		fetch := s.solver.Origin(value)
		if reported[fetch] {
			continue
		}
		if reported[fetch] = true; !s.expectsFailure(use) {
			from := s.Spell(fetch.Call().Func)
			s.Report(use, "The result of %s may be None here", from).Flow =
				s.Steps(s.solver.Trace(value), from+" may return None", use, "used with no check")
		}
	}
}

func dereferences(use ast.Ast, e ast.Expr) bool {
	switch n := use.(type) {
	case *ast.Attribute:
		return n.Attr != "__class__"
	case *ast.Subscript:
		return n.Value == e
	}
	return false
}

// dropCertain forgets the fetches of a query that always gives a row, or that repeat one which has been tested.
func (s noneSearch) dropCertain(expressions []ast.Expr) {
	lastQuery := map[*flow.Value]ast.Expr{}
	tested := map[string]bool{}
	for _, e := range expressions {
		call, ok := e.(*ast.Call)
		if !ok {
			continue
		}
		name, receiver := sema.LastName(call.Func), analysis.ReceiverOf(call)
		if query := sema.Argument(call, 0, "sql", "query", "statement", "operation"); name == "execute" && receiver != nil && query != nil {
			lastQuery[s.ValueOf(receiver).Identity()], lastQuery[s.ValueOf(call)] = query, query
		}
		if isCondition(s.Pass, call) || sema.Is[*ast.Compare](s.Parent(call)) || sema.Is[*ast.BoolOp](s.Parent(call)) && !s.fetches[call] {
			tested[s.File.Text(call)] = name != "fetchone"
			continue
		}
		if s.fetches[call] && (tested[s.File.Text(call)] ||
			receiver != nil && s.alwaysGivesRow(lastQuery[s.ValueOf(receiver).Identity()])) {
			delete(s.fetches, call)
		}
	}
}

func (s noneSearch) alwaysGivesRow(query ast.Expr) bool {
	return query != nil && !slices.ContainsFunc(s.Value(query).Texts(), func(text string) bool {
		return !sqlgate.AlwaysOneRow(queries.SampleSQL(text))
	})
}

// alwaysMatches reports whether a call is match or search with a known pattern that takes empty text anywhere.
func (s noneSearch) alwaysMatches(result *flow.Value) bool {
	search, ok := s.ResultMatch(result, catalog.Is, "pattern-search")
	if !ok {
		return false
	}
	patterns := search.Targets()
	if len(search.Fact.Parameters) == 0 && search.Receiver().Exists() {
		for _, made := range s.Makers(search.Receiver().Flow()) {
			if compiled, ok := s.ResultMatch(made, catalog.Is, "pattern"); ok {
				patterns = append(patterns, compiled.Target())
			}
		}
	}
	return len(patterns) > 0 && !slices.ContainsFunc(patterns, func(pattern analysis.Value) bool {
		values := pattern.Resolved()
		return len(values) != 1 || values[0].Kind != sema.Text || !matchesEmpty(values[0].Name)
	})
}

// matchesEmpty reads a pattern as Go does, which agrees with Python on all that it accepts here.
func matchesEmpty(pattern string) bool {
	const longest = 256
	if len(pattern) > longest || !strings.ContainsAny(pattern, "*?|") {
		return false
	}
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	return err == nil && isOptional(parsed)
}

func isOptional(pattern *syntax.Regexp) bool {
	switch pattern.Op {
	case syntax.OpEmptyMatch, syntax.OpStar, syntax.OpQuest, syntax.OpBeginText:
		return true
	case syntax.OpCapture, syntax.OpConcat, syntax.OpPlus:
		return !slices.ContainsFunc(pattern.Sub, func(part *syntax.Regexp) bool { return !isOptional(part) })
	case syntax.OpAlternate:
		return slices.ContainsFunc(pattern.Sub, isOptional)
	}
	return false
}

// expectsFailure reports whether a use stands in a try that names the error which None would raise.
func (s noneSearch) expectsFailure(use ast.Ast) bool {
	raised := "builtins.TypeError"
	if sema.Is[*ast.Attribute](use) {
		raised = "builtins.AttributeError"
	}
	for parent, child := range s.Ancestors(use) {
		if try, ok := parent.(*ast.Try); ok && s.names(try, raised) && endsBefore(s.Pass, child, try.Handlers[0]) {
			return true
		}
	}
	return false
}

type namedError struct {
	try  *ast.Try
	path string
}

// names reports whether one of a try's handlers names an error.
func (s noneSearch) names(try *ast.Try, path string) bool {
	isNamed, isKnown := s.named[namedError{try, path}]
	if !isKnown {
		isIt := func(e ast.Expr) bool { return s.Resolve(e).MayBe(path) }
		isNamed = slices.ContainsFunc(try.Handlers, func(handler *ast.ExceptHandler) bool {
			return isIt(handler.ExprType) || slices.ContainsFunc(sema.Elements(handler.ExprType), isIt)
		})
		s.named[namedError{try, path}] = isNamed
	}
	return isNamed
}

func endsBefore(p *analysis.Pass, a, b ast.Ast) bool {
	return p.File.Span(a).End <= p.File.Span(b).Start
}
