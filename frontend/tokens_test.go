package frontend_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/astgate/astgate/frontend"
)

func TestTokens(t *testing.T) {
	letters := map[frontend.TokenKind]string{
		frontend.TokenInvalid: "!", frontend.TokenName: "n", frontend.TokenKeyword: "k", frontend.TokenNumber: "1",
		frontend.TokenString: "s", frontend.TokenComment: "c", frontend.TokenOperator: "o",
	}
	// Under each byte stands the letter of its token's kind.
	for _, c := range [][2]string{{
		"if a >= 1.5: match('#') # c",
		"kk n oo 111o nnnnnossso ccc",
	}, {
		"f'a{b:>{c}}' ? 'open",
		"sssonosonoos ! sssss",
	}, {
		"(a, # c\r 0z]] # d",
		"ono ccc  !!!! ccc",
	}} {
		kinds := []byte(strings.Repeat(" ", len(c[0])))
		for token := range frontend.Tokens(c[0]) {
			copy(kinds[token.Start:], strings.Repeat(letters[token.Kind], token.End-token.Start))
		}
		assert.Equal(t, c[1], string(kinds), c[0])
	}
}

func TestTokensStopWhenAsked(t *testing.T) {
	for _, source := range []string{"a b", "# a\nb"} {
		calls := 0
		frontend.Tokens(source)(func(frontend.Token) bool { calls++; return false })
		assert.Equal(t, 1, calls)
	}
}
