package snippet

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/astgate/astgate/internal/input/edit"
	"github.com/astgate/astgate/internal/input/shell"
	"github.com/astgate/astgate/internal/policy/limit"
)

// This file gathers the edits in a text.

const diffTags = " diff patch udiff gitdiff git-diff apply_patch diff-python diff_python python-diff diff-py "

// editLines gives lines as the tools that apply edits see them, for which a lone CR ends none.
func (r *reader) editLines(lines []line) []edit.Line {
	const bytesPerToken = 256
	// A text may hold any number of edits, so its first line is paid for each time.
	firstLine, _, joinsCR := strings.Cut(r.text.content, "\n")
	r.Budget.Spend(limit.Tokens, len(firstLine)/bytesPerToken)
	converted := make([]edit.Line, 0, len(lines))
	for i, l := range lines {
		if joinsCR && i > 0 && lines[i-1].end()+1 == l.offset && r.text.content[l.offset-1-r.text.base] == '\r' {
			last := &converted[len(converted)-1]
			last.Text = r.text.content[last.Offset-r.text.base : l.end()-r.text.base]
		} else {
			converted = append(converted, edit.Line{Text: l.text, Offset: l.offset})
		}
	}
	return converted
}

// startsEdit reports whether a diff, a patch or a SEARCH/REPLACE block starts with the first of lines.
func startsEdit(lines []line) bool {
	if len(lines) == 0 || !edit.MayStart(trimIndent(lines[0].text)) {
		return false
	}
	var first [3]edit.Line
	for i := range min(len(first), len(lines)) {
		first[i].Text = lines[i].text
	}
	return edit.Starts(first[:]) != edit.None
}

func holdsEdit(lines []line) bool {
	for i := range lines {
		if startsEdit(lines[i:]) {
			return true
		}
	}
	return false
}

// isSigned recognises a diff with no header by a statement that it adds right below a line that it removes.
func isSigned(lines []line) bool {
	for i := 1; i < len(lines); i++ {
		if addsStatement(lines[i]) && strings.HasPrefix(lines[i-1].text, "-") {
			return true
		}
	}
	return false
}

func addsStatement(l line) bool {
	added, ok := strings.CutPrefix(l.text, "+")
	return ok && isStatement(trimIndent(added))
}

// marksNewLines recognises code with a + before some lines and a space before the others. That may be no diff, so all of it is read.
func marksNewLines(lines []line) bool {
	return !slices.ContainsFunc(lines, func(l line) bool { return l.text != "" && !startsWithAny(l.text, " +") }) && slices.ContainsFunc(lines, addsStatement)
}

func withoutSigns(body []line) []line {
	lines := make([]line, len(body))
	for i, l := range body {
		lines[i] = l.from(min(len(l.text), 1))
	}
	return lines
}

// edit reads the edit that starts with the line in hand.
func (w *walk) edit() {
	if w.converted == nil {
		w.converted = w.editLines(w.lines)
	}
	l := w.lines[w.at]
	at, _ := slices.BinarySearchFunc(w.converted, l.end()+1, func(e edit.Line, offset int) int { return e.Offset - offset })
	rest := w.converted[at-1:]
	// Markup may have been cut off the front of the line since.
	rest[0] = edit.Line{Text: rest[0].Text[l.offset-rest[0].Offset:], Offset: l.offset}
	name := cmp.Or(w.pathAbove(), w.path)
	if w.inPython && name != "" && !edit.IsPython(name) {
		name, w.lastPath = "", ""
	}
	used := w.readEdits(rest, edit.Setting{Path: name, Enclosed: w.enclosed})
	last := rest[max(used, 1)-1]
	for w.at < len(w.lines) && w.lines[w.at].offset <= last.Offset+len(last.Text) {
		w.at++
	}
	w.blockEnd = w.at
}

// pathAbove finds the file of an edit that names none: a path on a line of its own, or else a label.
func (w *walk) pathAbove() string {
	const farthest = 3
	for _, l := range slices.Backward(w.lines[max(w.blockEnd, w.at-farthest):w.at]) {
		text := strings.Trim(l.text, " \t#*`:")
		if (isFileName(text) || strings.HasSuffix(text, "file") && isRecipeFile(text) || strings.Contains(text, "/") && path.Ext(text) != "") && !strings.ContainsAny(text, " (=:") {
			return strings.ReplaceAll(text, `\_`, "_")
		}
	}
	if found := w.labelAbove(w.at); !found.loose || edit.IsPython(found.name) {
		return found.name
	}
	return ""
}

// readEdits gathers the edit, or the envelope of them, that lines start with, and counts the lines that it used.
func (r *reader) readEdits(lines []edit.Line, setting edit.Setting) int {
	if setting.Path == "" && edit.Starts(lines) == edit.SearchReplace {
		setting.Path = r.lastPath
	}
	edits, used, err := edit.Read(lines, setting)
	if err != nil {
		r.fail(&fault{message: err.Message, offset: err.Offset, cutOff: err.CutOff})
	}
	if r.form == formProse {
		r.form = formDiff
	}
	for _, e := range edits {
		r.lastPath = e.Path
		r.change(r.fromFolder(e))
	}
	return used
}

// fromFolder counts a patch's paths from its command's folder, if they name a known file from there. Often they
// do not: the folder is the project's own, on the machine that the model had in mind.
func (r *reader) fromFolder(e edit.Edit) edit.Edit {
	if r.patchFolder == "" || e.OldPath == "" || path.IsAbs(e.OldPath) || path.IsAbs(e.Path) {
		return e
	}
	old := path.Join(r.patchFolder, e.OldPath)
	if _, isNamed := r.isEdited[r.fileKey(old)]; isNamed || r.isInProject(old) {
		e.OldPath, e.Path = old, path.Join(r.patchFolder, e.Path)
	}
	return e
}

// diffBlock reads lines that say they are a diff, which may then lack every header.
func (r *reader) diffBlock(body []line, name string) {
	if body = trimBlank(body); !holdsEdit(body) {
		for lines := r.editLines(body); len(lines) > 0; {
			lines = lines[max(r.readEdits(lines, edit.Setting{Path: name, Enclosed: true}), 1):]
		}
		return
	}
	// Signs above the first header belong to a hunk too.
	first := 0
	for !startsEdit(body[first:]) {
		first++
	}
	if slices.ContainsFunc(body[:first], func(l line) bool { return strings.HasPrefix(l.text, "+") }) {
		r.diffBlock(body[:first], name)
		body = body[first:]
	}
	r.walk(walk{lines: body, path: name, enclosed: true})
}

// editBlock reads the edits in a block with a language's tag, which is all that says what one with no path changes.
func (r *reader) editBlock(body []line, f fence, isPlain bool) {
	name := f.label.name
	if name == "" && !isPlain && isPythonTag(f.tag) != edit.IsPython(r.lastPath) {
		r.lastPath = ""
	}
	r.walk(walk{lines: body, path: name, inPython: isPythonTag(f.tag)})
}

// change keeps an edit for later if its file is or may hold Python.
func (r *reader) change(e edit.Edit) {
	added, unmarked := linesOfKind(e, edit.Added), linesOfKind(e, edit.Unmarked)
	if r.changesPython(e) {
		r.postpone(e)
		r.isEdited[r.fileKey(e.Path)] = true
		return
	}
	r.otherEdits = true
	switch {
	case e.Deletes:
	case e.Path == "":
		r.changedOther([]edit.Edit{e})
	case mayHoldPython(e.Path):
		r.postpone(e)
	case isRequirements(e.Path):
		r.script(r.derive(joinedLines(added)), e.Path, shell.ReadRequirements)
	}
	// A line with no sign may be no part of the change.
	if slices.ContainsFunc(unmarked, suggestsPython) {
		r.within(r.derive(joinedLines(unmarked)), nil, func() { r.untagged(r.lines(), 0, label{}) })
	}
}

// isKnownToEdits reports whether what a Python file holds by now is for edits to work out: they have
// changed it, or it lies under the project.
func (r *reader) isKnownToEdits(name string) bool {
	if !edit.IsPython(name) {
		return false
	}
	if isEdited, isNamed := r.isEdited[r.fileKey(name)]; isNamed {
		return isEdited
	}
	return r.isInProject(name)
}

func linesOfKind(e edit.Edit, kind edit.Kind) (lines []line) {
	for _, hunk := range e.Hunks {
		for _, l := range hunk.Lines {
			if l.Kind == kind {
				lines = append(lines, splitLines(l.Text+"\n", l.Offset)...)
			}
		}
	}
	return lines
}

// changesPython goes by the file's extension and, if it has none, by what the file or the edit holds.
func (r *reader) changesPython(e edit.Edit) bool {
	if path.Ext(e.Path) != "" {
		return edit.IsPython(e.Path) || isPathFile(e.Path)
	}
	if text := r.startOf(e.OldPath); text != "" && !e.Creates {
		if runsPython(text) || !slices.ContainsFunc(linesOfKind(e, edit.Added), func(l line) bool { return runsPython(l.text) }) {
			return runsPython(text)
		}
	}
	// Makefile, Dockerfile and LICENSE have capitals.
	mayBeScript := e.Path == "" || !startsSentence(path.Base(e.Path))
	for _, hunk := range e.Hunks {
		for i, l := range hunk.Lines {
			text := strings.TrimSpace(l.Text)
			if i == 0 && strings.HasPrefix(text, "#!") && l.Kind != edit.Removed {
				return runsPython(text)
			}
			if mayBeScript && (declares(text) || isHead(text) || isStatement(text) && (e.Path == "" || shapeOf(text).calls)) {
				return true
			}
			if mayBeScript && l.Kind != edit.Context && strings.ContainsAny(l.Text, "\r\n") && slices.ContainsFunc(splitLines(l.Text, 0), suggestsPython) {
				return true
			}
		}
	}
	return false
}

func runsPython(script string) bool {
	first, _, _ := strings.Cut(script, "\n")
	return strings.HasPrefix(first, "#!") && (strings.Contains(first, "python") || strings.Contains(first, "uv run"))
}
