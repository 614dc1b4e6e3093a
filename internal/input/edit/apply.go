package edit

import (
	"cmp"
	"slices"
	"strings"
)

// File is a file's text in memory, with the parts of it that edits have brought.
type File struct {
	Text string
	// Added is in the order of Text.
	Added []Span
	// work counts the bytes that were copied or compared.
	work int
}

// Span says that Text[Start:End] of a file came from Offset in an edit's text.
type Span struct{ Start, End, Offset int }

// mostWork bounds the edits of one file to about a second, whatever they and the file hold.
const mostWork = 1 << 29

// splice puts text in place of the bytes start:end. Its added spans count in text.
type splice struct {
	start, end int
	text       string
	added      []Span
}

// Apply changes the text, or leaves it as it was and gives an [*Error] that says which hunk does not fit.
func (f *File) Apply(e Edit) error {
	if e.Binary {
		return errorAt(e.Offset, "the change to %q is binary", e.Path)
	}
	if e.Creates || e.Deletes {
		f.Text, f.Added = "", nil
	}
	if e.Deletes {
		return nil
	}
	find := f.lineSplices
	if e.Format == Exact {
		find = f.exactSplices
	}
	splices, err := find(&e)
	if f.work += len(f.Text); f.work > mostWork {
		return errorAt(e.Offset, "the changes to %q are too many or too large to apply", e.Path)
	}
	if err != nil {
		return err
	}
	f.rewrite(splices)
	return nil
}

func (f *File) exactSplices(e *Edit) ([]splice, *Error) {
	lines := e.Hunks[0].Lines
	after := lines[len(lines)-1]
	change := splice{text: after.Text, added: []Span{{0, len(after.Text), after.Offset}}}
	if e.Creates || e.Appends {
		change.start, change.end = len(f.Text), len(f.Text)
		return []splice{change}, nil
	}
	before := lines[0].Text
	if !strings.Contains(f.Text, before) {
		// Agents show a model LF whatever the file has.
		before = strings.ReplaceAll(before, "\n", "\r\n")
	}
	switch count := strings.Count(f.Text, before); {
	case count == 0:
		return nil, errorAt(e.Offset, "the text to replace is not in %q", e.Path)
	case count > 1 && !e.Everywhere:
		return nil, errorAt(e.Offset, "the text to replace is in %q %d times", e.Path, count)
	default:
		const perSplice = 256
		f.work += count * (len(after.Text) + perSplice) * growthCost
	}
	var splices []splice
	for f.work <= mostWork {
		at := strings.Index(f.Text[change.end:], before)
		if at < 0 {
			break
		}
		change.start = change.end + at
		change.end = change.start + len(before)
		splices = append(splices, change)
	}
	return splices, nil
}

// growthCost makes a byte that is kept dearer than one that is compared, so that mostWork bounds memory too.
const growthCost = 8

// lineSplices finds the place of each hunk.
func (f *File) lineSplices(e *Edit) ([]splice, *Error) {
	m := newMatcher(f)
	var splices []splice
	for i := range e.Hunks {
		hunk := &e.Hunks[i]
		at, indent, ok := m.place(e.Format, hunk)
		if !ok {
			return nil, errorAt(hunk.Offset, "this change does not apply: the lines that it replaces are not in %q", e.OldPath)
		}
		for _, l := range hunk.Lines {
			switch l.Kind {
			case Added:
				splices = append(splices, m.insertion(at, indent, l))
			case Removed:
				splices = append(splices, splice{start: m.offset(at), end: m.offset(at + 1)})
				at++
			default:
				at++
			}
		}
		m.next = at
	}
	return splices, nil
}

// rewrite makes splices that are in order, and moves the spans of earlier edits along.
func (f *File) rewrite(splices []splice) {
	var text strings.Builder
	var added []Span
	earlier := f.Added
	keep := func(start, end int) {
		for len(earlier) > 0 && earlier[0].Start <= end {
			span := earlier[0]
			keepsEmptyLine := span.Start == span.End && start <= span.Start && span.Start < end
			if from, to := max(span.Start, start), min(span.End, end); from < to || keepsEmptyLine {
				added = append(added, Span{text.Len() + from - start, text.Len() + to - start, span.Offset + from - span.Start})
			}
			if span.End > end {
				break
			}
			earlier = earlier[1:]
		}
		text.WriteString(f.Text[start:end])
	}
	text.Grow(len(f.Text))
	kept := 0
	for _, change := range splices {
		keep(kept, change.start)
		for _, span := range change.added {
			added = append(added, Span{text.Len() + span.Start, text.Len() + span.End, span.Offset})
		}
		text.WriteString(change.text)
		kept = change.end
	}
	keep(kept, len(f.Text))
	f.work += len(added) * growthCost
	f.Text, f.Added = text.String(), added
}

// Recognize reports whether the file already holds a diff's new side on the very lines that the diff names, as a
// working tree does after git diff. If so, it notes which parts are the added ones.
func (f *File) Recognize(e Edit) bool {
	if e.Format != Unified || e.Creates || e.Deletes || len(f.Added) > 0 {
		return false
	}
	m := newMatcher(f)
	var added []Span
	for i := range e.Hunks {
		hunk := &e.Hunks[i]
		side := hunk.NewSide()
		if !hunk.numbered || hunk.new < m.next || !m.matches(hunk.new, side, same) {
			return false
		}
		for j, l := range side {
			if start := m.offset(hunk.new + j); l.Kind == Added {
				added = append(added, Span{start, start + len(l.Text), l.Offset})
			}
		}
		m.next = hunk.new + len(side)
	}
	f.Added = added
	return len(added) > 0
}

// Withdrawn gives the file with, as its added parts, only those that further edits have taken out of a later state.
func (f *File) Withdrawn(later *File) File {
	withdrawn := File{Text: f.Text}
	if len(f.Added) == 0 {
		return withdrawn
	}
	kept := slices.SortedFunc(slices.Values(later.Added), func(a, b Span) int { return cmp.Or(a.Offset-b.Offset, (b.End-b.Start)-(a.End-a.Start)) })
	// A replacement of every match leaves many copies of one.
	kept = slices.CompactFunc(kept, func(a, b Span) bool { return a.Offset == b.Offset })
	for _, span := range f.Added {
		// What is kept of a span starts within it.
		i, _ := slices.BinarySearchFunc(kept, span.Offset, func(s Span, offset int) int { return s.Offset - offset })
		for ; span.Start < span.End; i++ {
			gone := span
			if i < len(kept) {
				gone.End = min(span.End, span.Start+max(kept[i].Offset-span.Offset, 0))
			}
			if gone.Start < gone.End {
				withdrawn.Added = append(withdrawn.Added, gone)
			}
			if gone.End == span.End {
				break
			}
			passed := max(kept[i].Offset+kept[i].End-kept[i].Start-span.Offset, 0)
			span.Start, span.Offset = span.Start+passed, span.Offset+passed
		}
	}
	return withdrawn
}
