package tui

import (
	"strings"

	"github.com/astgate/astgate/frontend"
)

// appendColours adds the syntax colours of code that starts at an offset of the listing.
func appendColours(runs []run, code string, offset int) []run {
	for token := range frontend.Tokens(code) {
		colour := inkPlain
		switch token.Kind {
		case frontend.TokenKeyword:
			colour = inkKeyword
		case frontend.TokenString:
			colour = inkString
		case frontend.TokenNumber:
			colour = inkNumber
		case frontend.TokenComment:
			colour = inkMuted
		case frontend.TokenName:
			if strings.HasPrefix(code[token.End:], "(") {
				colour = inkFunction
			}
		}
		if colour != inkPlain {
			runs = append(runs, run{int32(offset + token.Start), int32(offset + token.End), colour})
		}
	}
	return runs
}
