// Package snippet finds the Python in whatever people paste (a program, a chat reply, a transcript,
// a notebook, a diff, a tool call) and maps positions in that code back to the text as it was given.
//
// Text that parses is Python. Any other is cut into blocks, each of which must parse alone. They make
// one program for each file, edit or command, and one for the rest. The text's author is not trusted,
// so doubt is settled one way: what parses and does something is taken as code, and what looks like
// code and does not parse is an error.
package snippet

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/astgate/astgate/frontend"
	"github.com/astgate/astgate/internal/base/bytescan"
	"github.com/astgate/astgate/internal/input/shell"
	"github.com/astgate/astgate/internal/policy/limit"
)

// The forms, as docs/inputs.md names them.
const (
	formPython     = "python"
	formFragment   = "fragment"
	formIPython    = "ipython"
	formMarkdown   = "markdown"
	formProse      = "prose"
	formTranscript = "transcript"
	formNotebook   = "notebook"
	formDiff       = "diff"
	formShell      = "shell"
	formJSON       = "json"
)

const noPython = "no Python found in the text"

const inputShell = "shell"

// Options say how to read a text.
type Options struct {
	// Input is auto (or empty), python, markdown, notebook, or shell for one command.
	Input string
	// Path is looked at for its extension only.
	Path string
	// Pasted says that a text with a .py Path may still be in any other form.
	Pasted bool
	// Raw says that the text is the bytes of a file, yet to be decoded.
	Raw bool
	// AllowsInstalls says that a magic which only installs packages by name is no call of system.
	AllowsInstalls bool
	// Provided are names that the policy knows, and that code may call though it does not bind them.
	Provided []string
	// Project lists the folders under which the file that an edit names may be read, if it is within MaxSize.
	Project []string
	MaxSize int
	// Budget is what reading draws on. Nil means one of its own.
	Budget *limit.Budget
	// Room, if set, is made to hold the project's files that edits change. The caller leaves it once they are checked.
	Room *limit.Room
}

// Snippet is the code that was found in a text.
type Snippet struct {
	Form string
	// Programs has one for the blocks with no name, and one for each file, edit and command that holds Python.
	Programs []*Program
	// Joined is all the blocks as one program. It is nil unless they make several of Programs.
	Joined *Program
	// Shell is nil if there is no shell text.
	Shell *Shell
	// Changes holds, by location, the text that edits give to files of the project, and nil for those that they remove.
	Changes map[string]*string
	// Err is the first thing that could not be read.
	Err *Error
	// Cells is the decoded text that places refer to: one Cell numbered 0, a notebook's code cells or a record's parts.
	Cells []Cell
	// Lines are the lines that were taken as code.
	Lines []Lines
}

// Cell is a notebook's code cell, numbered from 1 among all its cells, or the whole of another text.
type Cell struct {
	Number int
	Text   string
}

// Lines is a range of a cell's lines, both ends included.
type Lines struct {
	Cell, First, Last int
	// File is the name that the text gives to them, or "".
	File string
	// InFile is the number that line First has in an edited file, or 0 if that is not known.
	InFile int
}

// Place is a position in a cell. Lines and columns count from 1, columns in code points.
type Place struct{ Cell, Line, Column int }

// Compare orders places as the text does.
func (p Place) Compare(other Place) int {
	return cmp.Or(p.Cell-other.Cell, p.Line-other.Line, p.Column-other.Column)
}

// Error says what could not be read. Line is 0 where no one place is at fault.
type Error struct {
	Message            string
	Cell, Line, Column int
	CutOff             bool
}

// Read finds the code in text. It never returns nil.
func Read(text string, options Options) *Snippet {
	options.MaxSize = cmp.Or(options.MaxSize, limit.DefaultSize)
	if options.Budget == nil {
		options.Budget = limit.NewBudget(len(text), options.MaxSize)
	}
	extension := strings.ToLower(path.Ext(options.Path))
	isProgram := listed(extension, " .py .pyi .pyw ")
	decoded, undecodable := decode(text, options)
	var s *Snippet
	switch {
	case options.Input == "python":
		s = readPython(decoded, options)
	case options.Input == "markdown":
		s = readWith(decoded, options, (*reader).markdown)
	case options.Input == inputShell:
		s = readWith(decoded, options, (*reader).shellCommand)
	case options.Input == "notebook" || extension == ".ipynb":
		s = readNotebook(decoded, options)
	case isProgram && options.Pasted:
		s = readPasted(decoded, options)
	case isProgram:
		s = readProgram(decoded, options)
	default:
		s = readAny(decoded, options, true)
	}
	s.blameDecoding(decoded, undecodable)
	if err := options.Budget.Err(); err != nil {
		s.Err = &Error{Message: err.Error()}
	}
	return s
}

func readWith(text string, options Options, read func(*reader)) *Snippet {
	r := newReader(options, Cell{Text: text})
	read(r)
	return r.finish()
}

// readPython accepts what CPython does, and nothing else.
func readPython(source string, options Options) *Snippet {
	file, err := options.Budget.Parse(source)
	program := &Program{File: file, atlas: &atlas{texts: []text{{content: source}}}}
	s := &Snippet{Form: formPython, Programs: []*Program{program}, Cells: []Cell{{Text: source}}}
	if count := countLines(source); count > 0 {
		s.Lines = []Lines{{First: 1, Last: count}}
	}
	if err != nil {
		s.Err = asError(err)
	}
	return s
}

// readProgram reads a .py file, which may be indented or fenced as a whole but holds no prose.
func readProgram(text string, options Options) *Snippet {
	s := readPython(text, options)
	if s.Err == nil && !mayBeNotebook(s.Programs[0].File) || options.Budget.Err() != nil {
		return s
	}
	r := newReader(options, s.Cells...)
	if s.Err == nil {
		r.latest, r.form = s.Programs[0].File, formPython
		r.keep(r.pythonFile())
		if s = r.finish(); s.Err != nil && s.Err.Message == noPython {
			s.Err = nil
		}
		return s
	}
	lines := trimBlank(r.lines())
	if body, indent, ok := unfence(lines); ok {
		r.form = formMarkdown
		r.keep(r.compose(body, style{fenceIndent: indent}))
	} else if marginOf(lines, false) != "" {
		r.form = formFragment
		r.keep(r.compose(lines, style{}))
	} else {
		if startsWithProse(text) && strings.Contains(text, "```") {
			s.Err.Message += "; a .py file is read as one program, so for a reply pass --input markdown"
		}
		return s
	}
	options.Budget.Release(s.Programs[0].File)
	return r.finish()
}

// readPasted reads text that is meant for a .py file: any form will do, and so will a program that does nothing.
func readPasted(text string, options Options) *Snippet {
	s := readAny(text, options, true)
	if len(s.Programs) == 0 && s.Form != formJSON {
		if program := readPython(text, options); program.Err == nil {
			return program
		}
	}
	return s
}

// readAny tries JSON, then Python, then the forms that hold Python among other things.
func readAny(text string, options Options, unwrap bool) *Snippet {
	if s := readJSON(text, options, unwrap); s != nil {
		return s
	}
	s := readWith(text, options, (*reader).anyText)
	if len(s.Programs) == 0 || s.Form == formProse && s.Programs[0].Inline {
		explainBrokenJSON(s)
	}
	return s
}

func (r *reader) shellCommand() {
	r.form = formShell
	r.commands(r.text, "", shell.Read)
}

// markdown trusts that a fence is a fence, even in text that would parse as Python.
func (r *reader) markdown() {
	if strings.Contains(r.text.content, "```") || strings.Contains(r.text.content, "~~~") {
		r.reply()
	} else {
		r.anyText()
	}
}

// anyText reads text that is not JSON.
func (r *reader) anyText() {
	file, err := r.parse(r.text.content)
	prompted := err == nil && startsWithPrompt(file)
	if err == nil && !prompted {
		mayCall := len(file.Module.Body) == 1 && startsCallAfter("[", file.Text(file.Module.Body[0])) || strings.Contains(r.text.content, actionLabel)
		switch heft, mayHoldCells := weigh(file), mayBeNotebook(file); {
		case heft <= inert && strings.Contains(r.text.content, "{") && mayBeCall(r.text.content) && r.tryCalls():
		case heft != wording || mayHoldCells && isCommentedNotebook(r.lines()):
			r.form = formPython
			if r.keep(r.asNotebook(r.verbatim(nil))); mayCall && r.Budget.Err() == nil {
				r.pythonicCalls(r.lines())
			}
		}
		return
	}
	// Most replies show what they are at once, and are spared another attempt at a program.
	isReply := startsWithProse(r.text.content) && err != nil
	if r.Budget.Err() != nil {
		r.form = formPython
		r.keep(r.verbatim(err))
		return
	} else if isReply && r.tryReply() {
		return
	}
	whole := r.compose(r.lines(), style{magics: true, completion: true})
	switch {
	case !isReply && (whole.fault != nil || r.weighBlock(whole) == wording || prompted) && r.tryReply():
	case whole.magic:
		r.form = formIPython
		r.keep(whole)
	case whole.indent > 0:
		r.form = formFragment
		r.keep(whole)
	default:
		r.form = formPython
		r.keep(r.verbatim(err))
	}
}

// tryCalls reads text that parses and does nothing as a reply, if that finds tool calls in it.
func (r *reader) tryCalls() bool {
	checkpoint := r.gathered
	r.reply()
	isCalled := func(s segment) bool { return s.unit != cmp.Or(r.unit, &r.main) }
	if slices.ContainsFunc(r.segments[len(checkpoint.segments):], isCalled) || len(r.edits) > len(checkpoint.edits) || r.fault != checkpoint.fault {
		return true
	}
	r.gathered = checkpoint
	return false
}

// verbatim makes a block of the text in hand as it stands, with the error that parsing it gave.
func (r *reader) verbatim(err error) *block {
	source := r.text.content
	last := r.text.end() - 1
	if strings.HasSuffix(source, "\r\n") {
		last--
	}
	b := &block{verbatim: true, stretch: stretch{first: r.text.base, last: last}}
	if b.copy(line{source, r.text.base}); err != nil {
		b.fault = b.faultOf(err)
	}
	return b
}

// tryReply declines text with code but no prose or markup: that is one program, sound or broken.
func (r *reader) tryReply() bool {
	checkpoint := r.gathered
	if r.reply().onlyCode() {
		r.gathered = checkpoint
		return false
	}
	return true
}

func startsWithProse(text string) bool {
	const enough = 200
	start := strings.TrimLeft(text[:min(len(text), enough)], jsonSpace)
	start = start[:bytescan.LineEnd(start, 0)]
	found := shapeOf(start)
	return found.fence || found.gaps > 0 && magicStart(start, false) < 0
}

func refusal(form, text, message string) *Snippet {
	return &Snippet{Form: form, Cells: []Cell{{Text: text}}, Err: &Error{Message: message}}
}

func syntaxError(err error) *frontend.Error {
	if syntax, ok := errors.AsType[*frontend.Error](err); ok {
		return syntax
	}
	return &frontend.Error{Message: err.Error()}
}

func asError(err error) *Error {
	syntax := syntaxError(err)
	return &Error{Message: explain(syntax.Message, syntax.CutOff), Line: syntax.Line, Column: syntax.Column, CutOff: syntax.CutOff}
}

func explain(message string, cutOff bool) string {
	if cutOff && !strings.Contains(message, "looks cut off") {
		return message + "; the text looks cut off"
	}
	return message
}
