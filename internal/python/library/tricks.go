package library

import (
	"slices"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/internal/python/sema"
)

// This file notices the ways in which a module makes names, or further modules, at run time.

var namespaceMakers = sema.Table{"builtins.globals", "builtins.vars", "builtins.locals", "builtins.exec"}

// WritesGlobals reports whether a program may bind global names in a way that its text does not show.
func WritesGlobals(m *sema.Module) bool {
	r := reader{Module: m, summary: &summary{}}
	r.readTricks()
	return r.open
}

func (r *reader) readTricks() {
	if r.MayMention("globals", "vars", "locals", "exec") {
		for i, callees := range r.Callees() {
			path, ok := callees.In(namespaceMakers)
			r.open = r.open || ok && r.mayMakeNames(r.Calls[i], path)
		}
	}
	r.makesModules = r.makesModules || r.Global.Find("__path__") != nil
	for _, class := range r.Classes {
		for _, decorator := range class.DecoratorList {
			r.open = r.open || r.Resolve(decorator).MayBe("enum.global_enum")
		}
	}
	for _, attribute := range r.AttributesNamed("modules", "meta_path") {
		r.readImportTrick(attribute)
	}
	for _, name := range r.ReadsNamed("modules", "meta_path", "__path__", "__name__") {
		switch name.Id {
		case "modules", "meta_path":
			r.readImportTrick(name)
		case "__path__":
			_, hasMethodCalled := r.Parent(name).(*ast.Attribute)
			r.makesModules = r.makesModules || hasMethodCalled
		case "__name__":
			if r.handsItselfOver(name) {
				r.open, r.makesModules = true, true
			}
		}
	}
}

func (r *reader) mayMakeNames(call *ast.Call, path string) bool {
	atTop := r.ScopeOf(call).Function() == nil
	switch path {
	case "builtins.exec":
		return atTop && len(call.Args) == 1
	case "builtins.globals":
		return !r.isOnlyRead(call)
	}
	return atTop && len(call.Args) == 0 && !r.isOnlyRead(call)
}

// isOnlyRead reports whether a mapping is searched where it stands, and neither changed nor passed on.
func (r *reader) isOnlyRead(mapping ast.Expr) bool {
	switch parent := r.Parent(mapping).(type) {
	case *ast.Subscript:
		return parent.Ctx != ast.Store
	case *ast.Attribute:
		return slices.Contains([]ast.Identifier{"get", "keys", "values", "items", "copy"}, parent.Attr)
	case *ast.Compare, *ast.For, *ast.ListComp, *ast.SetComp, *ast.DictComp, *ast.GeneratorExp:
		return true
	}
	return false
}

// readImportTrick looks at an expression that may be the table of modules, or the list of their finders.
func (r *reader) readImportTrick(e ast.Expr) {
	if r.Resolve(e).MayBe("sys.modules", "sys.meta_path") && !r.isOnlyRead(e) {
		r.open, r.makesModules = true, true
	}
}

// handsItselfOver reports whether __name__ is used to fetch the module, or is passed to a function
// that is called only for its effect, as in `install_aliases(__name__)`.
func (r *reader) handsItselfOver(name *ast.Name) bool {
	user := r.Parent(name)
	switch user.(type) {
	case *ast.Index, *ast.Keyword:
		user = r.Parent(user)
	}
	e, ok := user.(ast.Expr)
	if !ok {
		return false
	}
	if _, fetches := r.LookupBy(e); fetches {
		return true
	}
	_, isCall := e.(*ast.Call)
	_, isDiscarded := r.Parent(e).(*ast.ExprStmt)
	return isCall && isDiscarded && r.ScopeOf(e) == r.Global &&
		(!isStandard(r.Resolve(e)) || r.Resolve(e).MayBe("*._convert_()"))
}

// isStandard reports whether all of the values come from the standard library.
func isStandard(values sema.Values) bool {
	return !slices.ContainsFunc(values, func(v sema.Value) bool {
		return v.Kind != sema.External || !sema.StartsAtModule(v.Name)
	})
}
