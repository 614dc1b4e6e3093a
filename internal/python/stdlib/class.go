package stdlib

import (
	"iter"
	"strings"
)

// Class returns the class with a key such as "builtins:list".
func Class(key string) (Namespace, bool) {
	if !strings.Contains(key, ":") {
		return Namespace{}, false
	}
	return section(key)
}

// Key identifies a namespace. A class that has moved between versions has its several keys, with | between them.
func (n Namespace) Key() string { return n.key }

// ClassName returns the name of a class, without its module.
func (n Namespace) ClassName() string { return n.key[strings.LastIndexByte(n.key, ':')+1:] }

// Inherited looks up what a class gives its instances and its subclasses. It finds only what the index lists.
func (n Namespace) Inherited(name string) (Member, bool) { return n.find(name, true) }

// InstanceNames lists the attributes of a class's instances.
func (n Namespace) InstanceNames() []string { return n.names(true) }

// InstanceMayGain reports whether an instance could have an attribute that its class does not list.
func (n Namespace) InstanceMayGain(name string) bool {
	if _, makes := n.Inherited(makesNames); makes || n.IsOpen() {
		return true
	}
	outside, _ := section(setFromOutside)
	_, isSet := outside.notes(name)
	_, canBeSet := n.Inherited(hasDict)
	return isSet && canBeSet
}

// Constructor says how a class is called.
func (n Namespace) Constructor() Member {
	var overloads []string
	for key := range strings.SplitSeq(n.key, "|") {
		class, _ := section(key)
		notes, ok := class.notes(constructor)
		if !ok {
			return Member{}
		}
		overloads = append(overloads, strings.TrimPrefix(notes, "\t"))
	}
	return Member{overloads: strings.Join(overloads, "\t")}
}

// Overload is one way to call a function.
type Overload struct {
	// Parameters are spelt as in Python. A method's start with self.
	Parameters string
	IsProperty bool
	// Results holds, with spaces between them, the keys of the classes that it gives, or [SameClass] or [AnyClass].
	// It is empty if that is for the other overloads to say.
	Results string
}

// What an overload may give, besides a class that has a key.
const (
	SameClass = "self"
	AnyClass  = "?"
)

func (m Member) isProperty() bool { return strings.HasPrefix(m.overloads, ">") }

// Overloads yields ways to call the member that together take every call that any version takes.
// It yields none if the member is no function, or if they are not known.
func (m Member) Overloads() iter.Seq[Overload] {
	return func(yield func(Overload) bool) {
		for text := range strings.SplitSeq(m.overloads, "\t") {
			parameters, results, _ := strings.Cut(text, ">")
			if text != "" && !yield(Overload{strings.Trim(parameters, "()"), parameters == "", results}) {
				return
			}
		}
	}
}
