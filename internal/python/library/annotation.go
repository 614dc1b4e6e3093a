package library

import (
	"strings"

	"github.com/astgate/astgate/internal/base/dotted"
	"github.com/astgate/astgate/internal/python/stdlib"
)

// This file reads declared return types.

// annotation is the text of a return type, and the module that it is written in. With no module it is
// as [stdlib.Overload] has it.
type annotation struct {
	text string
	home *module
}

const (
	sameClass = stdlib.SameClass
	anyClass  = stdlib.AnyClass
)

// described returns a value of the type. receiver is what Self stands for.
func (q *query) described(a annotation, receiver Thing) (value Thing) {
	if a.home != nil {
		return q.describedBy(a.text, a.home, receiver)
	}
	for key := range strings.SplitSeq(a.text, " ") {
		var option Thing
		if key == sameClass {
			option = sameAs(receiver)
		} else if option = InstanceOf(key); option.instance {
			option.declared = !strings.HasPrefix(key, "builtins:")
		}
		value = Either(value, option)
	}
	return value
}

func sameAs(receiver Thing) Thing {
	if receiver.instance {
		return receiver
	}
	return receiver.Instance()
}

func (q *query) describedBy(text string, home *module, receiver Thing) (value Thing) {
	text = strings.Trim(text, " \t\r\n\"'()")
	if parts := splitOutsideBrackets(text, '|'); len(parts) > 1 {
		return q.describedByAny(parts, home, receiver)
	}
	name, inner, _ := strings.Cut(strings.TrimSuffix(text, "]"), "[")
	switch last := dotted.Last(name); last {
	case "None":
		return InstanceOf(noneClass)
	case "Self":
		return sameAs(receiver)
	case "Optional", "Union":
		return q.describedByAny(splitOutsideBrackets(inner, ','), home, receiver)
	case "List", "Dict", "Set":
		if !q.named(name, home).IsNamespace() {
			name = strings.ToLower(last)
		}
	}
	class := q.named(name, home)
	if !class.all(isTrustedType) {
		return Unknown
	}
	for _, option := range class.Instance().each() {
		option.declared, option.declarer = true, home
		value = Either(value, option)
	}
	return value
}

func (q *query) describedByAny(texts []string, home *module, receiver Thing) (value Thing) {
	for _, text := range texts {
		if !q.step() {
			return Unknown
		}
		if strings.TrimSpace(text) != "" {
			value = Either(value, q.describedBy(text, home, receiver))
		}
	}
	return value
}

// named looks a dotted name up from a module.
func (q *query) named(dotted string, home *module) Thing {
	first, rest, isDotted := strings.Cut(dotted, ".")
	thing := home.defined(q, first)
	if !thing.IsKnown() {
		thing = q.follow("builtins." + first)
	}
	for isDotted {
		first, rest, isDotted = strings.Cut(rest, ".")
		thing = q.member(thing, first)
	}
	return thing
}

// isTrustedType reports whether a declared class can be taken at its word. A protocol cannot, nor most standard
// classes: where a float or a tuple is declared, one of NumPy's or a named one is as usual.
func isTrustedType(t Thing) bool {
	switch space := t.space.(type) {
	case *class:
		return !space.isProtocol
	case *standard:
		name := space.ClassName()
		return t.Is("builtins:str", "builtins:bytes", "builtins:list", "builtins:dict", "builtins:set") || name == "Path" || name == "datetime"
	}
	return false
}

func splitOutsideBrackets(text string, separator byte) (parts []string) {
	depth, start := 0, 0
	for i := range len(text) {
		switch text[i] {
		case '[':
			depth++
		case ']':
			depth--
		case separator:
			if depth == 0 {
				parts, start = append(parts, text[start:i]), i+1
			}
		}
	}
	return append(parts, text[start:])
}
