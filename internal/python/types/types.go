// Package types says what an expression is certain to be: a module, a class, a function or an instance of a class.
//
// Sema says what a name may be, which is what a gate needs. Here anything in doubt is unknown. A type comes from a
// literal, a constructor or a declared result, and passes through the variables and fields that nothing else binds.
package types

import (
	"slices"
	"sync"

	"github.com/go-python/gpython/ast"
	"github.com/go-python/gpython/py"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/base/dotted"
	"github.com/astgate/astgate/internal/base/reuse"
	"github.com/astgate/astgate/internal/policy/limit"
	"github.com/astgate/astgate/internal/python/library"
	"github.com/astgate/astgate/internal/python/sema"
)

// Types holds what is certain of one program's expressions.
type Types struct {
	*sema.Module
	Library *library.Program
	// IsFragment says that code around the program may bind any name, and Globals lists names that it does bind.
	IsFragment bool
	Globals    dotted.Names

	// answers holds those for calls and bindings, on which many others hang. answerOf finds one by a node's ID,
	// and is 0 for a node that has not been asked about.
	answers  []library.Thing
	answerOf []int32
	// stores holds the attributes that are set, in order of their names, once hasStores.
	stores    []*ast.Attribute
	hasStores bool
	depth     int
}

const unknownAnswer = 1

var pool reuse.Pool[Types]

// New prepares to type a program's expressions.
func New(module *sema.Module, known *library.Program) *Types {
	t, size := pool.Get(), module.File.Len()
	t.Module, t.Library = module, known
	t.answers, t.answerOf = append(t.answers, library.Unknown, library.Unknown), slices.Grow(t.answerOf, size)[:size]
	return t
}

// Release hands the memory back for reuse.
func (t *Types) Release() {
	const largestKept = 1 << 17
	if len(t.answerOf) <= largestKept {
		clear(t.answers)
		clear(t.answerOf)
		*t = Types{answers: t.answers[:0], answerOf: t.answerOf[:0], stores: t.stores[:0]}
		pool.Put(t)
	}
}

// The builtin classes that syntax makes.
const (
	Str   = "builtins:str"
	Bytes = "builtins:bytes"
	List  = "builtins:list"
	Tuple = "builtins:tuple"
	Dict  = "builtins:dict"
	Set   = "builtins:set"
)

// Of returns what an expression is, or [library.Unknown].
func (t *Types) Of(e ast.Expr) library.Thing {
	const deepest = 200
	if t.depth >= deepest || !t.Budget.Spend(limit.NameSteps, 1) {
		return library.Unknown
	}
	t.depth++
	found := t.evaluate(e)
	t.depth--
	if !found.IsDescribed() {
		return library.Unknown
	}
	return found
}

func (t *Types) evaluate(e ast.Expr) library.Thing {
	switch n := e.(type) {
	case *ast.Name:
		return t.ofName(n)
	case *ast.Attribute:
		return t.ofAttribute(n)
	case *ast.Call:
		return t.ofCall(n)
	case *ast.Lambda:
		return t.defined(n)
	case *pyast.NamedExpr:
		return t.Of(n.Value)
	case *ast.IfExp:
		return library.Either(t.Of(n.Body), t.Of(n.Orelse))
	case *ast.BinOp:
		return t.once(n, func() library.Thing { return t.ofOperation(n) })
	case *ast.Subscript:
		if owner := t.Of(n.Value); owner.IsInstance() && (owner.Is(Str) || sema.Is[*ast.Slice](n.Slice) && owner.Is(List, Tuple, Bytes)) {
			return owner
		}
		return library.Unknown
	}
	return ofLiteral(e)
}

func instanceOf(class string) func() library.Thing {
	return sync.OnceValue(func() library.Thing { return library.InstanceOf(class) })
}

var (
	aStr, aBytes, anInt, aFloat = instanceOf(Str), instanceOf(Bytes), instanceOf("builtins:int"), instanceOf("builtins:float")
	aList, aTuple, aDict, aSet  = instanceOf(List), instanceOf(Tuple), instanceOf(Dict), instanceOf(Set)
)

// ofLiteral knows only literals and displays. A None only holds a place for a value to come.
func ofLiteral(e ast.Expr) library.Thing {
	switch n := e.(type) {
	case *ast.Str, *pyast.JoinedStr:
		return aStr()
	case *ast.Bytes:
		return aBytes()
	case *ast.List, *ast.ListComp:
		return aList()
	case *ast.Tuple:
		return aTuple()
	case *ast.Dict, *ast.DictComp:
		return aDict()
	case *ast.Set, *ast.SetComp:
		return aSet()
	case *ast.Num:
		switch n.N.(type) {
		case py.Int:
			return anInt()
		case py.Float:
			return aFloat()
		}
	}
	return library.Unknown
}

// once keeps an answer. A question that leads back to itself, as in a loop, finds that it is unknown.
func (t *Types) once(node pyast.AnyNode, find func() library.Thing) library.Thing {
	const bytesPerAnswer = 130 // with room for the list to grow
	answer := &t.answerOf[t.File.ID(node)]
	if *answer == 0 {
		*answer = unknownAnswer
		if found := find(); found.IsDescribed() {
			t.Hold(bytesPerAnswer)
			*answer, t.answers = int32(len(t.answers)), append(t.answers, found)
		}
	}
	return t.answers[*answer]
}

// longChain is the depth from which even an unknown result is kept, so that a chain of calls is not walked once for each.
const longChain = 4

func (t *Types) ofCall(call *ast.Call) library.Thing {
	if answer := t.answerOf[t.File.ID(call)]; answer != 0 {
		return t.answers[answer]
	}
	if !sema.FiltersOff && !slices.ContainsFunc(t.Resolve(call.Func), mayDeclareResult) {
		return library.Unknown
	}
	callee := t.Of(call.Func)
	if !callee.IsDescribed() && t.depth < longChain {
		return library.Unknown
	}
	return t.once(call, func() library.Thing { return t.Library.Result(callee, call) })
}

// mayDeclareResult is false for the program's own function that has no return annotation.
func mayDeclareResult(callee sema.Value) bool {
	def, isDef := callee.Node.(*ast.FunctionDef)
	return !isDef || def.Returns != nil
}

// ofOperation knows the operators whose right side cannot take them over.
func (t *Types) ofOperation(n *ast.BinOp) library.Thing {
	if n.Op != ast.Add && n.Op != ast.Modulo && n.Op != ast.Div {
		return library.Unknown
	}
	switch left := t.Of(n.Left); {
	case !left.IsInstance():
	case n.Op == ast.Modulo && left.Is(Str):
		return left
	case n.Op == ast.Add && left.Is(Str, Bytes, List, Tuple) && left == t.Of(n.Right):
		return left
	case n.Op == ast.Div && slices.Equal(left.ClassNames(), []string{"Path"}) && left.IsStandard():
		return left
	}
	return library.Unknown
}

func (t *Types) ofAttribute(n *ast.Attribute) library.Thing {
	name := string(n.Attr)
	if base := t.baseMeantBy(n.Value); base.IsDescribed() && name == "__init__" {
		if base.IsStandard() || !t.Library.Member(base, name).IsDescribed() {
			return library.Unknown
		}
		return base
	} else if base.IsDescribed() {
		return t.Library.Member(base.Instance(), name)
	}
	if name == "__init__" || name == "__new__" {
		return library.Unknown // these are often made by a decorator, or take other arguments than the class
	}
	if class, isClass := t.classOfSelf(n.Value); class != nil {
		if field, isField := t.ofField(class, n.Attr); isField {
			return field
		}
		return t.Library.Member(t.Library.Self(class, isClass), name)
	}
	return t.Library.Member(t.Kept(n.Value), name)
}

// baseMeantBy returns the class that a super() stands for, where no other can come between.
func (t *Types) baseMeantBy(e ast.Expr) library.Thing {
	call, ok := e.(*ast.Call)
	if !ok || len(call.Args) > 0 || sema.LastName(call.Func) != "super" {
		return library.Unknown
	}
	scope := t.ScopeOf(call)
	class := scope.Class()
	def, isMethod := scope.Node.(*ast.FunctionDef)
	if class == nil || !isMethod || len(def.DecoratorList) > 0 || len(class.Bases) != 1 || t.Library.IsExtended(class) {
		return library.Unknown
	}
	if base := t.Of(class.Bases[0]); base.IsNamespace() {
		return base
	}
	return library.Unknown
}

// classOfSelf returns the class whose method has the expression as its self, or with isClass as its cls.
func (t *Types) classOfSelf(e ast.Expr) (class *ast.ClassDef, isClass bool) {
	name, ok := e.(*ast.Name)
	if !ok || name.Id != "self" && name.Id != "cls" {
		return nil, false
	}
	v := t.Variable(name)
	if v == nil || v.SelfOf() == nil || len(v.Bindings) != 1 || v.BoundElsewhere() {
		return nil, false
	}
	if isClass = t.Resolve(name).Only(sema.Class); isClass != (name.Id == "cls") {
		return nil, false
	}
	return v.SelfOf(), isClass
}
