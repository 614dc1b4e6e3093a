package rules

import (
	"slices"
	"strings"
	"unicode"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/internal/sema"
)

var unresolvedCall = &Rule{
	ID: "unresolved-call", Group: "escape", Warning: true,
	Summary: "A method named eval, exec, system or spawn, given what may be text, on an object that cannot be identified.",
	Details: "It leaves alone `model.eval()`, `session.exec(select(Book))`, `pool.spawn(a_function)`, a function of an " +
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
	check: checkUnresolvedCall,
}

func checkUnresolvedCall(p *Pass) {
	for _, call := range p.methodCalls("eval", "exec", "system", "spawn") {
		method := call.Func.(*ast.Attribute)
		callees := p.Resolve(method)
		identified := forbiddenAmong(callees) != "" || callees.Has(sema.Function) ||
			!slices.ContainsFunc(callees, func(v sema.Value) bool { return isUnresolved(v) || !v.IsNamed() })
		if !identified && p.mayBeText(firstArgument(call)) {
			p.report(call, "Cannot tell what .%s() does with its argument, which may be text", method.Attr)
		}
	}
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

func (p *Pass) mayBeText(e ast.Expr) bool {
	switch n := e.(type) {
	case *ast.BinOp:
		// A sum that starts with a list is a list.
		return p.mayBeText(n.Left) || n.Op != ast.Add && p.mayBeText(n.Right)
	case nil, *ast.ListComp, *ast.SetComp, *ast.DictComp, *ast.GeneratorExp, *ast.Compare, *ast.UnaryOp:
		return false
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
			return v.Kind == sema.Text || isNode[*ast.Bytes](v.Node)
		}
	})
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
	switch name := maker[strings.LastIndexByte(maker, '.')+1:]; name {
	case "select", "insert", "update", "delete":
		return true
	default:
		return notText.Has(path) || rest == "" && name != "" && unicode.IsUpper(rune(name[0]))
	}
}
