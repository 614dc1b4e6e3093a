// Package stdlib answers questions about Python's standard library from an embedded index: its
// modules, their names, their classes' attributes and how each function is called,
// in any of Python 3.9 to 3.15 on any platform.
//
// `make index` rebuilds the index with the scripts in the generate folder.
package stdlib

import (
	"cmp"
	"iter"
	"strings"
)

// TopLevel returns the first name of a dotted path, in which () may stand for a call's result.
func TopLevel(path string) string {
	for i := range len(path) {
		if path[i] == '.' || path[i] == '(' {
			return path[:i]
		}
	}
	return path
}

// IsModule reports whether topLevel is a top-level standard module of any of Python 3.8 to 3.15.
func IsModule(topLevel string) bool {
	_, ok := Module(topLevel)
	return ok && !strings.Contains(topLevel, ".")
}

// StarExports reports whether `from module import *` binds name. known is false for a module outside
// the index, and where the answer depends on the version or the platform.
func StarExports(module, name string) (exported, known bool) {
	namespace, ok := Module(module)
	if !ok {
		return false, false
	}
	notes, _ := namespace.notes(name)
	if strings.HasPrefix(notes, alwaysExported) {
		return true, true
	}
	return false, !namespace.IsOpen() && !strings.HasPrefix(notes, sometimesExported)
}

// Namespace is a standard module or class.
type Namespace struct{ key, extent, ancestors, lines string }

// Module returns the standard module that `import name` loads.
func Module(name string) (Namespace, bool) {
	if strings.Contains(name, ":") {
		return Namespace{}, false
	}
	return section(name)
}

// ModuleName returns a module's own name, whichever name led to it. It is empty for a class.
func (n Namespace) ModuleName() string {
	if strings.Contains(n.key, ":") {
		return ""
	}
	return n.key
}

// IsOpen reports whether the index lacks some of the namespace's public names or submodules.
func (n Namespace) IsOpen() bool { return n.extent == extentOpen }

// Member is what an attribute of a [Namespace] is.
type Member struct {
	target    string
	certain   bool
	overloads string
}

// Namespace returns the module or class that the member is, if it is one in every version that has it.
func (m Member) Namespace() (Namespace, bool) {
	if !m.certain {
		return Namespace{}, false
	}
	return section(m.target)
}

// ModuleName returns the name of the module that the member is in some version, or "".
func (m Member) ModuleName() string { return Namespace{key: m.target}.ModuleName() }

// Member looks an attribute up, in a class's ancestors and metaclasses too. It returns false only if no version has it.
func (n Namespace) Member(name string) (member Member, found bool) {
	member, found = n.find(name, false)
	if member.overloads != "" && n.ModuleName() == "" {
		// A metaclass's methods are not described as its classes have them.
		inherited, _ := n.Inherited(name)
		member.overloads = inherited.overloads
	}
	return member, found || n.mayLeaveOut(name)
}

// find merges what the holders list under a name.
func (n Namespace) find(name string, ofInstance bool) (member Member, found bool) {
	for holder := range n.holders(ofInstance) {
		notes, ok := holder.notes(name)
		if !ok || !ofInstance && strings.HasPrefix(notes, onInstances) {
			continue
		}
		var this Member
		notes, this.overloads, _ = strings.Cut(notes, "\t")
		if notes = strings.TrimLeft(notes, alwaysExported+sometimesExported+onInstances); notes != "" {
			this = Member{target: notes[1:], certain: notes[0] != sometimesTarget}
		}
		if holder.key == n.key {
			return this, true
		}
		// The order of a class's ancestors differs between versions, so none of them overrides another.
		switch {
		case !found || this == member:
		case this == Member{} && member.isProperty():
			this = member
		case member == Member{} && this.isProperty():
		case this.overloads != "" && member.overloads != "":
			this.overloads = member.overloads + "\t" + this.overloads
		default:
			this = Member{target: cmp.Or(member.ModuleName(), this.ModuleName())}
		}
		member, found = this, true
	}
	return member, found
}

// mayLeaveOut reports whether name could exist although the index does not list it.
func (n Namespace) mayLeaveOut(name string) bool {
	switch special := strings.HasPrefix(name, "__"); {
	case n.IsOpen():
		return true
	case n.extent == extentPublic:
		return strings.HasPrefix(name, "_") && !special
	default:
		return special && n.ModuleName() == ""
	}
}

// Names lists the attributes, a class's own before those that it inherits.
func (n Namespace) Names() []string { return n.names(false) }

func (n Namespace) names(ofInstance bool) (names []string) {
	for holder := range n.holders(ofInstance) {
		for line := range strings.SplitSeq(holder.lines, "\n") {
			line, _, _ = strings.Cut(line, "\t")
			if name, notes, _ := strings.Cut(line, " "); name != "" && (ofInstance || notes != onInstances) {
				names = append(names, name)
			}
		}
	}
	return names
}

// holders yields the namespace, then each one that lends attributes to it or to its instances.
func (n Namespace) holders(ofInstance bool) iter.Seq[Namespace] {
	return func(yield func(Namespace) bool) {
		if !yield(n) {
			return
		}
		for rest := n.ancestors; rest != ""; {
			var key string
			key, rest, _ = strings.Cut(rest, " ")
			key, isMetaclass := strings.CutPrefix(key, metaclassMark)
			if isMetaclass && ofInstance {
				return
			}
			if ancestor, _ := section(key); !yield(ancestor) {
				return
			}
		}
		if ofInstance {
			return
		}
		key := moduleClass
		if n.ModuleName() == "" {
			key = typeClass
		}
		class, _ := section(key)
		yield(class)
	}
}

// OfEveryModule reports whether every module has the attribute, as it has __file__.
func OfEveryModule(name string) bool {
	class, _ := section(moduleClass)
	_, ok := class.notes(name)
	return ok
}

// Exporter returns the public module that exports a name in every version, if just one does.
func Exporter(name string) (module string, ok bool) {
	table, _ := section(exporters)
	notes, ok := table.notes(name)
	return strings.TrimPrefix(notes, "="), ok
}
