package library

import (
	"maps"
	"slices"

	"github.com/astgate/astgate/internal/python/signature"
)

// This file looks attributes up along a class's ancestors.

// constructor is the name under which a class has the function that calling it amounts to.
const constructor = "()"

// lineage lists a class and its ancestors in the order that Python searches them: each after all that derive from it.
// A standard class, and one that was not read, stands for its own ancestors too.
func (q *query) lineage(t Thing) []Thing { return q.lineageIn(make([]Thing, 0, usualLineage), t) }

const usualLineage = 4

// lineageIn is apart so that the room for the list is on the caller's stack.
func (q *query) lineageIn(order []Thing, t Thing) []Thing {
	const longest = 256
	t.source, t.instance = nil, false
	if c, ok := t.space.(*class); ok && len(c.bases) == 0 && q.step() {
		return append(order, t)
	}
	for stack := append(make([]Thing, 0, usualLineage), t); len(stack) > 0; {
		next := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if len(order) > longest || !q.step() {
			return append(order, Unknown)
		}
		order = append(slices.DeleteFunc(order, func(seen Thing) bool { return seen.space != nil && seen.space == next.space }), next)
		if c, ok := next.space.(*class); ok {
			if len(c.bases) > longest {
				return append(order, Unknown)
			}
			for _, base := range slices.Backward(c.bases) {
				q.steps++
				stack = append(stack, q.resolve(base...))
			}
		}
	}
	return order
}

func (c *class) member(q *query, owner Thing, name string) Thing {
	lineage := q.lineage(owner)
	var guess Thing
	for _, ancestor := range lineage {
		switch found := q.ownMember(ancestor, owner, name); {
		case found.IsKnown():
			return found
		case ancestor.space == nil && found.Exists:
			return Unknown // it may override what follows
		default:
			guess = Either(guess, found)
		}
	}
	switch {
	case guess.Exists:
		return guess
	case isPrivate(name) && owner.instance:
		return Unknown
	case owner.instance:
		return q.madeAtRunTime(lineage)
	}
	for _, ancestor := range lineage {
		if derived, ok := ancestor.space.(*class); ok && derived.metaclass != nil {
			ancestor = q.resolve(derived.metaclass...)
		} else if ok {
			continue
		}
		if q.member(ancestor, name).Exists {
			return present
		}
	}
	return q.member(q.follow("builtins.object"), name)
}

// ownMember returns what one ancestor gives owner.
func (q *query) ownMember(ancestor, owner Thing, name string) Thing {
	switch space := ancestor.space.(type) {
	case *standard:
		if member, ok := space.Inherited(name); ok {
			return q.taken(owner, space.thingOf(member, name))
		}
		if space.IsOpen() || owner.instance && space.InstanceMayGain(name) {
			return Unknown
		}
		return Thing{}
	case *class:
		found := q.inBody(space, owner, name)
		if source := ancestor.source; source != nil && !found.Exists {
			found = q.backedBy(found, func(q *query) Thing { return q.member(source.find(q).Instance(), name) })
		}
		if !found.Exists && (space.stubOnly && isPrivate(name) || q.gainsNames(space)) {
			return Thing{Exists: true, guessed: true, isAdded: space.open || !q.leavesAlone(space.decorators)}
		}
		return found
	}
	if owner.instance {
		ancestor = ancestor.Instance()
	}
	if q.member(ancestor, name).Exists {
		return Unknown
	}
	return Thing{}
}

func (q *query) inBody(c *class, owner Thing, name string) Thing {
	definitions := c.lookUp(name)
	if owner.instance && c.fields[name] {
		return present
	}
	// What comes from elsewhere may be bound as a method, or made a member of an enumeration.
	if slices.ContainsFunc(definitions, func(d definition) bool { return d.function == nil && d.class == nil }) ||
		len(definitions) > 0 && q.combined(c.decorators).keeps < everything {
		return present
	}
	return q.taken(owner, q.resolve(definitions...))
}

// taken returns what a class's attribute is when it is taken from owner.
func (q *query) taken(owner, attribute Thing) Thing {
	switch r := attribute.routine; {
	case r == nil || owner.Module != "":
	case r.access != asProperty:
		attribute.receiver = new(owner)
	case !owner.instance:
		return present
	default:
		attribute.receiver = new(owner)
		if value := q.result(attribute, nil); value.IsInstance() {
			return value
		}
		return present
	}
	return attribute
}

// gainsNames reports whether a class may have attributes that its body does not show.
func (q *query) gainsNames(c *class) bool {
	return c.open || c.metaclass != nil && !q.resolve(c.metaclass...).IsStandard() || !q.leavesAlone(c.decorators)
}

func (q *query) leavesAlone(decorators []decorator) bool {
	return !slices.ContainsFunc(decorators, func(d decorator) bool {
		applied := q.decorationOf(d)
		return applied.keeps < everything || applied.changesClass
	})
}

// madeAtRunTime returns what an instance may have under a name that none of its classes shows.
func (q *query) madeAtRunTime(lineage []Thing) Thing {
	var setsAny, servesData bool
	for _, ancestor := range lineage {
		if c, ok := ancestor.space.(*class); ok {
			if c.fallback != nil && !q.givesData(c.fallback, lineage[0].Instance()) {
				return Unknown
			}
			setsAny, servesData = setsAny || c.setsAny, servesData || c.fallback != nil
		}
	}
	switch {
	case servesData:
		return Thing{Exists: true, guessed: true, isData: true}
	case setsAny:
		return Unknown
	}
	return Thing{}
}

// givesData reports whether what a __getattr__ returns is sure not to be callable.
func (q *query) givesData(f *fallback, instance Thing) bool {
	isData := func(value Thing) bool {
		return value.IsInstance() && value.all(func(v Thing) bool { return !q.defines(v, "__call__") })
	}
	if f.declared.text != "" && isData(q.described(f.declared, instance)) {
		return true
	}
	if f.givesAnything || slices.ContainsFunc(f.makes, func(d definition) bool { return !isData(q.resolve(d).Instance()) }) {
		return false
	}
	// The items of an array or a table are its columns.
	return !f.givesItems || q.defines(instance, "__array__") || isData(q.result(q.member(instance, "__getitem__"), nil))
}

// defines reports whether one of an instance's classes has a special method, or may have.
func (q *query) defines(instance Thing, name string) bool {
	return slices.ContainsFunc(q.lineage(instance), func(ancestor Thing) bool {
		switch space := ancestor.space.(type) {
		case *class:
			return len(space.lookUp(name)) > 0
		case *standard:
			_, ok := space.Inherited(name)
			return ok
		}
		return true
	})
}

func (c *class) names(q *query, owner Thing) (names []string) {
	for _, ancestor := range q.lineage(owner) {
		if derived, ok := ancestor.space.(*class); ok {
			names = append(names, derived.ownNames()...)
			if owner.instance {
				names = append(names, slices.Sorted(maps.Keys(derived.fields))...)
			}
		} else if known, ok := ancestor.space.(*standard); ok {
			names = append(names, known.InstanceNames()...)
		}
	}
	return names
}

// takesAnything stands for parameters that are not known.
const takesAnything signature.Signature = "*args, **kwargs"

// constructor returns the function that calling a class, or an instance, amounts to.
func (q *query) constructor(owner Thing) Thing {
	if owner.instance {
		return q.member(owner, "__call__")
	}
	made := &routine{access: asStatic}
	switch space := owner.space.(type) {
	case *standard:
		made = standardRoutine(space.Constructor(), space.ClassName(), false)
	case *class:
		made.name, made.overloads = space.name, q.initialisers(q.lineage(owner))
	}
	if made == nil || len(made.overloads) == 0 {
		return present
	}
	return Thing{Exists: true, routine: made, receiver: &owner}
}

// initialisers returns the ways to call the first class of a lineage, or none if not even what that gives is known.
func (q *query) initialisers(lineage []Thing) []overload {
	var overloads []overload
	for i, ancestor := range lineage {
		c, isRead := ancestor.space.(*class)
		if !isRead {
			inherited, isPlain := q.inheritedInitialisers(ancestor)
			if !isPlain {
				return nil
			}
			if overloads == nil {
				overloads = inherited
			}
			continue
		}
		if c.metaclass != nil && q.takesOverCalls(q.resolve(c.metaclass...)) || overloads == nil && !q.leavesAlone(c.decorators) {
			return nil
		}
		switch {
		case len(c.lookUp("__new__")) > 0:
			return q.newOverloads(c, overloads == nil && len(c.lookUp("__init__")) == 0)
		case overloads != nil:
		case i > 0 && (q.gainsNames(c) || len(c.lookUp("__init_subclass__")) > 0):
			overloads = []overload{{parameters: takesAnything}}
		case len(c.lookUp("__init__")) > 0:
			overloads = q.boundOverloads(c, "__init__")
		case q.gainsNames(c) || c.stubOnly && !slices.ContainsFunc(lineage[i+1:], func(t Thing) bool { return !t.IsStandard() }):
			overloads = []overload{{parameters: takesAnything}}
		case c.record != nil && c.record.hasInit:
			overloads = []overload{{parameters: q.recordParameters(lineage[i:])}}
		}
	}
	if overloads == nil {
		overloads = []overload{{}}
	}
	for i := range overloads {
		overloads[i].result = annotation{text: sameClass}
	}
	return overloads
}

// inheritedInitialisers returns nil for a base that has none of its own. isPlain is false if it may give another class's instance.
func (q *query) inheritedInitialisers(base Thing) (overloads []overload, isPlain bool) {
	known, ok := base.space.(*standard)
	if !ok {
		return []overload{{parameters: takesAnything}}, true
	}
	r := standardRoutine(known.Constructor(), "", false)
	if r == nil {
		return []overload{{parameters: takesAnything}}, true
	}
	if r.overloads[0].parameters == takesAnything && r.overloads[0].result.text == "" {
		return nil, false
	}
	if len(r.overloads) == 1 && r.overloads[0].parameters == "" {
		return nil, true
	}
	return r.overloads, true
}

func (q *query) takesOverCalls(metaclass Thing) bool {
	return slices.ContainsFunc(q.lineage(metaclass), func(ancestor Thing) bool {
		if c, ok := ancestor.space.(*class); ok {
			return len(c.lookUp("__call__")) > 0
		}
		return !ancestor.Is("builtins:type", "abc:ABCMeta")
	})
}

// newOverloads describes a class that has a __new__, whose parameters are all there is to go by only if it is alone.
func (q *query) newOverloads(c *class, isAlone bool) []overload {
	overloads := q.boundOverloads(c, "__new__")
	for i := range overloads {
		if overloads[i].result.text == "Self" {
			overloads[i].result.text = c.name // it may pick a subclass
		}
		if !isAlone {
			overloads[i] = overload{parameters: takesAnything, result: overloads[i].result}
		}
	}
	return overloads
}

func (q *query) boundOverloads(c *class, name string) (overloads []overload) {
	r := q.resolve(c.lookUp(name)...).routine
	if r == nil || r.isOpaque || r.access == asProperty {
		return []overload{{parameters: takesAnything}}
	}
	for _, o := range r.overloads {
		o.parameters, o.hasNoSelf = bound(o.parameters)
		overloads = append(overloads, o)
	}
	return overloads
}
