package library

import (
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/internal/python/sema"
)

// class is what a file says about one of its classes.
type class struct {
	body
	name string
	home *module
	// bases holds what each base may be.
	bases      [][]definition
	metaclass  []definition
	decorators []decorator
	record     *record
	// stubOnly says that its private names are not known.
	stubOnly   bool
	isProtocol bool
	// fields are the attributes that its methods set on an instance, and setsAny says that they may set others.
	fields   map[string]bool
	setsAny  bool
	fallback *fallback
}

// fallback is what a class's __getattr__ may return.
type fallback struct {
	declared annotation
	// makes holds the classes that it makes an instance of, and givesItems says that it returns self[name].
	makes                     []definition
	givesItems, givesAnything bool
}

func (r *reader) class(def *ast.ClassDef) *class {
	if c := r.classes[def]; c != nil {
		return c
	}
	c := &class{name: strings.Clone(string(def.Name)), home: r.home, stubOnly: r.isStub}
	if r.classes == nil {
		r.classes = map[*ast.ClassDef]*class{}
	}
	r.classes[def] = c
	if c.open = !r.descend(); !c.open {
		r.readClass(def, c)
	}
	r.depth--
	return c
}

func (r *reader) readClass(def *ast.ClassDef, c *class) {
	scope := r.Inner(def)
	r.readScope(scope, &c.body)
	for _, base := range def.Bases {
		values := r.Resolve(unsubscripted(base))
		c.isProtocol = c.isProtocol || values.MayBe("typing.Protocol", "typing_extensions.Protocol")
		switch {
		case values.MayBe(namedTuples...):
			c.bases = append(c.bases, []definition{{path: "builtins.tuple"}})
		case len(values) > 1 || !values.MayBe("builtins.object", "typing.Generic", "typing.Protocol"):
			c.bases = append(c.bases, r.definitionsOf(values, nil))
		}
	}
	if metaclass := metaclassOf(def); metaclass != nil {
		c.metaclass = r.definitionsOf(r.Resolve(metaclass), nil)
	}
	for _, e := range def.DecoratorList {
		c.decorators = append(c.decorators, r.decorator(e))
	}
	if slots := scope.Find("__slots__"); slots != nil {
		for _, value := range r.ValuesOf(slots) {
			names, complete := r.texts(value.Node)
			c.open = c.open || !complete || slices.ContainsFunc(names, isMangled)
			for _, name := range names {
				c.define(name, definition{})
			}
		}
	}
	// ctypes makes an attribute of each of the _fields_.
	c.open = c.open || scope.Find("_fields_") != nil
	if c.record = r.readRecord(def); c.record != nil && len(def.DecoratorList) == 0 {
		for _, name := range []string{"_fields", "_field_defaults", "_make", "_replace", "_asdict"} {
			c.define(name, definition{})
		}
	}
	c.fallback = r.readFallback(scope)
}

func (r *reader) readFallback(scope *sema.Scope) *fallback {
	v := scope.Find("__getattr__")
	if scope.Find("__getattribute__") != nil {
		return &fallback{givesAnything: true}
	}
	if v == nil {
		return nil
	}
	f := &fallback{givesAnything: true}
	if len(v.Bindings) != 1 {
		return f
	}
	def, ok := v.Bindings[0].Node.(*ast.FunctionDef)
	if !ok || len(def.Args.Args) != 2 {
		return f
	}
	f.declared, f.givesAnything = r.function(def).result, len(r.Inner(def).Returns) == 0
	for _, value := range r.Inner(def).Returns {
		switch n := value.(type) {
		case *ast.Subscript:
			f.givesItems = true
			f.givesAnything = f.givesAnything || !r.isParameter(n.Value, def.Args.Args[0])
		case *ast.Call:
			// The default look-up has failed already, and only raises again.
			if method, ok := n.Func.(*ast.Attribute); !ok || method.Attr != "__getattribute__" || !r.isObjectOrSuper(method.Value) {
				f.makes = append(f.makes, r.definitionsOf(r.Resolve(n.Func), nil)...)
			}
		default:
			f.givesAnything = true
		}
	}
	return f
}

func (r *reader) isObjectOrSuper(e ast.Expr) bool {
	call, ok := e.(*ast.Call)
	return ok && sema.LastName(call.Func) == "super" || sema.LastName(e) == "object"
}

// readChanges notes what the file sets on its classes, and on their instances, outside a class's own statements.
func (r *reader) readChanges() {
	for _, attribute := range r.Attributes {
		if attribute.Ctx == ast.Store {
			for _, c := range r.classesAt(attribute.Value) {
				c.define(string(attribute.Attr), definition{})
			}
		}
		if c := r.classOfSelf(attribute.Value); c != nil {
			if attribute.Attr == "__class__" && attribute.Ctx == ast.Store || attribute.Attr == "__dict__" && !r.isOnlyRead(attribute) {
				r.setField(c, attribute, nil)
			} else if attribute.Ctx == ast.Store {
				c.addField(string(attribute.Attr))
			}
		}
	}
	for _, call := range r.Calls {
		for _, argument := range r.changedBy(call) {
			for _, c := range r.classesAt(argument) {
				c.open = true
			}
		}
		r.readSetter(call)
	}
}

func (r *reader) readSetter(call *ast.Call) {
	name := sema.LastName(call.Func)
	if len(call.Args) == 0 || name != "setattr" && name != "__setattr__" && name != "vars" && name != "update_wrapper" {
		return
	}
	if c := r.classOfSelf(call.Args[0]); c != nil && (name != "vars" || !r.isOnlyRead(call)) {
		r.setField(c, call, sema.Argument(call, 1))
	}
}

// setField notes a place that sets the attribute which an expression names, or with nil any.
func (r *reader) setField(c *class, place ast.Ast, name ast.Expr) {
	if names := r.Resolve(name); names.Only(sema.Text) {
		for _, text := range names.Texts() {
			c.addField(text)
		}
		return
	}
	// These only hand on or restore what is set elsewhere.
	def, ok := r.ScopeOf(place).Node.(*ast.FunctionDef)
	c.setsAny = c.setsAny || !ok || !slices.Contains([]ast.Identifier{"__setattr__", "__setstate__", "__getstate__", "__copy__", "__deepcopy__"}, def.Name)
}

func (c *class) addField(name string) {
	if c.fields == nil {
		c.fields = map[string]bool{}
	}
	if !c.fields[name] {
		c.fields[strings.Clone(name)] = true
	}
}

// classOfSelf returns the class whose method has the expression as its first parameter, or nil.
func (r *reader) classOfSelf(e ast.Expr) *class {
	if name, ok := e.(*ast.Name); ok {
		if v := r.Variable(name); v != nil && v.SelfOf() != nil {
			return r.class(v.SelfOf())
		}
	}
	return nil
}

// changedBy returns the arguments that a call may set attributes on: setattr's first, or those of
// a function that is called on import only for its effect.
func (r *reader) changedBy(call *ast.Call) []ast.Expr {
	if len(call.Args) > 0 && sema.LastName(call.Func) == "setattr" {
		return call.Args[:1]
	}
	if _, isDiscarded := r.Parent(call).(*ast.ExprStmt); isDiscarded && r.ScopeOf(call) == r.Global && !isStandard(r.Resolve(call.Func)) {
		return call.Args
	}
	return nil
}

// classesAt returns the file's classes that an expression may be, type(self) and self.__class__ included.
func (r *reader) classesAt(e ast.Expr) []*class {
	kind := sema.Class
	switch n := e.(type) {
	case *ast.Attribute:
		if n.Attr == "__class__" {
			e, kind = n.Value, sema.Instance
		}
	case *ast.Call:
		if len(n.Args) == 1 && r.Resolve(n.Func).MayBe("builtins.type") {
			e, kind = n.Args[0], sema.Instance
		}
	case *ast.Name:
		// Python passes a class to this method although no decorator says so.
		if def, ok := r.ScopeOf(n).Node.(*ast.FunctionDef); ok && def.Name == "__init_subclass__" {
			kind = sema.Instance
		}
	}
	var classes []*class
	for _, value := range r.Resolve(e) {
		if value.Kind == kind || value.Kind == sema.Class {
			classes = append(classes, r.class(value.Node.(*ast.ClassDef)))
		}
	}
	return classes
}

func isMangled(name string) bool {
	return strings.HasPrefix(name, "__") && !strings.HasSuffix(name, "__")
}

func unsubscripted(base ast.Expr) ast.Expr {
	if generic, ok := base.(*ast.Subscript); ok {
		return generic.Value
	}
	return base
}

func metaclassOf(def *ast.ClassDef) ast.Expr {
	for _, keyword := range def.Keywords {
		if keyword.Arg == "metaclass" {
			return keyword.Value
		}
	}
	return nil
}
