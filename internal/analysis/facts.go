package analysis

import (
	"slices"
	"strings"

	"github.com/astgate/astgate/internal/catalog"
	"github.com/astgate/astgate/internal/python/invocation"
	"github.com/astgate/astgate/internal/python/sema"
	"github.com/astgate/astgate/internal/python/stdlib"
)

// FactsOf returns what the catalog says of a value. A method of an object whose type is not known is guessed at
// by its name and by what the program imports.
func (p *Pass) FactsOf(v *sema.Value) catalog.Facts {
	if v.Kind != sema.External && v.Kind != sema.Unknown || v.Name == "" {
		return nil
	}
	last := len(v.Name) - 1
	known := &p.recentFacts[(last+3*int(v.Name[last])+5*int(v.Name[last*3/4]))%len(p.recentFacts)]
	if known.name != v.Name || known.kind != v.Kind || known.unimported != v.Unimported {
		*known = knownFacts{v.Name, v.Kind, v.Unimported, p.findFacts(v)}
	}
	return known.facts
}

// knownFacts is an answer of [Pass.FactsOf]. A program calls the same few functions again and again.
type knownFacts struct {
	name       string
	kind       sema.Kind
	unimported bool
	facts      catalog.Facts
}

func (p *Pass) findFacts(v *sema.Value) catalog.Facts {
	entry := invocation.Entry(v)
	facts := entry.Facts
	switch {
	case v.Kind == sema.Unknown:
	case !entry.Typed && isUntypedMethod(v, entry.Path):
		for _, fact := range catalog.Method(v.LastName()).Facts {
			if !slices.Contains(facts, fact) {
				facts = append(slices.Clip(facts), fact)
			}
		}
	default:
		return facts
	}
	return catalog.Guesses(facts, v.LastName(), p.libraries())
}

// isUntypedMethod tells a method of some result, or of an object from elsewhere, from a function of a module.
func isUntypedMethod(v *sema.Value, path string) bool {
	if invocation.IsMethodPath(path) {
		return true
	}
	dots, top := strings.Count(path, "."), sema.TopLevel(path)
	return (dots > 1 || dots == 1 && v.Unimported) && catalog.LibraryOf(top) == nil && !stdlib.IsModule(top)
}

type importedLibraries []*catalog.Library

// libraries lists the catalog's files for what the program imports.
func (p *Pass) libraries() importedLibraries {
	if p.imported == nil {
		p.imported = make(importedLibraries, 0, 4)
		for _, name := range p.ImportedPackages() {
			if library := catalog.LibraryOf(name); library != nil && !slices.Contains(p.imported, library) {
				p.imported = append(p.imported, library)
			}
		}
	}
	return p.imported
}
