package api

import (
	"slices"
	"strings"

	"github.com/astgate/astgate/internal/analysis"
	"github.com/astgate/astgate/internal/analysis/guards"
	"github.com/astgate/astgate/internal/analysis/uses"
	"github.com/astgate/astgate/internal/base/dotted"
	"github.com/astgate/astgate/internal/python/sema"
)

var unknownModule = &analysis.Rule{
	ID: "unknown-module", Group: "api",
	Summary: "An import of a module that does not exist.",
	Details: "It always judges the submodules of standard packages. With `--site-packages` it judges every import, " +
		"against those folders, `--project` and the standard library. An import inside a `try` that catches its " +
		"failure, or under a test of the version or the platform, is left alone. Under `everyday`, a well-known or declared " +
		"package that the environment lacks is a warning, or nothing if the answer installs it.",
	Why: "The import fails. Worse, anybody can register an invented package name and wait for it to be installed.",
	Bad: `from concurrent.pools import ThreadPoolExecutor
`,
	Good: `from concurrent.futures import ThreadPoolExecutor
`,
	Fix:   "Look the module up in the package's documentation, and import one that exists.",
	CWE:   []int{1357},
	Check: checkUnknownModule,
}

const unknownPackageFix = "Do not install it on trust: anybody can register an invented name. " +
	"Use an installed package, or give the folder that holds this one with --project or --site-packages."

func checkUnknownModule(p *analysis.Pass) {
	used := analysis.Shared(p, uses.Of)
	for _, use := range analysis.Shared(p, uses.ImportsOf) {
		missing := used.MissingModule(use)
		if missing == "" || isNeighbour(p, missing) {
			continue
		}
		guarded := analysis.Shared(p, guards.Of)
		if !guarded.Covers(use.Node, guards.AnyModule, missing) && (sema.StartsAtModule(missing) || !guarded.Covers(use.Node, guards.AnyPackage)) {
			reportUnknownModule(used, use, missing)
		}
	}
}

func reportUnknownModule(used *uses.Uses, use uses.Import, missing string) {
	if used.FoundEnvironment && reportUninstalled(used.Pass, use, missing) {
		return
	}
	modules := used.Codebase.Library
	parent, name := dotted.Split(missing)
	finding := used.Report(use.Node, "Unknown module: %s has no submodule %s", parent, name)
	if parent == "" {
		finding.Message, finding.Fix = "Unknown module: "+name+" is not standard, installed or in the project", unknownPackageFix
	}
	if !used.MaySearch() {
		return
	}
	if slices.Contains(modules.Names(used.At(parent).Thing), name) {
		finding.Fix = name + " is an attribute of " + parent + ": write `from " + parent + " import " + name + "`."
	} else if nearest, ok := used.Nearest(name, modules.Submodules(parent)); ok {
		finding.Message += "; did you mean " + strings.TrimSuffix(missing, name) + nearest + "?"
	}
}
