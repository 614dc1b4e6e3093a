package defect

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/analysis"
	"github.com/astgate/astgate/internal/analysis/guards"
	"github.com/astgate/astgate/internal/python/library"
	"github.com/astgate/astgate/internal/python/sema"
)

// doubts sorts the reads that may find no value, for undefined-name and unbound-local.
type doubts struct {
	*analysis.Pass
	// undefined are reads of names that nothing binds, and unsure those of variables that may not be bound yet.
	undefined, unsure []sema.Doubt

	around *surroundings
}

func findDoubts(p *analysis.Pass) *doubts {
	d := &doubts{Pass: p}
	if p.Fragment || strings.HasSuffix(p.Path, ".pyi") {
		return d
	}
	for doubt := range p.Doubts() {
		switch v := doubt.Variable; {
		case v != nil && v.MadeElsewhere():
		case v == nil || len(v.Bindings) == 0 || doubt.Deferred && len(v.Bindings) == 1 && !p.Makes(v.Bindings[0]):
			d.undefined = append(d.undefined, doubt)
		case !doubt.Deferred:
			d.unsure = append(d.unsure, doubt)
		}
	}
	return d
}

// mayComeFromOutside reports whether a global that the program does not bind could be there all the same.
func (d *doubts) mayComeFromOutside(name string) bool {
	if d.Globals.Has(name) || d.Interactive && isInteractiveName(name) {
		return true
	}
	if d.around == nil {
		d.around = findSurroundings(d.Pass)
	}
	return d.around.open || d.around.names[name] || d.Types().Library.StarMayBind(name)
}

// isInteractiveName knows what IPython and the hosted notebooks provide: _, _3 and _i3 are its history.
func isInteractiveName(name string) bool {
	switch name {
	case "display", "get_ipython", "In", "Out", "_oh", "_ih", "_dh", "_exit_code", "__IPYTHON__",
		"spark", "sc", "sqlContext", "dbutils", "displayHTML", "mssparkutils", "notebookutils":
		return true
	}
	return name[0] == '_' && strings.Trim(name, "_i0123456789") == ""
}

// surroundings holds the global names that a program expects from elsewhere, or makes by other means than binding them.
type surroundings struct {
	names map[string]bool
	// open says that there may be any.
	open bool
}

var namespaceCalls = sema.Table{"builtins.globals", "builtins.locals", "builtins.vars", "builtins.dir"}

func findSurroundings(p *analysis.Pass) *surroundings {
	s := &surroundings{names: map[string]bool{}, open: library.WritesGlobals(p.Module)}
	for i, callees := range p.Callees() {
		call := p.Calls[i]
		switch {
		case callees.MayBe("builtins.exec"):
			s.open = s.open || len(call.Args) == 1 && len(call.Keywords) == 0
		case callees.MayBe("gettext.install", "gettext.translation().install"):
			s.names["_"] = true
		case callees.MayBe("builtins.setattr"):
			s.open = s.open || p.Resolve(sema.Argument(call, 0)).MayBe("builtins")
		case callees.MayBe(namespaceCalls...):
			if test, ok := p.Parent(call).(*ast.Compare); ok {
				s.names[analysis.LiteralText(test.Left)] = true
			}
		}
	}
	for _, attribute := range p.Stored {
		if p.Resolve(attribute.Value).MayBe("builtins", "__main__") {
			s.names[string(attribute.Attr)] = true
		}
	}
	return s
}

// isExcused reports whether a read is never evaluated, or stands where its failure is expected.
func (d *doubts) isExcused(name *ast.Name) bool {
	return analysis.Shared(d.Pass, findUnevaluated).holds(d.File.Span(name).Start) || d.isGuarded(name)
}

func (d *doubts) isGuarded(name *ast.Name) bool {
	guarded := analysis.Shared(d.Pass, guards.Of)
	// To try one of IPython's names is to ask whether it is there, as an optional import does.
	return guarded.Covers(name, guards.AnyName) || isInteractiveName(string(name.Id)) && guarded.Covers(name, guards.AnyModule)
}

// unevaluated holds, in order, the annotations and type expressions that running the program does not evaluate.
type unevaluated []pyast.Span

func findUnevaluated(p *analysis.Pass) unevaluated {
	var spans unevaluated
	add := func(e ast.Expr) {
		if e != nil {
			spans = append(spans, p.File.Span(e))
		}
	}
	postponed := slices.ContainsFunc(p.Imports, postponesAnnotations)
	for id := range p.File.Len() {
		switch n := p.File.Node(id).(type) {
		case *pyast.AnnAssign:
			if postponed || p.ScopeOf(n).Kind == sema.FunctionScope {
				add(n.Annotation)
			}
		case *ast.Arg:
			if postponed {
				add(n.Annotation)
			}
		case *ast.FunctionDef:
			if postponed {
				add(n.Returns)
			}
		case *pyast.TypeAlias:
			add(n.Value)
		case *pyast.TypeParam:
			add(n.Bound)
			add(n.Default)
		}
	}
	slices.SortFunc(spans, func(a, b pyast.Span) int { return cmp.Compare(a.Start, b.Start) })
	return spans
}

func postponesAnnotations(statement ast.Stmt) bool {
	from, ok := statement.(*ast.ImportFrom)
	return ok && from.Module == "__future__" && slices.ContainsFunc(from.Names, func(a *ast.Alias) bool { return a.Name == "annotations" })
}

func (u unevaluated) holds(offset int32) bool {
	i := sort.Search(len(u), func(i int) bool { return u[i].End > offset })
	return i < len(u) && u[i].Start <= offset
}
