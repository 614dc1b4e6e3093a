package library

import (
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/base/dotted"
	"github.com/astgate/astgate/internal/python/sema"
)

// This file works out what a decorator leaves of a function's signature, by reading the decorator.

// decorator is one @ line.
type decorator struct {
	// is holds what the line names, unless known says all there is to say.
	is       []definition
	isCalled bool
	known    *decoration
}

// decoration is what a decorator does.
type decoration struct {
	keeps kept
	// takes lists the keywords that its wrapper takes for itself.
	takes []string
	// changesClass says that, given a class, it may add attributes.
	changesClass bool
	// makes is what the decorator that it returns does, if it is called first, as in @retry(3).
	makes *decoration
}

// kept is how much of a function is left after a decorator.
type kept uint8

const (
	nothing kept = iota
	keywordsOnly
	sameParameters
	everything
)

var (
	markingDecorators = sema.Table{
		"abc.abstractmethod", "functools.wraps", "functools.total_ordering", "functools.cache", "functools.lru_cache", "enum.unique", "enum.verify",
		"typing.final", "typing.override", "typing.no_type_check", "typing.runtime_checkable", "typing.type_check_only", "warnings.deprecated",
		"typing_extensions.final", "typing_extensions.override", "typing_extensions.deprecated", "dataclasses.dataclass", "atexit.register",
	}
	forwardingDecorators = sema.Table{"contextlib.contextmanager", "contextlib.asynccontextmanager"}
)

func (r *reader) decorator(e ast.Expr) (d decorator) {
	if call, ok := e.(*ast.Call); ok {
		e, d.isCalled = call.Func, true
	}
	switch values := r.Resolve(e); {
	case len(values) == 1 && values.MayBe(markingDecorators...):
		d.known = &decoration{keeps: everything}
	case len(values) == 1 && values.MayBe(forwardingDecorators...):
		d.known = &decoration{keeps: sameParameters}
	case len(values) == 1 && sema.Is[*ast.FunctionDef](values[0].Node) && sema.Is[*ast.Name](e) && r.isPlainDef(e.(*ast.Name)):
		d.is = []definition{{function: r.function(values[0].Node.(*ast.FunctionDef))}}
	default:
		d.is = r.definitionsOf(values, nil)
	}
	return d
}

// isPlainDef reports whether a name is a def, and not a variable that holds one.
func (r *reader) isPlainDef(name *ast.Name) bool {
	binding := r.SoleBinding(name)
	return binding != nil && sema.Is[*ast.FunctionDef](binding.Node) && r.step()
}

func (q *query) combined(decorators []decorator) decoration {
	all := decoration{keeps: everything}
	for _, d := range decorators {
		all = all.and(q.decorationOf(d))
	}
	return all
}

func (d decoration) and(other decoration) decoration {
	return decoration{keeps: min(d.keeps, other.keeps), takes: slices.Concat(d.takes, other.takes), changesClass: d.changesClass || other.changesClass}
}

func (q *query) decorationOf(d decorator) decoration {
	switch {
	case d.known != nil:
		return *d.known
	case len(d.is) != 1 || !q.step():
		return decoration{}
	}
	named, isCalled := q.throughCall(d.is[0], d.isCalled)
	thing := q.resolve(named)
	if thing.source != nil {
		thing = thing.source.find(q)
	}
	if _, isClass := thing.space.(*class); isClass && isCalled {
		thing, isCalled = q.member(thing.Instance(), "__call__"), false
	}
	switch {
	case thing.routine == nil || thing.routine.decorates == nil:
		return decoration{}
	case !isCalled:
		return *thing.routine.decorates
	case thing.routine.decorates.makes == nil:
		return decoration{}
	}
	return *thing.routine.decorates.makes
}

// throughCall follows a decorator that a module makes once and keeps, as in `documented = fill_in(texts)`.
func (q *query) throughCall(d definition, isCalled bool) (definition, bool) {
	if parent, name := dotted.Split(d.path); !isCalled && parent != "" && !strings.Contains(d.path, "(") {
		if m, ok := q.module(parent).space.(*module); ok {
			if made := m.summary().lookUp(name); len(made) == 1 && strings.HasSuffix(made[0].path, "()") {
				d = made[0]
			}
		}
	}
	if factory, isMade := strings.CutSuffix(d.path, "()"); isMade && !isCalled {
		return definition{path: factory}, true
	}
	return d, isCalled
}

// decorationBy says what a function does as a decorator, or returns nil if that cannot be told.
func (r *reader) decorationBy(def *ast.FunctionDef) *decoration {
	returned := r.Inner(def).Returns
	if len(returned) == 0 {
		return nil
	}
	var subject *ast.Arg
	if at := min(len(def.Args.Args), 1); def.Name == "__call__" && at < len(def.Args.Args) {
		subject = def.Args.Args[at]
	} else if def.Name != "__call__" && at > 0 {
		subject = def.Args.Args[0]
	}
	all := decoration{keeps: everything}
	var makes *decoration
	for _, value := range returned {
		value = r.unwrapped(value)
		inner := r.nestedDef(value, def)
		switch {
		case r.isParameter(value, subject):
			all.changesClass = all.changesClass || r.mayChange(def, subject)
		case inner == nil:
			return nil
		default:
			all = all.and(r.wrapping(def, inner, subject))
			if len(returned) == 1 {
				makes = r.function(inner).decorates
			}
		}
	}
	all.makes = makes
	return &all
}

// unwrapped sees through the calls that return one of their arguments.
func (r *reader) unwrapped(e ast.Expr) ast.Expr {
	call, ok := e.(*ast.Call)
	if !ok || len(call.Args) == 0 {
		return e
	}
	switch name := sema.LastName(call.Func); {
	case name == "cast":
		return call.Args[len(call.Args)-1]
	case name == "update_wrapper", name == "" && r.Resolve(call.Func).MayBe("functools.wraps()"):
		return call.Args[0]
	}
	return e
}

// nestedDef returns the def directly inside outer that an expression names, if only functools.wraps decorates it.
func (r *reader) nestedDef(e ast.Expr, outer *ast.FunctionDef) *ast.FunctionDef {
	name, ok := e.(*ast.Name)
	if !ok {
		return nil
	}
	binding := r.SoleBinding(name)
	if binding == nil {
		return nil
	}
	def, ok := binding.Node.(*ast.FunctionDef)
	if !ok || r.ScopeOf(def) != r.Inner(outer) ||
		slices.ContainsFunc(def.DecoratorList, func(d ast.Expr) bool { return !r.Resolve(d).MayBe("functools.wraps()") }) {
		return nil
	}
	return def
}

// mayChange reports whether a decorator hands its subject on, or sets more on it than its description.
func (r *reader) mayChange(def *ast.FunctionDef, subject *ast.Arg) bool {
	return slices.ContainsFunc(r.readsOf(def, subject), func(name *ast.Name) bool {
		switch user := r.Parent(name).(type) {
		case *ast.Return:
			return false
		case *ast.Attribute:
			return user.Ctx == ast.Store && (user.Attr == "__init__" || user.Attr == "__getattr__" || !isPrivate(string(user.Attr)))
		}
		return true
	})
}

// wrapping says what a wrapper leaves of the function that it calls.
func (r *reader) wrapping(def, wrapper *ast.FunctionDef, subject *ast.Arg) decoration {
	if wrapper.Args.Kwarg == nil {
		return decoration{}
	}
	d := decoration{keeps: sameParameters, changesClass: true}
	for parameter := range sema.Parameters(wrapper.Args) {
		if name := string(parameter.Arg.Arg); parameter.Stars == 0 {
			d.takes = append(d.takes, strings.Clone(name))
		}
	}
	isCalled := false
	for _, name := range r.readsOf(def, subject) {
		if call, ok := r.Parent(name).(*ast.Call); ok && call.Func == ast.Expr(name) {
			isCalled, d.keeps = true, min(d.keeps, r.forwarding(call, wrapper.Args))
		}
	}
	for _, name := range r.readsOf(wrapper, wrapper.Args.Kwarg) {
		d = d.and(r.useOfKeywords(name))
	}
	if !isCalled {
		return decoration{}
	}
	return d
}

// forwarding says how much of what a wrapper is given one call hands on.
func (r *reader) forwarding(call *ast.Call, given *ast.Arguments) kept {
	if !slices.ContainsFunc(call.Keywords, func(k *ast.Keyword) bool { return k.Arg == "" && r.isParameter(k.Value, given.Kwarg) }) {
		return nothing
	}
	named := len(given.Args)
	if len(call.Args) != named+1 || len(call.Keywords) > 1 || len(given.Kwonlyargs)+len(given.Defaults) > 0 {
		return keywordsOnly
	}
	rest, ok := call.Args[named].(*ast.Starred)
	if ok && r.isParameter(rest.Value, given.Vararg) && (named == 0 || named == 1 && given.Args[0].Arg == "self" && r.isParameter(call.Args[0], given.Args[0])) {
		return sameParameters
	}
	return keywordsOnly
}

// useOfKeywords says what one mention of a wrapper's **kwargs may do to them.
func (r *reader) useOfKeywords(name *ast.Name) decoration {
	var removed ast.Expr
	switch user := r.Parent(name).(type) {
	case *ast.Keyword, *ast.Compare, *ast.For, *ast.If, *ast.BoolOp, *ast.UnaryOp, *ast.Tuple, *pyast.FormattedValue:
		return decoration{keeps: sameParameters}
	case *ast.Subscript:
		switch user.Ctx {
		case ast.Load:
			return decoration{keeps: sameParameters}
		case ast.Store:
			return decoration{keeps: keywordsOnly}
		}
		removed = sema.Key(user)
	case *ast.Attribute:
		if user.Attr == "update" || user.Attr == "setdefault" {
			return decoration{keeps: keywordsOnly}
		}
		if call, ok := r.Parent(user).(*ast.Call); ok && user.Attr == "pop" {
			removed = sema.Argument(call, 0)
		} else if r.isOnlyRead(name) {
			return decoration{keeps: sameParameters}
		}
	case *ast.Call:
		if isStandard(r.Resolve(user.Func)) {
			return decoration{keeps: sameParameters}
		}
	}
	if keys := r.Resolve(removed); keys.Only(sema.Text) {
		return decoration{keeps: keywordsOnly, takes: cloned(keys.Texts())}
	}
	return decoration{}
}

func cloned(texts []string) []string {
	for i := range texts {
		texts[i] = strings.Clone(texts[i])
	}
	return texts
}
