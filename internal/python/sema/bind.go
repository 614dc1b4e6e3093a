package sema

import (
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"
	"github.com/go-python/gpython/py"

	"github.com/astgate/astgate/frontend/pyast"
)

// This file walks the constructs that bind names.

// bind records that name is set to value here, or deleted if value is nil. An empty name binds nothing.
func (c *collector) bind(name ast.Identifier, node ast.Ast, value *source) *Variable {
	if name == "" {
		return nil
	}
	v := c.declare(&c.scope.variables, c.scope, c.scope.mangle(string(name)))
	binding := c.memory.bindings.New()
	if value == nil {
		value, binding.deletes = c.newSource(source{kind: fromDeletion, variable: v}), true
	}
	c.now.clock++
	binding.Node, binding.source, binding.clock, binding.region = node, value, c.now.clock, c.region
	v.Bindings = c.memory.bindingLists.Append(v.Bindings, binding)
	return v
}

// asWritten stands for the source of the commonest bindings, most of which are never resolved: a definition, a
// parameter with no default or annotation, and `name = value`.
var asWritten = new(source)

func (m *Module) sourceOf(b *Binding) *source {
	if b.source != asWritten {
		return b.source
	}
	m.Hold(bytesPerSource)
	switch n := b.Node.(type) {
	case *ast.FunctionDef:
		b.source = m.constant(Value{Kind: Function, Name: string(n.Name), Node: n})
	case *ast.ClassDef:
		b.source = m.constant(Value{Kind: Class, Name: string(n.Name), Node: n})
	case *ast.Arg:
		b.source = m.opaque(n.Arg)
	default:
		b.source = m.valueOf(m.AssignedTo(b))
	}
	return b.source
}

// assign walks a target that receives value, or is deleted if value is nil.
func (c *collector) assign(target ast.Expr, parent int32, value *source) {
	switch t := target.(type) {
	case *ast.Name:
		c.enter(t, parent)
		c.bind(t.Id, t, value)
	case *ast.Tuple:
		c.unpack(t.Elts, c.enter(t, parent), value)
	case *ast.List:
		c.unpack(t.Elts, c.enter(t, parent), value)
	case *ast.Starred:
		c.Restricted = append(c.Restricted, t)
		c.assign(t.Value, c.enter(t, parent), c.opaque(""))
	default:
		c.visit(target, parent)
		if value != nil {
			c.memory.stores = append(c.memory.stores, attributeStore{target, value})
		}
	}
}

func (c *collector) noteAssignment(target, value ast.Expr) {
	targets, values := Elements(target), Elements(value)
	if len(targets) == 0 || len(targets) != len(values) || Is[*ast.Dict](value) {
		c.Assignments = append(c.Assignments, Assignment{target, value})
		return
	}
	for i := range targets {
		c.noteAssignment(targets[i], values[i])
	}
}

func (c *collector) unpack(targets []ast.Expr, parent int32, value *source) {
	star := slices.IndexFunc(targets, isStarred)
	for i, target := range targets {
		c.assign(target, parent, c.elementOf(value, i, star, len(targets)))
	}
}

// elementOf is the source of the i'th of count targets, which count from the end once past a star.
func (c *collector) elementOf(value *source, i, star, count int) *source {
	if value == nil {
		return nil
	}
	if star >= 0 && i > star {
		i -= count
	}
	return c.newSource(source{kind: fromElement, of: value, index: int32(i)})
}

func (c *collector) eachOf(iterable ast.Expr) *source {
	return c.newSource(source{kind: fromIteration, of: c.valueOf(iterable)})
}

func (c *collector) augment(n *ast.AugAssign, id int32) {
	c.visit(n.Target, id)
	c.visit(n.Value, id)
	name, ok := n.Target.(*ast.Name)
	switch {
	case !ok:
		c.memory.stores = append(c.memory.stores, attributeStore{n.Target, c.opaque("")})
	case n.Op == ast.Add:
		c.bind(name.Id, name, c.newSource(source{kind: fromSum, expr: name, of: c.valueOf(n.Value)}))
	default:
		c.bind(name.Id, name, c.opaque(name.Id))
	}
}

func (c *collector) annotate(n *pyast.AnnAssign, id int32) {
	c.optional(n.Value, id)
	described := c.describedBy(n.Annotation)
	if n.Value != nil {
		c.noteAssignment(n.Target, n.Value)
		value := c.valueOf(n.Value)
		// In a class, a constant may be only the default of a field.
		if c.scope.Kind == ClassScope || !isPlainConstant(n.Value) {
			value = c.either(value, described)
		}
		c.assign(n.Target, id, value)
	} else {
		outer := c.region
		c.region = uncertain
		c.assign(n.Target, id, c.either(c.opaque(""), described))
		c.region = outer
	}
	c.visit(n.Annotation, id)
}

// isPlainConstant reports whether e says all that an annotation could. None stands in for a value to come.
func isPlainConstant(e ast.Expr) bool {
	switch n := e.(type) {
	case *ast.Str, *ast.Num, *ast.Bytes:
		return true
	case *ast.NameConstant:
		return n.Value != py.None
	case *ast.BinOp:
		return isPlainConstant(n.Right) && isPlainConstant(n.Left)
	}
	return false
}

// walrus binds in the scope around any comprehensions; a generator may do so at any later time.
func (c *collector) walrus(n *pyast.NamedExpr, id int32) {
	c.visit(n.Value, id)
	c.enter(n.Target, id)
	c.noteAssignment(n.Target, n.Value)
	value := c.valueOf(n.Value)
	inner, deferred := c.scope, false
	for ; c.scope.Kind == ComprehensionScope; c.scope = c.scope.Parent {
		deferred = deferred || c.scope.deferred
	}
	if v := c.bind(n.Target.Id, n.Target, value); deferred {
		c.join(&v.remote, value)
	}
	c.scope = inner
}

func (c *collector) pattern(pattern pyast.Pattern, parent int32, subject *source) {
	id := c.enter(pattern, parent)
	switch p := pattern.(type) {
	case *pyast.MatchValue:
		c.visit(p.Value, id)
	case *pyast.MatchAs:
		if p.Pattern != nil {
			c.pattern(p.Pattern, id, subject)
		}
		if c.bind(p.Name, p, subject) != nil {
			c.Captures = append(c.Captures, p)
		}
	case *pyast.MatchStar:
		c.bind(p.Name, p, c.opaque(p.Name))
	case *pyast.MatchOr:
		for _, alternative := range p.Patterns {
			c.maybe(func() { c.pattern(alternative, id, subject) })
		}
	case *pyast.MatchSequence:
		star := slices.IndexFunc(p.Patterns, func(p pyast.Pattern) bool { return Is[*pyast.MatchStar](p) })
		for i, element := range p.Patterns {
			c.pattern(element, id, c.elementOf(subject, i, star, len(p.Patterns)))
		}
	case *pyast.MatchMapping:
		for i, key := range p.Keys {
			c.visit(key, id)
			c.pattern(p.Patterns[i], id, c.newSource(source{kind: fromItem, of: subject, expr: key}))
		}
		c.bind(p.Rest, p, subject)
	case *pyast.MatchClass:
		c.ClassPatterns = append(c.ClassPatterns, p)
		c.visit(p.Class, id)
		for _, positional := range p.Patterns {
			c.pattern(positional, id, c.opaque(""))
		}
		for i, name := range p.KwdAttrs {
			c.pattern(p.KwdPatterns[i], id, c.newSource(source{kind: fromAttribute, of: subject, name: string(name)}))
		}
	}
}

func (c *collector) importModules(n *ast.Import, id int32) {
	c.Imports = append(c.Imports, n)
	for _, alias := range n.Names {
		c.enter(alias, id)
		name, module := alias.AsName, string(alias.Name)
		if name == "" {
			module = TopLevel(module)
			name = ast.Identifier(module)
		}
		c.bind(name, alias, c.constant(external(module)))
	}
}

func (c *collector) importNames(n *ast.ImportFrom, id int32) {
	c.Imports = append(c.Imports, n)
	module := c.constant(external(FromModule(n)))
	for _, alias := range n.Names {
		c.enter(alias, id)
		if alias.Name == "*" {
			c.addStar(starImport{module: FromModule(n), clock: c.now.clock, certain: c.region == wholeModule})
			continue
		}
		c.words.add(string(alias.Name))
		c.bind(BoundName(alias), alias, c.newSource(source{kind: fromAttribute, of: module, name: string(alias.Name)}))
	}
}

// FromModule returns the module of `from module import …`, with the dots of a relative one.
func FromModule(n *ast.ImportFrom) string { return strings.Repeat(".", n.Level) + string(n.Module) }

// BoundName returns the name that `from module import alias` binds.
func BoundName(alias *ast.Alias) ast.Identifier {
	if alias.AsName != "" {
		return alias.AsName
	}
	return alias.Name
}

// declaration is a name in a global or nonlocal statement.
type declaration struct {
	variable *Variable
	global   bool
}

func (c *collector) declareOuter(statement ast.Stmt, names []ast.Identifier) {
	if c.Restricted = append(c.Restricted, statement); c.scope == c.Global {
		return
	}
	global := Is[*ast.Global](statement)
	for _, name := range names {
		v := c.declare(&c.scope.variables, c.scope, c.scope.mangle(string(name)))
		v.isDeclared, c.declared = true, append(c.declared, declaration{v, global})
		c.hasLateDeclaration = c.hasLateDeclaration || len(v.Bindings) > 0
	}
}

// linkDeclarations runs after the walk, since a nonlocal may be bound below the function that declares it.
func (c *collector) linkDeclarations() {
	slices.SortStableFunc(c.declared, func(a, b declaration) int { return int(a.variable.Scope.index - b.variable.Scope.index) })
	for _, d := range c.declared {
		v := d.variable
		if v.outer != nil {
			continue
		}
		if function := v.Scope.Parent.Function(); !d.global && function != nil {
			v.outer = function.Lookup(v.Name)
		}
		if v.outer == nil {
			v.outer = c.declare(&c.Global.variables, c.Global, v.Name)
		}
		for _, binding := range v.Bindings {
			c.join(&v.outer.remote, c.sourceOf(binding))
			v.outer.madeElsewhere = v.outer.madeElsewhere || c.Makes(binding)
		}
	}
	if c.hasLateDeclaration {
		c.unsettleReads()
	}
}

// unsettleReads takes back what the walk made of them, for a program that binds a name and only then declares it global.
func (c *collector) unsettleReads() {
	c.unsettled = c.unsettled[:0]
	for _, name := range c.Reads {
		id := c.File.ID(name)
		c.facts[id].variable, c.unsettled = 0, append(c.unsettled, int32(id))
	}
}

// attributeStore is an assignment to an attribute or an item.
type attributeStore struct {
	target ast.Expr
	value  *source
}

// linkStores keeps what is set on self with its class, on another name with that name, and in globals() with the module.
func (c *collector) linkStores() {
	for _, store := range c.memory.stores {
		switch target := store.target.(type) {
		case *ast.Attribute:
			if owner, ok := target.Value.(*ast.Name); ok {
				// A store in globals() may yet add a variable, so this answer is not kept.
				c.linkField(c.ScopeOf(owner).Lookup(string(owner.Id)), string(target.Attr), store.value)
			}
		case *ast.Subscript:
			call, isCall := target.Value.(*ast.Call)
			key, isText := Key(target).(*ast.Str)
			if isCall && isText && LastName(call.Func) == "globals" {
				global := c.declare(&c.Global.variables, c.Global, string(key.S))
				c.join(&global.remote, store.value)
				global.madeElsewhere = true
			}
		}
	}
}

func (c *collector) linkField(owner *Variable, name string, value *source) {
	switch {
	case owner == nil:
	case owner.selfOf != nil:
		c.join(&c.declare(&owner.selfOf.fields, owner.selfOf, name).remote, value)
	default:
		if owner.fields == nil {
			owner.fields, c.hasFields = &variableSet{}, true
		}
		c.join(&c.declare(owner.fields, owner.Scope, name).remote, value)
	}
}
