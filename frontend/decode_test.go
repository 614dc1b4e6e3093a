package frontend_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/astgate/astgate/frontend"
)

func TestDecode(t *testing.T) {
	for _, c := range []struct{ head, raw, want string }{
		{"", "\ufeffé\r\n", "é\r\n"},
		{"# -*- coding: UTF_8-unix -*-\n", "é", "é"},
		{"# coding=Latin_1\n", "\xe9\x80", "é\u0080"},
		{"#!/bin/python\r\f # vim: fileencoding=windows-1252\r", "\x80", "€"},
		{"\n# coding? coding:\tkoi8-r\n", "\xc1", "а"},
		{"# coding: ISO.8859.15\n", "\xa4", "€"},
		{"a\n# coding: latin-1\n", "é", "é"},
		{"#\n#\n# coding: latin-1\n", "é", "é"},
		{"a = 1 # coding: latin-1\n", "é", "é"},
	} {
		text, err := frontend.Decode(c.head + c.raw)
		require.NoError(t, err, c.head)
		assert.Equal(t, c.head+c.want, text)
	}
}

func TestDecodeRefuses(t *testing.T) {
	for raw, message := range map[string]string{
		"a\né = '\xe9'":              "line 2, column 6: byte 0xe9 is not valid UTF-8, and no encoding is declared",
		"# coding: utf-7\n#+AAo-f()": "line 1, column 11: unknown or unsupported encoding 'utf-7'",
		"# coding: unicode_escape":   "unsupported encoding 'unicode_escape'",
		"# coding: cp037":            "unsupported encoding 'cp037'",
		"# coding: shift_jis":        "unsupported encoding 'shift_jis'",
		"# coding: ascii\né":         "line 2, column 1: byte 0xc3 is not valid in the declared encoding 'ascii'",
		"# coding: cp1252\n\xe9\x81": "line 2, column 2: byte 0x81",
		"\ufeff# coding: latin-1":    "'latin-1' with a UTF-8 byte order mark",
		"\xff\xfea\x00":              "UTF-16",
	} {
		_, err := frontend.Decode(raw)
		assert.ErrorContains(t, err, message)
	}
}

func TestCheckCoding(t *testing.T) {
	for _, text := range []string{"", "# coding: utf8", "# coding: US-ASCII", "a\n# coding: utf-7"} {
		require.NoError(t, frontend.CheckCoding(text), text)
	}
	for _, text := range []string{"# coding: latin-1", "\r# coding=utf-7", "\ufeff# coding: nonsense"} {
		assert.ErrorContains(t, frontend.CheckCoding(text), "the coding line declares", text)
	}
}
