package tui

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/astgate/astgate/internal/termtext"
)

// longestPiece bounds the bytes of one piece, so that drawing never costs more than a screenful.
const longestPiece = 4096

// line is one row of the screen. Text gets into one only through add, which escapes it: that is
// why nothing in a snippet can send the terminal a control sequence.
type line []piece

type piece struct {
	text  string
	width int
	style style
}

func say(s style, text string) line { return line(nil).add(s, text) }

func (l line) add(s style, text string) line {
	if text == "" {
		return l
	}
	text = termtext.Escape(shorten(text, longestPiece))
	return append(l, piece{text, cells(text), s})
}

func (l line) space(n int) line {
	if n <= 0 {
		return l
	}
	return append(l, piece{text: strings.Repeat(" ", n), width: n})
}

func (l line) width() int {
	total := 0
	for _, p := range l {
		total += p.width
	}
	return total
}

// clip ends a line that is too wide with an ellipsis.
func (l line) clip(width int) line {
	if l.width() <= width {
		return l
	}
	for i, p := range l {
		if p.width >= width && width > 0 {
			p.text = ansi.TruncateWc(p.text, width-1, "") + "…"
			p.width = cells(p.text)
			return append(l[:i:i], p)
		}
		width -= p.width
	}
	return nil
}

// fit makes a line exactly width cells wide.
func (l line) fit(width int) line {
	l = slices.Clip(l.clip(width))
	return l.space(width - l.width())
}

// spread puts right at the right edge. The left gives way first.
func spread(left, right line, width int) line {
	if len(right) == 0 || right.width() >= width {
		return left.fit(width)
	}
	return append(left.fit(width-right.width()-1).space(1), right...)
}

// over lays a line on a fill, except where it has one already.
func (l line) over(f fill) line {
	l = slices.Clone(l)
	for i := range l {
		if l[i].style.fill == fillNone {
			l[i].style.fill = f
		}
	}
	return l
}

func (l line) render(out *strings.Builder, t *theme) {
	for _, p := range l {
		sequence := t.sequence(p.style)
		out.WriteString(sequence)
		out.WriteString(p.text)
		if sequence != "" {
			out.WriteString(ansi.ResetStyle)
		}
	}
}

// hang wraps text to a width, with lead before its first row and as much space before the others.
func hang(lead line, s style, text string, width int) []line {
	indent := lead.width()
	text = termtext.Escape(shorten(strings.Join(strings.Fields(shorten(text, longestPiece)), " "), longestPiece))
	var rows []line
	for row := range strings.SplitSeq(ansi.WrapWc(text, max(width-indent, 8), ""), "\n") {
		rows = append(rows, slices.Clip(lead).add(s, row))
		lead = line(nil).space(indent)
	}
	return rows
}

// box is a frame with a title and a note in its top edge.
type box struct {
	title   string
	note    line
	focused bool
}

// draw frames rows, to exactly width by height. A focused box has a heavy edge, not only a colour.
func (b box) draw(rows []line, width, height int) []line {
	edge, title, parts := inkBorder.plain(), inkMuted.strong(), [...]string{"╭", "─", "╮", "│", "╰", "╯"}
	if b.focused {
		edge, title, parts = inkAccent.plain(), inkAccent.strong(), [...]string{"┏", "━", "┓", "┃", "┗", "┛"}
	}
	inner := max(width-2, 0)
	top := say(edge, parts[1]).add(title, " "+b.title+" ").clip(inner)
	var note line
	if room := inner - top.width() - 4; len(b.note) > 0 && room > 3 {
		note = append(line(nil).space(1), b.note.clip(room)...).space(1).add(edge, parts[1])
	}
	rule := func(n int) line { return line{{strings.Repeat(parts[1], n), n, edge}} }
	side := say(edge, parts[3])
	out := make([]line, 0, max(height, 2))
	out = append(out, slices.Concat(say(edge, parts[0]), top, rule(inner-top.width()-note.width()), note, say(edge, parts[2])))
	for i := range height - 2 {
		out = append(out, slices.Concat(side, at(rows, i).fit(inner), side))
	}
	out = append(out, slices.Concat(say(edge, parts[4]), rule(inner), say(edge, parts[5])))
	return out[:max(height, 0)]
}

func beside(left, right []line) []line {
	for i := range left {
		left[i] = slices.Concat(left[i], at(right, i))
	}
	return left
}

func at(rows []line, i int) line {
	if i < len(rows) {
		return rows[i]
	}
	return nil
}

// gutter begins a row of a list; on the selected row it is a bar.
func gutter(selected bool) line {
	if selected {
		return say(inkAccent.plain(), "▌")
	}
	return line(nil).space(1)
}

func selection(focused bool) fill {
	if focused {
		return fillCursor
	}
	return fillEcho
}

// follow returns the top row of a window that shows the cursor with a little around it. After a
// jump, the cursor is a third of the way down.
func follow(top, cursor, height, total int) int {
	margin := min(2, (height-1)/2)
	if cursor < top-1 || cursor > top+height {
		top = cursor - height/3
	}
	top = clamp(top, cursor+margin+1-height, cursor-margin)
	return clamp(top, 0, total-height)
}

// clamp prefers low where the bounds cross.
func clamp(n, low, high int) int { return max(min(n, high), low) }

func cells(text string) int { return ansi.StringWidthWc(text) }

// shorten cuts text to about limit bytes.
func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit] + "…"
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// lowered is text in lower case, with every offset unchanged.
func lowered(text string) string {
	out := []byte(text)
	for i, r := range text {
		if lower := unicode.ToLower(r); lower != r && utf8.RuneLen(lower) == utf8.RuneLen(r) {
			utf8.EncodeRune(out[i:], lower)
		}
	}
	return string(out)
}
