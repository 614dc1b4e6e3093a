package library

import (
	"slices"
	"strings"
)

// Thing is what a name leads to: a module, a class, an instance, a function, one of several such, or something
// of which no more is known. The zero Thing does not exist.
type Thing struct {
	// Exists is true also where it cannot be known.
	Exists bool
	// guessed says that it is only taken to exist, and isData that it cannot be called if it does.
	guessed, isData bool
	// isAdded says that code adds such names on import, in a way that a stub is apt to miss.
	isAdded bool
	// instance says that it is an instance of the class in space.
	instance bool
	// declared says that only an annotation gives that class. The annotation is in declarer, or else in the standard library.
	declared bool
	// local says that it was reached through a [Program]'s own code.
	local bool
	// Module is the thing's own name if it may be a module: "os" for random._os.
	Module string

	space    namespace
	declarer *module
	routine  *routine
	// receiver is the class or instance that a method was taken from.
	receiver *Thing
	options  *[]Thing
	// source is what the code says, where the thing comes from a stub.
	source *lazyThing
}

// lazyThing spares reading a module's source while its stub has every answer.
type lazyThing struct{ find func(*query) Thing }

// Unknown is a thing of which nothing is known, and present one that is known only to be there.
var (
	Unknown = Thing{Exists: true, guessed: true}
	present = Thing{Exists: true}
)

// namespace is a module or a class.
type namespace interface {
	// member looks in owner, whose space this is.
	member(q *query, owner Thing, name string) Thing
	names(q *query, owner Thing) []string
}

// IsKnown reports whether the thing is known to exist, and not only taken to.
func (t Thing) IsKnown() bool { return t.Exists && !t.guessed }

// MayBeCalled is false for a thing that does not exist, or that is sure to be data if it does.
func (t Thing) MayBeCalled() bool { return t.Exists && !t.isData }

// IsDescribed reports whether more is known of the thing than that it exists.
func (t Thing) IsDescribed() bool { return t.space != nil || t.routine != nil || t.options != nil }

// hasMembers is false for a thing in which there is nowhere to look a name up.
func (t Thing) hasMembers() bool { return t.space != nil || t.options != nil }

// IsNamespace reports whether the thing is a module or class that was read.
func (t Thing) IsNamespace() bool {
	return t.all(func(t Thing) bool { return t.space != nil && !t.instance })
}

// IsInstance reports whether the thing is a value of a known class.
func (t Thing) IsInstance() bool { return t.all(func(t Thing) bool { return t.instance }) }

// IsOwn reports whether what is known of the thing rests on the code being checked.
func (t Thing) IsOwn() bool { return t.local }

// IsOpen reports whether the thing is a standard module or class whose names are not all known.
func (t Thing) IsOpen() bool {
	known, ok := t.space.(*standard)
	return ok && known.IsOpen()
}

// IsStandard reports whether the thing is a module or class of the standard library, or an instance of one.
func (t Thing) IsStandard() bool {
	_, ok := t.space.(*standard)
	return ok
}

// Is reports whether the thing is sure to be one of the standard classes, such as "builtins:list", or an instance of one.
func (t Thing) Is(keys ...string) bool {
	return t.all(func(t Thing) bool {
		known, ok := t.space.(*standard)
		return ok && slices.Contains(keys, known.Key())
	})
}

// IsBuiltin reports whether the thing is a builtin class, or an instance of one.
func (t Thing) IsBuiltin() bool {
	return t.all(func(t Thing) bool {
		known, ok := t.space.(*standard)
		return ok && strings.HasPrefix(known.Key(), "builtins:")
	})
}

// ClassNames names the classes that the thing may be, or be an instance of.
func (t Thing) ClassNames() (names []string) {
	for _, option := range t.each() {
		var name string
		switch space := option.space.(type) {
		case *standard:
			name = space.ClassName()
		case *class:
			name = space.name
		}
		if name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Receiver returns the class or instance that a method was taken from.
func (t Thing) Receiver() Thing {
	if t.receiver == nil {
		return Thing{}
	}
	return *t.receiver
}

func (t Thing) each() []Thing {
	if t.options != nil {
		return *t.options
	}
	return []Thing{t}
}

func (t Thing) all(test func(Thing) bool) bool {
	if t.options == nil {
		return test(t)
	}
	return !slices.ContainsFunc(*t.options, func(option Thing) bool { return !test(option) })
}

// Instance returns an instance of a class.
func (t Thing) Instance() (instance Thing) {
	if !t.IsNamespace() || t.Module != "" {
		return Unknown
	}
	for _, class := range t.each() {
		class.instance = true
		instance = Either(instance, class)
	}
	instance.local = t.local
	return instance
}

// mostOptions bounds the things that one may be.
const mostOptions = 16

// Either returns a thing that may be a or b.
func Either(a, b Thing) Thing {
	switch {
	case !a.Exists:
		return b
	case !b.Exists || a == b:
		return a
	}
	both := Thing{Exists: true, guessed: a.guessed && b.guessed, isAdded: a.isAdded || b.isAdded, local: a.local || b.local, Module: a.Module}
	if a.Module == "" {
		both.Module = b.Module
	}
	if !a.IsDescribed() || !b.IsDescribed() {
		return both
	}
	options := append(make([]Thing, 0, len(a.each())+len(b.each())), a.each()...)
	for _, option := range b.each() {
		if !slices.Contains(options, option) {
			options = append(options, option)
		}
	}
	if len(options) <= mostOptions {
		both.options = &options
	}
	return both
}
