package charset

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLookup(t *testing.T) {
	for name, want := range map[string]rune{
		"ABACUS": '🧮', "ZWSP": '\u200b', "em dash": '—', "LINE FEED": '\n', "HANGUL SYLLABLE GA": '가',
		"CJK UNIFIED IDEOGRAPH-4E00": '一', "SAUDI RIYAL SIGN": '\u20c1',
	} {
		got, ok := Lookup(name)
		assert.True(t, ok, name)
		assert.Equal(t, want, got, name)
	}
	for _, name := range []string{"", "EM DAS", "EM  DASH", "ZZZ", "ſPACE", "CJK UNIFIED IDEOGRAPH-04E00", "CJK UNIFIED IDEOGRAPH-0041"} {
		_, ok := Lookup(name)
		assert.False(t, ok, name)
	}
}

func TestIdentifierCharacters(t *testing.T) {
	for r, want := range map[rune][2]bool{
		'é': {true, true}, '℘': {true, true}, '\U00010D50': {true, true}, '·': {false, true}, '٣': {false, true},
		'²': {false, false}, '€': {false, false}, '\u037a': {false, false}, '\U0010FFFF': {false, false},
	} {
		assert.Equal(t, want, [2]bool{StartsName(r), ContinuesName(r)}, "%U", r)
	}
}

func TestNormalize(t *testing.T) {
	normal, ok := Normalize("ｅ𝐯ªl\u0301")
	assert.True(t, ok)
	assert.Equal(t, "evaĺ", normal)
	_, ok = Normalize("a" + strings.Repeat("\u0316", 31))
	assert.False(t, ok)
}
