package snippet

import (
	"slices"
	"sort"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/policy/limit"
)

// Unit says what a program is to the answer that holds it.
type Unit struct {
	// Name is the file that the answer says it is, or "".
	Name string
	// Location is where that file lies under the project, if an edit changes or makes it there.
	Location string
	// Continues says that it may use the names that the answer's other blocks bind.
	Continues bool
	// Fragment says that it is cut out of more, and Interactive that IPython or a prompt runs it.
	Fragment, Interactive bool
	// Edited says that it is a changed file, or its hunks, of which only the added lines have places.
	Edited bool
	// Inline says that a shell command runs it, as with python -c.
	Inline bool
	// appends says that a shell command adds it to the end of its file.
	appends bool
}

// Program is Python that is analysed as one module.
type Program struct {
	Unit
	// File is plain Python, unless the snippet has an error.
	File *pyast.File

	atlas *atlas
	// pieces is empty where File.Source is the text itself.
	pieces []piece
	// segments is set where it joins several units.
	segments []segment
	// isEdit is set if edits made it, be it a new file. earlier may give what it was before.
	isEdit  bool
	earlier func() string
}

// segment says that the joined source is a unit's, from at up to the next segment.
type segment struct {
	at   int
	unit *Unit
}

// Locate gives the places in the user's text of a span of File.Source, the end exclusive. They are zero for code
// that the text does not bring, such as the unchanged lines of a file.
func (p *Program) Locate(span pyast.Span) (start, end Place) {
	from := origin(p.pieces, int(span.Start), false)
	if span.End <= span.Start {
		return p.atlas.locate(from, from)
	}
	return p.atlas.locate(from, origin(p.pieces, int(span.End), true))
}

// InFragment reports whether a span starts in a block that is cut out of more: one with an indent, or that prose quotes.
func (p *Program) InFragment(span pyast.Span) bool {
	at, all := origin(p.pieces, int(span.Start), false), p.atlas.fragments
	i := startedBy(all, at)
	return i > 0 && at <= all[i-1].last
}

// InLaterBlock reports whether a span starts in a later block of a reply than another does.
func (p *Program) InLaterBlock(span, other pyast.Span) bool {
	blockOf := func(span pyast.Span) int { return startedBy(p.atlas.blocks, origin(p.pieces, int(span.Start), false)) }
	return !p.Edited && !p.Interactive && blockOf(span) > blockOf(other)
}

// UnitAt gives the unit that a span starts in.
func (p *Program) UnitAt(span pyast.Span) *Unit {
	if i := sort.Search(len(p.segments), func(i int) bool { return p.segments[i].at > int(span.Start) }); i > 0 {
		return p.segments[i-1].unit
	}
	return &p.Unit
}

// nodesPerProgram is what a program costs to hold besides its syntax.
const nodesPerProgram = 200

// build parses a draft. The first fault in it is the text's, if that has no other.
func (r *reader) build(d *draft, unit Unit) *Program {
	file := r.latest
	if file != nil && file.Source == string(d.source) {
		r.latest = nil
	} else {
		r.forgetLatest()
		var err error
		if file, err = r.Budget.Parse(string(d.source)); err != nil {
			r.fail(d.faultOf(err))
		}
	}
	r.Budget.Spend(limit.Nodes, nodesPerProgram)
	markShellEscapes(file, d.shells)
	return &Program{Unit: unit, File: file, atlas: r.atlas, pieces: d.pieces}
}

// programs makes a program of each unit of the blocks, and if there are several, one more of them all.
func (r *reader) programs() (apart []*Program, joined *Program) {
	if len(r.source) == 0 {
		return nil, nil
	}
	whole := r.build(&r.draft, *r.segments[0].unit)
	if len(r.segments) == 1 {
		return []*Program{whole}, nil
	}
	whole.Unit, whole.segments = Unit{Fragment: true, Interactive: r.main.Interactive}, r.segments
	drafts := map[*Unit]*draft{}
	var order []*Unit
	for i, s := range r.segments {
		if drafts[s.unit] == nil {
			drafts[s.unit], order = new(draft), append(order, s.unit)
		}
		drafts[s.unit].append(r.slice(s.at, r.segmentEnd(i)))
	}
	named := map[string]bool{}
	for _, unit := range order {
		if unit.Continues = unit.Continues || unit.Name == "" || named[unit.Name]; r.Budget.Err() == nil {
			apart = append(apart, r.build(drafts[unit], *unit))
		}
		named[unit.Name] = true
	}
	if len(apart) < len(order) {
		return []*Program{whole}, nil
	}
	return apart, whole
}

func (g *gathered) segmentEnd(i int) int {
	if i+1 < len(g.segments) {
		return g.segments[i+1].at
	}
	return len(g.source)
}

// slice copies a part of the draft.
func (d *draft) slice(start, end int) *draft {
	part := draft{source: d.source[start:end]}
	first := sort.Search(len(d.pieces), func(i int) bool { return int(d.pieces[i].at) > start }) - 1
	for _, p := range d.pieces[max(first, 0):] {
		if int(p.at) >= end {
			break
		}
		if p.at -= int32(start); p.at < 0 && !p.made {
			p.from = min(p.from-p.at, p.to)
		}
		p.at = max(p.at, 0)
		part.pieces = append(part.pieces, p)
	}
	for i, _ := slices.BinarySearch(d.shells, start); i < len(d.shells) && d.shells[i] < end; i++ {
		part.shells = append(part.shells, d.shells[i]-start)
	}
	return &part
}

// Code is the Python that was checked, as one text. It leaves out the code of edits, and that of shell commands if there is other.
func (s *Snippet) Code() string {
	if s.Joined != nil {
		return s.Joined.File.Source
	}
	var all []string
	for _, p := range s.Programs {
		if !p.Edited && p.Inline == s.Programs[0].Inline {
			all = append(all, p.File.Source)
		}
	}
	return strings.Join(all, "")
}

// markShellEscapes renames the calls that stand for !command, so that no binding of "system" hides them.
func markShellEscapes(file *pyast.File, offsets []int) {
	if len(offsets) == 0 {
		return
	}
	for id := range file.Len() {
		if name, ok := file.Node(id).(*ast.Name); ok {
			if _, found := slices.BinarySearch(offsets, int(file.Span(name).Start)); found {
				name.Id = pyast.ShellEscape
			}
		}
	}
}
