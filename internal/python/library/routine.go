package library

import (
	"slices"

	"github.com/astgate/astgate/internal/python/signature"
)

// This file says how a function may be called, and what it then gives.

// routine is a function as its decorators leave it.
type routine struct {
	name      string
	access    access
	isHook    bool
	overloads []overload
	// isOpaque says that a decorator may have made anything of it.
	isOpaque bool
	// decorates is what it does when it is used as a decorator, or nil.
	decorates *decoration
}

// access is what a function in a class becomes when it is looked up.
type access uint8

const (
	asMethod access = iota
	asStatic
	asClassMethod
	asProperty
)

type overload struct {
	parameters signature.Signature
	// hasNoSelf says that it is called as a method, and has no parameter for its object.
	hasNoSelf bool
	// isWrapped says that only the keywords are sure to reach it, except those in further, which a wrapper takes.
	isWrapped bool
	further   []string
	result    annotation
}

func bound(parameters signature.Signature) (rest signature.Signature, hasNoSelf bool) {
	rest, ok := parameters.Bound()
	return rest, !ok
}

// routineOf joins the definitions of one name. It returns nil if they are not of one kind.
func (q *query) routineOf(functions []*function) *routine {
	first := functions[0]
	r := &routine{name: first.name, access: first.access, isHook: first.isHook}
	for _, f := range functions {
		if f.access != r.access || !q.step() {
			return nil
		}
		applied := q.combined(f.decorators)
		o := overload{parameters: f.parameters, isWrapped: applied.keeps == keywordsOnly, further: applied.takes, result: annotation{text: anyClass}}
		switch {
		case applied.keeps == nothing:
			r.isOpaque = true
		case first.isOverload && !f.isOverload:
			o.result = annotation{}
		case applied.keeps == everything && f.result.text != "":
			o.result = f.result
		}
		r.overloads = append(r.overloads, o)
	}
	if last := len(functions) - 1; !r.isOpaque && (last == 0 || first.isOverload) {
		r.decorates = functions[last].decorates
	}
	return r
}

func (r *routine) hasOneResult() bool {
	return !slices.ContainsFunc(r.overloads, func(o overload) bool { return o.result != r.overloads[0].result })
}

// Refusal is why a function cannot take a call.
type Refusal struct {
	signature.Mismatch
	// Function is its name, and Signatures are its overloads as the caller sees them, the nearest first.
	Function   string
	Signatures []signature.Signature
	// HasNoSelf says that it is a method with no parameter for its object.
	HasNoSelf bool
	// IsUnbound says that it is a method, called on its class with too few arguments.
	IsUnbound bool
}

// takesReceiver reports whether Python fills a method's first parameter.
func (t Thing) takesReceiver() bool {
	return t.receiver != nil && (t.routine.access == asClassMethod || t.routine.access == asMethod && t.receiver.instance)
}

// bind holds a call against one of a function's overloads.
func (t Thing) bind(o *overload, arguments *signature.Arguments) (signature.Signature, signature.Mismatch, bool) {
	parameters, hasNoSelf := o.parameters, o.hasNoSelf
	if t.takesReceiver() {
		parameters, hasNoSelf = bound(parameters)
	}
	mismatch := parameters.Bind(*arguments)
	if o.isWrapped {
		return parameters, signature.Mismatch{Unknown: slices.DeleteFunc(mismatch.Unknown, func(name string) bool { return slices.Contains(o.further, name) })}, false
	}
	if hasNoSelf {
		mismatch.Surplus++
	}
	return parameters, mismatch, hasNoSelf
}

func (t Thing) accepts(arguments *signature.Arguments) bool {
	for i := range t.routine.overloads {
		if _, mismatch, _ := t.bind(&t.routine.overloads[i], arguments); mismatch.Count() == 0 {
			return true
		}
	}
	return false
}

// mixesOverloads reports whether some overloads know all of a call's keywords and others do not. The stub of a compiled function
// often lists only the usual combinations.
func (t Thing) mixesOverloads(arguments *signature.Arguments) bool {
	knowing := 0
	for i := range t.routine.overloads {
		if _, mismatch, _ := t.bind(&t.routine.overloads[i], arguments); len(mismatch.Unknown)+len(mismatch.Misplaced) == 0 {
			knowing++
		}
	}
	return knowing > 0 && knowing < len(t.routine.overloads)
}

// refusal returns nil unless the function, and its source if it comes from a stub, is sure to refuse the call.
func (q *query) refusal(function Thing, arguments *signature.Arguments) *Refusal {
	if function.routine == nil || function.routine.isOpaque || function.routine.isHook && function.Receiver().declared || function.accepts(arguments) {
		return nil
	}
	if function.source != nil {
		source := function.source.find(q)
		if slices.ContainsFunc(source.each(), func(f Thing) bool { return f.routine != nil && f.accepts(arguments) }) ||
			!source.IsDescribed() && function.mixesOverloads(arguments) {
			return nil
		}
	}
	refusal := &Refusal{Function: function.routine.name}
	for i := range function.routine.overloads {
		parameters, mismatch, hasNoSelf := function.bind(&function.routine.overloads[i], arguments)
		switch {
		case slices.Contains(refusal.Signatures, parameters):
		case i == 0 || mismatch.Count() < refusal.Count():
			refusal.Mismatch, refusal.HasNoSelf = mismatch, hasNoSelf
			refusal.Signatures = slices.Insert(refusal.Signatures, 0, parameters)
		default:
			refusal.Signatures = append(refusal.Signatures, parameters)
		}
		const mostSignatures = 64
		refusal.Signatures = refusal.Signatures[:min(len(refusal.Signatures), mostSignatures)]
	}
	refusal.IsUnbound = len(refusal.Missing) > 0 && function.receiver != nil && function.routine.access == asMethod && !function.takesReceiver()
	return refusal
}

// result returns what the overloads that take a call give. With no arguments it asks all of them.
func (q *query) result(function Thing, arguments *signature.Arguments) (result Thing) {
	if function.routine == nil {
		return Unknown
	}
	overloads := function.routine.overloads
	var last annotation
	for i := range overloads {
		o := &overloads[i]
		if o.result.text == "" || o.result == last {
			continue
		}
		if arguments != nil && len(overloads) > 1 {
			if _, mismatch, _ := function.bind(o, arguments); mismatch.Count() > 0 {
				continue
			}
		}
		last = o.result
		if result = Either(result, q.described(o.result, function.Receiver())); !result.IsInstance() {
			return Unknown
		}
	}
	return withoutNone(result)
}

const noneClass = "builtins:NoneType"

// withoutNone drops None from a choice of classes: it has no attribute that the others lack.
func withoutNone(value Thing) (rest Thing) {
	if value.options == nil {
		return value
	}
	for _, option := range *value.options {
		if !option.Is(noneClass) {
			rest = Either(rest, option)
		}
	}
	if !rest.Exists {
		return value
	}
	return rest
}
