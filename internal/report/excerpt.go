package report

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"

	"github.com/astgate/astgate/internal/termtext"
)

// toLineEnd is a column past the end of any line.
const toLineEnd = math.MaxInt32

// excerpt is a line of source as it is shown, with the terminal cells that stand under its span.
type excerpt struct {
	text          string
	indent, width int
}

// cutExcerpt shows the span line[start:end]. Of a long line it keeps only what is near the span's
// start, and looks at no more, so that many findings on one line cost no more than on many.
func cutExcerpt(line string, start, end int) excerpt {
	const room, leastBefore = 110, 30
	end = max(start, end)
	first := 0
	if _, fits := prefix(line, room); !fits {
		if near, _ := prefix(line, room-leastBefore); start > len(near) {
			first = stepBack(line, start, leastBefore)
		}
	}
	window, whole := prefix(line[first:], room)
	last := first + len(window)
	end = min(end, last)
	before, span, after := display(line[first:start]), display(line[start:end]), display(line[end:last])
	if first > 0 {
		before = "..." + before
	}
	if !whole {
		after += "..."
	}
	return excerpt{text: before + span + after, indent: displaywidth.String(before), width: max(displaywidth.String(span), 1)}
}

// prefix returns the first count code points of text, and whether that is all of it.
func prefix(text string, count int) (string, bool) {
	for i := range text {
		if count == 0 {
			return text[:i], false
		}
		count--
	}
	return text, true
}

func stepBack(text string, offset, count int) int {
	for ; count > 0 && offset > 0; count-- {
		_, size := utf8.DecodeLastRuneInString(text[:offset])
		offset -= size
	}
	return offset
}

func display(text string) string { return termtext.Escape(strings.ReplaceAll(text, "\t", "    ")) }
