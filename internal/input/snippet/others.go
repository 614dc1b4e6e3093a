package snippet

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/astgate/astgate/internal/input/edit"
	"github.com/astgate/astgate/internal/input/shell"
)

// This file reads the files that an answer writes or changes and that are not Python, for the Python that they hold.

func isNotebookFile(name string) bool { return strings.EqualFold(path.Ext(name), ".ipynb") }

func isPage(name string) bool { return listed(strings.ToLower(path.Ext(name)), " .html .htm ") }

func mayHoldPython(name string) bool {
	return isNotebookFile(name) || isShellScript(name) || isRecipeFile(name) || isPage(name)
}

// file reads the text in hand as the whole of a file, by its name.
func (r *reader) file(name string) {
	switch {
	case edit.IsPython(name) || isPathFile(name) || runsPython(r.text.content):
		r.keepIn(&Unit{Name: name}, r.pythonFile())
	case isNotebookFile(name):
		r.heldNotebook(name)
	case isRecipeFile(name):
		r.recipe(r.lines())
	case isPage(name):
		r.page(r.lines())
	case isShellScript(name) || strings.HasPrefix(r.text.content, "#!"):
		r.commands(r.text, name, shell.Read)
	case isRequirements(name):
		r.script(r.text, name, shell.ReadRequirements)
	case path.Ext(name) == "" && !startsSentence(path.Base(name)):
		r.untagged(r.lines(), 0, label{})
	}
}

// changedOther reads such a file as edits leave it, or else their hunks. Only what they add counts.
func (r *reader) changedOther(edits []edit.Edit) {
	first := edits[0]
	file, known := edit.File{}, first.Creates
	if !known {
		// One that cannot be read is judged by its hunks.
		found := r.readProject(first.OldPath)
		if known = found.location != "" && found.err == nil && utf8.ValidString(found.text); known {
			file.Text = found.text
		}
	}
	if known && (len(edits) > 1 || !file.Recognize(first)) {
		known = !slices.ContainsFunc(edits, func(e edit.Edit) bool { return file.Apply(e) != nil })
	}
	if !first.Creates {
		defer func(outer *edit.Edit) { r.changing = outer }(r.changing)
		r.changing = &first
	}
	switch {
	case known:
		r.within(r.derive(changedText(&file)), nil, func() { r.file(first.Path) })
	case isNotebookFile(first.Path):
		const message = "cannot check a change to the notebook %.80q; check the notebook itself, or give a --project that has it"
		r.fail(&fault{message: fmt.Sprintf(message, first.Path), offset: first.Offset})
	default:
		for _, hunk := range hunksOf(edits) {
			r.within(r.derive(newSide(&hunk, "")), nil, func() { r.otherHunk(first.Path) })
		}
	}
}

// otherHunk reads the text in hand as a part of such a file.
func (r *reader) otherHunk(name string) {
	rest := r.lines()
	switch {
	case isShellScript(name):
		rest, _ = r.shellBlock(rest, name, shell.ReadBlock)
	case isPage(name):
		r.page(rest)
		return
	default:
		rest = r.recipe(rest)
	}
	// The command whose here-document or string this is may start out of sight.
	for _, l := range rest {
		if l = l.trimmed(); mayLeadToPython(l) && r.atlas.isSeen(l.offset) && !l.comment() && (!shapeOf(l.text).colon || isHead(l.text)) {
			if b := r.completed(l); b.parses() && r.weighBlock(b) >= calling {
				r.keepInline(b, true)
			}
		}
	}
}

// completed makes a block of the first line of a statement, with its brackets closed and a suite for its colon.
func (r *reader) completed(l line) *block {
	var scan scanner
	var d draft
	code := l.upTo(scan.scan(l.text).code)
	d.copy(code)
	end := scan.closers()
	if endsWithAny(strings.TrimSpace(code.text), ":") {
		end += " pass"
	}
	d.standFor(code.end(), code.end(), end)
	t := r.derive(&d)
	return r.compose(splitLines(t.content, t.base), style{quoted: true})
}
