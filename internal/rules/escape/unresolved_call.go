package escape

import (
	"slices"
	"strings"
	"unicode"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/analysis"
	"github.com/astgate/astgate/internal/base/dotted"
	"github.com/astgate/astgate/internal/python/sema"
)

var unresolvedCall = &analysis.Rule{
	ID: "unresolved-call", Group: "escape", Warning: true,
	Summary: "A method named eval, exec, system or spawn, given what may be text, on an object that cannot be identified.",
	Details: "The method may be fetched first, by an assignment or `getattr`. " +
		"It leaves alone `model.eval()`, `session.exec(select(Book))`, `pool.spawn(a_function)`, a function of an " +
		"imported module, and a method that the snippet defines on that object's class.",
	Why: "The object could be `os` or `builtins` passed in, or a library object that runs text, as a data frame's `eval` does.",
	Bad: `def add_total(frame, formula):
    frame["total"] = frame.eval(formula)
`,
	Good: `def add_total(frame):
    frame["total"] = frame["price"] * frame["count"]
`,
	Fix:   "Check what the object is; if it runs text, use its ordinary operations instead.",
	CWE:   []int{94},
	Check: checkUnresolvedCall,
}

func checkUnresolvedCall(p *analysis.Pass) {
	if !p.MayMention(suspectMethods...) && !slices.ContainsFunc(p.Lookups(), func(l sema.Lookup) bool { return fetchesSuspect(p, l) }) {
		return
	}
	for _, call := range p.Calls {
		method := suspectMethod(p, call.Func)
		if method == "" {
			continue
		}
		callees := p.Resolve(call.Func)
		identified := analysis.ForbiddenAmong(callees) != "" || callees.Has(sema.Function) ||
			!slices.ContainsFunc(callees, func(v sema.Value) bool { return analysis.IsUnresolved(v) || !v.IsNamed() })
		if !identified && mayBeText(p, firstArgument(call)) {
			p.Report(call, "Cannot tell what .%s() does with its argument, which may be text", method)
		}
	}
}

var suspectMethods = []string{"eval", "exec", "system", "spawn"}

func fetchesSuspect(p *analysis.Pass, lookup sema.Lookup) bool {
	return slices.ContainsFunc(p.Resolve(lookup.Node), func(v sema.Value) bool { return slices.Contains(suspectMethods, v.LastName()) })
}

// suspectMethod returns the suspect name of the method that a callee is, also through an alias or getattr, or "".
func suspectMethod(p *analysis.Pass, callee ast.Expr) string {
	if method, ok := callee.(*ast.Attribute); ok && slices.Contains(suspectMethods, string(method.Attr)) {
		return string(method.Attr)
	}
	for _, value := range p.Resolve(callee) {
		if name := value.LastName(); slices.Contains(suspectMethods, name) && isTakenFromObject(p, callee, name) {
			return name
		}
	}
	return ""
}

// isTakenFromObject tells `run = host.system` from a parameter called system, whose value goes by the same name.
func isTakenFromObject(p *analysis.Pass, callee ast.Expr, name string) bool {
	for scope := p.ScopeOf(callee); scope != nil; scope = scope.Parent {
		if v := scope.Find(name); v != nil && len(v.Bindings) > 0 && !sema.Is[*ast.Name](v.Bindings[0].Node) {
			return false
		}
	}
	return !sema.Is[*ast.Attribute](callee)
}

func firstArgument(call *ast.Call) ast.Expr {
	switch {
	case len(call.Args) > 0:
		return call.Args[0]
	case len(call.Keywords) > 0:
		return call.Keywords[0].Value
	}
	return nil
}

func mayBeText(p *analysis.Pass, e ast.Expr) bool {
	switch n := e.(type) {
	case *ast.BinOp:
		return mayMakeText(p, n)
	case *ast.Call:
		if def, ok := p.Resolve(n.Func)[0].Node.(*ast.FunctionDef); ok && p.File.Has(def, pyast.Async) {
			return false
		}
	case nil, *ast.ListComp, *ast.SetComp, *ast.DictComp, *ast.GeneratorExp, *ast.Compare, *ast.UnaryOp, *pyast.TemplateStr:
		return false
	case *ast.Name:
		if v := p.Variable(n); v != nil && len(v.Bindings) == 1 && isDeclaredNotText(v.Bindings[0].Node) {
			return false
		}
	}
	values := p.Resolve(e)
	// An annotation or another binding says more about a value than the Unknown beside it.
	described := slices.ContainsFunc(values, func(v sema.Value) bool { return v.Kind != sema.Unknown && v.Kind != sema.Literal })
	return slices.ContainsFunc(values, func(v sema.Value) bool {
		switch v.Kind {
		case sema.Unknown:
			return !described
		case sema.External:
			return !isNeverText(v.Name)
		default:
			return v.Kind == sema.Text || sema.Is[*ast.Bytes](v.Node)
		}
	})
}

// isDeclaredNotText reports whether a parameter's annotation is a function or a collection.
func isDeclaredNotText(binding ast.Ast) bool {
	parameter, ok := binding.(*ast.Arg)
	if !ok {
		return false
	}
	annotation := parameter.Annotation
	if generic, ok := annotation.(*ast.Subscript); ok {
		annotation = generic.Value
	}
	return slices.Contains([]string{"callable", "coroutine", "awaitable", "list", "tuple", "dict", "set", "type"}, strings.ToLower(sema.LastName(annotation)))
}

// mayMakeText knows the operators that strings have.
func mayMakeText(p *analysis.Pass, n *ast.BinOp) bool {
	switch n.Op {
	case ast.Add:
		return mayBeText(p, n.Right) && mayBeText(p, n.Left)
	case ast.Mult:
		return mayBeText(p, n.Right) || mayBeText(p, n.Left)
	case ast.Modulo:
		return mayBeText(p, n.Left)
	default:
		return false
	}
}

var notText = sema.Table{
	"builtins.int()", "builtins.float()", "builtins.bool()", "builtins.len()", "builtins.list()", "builtins.dict()",
	"builtins.set()", "builtins.tuple()", "builtins.range()", "functools.partial()",
}

// isNeverText knows builtins, statement builders, and by its capital letter a class being instantiated.
func isNeverText(path string) bool {
	maker, rest, called := strings.Cut(path, "()")
	if !called {
		return strings.HasPrefix(path, "builtins.")
	}
	switch name := dotted.Last(maker); name {
	case "select", "insert", "update", "delete":
		return true
	default:
		return notText.Has(path) || rest == "" && name != "" && unicode.IsUpper(rune(name[0]))
	}
}
