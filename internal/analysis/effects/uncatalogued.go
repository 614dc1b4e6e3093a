package effects

import (
	"slices"
	"strings"

	"github.com/astgate/astgate/internal/analysis"
	"github.com/astgate/astgate/internal/analysis/uses"
	"github.com/astgate/astgate/internal/catalog"
	"github.com/astgate/astgate/internal/policy/limit"
	"github.com/astgate/astgate/internal/python/sema"
	"github.com/astgate/astgate/internal/python/stdlib"
)

// Uncatalogued lists the imports whose effects are not known, each under its top-level name. A relative one keeps its dots.
func Uncatalogued(p *analysis.Pass) (imports []uses.Import) {
	for _, use := range analysis.Shared(p, uses.ImportsOf) {
		if !isCatalogued(p, use) {
			const bytesPerImport = 128
			if !p.Hold(bytesPerImport) && len(imports) >= mostModules {
				break
			}
			name := strings.TrimLeft(use.Module, ".")
			use.Module = use.Module[:len(use.Module)-len(name)] + sema.TopLevel(name)
			imports = append(imports, use)
		}
	}
	return imports
}

func isCatalogued(p *analysis.Pass, use uses.Import) bool {
	isKnown := func(module string) bool {
		return stdlib.IsModule(sema.TopLevel(module)) || catalog.IsComplete(module) || isBrought(p, module)
	}
	if isKnown(use.Module) {
		return true
	}
	// `from google.cloud import storage` names the module that matters after the word import.
	for _, alias := range use.Names {
		if !isKnown(strings.TrimSuffix(use.Module, ".") + "." + string(alias.Name)) {
			return false
		}
	}
	return len(use.Names) > 0
}

// isBrought finds the answer's own files, whose effects are listed with the rest.
func isBrought(p *analysis.Pass, module string) bool {
	name := strings.TrimLeft(module, ".")
	if p.Brought.Has(name) {
		return true
	}
	ending := "." + name
	return name != module && p.Budget.Spend(limit.NameSteps, len(p.Brought)) &&
		slices.ContainsFunc(p.Brought, func(sibling string) bool { return strings.HasSuffix(sibling, ending) })
}
