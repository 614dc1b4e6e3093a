// Package edit reads the changes that models write (unified diffs, apply_patch envelopes, SEARCH/REPLACE
// blocks, string replacements) into one representation, and applies them in memory. It never writes a file.
package edit

import (
	"fmt"
	"path"
	"strings"
)

// Format is the way in which an edit was written. It decides how a hunk finds its place.
type Format uint8

// The formats.
const (
	None Format = iota
	// Unified hunks come in order, each as near as it can to the line that its header names.
	Unified
	// Envelope is apply_patch: hunks come in order, each at the first place that matches.
	Envelope
	// SearchReplace is one block, at the first place that matches with any indent.
	SearchReplace
	// Exact replaces a string, which need not be whole lines.
	Exact
)

// Kind says on which side of a change a line stands.
type Kind uint8

// The kinds of line.
const (
	Context Kind = iota
	Removed
	Added
	// Unmarked is a line of a hunk that lacks its sign. It is applied as context, but may as well be new.
	Unmarked
)

// Line is a line without its line break and, in a hunk, without its sign.
type Line struct {
	Text string
	// Offset is where Text stands in the text that was read.
	Offset int
	Kind   Kind
}

// Hunk is one run of changed lines, with the lines around them.
type Hunk struct {
	Lines []Line
	// Offset is where the hunk starts in the text that was read.
	Offset int
	// Heading follows the @@. In an envelope it is a line to seek first.
	Heading string

	// numbered says that the header gives old and new, the lines before the hunk on each side.
	numbered bool
	old, new int
	atEnd    bool
}

// Edit is a change to one file.
type Edit struct {
	Format Format
	// Path names the file afterwards, and OldPath before. They are as the text gives them, and may be empty.
	Path, OldPath string
	// Offset is where the edit starts in the text that was read.
	Offset           int
	Creates, Deletes bool
	// Moves says that no file stays at OldPath.
	Moves bool
	// Binary says that the new content is not given as text.
	Binary bool
	// Everywhere makes an Exact edit replace every match.
	Everywhere bool
	// Appends makes an Exact edit put its text at the very end, as a shell's >> does.
	Appends bool
	Hunks   []Hunk
}

// Error says what is wrong with an edit, and where in the text that was read.
type Error struct {
	Message string
	Offset  int
	CutOff  bool
}

func (e *Error) Error() string { return e.Message }

func errorAt(offset int, format string, args ...any) *Error {
	return &Error{Message: fmt.Sprintf(format, args...), Offset: offset}
}

// Replace is the edit that puts after in place of before. An empty before makes a new file.
// The offsets of each side count in its own string.
func Replace(path, before, after string, everywhere bool) Edit {
	var hunk Hunk
	if before != "" {
		hunk.Lines = []Line{{Text: before, Kind: Removed}}
	}
	hunk.Lines = append(hunk.Lines, Line{Text: after, Kind: Added})
	return Edit{Format: Exact, Path: path, OldPath: path, Creates: before == "", Everywhere: everywhere, Hunks: []Hunk{hunk}}
}

// Append is the edit that adds text, which stands at an offset, to the end of a file.
func Append(path, text string, offset int) Edit {
	hunk := Hunk{Lines: []Line{{Text: text, Offset: offset, Kind: Added}}, Offset: offset}
	return Edit{Format: Exact, Path: path, OldPath: path, Offset: offset, Appends: true, Hunks: []Hunk{hunk}}
}

// IsPython reports whether a path names a Python file by its extension.
func IsPython(name string) bool {
	switch strings.ToLower(path.Ext(strings.TrimRight(name, ". "))) {
	case ".py", ".pyi", ".pyw":
		return true
	}
	return false
}

// Lines cuts text as the tools that apply edits do: at LF and CRLF, but not at a lone CR.
func Lines(text string) []Line {
	lines := make([]Line, 0, strings.Count(text, "\n")+1)
	offset := 0
	for whole := range strings.Lines(text) {
		lines = append(lines, Line{Text: withoutBreak(whole), Offset: offset})
		offset += len(whole)
	}
	return lines
}

func withoutBreak(text string) string {
	return strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r")
}

func (l Line) from(n int, kind Kind) Line { return Line{l.Text[n:], l.Offset + n, kind} }

// side gives the lines of a hunk but for those of one kind.
func (h *Hunk) side(without Kind) []Line {
	lines := make([]Line, 0, len(h.Lines))
	for _, l := range h.Lines {
		if l.Kind != without {
			lines = append(lines, l)
		}
	}
	return lines
}

// NewSide gives the lines as they stand after the change.
func (h *Hunk) NewSide() []Line { return h.side(Removed) }

// AtTop reports whether the hunk is known to start on the file's first line.
func (h *Hunk) AtTop() bool { return h.numbered && h.new == 0 }
