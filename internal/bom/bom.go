// Package bom reads text as Windows saves it: UTF-8 or UTF-16 behind a byte order mark.
package bom

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"strings"
)

const (
	// Mark is the byte order mark in UTF-8.
	Mark = "\ufeff"

	littleEndianMark, bigEndianMark = "\xff\xfe", "\xfe\xff"
)

// IsUTF16 reports whether text starts with a mark of UTF-16.
func IsUTF16(text string) bool {
	return strings.HasPrefix(text, littleEndianMark) || strings.HasPrefix(text, bigEndianMark)
}

// NewReader gives the text of r as UTF-8 with no mark. Text that has none passes unchanged,
// and is never waited for beyond its first byte.
func NewReader(r io.Reader) io.Reader {
	buffered := bufio.NewReaderSize(r, 16)
	takes := func(mark string) bool {
		for n := 1; n <= len(mark); n++ {
			if head, _ := buffered.Peek(n); string(head) != mark[:n] {
				return false
			}
		}
		_, _ = buffered.Discard(len(mark)) // peeked, so it cannot fail
		return true
	}
	switch {
	case takes(Mark):
	case takes(littleEndianMark):
		return &utf16Reader{source: bufio.NewReader(buffered), order: binary.LittleEndian}
	case takes(bigEndianMark):
		return &utf16Reader{source: bufio.NewReader(buffered), order: binary.BigEndian}
	}
	return buffered
}

// Decode is [NewReader] for text that is in memory.
func Decode(data []byte) []byte {
	if len(data) == 0 || data[0] < 0xef {
		return data
	}
	text, _ := io.ReadAll(NewReader(bytes.NewReader(data))) // reading memory cannot fail
	return text
}
