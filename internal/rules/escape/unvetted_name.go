package escape

import (
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/internal/analysis"
	"github.com/astgate/astgate/internal/catalog"
	"github.com/astgate/astgate/internal/python/invocation"
	"github.com/astgate/astgate/internal/python/sema"
	"github.com/astgate/astgate/internal/python/stdlib"
)

var unvettedName = &analysis.Rule{
	ID: "unvetted-name", Group: "escape", Needs: "sealed",
	Summary: "Under the sealed profile, a name that is not known to only compute.",
	Details: "It fires on each use of a builtin or imported name that the catalog has not vetted; on a module used as a value; on an " +
		"attribute that starts with `_`, except on `self`, `cls` or `super()`; and on `getattr`, `setattr` or `attrgetter` with a name " +
		"that is not constant. `__name__`, `__doc__`, the snippet's own names and private attributes, and public methods of values are left alone.",
	Why: "A list of what is forbidden is never complete. Code that nobody looks at may use only what is known to be harmless.",
	Bad: `def column(rows, field):
    return [getattr(row, field) for row in rows]
`,
	Good: `def column(rows, field):
    return [row[field] for row in rows]
`,
	Given: []analysis.File{{Name: "astgate.toml", Text: "profile = \"sealed\"\n"}},
	Fix:   "Use plain computation: public names of the allowed modules, and attributes that are written out.",
	CWE:   []int{184},
	Check: checkUnvettedName,
}

type vetting struct {
	*analysis.Pass
	// private holds the attributes with a leading underscore that the program defines.
	private map[string]bool
}

func checkUnvettedName(p *analysis.Pass) {
	if !p.IsSealed() {
		return
	}
	v := vetting{p, ownPrivateNames(p)}
	for _, name := range p.Reads {
		for _, value := range p.Resolve(name) {
			if v.isForeign(name, value) && v.checkForeign(name, invocation.Entry(&value).Path) {
				break
			}
		}
	}
	for _, attribute := range p.Attributes {
		if !v.isSelf(attribute.Value) {
			v.checkAttribute(attribute, attribute.Value, string(attribute.Attr))
		}
	}
	for _, pattern := range p.ClassPatterns {
		for i, name := range pattern.KwdAttrs {
			v.checkAttribute(pattern.KwdPatterns[i], nil, string(name))
		}
	}
	for _, access := range slices.Concat(p.Matches(catalog.Is, "attribute-getter"), p.Matches(catalog.Is, "by-name")) {
		v.checkByName(access)
	}
}

func ownPrivateNames(p *analysis.Pass) map[string]bool {
	names := map[string]bool{}
	for _, attribute := range p.Stored {
		if !p.Resolve(attribute.Value).Has(sema.External) {
			names[string(attribute.Attr)] = true
		}
	}
	for _, def := range p.Functions {
		names[string(def.Name)] = names[string(def.Name)] || p.Inner(def).Class() != nil
	}
	for _, assignment := range p.Assignments {
		if name, ok := assignment.Target.(*ast.Name); ok && p.ScopeOf(name).Kind == sema.ClassScope {
			names[string(name.Id)] = true
		}
	}
	return names
}

// isForeign reports whether a name brings a value in, and is not just a variable that the program has put it in.
func (v vetting) isForeign(name *ast.Name, value sema.Value) bool {
	id := string(name.Id)
	switch variable := v.Variable(name); {
	case !value.IsNamed(), id == "__name__", id == "__doc__", id == "__class__" && v.ScopeOf(name).Function() != nil:
		return false
	case value.Unimported:
		// The host may have imported it. Outside a fragment, any other name that nothing binds is undefined-name's.
		isLibrary := stdlib.IsModule(id) || v.Fragment && catalog.LibraryOf(sema.TopLevel(invocation.Entry(&value).Path)) != nil
		return variable == nil && (strings.HasPrefix(id, "__") || isLibrary && !v.Globals.Has(id))
	case variable == nil, value.Name == "builtins."+id:
		return true
	default:
		return slices.ContainsFunc(variable.Bindings[:min(len(variable.Bindings), 64)], func(b *sema.Binding) bool { return sema.Is[*ast.Alias](b.Node) })
	}
}

// checkForeign follows the attributes that are taken from a module, and reports unless they lead to a vetted name.
func (v vetting) checkForeign(e ast.Expr, path string) (reported bool) {
	for !catalog.IsVetted(path) {
		_, isStandard := stdlib.Module(path)
		attribute, goesOn := v.Parent(e).(*ast.Attribute)
		switch isModule := isStandard || sema.TopLevel(path) == path && !strings.HasPrefix(path, "__"); {
		case isModule && !goesOn:
			v.Report(e, "Unvetted name: the module %s is used as a value", path)
			return true
		case !isModule:
			v.Report(e, "Unvetted name: %s", analysis.DisplayName(path))
			return true
		case isPlainDunder(string(attribute.Attr)):
			return false
		}
		e, path = attribute, path+"."+string(attribute.Attr)
	}
	// Handed on, a function that fetches by name could be given any.
	if facts := catalog.Lookup(path).Facts; !v.IsCallee(e) && (facts.Has(catalog.Is, "attribute-getter") || facts.Has(catalog.Is, "by-name")) {
		v.Report(e, "Unvetted name: %s is used as a value", analysis.DisplayName(path))
		return true
	}
	return false
}

func isPlainDunder(name string) bool { return name == "__name__" || name == "__doc__" }

func (v vetting) isSelf(e ast.Expr) bool {
	if call, ok := e.(*ast.Call); ok {
		return len(call.Args) == 0 && v.Resolve(call.Func).MayBe("builtins.super") || len(call.Args) == 2 && sema.LastName(call.Func) == "super" && v.isSelf(call.Args[1])
	}
	name, ok := e.(*ast.Name)
	return ok && v.Variable(name) != nil && v.Variable(name).SelfOf() != nil && len(v.Variable(name).Bindings) == 1
}

func (v vetting) checkAttribute(at ast.Ast, owner ast.Expr, name string) {
	switch isSpecial := strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__"); {
	case !strings.HasPrefix(name, "_"), isPlainDunder(name), !isSpecial && v.private[name]:
	case owner != nil && isSpecial && v.Attribute(owner, name).Only(sema.Function) && name != "__call__":
	case owner != nil && slices.ContainsFunc(v.Resolve(owner), isModule): // reported with the module's name
	default:
		v.Report(at, "Unvetted name: the attribute %s", name)
	}
}

func isModule(v sema.Value) bool {
	_, isStandard := stdlib.Module(v.Name)
	return isStandard && v.Kind == sema.External
}

func (v vetting) checkByName(access analysis.Match) {
	names := access.Targets()
	if access.Fact.Variant == "method" {
		names = names[:min(len(names), 1)]
	}
	for _, name := range names {
		if access.Fact.Variant == "each" || !name.IsGiven() || !name.Resolved().Only(sema.Text) {
			v.Report(access.At, "Unvetted name: %s is given a name that is not constant", access.Path())
			return
		}
		for _, text := range name.Resolved().Texts() {
			for part := range strings.SplitSeq(text, ".") {
				if access.Fact.Variant != "owned" || !v.isSelf(access.Argument(0).Expr) {
					v.checkAttribute(access.At, nil, part)
				}
			}
		}
	}
}
