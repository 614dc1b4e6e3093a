package library

import (
	"maps"
	"slices"
	"strings"

	"github.com/astgate/astgate/internal/base/dotted"
	"github.com/astgate/astgate/internal/python/stdlib"
)

// query is one question on its way through the summaries.
type query struct {
	*Library
	// program is nil unless the question starts in the code being checked.
	program *Program
	// answers holds what has been asked on the way, so that cycles end and shared paths are taken once.
	answers map[question]Thing
	steps   int
}

// question asks for a name in a namespace, or with no name for all of them.
type question struct {
	space namespace
	name  string
}

// mostSteps bounds a query, and so its recursion. Past it the answer is unknown.
const mostSteps = 10_000

func (l *Library) newQuery() *query { return &query{Library: l} }

// step reports whether the query may go on.
func (q *query) step() bool {
	q.steps++
	return q.steps <= mostSteps
}

// once finds the answer to a question that may lead back to itself, where it is then taken to find nothing.
func (q *query) once(asked question, find func() Thing) Thing {
	answer, ok := q.answers[asked]
	if !ok {
		if q.answers == nil {
			q.answers = map[question]Thing{}
		}
		q.answers[asked] = Thing{}
		answer = find()
		q.answers[asked] = answer
	}
	return answer
}

func (q *query) module(name string) Thing {
	if q.program != nil {
		found, _ := q.program.Import(name)
		return found
	}
	found, _ := q.Import(name)
	return found
}

func (q *query) member(owner Thing, name string) (found Thing) {
	switch {
	case !q.step():
		return Unknown
	case owner.options != nil:
		for _, option := range *owner.options {
			found = Either(found, q.member(option, name))
		}
		return found
	case owner.space == nil:
		return Unknown
	case name == constructor:
		found = q.constructor(owner)
	default:
		found = owner.space.member(q, owner, name)
	}
	if owner.source == nil {
		return found
	}
	name = strings.Clone(name)
	return q.backedBy(found, func(q *query) Thing {
		source := owner.source.find(q)
		if owner.instance {
			source = source.Instance()
		}
		return q.member(source, name)
	})
}

// backedBy trusts what a stub declares, and adds what the source beside it is known to have.
func (q *query) backedBy(declared Thing, source func(*query) Thing) Thing {
	switch {
	case !declared.Exists:
		if found := source(q); found.IsKnown() || found.isAdded {
			return found
		}
	case declared.options != nil:
		var backed Thing
		for _, option := range *declared.options {
			backed = Either(backed, q.backedBy(option, source))
		}
		return backed
	case declared.IsDescribed() && declared.Module == "" && !declared.instance && declared.source == nil:
		declared.source = &lazyThing{source}
	}
	return declared
}

func (q *query) names(owner Thing) (names []string) {
	for _, option := range owner.each() {
		if option.space != nil && q.step() {
			q.once(question{space: option.space}, func() Thing {
				names = append(names, option.space.names(q, option)...)
				return Thing{}
			})
		}
	}
	return names
}

// resolve returns what a name with these definitions is. It exists even if their paths lead nowhere.
func (q *query) resolve(definitions ...definition) (thing Thing) {
	var functions []*function
	for _, d := range definitions {
		switch {
		case d.function != nil:
			functions = append(functions, d.function)
		case d.class != nil:
			thing = Either(thing, Thing{Exists: true, space: d.class})
		default:
			thing = Either(thing, q.resolvePath(d.path))
		}
	}
	if len(functions) > 0 {
		thing = Either(thing, Thing{Exists: true, routine: q.routineOf(functions)})
	}
	return thing
}

func (q *query) resolvePath(path string) Thing {
	if path != "" && !strings.Contains(path, "(") {
		if thing := q.follow(path); thing.IsKnown() {
			return thing
		}
	}
	return present
}

// follow takes a path as `from a.b import c` does, since a package may hide its submodule b behind a function b.
func (q *query) follow(path string) Thing {
	parent, name := dotted.Split(path)
	if parent == "" {
		return q.module(name)
	}
	owner := q.module(parent)
	if !owner.IsNamespace() {
		owner = q.follow(parent)
	}
	if owner.IsStandard() {
		return q.rememberedMember(owner, name)
	}
	return q.member(owner, name)
}

func (m *module) member(q *query, _ Thing, name string) Thing {
	return q.once(question{space: m, name: name}, func() Thing {
		if found := m.defined(q, name); found.Exists || !m.mayHave(q, name) {
			return found
		}
		return Unknown
	})
}

func (m *module) defined(q *query, name string) Thing {
	stub := m.stub()
	if stub == nil {
		return m.definedIn(q, m.summary(), name)
	}
	name = strings.Clone(name) // the answer may outlive the snippet that asks
	declared := m.definedIn(q, stub, name)
	return q.backedBy(declared, func(q *query) Thing { return m.definedIn(q, m.summary(), name) })
}

func (m *module) definedIn(q *query, s *summary, name string) (thing Thing) {
	definitions, submodule := s.lookUp(name), m.submodule(name)
	if submodule != nil {
		thing = submodule.thing()
		definitions = slices.DeleteFunc(slices.Clone(definitions), func(d definition) bool { return d.path == submodule.name })
	}
	thing = Either(thing, q.resolve(definitions...))
	for _, star := range s.stars {
		// A star import from what cannot be read is not taken to replace a name that is known.
		if starred := q.starred(star, name); starred.IsKnown() || !thing.Exists {
			thing = Either(thing, starred)
		}
	}
	if !thing.IsKnown() && slices.Contains(s.exports, name) {
		return present
	}
	return thing
}

// mayHave reports whether a name that the module does not define could be there all the same.
func (m *module) mayHave(q *query, name string) bool {
	source, stub := m.summary(), m.stub()
	switch {
	case name == "__path__" || stdlib.OfEveryModule(name):
		return true
	case stub == nil:
		return source.open || m.leavesAllToSubmodule()
	case stub.open || source.writesGlobals && !slices.ContainsFunc(stub.declared, func(name string) bool { return source.lookUp(name) == nil }):
		return true // a stub that adds nothing to its source does not list what is made at run time
	}
	declared := func(name string) Thing { return m.definedIn(q, stub, name) }
	ownName := dotted.Last(m.name)
	return (source.open || !m.hasSource()) && (isPrivate(name) || isPrivate(ownName) || q.flattens(declared, name))
}

// leavesAllToSubmodule reports whether a package only imports one that makes modules, and so may fill the package too.
func (m *module) leavesAllToSubmodule() bool {
	if names := m.summary().definitions; len(names) == 1 {
		for name := range names {
			return m.submodule(name) != nil && m.submodule(name).summary().makesModules
		}
	}
	return false
}

// flattens reports whether a name is Class_method. Generated bindings offer that beside Class.method, and their stubs leave it out.
func (q *query) flattens(member func(name string) Thing, name string) bool {
	for at := range len(name) {
		if name[at] != '_' {
			continue
		}
		if owner := member(name[:at]); owner.IsNamespace() && q.step() {
			inner := func(name string) Thing { return q.member(owner, name) }
			if inner(name[at+1:]).IsKnown() || q.flattens(inner, name[at+1:]) {
				return true
			}
		}
	}
	return false
}

// starred returns what `from star import *` binds name to.
func (q *query) starred(star, name string) Thing {
	source := q.module(star)
	exported, isCertain := !isPrivate(name), true
	switch space := source.space.(type) {
	case *standard:
		surely, known := stdlib.StarExports(star, name)
		exported = surely || !known
	case *module:
		if s := space.exporting(); s.hasExports {
			isCertain = slices.Contains(s.exports, name)
			exported = isCertain || s.computesExports
		}
	}
	if !exported {
		return Thing{}
	}
	found := q.member(source, name)
	if !isCertain && found.IsStandard() {
		return Unknown // a computed __all__ seldom holds what its module takes from the standard library
	}
	return found
}

// starredFromAny is starred for a module that may not have been found.
func (q *query) starredFromAny(star, name string) Thing {
	if !q.module(star).IsNamespace() {
		return Unknown
	}
	return q.starred(star, name)
}

// exporting returns the summary whose __all__ counts.
func (m *module) exporting() *summary {
	if s := m.summary(); m.stub() == nil || s.hasExports || m.hasSource() {
		return s
	}
	return m.stub()
}

func (m *module) names(q *query, _ Thing) []string {
	s := m.stub()
	if s == nil {
		s = m.summary()
	}
	names := slices.Concat(slices.Sorted(maps.Keys(s.definitions)), m.submoduleNames())
	for _, star := range s.stars {
		source := q.module(star)
		if from, ok := source.space.(*module); ok && len(from.exporting().exports) > 0 && !from.exporting().computesExports {
			names = append(names, from.exporting().exports...)
		} else {
			names = append(names, q.names(source)...)
		}
	}
	return names
}
