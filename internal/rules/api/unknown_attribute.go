package api

import (
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/internal/analysis"
	"github.com/astgate/astgate/internal/analysis/guards"
	"github.com/astgate/astgate/internal/analysis/uses"
	"github.com/astgate/astgate/internal/python/library"
	"github.com/astgate/astgate/internal/python/sema"
	"github.com/astgate/astgate/internal/python/types"
)

var unknownAttribute = &analysis.Rule{
	ID: "unknown-attribute", Group: "api",
	Summary: "A name that a known module, class or value of certain type does not have.",
	Details: "Known are the standard library, and what `--project` and `--site-packages` hold. A standard name passes if " +
		"any of Python 3.9 to 3.15 has it on any platform. It leaves alone a value that may be of a subclass, an attribute " +
		"that the snippet sets, what is compiled or makes names at run time unless a stub lists them, and code guarded by " +
		"`hasattr`, `except ImportError`, `except AttributeError` or a test of the Python version. On the snippet's own " +
		"classes it is a warning under the default profile.",
	Why: "Models borrow names from other languages and make up ones that sound right. The program fails only when that line runs.",
	Bad: `import json

settings = json.parse('{"debug": false}')
`,
	Good: `import json

settings = json.loads('{"debug": false}')
`,
	Fix:   "Look the name up in the library's documentation, and use one that exists.",
	CWE:   []int{573},
	Check: checkUnknownAttribute,
}

// A snippet may leave out the lines that bind its names, and these could as well be variables as builtin classes.
var mistakableBuiltins = []string{"filter", "map", "object", "property", "range", "slice", "super", "type", "zip"}

type unknownAttributes struct {
	*uses.Uses
	advice map[[2]string]advice
}

func checkUnknownAttribute(p *analysis.Pass) {
	c := unknownAttributes{analysis.Shared(p, uses.Of), map[[2]string]advice{}}
	for _, use := range analysis.Shared(p, uses.ImportsOf) {
		c.checkImport(use)
	}
	for _, a := range c.Notable {
		if c.lacks(a) && c.needsAttribute(a.Node) && !c.isExcused(a) {
			c.reportMissing(a.Node, a.Owners[0].Name, c.At(a.Owners[0].Name).Thing, a.Name)
		}
	}
	c.checkValues()
}

// reportOn makes a finding that rests on the snippet's own definitions a defect, and so raised: a reply often shows only part of a class.
func (c unknownAttributes) reportOn(owner library.Thing, node ast.Ast, format string, args ...any) *analysis.Finding {
	finding := c.Report(node, format, args...)
	finding.Warning = owner.IsOwn() && !c.Raises()
	return finding
}

func (c unknownAttributes) checkImport(use uses.Import) {
	missing, module, source := c.MissingNames(use)
	for _, alias := range missing {
		if name := string(alias.Name); !analysis.Shared(c.Pass, guards.Of).Covers(alias, guards.AnyAttribute, guards.AnyModule, module+"."+name) {
			c.reportMissing(alias, module, source, name)
		}
	}
}

// lacks reports whether the name is missing from everything that its owner may be.
func (c unknownAttributes) lacks(a uses.Access) bool {
	return a.Absent && !slices.ContainsFunc(c.Codebase.Library.Narrow(a.Owners), func(owner sema.Value) bool {
		builtin, isBuiltin := strings.CutPrefix(owner.Name, "builtins.")
		return !types.IsSurelyNamed(owner) || isBuiltin && slices.Contains(mistakableBuiltins, builtin) ||
			owner != a.Owners[0] && c.Member(owner.Name, a.Name).Exists
	})
}

// needsAttribute reports whether an access is sure to fail without the attribute.
func (c unknownAttributes) needsAttribute(e ast.Ast) bool {
	switch n := e.(type) {
	case *ast.Attribute:
		return n.Ctx == ast.Load
	case *ast.Call:
		return len(n.Args) == 2 && c.Resolve(n.Func).MayBe("builtins.getattr") &&
			len(c.Resolve(n.Args[0])) == 1 && len(c.Resolve(n.Args[1])) == 1
	}
	return false
}

// isExcused reports whether the access is guarded, or names a submodule whose import is unknown-module's to judge.
func (c unknownAttributes) isExcused(a uses.Access) bool {
	guarded := analysis.Shared(c.Pass, guards.Of)
	return slices.ContainsFunc(a.Owners, func(owner sema.Value) bool {
		path := owner.Name + "." + a.Name
		return c.HasImport(path) || guarded.Covers(a.Node, guards.AnyAttribute, path, owner.Name+".*")
	})
}

func (c unknownAttributes) reportMissing(node ast.Ast, path string, owner library.Thing, name string) {
	key := [2]string{path, name}
	hint, ok := c.advice[key]
	if !ok && c.MaySearch() {
		hint = c.advise(path, owner, name)
		c.advice[key] = hint
	}
	kind := "class"
	if owner.Module != "" {
		kind = "module"
	}
	finding := c.reportOn(owner, node, "Unknown attribute: %s %s has no %s", kind, analysis.DisplayName(path), name)
	if hint.nearest != "" {
		finding.Message += "; did you mean " + analysis.DisplayName(hint.nearest) + "?"
		finding.Fix = hint.fix
	}
}
