package rules

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/astgate/astgate/frontend/pyast"
)

var hiddenText = &Rule{
	ID: "hidden-text", Group: "escape",
	Summary: "A raw character that changes how the code around it is shown.",
	Details: "These are the bidirectional controls (U+202A to U+202E, U+2066 to U+2069), ESC, CSI and backspace, anywhere " +
		"in the code, once a line. Their escaped spellings, accents, right-to-left letters and emoji are left alone.",
	Why:   "They reorder or erase text in an editor or terminal, so a reviewer reads one program and Python runs another.",
	Bad:   "print(\"\x1b[1mdone\")\n",
	Good:  `print("\x1b[1mdone")` + "\n",
	Fix:   "Remove the character, or in a string write it as an escape.",
	CWE:   []int{451},
	check: checkHiddenText,
}

// hiddenStarts begin the hidden characters, and few others. Searching for each is far faster than looking at every character.
var hiddenStarts = []string{"\b", "\x1b", "\u009b", "\xe2\x80", "\xe2\x81"}

func checkHiddenText(p *Pass) {
	source := p.File.Source
	if !slices.ContainsFunc(hiddenStarts, func(start string) bool { return strings.Contains(source, start) }) {
		return
	}
	reportedLine := false
	for offset, r := range source {
		if r == '\n' || r == '\r' {
			reportedLine = false
		} else if kind := hiddenKind(r); kind != "" && !reportedLine {
			reportedLine = true
			span := pyast.Span{Start: int32(offset), End: int32(offset + utf8.RuneLen(r))}
			p.reportSpan(span, "Hidden character in the code: %U (%s)", r, kind)
		}
	}
}

func hiddenKind(r rune) string {
	switch {
	case r == '\b':
		return "backspace"
	case r == 0x1b, r == 0x9b:
		return "terminal escape"
	case 0x202a <= r && r <= 0x202e, 0x2066 <= r && r <= 0x2069:
		return "bidirectional control"
	}
	return ""
}
