package defect

import (
	"slices"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/analysis"
	"github.com/astgate/astgate/internal/analysis/guards"
	"github.com/astgate/astgate/internal/catalog"
	"github.com/astgate/astgate/internal/python/library"
	"github.com/astgate/astgate/internal/python/sema"
	"github.com/astgate/astgate/internal/python/signature"
	"github.com/astgate/astgate/internal/python/types"
)

var callArguments = &analysis.Rule{
	ID: "call-arguments", Group: "defect", Raised: true,
	Summary: "A call whose arguments the function cannot take.",
	Details: "It fires on an unknown or repeated keyword, on too many or too few arguments, and on a call of a module; its fix " +
		"gives the real signature. Known are the snippet's own functions, classes and dataclasses, the standard library, and what " +
		"`--project` and `--site-packages` hold. It leaves alone a call that any overload or any of Python 3.9 to 3.15 accepts, " +
		"what a `*` or `**` of unknown values may supply, and a function whose decorator may change its signature.",
	Why: "Python raises TypeError when the call runs. Models often use keywords that a library has dropped, or never had.",
	Bad: `import json

print(json.dumps({"ready": True}, pretty=True))
`,
	Good: `import json

print(json.dumps({"ready": True}, indent=2))
`,
	Fix:   "Pass the arguments that the function's signature asks for.",
	CWE:   []int{628},
	Check: checkCallArguments,
}

func checkCallArguments(p *analysis.Pass) {
	for i, callees := range p.Callees() {
		at := p.Calls[i]
		if !sema.FiltersOff && (p.Types().IsOfUnknown(at.Func) || plainlyFits(p, at, callees)) {
			continue
		}
		if callee := p.Value(at.Func).Type(); callee.IsDescribed() {
			checkCall(p, at, at.Func, callee, p.WrittenShape(at))
		}
	}
	checkForwardedCalls(p)
}

// plainlyFits spares looking further into the commonest calls: of the program's own function or class, and
// by position of a builtin or an import.
func plainlyFits(p *analysis.Pass, at *ast.Call, callees sema.Values) bool {
	if len(callees) != 1 || slices.ContainsFunc(at.Args, func(e ast.Expr) bool { return sema.Is[*ast.Starred](e) }) {
		return false
	}
	switch callee := &callees[0]; {
	case callee.IsNamed() && callee.Unimported && !types.IsSurelyNamed(*callee):
		return true
	case callee.IsNamed():
		count := len(at.Args)
		if len(at.Keywords) > 0 {
			count = library.WithKeywords
		}
		return p.Recall(analysis.TakesByPosition, callee.Name, "", count, func() bool { return p.Types().Library.Takes(callee.Name, count) })
	case callee.Kind == sema.Class:
		initialiser := p.Inner(callee.Node).Find("__init__")
		return initialiser != nil && len(initialiser.Bindings) == 1 && fitsDefinition(p, initialiser.Bindings[0].Node, at, 1)
	case callee.Kind != sema.Function:
		return false
	case p.Inner(callee.Node).Class() == nil:
		return fitsDefinition(p, callee.Node, at, 0)
	}
	return p.Resolve(analysis.ReceiverOf(at)).Only(sema.Instance) && fitsDefinition(p, callees[0].Node, at, 1)
}

// fitsDefinition reports whether a plain def takes a call, after a count of arguments that Python fills in. It knows
// only keywords that name parameters in their order, as most do.
func fitsDefinition(p *analysis.Pass, definition ast.Ast, at *ast.Call, filled int) bool {
	const mostParameters = 32
	def, ok := definition.(*ast.FunctionDef)
	if !ok || len(def.DecoratorList) > 0 || len(def.Args.Args)+len(def.Args.Kwonlyargs) > mostParameters {
		return false
	}
	given, keywords := filled+len(at.Args), at.Keywords
	if given > len(def.Args.Args) && def.Args.Vararg == nil {
		return false
	}
	for parameter := range sema.Parameters(def.Args) {
		switch {
		case parameter.Stars > 0:
		case given > 0 && !parameter.KeywordOnly:
			given--
		case len(keywords) > 0 && keywords[0].Arg == parameter.Arg.Arg && !p.File.Has(parameter.Arg, pyast.PositionalOnly):
			keywords = keywords[1:]
		case parameter.Default == nil:
			return false
		}
	}
	return len(keywords) == 0
}

// checkForwardedCalls trusts only the standard library to hand arguments on as the catalog says.
func checkForwardedCalls(p *analysis.Pass) {
	var places []*ast.Call
	hasPartial := false
	for _, forwarder := range p.Matches(catalog.Calls, "") {
		if callees := p.Resolve(forwarder.At.Func); !forwarder.IsForwarded() && len(callees) == 1 && isStandard(callees[0]) {
			places, hasPartial = append(places, forwarder.At), hasPartial || forwarder.Fact.Detail == "later"
		}
	}
	for i, callees := range p.Callees() {
		if hasPartial && len(callees) == 1 && callees[0].Partial() != nil {
			places = append(places, p.Calls[i])
		}
	}
	refused := map[ast.Expr]bool{}
	for _, at := range slices.Compact(places) {
		for call := range p.CallsAt(at) {
			if !call.IsForwarded() {
				continue
			}
			if !refused[call.Func] {
				refused[call.Func] = checkCall(p, at, call.Func, p.Value(call.Func).Type(), call.Shape())
			}
			break
		}
	}
}

func isStandard(v sema.Value) bool { return v.Kind == sema.External && sema.StartsAtModule(v.Name) }

// checkCall reports whether it found the call at fault.
func checkCall(p *analysis.Pass, at *ast.Call, function ast.Expr, callee library.Thing, arguments signature.Arguments) bool {
	known := p.Types().Library
	if known.IsUncallableModule(callee) {
		if !isExcusedCall(p, at, function, callee) {
			reportCalledModule(p, at, function, callee)
		}
		return true
	}
	refusal := known.Refusal(callee, arguments)
	if refusal == nil || isExcusedCall(p, at, function, callee) {
		return false
	}
	if len(refusal.Repeated) > 0 && p.Selected(compileError.ID) != nil && isWrittenTwice(at, refusal.Repeated[0]) {
		return true
	}
	reportRefusal(p, at, refusal, arguments)
	return true
}

func isWrittenTwice(at *ast.Call, name string) bool {
	isIt := func(keyword *ast.Keyword) bool { return string(keyword.Arg) == name }
	first := slices.IndexFunc(at.Keywords, isIt)
	return first >= 0 && slices.ContainsFunc(at.Keywords[first+1:], isIt)
}

// isExcusedCall reports whether the program expects the call to fail, or may have put another function in its place.
func isExcusedCall(p *analysis.Pass, at *ast.Call, function ast.Expr, callee library.Thing) bool {
	if attribute, ok := function.(*ast.Attribute); ok {
		if p.Types().MayBeStored(callee.Receiver(), attribute.Attr) || analysis.Shared(p, guards.OfValues).Covers(attribute) {
			return true
		}
	}
	if callee.IsNamespace() && len(p.Types().Stores("__init__")) > 0 {
		return true
	}
	return analysis.Shared(p, guards.Of).Covers(at, guards.AnyCall)
}
