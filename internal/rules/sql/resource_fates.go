package sql

import (
	"slices"
	"strings"
	"unicode"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/analysis"
	"github.com/astgate/astgate/internal/python/flow"
	"github.com/astgate/astgate/internal/python/sema"
)

// This file finds what a function does with each of its objects, for resource-leak.

// fate is what becomes of one object in one function.
type fate struct {
	// closers are the nodes by which it counts as closed.
	closers []ast.Ast
	// managed says that a with statement has it, and handedOn that something outlives the function with it.
	managed, handedOn bool
}

type fates struct {
	*analysis.Pass
	objects *flow.Origins
	byBody  map[*sema.Scope]map[*flow.Value]*fate
	depth   int
	opened  map[*ast.Call]bool
	// captured holds the variables that an inner function reads.
	captured map[*sema.Variable]bool
}

// deepestHelper bounds the chain of functions that a resource is followed through.
const deepestHelper = 4

func newFates(p *analysis.Pass, resources []resource) *fates {
	f := &fates{Pass: p, byBody: map[*sema.Scope]map[*flow.Value]*fate{}, opened: map[*ast.Call]bool{}}
	for _, r := range resources {
		f.opened[r.call] = true
	}
	f.objects = flow.NewOrigins(p.Flow(), flow.Trail{
		Starts: func(v *flow.Value) bool {
			switch v.Op {
			case flow.Called:
				return !f.wraps(v)
			case flow.Parameter, flow.Returned, flow.Shared, flow.Part, flow.Unknown:
				return true
			}
			return false
		},
		Wraps: f.wraps,
	})
	return f
}

// wraps picks the calls whose result takes charge of an argument: closing(x), a reader around a file.
func (f *fates) wraps(v *flow.Value) bool {
	if analysis.Shared(f.Pass, findOpenings)[v.Call()] != "" {
		return false
	}
	name := f.Resolve(v.Call().Func)[0].LastName()
	return name == "closing" || name == "aclosing" || name == "wrap_socket" || name == "reader" || name == "writer" ||
		name != "" && unicode.IsUpper(rune(name[0]))
}

// of returns where a resource is closed, or that the function need not close it.
func (f *fates) of(body *sema.Scope, r resource) (closers []ast.Ast, released bool) {
	known := f.within(body)
	for _, object := range f.objects.Of(f.ValueOf(r.call)) {
		if own := known[object]; own != nil {
			closers, released = slices.Clip(own.closers), released || own.managed || own.handedOn
		}
	}
	if r.kind == cursorKind {
		for _, connection := range f.objects.Of(f.ValueOf(analysis.ReceiverOf(r.call))) {
			if owner := known[connection]; owner != nil {
				closers, released = append(closers, owner.closers[:min(len(owner.closers), mostClosers)]...), released || owner.managed
			}
		}
	}
	return closers, released
}

// mostClosers bounds what each cursor takes from its connection.
const mostClosers = 64

func (f *fates) within(body *sema.Scope) map[*flow.Value]*fate {
	if known, ok := f.byBody[body]; ok || f.depth == deepestHelper {
		return known
	}
	f.depth++
	known := map[*flow.Value]*fate{}
	f.byBody[body] = known
	for _, e := range f.Flow().Expressions(body) {
		if !mayBeObject(e) {
			continue
		}
		if use := f.useOf(e); use.managed || use.handedOn || len(use.closers) > 0 {
			f.apply(known, f.ValueOf(e), use)
		}
	}
	f.depth--
	return known
}

func mayBeObject(e ast.Expr) bool {
	switch e.(type) {
	case *ast.Name, *ast.Call, *ast.Attribute, *ast.Subscript, *ast.IfExp, *ast.BoolOp, *pyast.NamedExpr, *pyast.Await:
		return true
	}
	return false
}

func (f *fates) apply(known map[*flow.Value]*fate, v *flow.Value, use fate) {
	for _, object := range f.objects.Of(v.Identity()) {
		if known[object] == nil {
			known[object] = &fate{}
		}
		all := known[object]
		first := use.handedOn && !all.handedOn
		*all = fate{append(all.closers, use.closers...), all.managed || use.managed, all.handedOn || use.handedOn}
		// A cursor that lives on needs its connection, and execute returns the cursor.
		if name := analysis.CalledName(object); first && object.Op == flow.Called && (name == "cursor" || name == "execute" || name == "makefile") {
			f.apply(known, object.In[0], fate{handedOn: true})
		}
	}
}

// useOf says what the code around an expression does with its value.
func (f *fates) useOf(e ast.Expr) fate {
	switch parent := f.Parent(e).(type) {
	case *ast.WithItem:
		return fate{managed: true}
	case *ast.Return, *ast.Yield, *ast.Lambda, *ast.List, *ast.Set, *ast.Dict, *ast.Arguments:
		return fate{handedOn: true}
	case *ast.Tuple:
		return fate{handedOn: !f.isUnpackedIntoLocals(parent)}
	case *ast.ListComp:
		return fate{handedOn: parent.Elt == e}
	case *ast.SetComp:
		return fate{handedOn: parent.Elt == e}
	case *ast.DictComp:
		return fate{handedOn: parent.Value == e}
	case *ast.GeneratorExp:
		return fate{handedOn: parent.Elt == e || sema.Is[*ast.Return](f.Parent(parent))}
	case *ast.Assign:
		return fate{handedOn: parent.Value == e && slices.ContainsFunc(parent.Targets, f.outlives)}
	case *pyast.AnnAssign:
		return fate{handedOn: parent.Value == e && f.outlives(parent.Target)}
	case *ast.Attribute:
		return f.useOfMethod(parent)
	case *ast.Keyword:
		if call, ok := f.Parent(parent).(*ast.Call); ok {
			return f.useAsArgument(call, e)
		}
	case *ast.Call:
		if parent.Func != e {
			return f.useAsArgument(parent, e)
		}
	}
	return fate{}
}

// isUnpackedIntoLocals matches the right side of `a, b = open(x), open(y)`.
func (f *fates) isUnpackedIntoLocals(tuple *ast.Tuple) bool {
	const mostTargets = 8
	assignment, ok := f.Parent(tuple).(*ast.Assign)
	if !ok || len(assignment.Targets) > 1 || len(tuple.Elts) > mostTargets {
		return false
	}
	targets := sema.Elements(assignment.Targets[0])
	return len(targets) == len(tuple.Elts) && !slices.ContainsFunc(targets, f.outlives)
}

func (f *fates) outlives(target ast.Expr) bool {
	name, ok := target.(*ast.Name)
	if !ok {
		return sema.Is[*ast.Attribute](target) || sema.Is[*ast.Subscript](target)
	}
	v := f.Variable(name)
	return v != nil && (v.Scope != f.ScopeOf(name) || v.Scope.Kind == sema.ClassScope || f.isCaptured(v))
}

func (f *fates) isCaptured(v *sema.Variable) bool {
	if body := v.Scope.Function(); body != nil && !f.Flow().HasInner(body) {
		return false
	}
	if f.captured == nil {
		f.captured = map[*sema.Variable]bool{}
		for _, read := range f.Reads {
			if reader := f.ScopeOf(read).Function(); reader != nil && reader.Parent.Function() != nil {
				if v := f.Variable(read); v != nil && v.Scope.Function() != reader {
					f.captured[v] = true
				}
			}
		}
	}
	return f.captured[v]
}

func (f *fates) useOfMethod(method *ast.Attribute) fate {
	switch method.Attr {
	case "close", "aclose", "disconnect":
		if call, ok := f.Parent(method).(*ast.Call); ok && call.Func == method {
			return f.closedBy(call)
		}
		return fate{handedOn: !sema.Is[*ast.ExprStmt](f.Parent(method))}
	case "detach":
		return fate{handedOn: true}
	}
	return fate{}
}

func (f *fates) useAsArgument(call *ast.Call, argument ast.Expr) fate {
	name := sema.LastName(call.Func)
	switch name {
	case "enter_context", "enter_async_context", "push", "callback", "addCleanup", "enterContext":
		return fate{managed: true}
	case "setattr", "register", "submit", "partial", "create_task":
		return fate{handedOn: true}
	}
	if flow.Keeps(name) || strings.HasPrefix(name, "set") && analysis.ReceiverOf(call) != nil || sema.Argument(call, -1, "sock") == argument {
		return fate{handedOn: true}
	}
	var use fate
	if !f.Resolve(call.Func).Has(sema.Function) && !f.Resolve(call.Func).Has(sema.Class) ||
		!slices.ContainsFunc(f.objects.Of(f.ValueOf(argument).Identity()), f.mayBeResource) {
		return use
	}
	for _, binding := range f.Flow().Bindings(call) {
		if binding.Argument != f.ValueOf(argument) {
			continue
		}
		if there := f.within(binding.Body)[binding.Parameter]; there != nil && (there.managed || len(there.closers) > 0) {
			use.closers = f.closedBy(call).closers
		} else if there != nil {
			use.handedOn = true
		}
	}
	return use
}

// mayBeResource spares walking a helper that is given something else.
func (f *fates) mayBeResource(object *flow.Value) bool {
	return object.Op == flow.Parameter || f.opened[object.Call()]
}

// closedBy counts a close from the start of its finally block, or of the if that asks whether there is anything to close.
func (f *fates) closedBy(call *ast.Call) fate {
	closers := []ast.Ast{call}
	for parent, child := range f.Ancestors(call) {
		switch n := parent.(type) {
		case *ast.Try:
			if len(n.Finalbody) > 0 && f.File.Span(child).Start >= f.File.Span(n.Finalbody[0]).Start {
				closers = append(closers, n.Finalbody[0])
			}
		case *ast.If:
			if f.asksAbout(n.Test, analysis.ReceiverOf(call)) && f.File.Span(child).End <= f.File.Span(n.Body[len(n.Body)-1]).End {
				closers = append(closers, n.Test)
			}
		}
	}
	return fate{closers: closers}
}

// asksAbout matches `x`, `x is not None`, `not x.closed`, `x.is_connected()` and their conjunctions.
func (f *fates) asksAbout(test, receiver ast.Expr) bool {
	switch n := test.(type) {
	case *ast.Name:
		return sema.Root(receiver) != nil && n.Id == sema.Root(receiver).Id
	case *ast.UnaryOp:
		return f.asksAbout(n.Operand, receiver)
	case *ast.Compare:
		return f.asksAbout(n.Left, receiver)
	case *ast.BoolOp:
		return f.asksAbout(n.Values[0], receiver)
	case *ast.Attribute:
		return (n.Attr == "closed" || n.Attr == "open" || n.Attr == "is_connected") && f.asksAbout(n.Value, receiver)
	case *ast.Call:
		return f.asksAbout(n.Func, receiver)
	}
	return false
}
