package escape

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/internal/analysis"
	"github.com/astgate/astgate/internal/analysis/uses"
	"github.com/astgate/astgate/internal/base/dotted"
	"github.com/astgate/astgate/internal/catalog"
	"github.com/astgate/astgate/internal/python/sema"
	"github.com/astgate/astgate/internal/python/stdlib"
)

var indirectImport = &analysis.Rule{
	ID: "indirect-import", Group: "escape",
	Summary: "A standard module outside the allowlist, used without importing it.",
	Details: "It fires on a module reached through an allowed one (`random._os`, `from json import codecs`, " +
		"`sys.modules[\"os\"]`), on the rest of a package when only a submodule is allowed (`os.remove` after " +
		"`import os.path`), and on `os`, `sys`, `subprocess`, `shutil` or `socket` used with no import at all. " +
		"It also fires on a function that does such a module's work: `breakpoint()`, which is `pdb`, and the helpers inside allowed " +
		"modules that run a program or code, or fetch a module by name (`uuid._get_command_stdout`, `ForwardRef._evaluate`). " +
		"It leaves alone what is allowed anyway, and an allowed package's own submodules.",
	Why: "Modules keep what they import as attributes, so an allowlist that looks only at import statements is easy to walk round.",
	Bad: `import random

token = random._os.urandom(16).hex()
`,
	Good: `import secrets

token = secrets.token_hex(16)
`,
	Fix:   "Do without the module, or import it openly and allow it with --allow.",
	CWE:   []int{829},
	Check: checkIndirectImport,
}

// oftenPreloaded names the modules with power that a host is likely to have put in the snippet's globals.
var oftenPreloaded = []string{"os", "sys", "subprocess", "shutil", "socket"}

type indirectImports struct{ *uses.Uses }

func checkIndirectImport(p *analysis.Pass) {
	c := indirectImports{analysis.Shared(p, uses.Of)}
	c.checkDoorways()
	for _, a := range c.Notable {
		c.checkAccess(a)
	}
	for _, lookup := range p.Lookups() {
		c.checkFetch(lookup)
	}
	var parents, stars []string
	for _, use := range analysis.Shared(p, uses.ImportsOf) {
		if !p.Allows(use.Module) {
			continue
		}
		c.checkNames(use)
		if top := sema.TopLevel(use.Module); top != use.Module && stdlib.IsModule(top) && !slices.Contains(parents, top) {
			parents = append(parents, top)
		}
		if _, isStandard := stdlib.Module(use.Module); isStandard && len(use.Names) == 1 && use.Names[0].Name == "*" && !slices.Contains(stars, use.Module) {
			stars = append(stars, use.Module)
		}
	}
	modules := oftenPreloaded
	if len(parents) > 0 {
		modules = slices.Concat(parents, modules)
	}
	reads := p.Reads
	if len(stars) == 0 {
		reads = p.ReadsNamed(modules...)
	}
	for _, name := range reads {
		if !c.checkStarred(name, stars) && slices.Contains(modules, string(name.Id)) {
			c.checkName(name, parents)
		}
	}
}

// checkDoorways covers the functions that do a barred module's work for their caller, as breakpoint does pdb's.
func (c indirectImports) checkDoorways() {
	for _, use := range c.Mentions(catalog.Is, "doorway") {
		switch module := use.Fact.Text; {
		case c.Resolve(use.Expr).Only(sema.Unknown) && c.defines(use.Path): // a guess by name, at the program's own method
		case module == "":
			c.Report(use.Expr, "%s", strings.Replace(use.Fact.Message, "{call}", use.Path, 1)).Fix = "Write the code out instead of running text."
		case !c.usable(module):
			c.reportThrough(use.Expr, module, use.Path)
		}
	}
}

type functionNames map[string]bool

func (c indirectImports) defines(name string) bool {
	return analysis.Shared(c.Pass, func(p *analysis.Pass) functionNames {
		names := functionNames{}
		for _, def := range p.Functions {
			names[string(def.Name)] = true
		}
		return names
	})[name]
}

// usable reports whether a module is allowed, or is inside a package that is.
func (c indirectImports) usable(module string) bool {
	for ; module != ""; module, _ = dotted.Split(module) {
		if c.Allows(module) {
			return true
		}
	}
	return false
}

// barred reports whether a module is a standard one that may not be used.
func (c indirectImports) barred(module string) bool {
	return module != "" && !c.usable(module) && stdlib.IsModule(sema.TopLevel(module))
}

func (c indirectImports) checkAccess(a uses.Access) {
	for i, owner := range a.Owners {
		if owner.Kind != sema.External || i == 0 && a.Absent {
			continue
		}
		if found := c.Member(owner.Name, a.Name); c.barred(found.Module) && c.usable(found.Home) {
			if module, _ := c.inward(a.Node, found.Module, c.usable); module != "" {
				c.reportThrough(a.Node, module, found.Home)
			}
			return
		}
	}
}

func (c indirectImports) checkNames(use uses.Import) {
	if len(use.Names) == 0 {
		return
	}
	source, _ := c.Codebase.Library.Import(use.Module)
	for _, alias := range use.Names {
		if module := c.Codebase.Library.Member(source, string(alias.Name)).Module; c.barred(module) {
			c.reportThrough(alias, module, use.Module)
		}
	}
}

// checkFetch covers sys.modules["os"], globals()["os"], and __import__("os.path"), which gives os.
func (c indirectImports) checkFetch(lookup sema.Lookup) {
	if lookup.Imports && !slices.ContainsFunc(c.Resolve(lookup.Name).Texts(), c.Allows) ||
		!lookup.Imports && lookup.Owner.MayBe("sys.modules") && !c.usable("sys") {
		return // import-allowlist has it
	}
	if !lookup.Owner.MayBe("sys.modules", "__main__.__dict__", "builtins.locals()") {
		return
	}
	for _, value := range c.Resolve(lookup.Node) {
		if _, isModule := stdlib.Module(value.Name); isModule && value.Kind == sema.External && value.Name != "builtins" {
			if c.checkOpenUse(lookup.Node, value.Name, "is fetched by name") {
				return
			}
		}
	}
}

// checkStarred reports a name that a star import of one of the modules binds to a barred module.
func (c indirectImports) checkStarred(name *ast.Name, stars []string) bool {
	id := string(name.Id)
	for _, star := range stars {
		if module := c.Member(star, id).Module; c.barred(module) && c.Variable(name) == nil {
			if exported, known := stdlib.StarExports(star, id); exported || !known {
				c.reportThrough(name, module, star)
				return true
			}
		}
	}
	return false
}

// checkName covers a module that has no import of its own. parents are the packages that an allowed `import a.b` binds.
func (c indirectImports) checkName(name *ast.Name, parents []string) {
	id := string(name.Id)
	for _, value := range c.Resolve(name) {
		switch {
		case value.Kind != sema.External || value.Name != id:
		case !value.Unimported && slices.Contains(parents, id):
			c.checkOpenUse(name, id, "comes along with the import of an allowed submodule")
			return
		case filepath.Base(c.Path) == "__init__.py" && c.HasImport("."+id): // the package's own submodule
		case value.Unimported && slices.Contains(oftenPreloaded, id) && !c.takesForeignAttribute(name):
			c.checkOpenUse(name, id, "is used with no import")
			return
		}
	}
}

// takesForeignAttribute tells a variable that is named like a module, as in socket.send(data), from the module.
func (c indirectImports) takesForeignAttribute(name *ast.Name) bool {
	attribute, ok := c.Parent(name).(*ast.Attribute)
	return ok && attribute.Ctx == ast.Load && !c.Member(string(name.Id), string(attribute.Attr)).Exists
}

// checkOpenUse reports e, which gives a module, unless that is usable or is imported for import-allowlist to see.
func (c indirectImports) checkOpenUse(e ast.Expr, module, how string) bool {
	module, end := c.inward(e, module, func(module string) bool { return c.usable(module) || c.HasImport(module) })
	if module != "" {
		c.Report(end, "Indirect import: %s %s", module, how).Fix = indirectImportFix(module)
	}
	return module != ""
}

// inward follows e, which gives a module, into the submodules that are taken from it on the spot. It returns
// the innermost one and the expression that uses it, or "" if one on the way is accepted.
func (c indirectImports) inward(e ast.Ast, module string, accepted func(string) bool) (string, ast.Ast) {
	for !accepted(module) {
		outer, name := c.takenFrom(e)
		if outer == nil {
			return module, e
		}
		inner := c.Member(module, name).Module
		if !strings.HasPrefix(inner, module+".") {
			return module, outer
		}
		e, module = outer, inner
	}
	return "", nil
}

// takenFrom returns the expression around e that takes one of its attributes, and the attribute's name.
func (c indirectImports) takenFrom(e ast.Ast) (ast.Expr, string) {
	switch outer := c.Parent(e).(type) {
	case *ast.Attribute:
		return outer, string(outer.Attr)
	case *ast.Call:
		if len(outer.Args) == 2 && outer.Args[0] == e && c.Resolve(outer.Func).MayBe("builtins.getattr") {
			if names := c.Resolve(outer.Args[1]); len(names) == 1 && names.Only(sema.Text) {
				return outer, names[0].Name
			}
		}
	}
	return nil, ""
}

func (c indirectImports) reportThrough(node ast.Ast, module, through string) {
	c.Report(node, "Indirect import: %s is reached through %s", module, through).Fix = indirectImportFix(module)
}

func indirectImportFix(module string) string {
	return "Do without " + module + ", or import it openly and allow it with --allow " + module + "."
}
