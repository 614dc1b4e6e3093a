package types

import (
	"slices"
	"sort"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/python/library"
	"github.com/astgate/astgate/internal/python/sema"
)

// This file follows a type through variables and through the fields of self.

// A snippet may leave out its imports. These names are taken for the module even so; `datetime`, `time` or
// `random` could as well be something else.
var unmistakableModules = []string{
	"argparse", "asyncio", "base64", "collections", "functools", "hashlib", "heapq", "itertools", "json", "logging",
	"math", "os", "pathlib", "re", "shutil", "statistics", "subprocess", "sys", "threading", "typing", "urllib",
}

// IsSurelyNamed reports whether a value is what its path says, although it may never have been imported.
func IsSurelyNamed(value sema.Value) bool {
	return value.Kind == sema.External && (!value.Unimported || slices.Contains(unmistakableModules, sema.TopLevel(value.Name)))
}

func (t *Types) ofName(name *ast.Name) (found library.Thing) {
	bindings := t.Reaching(name)
	if len(bindings) == 0 || sema.Is[*ast.Alias](bindings[0].Node) {
		return t.ofImported(name)
	}
	if t.IsFragment && !t.IsSurelyBound(name) {
		return library.Unknown
	}
	isAddedTo := false
	for _, binding := range bindings {
		if sema.Is[*ast.Arg](binding.Node) {
			return library.Unknown
		}
		switch statement := t.Parent(binding.Node).(type) {
		case *ast.AugAssign:
			if isAddedTo = true; statement.Op != ast.Add {
				return library.Unknown
			}
		case *ast.WithItem:
			found = library.Either(found, t.once(statement, func() library.Thing { return t.entered(statement) }))
		default:
			found = library.Either(found, t.boundBy(binding))
		}
		if found.Exists && !found.IsDescribed() {
			return library.Unknown
		}
	}
	// Adding to one of these leaves its class as it is.
	if isAddedTo && !found.Is(Str, List) {
		return library.Unknown
	}
	return found
}

func (t *Types) ofImported(name *ast.Name) (found library.Thing) {
	for _, value := range t.Library.Narrow(t.Resolve(name)) {
		builtin, isBuiltin := strings.CutPrefix(value.Name, "builtins.")
		if !value.IsNamed() || !IsSurelyNamed(value) || isBuiltin && t.mayBeReplaced(builtin) {
			return library.Unknown
		}
		if found = library.Either(found, t.Library.Follow(value.Name)); !found.IsDescribed() {
			return library.Unknown
		}
	}
	return found
}

// mayBeReplaced reports whether a builtin's name may mean something else, as sum does after `from numpy import *`.
func (t *Types) mayBeReplaced(builtin string) bool {
	return t.IsFragment || t.Globals.Has(builtin) || t.Library.StarMayBind(builtin)
}

func (t *Types) boundBy(binding *sema.Binding) library.Thing {
	switch binding.Node.(type) {
	case *ast.FunctionDef, *ast.ClassDef:
		return t.defined(binding.Node)
	case *ast.Name:
		if value := t.AssignedTo(binding); value != nil {
			return t.assigned(value)
		}
	}
	return library.Unknown
}

func (t *Types) defined(definition ast.Ast) library.Thing {
	return t.once(definition, func() library.Thing { return t.Library.Defined(definition) })
}

// assigned returns nothing for None, so that it adds nothing to what else a variable is given.
func (t *Types) assigned(value ast.Expr) library.Thing {
	if sema.IsNone(value) {
		return library.Thing{}
	}
	return t.Kept(value)
}

// IsOfUnknown is the quick way to learn that e is an attribute of something that [Types.Kept] has found unknown.
func (t *Types) IsOfUnknown(e ast.Expr) bool {
	attribute, ok := e.(*ast.Attribute)
	return ok && t.answerOf[t.File.ID(attribute.Value)] == unknownAnswer && !sema.Is[*ast.Call](attribute.Value)
}

// Kept is [Types.Of] for an expression that will be asked about again.
func (t *Types) Kept(e ast.Expr) library.Thing {
	switch e.(type) {
	case *ast.Name, *ast.Attribute, *ast.IfExp, *ast.Subscript:
		return t.once(e, func() library.Thing { return t.Of(e) })
	}
	return t.Of(e)
}

// entered returns what `with … as` binds.
func (t *Types) entered(item *ast.WithItem) library.Thing {
	manager := t.Of(item.ContextExpr)
	if !manager.IsInstance() || t.File.Has(t.Parent(item), pyast.Async) {
		return library.Unknown
	}
	return t.Library.Result(t.Library.Member(manager, "__enter__"), &ast.Call{})
}

// Stores lists the places where the program sets an attribute of that name, on any object.
func (t *Types) Stores(name ast.Identifier) []*ast.Attribute {
	if !t.hasStores {
		t.hasStores = true
		t.stores = append(t.stores, t.Stored...)
		slices.SortStableFunc(t.stores, func(a, b *ast.Attribute) int { return compareNames(a.Attr, b.Attr) })
	}
	first := sort.Search(len(t.stores), func(i int) bool { return compareNames(t.stores[i].Attr, name) >= 0 })
	rest := t.stores[first:]
	return rest[:sort.Search(len(rest), func(i int) bool { return rest[i].Attr != name })]
}

// compareNames goes by length first, which settles most without reading them.
func compareNames(a, b ast.Identifier) int {
	if len(a) != len(b) {
		return len(a) - len(b)
	}
	return strings.Compare(string(a), string(b))
}

// MayBeStored reports whether the program may have set an attribute of that name on owner. A builtin takes none.
func (t *Types) MayBeStored(owner library.Thing, name ast.Identifier) bool {
	return !owner.IsBuiltin() && len(t.Stores(name)) > 0
}

// ofField gives a field a type if only its own class sets it, and no descriptor or subclass can come between.
func (t *Types) ofField(class *ast.ClassDef, name ast.Identifier) (field library.Thing, isField bool) {
	stores := t.Stores(name)
	if len(stores) == 0 {
		return library.Unknown, false
	}
	if owner, _ := t.classOfSelf(stores[0].Value); owner != class {
		return library.Unknown, true
	}
	return t.once(stores[0], func() (found library.Thing) {
		if t.Library.IsExtended(class) {
			return library.Unknown
		}
		for _, store := range stores {
			var value ast.Expr
			switch statement := t.Parent(store).(type) {
			case *ast.Assign:
				value = statement.Value
			case *pyast.AnnAssign:
				value = statement.Value
			}
			if owner, _ := t.classOfSelf(store.Value); owner != class || value == nil {
				return library.Unknown
			}
			if found = library.Either(found, t.assigned(value)); found.Exists && !found.IsInstance() {
				return library.Unknown
			}
		}
		if !found.Exists || !t.Library.KeepsField(class, string(name)) {
			return library.Unknown
		}
		return found
	}), true
}
