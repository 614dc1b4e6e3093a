package termtext

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEscape(t *testing.T) {
	for text, want := range map[string]string{
		`plain \n é 日本 �`:        `plain \n é 日本 �`,
		"\x1b]0;title\a":         `\x1b]0;title\x07`,
		"a\tb\r\n":               `a\tb\r\n`,
		"\u009b2J\x7f":           `\x9b2J\x7f`,
		"\x9b\xff":               `\x9b\xff`,
		"if\u202e x\u2066\u2028": `if\u202e x\u2066\u2028`,
		"a\u200b\U000e0041":      `a\u200b\U000e0041`,
	} {
		assert.Equal(t, want, Escape(text))
	}
}
