package sema

import (
	"iter"
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
)

// ScopeKind is the kind of construct that opens a scope.
type ScopeKind uint8

// The kinds of scope. A lambda's is a FunctionScope.
const (
	ModuleScope ScopeKind = iota
	FunctionScope
	ClassScope
	ComprehensionScope
	TypeParamScope
)

// Scope is one of Python's name spaces.
type Scope struct {
	Kind   ScopeKind
	Node   ast.Ast
	Parent *Scope
	// Returns holds the values of the scope's return statements, with nil for one that has none.
	Returns []ast.Expr

	index     int32
	variables variableSet
	// fields are the attributes that a class's methods set on self.
	fields variableSet
	// class is the innermost class around the scope, and mangler the part of its name that private names take.
	class   *ast.ClassDef
	mangler string
	// deferred says that the body runs at some time after definedAt, not in place.
	deferred  bool
	definedAt moment
	// given is what a function returns, or yields to a with statement. results joins those, once they are asked for.
	given   []ast.Expr
	results *source
	// self is the instance that a class's methods are given.
	self *source
	// members holds, for a class and then for its instances, the attributes that have been asked for.
	members *[2]variableSet
}

// Index is the scope's place in [Module.Scopes].
func (s *Scope) Index() int { return int(s.index) }

// Function returns the innermost def or lambda scope that is or holds s, or nil at module level.
func (s *Scope) Function() *Scope {
	for s != nil && s.Kind != FunctionScope {
		s = s.Parent
	}
	return s
}

// Class returns the class that a method's scope stands directly in, or nil.
func (s *Scope) Class() *ast.ClassDef {
	outer := s.Parent
	if outer != nil && outer.Kind == TypeParamScope {
		outer = outer.Parent
	}
	if outer == nil || outer.Kind != ClassScope {
		return nil
	}
	return outer.class
}

// MayReturnSelf is false for a function that never returns its first parameter, nor a variable that may be assigned that.
func (m *Module) MayReturnSelf(function *Scope) bool {
	return slices.ContainsFunc(function.given, func(value ast.Expr) bool {
		name, isName := value.(*ast.Name)
		if !isName {
			return Is[*ast.IfExp](value)
		}
		v := m.Variable(name)
		return v != nil && len(v.Bindings) == 1 && (v.selfOf != nil || Is[*ast.Name](m.AssignedTo(v.Bindings[0])))
	})
}

// Find returns the variable that the scope itself binds by that name, or nil.
func (s *Scope) Find(name string) *Variable {
	if v := s.variables.find(s.mangle(name)); v != nil && v.outer == nil {
		return v
	}
	return nil
}

// Variables yields what the scope itself binds, in order of first binding.
func (s *Scope) Variables() iter.Seq[*Variable] {
	return func(yield func(*Variable) bool) {
		for v := s.variables.first; v != nil && (v.outer != nil || yield(v)); {
			v = v.next
		}
	}
}

// mangle spells a private name as Python does inside a class.
func (s *Scope) mangle(name string) string {
	if len(name) > 2 && name[:2] == "__" {
		return s.manglePrivate(name)
	}
	return name
}

func (s *Scope) manglePrivate(name string) string {
	if s.mangler == "" || strings.HasSuffix(name, "__") {
		return name
	}
	return "_" + s.mangler + name
}

// sees reports whether code in s looks for names in outer, a scope around it. Methods do not see their class.
func (s *Scope) sees(outer *Scope) bool {
	return outer.Kind != ClassScope || outer == s || s.Kind == TypeParamScope && s.Parent == outer
}

// Variable is one name in one scope.
type Variable struct {
	Name  string
	Scope *Scope
	// Bindings are those made in the variable's own scope, in order of evaluation.
	Bindings []*Binding

	// remote is what is bound from elsewhere, and so at any time: through global or nonlocal, or as an attribute.
	remote *source
	// everything joins all of Bindings, for a use that too many of them may reach.
	everything *source
	// outer is the variable that a global or nonlocal declaration stands for.
	outer *Variable
	// fields are the attributes that the program sets through this name.
	fields *variableSet
	// selfOf is the class whose method has this variable as its first parameter.
	selfOf *Scope
	next   *Variable
	hash   uint32
	// number is its place in [Module.variables].
	number int32
	// madeElsewhere says that a remote binding may be its first, which an augmented assignment cannot be.
	madeElsewhere bool
	// isDeclared says that a global or nonlocal statement has named it.
	isDeclared bool
	inline     [1]*Binding
}

// Index numbers a module's variables densely, for use as an index.
func (v *Variable) Index() int { return int(v.number) }

// BoundElsewhere reports whether another scope binds the variable, through global or nonlocal.
func (v *Variable) BoundElsewhere() bool { return v.remote != nil }

// SelfOf returns the class whose method has the variable as its self or cls, or nil.
func (v *Variable) SelfOf() *ast.ClassDef {
	if v.selfOf == nil {
		return nil
	}
	return v.selfOf.class
}

// Binding is one place where a variable is set or deleted.
type Binding struct {
	// Node is a Name, Arg, Alias, FunctionDef, ClassDef, ExceptHandler, TypeParam or pattern.
	Node ast.Ast

	// source may be [asWritten]; see [Module.sourceOf].
	source  *source
	deletes bool
	clock   int32
	// region is the code within which the binding, once passed, is certain to have been made.
	region int32
}

// AssignedTo returns the expression that a binding gives its name with = or :=, or nil.
func (m *Module) AssignedTo(binding *Binding) ast.Expr {
	switch statement := m.Parent(binding.Node).(type) {
	case *ast.Assign:
		return statement.Value
	case *pyast.AnnAssign:
		return statement.Value
	case *pyast.NamedExpr:
		return statement.Value
	}
	return nil
}

// Variable returns the variable that a name reads, sets or deletes, or nil if the program never binds it.
func (m *Module) Variable(name *ast.Name) *Variable { return m.variableAt(name, m.factOf(name)) }

// variableAt searches the scopes only the first time, since every pass asks about the same names.
func (m *Module) variableAt(name *ast.Name, at *fact) *Variable {
	if at.variable == 0 {
		at.variable = noVariable
		if v := m.scopes[at.scope].Lookup(string(name.Id)); v != nil {
			at.variable = v.number
		}
	}
	return m.variables[at.variable]
}

// Lookup returns the variable that a name means in s, or nil if the program never binds it.
func (s *Scope) Lookup(name string) *Variable { return s.lookUpMangled(s.mangle(name)) }

func (s *Scope) lookUpMangled(name string) *Variable {
	hash := sketch(name)
	for outer := s; outer != nil; outer = outer.Parent {
		if !s.sees(outer) {
			continue
		}
		if v := outer.variables.findSketched(name, hash); v != nil {
			if v.outer != nil {
				return v.outer
			}
			return v
		}
	}
	return nil
}
