package bom

import (
	"bufio"
	"encoding/binary"
	"io"
	"unicode/utf16"
	"unicode/utf8"
)

// Damage stands for half a character of UTF-16. It is never part of UTF-8, so whoever reads the
// text refuses it at that place; a library's decoder would put a valid U+FFFD there.
const Damage = 0xff

// utf16Reader turns UTF-16 into UTF-8.
type utf16Reader struct {
	source  *bufio.Reader
	order   binary.ByteOrder
	decoded []byte
}

// Read waits for one character at most, so that a line on a pipe is passed on as it arrives.
func (r *utf16Reader) Read(p []byte) (int, error) {
	for len(r.decoded) == 0 || len(r.decoded) < len(p) && r.source.Buffered() >= 2 {
		if err := r.decodeOne(); err != nil && len(r.decoded) == 0 {
			return 0, err
		}
	}
	n := copy(p, r.decoded)
	r.decoded = append(r.decoded[:0], r.decoded[n:]...)
	return n, nil
}

func (r *utf16Reader) decodeOne() error {
	units, err := r.source.Peek(2)
	if len(units) == 0 || err != nil && err != io.EOF {
		return err
	}
	char := rune(-1)
	if len(units) == 2 {
		char = rune(r.order.Uint16(units))
	}
	size := len(units)
	if utf16.IsSurrogate(char) {
		if units, _ = r.source.Peek(4); len(units) == 4 {
			if pair := utf16.DecodeRune(char, rune(r.order.Uint16(units[2:]))); pair != utf8.RuneError {
				char, size = pair, 4
			}
		}
	}
	if utf8.ValidRune(char) {
		r.decoded = utf8.AppendRune(r.decoded, char)
	} else {
		r.decoded = append(r.decoded, Damage)
	}
	_, err = r.source.Discard(size)
	return err
}
