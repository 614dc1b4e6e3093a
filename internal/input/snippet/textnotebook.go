package snippet

import (
	"slices"
	"strings"

	"github.com/astgate/astgate/frontend"
	"github.com/astgate/astgate/frontend/pyast"
)

// This file reads the notebooks that are saved as Python files. Run as a notebook, their comments and strings are
// code; run as a program, their cell marks and text cells hide nothing. Both must hold of what is checked.

const databricksHeader, databricksMagic = "# Databricks notebook source", "# MAGIC"

// mayBeNotebook is a quick test that every notebook saved as a program passes.
func mayBeNotebook(file *pyast.File) bool {
	return file.Has(file.Module, pyast.CallsIPython) || importsMarimo(file) || strings.HasPrefix(file.Source, databricksHeader) ||
		mayHaveCellMarks(file) && hasCommentedMagic(file.Source)
}

// mayHaveCellMarks is [hasCellMarks] without splitting the text.
func mayHaveCellMarks(file *pyast.File) bool {
	return slices.ContainsFunc(file.Comments, func(span pyast.Span) bool {
		// Every mark has one of these as its first sign, which turns most comments away.
		text := trimIndent(file.Source[span.Start+1 : span.End])
		// A blank before it stands for any indent.
		comment := file.Source[max(span.Start-1, 0):span.End]
		return startsWithAny(text, "%+<j") && (strings.TrimSpace(comment) == "# jupyter:" || isCellMark(comment))
	})
}

func hasCommentedMagic(source string) bool {
	for _, sign := range [...]byte{'%', '!'} {
		for rest := source; ; {
			at := strings.IndexByte(rest, sign)
			if at < 0 {
				break
			}
			if before := strings.TrimRight(rest[:at], " "); strings.HasSuffix(before, "#") && !strings.HasPrefix(rest[at:], "!/") ||
				strings.HasSuffix(before, "=") && at > len(before) && at+1 < len(rest) && isLetter(rest[at+1]) {
				return true
			}
			rest = rest[at+1:]
		}
	}
	return false
}

// pythonFile makes a block of the text in hand, as the whole of a .py file.
func (r *reader) pythonFile() *block {
	_, err := r.parse(r.text.content)
	b := r.verbatim(err)
	if codingErr := frontend.CheckCoding(r.text.content); codingErr != nil && r.text.pieces != nil {
		if f := b.faultOf(codingErr); r.atlas.isSeen(f.offset) {
			b.fail(f)
		}
	}
	if b.fault == nil {
		return r.asNotebook(b)
	}
	return b
}

// asNotebook gives the block that IPython would run in place of a program, which is most often the same.
func (r *reader) asNotebook(b *block) *block {
	file, err := r.parse(r.text.content)
	if err != nil || !mayBeNotebook(file) {
		return b
	}
	cells, isNotebook := r.notebookCells(file)
	if b.interactive = isNotebook; cells == nil {
		return b
	}
	if r.form == formPython {
		r.form = formIPython
	}
	return r.joinCells(b, cells)
}

// blockAsNotebook is asNotebook for a block of a reply. One that runs a command already needs no more.
func (r *reader) blockAsNotebook(b *block) *block {
	if b.fault != nil || len(b.shells) > 0 {
		return b
	}
	if file, err := r.parse(string(b.source)); err != nil || !mayBeNotebook(file) {
		return b
	}
	read := b
	r.within(r.derive(&b.draft), r.unit, func() {
		if read = r.asNotebook(b); read != b {
			r.sideEffects(b)
		}
	})
	return read
}

// isCommentedNotebook reports whether lines have a header or cell marks, and so may hold code in comments.
func isCommentedNotebook(lines []line) bool {
	lines = trimBlank(lines)
	return len(lines) > 0 && strings.HasPrefix(lines[0].trimmed().text, databricksHeader) || hasCellMarks(lines)
}

// notebookCells gives the text in hand as IPython would get it, or nil if that is no different.
func (r *reader) notebookCells(file *pyast.File) (cells []*draft, isNotebook bool) {
	if importsMarimo(file) {
		if cells = marimoCells(file, r.text.base); cells != nil {
			return cells, true
		}
	}
	c := cellWriter{cells: []*draft{new(draft)}, lines: r.lines()}
	c.databricks = strings.HasPrefix(r.text.content, databricksHeader)
	c.jupytext = !c.databricks && hasCellMarks(c.lines)
	isExport := strings.Contains(r.text.content, "# In[")
	c.calls = exportedMagics(file, r.text.base)
	isNotebook = c.databricks || c.jupytext || isExport || len(c.calls) > 0
	// What is harmless as a call stays one, and so does a command in a program that is no export: shell-command reports it.
	c.calls = slices.DeleteFunc(c.calls, func(call exportedMagic) bool {
		name, _ := cutMagic(line{text: call.magic})
		return HarmlessMagic(call.magic) || !isExport && !c.jupytext && !listed(name, wrappingCellMagics+"load_ext reload_ext ")
	})
	if c.write(); !c.changed {
		return nil, isNotebook
	}
	return c.cells, true
}

func (r *reader) joinCells(whole *block, cells []*draft) *block {
	b := &block{stretch: whole.stretch, verbatim: true, style: style{interactive: true}}
	for _, d := range cells {
		if len(d.source) == 0 {
			continue
		}
		t := r.derive(d)
		lines := trimBlank(splitLines(t.content, t.base))
		cell := r.compose(lines, cellStyle())
		if cell.verbatim = true; cell.fault != nil {
			cell.fault.cutOff = false
		}
		if name := writtenBy(lines); name != "" {
			r.keepIn(&Unit{Name: name}, cell)
			continue
		}
		if cell.fault != nil {
			b.fail(cell.fault)
		}
		b.append(&cell.draft)
		b.source = append(b.source, cell.seal...)
		r.sideEffects(cell)
	}
	return b
}

// isCellMark takes a whole line. As in Jupytext, the light format's "# +" counts only at the margin.
func isCellMark(text string) bool {
	isIndented := startsWithAny(text, " \t")
	text = strings.TrimSpace(text)
	rest, ok := strings.CutPrefix(trimIndent(strings.TrimPrefix(text, "#")), "%%")
	return strings.HasPrefix(text, "#") && ok && (rest == "" || startsWithAny(rest, " \t%[")) ||
		!isIndented && (text == "# +" || strings.HasPrefix(text, "# + ") && strings.ContainsAny(text, "=[{")) ||
		strings.HasPrefix(text, "# <codecell>") || strings.HasPrefix(text, "# <markdowncell>")
}

// hasCellMarks looks for Jupytext's header too.
func hasCellMarks(lines []line) bool {
	var scan scanner
	for i, l := range lines {
		text := strings.TrimSpace(l.text)
		isHeader := text == "# jupyter:" && slices.ContainsFunc(lines[max(i-50, 0):i], func(l line) bool { return strings.TrimSpace(l.text) == "# ---" })
		if !scan.inString() && (isHeader || isCellMark(l.text)) {
			return true
		}
		scan.skim(l.text)
	}
	return false
}

// cellWriter turns the lines of a Jupytext, Databricks or exported file into cells. It starts a new cell only
// around a cell magic, since an editor's marks may stand inside a suite.
type cellWriter struct {
	lines                []line
	at                   int
	jupytext, databricks bool
	calls                []exportedMagic
	cells                []*draft
	changed              bool
	// inText is set in a Markdown or raw cell, and wrapped below a cell magic such as %%time.
	inText, wrapped bool
}

func (c *cellWriter) cell() *draft { return c.cells[len(c.cells)-1] }

func (c *cellWriter) startCell() { c.cells, c.changed = append(c.cells, new(draft)), true }

func (c *cellWriter) put(l line) {
	c.cell().copy(l)
	c.cell().endLine()
}

func (c *cellWriter) write() {
	var scan scanner
	for c.at < len(c.lines) {
		l := c.lines[c.at]
		c.at++
		for len(c.calls) > 0 && c.calls[0].start < l.offset {
			c.calls = c.calls[1:]
		}
		switch {
		case !scan.atStatement():
		case len(c.calls) > 0 && c.calls[0].start < l.end() && c.exported(l, c.calls[0]):
			continue
		case c.databricks && strings.HasPrefix(l.text, databricksMagic):
			c.databricksCell(l)
			continue
		case c.jupytext && l.comment() && c.comment(l):
			continue
		}
		scan.scan(l.text)
		c.put(l)
	}
}

// uncommented takes one comment sign off a line.
func uncommented(l line, sign string) line {
	l = l.trimmed()
	return l.suffix(strings.TrimPrefix(strings.TrimPrefix(l.text, sign), " "))
}

// comment reports whether a comment is more than that to Jupytext.
func (c *cellWriter) comment(l line) bool {
	text, code := strings.TrimSpace(l.text), uncommented(l, "#")
	if isCellMark(l.text) || text == "# -" {
		c.inText = slices.ContainsFunc([]string{"[markdown]", "[md]", "[raw]", "<markdowncell>"}, func(kind string) bool { return strings.Contains(text, kind) })
		if c.wrapped {
			c.startCell()
		}
		c.wrapped = false
		_, language, _ := strings.Cut(text, `language="`)
		if language, _, _ = strings.Cut(language, `"`); language == "" || language == "python" || c.inText {
			return false
		}
		c.startCell()
		c.cell().substitute(l, "%%"+cellMagicFor(language)+"\n")
		c.commentedBody("#")
		return true
	}
	if !c.inText && isAutomagic(code.text) && c.isAllOfCell() {
		c.startCell()
		c.put(code)
		c.startCell()
		return true
	}
	if c.inText || !isMagic(trimIndent(code.text)) || strings.HasPrefix(text, "#!") && c.at == 1 || strings.HasSuffix(text, "noescape") {
		return false
	}
	c.changed = true
	name, _ := cutMagic(code)
	switch isCell := strings.HasPrefix(code.text, "%%"); {
	case isCell && listed(name, wrappingCellMagics+fileMagics):
		c.startCell()
		c.put(code)
		c.wrapped = true
		if listed(name, fileMagics) {
			c.commentedBody("#")
		}
	case isCell:
		c.startCell()
		c.put(code)
		c.commentedBody("#")
	default:
		c.cell().copy(l.upTo(len(l.indent())))
		for c.put(code); strings.HasSuffix(code.text, `\`); c.put(code) {
			if code = (line{offset: code.end()}); c.at < len(c.lines) && c.lines[c.at].comment() {
				code = uncommented(c.lines[c.at], "#")
				c.at++
			}
		}
	}
	return true
}

// isAllOfCell reports whether the line that was last taken is the only one between two marks.
func (c *cellWriter) isAllOfCell() bool {
	next := slices.IndexFunc(c.lines[c.at:], func(l line) bool { return !l.blank() })
	return c.at >= 2 && isCellMark(c.lines[c.at-2].text) && (next < 0 || isCellMark(c.lines[c.at+next].text))
}

// commentedBody ends a cell with the comments that follow. Code below them is Python, whatever the cell says it is.
func (c *cellWriter) commentedBody(sign string) {
	for ; c.at < len(c.lines); c.at++ {
		l := c.lines[c.at]
		if text := strings.TrimSpace(l.text); text != "" && !strings.HasPrefix(text, sign) || isCellMark(l.text) || text == "# -" {
			break
		}
		c.put(uncommented(l, sign))
	}
	c.startCell()
}

// cellMagicFor gives the magic by which IPython runs a cell in another language.
func cellMagicFor(language string) string {
	switch language = strings.ToLower(language); language {
	case "md", "md-sandbox":
		return "markdown"
	case "fs":
		return "sh"
	}
	return language
}

// databricksCell reads a cell that names its language, or starts with a line magic, behind "# MAGIC".
func (c *cellWriter) databricksCell(l line) {
	code := uncommented(l, databricksMagic).trimmed()
	if code.text == "" {
		return
	}
	c.startCell()
	switch name, arguments := cutMagic(code); {
	case !strings.HasPrefix(code.text, "%"):
		c.put(code)
	case name == "python" || name == "py":
		c.put(arguments)
	case listed(name, " md md-sandbox sh fs sql scala r "):
		c.cell().substitute(code.upTo(1+len(name)), "%%"+cellMagicFor(name)+"\n")
		c.put(arguments)
	default:
		c.put(code)
	}
	c.commentedBody(databricksMagic)
}
