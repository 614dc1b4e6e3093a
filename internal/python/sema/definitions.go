package sema

import (
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
)

// This file walks the constructs that open a scope.

func (c *collector) newScope(kind ScopeKind, node ast.Ast) *Scope {
	scope := c.memory.scopes.New()
	scope.Kind, scope.Node, scope.Parent, scope.index, scope.definedAt = kind, node, c.scope, int32(len(c.scopes)), c.now
	if c.scope != nil {
		scope.class, scope.mangler = c.scope.class, c.scope.mangler
	}
	c.scopes = append(c.scopes, scope)
	if kind != TypeParamScope {
		c.factOf(node).inner = scope.index + 1
	}
	return scope
}

func (c *collector) inside(scope *Scope, walk func()) {
	outer, outerLoop := c.scope, c.now.loop
	c.scope = scope
	if scope.Kind == FunctionScope {
		c.now.loop = noLoop
	}
	c.maybe(walk)
	c.scope, c.now.loop = outer, outerLoop
}

// generic walks a definition within the scope of its type parameters, if it has any.
func (c *collector) generic(definition ast.Ast, id int32, walk func()) {
	parameters := c.File.TypeParams(definition)
	if len(parameters) == 0 {
		walk()
		return
	}
	c.inside(c.newScope(TypeParamScope, definition), func() {
		for _, parameter := range parameters {
			c.bind(parameter.Name, parameter, c.opaque(parameter.Name))
		}
		visitAll(c, parameters, id)
		walk()
	})
}

func (c *collector) function(n *ast.FunctionDef, id int32) {
	c.Functions = append(c.Functions, n)
	visitAll(c, n.DecoratorList, id)
	argumentsID := c.defaults(n.Args, id)
	var scope *Scope
	c.generic(n, id, func() {
		c.optional(n.Returns, id)
		scope = c.body(n, n.Args, argumentsID, func() { visitAll(c, n.Body, id) })
	})
	c.bind(n.Name, n, asWritten)
	if len(n.DecoratorList) == 0 {
		// Only a decorator could run the body before its name is bound.
		scope.definedAt = c.now
	}
}

func (c *collector) lambda(n *ast.Lambda, id int32) {
	c.body(n, n.Args, c.defaults(n.Args, id), func() { c.result(n.Body, id) })
}

func (c *collector) defaults(arguments *ast.Arguments, parent int32) int32 {
	id := c.enter(arguments, parent)
	visitAll(c, arguments.Defaults, id)
	for _, value := range arguments.KwDefaults {
		c.optional(value, id)
	}
	return id
}

// body walks a function's annotations, which stand outside it, and then its parameters and body.
func (c *collector) body(function ast.Ast, arguments *ast.Arguments, argumentsID int32, walk func()) *Scope {
	for parameter := range Parameters(arguments) {
		if parameter.Annotation != nil {
			c.visit(parameter.Annotation, int32(c.File.ID(parameter.Arg)))
		}
	}
	scope := c.newScope(FunctionScope, function)
	scope.deferred = true
	c.inside(scope, func() {
		for parameter := range Parameters(arguments) {
			c.enter(parameter.Arg, argumentsID)
			c.parameter(parameter, len(arguments.Args) > 0 && parameter.Arg == arguments.Args[0])
		}
		walk()
	})
	return scope
}

func (c *collector) parameter(parameter Parameter, first bool) {
	name := parameter.Arg.Arg
	def, _ := c.scope.Node.(*ast.FunctionDef)
	if class := c.scope.Class(); first && def != nil && class != nil && !decoratedWith(def, "staticmethod") {
		owner := c.Inner(class)
		if owner.self == nil {
			owner.self = c.constant(Value{Kind: Instance, Name: string(class.Name), Node: class})
		}
		self := owner.self
		if def.Name == "__new__" || decoratedWith(def, "classmethod") {
			self = c.constant(Value{Kind: Class, Name: string(class.Name), Node: class})
		}
		c.bind(name, parameter.Arg, self).selfOf = owner
		return
	}
	value := asWritten
	if parameter.Default != nil || parameter.Annotation != nil {
		value = c.opaque(name)
	}
	if parameter.Default != nil {
		value = c.either(value, c.valueOf(parameter.Default))
	}
	if parameter.Annotation != nil && parameter.Stars == 0 {
		value = c.either(value, c.describedBy(parameter.Annotation))
	}
	if v := c.bind(name, parameter.Arg, value); len(v.Bindings) > 1 {
		c.RepeatedParameters = append(c.RepeatedParameters, parameter.Arg)
	}
}

// decoratedWith goes by spelling, since it is asked before names can be resolved.
func decoratedWith(def *ast.FunctionDef, names ...string) bool {
	return slices.ContainsFunc(def.DecoratorList, func(decorator ast.Expr) bool {
		return slices.Contains(names, LastName(decorator))
	})
}

// result walks a value that the function around it returns or yields.
func (c *collector) result(value ast.Expr, parent int32) {
	if value == nil {
		return
	}
	c.visit(value, parent)
	if function := c.scope.Function(); function != nil {
		function.given = c.memory.expressions.Append(function.given, value)
	}
}

func (c *collector) class(n *ast.ClassDef, id int32) {
	c.Classes = append(c.Classes, n)
	visitAll(c, n.DecoratorList, id)
	c.generic(n, id, func() {
		visitAll(c, n.Bases, id)
		visitAll(c, n.Keywords, id)
		scope := c.newScope(ClassScope, n)
		if scope.class = n; !c.gaveUp {
			scope.mangler = strings.TrimLeft(string(n.Name), "_")
		}
		c.inside(scope, func() { visitAll(c, n.Body, id) })
	})
	c.bind(n.Name, n, asWritten)
}

func (c *collector) typeAlias(n *pyast.TypeAlias, id int32) {
	c.generic(n, id, func() {
		lazy := c.newScope(TypeParamScope, n)
		lazy.deferred = true
		c.inside(lazy, func() { c.visit(n.Value, id) })
	})
	c.assign(n.Name, id, c.opaque(n.Name.Id))
}

// comprehension walks the first iterable outside the new scope, as Python evaluates it.
func (c *collector) comprehension(n ast.Expr, id int32, clauses []ast.Comprehension, elements ...ast.Expr) {
	c.noteAsync(n)
	c.visit(clauses[0].Iter, id)
	scope := c.newScope(ComprehensionScope, n)
	_, scope.deferred = n.(*ast.GeneratorExp)
	c.inside(scope, func() {
		c.repeat(n, func() {
			for i, clause := range clauses {
				if i > 0 {
					c.visit(clause.Iter, id)
				}
				c.assign(clause.Target, id, c.eachOf(clause.Iter))
				visitAll(c, clause.Ifs, id)
			}
			for _, element := range elements {
				c.optional(element, id)
			}
		})
	})
}
