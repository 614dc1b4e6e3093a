// Package dotted splits names such as a.b.c, and searches lists of them, which may be thousands long and are asked
// about for each import.
package dotted

import (
	"slices"
	"strings"

	"github.com/astgate/astgate/internal/base/bytescan"
)

// Split cuts a path before its last name. The parent of a top-level name is "".
func Split(path string) (parent, last string) {
	dot := bytescan.LastDot(path)
	return path[:max(dot, 0)], path[dot+1:]
}

// Last returns the last name of a path.
func Last(path string) string { return path[bytescan.LastDot(path)+1:] }

// Names must be sorted.
type Names []string

// Has reports whether a name is listed.
func (names Names) Has(name string) bool {
	const mostScanned = 64 // most names differ in length, which is quicker to see than their order
	if len(names) <= mostScanned {
		return slices.Contains(names, name)
	}
	_, found := slices.BinarySearch(names, name)
	return found
}

// HasBelow reports whether a listed name is inside this one, as a.b is in a.
func (names Names) HasBelow(name string) bool {
	next, _ := slices.BinarySearch(names, name+".")
	return next < len(names) && strings.HasPrefix(names[next], name+".")
}

// HasAtOrBelow reports whether a name is listed, or any inside it.
func (names Names) HasAtOrBelow(name string) bool { return names.Has(name) || names.HasBelow(name) }

// HasAtOrAbove reports whether a name is listed, or any that it is inside.
func (names Names) HasAtOrAbove(name string) bool {
	for end := len(name); end > 0; end = strings.LastIndexByte(name[:end], '.') {
		if names.Has(name[:end]) {
			return true
		}
	}
	return false
}
