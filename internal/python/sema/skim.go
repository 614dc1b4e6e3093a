package sema

import (
	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/policy/limit"
)

// Skim serves the core policies at a fraction of the cost of [AnalyzeWithin], for a program whose words show that it
// has no [Module.SuspectCalls]. It returns nil for any other. The module has only Imports and Loops, in no order, and
// nothing can be resolved in it.
func Skim(file *pyast.File, budget *limit.Budget) *Module {
	const nodesPerLook = 512
	m := newModule(file, budget)
	for id := range file.Len() {
		if id%nodesPerLook == nodesPerLook-1 && m.mayHaveSuspectCalls() {
			break
		}
		switch n := file.Node(id).(type) {
		case *ast.Name:
			m.words.add(string(n.Id))
		case *ast.Attribute:
			m.words.add(string(n.Attr))
		case *ast.Alias:
			m.words.add(string(n.Name))
		case *ast.Import, *ast.ImportFrom:
			m.Imports = append(m.Imports, n.(ast.Stmt))
		case *ast.For, *ast.While, *ast.ListComp, *ast.SetComp, *ast.DictComp, *ast.GeneratorExp:
			m.Loops = append(m.Loops, n)
		case *pyast.MatchClass:
			m.ClassPatterns = append(m.ClassPatterns, n)
		}
	}
	if m.noteOtherWords(); m.mayHaveSuspectCalls() {
		m.Release()
		return nil
	}
	return m
}
