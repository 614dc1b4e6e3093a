// Package bom reads text as Windows saves it: UTF-8 or UTF-16 behind a byte order mark.
package bom

import (
	"bufio"
	"bytes"
	"io"

	"golang.org/x/text/encoding/unicode"
)

// NewReader gives the text of r as UTF-8 with no mark. Text that has none passes unchanged,
// and is never waited for beyond its first byte.
func NewReader(r io.Reader) io.Reader {
	const utf8Mark = "\xef\xbb\xbf"
	buffered := bufio.NewReaderSize(r, 16)
	starts := func(mark string) bool {
		for n := 1; n <= len(mark); n++ {
			if head, _ := buffered.Peek(n); string(head) != mark[:n] {
				return false
			}
		}
		return true
	}
	switch {
	case starts(utf8Mark):
		_, _ = buffered.Discard(len(utf8Mark)) // peeked, so it cannot fail
	case starts("\xff\xfe"), starts("\xfe\xff"):
		return unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Reader(buffered)
	}
	return buffered
}

// Decode is [NewReader] for text that is in memory.
func Decode(data []byte) []byte {
	if len(data) == 0 || data[0] < 0xef {
		return data
	}
	text, _ := io.ReadAll(NewReader(bytes.NewReader(data))) // the decoder replaces what it cannot read
	return text
}
