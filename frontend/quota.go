package frontend

import (
	"math"

	"github.com/astgate/astgate/frontend/pyast"
)

// Quota bounds the work and the memory of parsing text that is not trusted. Parsing takes what it used off
// both fields. It stops soon after either falls below zero, with an [*Error] at the place it had reached.
type Quota struct {
	// Tokens may be read, counting again those that are read again, and Nodes made.
	Tokens, Nodes int
}

func unlimited() *Quota { return &Quota{Tokens: math.MaxInt, Nodes: math.MaxInt} }

// Parse is the function [Parse] within the quota, for a File that is Numbered. Past the quota, that holds only the
// first statements.
func (q *Quota) Parse(source string) (*pyast.File, error) { return q.parse(source, true) }

// ParseStrict is the function [ParseStrict] within the quota, for a File that is Numbered.
func (q *Quota) ParseStrict(source string) (*pyast.File, error) { return q.parseStrict(source, true) }

func (q *Quota) parse(source string, numbered bool) (*pyast.File, error) {
	p := parsers.Get()
	p.quota, p.numbered = *q, numbered
	if len(source) > maxSourceBytes {
		p.parse("")
		return p.file(), checkText(source)
	}
	p.reserve(source)
	err := checkText(source)
	if err == nil {
		err = p.parseStrictly(source)
	}
	left := p.left()
	if err != nil {
		left = p.salvage(source)
	}
	*q = left
	return p.file(), err
}

func (q *Quota) parseStrict(source string, numbered bool) (*pyast.File, error) {
	if err := checkText(source); err != nil {
		return nil, err
	}
	p := parsers.Get()
	p.quota, p.numbered = *q, numbered
	err := p.parseStrictly(source)
	if *q = p.left(); err != nil {
		p.release()
		return nil, err
	}
	return p.file(), nil
}

// salvage reads a source again after an error, keeps the statements that can be read, and returns what is left of the quota.
func (p *parser) salvage(source string) Quota {
	// What is refused for its size must be refused quickly, so little of it is kept.
	const mostKept = 100_000
	left, quota, refused := p.left(), p.quota, p.overQuota
	quota.Tokens = left.Tokens
	if refused {
		quota = Quota{Tokens: min(p.quota.Tokens, mostKept), Nodes: min(p.quota.Nodes, mostKept)}
	}
	p.reset()
	p.recovering, p.quota = true, quota
	p.parse(source)
	if refused {
		return left
	}
	return p.left()
}

// tokensPerFault is what recovering from an error costs, in the time that a token takes.
const tokensPerFault = 16

// meter holds the parser to its quota, and a statement to [maxTreeDepth]. It looks between units,
// and within one at every few thousand nodes, so that a huge statement is refused before it is built.
type meter struct {
	quota     Quota
	overQuota bool
	// discarded counts the nodes that were made and given up, whose memory is not reused.
	discarded int
	// unitStart, measured and nextAudit are indexes into the records.
	unitStart, measured, nextAudit int
	// subtrees holds the unit's measured nodes that have no parent yet.
	subtrees []subtree
}

type subtree struct{ start, depth int32 }

func (p *parser) left() Quota {
	return Quota{Tokens: p.quota.Tokens - p.scanned, Nodes: p.quota.Nodes - len(p.records) - p.discarded}
}

func (p *parser) beginUnit() {
	p.measureFrom(len(p.records))
	p.nextAudit = len(p.records) + maxTreeDepth
	p.checkQuota()
}

// endUnit stops the audits, since no error may be raised between units.
func (p *parser) endUnit() { p.nextAudit = math.MaxInt }

func (p *parser) measureFrom(record int) {
	p.unitStart, p.measured, p.subtrees = record, record, p.subtrees[:0]
}

// discard notes that the records from first on are given up.
func (p *parser) discard(first int) {
	p.discarded += len(p.records) - first
	p.measureFrom(first)
}

func (p *parser) audit() {
	p.nextAudit = len(p.records) + maxTreeDepth
	p.checkDepth()
	p.checkQuota()
}

func (p *parser) checkQuota() {
	if left := p.left(); left.Tokens < 0 || left.Nodes < 0 {
		p.overQuota = true
		p.failAt(p.start.offset, "the code is too long to read")
	}
}

// checkDepth measures the unit's newest nodes. Chains such as a+b+c are built in a loop, so recursion
// says nothing of them. A node's children are the subtrees just before it that start within it.
func (p *parser) checkDepth() {
	stack := p.subtrees
	for _, record := range p.records[p.measured:] {
		tree := subtree{record.Span.Start, 1}
		for len(stack) > 0 && stack[len(stack)-1].start >= tree.start {
			tree.depth = max(tree.depth, stack[len(stack)-1].depth+1)
			stack = stack[:len(stack)-1]
		}
		if tree.depth > maxTreeDepth {
			p.failTooDeep(tree.start)
		}
		stack = append(stack, tree)
	}
	p.subtrees, p.measured = stack, len(p.records)
}
