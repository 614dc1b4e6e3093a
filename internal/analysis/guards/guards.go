// Package guards finds where a program allows for a name, a module or a parameter being absent.
package guards

import (
	"cmp"
	"slices"
	"sort"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/analysis"
	"github.com/astgate/astgate/internal/analysis/uses"
	"github.com/astgate/astgate/internal/python/sema"
)

// Guards holds the guarded code of one program.
type Guards struct {
	*analysis.Pass
	// spans holds, in order and apart, the code that is guarded for a path or for one of the classes below.
	spans map[string][]pyast.Span
}

// What code can be guarded for, besides one path.
const (
	AnyAttribute = "any attribute"
	AnyModule    = "any module"
	AnyPackage   = "any package outside the standard library"
	AnyName      = "any name"
	AnyCall      = "any call"
)

// alwaysKept is how many paths are guarded even past the budget, so that the first findings are right.
const alwaysKept = 10_000

// Of finds the guards. Call it through [analysis.Shared], and only once something is missing.
func Of(p *analysis.Pass) *Guards {
	g := &Guards{Pass: p, spans: map[string][]pyast.Span{}}
	g.addHandlers()
	g.addVersionTests()
	g.addProbes()
	for _, attribute := range p.Stored {
		g.addFor(p.Resolve(attribute.Value), string(attribute.Attr), g.everywhere())
	}
	for key, spans := range g.spans {
		g.spans[key] = mergeSpans(spans)
	}
	return g
}

// Covers reports whether a node is guarded for any of the keys.
func (g *Guards) Covers(node ast.Ast, keys ...string) bool {
	at := g.File.Span(node).Start
	return slices.ContainsFunc(keys, func(key string) bool {
		spans := g.spans[key]
		i := sort.Search(len(spans), func(i int) bool { return spans[i].End > at })
		return i < len(spans) && spans[i].Start <= at
	})
}

func mergeSpans(spans []pyast.Span) []pyast.Span {
	slices.SortFunc(spans, func(a, b pyast.Span) int { return cmp.Compare(a.Start, b.Start) })
	merged := spans[:1]
	for _, span := range spans[1:] {
		if last := &merged[len(merged)-1]; span.Start <= last.End {
			last.End = max(last.End, span.End)
		} else {
			merged = append(merged, span)
		}
	}
	return merged
}

func (g *Guards) everywhere() pyast.Span { return pyast.Span{End: int32(len(g.File.Source))} }

func (g *Guards) spanOf(block []ast.Stmt) pyast.Span {
	if len(block) == 0 {
		return pyast.Span{}
	}
	return pyast.Span{Start: g.File.Span(block[0]).Start, End: g.File.Span(block[len(block)-1]).End}
}

func (g *Guards) add(span pyast.Span, keys ...string) {
	for _, key := range keys {
		g.spans[key] = append(g.spans[key], span)
	}
}

func (g *Guards) addFor(owners sema.Values, name string, spans ...pyast.Span) {
	for _, owner := range owners {
		for _, span := range spans {
			const bytesPerPath = 150
			if owner.IsNamed() && (g.Hold(bytesPerPath) || len(g.spans) < alwaysKept) {
				g.add(span, owner.Name+"."+name)
			}
		}
	}
}

// addHandlers guards the body of a try, or of `with suppress(…)` and its kin. Of a try's fallback
// and its else, it guards the one that will not run, such as a fallback for Python 2.
func (g *Guards) addHandlers() {
	absences := analysis.Shared(g.Pass, uses.Of).Absences()
	doubts := g.doubtfulImports()
	for _, try := range g.Tries {
		body := g.spanOf(try.Body)
		for _, handler := range try.Handlers {
			g.addCatching(body, handler.ExprType)
			if isLoneName(try.Body) {
				g.add(body, AnyName)
			}
			if holdsAny(body, absences) {
				g.addCatching(g.spanOf(try.Orelse), handler.ExprType)
			} else if !holdsAny(body, doubts) {
				g.addCatching(g.spanOf(handler.Body), handler.ExprType)
			}
		}
	}
	for _, item := range g.WithItems {
		if call, ok := item.ContextExpr.(*ast.Call); ok {
			for _, argument := range call.Args {
				g.addCatching(g.File.Span(g.Parent(item)), argument)
			}
		}
	}
}

// isLoneName reports whether a block only reads one name, which is to test for it whatever is caught.
func isLoneName(block []ast.Stmt) bool {
	switch n := block[0].(type) {
	case *ast.ExprStmt:
		return len(block) == 1 && sema.Is[*ast.Name](n.Value)
	case *ast.Assign:
		return len(block) == 1 && sema.Is[*ast.Name](n.Value)
	}
	return false
}

// doubtfulImports lists, in order, the offsets of the imports that may or may not succeed.
func (g *Guards) doubtfulImports() []int32 {
	var offsets []int32
	for _, use := range analysis.Shared(g.Pass, uses.ImportsOf) {
		if !g.Codebase.Library.HasSitePackages() && !sema.StartsAtModule(use.Module) {
			offsets = append(offsets, g.File.Span(use.Node).Start)
		}
	}
	slices.Sort(offsets)
	return offsets
}

func holdsAny(span pyast.Span, sortedOffsets []int32) bool {
	next, _ := slices.BinarySearch(sortedOffsets, span.Start)
	return next < len(sortedOffsets) && sortedOffsets[next] < span.End
}

// addCatching guards code whose exceptions are caught. A catch-all is a usual way to make an
// import optional, but around other code it is no sign that a name was expected to be missing.
func (g *Guards) addCatching(span pyast.Span, exceptions ast.Expr) {
	const mostCaught = 64 // many handlers may share one long tuple
	caught := slices.Clone(g.Resolve(exceptions))
	for _, value := range caught {
		elements := sema.Elements(value.Node)
		for _, element := range elements[:min(len(elements), mostCaught)] {
			caught = append(caught, g.Resolve(element)...)
		}
	}
	if caught.MayBe("builtins.ImportError", "builtins.ModuleNotFoundError") {
		g.add(span, AnyModule, AnyAttribute)
	}
	if caught.MayBe("builtins.AttributeError") {
		g.add(span, AnyAttribute)
	}
	if caught.MayBe("builtins.NameError", "builtins.UnboundLocalError") {
		g.add(span, AnyName)
	}
	if caught.MayBe("builtins.TypeError") {
		g.add(span, AnyCall)
	}
	if exceptions == nil || caught.MayBe("builtins.Exception", "builtins.BaseException") {
		g.add(span, AnyModule)
	}
}

// addVersionTests guards code that may be meant for a Python, or a platform, that is not known here.
func (g *Guards) addVersionTests() {
	for _, branch := range g.Ifs {
		if sema.Is[*ast.NameConstant](branch.Test) && g.Value(branch.Test).Surely(false) {
			g.add(g.spanOf(branch.Body), AnyName)
		}
		for node := range g.Within(branch.Test, nil) {
			switch node.(type) {
			case *ast.Name, *ast.Attribute:
				values := g.Resolve(node.(ast.Expr))
				if values.MayBe("sys.version_info", "sys.hexversion", "sys.version", "*.PY2", "*.PY3") || isVersionFlag(node) {
					g.add(g.File.Span(branch), AnyModule, AnyAttribute, AnyName, AnyCall)
				}
				if values.MayBe("typing.TYPE_CHECKING") && node == branch.Test {
					g.add(g.spanOf(branch.Body), AnyName)
				}
				if values.MayBe("sys.platform", "os.name", "platform.system", "typing.TYPE_CHECKING") {
					g.add(g.File.Span(branch), AnyPackage)
				}
			}
		}
	}
}

func isVersionFlag(node ast.Ast) bool {
	name, ok := node.(*ast.Name)
	return ok && (name.Id == "PY2" || name.Id == "PY3")
}
