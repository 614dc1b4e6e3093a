// Package allowlist matches modules against the patterns of a policy.
package allowlist

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/astgate/astgate/internal/base/dotted"
	"github.com/astgate/astgate/internal/catalog/known"
	"github.com/astgate/astgate/internal/python/stdlib"
)

// Default is what @default stands for: modules that compute, and reach nothing outside the process.
var Default = []string{
	"abc", "array", "base64", "bisect", "calendar", "cmath", "collections.*", "contextlib", "copy", "csv",
	"dataclasses", "datetime", "decimal", "difflib", "enum", "fractions", "functools", "graphlib", "hashlib",
	"heapq", "hmac", "html.*", "itertools", "json", "math", "numbers", "operator", "pprint", "queue", "random",
	"re", "secrets", "statistics", "string", "struct", "textwrap", "time", "typing", "unicodedata",
	"urllib.parse", "uuid", "warnings", "zoneinfo",
}

// List is a compiled allowlist. It is safe for concurrent use.
type List struct {
	exact, packages    dotted.Names
	all, stdlib, known bool
	// Own and Declared stand for modules that only the code around a snippet can tell.
	Own, Declared bool
}

// New compiles patterns: `a` is exactly a, `a.*` is a and all below it, `*` is all, `@stdlib` is the
// standard library, `@known` the well-known packages and `@default` is [Default]. `@own` and `@declared` set the list's fields.
func New(patterns []string) (*List, error) {
	list := &List{}
	for _, pattern := range patterns {
		if err := list.add(pattern); err != nil {
			return nil, err
		}
	}
	slices.Sort(list.exact)
	slices.Sort(list.packages)
	return list, nil
}

func (l *List) add(pattern string) error {
	switch name, isPackage := strings.CutSuffix(pattern, ".*"); {
	case pattern == "*":
		l.all = true
	case pattern == "@stdlib":
		l.stdlib = true
	case pattern == "@known":
		l.known = true
	case pattern == "@own":
		l.Own = true
	case pattern == "@declared":
		l.Declared = true
	case pattern == "@default":
		for _, member := range Default {
			if err := l.add(member); err != nil {
				return err
			}
		}
	case !IsDottedName(strings.TrimLeft(name, ".")) && (name == "" || strings.Trim(name, ".") != ""):
		return fmt.Errorf("%q is not a module name, a name followed by .*, *, @default, @stdlib, @known, @own or @declared", pattern)
	case isPackage:
		l.packages = append(l.packages, name)
	default:
		l.exact = append(l.exact, name)
	}
	return nil
}

// IsDottedName reports whether text is one or more identifiers joined by dots.
func IsDottedName(text string) bool {
	for part := range strings.SplitSeq(text, ".") {
		if part == "" || strings.ContainsFunc(part, func(r rune) bool {
			return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
		}) {
			return false
		}
	}
	return true
}

// Nameable reports whether an entry can allow exactly this module. __import__ takes any string, "*" too,
// so a name from checked code must pass this before it is offered for a shell or a policy file.
func Nameable(module string) bool {
	const longest = 200
	name := strings.TrimLeft(module, ".")
	return module != "" && len(module) <= longest && (name == "" || IsDottedName(name))
}

// Allows reports whether the module may be imported.
func (l *List) Allows(module string) bool {
	if l.all || l.exact.Has(module) || l.packages.HasAtOrAbove(module) {
		return true
	}
	top, _, _ := strings.Cut(module, ".")
	if (l.stdlib || l.known) && stdlib.IsModule(top) {
		return l.stdlib
	}
	return l.known && known.HasModule(module)
}

// Named lists the modules and packages that the list spells out.
func (l *List) Named() []string { return slices.Concat(l.exact, l.packages) }
