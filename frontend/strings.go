package frontend

import (
	"strings"
	"unicode/utf8"

	"github.com/go-python/gpython/ast"
	"github.com/go-python/gpython/py"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/base/bytescan"
)

// textRun gathers adjacent pieces of text into one value. A lone verbatim piece stays a slice of
// the source; anything more is built in the parser's buffer.
type textRun struct {
	start    place
	end      int32
	begun    bool
	verbatim string
}

// addText adds the current token's text, from one offset to another, and passes the token.
func (p *parser) addText(run *textRun, from, to int) {
	if !run.begun && p.verbatim {
		run.verbatim = p.source[from:to]
	} else {
		p.buffer, run.verbatim = append(p.buffer, run.verbatim...), ""
		p.unescape(from, to)
	}
	if !run.begun {
		run.start, run.begun = p.start, true
	}
	run.end = int32(p.pos)
	p.next()
}

// takeText returns a run's value, and empties it.
func (p *parser) takeText(run *textRun) string {
	text := run.verbatim
	if len(p.buffer) > 0 {
		text, p.buffer = string(p.buffer), p.buffer[:0]
	}
	run.begun, run.verbatim = false, ""
	return text
}

// flushText pushes a run on exprs as a Str, and returns it. It returns nil for an empty one.
func (p *parser) flushText(run *textRun) *ast.Str {
	text := p.takeText(run)
	if text == "" {
		return nil
	}
	n := p.strs.New()
	n.S, n.Pos = py.String(text), p.record(n, run.start, run.end)
	p.exprs.push(n)
	return n
}

// strings: (STRING | fstring)+ | tstring+
func (p *parser) strings() ast.Expr {
	start, style, height := p.start, p.style, p.exprs.height()
	var run textRun
	for p.token == tokString || p.token == tokFStringStart {
		if differs := p.style ^ style; differs.has(styleTemplate) {
			p.failAt(p.start.offset, "cannot mix t-string literals with string or bytes literals")
		} else if differs.has(styleBytes) {
			p.failAt(p.start.offset, "cannot mix bytes and nonbytes literals")
		}
		if p.token == tokString {
			p.plainString(&run)
			continue
		}
		p.next()
		p.fStringParts(&run)
		p.expect(tokFStringEnd, "the end of the string")
	}
	switch {
	case style.has(styleBytes):
		n := &ast.Bytes{S: py.Bytes(p.takeText(&run))}
		n.Pos = p.finish(n, start)
		return n
	case style.has(styleTemplate):
		p.flushText(&run)
		n := &pyast.TemplateStr{Values: p.exprs.take(height)}
		n.Pos = p.finish(n, start)
		return n
	case p.exprs.height() > height:
		return p.joinedStr(start, height, &run)
	}
	n := p.strs.New()
	n.S, n.Pos = py.String(p.takeText(&run)), p.finish(n, start)
	return n
}

func (p *parser) plainString(run *textRun) {
	from, quotes := bytescan.NameEnd(p.source, int(p.start.offset)), len(p.style.quotes())
	if p.style.has(styleBytes) {
		if i := strings.IndexFunc(p.text(), func(r rune) bool { return r >= utf8.RuneSelf }); i >= 0 {
			p.failAt(p.start.offset+int32(i), "bytes can only contain ASCII literal characters")
		}
	}
	p.addText(run, from+quotes, p.pos-quotes)
}

func (p *parser) joinedStr(start place, height int, run *textRun) *pyast.JoinedStr {
	p.flushText(run)
	n := p.joinedStrs.New()
	n.Values, n.Pos = p.exprs.take(height), p.finish(n, start)
	return n
}

// fStringParts reads the text and fields of an f-string or format spec onto exprs. The last text stays in run.
func (p *parser) fStringParts(run *textRun) {
	for {
		switch p.token {
		case tokFStringText:
			p.addText(run, int(p.start.offset), p.pos)
		case tokLeftBrace:
			p.field(p.flushText(run))
		default:
			return
		}
	}
}

// field reads a field onto exprs. before is the text just before it, if there is any.
//
//	field: '{' assigned_value ['='] ['!' NAME] [':' format_spec] '}'
func (p *parser) field(before *ast.Str) {
	start, noun, beforeID := p.start, p.style.noun(), len(p.records)-1
	if p.next(); !p.token.startsExpression() && p.token != tokYield {
		p.fail(noun + ": valid expression required before " + p.describeToken())
	}
	n := p.fields.New()
	n.Value = p.assignedValue()
	echoed := p.accept(tokAssign)
	if echoed {
		from, end := place{start.offset + 1, start.line, start.column + 1}, p.start.offset
		text := echoedText(p.source[from.offset:end])
		if before == nil {
			p.flushText(&textRun{start: from, end: end, verbatim: text})
		} else {
			before.S += py.String(text)
			p.records[beforeID].Span.End = end
		}
	}
	if p.accept(tokBang) {
		n.Conversion = p.conversion(noun)
	}
	if p.token == tokColon {
		specStart, height := p.start, p.exprs.height()
		var run textRun
		p.next()
		p.fStringParts(&run)
		n.Spec = p.joinedStr(specStart, height, &run)
	} else if echoed && n.Conversion == 0 {
		n.Conversion = 'r'
	}
	if !p.accept(tokRightBrace) {
		p.fail(noun + ": expecting '}', found " + p.describeToken())
	}
	n.Pos = p.finish(n, start)
	p.exprs.push(n)
}

func (p *parser) conversion(noun string) byte {
	if p.token != tokName || p.start.offset != p.previousEnd {
		p.fail(noun + ": a conversion character must come right after the exclamation mark")
	}
	start := p.start
	name := p.identifier()
	if name != "s" && name != "r" && name != "a" {
		p.failAt(start.offset, noun+": invalid conversion character "+quote(string(name))+": expected 's', 'r', or 'a'")
	}
	return name[0]
}

// echoedText is what f"{x = }" prints before the value: the source, less its comments.
func echoedText(source string) string {
	if !strings.ContainsAny(source, "#\r") {
		return source
	}
	var text strings.Builder
	done := 0
	for t := range Tokens(source) {
		if t.Kind == TokenComment {
			text.WriteString(source[done:t.Start])
			done = t.End
		}
	}
	text.WriteString(source[done:])
	return strings.ReplaceAll(strings.ReplaceAll(text.String(), "\r\n", "\n"), "\r", "\n")
}
