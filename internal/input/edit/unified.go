package edit

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/astgate/astgate/internal/base/utftext"
)

const noFile = "/dev/null"

// startsFile reports whether line i is the first of a file's header.
func (r *reader) startsFile(i int) bool {
	text, next := r.text(i), r.text(i+1)
	switch {
	case strings.HasPrefix(text, "diff --git "), strings.HasPrefix(text, "diff --cc "), strings.HasPrefix(text, "diff --combined "):
		return true
	case strings.HasPrefix(text, "--- "):
		return strings.HasPrefix(next, "+++ ")
	}
	return strings.HasPrefix(text, "+++ b/") && isHunkHeader(next)
}

// unified reads one file's header and hunks. Either may be missing.
func (r *reader) unified() {
	e := Edit{Format: Unified, Path: r.Path, OldPath: r.Path, Offset: r.line(0).Offset}
	if r.startsFile(0) {
		r.fileHeader(&e)
	}
	for first := true; !r.done() && !r.startsFile(r.at); first = false {
		next := r.at
		for next < len(r.lines) && r.text(next) == "" {
			next++
		}
		if isHunkHeader(r.text(next)) {
			r.at = next
		} else if !first || !r.Enclosed && !hasSign(r.text(r.at)) {
			break
		}
		if hunk := r.hunk(); len(hunk.Lines) > 0 {
			e.Hunks = append(e.Hunks, hunk)
		}
	}
	r.edits = append(r.edits, e)
}

func (r *reader) fileHeader(e *Edit) {
	if names, ok := strings.CutPrefix(r.text(0), "diff --"); ok {
		_, names, _ = strings.Cut(names, " ")
		e.OldPath, e.Path = withoutPrefixes(splitNames(names))
		r.at++
		for !r.done() && r.gitHeader(e) {
			r.at++
		}
	}
	before := ""
	if name, ok := strings.CutPrefix(r.text(r.at), "--- "); ok && strings.HasPrefix(r.text(r.at+1), "+++ ") {
		before = fileName(name)
		r.at++
	}
	if name, ok := strings.CutPrefix(r.text(r.at), "+++ "); ok {
		after := fileName(name)
		r.at++
		e.Creates, e.Deletes = e.Creates || before == noFile, after == noFile
		e.OldPath, e.Path = withoutPrefixes(before, after)
	}
}

// gitHeader reads one of the lines that git puts between a file's name and its hunks.
func (r *reader) gitHeader(e *Edit) bool {
	text := r.text(r.at)
	word, rest, _ := strings.Cut(text, " ")
	switch word {
	case "index", "old", "mode", "similarity", "dissimilarity":
	case "new":
		e.Creates = e.Creates || strings.HasPrefix(rest, "file")
	case "deleted":
		e.Deletes = true
	case "rename", "copy":
		if name, ok := strings.CutPrefix(rest, "from "); ok {
			e.OldPath, e.Moves = fileName(name), word == "rename"
		} else {
			e.Path = fileName(strings.TrimPrefix(rest, "to "))
		}
	case "Binary":
		e.Binary = true
	case "GIT":
		// The lines that follow are base 85, which has no space.
		e.Binary = true
		for next := r.text(r.at + 1); r.at+1 < len(r.lines) && isBinaryData(next); next = r.text(r.at + 1) {
			r.at++
		}
	default:
		return false
	}
	return true
}

func isBinaryData(text string) bool {
	const group = 5
	return text == "" || strings.HasPrefix(text, "literal ") || strings.HasPrefix(text, "delta ") ||
		len(text)%group == 1 && !strings.ContainsAny(text, ` "'.,`)
}

// splitNames cuts "a/x b/x". The names may hold spaces, and unless the file moves they are equally long.
func splitNames(names string) (before, after string) {
	middle := len(names) / 2
	if middle == len(names) || names[middle] != ' ' {
		middle = max(strings.LastIndex(names, " b/"), strings.LastIndex(names, ` "b/`))
	}
	if middle < 0 {
		return fileName(names), fileName(names)
	}
	return fileName(names[:middle]), fileName(names[middle+1:])
}

// fileName drops git's quotes, or the date or remark that follows a name.
func fileName(text string) string {
	text = strings.TrimSpace(text)
	if quoted, err := strconv.QuotedPrefix(text); err == nil {
		if name, err := strconv.Unquote(quoted); err == nil {
			return name
		}
	}
	name, _, _ := strings.Cut(text, "\t")
	if first, _, _ := strings.Cut(name, " "); IsPython(first) || first == noFile {
		return first
	}
	return name
}

// withoutPrefixes drops the folders that only tell the sides apart: a/ and b/, or old/ and new/.
func withoutPrefixes(before, after string) (string, string) {
	oldFolder, oldRest, _ := strings.Cut(before, "/")
	newFolder, newRest, _ := strings.Cut(after, "/")
	if oldRest != "" && oldRest == newRest && oldFolder != newFolder {
		return oldRest, newRest
	}
	bare := func(name string) string {
		if strings.HasPrefix(name, "a/") || strings.HasPrefix(name, "b/") {
			return name[len("a/"):]
		}
		return strings.TrimPrefix(name, noFile)
	}
	before, after = bare(before), bare(after)
	return cmp.Or(before, after), cmp.Or(after, before)
}

func isHunkHeader(text string) bool {
	rest := strings.TrimLeft(text, "@")
	return len(text)-len(rest) >= len("@@") && (rest == "" || rest[0] == ' ' || rest[0] == '-')
}

func hasSign(text string) bool { return text != "" && strings.IndexByte(" +-", text[0]) >= 0 }

// span is one side of a hunk's header: the lines before the hunk, and in it.
type span struct{ before, count int }

func parseSpan(field string, sign string) (span, bool) {
	field, hasSign := strings.CutPrefix(field, sign)
	start, count, hasCount := strings.Cut(field, ",")
	if !hasCount {
		count = "1"
	}
	first, err := strconv.ParseUint(start, 10, 30)
	n, countErr := strconv.ParseUint(count, 10, 30)
	if n > 0 && first > 0 {
		first--
	}
	return span{int(first), int(n)}, hasSign && err == nil && countErr == nil
}

// hunk reads a hunk. Its counts are believed only if the lines bear them out, as models seldom get them right.
func (r *reader) hunk() Hunk {
	hunk := Hunk{Offset: r.line(r.at).Offset}
	signs, end := 1, r.at
	if header := r.text(r.at); isHunkHeader(header) {
		rest := strings.TrimLeft(header, "@")
		marks := header[:len(header)-len(rest)]
		ranges, heading, _ := strings.Cut(rest, marks)
		hunk.Heading, signs = strings.TrimSpace(heading), len(marks)-1
		r.at++
		end = r.at
		if fields := strings.Fields(ranges); len(fields) >= 2 {
			before, oldOK := parseSpan(fields[0], "-")
			after, newOK := parseSpan(fields[len(fields)-1], "+")
			if hunk.numbered = oldOK && newOK; hunk.numbered {
				hunk.old, hunk.new = before.before, after.before
				end = r.countedEnd(before.count, after.count)
			}
		}
	}
	end = r.looseEnd(end, end > r.at)
	start := r.at
	for ; r.at < end; r.at++ {
		if l := r.line(r.at); !isNewlineNote(l.Text) {
			hunk.Lines = append(hunk.Lines, signed(l, signs))
		}
	}
	if !slices.ContainsFunc(hunk.Lines, func(l Line) bool { return l.Kind == Added || l.Kind == Removed }) {
		// With no change marked, as in a diff of words, any line may be the change.
		hunk.Lines = hunk.Lines[:0]
		for i := start; i < end; i++ {
			hunk.Lines = append(hunk.Lines, r.line(i).from(0, Unmarked))
		}
	}
	if hunk.AtTop() {
		hunk.dropMark(Added)
		hunk.dropMark(Removed)
	}
	return hunk
}

// dropMark takes a byte order mark, which git shows as text, off the first line of the side that lacks a kind of line.
func (h *Hunk) dropMark(without Kind) {
	if i := slices.IndexFunc(h.Lines, func(l Line) bool { return l.Kind != without }); i >= 0 && strings.HasPrefix(h.Lines[i].Text, utftext.Mark) {
		h.Lines[i] = h.Lines[i].from(len(utftext.Mark), h.Lines[i].Kind)
	}
}

func isNewlineNote(text string) bool { return strings.HasPrefix(text, `\ `) }

// countedEnd gives the line after a hunk whose counts are right, and otherwise its first.
func (r *reader) countedEnd(before, after int) int {
	for i := r.at; i < len(r.lines); i++ {
		switch text := r.text(i); {
		case isNewlineNote(text):
		case text == "" || text[0] == ' ':
			before, after = before-1, after-1
		case text[0] == '-':
			before--
		case text[0] == '+':
			after--
		default:
			return r.at
		}
		if before == 0 && after == 0 {
			return i + 1
		}
		if before < 0 || after < 0 {
			break
		}
	}
	return r.at
}

// looseEnd goes on from line i for as long as the lines look like those of a hunk.
func (r *reader) looseEnd(i int, counted bool) int {
	const mailSignature = "-- "
	end := i
	for ; i < len(r.lines); i++ {
		text := r.text(i)
		afterGap := i > end && !r.Enclosed
		switch {
		case text == "":
			continue
		case r.startsFile(i), isHunkHeader(text), isEnvelopeMark(text), text == mailSignature, startsNextDiff(text),
			afterGap && (counted || isListItem(text)):
			return end
		case hasSign(text), isNewlineNote(text), r.Enclosed:
		case afterGap || strings.HasPrefix(text, "```") || !r.signFollows(i):
			return end
		}
		end, counted = i+1, counted && isNewlineNote(text)
	}
	return end
}

// startsNextDiff recognises what diff and version control print between files.
func startsNextDiff(text string) bool {
	return slices.ContainsFunc([]string{"diff -", "Index: ", "Only in ", "Binary files "}, func(start string) bool { return strings.HasPrefix(text, start) })
}

func isListItem(text string) bool {
	return strings.HasPrefix(text, "- ") && !strings.HasPrefix(text, "-  ") || strings.TrimRight(text, " ") == "---"
}

// signFollows reports whether a changed line comes after line i in the same paragraph.
func (r *reader) signFollows(i int) bool {
	for ; r.markedAt <= i && i < len(r.lines) && r.text(i) != "" && !r.startsFile(i) && !isHunkHeader(r.text(i)); i++ {
		if text := r.text(i); text[0] == '+' || text[0] == '-' && !isListItem(text) {
			r.markedAt = i
			return true
		}
	}
	return r.markedAt > i
}
