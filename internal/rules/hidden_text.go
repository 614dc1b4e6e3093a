package rules

import (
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

// hiddenLeads are the first bytes of the hidden characters.
const hiddenLeads = "\x08\x1b\xc2\xe2"

func checkHiddenText(p *Pass) {
	source := p.File.Source
	if !containsAnyByte(source, hiddenLeads) {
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

// containsAnyByte searches once for each byte, which is far faster than looking at each character.
func containsAnyByte(text, bytes string) bool {
	for i := range len(bytes) {
		if strings.IndexByte(text, bytes[i]) >= 0 {
			return true
		}
	}
	return false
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
