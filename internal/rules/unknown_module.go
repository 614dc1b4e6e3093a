package rules

import (
	"strings"

	"github.com/astgate/astgate/internal/library"
	"github.com/astgate/astgate/internal/sema"
	"github.com/astgate/astgate/internal/stdlib"
	"github.com/astgate/astgate/internal/suggest"
)

var unknownModule = &Rule{
	ID: "unknown-module", Group: "api",
	Summary: "An import of a module that does not exist.",
	Details: "It always judges the submodules of standard packages. With `--site-packages` it judges every import, " +
		"against those folders, `--project` and the standard library. An import inside a `try` that catches its " +
		"failure, or under a test of the version or the platform, is left alone.",
	Why: "The import fails. Worse, anybody can register an invented package name and wait for it to be installed.",
	Bad: `from concurrent.pools import ThreadPoolExecutor
`,
	Good: `from concurrent.futures import ThreadPoolExecutor
`,
	Fix:   "Look the module up in the package's documentation, and import one that exists.",
	CWE:   []int{1357},
	check: checkUnknownModule,
}

const unknownPackageFix = "Do not install it on trust: anybody can register an invented name. " +
	"Use an installed package, or give the folder that holds this one with --project or --site-packages."

func checkUnknownModule(p *Pass) {
	uses, modules := shared(p, usesOfLibrary), p.Codebase.library
	for _, use := range shared(p, importsOf) {
		module, ok := uses.absolute(use.module)
		isStandard := stdlib.IsModule(sema.TopLevel(module))
		if !ok || !isStandard && !modules.HasSitePackages() {
			continue
		}
		_, missing := modules.Import(module)
		if missing == "" {
			continue
		}
		if guards := shared(p, findAPIGuards); guards.covers(use.node, anyModule, missing) || !isStandard && guards.covers(use.node, anyPackage) {
			continue
		}
		reportUnknownModule(uses, use, missing)
	}
}

func reportUnknownModule(uses *libraryUses, use importUse, missing string) {
	parent, name := library.SplitLast(missing)
	var finding *Finding
	switch {
	case parent == "":
		finding = uses.report(use.node, "Unknown module: %s is not standard, installed or in the project", name)
		finding.Fix = unknownPackageFix
	case uses.member(parent, name).IsNamespace():
		finding = uses.report(use.node, "Unknown module: %s is an attribute of %s, not a submodule", name, parent)
		finding.Fix = "Write `from " + parent + " import " + name + "`."
		return
	default:
		finding = uses.report(use.node, "Unknown module: %s has no submodule %s", parent, name)
	}
	if !uses.maySearch() {
		return
	}
	if nearest, ok := suggest.Nearest(name, uses.Codebase.library.Submodules(parent)); ok {
		finding.Message += "; did you mean " + strings.TrimSuffix(missing, name) + nearest + "?"
	}
}
