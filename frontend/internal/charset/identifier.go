// Package charset holds what CPython knows about characters: which may be in an identifier,
// what they are called, and how declared encodings spell them. The tables are generated from
// CPython itself, as Go's follow an older Unicode and the web's idea of the encodings.
package charset

//go:generate python3 generate.py

import (
	"sort"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

type runeRange struct{ first, last rune }

func contains(table []runeRange, r rune) bool {
	i := sort.Search(len(table), func(i int) bool { return table[i].last >= r })
	return i < len(table) && table[i].first <= r
}

// StartsName reports whether a character beyond ASCII may begin an identifier.
func StartsName(r rune) bool { return contains(nameStart, r) }

// ContinuesName reports whether a character beyond ASCII may follow the first of an identifier.
func ContinuesName(r rune) bool { return contains(nameContinue, r) }

// Normalize returns an identifier in NFKC, the form in which Python compares names.
// It fails where the result might not be Python's, since two names could then be one unnoticed.
func Normalize(name string) (normal string, ok bool) {
	for _, r := range name {
		if contains(normalizing, r) && !unicode.IsGraphic(r) {
			return "", false // newer than Go's tables
		}
	}
	// Unlike Python, norm breaks up a run of more than 30 combining marks with a joiner.
	normal = norm.NFKC.String(name)
	return normal, strings.Count(normal, norm.GraphemeJoiner) == strings.Count(name, norm.GraphemeJoiner)
}
