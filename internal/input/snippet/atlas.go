package snippet

import (
	"cmp"
	"slices"
	"sort"

	"github.com/astgate/astgate/internal/base/bytescan"
	"github.com/astgate/astgate/internal/base/textpos"
)

// Code is often held by other text: a string in JSON, in a fence, in a reply. The atlas lays all these texts end to
// end, so that one offset names a place in any of them, and leads each place back to what the user gave.
type atlas struct {
	texts []text
	// fragments and blocks are in order; see [Program.InFragment] and [Program.InLaterBlock].
	fragments, blocks []stretch
}

// text is a cell that the user gave, or text that was decoded or put together from others.
type text struct {
	content string
	// base is the offset of its first byte.
	base int
	// pieces is nil for a cell, and number 0 unless it is one of several.
	pieces []piece
	number int
	// cursor places offsets until there is an index.
	cursor textpos.Cursor
	index  *textpos.Index
}

func (t *text) end() int { return t.base + len(t.content) }

// unseen stands for the offset of what the user did not give, or gave only as the context of a change.
const unseen = -1

// piece says that the source from at up to the next piece stands for the offsets from:to.
type piece struct {
	at, from, to int32
	// made is set for what was written in place of that text, and not copied from it.
	made bool
}

// draft is source under construction, with where each part of it came from.
type draft struct {
	source []byte
	pieces []piece
	// shells holds the offsets of the names that stand for a shell escape.
	shells []int
}

// mark records a piece, or lengthens the last if both keep the same distance from their text.
func (d *draft) mark(p piece) {
	if n := len(d.pieces); n > 0 {
		if last := &d.pieces[n-1]; !last.made && !p.made && p.at-last.at == p.from-last.from {
			last.to = p.to
			return
		}
	}
	d.pieces = append(d.pieces, p)
}

func (d *draft) copy(l line) {
	d.mark(piece{at: int32(len(d.source)), from: int32(l.offset), to: int32(l.end())})
	d.source = append(d.source, l.text...)
}

func (d *draft) substitute(l line, python string) { d.standFor(l.offset, l.end(), python) }

func (d *draft) standFor(from, to int, source string) {
	d.mark(piece{at: int32(len(d.source)), from: int32(from), to: int32(to), made: true})
	d.source = append(d.source, source...)
}

// hide adds source on which nothing is reported.
func (d *draft) hide(source string) {
	if source != "" {
		d.standFor(unseen, unseen, source)
	}
}

func (d *draft) endLine() { d.source = append(d.source, '\n') }

func (d *draft) append(other *draft) {
	base := len(d.source)
	for _, p := range other.pieces {
		p.at += int32(base)
		d.mark(p)
	}
	for _, at := range other.shells {
		d.shells = append(d.shells, base+at)
	}
	d.source = append(d.source, other.source...)
}

// joinedLines makes one text of lines, which need not follow each other.
func joinedLines(lines []line) *draft {
	var d draft
	for _, l := range lines {
		d.copy(l)
		d.endLine()
	}
	return &d
}

// decoded drafts a value of which byte i was written at offset(i), and which ends at offset(len(value)).
func decoded(value string, offset func(i int) int) *draft {
	d := draft{source: []byte(value)}
	for i := range len(value) {
		at := int32(offset(i))
		d.mark(piece{at: int32(i), from: at, to: at + 1})
	}
	return &d
}

// origin gives the offset that a position in a draft's source came from. With no pieces, the source is the first text.
func origin(pieces []piece, at int, isEnd bool) int {
	if len(pieces) == 0 {
		return at
	}
	within := at
	if isEnd {
		within--
	}
	p := pieces[max(sort.Search(len(pieces), func(i int) bool { return int(pieces[i].at) > within })-1, 0)]
	switch {
	case !p.made:
		return min(int(p.from)+max(at-int(p.at), 0), int(p.to))
	case isEnd:
		return int(p.to)
	}
	return int(p.from)
}

func (a *atlas) add(t text) text {
	if n := len(a.texts); n > 0 {
		t.base = a.texts[n-1].end() + 1
	}
	a.texts = append(a.texts, t)
	return t
}

// trace follows an offset back to a cell. The cell is nil for what is [unseen].
func (a *atlas) trace(offset int, isEnd bool) (cell *text, within int) {
	for offset != unseen {
		t := &a.texts[sort.Search(len(a.texts), func(i int) bool { return a.texts[i].base > offset })-1]
		if t.pieces == nil {
			return t, offset - t.base
		}
		offset = origin(t.pieces, offset-t.base, isEnd)
	}
	return nil, 0
}

func (a *atlas) isSeen(offset int) bool {
	cell, _ := a.trace(offset, false)
	return cell != nil
}

// locate gives zero places if from is [unseen]. A range that leaves the user's text ends with its first line.
func (a *atlas) locate(from, to int) (start, end Place) {
	cell, first := a.trace(from, false)
	if cell == nil {
		return start, end
	}
	if start = cell.place(first); from == to {
		return start, start
	}
	lastCell, last := a.trace(to, true)
	if lastCell != cell || last < first {
		last = bytescan.LineEnd(cell.content, min(first, len(cell.content)))
	}
	return start, cell.place(last)
}

const countingPerByte = 4

func (t *text) place(offset int) Place {
	at := Place{Cell: t.number}
	// Reading on from one place to the next is quicker than indexing the text, unless they are in no order.
	if offset <= len(t.content) && t.cursor.Read <= countingPerByte*len(t.content) {
		at.Line, at.Column = t.cursor.Position(t.content, offset)
		return at
	}
	if t.index == nil {
		t.index = textpos.New(t.content)
	}
	at.Line, at.Column = t.index.Position(offset)
	return at
}

// stretch is the offsets of the first and the last of some lines, and the file that they are.
type stretch struct {
	first, last int
	file        string
	// inFile is the number of the first in that file, if an edit tells.
	inFile int
}

func inOrder(stretches []stretch) []stretch {
	slices.SortStableFunc(stretches, func(a, b stretch) int { return a.first - b.first })
	return stretches
}

// startedBy counts the stretches, which are in order, that start at or before an offset.
func startedBy(stretches []stretch, offset int) int {
	return sort.Search(len(stretches), func(i int) bool { return stretches[i].first > offset })
}

// linesOf gives the lines that stretches cover, in order and with those that touch merged.
func (a *atlas) linesOf(stretches []stretch) []Lines {
	type inCell struct {
		cell *text
		stretch
	}
	traced := make([]inCell, 0, len(stretches))
	for _, s := range stretches {
		cell, first := a.trace(s.first, false)
		lastCell, last := a.trace(s.last, false)
		if lastCell != cell {
			last = first
		}
		if cell != nil {
			traced = append(traced, inCell{cell, stretch{first, max(first, last), s.file, s.inFile}})
		}
	}
	slices.SortFunc(traced, func(a, b inCell) int { return cmp.Or(a.cell.base-b.cell.base, a.first-b.first) })
	var all []Lines
	var cell *text
	var counted, number int
	numberOf := func(offset int) int {
		if offset = min(offset, len(cell.content)); offset > counted {
			number += countLines(cell.content[counted:offset]+" ") - 1
			counted = offset
		}
		return number
	}
	for _, s := range traced {
		if s.cell != cell {
			cell, counted, number = s.cell, 0, 1
		}
		next := Lines{Cell: cell.number, First: numberOf(s.first), Last: numberOf(s.last), File: s.file, InFile: s.inFile}
		if n := len(all); n > 0 && all[n-1].Cell == next.Cell && all[n-1].File == next.File && next.First <= all[n-1].Last+1 {
			all[n-1].Last = max(all[n-1].Last, next.Last)
		} else {
			all = append(all, next)
		}
	}
	return all
}
