package snippet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/astgate/astgate/frontend"
	"github.com/astgate/astgate/internal/input/edit"
	"github.com/astgate/astgate/internal/policy/limit"
)

// This file makes Python of hunks whose file is not at hand. A hunk may start or end anywhere, even in a
// string, so each way to read it is tried, and where two are as likely both are checked.

// hunkPrograms joins the hunks of a file, so that an import in one holds in the next. So does one in
// appended, the code that the answer has added to the file before.
func (r *reader) hunkPrograms(edits []edit.Edit, unit Unit, appended string) []*Program {
	unit.Fragment = true
	for _, e := range edits {
		if e.Binary {
			r.fail(&fault{message: fmt.Sprintf("the change to %.80q is binary", e.Path), offset: e.Offset})
		}
	}
	hunks := hunksOf(edits)
	balanced := balanceOf(hunks)
	var likeliest, other draft
	if appended != "" && r.Budget.Spend(limit.Tokens, len(appended)) {
		likeliest.hide(appended + "\n")
		other.hide(appended + "\n")
	}
	ambiguous := false
	for i := range hunks {
		for j, l := range hunks[i].NewSide() {
			if isNew(l) {
				r.taken = append(r.taken, stretch{l.Offset, l.Offset, unit.Name, hunks[i].NumberOf(j)})
			}
		}
		readings, fault := r.readHunk(&hunks[i], balanced)
		if fault != nil {
			if fault.cutOff = false; len(r.Project) == 0 && unit.Name != "" {
				fault.message += "; with --project, the line is read within its file"
			}
			r.fail(fault)
		}
		likeliest.append(readings[0])
		if len(readings) > 1 {
			other.append(readings[1])
			ambiguous = true
		} else {
			other.hide(string(readings[0].source))
		}
	}
	programs := []*Program{r.build(&likeliest, unit)}
	if ambiguous {
		programs = append(programs, r.build(&other, unit))
	}
	for _, p := range programs {
		p.earlier = func() string { return r.oldSides(hunks) }
	}
	return programs
}

func hunksOf(edits []edit.Edit) (hunks []edit.Hunk) {
	for _, e := range edits {
		for _, hunk := range e.Hunks {
			if e.Format == edit.Exact {
				hunk = hunk.ByLines()
			}
			hunks = append(hunks, hunk)
		}
	}
	return hunks
}

func (r *reader) oldSides(hunks []edit.Hunk) string {
	var all draft
	for _, hunk := range hunks {
		reversed := hunk.Reversed()
		readings, _ := r.readHunk(&reversed, balance{true, true})
		all.append(readings[0])
	}
	r.forgetLatest()
	return string(all.source)
}

// isNew is true of an added line, and of one with no sign unless it only stands for what is left out.
func isNew(l edit.Line) bool {
	text := trimIndent(l.Text)
	leftOut := (strings.HasPrefix(text, "...") || strings.HasPrefix(text, "…")) && !shapeOf(text).calls && !strings.ContainsAny(text, ";\r")
	return l.Kind == edit.Added || l.Kind == edit.Unmarked && !leftOut
}

// balance says whether the added lines leave as many brackets, and long strings, open as the removed ones did.
// If they do not, what an added line leaves open is not closed out of sight either.
type balance struct{ brackets, quotes bool }

func (b balance) allows(closers string) bool {
	if strings.Contains(closers, `"""`) || strings.Contains(closers, "'''") {
		return b.quotes
	}
	return b.brackets
}

func balanceOf(hunks []edit.Hunk) balance {
	brackets, quotes := 0, 0
	for _, hunk := range hunks {
		for _, l := range hunk.Lines {
			if l.Kind != edit.Added && l.Kind != edit.Removed {
				continue
			}
			scan := scanner{keepsStrays: true}
			scan.scan(strings.ReplaceAll(strings.ReplaceAll(l.Text, `"""`, ""), "'''", ""))
			if opened := len(scan.open) - len(scan.strays); l.Kind == edit.Added {
				brackets += opened
			} else {
				brackets -= opened
			}
			quotes += strings.Count(l.Text, `"""`) + strings.Count(l.Text, "'''")
		}
	}
	return balance{brackets == 0, quotes%2 == 0}
}

// readHunk gives one reading or two. With a fault comes what could be read.
func (r *reader) readHunk(hunk *edit.Hunk, balanced balance) ([]*draft, *fault) {
	readings, fault := r.readSide(hunk, "", balanced)
	if fault != nil && !hunk.IsNumbered() {
		// Models often put a space after the sign.
		if spaced, spacedFault := r.readSide(hunk, " ", balanced); spacedFault == nil {
			return spaced, nil
		}
	}
	return readings, fault
}

// newSide drafts a hunk as it is after the change, with its context hidden.
func newSide(hunk *edit.Hunk, afterSign string) *draft {
	var side draft
	for _, l := range hunk.NewSide() {
		whole := line{l.Text, l.Offset}
		if l.Kind == edit.Added {
			whole = whole.suffix(strings.TrimPrefix(l.Text, afterSign))
		}
		if isNew(l) {
			side.copy(whole)
		} else {
			side.standFor(unseen, unseen, l.Text)
		}
		side.endLine()
	}
	return &side
}

func (r *reader) readSide(hunk *edit.Hunk, afterSign string, balanced balance) ([]*draft, *fault) {
	t := r.derive(newSide(hunk, afterSign))
	if !r.Budget.Spend(limit.Lines, countLines(t.content)) {
		return []*draft{new(draft)}, nil
	}
	lines := splitLines(t.content, t.base)
	mayBeInBrackets := hunk.IsNumbered() && !hunk.AtTop() || !hunk.IsNumbered() && marginOf(lines, false) != ""
	asCode := r.mend(lines, "", balanced, mayBeInBrackets)
	if err := frontend.CheckCoding(t.content); err != nil && (hunk.AtTop() || !hunk.IsNumbered()) && r.atlas.isSeen(t.base+syntaxError(err).Offset) {
		return []*draft{&asCode.draft}, &fault{message: syntaxError(err).Message, offset: t.base + syntaxError(err).Offset}
	}
	candidates := []*mended{asCode}
	for _, quote := range [...]string{`"""`, "'''"} {
		if !hunk.AtTop() && strings.Contains(t.content, quote) {
			candidates = append(candidates, r.mend(lines, quote, balanced, true))
		}
	}
	candidates = slices.DeleteFunc(candidates, func(m *mended) bool { return m.fault != nil })
	if len(candidates) == 0 {
		if !hunk.AtTop() && r.isAllInString(lines, asCode.doubts > 0 || rewords(hunk)) {
			return []*draft{new(draft)}, nil
		}
		return []*draft{&asCode.draft}, asCode.fault
	}
	slices.SortStableFunc(candidates, func(a, b *mended) int { return a.doubts - b.doubts })
	best := candidates[0]
	if len(candidates) > 1 && candidates[1].doubts < contradiction && (candidates[1].doubts == best.doubts || best.hidesCode) {
		return []*draft{&best.draft, &candidates[1].draft}, nil
	}
	return []*draft{&best.draft}, nil
}

// rewords reports whether a hunk removes prose, which only a string or a comment can have held, and adds more of it.
func rewords(hunk *edit.Hunk) bool {
	removes := false
	for _, l := range hunk.Lines {
		text := strings.TrimSpace(l.Text)
		if text != "" && (!isProse(text) || looksLikeCode(text, nearCode) || shapeOf(text).calls) {
			return false
		}
		removes = removes || l.Kind == edit.Removed && text != ""
	}
	return removes
}

// isAllInString reports whether a hunk lies within a long string: its context is not Python, and nor is what it adds.
func (r *reader) isAllInString(lines []line, contextIsText bool) bool {
	for _, l := range lines {
		text := l.trimmed().text
		if !r.atlas.isSeen(l.offset) {
			contextIsText = contextIsText || !shapeOf(text).couldBePython() || promptLength(text) > 0
		} else if isStatement(text) || isHead(text) || strings.Contains(text, `"""`) || strings.Contains(text, "'''") {
			return false
		}
	}
	return contextIsText
}

// isStatement reports whether a line has the looks of one that imports, defines, assigns or calls.
func isStatement(text string) bool {
	found := shapeOf(text)
	return declares(text) || found.couldBePython() && (found.calls || found.assigns) && promptLength(text) == 0 && continuationLength(text) == 0 &&
		!strings.HasPrefix(text, "==") && !isListItem(text)
}
