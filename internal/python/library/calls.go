package library

import (
	"math"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/internal/base/dotted"
	"github.com/astgate/astgate/internal/policy/limit"
	"github.com/astgate/astgate/internal/python/sema"
	"github.com/astgate/astgate/internal/python/signature"
)

// This file answers a program's questions about a call.

// function returns what calling a thing calls.
func (p *Program) function(callee Thing) (function Thing) {
	switch {
	case callee.routine != nil:
		return callee
	case callee.options == nil:
		return p.Member(callee, constructor)
	}
	for _, option := range *callee.options {
		// A package's function hides the submodule that it is named after.
		if option.local = callee.local; option.Module == "" {
			function = Either(function, p.function(option))
		}
	}
	return function
}

// Refusal says why a call is sure not to bind, or returns nil.
func (p *Program) Refusal(callee Thing, arguments signature.Arguments) (refusal *Refusal) {
	function := p.function(callee)
	for _, option := range function.each() {
		const bindingsPerRefusal = 6 // wording it, and looking for a name that is near, take about that long
		if option.routine == nil || !p.spendOn(option, &arguments) || option.accepts(&arguments) ||
			!p.code.Budget.Spend(limit.NameSteps, bindingsPerRefusal*stepsToBind(option, &arguments)) {
			return nil
		}
		p.ask(callee.local, func(q *query) Thing {
			refusal = q.refusal(option, &arguments)
			return Unknown
		})
		if refusal == nil || !p.isExact(option.Receiver()) {
			return nil
		}
	}
	return refusal
}

// WithKeywords is a count for [Program.Takes] that no known function takes.
const WithKeywords = math.MaxInt32

// Takes is the quick way to learn that what a path leads to takes that many arguments by position, or is not known.
func (p *Program) Takes(path string, positional int) bool {
	var thing Thing
	if sema.StartsAtModule(path) && !p.IsSibling(path) {
		thing = p.library.Follow(path) // too quick to be worth remembering
	} else {
		thing = p.Follow(path)
	}
	if thing.routine == nil && thing.Module == "" {
		thing = p.function(thing)
	}
	return !thing.IsDescribed() || thing.routine != nil && positional != WithKeywords && thing.accepts(&signature.Arguments{Positional: positional})
}

func (p *Program) spendOn(function Thing, arguments *signature.Arguments) bool {
	return p.code.Budget.Spend(limit.NameSteps, stepsToBind(function, arguments))
}

func stepsToBind(function Thing, arguments *signature.Arguments) int {
	const bytesPerStep = 8
	size := 0
	for i := range function.routine.overloads {
		size += len(function.routine.overloads[i].parameters) + bytesPerStep
	}
	return size / bytesPerStep * (1 + len(arguments.Keywords))
}

// Result returns what a call gives.
func (p *Program) Result(callee Thing, call *ast.Call) (result Thing) {
	for _, function := range p.function(callee).each() {
		if function.routine == nil {
			return Unknown
		}
		function.local = callee.local
		if function.routine.hasOneResult() {
			result = Either(result, p.remember(memoKey{owner: function}, function.local, func(q *query) Thing { return q.result(function, nil) }))
			continue
		}
		arguments := signature.ArgumentsOf(call)
		if !p.spendOn(function, &arguments) {
			return Unknown
		}
		result = Either(result, p.ask(function.local, func(q *query) Thing { return q.result(function, &arguments) }))
	}
	if !result.IsInstance() {
		return Unknown
	}
	return result
}

// IsUncallableModule reports whether a thing is sure to be a plain module.
func (p *Program) IsUncallableModule(t Thing) bool {
	switch space := t.space.(type) {
	case *standard:
		return t.Module != ""
	case *module:
		// A package that makes names at run time may have put a function in its submodule's place.
		parent, _ := dotted.Split(t.Module)
		above, _ := p.Import(parent)
		return !space.summary().open && space.summary().lookUp("__call__") == nil &&
			(parent == "" || !p.Member(above, "no such name").Exists)
	}
	return false
}
