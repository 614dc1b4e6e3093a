package snippet

import (
	"cmp"
	"strings"

	"github.com/astgate/astgate/internal/input/edit"
)

// This file follows an answer's blocks and edits in order, to learn which version of a file each edit changes.

// pendingEdit is an edit, and how many segments of code and steps of the shell came before it.
type pendingEdit struct {
	edit.Edit
	segments, step int
}

func (r *reader) postpone(e edit.Edit) {
	r.edits = append(r.edits, pendingEdit{e, len(r.segments), r.step})
}

// history is the edits that one version of a file gets, one after another.
type history struct {
	edits []edit.Edit
	// steps holds the step of each. A command may run between two edits only if theirs differ.
	steps []int
	// whole is that version, if the answer gives it. Otherwise appended is what the answer has added to the file before.
	whole    *string
	appended string
}

// givenFile is what an answer's blocks have put in a file: all of it, or else what they append.
type givenFile struct {
	strings.Builder
	isWhole bool
}

// replay is the files at one point of an answer, by [reader.fileKey].
type replay struct {
	*reader
	given map[string]*givenFile
	// open holds the history that a further edit of each file would go on with.
	open map[string]*history
	all  []*history
}

// histories starts a new one wherever a file is made anew, since its earlier version may have been run in between.
func (r *reader) histories(edits []pendingEdit) []*history {
	files := replay{reader: r, given: map[string]*givenFile{}, open: map[string]*history{}}
	passed := 0
	for _, e := range edits {
		for ; passed < e.segments; passed++ {
			files.write(r.segments[passed].unit, r.source[r.segments[passed].at:r.segmentEnd(passed)])
		}
		files.apply(e.Edit, e.step)
	}
	return files.all
}

func (p *replay) write(unit *Unit, source []byte) {
	if unit.Name == "" || unit.Fragment && !unit.appends {
		return
	}
	name := p.fileKey(unit.Name)
	if p.given[name] == nil || !unit.appends {
		p.given[name] = &givenFile{isWhole: !unit.appends}
		delete(p.open, name)
	}
	p.given[name].Write(source)
}

func (p *replay) apply(e edit.Edit, step int) {
	from, to := p.fileKey(e.OldPath), p.fileKey(e.Path)
	h := p.open[to]
	if moved := p.open[from]; e.Moves && moved != nil && p.takesAlong(&e, &moved.edits[0]) {
		h, moved.edits[0].Path, moved.edits[0].Moves = moved, e.Path, true
		delete(p.open, from)
	} else if h == nil || e.Creates || e.Deletes || e.Moves && p.fileKey(h.edits[0].OldPath) != from {
		h = startingFrom(cmp.Or(p.given[from], new(givenFile)))
		p.all = append(p.all, h)
	}
	h.edits, h.steps, p.open[to] = append(h.edits, e), append(h.steps, step), h
}

// takesAlong reports whether a move takes its file as the history that begins with first leaves it.
func (p *replay) takesAlong(move, first *edit.Edit) bool {
	// One git diff may move a to b and b to c, and then means the b that is on disk.
	isOneDiff := move.Format == edit.Unified && first.Format == edit.Unified && first.Moves && p.isInProject(move.OldPath)
	return edit.IsPython(move.Path) && !first.Deletes && !isOneDiff
}

func startingFrom(file *givenFile) *history {
	if file.isWhole {
		return &history{whole: new(file.String())}
	}
	return &history{appended: file.String()}
}
