package analysis

import (
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/internal/catalog/known"
	"github.com/astgate/astgate/internal/policy/project"
	"github.com/astgate/astgate/internal/python/sema"
	"github.com/astgate/astgate/internal/python/stdlib"
)

// Allows reports whether this program may import a module.
func (p *Pass) Allows(module string) bool {
	list := p.Allowlist
	return list.Allows(module) || list.Own && p.IsOwn(module) || list.Declared && p.InProject().DeclaresModule(module)
}

// IsOwn reports whether a module is relative, a file of the same answer, or the project's. It is never
// a standard or well-known one: a file called subprocess.py must not admit the real module.
func (p *Pass) IsOwn(module string) bool {
	if strings.HasPrefix(module, ".") {
		return true
	}
	top := sema.TopLevel(module)
	if stdlib.IsModule(top) || known.HasModule(module) {
		return false
	}
	return p.Brought.HasAtOrBelow(top) || p.InProject().Owns(top)
}

// InProject is the project as this program's file sees it.
func (p *Pass) InProject() project.View {
	return Shared(p, func(p *Pass) project.View { return p.Codebase.Project.From(p.Path) })
}

type importedPackages []string

// ImportedPackages lists the top-level names that the program imports.
func (p *Pass) ImportedPackages() []string { return Shared(p, listImportedPackages) }

func listImportedPackages(p *Pass) importedPackages {
	names := make(importedPackages, 0, len(p.Imports))
	for _, statement := range p.Imports {
		switch n := statement.(type) {
		case *ast.Import:
			for _, alias := range n.Names {
				names = append(names, sema.TopLevel(string(alias.Name)))
			}
		case *ast.ImportFrom:
			names = append(names, sema.TopLevel(string(n.Module)))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
