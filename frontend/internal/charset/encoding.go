package charset

import (
	"strings"
	"unicode/utf8"
)

// Encoding is UTF-8, or one of CPython's one-byte encodings that extend ASCII.
type Encoding struct {
	codec   string
	aliases string // separated by spaces
	// upperHalf holds the characters of bytes 128 to 255, with U+FFFD for those that have none.
	upperHalf string
}

// FindEncoding looks a name up as Python's codecs.lookup does.
func FindEncoding(name string) (Encoding, bool) {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '-' || r == '_' })
	name = strings.Join(words, "_")
	undotted := strings.ReplaceAll(name, ".", "_")
	for _, encoding := range encodings {
		if name == encoding.codec {
			return encoding, true
		}
		for alias := range strings.FieldsSeq(encoding.aliases) {
			if alias == name || alias == undotted {
				return encoding, true
			}
		}
	}
	return Encoding{}, false
}

// IsUTF8 reports whether e is UTF-8.
func (e Encoding) IsUTF8() bool { return e.upperHalf == "" }

// IsASCII reports whether e is ASCII.
func (e Encoding) IsASCII() bool { return e.codec == "ascii" }

// Decode converts raw to UTF-8. It stops at a byte that e does not define, and returns how many it read.
func (e Encoding) Decode(raw string) (text string, read int) {
	if e.IsUTF8() {
		read = ValidPrefix(raw)
		return raw[:read], read
	}
	upperHalf := []rune(e.upperHalf)
	var decoded strings.Builder
	decoded.Grow(len(raw))
	for ; read < len(raw); read++ {
		r := rune(raw[read])
		if r >= utf8.RuneSelf {
			if r = upperHalf[r-utf8.RuneSelf]; r == utf8.RuneError {
				break
			}
		}
		decoded.WriteRune(r)
	}
	return decoded.String(), read
}

// ValidPrefix returns how many bytes at the start of text are UTF-8.
func ValidPrefix(text string) int {
	if !utf8.ValidString(text) {
		for offset, r := range text {
			if r == utf8.RuneError && !strings.HasPrefix(text[offset:], string(utf8.RuneError)) {
				return offset
			}
		}
	}
	return len(text)
}
