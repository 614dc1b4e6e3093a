package library

import (
	"strings"
	"sync"

	"github.com/astgate/astgate/internal/python/signature"
	"github.com/astgate/astgate/internal/python/stdlib"
)

// standard is a module or class of the standard library.
type standard struct{ stdlib.Namespace }

// standards holds one standard for each key, so that things compare equal.
var standards sync.Map

func standardThing(namespace stdlib.Namespace) Thing {
	known, ok := standards.Load(namespace.Key())
	if !ok {
		known, _ = standards.LoadOrStore(namespace.Key(), &standard{namespace})
	}
	return Thing{Exists: true, Module: namespace.ModuleName(), space: known.(*standard)}
}

// InstanceOf returns an instance of a standard class, such as "builtins:list".
func InstanceOf(key string) Thing {
	class, ok := stdlib.Class(key)
	if !ok {
		return Unknown
	}
	instance := standardThing(class)
	instance.instance = true
	return instance
}

func (s *standard) member(q *query, owner Thing, name string) Thing {
	if !owner.instance {
		member, exists := s.Member(name)
		if !exists {
			return Thing{}
		}
		return q.taken(owner, s.thingOf(member, name))
	}
	if member, ok := s.Inherited(name); ok {
		return q.taken(owner, s.thingOf(member, name))
	}
	if isPrivate(name) || s.InstanceMayGain(name) {
		return Unknown
	}
	return Thing{}
}

// ListsPlain is the quick way to learn that a standard module or class has an attribute which is no module.
func (t Thing) ListsPlain(name string) bool {
	member, exists := t.space.(*standard).Member(name)
	return exists && !t.instance && member.ModuleName() == ""
}

func (s *standard) thingOf(member stdlib.Member, name string) Thing {
	if namespace, ok := member.Namespace(); ok {
		return standardThing(namespace)
	}
	return Thing{Exists: true, Module: member.ModuleName(), routine: standardRoutine(member, name, s.ModuleName() == "")}
}

// standardRoutine returns nil for a member that is no known function.
func standardRoutine(member stdlib.Member, name string, inClass bool) *routine {
	var r routine
	for listed := range member.Overloads() {
		access := asStatic
		switch {
		case listed.IsProperty:
			access = asProperty
		case inClass && (listed.Parameters == "self" || strings.HasPrefix(listed.Parameters, "self,")):
			access = asMethod
		}
		if len(r.overloads) > 0 && access != r.access {
			return nil
		}
		r.access = access
		r.overloads = append(r.overloads, overload{parameters: signature.Signature(listed.Parameters), result: annotation{text: listed.Results}})
	}
	if len(r.overloads) == 0 {
		return nil
	}
	r.name = strings.Clone(name)
	return new(r)
}

func (s *standard) names(_ *query, owner Thing) []string {
	if owner.instance {
		return s.InstanceNames()
	}
	return s.Names()
}

func isPrivate(name string) bool { return strings.HasPrefix(name, "_") }
