package effect

import (
	"cmp"
	"slices"
	"strings"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/analysis"
	"github.com/astgate/astgate/internal/analysis/effects"
	"github.com/astgate/astgate/internal/catalog/known"
	"github.com/astgate/astgate/internal/input/shell"
	"github.com/astgate/astgate/internal/policy/limit"
	"github.com/astgate/astgate/internal/python/sema"
	"github.com/astgate/astgate/internal/python/stdlib"
)

var unlistedPackage = &analysis.Rule{
	ID: "unlisted-package", Group: "effect", Raised: true,
	Summary: "An install of a package that is not well known, declared by the project, installed or allowed.",
	Details: "It reads `pip`, `uv`, `poetry`, `pipx`, `pdm` and `pipenv` in shell blocks, magics and commands that the program starts, " +
		"and `requirements.txt` blocks (docs/shell.md). It names a known package that is one slip away, and the right name where an " +
		"import name or a standard module was given. A package is allowed if the allowlist names it; `*` vouches for none. " +
		"Options, versions, extras, `-r FILE`, local paths and URLs are left alone. " +
		"It is only ever a warning for an install that prose gives in backticks or that does not parse, for one in a Dockerfile or a " +
		"workflow, and for the dependencies in a `pyproject.toml` block or a `# /// script` header.",
	Why: "Models invent package names, often the same ones, and anybody may register such a name. Installing it runs their code.",
	Bad: `import subprocess

subprocess.run(["pip", "install", "cv2"], check=True)
`,
	Good: `import subprocess

subprocess.run(["pip", "install", "opencv-python"], check=True)
`,
	Fix:   "Use a well-known package. If a person has checked this one, add it to the project's dependencies or to the allowlist.",
	CWE:   []int{829, 1357},
	Check: checkUnlistedPackage,
}

func checkUnlistedPackage(p *analysis.Pass) {
	for _, command := range effects.Commands(p) {
		for _, install := range command.Installs {
			checkInstall(p, p.File.Span(command.At), install)
		}
	}
	for _, install := range p.Dependencies() {
		checkInstall(p, spanOf(install.Span), install)
	}
	if p.Script == nil {
		return
	}
	for _, install := range p.Script.Installs {
		checkInstall(p, spanOf(install.Span), install)
	}
	for _, unread := range p.Script.Unread {
		if unread.Install {
			// It is as likely a sentence about an install.
			finding := p.ReportSpan(spanOf(unread.Span), "An install could not be read, so its packages are not known: %s", unread.Reason)
			finding.Fix, finding.Warning = unreadFix, true
		}
	}
}

func checkInstall(p *analysis.Pass, at pyast.Span, install shell.Install) {
	// A look-up reads through the table of packages, and the search for a better name reads every entry.
	const stepsEach, stepsPerSearch = 2048, 4096
	if !p.Budget.Spend(limit.FlowSteps, stepsEach) {
		return
	}
	if doubt, fix := doubtAbout(p, install.Name); doubt != "" && p.Budget.Spend(limit.FlowSteps, stepsPerSearch) {
		finding := p.ReportSpan(at, "Unlisted package: %s%s", effects.Shown(install.Name), doubt)
		finding.Fix, finding.Warning = cmp.Or(fix, finding.Fix), finding.Warning || install.Advised
	}
}

// doubtAbout says what is wrong with a package's name, if anything, in words that follow the name.
func doubtAbout(p *analysis.Pass, name string) (doubt, fix string) {
	if _, isKnown := known.Imports(name); isKnown || p.InProject().Declares(name) || p.Codebase.Project.HasInstalled(name) {
		return "", ""
	}
	if module := strings.ReplaceAll(strings.ToLower(name), "-", "_"); stdlib.IsModule(sema.TopLevel(module)) {
		return " is a standard module", "Leave it out: " + module + " comes with Python."
	}
	if provider, ok := known.ProviderOfSpelling(name); ok {
		return " is an import name, and its package is " + provider, "Install " + provider + "."
	}
	// Only now: to allow the import of json or cv2 says nothing for a package of that name.
	if isAllowed(p, name) {
		return "", ""
	}
	if near, ok := known.Nearest(name); ok {
		return ", which is one slip from " + near, "Install " + near + ", if that is meant."
	}
	return ", which anybody may have registered", ""
}

// isAllowed reports whether an entry of the allowlist is spelt as the package is, as acme_sdk.* is for acme-sdk.
func isAllowed(p *analysis.Pass, name string) bool {
	name = known.Normalize(name)
	return slices.ContainsFunc(p.Allowlist.Named(), func(module string) bool {
		return known.Normalize(module) == name || known.Normalize(sema.TopLevel(module)) == name
	})
}
