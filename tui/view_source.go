package tui

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

const tabWidth = 4

// window is the part of a text that is on screen: its first row, and how many code points of each
// row are scrolled out to the left.
type window struct {
	top, left int
	// chase asks for the selection to be brought into view sideways at the next draw.
	chase bool
}

// keepInView scrolls sideways, as little as it can, so that the end of before is within width.
func (w *window) keepInView(before string, column, width int) {
	if column <= width && shownWidth(before) < width {
		w.left = 0
		return
	}
	if w.left <= column && column-w.left <= width && shownWidth(lastRunes(before, column-w.left)) < width {
		return
	}
	kept := min(column, width/3)
	for kept > 0 && shownWidth(lastRunes(before, kept)) >= width {
		kept /= 2
	}
	w.left = column - kept
}

func lastRunes(text string, n int) string {
	start := len(text)
	for ; n > 0 && start > 0; n-- {
		_, size := utf8.DecodeLastRuneInString(text[:start])
		start -= size
	}
	return text[start:]
}

func shownWidth(text string) int { return line(nil).addCode(style{}, text, 0).width() }

// addCode adds text that starts at a column, with its tabs as spaces.
func (l line) addCode(s style, text string, column int) line {
	for {
		before, after, isTab := strings.Cut(text, "\t")
		from := len(l)
		if l = l.add(s, before); !isTab {
			return l
		}
		column += l[from:].width()
		gap := tabWidth - column%tabWidth
		l, text, column = l.add(s, strings.Repeat(" ", gap)), after, column+gap
	}
}

// highlight is what to mark in a row of a listing, beyond its own colours and flaws.
type highlight struct {
	span  span
	ink   ink
	query string
}

// draw gives a row from its left-th code point, for as far as it can be seen.
func (l *listing) draw(row, left, width int, marks highlight) line {
	start, end := l.index.Offset(row+1, left+1), l.index.Offset(row+1, left+2*width+1)
	var selected, matches []run
	if marks.span.row == row {
		marks.span = l.firstLine(marks.span)
		selected = []run{{int32(marks.span.start), int32(marks.span.end), marks.ink}}
	}
	for from := start; marks.query != ""; {
		found := strings.Index(l.lowered()[from:end], marks.query)
		if found < 0 {
			break
		}
		from += found + len(marks.query)
		matches = append(matches, run{int32(from - len(marks.query)), int32(from), inkWarning})
	}
	var out line
	for column := 0; start < end && column <= width; {
		colour, colourEnd := inkAt(l.colours, start)
		flaw, flawEnd := inkAt(l.flaws, start)
		chosen, chosenEnd := inkAt(selected, start)
		match, matchEnd := inkAt(matches, start)
		s := colour.plain()
		switch {
		case chosen != inkPlain:
			s = style{ink: chosen, fill: fillSpan, bold: true}
		case match != inkPlain:
			s = style{ink: match, fill: fillSpan, underline: true}
		case flaw != inkPlain:
			s = style{ink: flaw, underline: true}
		case !l.isCode[row]:
			s = inkMuted.plain()
		}
		until, from := min(end, colourEnd, flawEnd, chosenEnd, matchEnd), len(out)
		out = out.addCode(s, l.text[start:until], column)
		start, column = until, column+out[from:].width()
	}
	if marks.span.row == row && marks.span.start == marks.span.end && marks.span.start == end && marks.ink == inkError {
		out = out.add(style{ink: marks.ink, fill: fillSpan}, " ") // An error at the end of the line.
	}
	return out
}

// margin begins a row of source: the selection bar, a finding's mark and the line number.
func margin(selected bool, mark line, number, digits int) line {
	s := inkMuted.plain()
	if selected {
		s = inkPlain.strong()
	}
	return append(gutter(selected), mark...).add(s, fmt.Sprintf("%*d ", digits+1, number))
}

func marginWidth(digits int) int { return digits + 4 }

func digitsOf(n int) int { return len(strconv.Itoa(n)) }

func (r *review) sourcePane(width, height int) []line {
	frame := box{title: "Source", focused: r.focus == paneSource}
	listing := r.doc.listing
	if len(listing.cells) == 0 {
		return frame.draw(placeholder("The text could not be read.", width-2), width, height)
	}
	digits := digitsOf(listing.rows())
	room := max(width-2-marginWidth(digits), 1)
	r.scrollSource(room, height-2)
	marks := highlight{span: r.span, ink: inkAccent, query: r.query}
	if e := r.selected(); e != nil && e.span == r.span {
		marks.ink = e.grade.ink()
	}
	var rows []line
	for row := r.source.top; row < min(r.source.top+height-2, listing.rows()); row++ {
		cell, number := listing.place(row)
		drawn := gutter(row == r.row).add(inkAccent.plain(), fmt.Sprintf("── cell %d ──", cell))
		if number > 0 {
			drawn = append(margin(row == r.row, r.lineMark(row), number, digits), listing.draw(row, r.source.left, room, marks)...)
		}
		if row == r.row {
			drawn = drawn.fit(width - 2).over(r.rowFill(frame.focused))
		}
		rows = append(rows, drawn)
	}
	frame.note = say(inkMuted.plain(), r.doc.Form)
	if r.source.left > 0 {
		frame.note = say(inkMuted.plain(), fmt.Sprintf("‹ from column %d", r.source.left+1))
	}
	return frame.draw(rows, width, height)
}

// rowFill gives way to a marked span, which reverse video could not show on a reversed row.
func (r *review) rowFill(focused bool) fill { return selection(focused && r.span.row == none) }

func (r *review) scrollSource(width, height int) {
	listing := r.doc.listing
	r.source.top = follow(r.source.top, r.row, height, listing.rows())
	if r.source.chase && r.span.row != none {
		_, column := listing.index.Position(r.span.start)
		// Leave room for the start of the span, not only its first character.
		lead := min(listing.firstLine(r.span).end-r.span.start, 8, width/4)
		r.source.keepInView(listing.text[listing.start(r.span.row):r.span.start], column-1, width-lead)
	}
	r.source.chase = false
}

// lineMark is the mark of a row's finding, or of the selected finding's flow passing through it.
func (r *review) lineMark(row int) line {
	if g := r.doc.lineGrade(row); g != gradeNone {
		return say(g.ink().strong(), g.mark())
	}
	if e := r.selected(); e != nil {
		for _, step := range e.Flow {
			if r.doc.listing.row(step.Cell, step.Line) == row {
				return say(inkAccent.strong(), "›")
			}
		}
	}
	return line(nil).space(1)
}

func placeholder(text string, width int) []line {
	return hang(line(nil).space(1), inkMuted.plain(), text, width-1)
}
