package snippet

import (
	"encoding/binary"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/astgate/astgate/frontend"
	"github.com/astgate/astgate/internal/textpos"
)

const byteOrderMark = "\ufeff"

// decode gives the text to read. After an error that is a best effort, so that findings are still listed.
func decode(text string, options Options) (string, *Error) {
	if order := utf16Order(text); order != nil {
		decoded, err := decodeUTF16(text[2:], order)
		if options.Input == "python" {
			return decoded, &Error{Message: "the text is UTF-16, which Python does not read; save it as UTF-8", Line: 1, Column: 1}
		}
		if err != nil {
			return decoded, err
		}
		return decoded, checkDecoded(decoded)
	}
	if !options.Raw {
		text = strings.TrimPrefix(text, byteOrderMark)
		return repair(text), checkDecoded(text)
	}
	decoded, err := frontend.Decode(text)
	if err != nil {
		return repair(strings.TrimPrefix(text, byteOrderMark)), asError(err)
	}
	return decoded, checkNulls(decoded)
}

// blameDecoding puts an error in decoding text, if there was one, before any other.
func (s *Snippet) blameDecoding(text string, err *Error) {
	if err == nil {
		return
	}
	if s.Cells[0].Text != text {
		// The place is in the JSON around the code, and so in no cell.
		err = &Error{Message: fmt.Sprintf("line %d, column %d of the JSON: %s", err.Line, err.Column, err.Message)}
	}
	s.Err = err
}

// repair replaces each byte that is not UTF-8 with one character, which keeps the columns.
func repair(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	return string([]rune(text))
}

func checkDecoded(text string) *Error {
	if !utf8.ValidString(text) {
		for offset, r := range text {
			if r == utf8.RuneError && !strings.HasPrefix(text[offset:], "\ufffd") {
				return errorAt(text, offset, fmt.Sprintf("byte 0x%02X is not UTF-8; save the text as UTF-8", text[offset]))
			}
		}
	}
	if err := frontend.CheckCoding(text); err != nil {
		return asError(err)
	}
	return checkNulls(text)
}

// checkNulls covers prose too, where the parser never looks: a null can make code pass for words.
func checkNulls(text string) *Error {
	if offset := strings.IndexByte(text, 0); offset >= 0 {
		return errorAt(text, offset, "null byte: the text is binary, or UTF-16 with no byte order mark; save it as UTF-8")
	}
	return nil
}

func utf16Order(text string) binary.ByteOrder {
	switch {
	case strings.HasPrefix(text, "\xff\xfe"):
		return binary.LittleEndian
	case strings.HasPrefix(text, "\xfe\xff"):
		return binary.BigEndian
	}
	return nil
}

func decodeUTF16(raw string, order binary.ByteOrder) (string, *Error) {
	data := []byte(raw)
	var text strings.Builder
	for ; len(data) >= 2; data = data[2:] {
		r := rune(order.Uint16(data))
		if utf16.IsSurrogate(r) {
			if len(data) < 4 {
				break
			}
			data = data[2:]
			if r = utf16.DecodeRune(r, rune(order.Uint16(data))); r == utf8.RuneError {
				break
			}
		}
		text.WriteRune(r)
	}
	if len(data) > 0 {
		return text.String(), errorAt(text.String(), text.Len(), "the text starts as UTF-16 but holds half a character; save it as UTF-8")
	}
	return text.String(), nil
}

func errorAt(text string, offset int, message string) *Error {
	line, column := textpos.New(text[:offset]).Position(offset)
	return &Error{Message: message, Line: line, Column: column}
}
