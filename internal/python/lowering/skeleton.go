package lowering

import (
	"slices"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/python/sema"
)

// findPoliced notes where the imports, loops and policed calls start, so that a skeleton can pass over the rest.
func (l *lowerer) findPoliced() {
	m := l.module
	l.policed = l.policed[:0]
	for _, statement := range m.Imports {
		l.policed = append(l.policed, m.File.Span(statement).Start)
	}
	for _, loop := range m.Loops {
		l.policed = append(l.policed, m.File.Span(loop).Start)
	}
	for call := range m.SuspectCalls() {
		if callees := m.Resolve(call.Func); policedName(callees) != "" || callees.Has(sema.External) && len(m.Imported(call)) > 0 {
			l.policed, l.hasPolicedCalls = append(l.policed, m.File.Span(call).Start), true
		}
	}
	slices.Sort(l.policed)
}

// mayHoldPoliced is false for a node whose text has none of them.
func (l *lowerer) mayHoldPoliced(node ast.Ast) bool {
	var decorators []ast.Expr
	switch n := node.(type) {
	case *ast.Name, *ast.Str, *ast.Num, *ast.NameConstant:
		return false
	case *ast.Arguments, *ast.WithItem, *pyast.MatchCase: // CPython gives these no span to hold ours against
		return true
	case *ast.FunctionDef:
		decorators = n.DecoratorList
	case *ast.ClassDef:
		decorators = n.DecoratorList
	}
	span := l.module.File.Span(node)
	if len(decorators) > 0 {
		span.Start = l.module.File.Span(decorators[0]).Start
	}
	next, _ := slices.BinarySearch(l.policed, span.Start)
	return next < len(l.policed) && l.policed[next] < span.End
}
