package effects

import (
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/analysis"
	"github.com/astgate/astgate/internal/catalog"
	"github.com/astgate/astgate/internal/python/invocation"
	"github.com/astgate/astgate/internal/python/sema"
	"github.com/astgate/astgate/internal/python/stdlib"
)

// This file finds the effects that have no call of their own: of a function or a module that is handed on, and of os.environ.

// mostModules bounds the modules whose functions are tried for each call on an unknown object.
const mostModules = 16

func (c *collector) addValues() {
	forwarded := map[ast.Expr]bool{}
	for call := range c.EveryCall() {
		if call.IsForwarded() {
			forwarded[call.Func] = true
		}
	}
	var modules []sema.Value
	consider := func(e ast.Expr) {
		if forwarded[e] || !c.isHandedOn(e) {
			return
		}
		for _, value := range c.Resolve(e) {
			if isModule(value) && len(modules) < mostModules && !slices.Contains(modules, value) {
				modules = append(modules, value)
			}
			c.addValue(e, value)
		}
	}
	for _, name := range c.Reads {
		consider(name)
	}
	for _, attribute := range c.Attributes {
		if attribute.Ctx == ast.Load {
			consider(attribute)
		}
	}
	for _, lookup := range c.Lookups() {
		consider(lookup.Node)
		c.addLookup(lookup)
	}
	c.addFunctionsOf(modules)
	c.addSearches()
	for _, mention := range c.Mentions(catalog.Effect, "") {
		c.addAt(mention.Expr, mention.Fact.Detail, mention.Path)
	}
}

// addSearches covers vars(shutil).values() and its kind, which can give any function of a module.
func (c *collector) addSearches() {
	for _, search := range c.Matches(catalog.Is, "searches") {
		c.addSearch(search.At, c.nameOf(search.Call), search.Target().Resolved())
	}
	for _, attribute := range c.AttributesNamed("__dict__") {
		c.addSearch(attribute, c.Spell(attribute), c.Resolve(attribute.Value))
	}
}

func (c *collector) addSearch(e ast.Expr, call string, owners sema.Values) {
	// With a key it is a look-up, which has been seen.
	if item, ok := c.Parent(e).(*ast.Subscript); ok && item.Value == e {
		return
	} else if method, ok := c.Parent(e).(*ast.Attribute); ok && (method.Attr == "get" || method.Attr == "keys") {
		return
	}
	for _, owner := range owners {
		if isModule(owner) && hasEffects(owner.Name) {
			c.addAt(e, "code", call, owner.Name+".*")
		}
	}
}

// isHandedOn is false where the program itself is seen to use a value: it calls it, takes an attribute, gives it
// another name, compares it, or names it as a type.
func (c *collector) isHandedOn(e ast.Expr) bool {
	if c.IsCallee(e) {
		return false
	}
	for parent, child := range c.Ancestors(e) {
		switch n := parent.(type) {
		case *ast.Attribute, *ast.Arg, *ast.ExceptHandler:
			return false
		case *ast.Compare:
			const longestSearched = 16
			return len(n.Ops) > longestSearched || slices.ContainsFunc(n.Ops, func(op ast.CmpOp) bool { return op == ast.In || op == ast.NotIn }) // "HOME" in os.environ
		case *ast.Assign:
			return child != e || len(n.Targets) > 1 || !sema.Is[*ast.Name](n.Targets[0])
		case *pyast.AnnAssign:
			return child != n.Annotation
		case *ast.Call:
			return !slices.Contains([]string{"isinstance", "issubclass", "hasattr", "getattr", "cast"}, sema.LastName(n.Func))
		case *ast.Subscript:
			if child == n.Value {
				return true
			}
		case *ast.Tuple, *ast.List, *ast.Index, *ast.BinOp:
		default:
			return true
		}
	}
	def, inDef := c.Statement(e).(*ast.FunctionDef)
	return !inDef || def.Returns == nil || c.File.Span(e).Start < c.File.Span(def.Returns).Start
}

func isModule(v sema.Value) bool {
	_, isStandard := stdlib.Module(v.Name)
	return v.Kind == sema.External && (isStandard || !v.Unimported && sema.TopLevel(v.Name) == v.Name)
}

// addValue gives a function that is handed on every effect that it has whatever its arguments.
func (c *collector) addValue(e ast.Expr, value sema.Value) {
	if value.Kind != sema.External || value.Unimported && sema.Is[*ast.Name](e) && !invocation.Entry(&value).Typed {
		return
	}
	var targets []string
	at := ast.Ast(e)
	if item, ok := c.Parent(e).(*ast.Subscript); ok && item.Value == e {
		at, targets = item, Targets(c.Pass, c.Value(sema.Key(item)))
	}
	facts := c.FactsOf(&value)
	if invocation.IsMethodPath(value.Name) && !invocation.Entry(&value).Typed {
		return // as likely data as a method
	}
	for _, fact := range facts {
		if len(fact.When) == 0 || value.IsNamed() && (fact.Kind != catalog.Effect || len(fact.Parameters) > 0) {
			for _, kind := range KindsOf(fact) {
				c.addAt(at, kind, c.nameOfValue(&value, e), targets...)
			}
		}
	}
}

// KindsOf lists the kinds of effect that a fact may bring.
func KindsOf(fact *catalog.Fact) []string {
	switch {
	case fact.Kind == catalog.Effect:
		return []string{fact.Detail}
	case fact.Kind == catalog.Open:
		return []string{"read", "write"}
	case fact.Kind == catalog.Request:
		return []string{"network"}
	case fact.Kind == catalog.Starts:
		return []string{"process"}
	case fact.Says(catalog.Is, "importer"):
		return []string{"code"}
	}
	return nil
}

// addLookup covers getattr(shutil, name): which function that is, and so what it does, is chosen at run time.
func (c *collector) addLookup(lookup sema.Lookup) {
	if lookup.Imports || c.Resolve(lookup.Name).Only(sema.Text) {
		return
	}
	for _, owner := range lookup.Owner {
		owner.Name = strings.TrimSuffix(owner.Name, ".__dict__")
		if isModule(owner) && hasEffects(owner.Name) {
			c.addAt(lookup.Node, "code", "getattr", owner.Name+".*")
		}
	}
}

// hasEffects reports whether any function of a module has one.
func hasEffects(module string) bool {
	library := catalog.LibraryOf(sema.TopLevel(module))
	return library != nil && library.Lists(catalog.Lookup(module).Path+".", func(fact *catalog.Fact) bool { return len(KindsOf(fact)) > 0 })
}

// addFunctionsOf takes m.remove(x), where m is not known, for a function of any module that has been handed on.
func (c *collector) addFunctionsOf(modules []sema.Value) {
	if len(modules) == 0 {
		return
	}
	for call := range c.EveryCall() {
		for _, function := range modules {
			if function.Name += "." + call.Name; call.Callee.Kind == sema.Unknown && call.Receiver().Exists() {
				c.addGuess(call, function)
			}
		}
	}
}

func (c *collector) addGuess(call analysis.Call, function sema.Value) {
	for _, fact := range invocation.Entry(&function).Facts {
		if kinds := KindsOf(fact); len(kinds) > 0 && call.Meets(fact) {
			for _, kind := range kinds {
				c.addAt(call.At, kind, function.Name)
			}
		}
	}
}
