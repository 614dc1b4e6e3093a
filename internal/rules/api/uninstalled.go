package api

import (
	"strings"

	"github.com/astgate/astgate/internal/analysis"
	"github.com/astgate/astgate/internal/analysis/uses"
	"github.com/astgate/astgate/internal/base/dotted"
	"github.com/astgate/astgate/internal/catalog/known"
)

// isNeighbour reports whether a module that no import root holds is the project's all the same, as the file beside a script is.
func isNeighbour(p *analysis.Pass, missing string) bool {
	return p.Allowlist.Own && !strings.Contains(missing, ".") && (p.IsOwn(missing) || p.InProject().Owns(missing))
}

// reportUninstalled deals with a module that is missing only because its package, well known or declared, is not installed.
// It returns false for any other.
func reportUninstalled(p *analysis.Pass, use uses.Import, missing string) bool {
	module := use.Module
	pkg, isKnown := known.Provider(module)
	// In `from google.cloud import storage`, the name says which package is meant.
	if !isKnown && len(use.Names) > 0 {
		module += "." + string(use.Names[0].Name)
		pkg, isKnown = known.Provider(module)
	}
	parent, _ := dotted.Split(missing)
	if ofParent, _ := known.Provider(parent); parent != "" && (!isKnown || ofParent == pkg) {
		return false // the package is there, and has no such submodule
	}
	isDeclared := p.InProject().DeclaresModule(module)
	if !isKnown && !isDeclared {
		return false
	}
	if p.IsToBeInstalled(module) {
		return true
	}
	finding := p.Report(use.Node, "Not installed: the environment lacks %s", missing)
	finding.Warning, finding.Fix = true, "Install it: pip install "+pkg
	if isDeclared {
		finding.Fix = "The project declares it: install the project's dependencies."
	}
	return true
}
