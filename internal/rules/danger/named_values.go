package danger

import (
	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/analysis"
	"github.com/astgate/astgate/internal/catalog"
	"github.com/astgate/astgate/internal/python/sema"
)

// namedValue is a value, and the name, key or parameter that says what it is for.
type namedValue struct {
	// from is where the name stands.
	from  pyast.AnyNode
	name  string
	value ast.Expr
}

// eachNamedValue visits every assignment, dict entry, keyword argument and default, and the values that the catalog names.
func eachNamedValue(p *analysis.Pass, visit func(namedValue)) {
	give := func(from pyast.AnyNode, name string, value ast.Expr) {
		if name != "" && value != nil {
			visit(namedValue{from, name, value})
		}
	}
	for _, assignment := range p.Assignments {
		name := sema.LastName(assignment.Target)
		if item, ok := assignment.Target.(*ast.Subscript); ok {
			name = analysis.LiteralText(sema.Key(item))
		}
		give(assignment.Target, name, assignment.Value)
	}
	for _, dict := range p.Dicts {
		for i, key := range dict.Keys {
			give(key, analysis.LiteralText(key), dict.Values[i])
		}
	}
	for _, call := range p.KeywordCalls {
		for _, keyword := range call.Keywords {
			give(keyword, string(keyword.Arg), keyword.Value)
		}
	}
	for _, setter := range p.Matches(catalog.Is, "pair") {
		if name := setter.Target().Expr; name != nil {
			give(name, analysis.LiteralText(name), setter.Bound(setter.Fact.Parameters[1]).Expr)
		}
	}
	for _, login := range p.Matches(catalog.Is, "login") {
		// One that is given by keyword has been seen above.
		if password := login.Target().Expr; password != nil && !sema.Is[*ast.Keyword](p.Parent(password)) {
			give(password, "password", password)
		}
	}
	for _, def := range p.Functions {
		for parameter := range sema.Parameters(def.Args) {
			give(parameter.Arg, string(parameter.Arg.Arg), parameter.Default)
		}
	}
}
