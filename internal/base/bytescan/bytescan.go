// Package bytescan finds where a run of like bytes ends. It looks at eight at a time, which spares a
// mispredicted branch on most names, indents and strings.
package bytescan

import (
	"encoding/binary"
	"math/bits"
	"strings"
)

// A word holds eight bytes of text. A set of its bytes is a word with the top bit of each of them set.
const (
	ones = 0x0101010101010101
	tops = 0x80 * ones
)

func wordAt(text string, offset int) uint64 {
	return binary.LittleEndian.Uint64([]byte(text[offset : offset+8]))
}

// first returns the place of the first byte in a set.
func first(set uint64) int { return bits.TrailingZeros64(set) / 8 }

// between picks the bytes from low to high, in a word that has no top bits.
func between(word, low, high uint64) uint64 {
	return (word + (0x80-low)*ones) &^ (word + (0x7F-high)*ones) & tops
}

// equal is between for one byte.
func equal(word, c uint64) uint64 { return (tops - (word ^ c*ones)) & tops }

// SpacesEnd passes spaces.
func SpacesEnd(text string, offset int) int {
	for ; offset+8 <= len(text); offset += 8 {
		if others := wordAt(text, offset) ^ ' '*ones; others != 0 {
			return offset + first(others)
		}
	}
	for offset < len(text) && text[offset] == ' ' {
		offset++
	}
	return offset
}

// LineEnd passes all but line breaks.
func LineEnd(text string, offset int) int {
	for ; offset+8 <= len(text); offset += 8 {
		word := wordAt(text, offset)
		low := word &^ tops
		if stops := (equal(low, '\n') | equal(low, '\r')) &^ word; stops != 0 {
			return offset + first(stops)
		}
	}
	for offset < len(text) && text[offset] != '\n' && text[offset] != '\r' {
		offset++
	}
	return offset
}

// NameEnd passes ASCII letters, digits and underscores.
func NameEnd(text string, offset int) int {
	for ; offset+8 <= len(text); offset += 8 {
		word := wordAt(text, offset)
		low := word &^ tops
		name := between(low|0x20*ones, 'a', 'z') | between(low, '0', '9') | equal(low, '_')
		if others := (^name | word) & tops; others != 0 {
			return offset + first(others)
		}
	}
	for offset < len(text) && IsNameByte(text[offset]) {
		offset++
	}
	return offset
}

// IsNameByte reports whether [NameEnd] passes c.
func IsNameByte(c byte) bool { return c|0x20-'a' < 26 || c-'0' < 10 || c == '_' }

// PythonTextEnd passes what is only text in any Python string: all but quotes, backslashes, braces and line breaks.
func PythonTextEnd(text string, offset int) int {
	for ; offset+8 <= len(text); offset += 8 {
		word := wordAt(text, offset)
		low := word &^ tops
		stops := equal(low, '\'') | equal(low, '"') | equal(low, '\\') | equal(low, '{') | equal(low, '}') | equal(low, '\n') | equal(low, '\r')
		if stops &^= word; stops != 0 {
			return offset + first(stops)
		}
	}
	for offset < len(text) && strings.IndexByte("'\"\\{}\n\r", text[offset]) < 0 {
		offset++
	}
	return offset
}

// JSONTextEnd passes printable ASCII, but for the double quote and the backslash: what a JSON string holds as it is.
func JSONTextEnd(text string, offset int) int {
	for ; offset+8 <= len(text); offset += 8 {
		word := wordAt(text, offset)
		low := word &^ tops
		if others := (^between(low, ' ', '~') | word | equal(low, '"') | equal(low, '\\')) & tops; others != 0 {
			return offset + first(others)
		}
	}
	for offset < len(text) && isPlain(text[offset]) {
		offset++
	}
	return offset
}

func isPlain(c byte) bool { return ' ' <= c && c <= '~' && c != '"' && c != '\\' }

// LastDot is strings.LastIndexByte for a dot, which that seeks one byte at a time.
func LastDot(text string) int {
	end := len(text)
	for ; end >= 8; end -= 8 {
		word := wordAt(text, end-8)
		if dots := equal(word&^tops, '.') &^ word; dots != 0 {
			return end - 1 - bits.LeadingZeros64(dots)/8
		}
	}
	return strings.LastIndexByte(text[:end], '.')
}
