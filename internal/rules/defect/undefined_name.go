package defect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/internal/analysis"
	"github.com/astgate/astgate/internal/analysis/uses"
	"github.com/astgate/astgate/internal/base/dotted"
	"github.com/astgate/astgate/internal/catalog"
	"github.com/astgate/astgate/internal/python/sema"
	"github.com/astgate/astgate/internal/python/stdlib"
)

var undefinedName = &analysis.Rule{
	ID: "undefined-name", Group: "defect", Raised: true,
	Summary: "A name that nothing binds: a missing import, or a slip.",
	Details: "It stands on the first use of each name, and its fix gives the import line or the nearest name. It leaves alone " +
		"builtins, `--globals`, IPython's names in a notebook, an annotation that is never evaluated, and a name under " +
		"`except NameError`. It says nothing of a fragment, of a module that writes its own globals, or of a name that a " +
		"star import may bind.",
	Why: "Python raises NameError when the line runs, which may be long after the program has started to change things.",
	Bad: `def line_count(name):
    return len(Path(name).read_text().splitlines())
`,
	Good: `from pathlib import Path

def line_count(name):
    return len(Path(name).read_text().splitlines())
`,
	Fix:   "Define it before this line, or pass it in as a parameter.",
	CWE:   []int{457},
	Check: checkUndefinedName,
}

func checkUndefinedName(p *analysis.Pass) {
	d := analysis.Shared(p, findDoubts)
	if len(d.undefined) == 0 {
		return
	}
	// A name that is guarded in one place may be known to exist in the others.
	settled := map[ast.Identifier]bool{}
	var reads []*ast.Name
	for _, doubt := range d.undefined {
		name := doubt.Name
		switch {
		case settled[name.Id]:
		case isImplicit(p, name):
		case d.mayComeFromOutside(string(name.Id)), d.isGuarded(name):
			settled[name.Id] = true
		case !d.isExcused(name):
			reads = append(reads, name)
		}
	}
	slices.SortFunc(reads, func(a, b *ast.Name) int { return cmp.Compare(p.File.Span(a).Start, p.File.Span(b).Start) })
	for _, name := range reads {
		if !settled[name.Id] {
			settled[name.Id] = true
			reportUndefined(p, name)
		}
	}
}

// isImplicit knows the names that Python binds in a class, in a method, or in some modules.
func isImplicit(p *analysis.Pass, name *ast.Name) bool {
	switch name.Id {
	case "__path__", "__cached__", "__annotations__", "__annotate__":
		return true
	case "__module__", "__qualname__", "__firstlineno__":
		return p.ScopeOf(name).Kind == sema.ClassScope
	case "__class__":
		return enclosingClass(p.ScopeOf(name)) != nil
	}
	return false
}

func enclosingClass(scope *sema.Scope) *sema.Scope {
	for scope != nil && scope.Kind != sema.ClassScope {
		scope = scope.Parent
	}
	return scope
}

func reportUndefined(p *analysis.Pass, name *ast.Name) {
	finding := p.Report(name, "Undefined name: %s", name.Id)
	if !analysis.Shared(p, uses.Of).MaySearch() {
		return
	}
	id, scope := string(name.Id), p.ScopeOf(name)
	if class := enclosingClass(scope); class != nil && class.Find(id) != nil {
		owner := class.Node.(*ast.ClassDef).Name
		finding.Fix = fmt.Sprintf("%s belongs to class %s: write self.%s or %s.%s.", id, owner, id, owner, id)
		return
	}
	// A name that is neither called nor has attributes is more likely a variable: `date` for `data`.
	isPlain := !sema.Is[*ast.Attribute](p.Parent(name)) && !isCalled(p, name) && id == strings.ToLower(id)
	path, ok := usualPath(p, name)
	if !ok && !isPlain {
		path, ok = pathAmongImports(p, id)
	}
	var nearest string
	var isNear bool
	if !ok || isPlain {
		nearest, isNear = nearestName(p, name)
	}
	switch {
	case ok && !isNear:
		finding.Fix = "Add `" + importLine(path, id) + "`."
	case isNear:
		finding.Message += "; did you mean " + nearest + "?"
		finding.Fix = "Use " + nearest + ", if that is what was meant."
	case isInteractiveName(id):
		finding.Fix = "Only a notebook provides it: define or import it, or run the code in one."
	case !isPlain && len(id) > 2 && (id != strings.ToLower(id) || isCalled(p, name)):
		if module, ok := stdlib.Exporter(id); ok {
			finding.Fix = "Define or import it. If the standard library's is meant, add `from " + module + " import " + id + "`."
		}
	}
}

func isCalled(p *analysis.Pass, e ast.Expr) bool {
	call, ok := p.Parent(e).(*ast.Call)
	return ok && call.Func == e
}

// usualPath tells a module from its namesake inside it by the use: datetime.now() and glob("*") mean the latter.
func usualPath(p *analysis.Pass, name *ast.Name) (path string, ok bool) {
	id, known := string(name.Id), p.Types().Library
	if path = id; !stdlib.IsModule(id) {
		if path, ok = catalog.Conventional(id); path != id {
			return path, ok
		}
	}
	inner := id + "." + id
	if isCalled(p, name) {
		return inner, known.Follow(inner).IsKnown() || !stdlib.IsModule(id)
	}
	if use, ok := p.Parent(name).(*ast.Attribute); ok && !known.Follow(id+"."+string(use.Attr)).Exists && known.Follow(inner+"."+string(use.Attr)).IsKnown() {
		return inner, true
	}
	return path, true
}

// pathAmongImports looks for a name in the modules that the program already imports from.
func pathAmongImports(p *analysis.Pass, name string) (path string, ok bool) {
	const mostImports = 64
	used, imports := analysis.Shared(p, uses.Of), analysis.Shared(p, uses.ImportsOf)
	for _, use := range imports[:min(len(imports), mostImports)] {
		if found := used.Member(use.Module, name); found.IsKnown() && (found.Module == "" || found.Module == use.Module+"."+name) {
			return use.Module + "." + name, true
		}
	}
	return "", false
}

func importLine(path, name string) string {
	switch module, last := dotted.Split(path); {
	case path == name:
		return "import " + path
	case last == name:
		return "from " + module + " import " + name
	}
	return "import " + path + " as " + name
}

// foreignNames pairs names from other languages, and from Python 2, with today's.
var foreignNames = [][2]string{
	{"null", "None"}, {"nil", "None"}, {"undefined", "None"}, {"xrange", "range"}, {"raw_input", "input"}, {"unicode", "str"},
	{"basestring", "str"}, {"long", "int"}, {"unichr", "chr"},
}

// nearestName searches the names that are visible from a scope, the innermost first.
func nearestName(p *analysis.Pass, read *ast.Name) (string, bool) {
	const mostCandidates, mostRead = 1000, 20_000
	scope, name := p.ScopeOf(read), string(read.Id)
	if i := slices.IndexFunc(foreignNames, func(pair [2]string) bool { return pair[0] == name }); i >= 0 {
		return foreignNames[i][1], true
	}
	var candidates []string
	left := mostRead
	for outer := scope; outer != nil; outer = outer.Parent {
		if outer == scope || outer.Kind != sema.ClassScope {
			for v := range outer.Variables() {
				if left--; left < 0 || len(candidates) == mostCandidates {
					break
				}
				// In `user = USERS.get(key)`, user has no value yet.
				isLater := outer == scope && len(v.Bindings) > 0 && v.Bindings[0].Order() > p.Order(read)
				if v.Name != name && !isLater {
					candidates = append(candidates, v.Name)
				}
			}
		}
	}
	return analysis.Shared(p, uses.Of).Slip(name, candidates, builtinNames())
}

var builtinNames = sync.OnceValue(func() []string {
	builtins, _ := stdlib.Module("builtins")
	return slices.DeleteFunc(builtins.Names(), func(name string) bool { return name[0] == '_' && !sema.IsBuiltin(name) })
})
