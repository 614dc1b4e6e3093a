package lowering

import (
	"cmp"
	"slices"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/python/sema"
)

// lowerSkeleton spares the walk of a program that has nothing policed but its imports, as most have.
func (l *lowerer) lowerSkeleton(maxLoopDepth int) {
	l.skeleton = true
	file, imports := l.module.File, l.module.Imports
	l.findPoliced(maxLoopDepth)
	// They are listed as they are evaluated, which puts a try's else before its handlers.
	if len(l.policed) == len(imports) && slices.IsSortedFunc(imports, func(a, b ast.Stmt) int { return file.ID(a) - file.ID(b) }) {
		lowerAll(l, imports)
	} else {
		l.lowerParts(file.Module)
	}
}

// findPoliced notes where the imports, the loops that may be too deep and the policed calls start, so that a skeleton
// can pass over the rest.
func (l *lowerer) findPoliced(maxLoopDepth int) {
	m := l.module
	l.policed = l.policed[:0]
	for _, statement := range m.Imports {
		l.policed = append(l.policed, m.File.Span(statement).Start)
	}
	l.addDeepLoops(maxLoopDepth)
	for call := range m.SuspectCalls() {
		if callees := m.Resolve(call.Func); policedName(callees) != "" || callees.Has(sema.External) && len(m.Imported(call)) > 0 {
			l.policed, l.hasPolicedCalls = append(l.policed, m.File.Span(call).Start), true
		}
	}
	slices.Sort(l.policed)
}

// loop is where a loop stands, and how deep it is at most.
type loop struct {
	pyast.Span
	depth int
}

// addDeepLoops adds each loop that stands in the text of enough others. A skeleton keeps those others with it.
func (l *lowerer) addDeepLoops(maxLoopDepth int) {
	loops := l.loops[:0]
	for _, n := range l.module.Loops {
		loops = append(loops, loop{l.module.File.Span(n), levelsOf(n)})
	}
	slices.SortFunc(loops, func(a, b loop) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End)) })
	l.loops = loops
	open := loops[:0] // never gets ahead of the loop below
	for _, inner := range loops {
		for len(open) > 0 && open[len(open)-1].End <= inner.Start {
			open = open[:len(open)-1]
		}
		if len(open) > 0 {
			inner.depth += open[len(open)-1].depth
		}
		if open = append(open, inner); inner.depth > maxLoopDepth {
			l.policed = append(l.policed, inner.Start)
		}
	}
}

func levelsOf(loop ast.Ast) int {
	switch n := loop.(type) {
	case *ast.ListComp:
		return len(n.Generators)
	case *ast.SetComp:
		return len(n.Generators)
	case *ast.DictComp:
		return len(n.Generators)
	case *ast.GeneratorExp:
		return len(n.Generators)
	}
	return 1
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
