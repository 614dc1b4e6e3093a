package edit

import (
	"strings"
	"unicode"
)

// matcher finds where hunks belong among a file's lines.
type matcher struct {
	file  *File
	lines []Line
	// next is the line after the last hunk, and drift how far that hunk was from where its header said.
	next, drift int
	// ended says that the file's last line has a line break, or has been given one.
	ended bool
}

func newMatcher(f *File) *matcher {
	m := &matcher{file: f, lines: Lines(f.Text), ended: f.Text == "" || strings.HasSuffix(f.Text, "\n")}
	f.work += len(m.lines) * growthCost
	return m
}

// offset gives the start of line i, or the end of the text.
func (m *matcher) offset(i int) int {
	if i >= len(m.lines) {
		return len(m.file.Text)
	}
	return m.lines[i].Offset
}

// insertion puts an added line before line at.
func (m *matcher) insertion(at int, indent string, l Line) splice {
	if isBlank(l.Text) {
		indent = ""
	}
	if at == len(m.lines) && !m.ended {
		indent, m.ended = "\n"+indent, true
	}
	m.file.work += len(indent) * growthCost
	if m.file.work > mostWork {
		return splice{}
	}
	start := m.offset(at)
	return splice{start, start, indent + l.Text + "\n", []Span{{len(indent), len(indent) + len(l.Text), l.Offset}}}
}

// likeness says whether a file's line will do for a hunk's.
type likeness func(inFile, inHunk string) bool

func same(a, b string) bool { return a == b }

func sameEnd(a, b string) bool { return strings.TrimRight(a, " \t\r") == strings.TrimRight(b, " \t\r") }

func sameWords(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }

func sameInASCII(a, b string) bool {
	return sameWords(strings.Map(toASCII, a), strings.Map(toASCII, b))
}

func toASCII(r rune) rune {
	switch {
	case r <= unicode.MaxASCII:
	case r == '\ufeff':
		return -1 // a byte order mark, which nobody sees
	case '‐' <= r && r <= '―' || r == '−':
		return '-'
	case '‘' <= r && r <= '‛':
		return '\''
	case '“' <= r && r <= '‟':
		return '"'
	case unicode.IsSpace(r):
		return ' '
	}
	return r
}

// place gives the line on which a hunk starts, and the indent that its added lines lack.
func (m *matcher) place(format Format, hunk *Hunk) (at int, indent string, ok bool) {
	if format == Envelope && hunk.Heading != "" {
		if at, ok = m.find([]Line{{Text: hunk.Heading}}, m.next); !ok {
			return 0, "", false
		}
		m.next = at + 1
	}
	old, near := hunk.side(Added), m.next
	switch {
	case hunk.numbered:
		near = hunk.old + m.drift
	case hunk.atEnd, len(old) == 0 && len(hunk.Lines) > 0:
		near = len(m.lines)
	}
	if at, ok = m.find(old, near); !ok {
		return 0, "", false
	}
	if hunk.numbered {
		m.drift = at - hunk.old
	}
	for i, l := range old {
		if (format == SearchReplace || format == Unified && !hunk.numbered) && !isBlank(l.Text) {
			if missing, ok := strings.CutSuffix(indentOf(m.lines[at+i].Text), indentOf(l.Text)); ok {
				indent = missing
			}
			break
		}
	}
	return at, indent, true
}

// find looks from the last hunk on for the closest likeness of lines, and of those for the one nearest to near.
func (m *matcher) find(lines []Line, near int) (int, bool) {
	first, last := m.next, len(m.lines)-len(lines)
	near = max(min(near, last), first)
	for _, alike := range [...]likeness{same, sameEnd, sameWords, sameInASCII} {
		for distance := 0; (near+distance <= last || near-distance >= first) && m.file.work <= mostWork; distance++ {
			for _, at := range [...]int{near + distance, near - distance} {
				if at >= first && m.matches(at, lines, alike) {
					return at, true
				}
			}
		}
	}
	return 0, false
}

func (m *matcher) matches(at int, lines []Line, alike likeness) bool {
	const perLine = 16
	m.file.work += perLine
	if at+len(lines) > len(m.lines) {
		return false
	}
	for i, l := range lines {
		m.file.work += len(l.Text) + len(m.lines[at+i].Text) + perLine
		if !alike(m.lines[at+i].Text, l.Text) {
			return false
		}
	}
	return true
}
