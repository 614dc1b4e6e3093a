package frontend

import (
	"fmt"
	"slices"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/internal/charset"
	"github.com/astgate/astgate/frontend/pyast"
)

// parser builds the tree. A method named for a grammar rule starts at the rule's first token and
// leaves the one after its last. Statements are not returned but pushed on stmts.
type parser struct {
	lexer
	parseState
	memory
	// numbered says that nodes get their IDs in place of columns: see [pyast.File.Numbered].
	numbered bool
}

type parseState struct {
	module     *ast.Module
	typeParams map[ast.Ast][]*pyast.TypeParam
	lastColon  place // of a header
	blocks     int   // how many are open
	recursion  int   // of the rules that nest without a bracket
	// longestName is [pyast.File.LongestName].
	longestName int
	moduleMarks pyast.Mark

	// abandoned is the fault of the last reading that was tried and given up.
	abandoned  *fault
	recovering bool
	reread     int // how many bytes recovery has gone back over

	meter
}

// parse reads file: statement*
func (p *parser) parse(source string) {
	p.comments = &p.commentSpans
	p.begin(source)
	p.endUnit()
	p.statements(endOfBlocks, indentation{})
	p.module = p.modules.New()
	p.module.Body = p.stmts.take(0)
	p.module.Pos = p.record(p.module, place{line: 1}, int32(len(source)))
	p.lastRecord().Marks = p.moduleMarks
}

func (p *parser) parseStrictly(source string) error {
	f := catch(func() { p.parse(source); p.checkFutureImports() })
	if f == nil {
		return nil
	}
	// Of two readings that both fail, the one that got further is likelier to be what was meant.
	if p.abandoned != nil && (p.abandoned.reached > f.reached || p.abandoned.cutOff) {
		f = p.abandoned
	}
	err := newError(source, f.offset, f.message)
	err.CutOff = f.cutOff
	return err
}

// file returns a File of its own for each program, so that one released twice cannot harm the next.
func (p *parser) file() *pyast.File {
	file := new(pyast.File)
	if p.numbered {
		file.ResetNumbered(p.source, p.module, p.records, p.typeParams)
	} else {
		file.Reset(p.source, p.module, p.records, p.typeParams)
	}
	file.LongestName, file.Comments, file.Memory = p.longestName, p.commentSpans, p
	return file
}

// record notes a node's span, and returns its position. Children are recorded before their parent.
func (p *parser) record(node ast.Ast, start place, end int32) ast.Pos {
	if len(p.records) >= p.nextAudit {
		p.audit()
	}
	if len(p.records) == cap(p.records) && len(p.records) < maxPooledNodes/2 {
		p.records = slices.Grow(p.records, len(p.records)) // append would grow it by a quarter, and leave more garbage
	}
	p.records = append(p.records, pyast.Record{Node: node, Span: pyast.Span{Start: start.offset, End: end}})
	if p.numbered {
		return ast.Pos{Lineno: int(start.line), ColOffset: len(p.records)}
	}
	return ast.Pos{Lineno: int(start.line), ColOffset: int(start.column)}
}

// finish records a node that ends with the last token read.
func (p *parser) finish(node ast.Ast, start place) ast.Pos {
	return p.record(node, start, p.previousEnd)
}

func (p *parser) lastRecord() *pyast.Record { return &p.records[len(p.records)-1] }

// forgetLast drops the last node, a name that turned out to be a label.
func (p *parser) forgetLast() { p.records = p.records[:len(p.records)-1] }

func (p *parser) accept(t token) bool {
	if p.token != t {
		return false
	}
	p.next()
	return true
}

// expect passes a token; what names it for the error.
func (p *parser) expect(t token, what string) {
	if p.token != t {
		p.expected(what)
	}
	p.next()
}

const maybeComparison = "invalid syntax. Maybe you meant '==' or ':=' instead of '='?"

// expectCloser passes the bracket that ends a list.
func (p *parser) expectCloser(t token) {
	switch {
	case p.token == t:
		p.next()
	case p.token == tokAssign:
		p.fail(maybeComparison)
	case p.token.startsExpression():
		p.failBefore(p.previousEnd, "invalid syntax. Perhaps you forgot a comma?")
	default:
		p.expected("',' or " + t.quoted())
	}
}

func (p *parser) atWord(softKeyword string) bool {
	return p.token == tokName && p.text() == softKeyword
}

func (p *parser) identifier() ast.Identifier {
	if p.token != tokName {
		p.expected("a name")
	}
	name := p.text()
	if !p.verbatim {
		name = p.normalize(name)
	}
	p.longestName = max(p.longestName, len(name))
	p.next()
	return ast.Identifier(name)
}

func (p *parser) normalize(name string) string {
	normal, ok := charset.Normalize(name)
	if !ok {
		p.failAt(p.start.offset, "cannot tell which name "+quote(name)+" is: it has too new a Unicode character, or too many combining marks")
	}
	if normal == "None" || normal == "True" || normal == "False" {
		p.failAt(p.start.offset, "a name cannot be another spelling of "+quote(normal))
	}
	return normal
}

// descend and ascend surround a recursive call that no bracket limits.
func (p *parser) descend() {
	if p.recursion++; p.recursion > maxTreeDepth {
		p.failTooDeep(p.start.offset)
	}
}

func (p *parser) ascend() { p.recursion-- }

func (p *parser) failTooDeep(offset int32) {
	p.failAt(offset, fmt.Sprintf("expression is nested too deeply: the limit is %d levels", maxTreeDepth))
}
