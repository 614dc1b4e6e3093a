package snippet

import (
	"cmp"
	"math"
	"slices"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/input/edit"
	"github.com/astgate/astgate/internal/input/shell"
	"github.com/astgate/astgate/internal/policy/limit"
)

// fault is an Error whose place is still an offset.
type fault struct {
	message string
	offset  int
	cutOff  bool
}

func (d *draft) faultOf(err error) *fault {
	syntax := syntaxError(err)
	return &fault{message: syntax.Message, offset: origin(d.pieces, syntax.Offset, false), cutOff: syntax.CutOff}
}

// gathered is what has been kept so far. Its lists only grow, so a copy of it is a checkpoint to go back to.
type gathered struct {
	// draft joins all the blocks, and segments says whose each is.
	draft
	segments []segment
	// main is the unit of the blocks that have no name.
	main Unit
	// inline is the Python that shell commands run, which shares no names with the blocks.
	inline  []inline
	scripts []script
	// edits change files that are or may hold Python. otherEdits says that some are not Python, and lastPath names the latest.
	edits      []pendingEdit
	otherEdits bool
	lastPath   string
	// fragments are the blocks that take their names from around them.
	fragments []stretch
	taken     []stretch
	fault     *fault
	form      string
}

type inline struct {
	*block
	unit Unit
}

// reader gathers the code of one text.
type reader struct {
	Options
	gathered
	atlas *atlas
	cells []Cell
	// text is the one that is being read, and last the one with which the user's text ends.
	text, last text
	// unit is where a block goes if it has no name, or nil for main.
	unit *Unit
	// lookAhead is how many more bytes may be looked at; see spend.
	lookAhead int
	depth     int
	// thinkingEnds is the offset of a </think> that nothing opened, while that lies ahead.
	thinkingEnds int
	forgiven     *fault
	// latest is the last source that parsed. A block is checked, then weighed, and is often the whole program.
	latest *pyast.File
	// changes is [Snippet.Changes].
	changes map[string]*string
	// isEdited says of each Python file that the text has edited or given whole which of those it did last.
	isEdited map[string]bool
	disk     projectFiles
	// step rises at each shell text, and after each piece of code that one holds.
	step int
	// patchFolder is where the command stands whose patch is being read.
	patchFolder string
	// changing is set while a file that is not Python is read as this edit leaves it.
	changing *edit.Edit
	// hasFence says that the text has a fence or a diff, and so that code outside them is the exception.
	hasFence bool
	// countedText is the base of the last text whose lines were drawn from the budget, plus one.
	countedText int
}

const lookAheadPerByte = 32

func newReader(options Options, cells ...Cell) *reader {
	const spare = 1 << 20
	r := &reader{Options: options, atlas: &atlas{}, cells: cells, isEdited: map[string]bool{}, lookAhead: spare}
	if len(r.Project) > 0 {
		r.disk = projectFiles{map[string]string{}, map[string]string{}, map[string]onDisk{}}
	}
	r.form = formProse
	for _, cell := range cells {
		r.last = r.atlas.add(text{content: cell.Text, number: cell.Number})
		r.lookAhead += lookAheadPerByte * len(cell.Text)
	}
	r.text = r.atlas.texts[0]
	return r
}

// derive adds a draft to the atlas as a text of its own. It is empty once the budget is spent.
func (r *reader) derive(d *draft) text {
	const bytesPerToken = 4
	fits := r.atlas.texts[len(r.atlas.texts)-1].end()+len(d.source) < math.MaxInt32
	if !fits {
		r.fail(&fault{message: "the text holds too much code within other text; split it", offset: unseen})
	}
	if !fits || !r.Budget.Spend(limit.Tokens, len(d.source)/bytesPerToken) || len(d.pieces) == 0 {
		d = &draft{pieces: []piece{{from: unseen, to: unseen, made: true}}}
	}
	return r.atlas.add(text{content: string(d.source), pieces: d.pieces})
}

// within reads another text, whose blocks go to unit if that is not nil.
func (r *reader) within(t text, unit *Unit, read func()) {
	outer, outerUnit, form, thinkingEnds := r.text, r.unit, r.form, r.thinkingEnds
	if r.text, r.unit = t, unit; thinkingEnds > 0 {
		r.thinkingEnds = math.MaxInt32
	}
	if r.depth++; r.depth > maxDepth {
		r.giveUp(line{offset: t.base})
	} else {
		read()
	}
	r.depth--
	if r.text, r.unit, r.form = outer, outerUnit, form; r.lookAhead >= 0 {
		r.thinkingEnds = thinkingEnds
	}
}

// lines cuts up the text in hand. It gives none past the budget.
func (r *reader) lines() []line {
	if r.countedText <= r.text.base {
		r.countedText = r.text.base + 1
		r.Budget.Spend(limit.Lines, countLines(r.text.content))
	}
	if r.Budget.Exceeded(limit.Lines) {
		return nil
	}
	return splitLines(r.text.content, r.text.base)
}

// spend charges for looking at a line, and reports whether reading may go on. Ordinary text has
// each line looked at a few times; the bound keeps the work linear on text made to defeat that.
func (r *reader) spend(l line) bool {
	const perLine = 4
	if r.lookAhead -= len(l.text) + perLine; r.lookAhead < 0 {
		r.giveUp(l)
	}
	return r.lookAhead >= 0 && r.Budget.Err() == nil
}

func (r *reader) giveUp(l line) {
	r.lookAhead, r.thinkingEnds = -1, 0
	r.fail(&fault{message: "too many nested or unclosed brackets, quotes and markers to tell code from prose", offset: l.offset})
}

func (r *reader) fail(f *fault) {
	if r.changing != nil && !r.atlas.isSeen(f.offset) {
		f.offset = r.changing.Offset
	}
	if r.isThought(f) {
		if r.forgiven == nil {
			r.forgiven = f
		}
	} else if r.fault == nil {
		r.fault = f
	}
}

func (r *reader) isThought(f *fault) bool { return r.thinkingEnds > 0 && f.offset < r.thinkingEnds }

// keep adds a block that has no name of its own.
func (r *reader) keep(b *block) { r.keepIn(cmp.Or(r.unit, &r.main), b) }

func (r *reader) keepIn(unit *Unit, b *block) {
	if b.file = unit.Name; !r.admit(b) {
		return
	}
	unit.Edited = unit.Edited || r.changing != nil && unit != &r.main
	if b.isFragment() {
		r.fragments = append(r.fragments, stretch{first: b.first, last: b.end})
		unit.Fragment = unit.Fragment || unit.Name != ""
	}
	if unit.Name != "" && !unit.Fragment {
		r.isEdited[r.fileKey(unit.Name)] = false
	}
	unit.Interactive = unit.Interactive || b.magic || b.interactive
	if len(r.source) > 0 && r.source[len(r.source)-1] != '\n' {
		r.endLine()
	}
	if n := len(r.segments); n == 0 || r.segments[n-1].unit != unit {
		r.segments = append(r.segments, segment{len(r.source), unit})
	}
	r.append(&b.draft)
	r.source = append(r.source, b.seal...)
}

// admit takes note of a block's fault, lines and commands, and reports whether it has code to keep.
func (r *reader) admit(b *block) bool {
	if r.isContext(b.first, max(b.last, b.end)) && !b.interactive {
		return false
	}
	if b.fault != nil {
		if !b.verbatim {
			b.fault.cutOff = b.fault.cutOff && r.nearEnd(b.end) || b.end == r.last.end() && r.form != formNotebook && r.stopsMidLine(b)
		}
		if r.fail(b.fault); r.isThought(b.fault) {
			return false
		}
	}
	r.sideEffects(b)
	if r.changing != nil {
		// Only its added lines have places.
		for _, l := range splitLines(string(b.source), 0) {
			at := origin(b.pieces, l.offset, false)
			r.taken = append(r.taken, stretch{first: at, last: at, file: b.file})
		}
	} else if len(b.source) > 0 {
		r.taken = append(r.taken, b.stretch)
	}
	return len(b.source) > 0
}

// isContext reports whether a change to a file that is not Python adds nothing between two offsets.
func (r *reader) isContext(from, to int) bool {
	if r.changing == nil {
		return false
	}
	for at := from; at <= to && r.spend(line{offset: r.changing.Offset}); at++ {
		if r.atlas.isSeen(at) {
			return false
		}
	}
	return true
}

// sideEffects reads what a block's magics hold besides Python.
func (r *reader) sideEffects(b *block) {
	for _, command := range b.commands {
		r.magicCommand(command)
	}
	for _, w := range b.writes {
		effect := shell.Effect{Span: shell.Span{End: len(w.text)}, Kind: "write", Command: w.magic, Target: w.path}
		r.scripts = append(r.scripts, script{Script: &shell.Script{Effects: []shell.Effect{effect}}, base: w.offset})
	}
	if len(b.foreign) > 0 {
		r.within(r.text, r.unit, func() { r.tagged(b.foreign, fence{tag: b.language}, true) })
	}
}

// nearEnd reports whether no more than a closing fence follows offset. Only then can code have been cut off.
func (r *reader) nearEnd(offset int) bool {
	if offset < r.last.base || offset > r.last.end() {
		return false
	}
	for _, c := range r.last.content[offset-r.last.base:] {
		if c != '`' && c != '~' && !isInvisible(c) {
			return false
		}
	}
	return true
}

// stopsMidLine reports whether the last line could still have gone on, had a line break not been put after it.
func (r *reader) stopsMidLine(b *block) bool {
	_, err := r.parse(string(b.source[:len(b.source)-1]))
	return err != nil && syntaxError(err).CutOff
}

// parse gives a file that holds until the next call.
func (r *reader) parse(source string) (*pyast.File, error) {
	if r.latest == nil || r.latest.Source != source {
		r.forgetLatest()
		file, err := r.Budget.ParseStrict(source)
		if err != nil {
			r.Budget.Release(file)
			return nil, err
		}
		r.latest = file
	}
	return r.latest, nil
}

func (r *reader) parses(source string) bool {
	_, err := r.parse(source)
	return err == nil
}

func (r *reader) forgetLatest() {
	r.Budget.Release(r.latest)
	r.latest = nil
}

// finish parses the programs.
func (r *reader) finish() *Snippet {
	r.thinkingEnds = 0
	s := &Snippet{Form: r.form, Cells: r.cells}
	edited := r.editedPrograms()
	r.atlas.fragments, r.atlas.blocks = inOrder(r.fragments), inOrder(r.taken)
	s.Programs, s.Joined = r.programs()
	s.Programs, s.Changes = append(s.Programs, edited...), r.changes
	for _, b := range r.inline {
		if r.Budget.Err() == nil {
			s.Programs = append(s.Programs, r.build(&b.draft, b.unit))
		}
	}
	r.forgetLatest()
	s.Shell, s.Lines = r.mergeScripts(), r.atlas.linesOf(r.taken)
	if f := r.fault; f != nil {
		at, _ := r.atlas.locate(f.offset, f.offset)
		s.Err = &Error{Message: explain(f.message, f.cutOff), Cell: at.Cell, Line: at.Line, Column: at.Column, CutOff: f.cutOff}
	} else if r.Input != inputShell && !slices.ContainsFunc(s.Programs, (*Program).hasCode) {
		if s.Err = (&Error{Message: noPython}); r.otherEdits {
			s.Err.Message += ": its changes are all to other kinds of file"
		}
	}
	return s
}

func (p *Program) hasCode() bool { return len(p.File.Module.Body) > 0 || p.isEdit }
