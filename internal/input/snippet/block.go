package snippet

import (
	"strings"

	"github.com/astgate/astgate/frontend"
	"github.com/astgate/astgate/internal/policy/limit"
)

// style says what may be done to lines to make them Python.
type style struct {
	// magics admits IPython's syntax, and notebook what only a cell of its own can hold.
	magics, notebook bool
	// barePip admits "pip install" with no sign before it, and interactive says that a prompt runs the code.
	barePip, interactive bool
	// completion admits top-level code after an indented body, and quoted says that prose only leads up to the code.
	completion, quoted bool
	// looseIndent admits an indent of any kind of space, as prose has them.
	looseIndent bool
	// fenceIndent is the indent that belongs to Markdown, and so comes off the lines of a string too.
	fenceIndent int
}

// block is lines made into Python that stands on its own.
type block struct {
	draft
	style
	stretch
	// end is the offset at which its text ends.
	end   int
	fault *fault
	// seal follows a broken block in the program, to keep it from swallowing the next.
	seal string
	// inset is put before each statement under %%timeit.
	inset string
	// indent is the length of the first statement's.
	indent int
	// commands holds the lines of each shell command that its magics run.
	commands [][]line
	writes   []write
	// foreign is the cell below a magic that names its language.
	foreign  []line
	language string
	// allowsInstalls is [Options.AllowsInstalls].
	allowsInstalls bool
	budget         *limit.Budget
	// verbatim says that it is a whole text as it stands.
	magic, verbatim bool
}

// write is a file that a magic writes.
type write struct {
	line
	magic, path string
}

func (b *block) isFragment() bool {
	return b.quoted || b.indent > b.fenceIndent && !b.looseIndent && !b.interactive
}

// compose takes off the first statement's indent, rewrites magics, and checks that the rest parses.
func (r *reader) compose(lines []line, how style) *block {
	b := &block{style: how, allowsInstalls: r.AllowsInstalls, budget: r.Budget}
	if lines = trimBlank(lines); len(lines) == 0 {
		return b
	}
	b.end = lines[len(lines)-1].end()
	size := len(lines)
	for _, l := range lines {
		size += len(l.text)
	}
	b.source = make([]byte, 0, size)
	b.stretch = stretch{first: lines[0].offset, last: lines[len(lines)-1].offset}
	var scan scanner
	b.write(lines, &scan)
	source := string(b.source)
	if err := frontend.CheckCoding(source); err != nil {
		b.fail(b.faultOf(err))
	}
	if _, err := r.parse(source); err != nil {
		b.fail(b.faultOf(err))
		b.seal = scan.closers() + "\n"
	}
	if b.fault != nil {
		b.seal += "pass\n"
	}
	return b
}

func (b *block) write(lines []line, scan *scanner) {
	margin := marginOf(lines, b.looseIndent)
	b.indent = len(margin)
	for i := 0; i < len(lines); i++ {
		l := lines[i]
		shared := sharedPrefix(l.text, margin)
		starts := scan.atStatement() && !l.blank() && !l.comment()
		switch {
		case scan.inString():
			shared = min(shared, b.fenceIndent)
		case shared == len(margin):
		case starts && b.completion && l.indent() == "" && margin != " ":
			margin, shared = "", 0
		case starts:
			b.fail(&fault{message: "this line is indented less than the first, or with other characters", offset: l.trimmed().offset})
			margin = l.indent()
			shared = len(margin)
		default:
			shared = len(l.indent())
		}
		l = l.from(wholeCharacters(l.text, shared))
		if starts && b.inset != "" {
			b.substitute(l, b.inset)
		}
		if starts && b.magics {
			var used int
			l, used = b.rewriteMagic(l, lines[i+1:], i == 0)
			i += used
		}
		b.checkComment(l.from(scan.scan(l.text).code))
		b.copy(l)
		b.endLine()
	}
}

// marginOf gives the indent of the first statement, or else of the first line.
func marginOf(lines []line, loose bool) string {
	for _, l := range lines {
		switch {
		case l.blank() || l.comment():
		case loose:
			return l.indent()
		default:
			return l.text[:len(l.text)-len(trimIndent(l.text))]
		}
	}
	if len(lines) == 0 {
		return ""
	}
	return lines[0].indent()
}

// wholeCharacters moves a cut back to the start of a character.
func wholeCharacters(text string, n int) int {
	for n > 0 && n < len(text) && text[n]&0xC0 == 0x80 {
		n--
	}
	return n
}

// otherLineBreaks end a line for str.splitlines and many editors, but not for Python.
const otherLineBreaks = "\v\f\x1c\x1d\x1e\u0085\u2028\u2029"

// checkComment refuses a comment that a tool which extracts code line by line would turn into code.
func (b *block) checkComment(comment line) {
	if at := strings.IndexAny(comment.text, otherLineBreaks); at >= 0 && !comment.from(at).blank() {
		b.fail(&fault{message: "a comment holds a character that some tools take for a line break, making code of the rest", offset: comment.offset + at})
	}
}

// fail keeps the fault that comes first in the text.
func (b *block) fail(f *fault) {
	if b.fault == nil || f.offset < b.fault.offset {
		b.fault = f
	}
}

// parses is true also for a block that is past a limit, as in [reader.weighSource].
func (b *block) parses() bool { return b.fault == nil || namesLimit(b.fault.message) }
