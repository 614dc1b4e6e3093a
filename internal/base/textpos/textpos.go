// Package textpos converts between byte offsets and the lines and columns that people read.
package textpos

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"
)

// checkpointGap bounds the bytes counted for one column, so that many findings on one long line stay linear.
const checkpointGap = 128

// Index locates offsets in one text. As in Python, a line ends at LF, CR or CRLF.
// Lines and columns count from 1, columns in code points. It is safe for concurrent use.
type Index struct {
	text       string
	lineStarts []int32
	// runesBefore holds the code points before each checkpoint, and is nil for ASCII text.
	runesBefore []int32
}

// New indexes text.
func New(text string) *Index {
	index := &Index{text: text, lineStarts: lineStarts(text)}
	if isASCII(text) {
		return index
	}
	index.runesBefore = make([]int32, 1, len(text)/checkpointGap+1)
	total := 0
	for end := checkpointGap; end <= len(text); end += checkpointGap {
		total += runeStarts(text[end-checkpointGap : end])
		index.runesBefore = append(index.runesBefore, int32(total))
	}
	return index
}

func lineStarts(text string) []int32 {
	starts := make([]int32, 1, strings.Count(text, "\n")+1)
	if !strings.Contains(text, "\r") {
		for offset := 0; ; {
			length := strings.IndexByte(text[offset:], '\n')
			if length < 0 {
				return starts
			}
			offset += length + 1
			starts = append(starts, int32(offset))
		}
	}
	for i := range len(text) {
		if text[i] == '\n' || text[i] == '\r' && !strings.HasPrefix(text[i+1:], "\n") {
			starts = append(starts, int32(i+1))
		}
	}
	return starts
}

// highBits picks the top bit of each of eight bytes.
const highBits = 0x8080808080808080

func word(text string) uint64 { return binary.LittleEndian.Uint64([]byte(text[:8])) }

func isASCII(text string) bool {
	var seen uint64
	for ; len(text) >= 8; text = text[8:] {
		seen |= word(text)
	}
	for i := range len(text) {
		seen |= uint64(text[i])
	}
	return seen&highBits == 0
}

// runeStarts counts the bytes that do not continue a character, as those of the form 10xxxxxx do.
func runeStarts(text string) int {
	count := len(text)
	for ; len(text) >= 8; text = text[8:] {
		w := word(text)
		count -= bits.OnesCount64(w &^ (w << 1) & highBits)
	}
	for i := range len(text) {
		if !utf8.RuneStart(text[i]) {
			count--
		}
	}
	return count
}

func (x *Index) runesUpTo(offset int) int {
	if x.runesBefore == nil {
		return offset
	}
	checkpoint := offset / checkpointGap
	return int(x.runesBefore[checkpoint]) + runeStarts(x.text[checkpoint*checkpointGap:offset])
}

// Position returns the line and column of a byte offset, which is clamped to the text.
func (x *Index) Position(offset int) (line, column int) {
	offset = min(max(offset, 0), len(x.text))
	line, atStart := slices.BinarySearch(x.lineStarts, int32(offset))
	if atStart {
		return line + 1, 1
	}
	return line, x.runesUpTo(offset) - x.runesUpTo(int(x.lineStarts[line-1])) + 1
}

// Offset is the inverse of Position. A column past the line's end gives that end.
func (x *Index) Offset(line, column int) int {
	if line < 1 {
		return 0
	}
	if line > len(x.lineStarts) {
		return len(x.text)
	}
	start := int(x.lineStarts[line-1])
	end := start + len(x.Line(line))
	if x.runesBefore == nil {
		return min(start+max(column-1, 0), end)
	}
	wanted := x.runesUpTo(start) + column - 1
	checkpoint, _ := slices.BinarySearch(x.runesBefore, int32(wanted))
	offset := min(max(start, (checkpoint-1)*checkpointGap), end)
	for seen := x.runesUpTo(offset); offset < end; offset++ {
		if utf8.RuneStart(x.text[offset]) {
			if seen >= wanted {
				break
			}
			seen++
		}
	}
	return offset
}

// Lines counts the lines. Text that ends with a line break has an empty last line.
func (x *Index) Lines() int { return len(x.lineStarts) }

// Line returns a line without its line break, or "" if there is no such line.
func (x *Index) Line(line int) string {
	if line < 1 || line > len(x.lineStarts) {
		return ""
	}
	if line == len(x.lineStarts) {
		return x.text[x.lineStarts[line-1]:]
	}
	return strings.TrimRight(x.text[x.lineStarts[line-1]:x.lineStarts[line]], "\r\n")
}

// Position is [Index.Position] with no index: it reads the text up to offset, which must be in it.
func Position(text string, offset int) (line, column int) {
	return new(Cursor).Position(text, offset)
}

// Cursor locates offsets in one text with no index, by reading from the line that it last found. It starts at the top.
type Cursor struct {
	// Read counts the bytes that it has passed over.
	Read int

	lineStart, linesAbove int
}

// Position is [Index.Position] for an offset that is in the text.
func (c *Cursor) Position(text string, offset int) (line, column int) {
	start := offset
	if offset > 0 && strings.HasPrefix(text[offset-1:], "\r\n") {
		start--
	}
	for start > 0 && text[start-1] != '\n' && text[start-1] != '\r' {
		start--
	}
	between := text[min(start, c.lineStart):max(start, c.lineStart)]
	breaks := strings.Count(between, "\n")
	if strings.Contains(between, "\r") {
		breaks += strings.Count(between, "\r") - strings.Count(between, "\r\n")
	}
	if start < c.lineStart {
		breaks = -breaks
	}
	c.lineStart, c.linesAbove, c.Read = start, c.linesAbove+breaks, c.Read+len(between)+offset-start
	return 1 + c.linesAbove, 1 + runeStarts(text[start:offset])
}
