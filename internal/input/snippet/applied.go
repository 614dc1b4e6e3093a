package snippet

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/input/edit"
	"github.com/astgate/astgate/internal/policy/limit"
)

// This file applies the edits that were gathered, and makes a program of each Python file that they change.

// editedPrograms applies the edits in memory, file by file.
func (r *reader) editedPrograms() (programs []*Program) {
	// A script that one changes may hold more.
	for len(r.edits) > 0 && r.Budget.Err() == nil {
		edits := r.edits
		r.edits = nil
		if r.Room != nil {
			r.makeRoom(edits)
		}
		programs = append(programs, r.applied(edits)...)
	}
	return programs
}

func (r *reader) applied(all []pendingEdit) (programs []*Program) {
	for _, h := range r.histories(all) {
		switch first := h.edits[0]; {
		case r.Budget.Err() != nil:
		case mayHoldPython(cleanPath(first.Path)) && !r.changesPython(first):
			r.changedOther(h.edits)
		default:
			programs = append(programs, r.editedFile(h)...)
		}
	}
	for _, p := range programs {
		p.isEdit = true
	}
	return programs
}

func cleanPath(name string) string {
	if name == "" {
		return ""
	}
	return path.Clean(name)
}

// editedFile gives the whole file if that is known, and otherwise its hunks.
func (r *reader) editedFile(h *history) []*Program {
	edits, first := h.edits, h.edits[0]
	unit := Unit{Name: first.Path, Edited: true}
	if first.Deletes && len(edits) == 1 {
		r.noteChange(edit.PlaceUnder(r.Project, first.Path), nil)
		return []*Program{r.build(new(draft), unit)}
	}
	file, known := edit.File{}, true
	switch {
	case first.Creates:
	case h.whole != nil:
		file.Text = *h.whole
	default:
		file.Text, unit.Location = r.projectFile(first.OldPath, first.Offset)
		known = unit.Location != ""
	}
	earlier := file.Text
	// After git diff, the files on disk are the new side.
	changed := file
	if first.Path != first.OldPath && !known {
		changed.Text, unit.Location = r.projectFile(first.Path, first.Offset)
	}
	isOnDisk := len(edits) == 1 && unit.Location != "" && changed.Recognize(first)
	var programs []*Program
	if isOnDisk {
		file, known = changed, true
		earlier = changed.Undone(first)
	} else if known {
		programs, known = r.applyInSteps(&file, h, unit)
	}
	if first.OldPath != "" && !first.Creates && !edit.IsPython(first.OldPath) && edit.IsPython(first.Path) {
		r.fail(&fault{message: fmt.Sprintf("%.80q becomes Python, and the change shows only a part of it; check the file itself", first.OldPath), offset: first.Offset})
	}
	if !known {
		unit.Location = ""
		return r.hunkPrograms(edits, unit, h.appended)
	}
	if !isOnDisk && (first.Creates || unit.Location != "") {
		if first.Moves && r.changes[unit.Location] == nil {
			r.noteChange(unit.Location, nil)
		}
		if first.Creates || first.Path != first.OldPath {
			unit.Location = edit.PlaceUnder(r.Project, first.Path)
		}
		r.noteChange(unit.Location, &file.Text)
	}
	unit.Edited = !first.Creates
	programs = append(programs, r.wholeFile(&file, unit, first.Offset))
	for _, program := range programs {
		if program.Edited {
			program.earlier = func() string { return earlier }
		}
	}
	return programs
}

// applyInSteps reports whether the edits fit. Where one step adds code and the next takes it out, a command may have
// run it in between, so it also gives a program for the file as it was then.
func (r *reader) applyInSteps(file *edit.File, h *history, unit Unit) (interim []*Program, fits bool) {
	var paused edit.File
	for i, e := range h.edits {
		if err, ok := errors.AsType[*edit.Error](file.Apply(e)); ok {
			r.fail(&fault{message: err.Message, offset: err.Offset})
			return nil, false
		}
		const tokensPerSpan = 4
		if i+1 < len(h.edits) && h.steps[i+1] == h.steps[i] || !r.Budget.Spend(limit.Tokens, tokensPerSpan*len(file.Added)) {
			continue
		}
		if withdrawn := paused.Withdrawn(file); len(withdrawn.Added) > 0 && r.Budget.Err() == nil {
			interim = append(interim, r.wholeFile(&withdrawn, unit, h.edits[0].Offset))
		}
		paused = *file
	}
	return interim, true
}

func (r *reader) noteChange(location string, text *string) {
	if location == "" {
		return
	}
	if r.changes == nil {
		r.changes = map[string]*string{}
	}
	r.changes[location] = text
}

func (r *reader) wholeFile(file *edit.File, unit Unit, named int) (program *Program) {
	number, counted := 1, 0
	for _, span := range file.Added {
		number, counted = number+strings.Count(file.Text[counted:span.Start], "\n"), span.Start
		r.taken = append(r.taken, stretch{span.Offset, max(span.Offset, span.Offset+span.End-span.Start-1), unit.Name, number})
	}
	r.Budget.Spend(limit.Lines, len(file.Added))
	r.within(r.derive(changedText(file)), nil, func() {
		b := r.pythonFile()
		if b.fault != nil && !r.atlas.isSeen(b.fault.offset) {
			number := countLines(r.text.content[:min(max(b.fault.offset-r.text.base, 0), len(r.text.content))] + " ")
			b.fault.message = fmt.Sprintf("after this change, line %d of %.80q cannot be read: %s", number, unit.Name, b.fault.message)
			b.fault.offset, b.fault.cutOff = named, false
		}
		b.stretch = stretch{first: unseen, last: unseen}
		r.admit(b)
		unit.Interactive = b.interactive
		program = r.build(&b.draft, unit)
	})
	if program == nil {
		return r.build(new(draft), unit)
	}
	return program
}

// changedText hides the lines of a file that no edit touched.
func changedText(file *edit.File) *draft {
	var d draft
	done := 0
	for i, span := range file.Added {
		lineStart := done + strings.LastIndexByte(file.Text[done:span.Start], '\n') + 1
		d.hide(file.Text[done:lineStart])
		if lineStart < span.Start {
			d.standFor(span.Offset, span.Offset, file.Text[lineStart:span.Start])
		}
		added := line{file.Text[span.Start:span.End], span.Offset}
		d.copy(added)
		next := len(file.Text)
		if i+1 < len(file.Added) {
			next = file.Added[i+1].Start
		}
		rest, _, ends := strings.Cut(file.Text[span.End:next], "\n")
		if added.text == "" && rest == "" && ends {
			// A finding about the whole file stands on its first line, which may be empty.
			rest = "\n"
		}
		if done = span.End; rest != "" && !strings.HasSuffix(added.text, "\n") {
			d.standFor(added.end(), added.end(), rest)
			done += len(rest)
		}
	}
	d.hide(file.Text[done:])
	return &d
}

// Reached gives the first part of a span that an edit added, for a span that starts on a line which it left alone.
func (p *Program) Reached(span pyast.Span) (pyast.Span, bool) {
	source := p.File.Source
	for at := int(span.Start); at < int(span.End); {
		next := strings.IndexByte(source[at:span.End], '\n')
		if next < 0 {
			break
		}
		at += next + 1
		rest, _, _ := strings.Cut(source[at:span.End], "\n")
		if code := strings.TrimSpace(rest); code != "" && code[0] != '#' {
			start := at + strings.Index(rest, code)
			if p.atlas.isSeen(origin(p.pieces, start, false)) {
				return pyast.Span{Start: int32(start), End: int32(start + len(code))}, true
			}
		}
	}
	return span, false
}

// Earlier gives an edited program's source as it was, as far as that is known.
func (p *Program) Earlier() string {
	if p.earlier == nil {
		return ""
	}
	return p.earlier()
}
