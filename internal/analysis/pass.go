package analysis

import (
	"fmt"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/base/recall"
	"github.com/astgate/astgate/internal/base/reuse"
	"github.com/astgate/astgate/internal/policy/limit"
	"github.com/astgate/astgate/internal/python/flow"
	"github.com/astgate/astgate/internal/python/sema"
	"github.com/astgate/astgate/internal/python/types"
)

// Finding is a breach of a rule, placed in the code that was parsed.
type Finding struct {
	Rule    *Rule
	Span    pyast.Span
	Warning bool
	Message string
	Fix     string
	// Sink is the kind of place that untrusted data reaches, and Impact what can come of it.
	Sink, Impact string
	Flow         []Step
}

// Step is one step of a flow from source to sink.
type Step struct {
	Span pyast.Span
	Note string
}

// Pass is the rules' run over one program. A rule gets all its inputs here, and neither prints nor opens files.
type Pass struct {
	*sema.Module
	*Settings
	// Path is where the snippet stands, or "" if it has no place.
	Path string
	Delivery

	// Findings holds what Run found, rule by rule.
	Findings []Finding

	rule *Rule
	// latest is the finding that its rule may still amend.
	latest      Finding
	imported    importedLibraries
	recentFacts [64]knownFacts
	// recalled outlives the pass. Each worker has its own, since a table that two cores write is slow for both to read.
	recalled *recall.Table
	// These are nil until they are asked for.
	calls    *callIndex
	types    *types.Types
	flow     *flow.Program
	analyses []any
	// firstAnalyses spares growing analyses.
	firstAnalyses [12]any
}

var passes reuse.Pool[Pass]

// NewPass prepares the rules' run over a module.
func NewPass(module *sema.Module, settings *Settings) *Pass {
	p := passes.Get()
	if p.recalled == nil {
		p.recalled = new(recall.Table)
	}
	p.Module, p.Settings = module, settings
	return p
}

// Run applies every selected rule that has a check of its own, for as long as the budget has room for findings.
func (p *Pass) Run() {
	for _, p.rule = range p.Rules {
		if p.rule.Check != nil && !p.isFull() {
			p.rule.Check(p)
		}
	}
	p.settle()
}

// Unfinished says why the program could not be fully checked, or returns "".
func (p *Pass) Unfinished() string {
	if err := p.Budget.Err(); err != nil {
		return err.Error()
	}
	if p.GaveUp() {
		return sema.ErrTangled.Error()
	}
	return ""
}

// Report adds a finding of the running rule. The result may be amended until the next report.
func (p *Pass) Report(node ast.Ast, format string, args ...any) *Finding {
	return p.ReportSpan(p.File.Span(node), format, args...)
}

// ReportSpan is Report for a place that is no node.
func (p *Pass) ReportSpan(span pyast.Span, format string, args ...any) *Finding {
	p.settle()
	if p.latest = (Finding{}); !p.isFull() {
		p.latest = Finding{
			Rule: p.rule, Span: span, Warning: p.rule.Warning || p.rule.Raised && !p.Raises(), Message: fmt.Sprintf(format, args...), Fix: p.rule.Fix,
		}
	}
	return &p.latest
}

// settle keeps the latest finding, which can no longer be amended.
func (p *Pass) settle() {
	if p.latest.Rule != nil && p.Admit(&p.latest) {
		p.Findings = append(p.Findings, p.latest)
	}
	p.latest.Rule = nil
}

// Admit draws on the budget for a finding, and reports whether it may be kept.
func (p *Pass) Admit(f *Finding) bool {
	const bytesPerStep = 64
	for _, step := range f.Flow {
		p.Budget.Spend(limit.Output, bytesPerStep)
		p.Budget.SpendText(step.Note)
	}
	return p.Budget.Spend(limit.Findings, 1) && p.Budget.SpendText(f.Message, f.Fix, f.Impact)
}

func (p *Pass) isFull() bool {
	return p.Budget.Exceeded(limit.Findings) || p.Budget.Exceeded(limit.Output)
}

// Shared returns the pass's one analysis of type T, made by create when a rule first needs it.
func Shared[T any](p *Pass, create func(*Pass) T) T {
	for _, analysis := range p.analyses {
		if made, ok := analysis.(T); ok {
			return made
		}
	}
	made := create(p)
	if p.analyses == nil {
		p.analyses = p.firstAnalyses[:0]
	}
	p.analyses = append(p.analyses, made)
	return made
}

// Place is where a span starts in the text that the user gave.
type Place struct {
	File               string
	Cell, Line, Column int
}

// Release hands back the memory of the pass and of its module. Nothing got from it but copies of findings may be used afterwards.
func (p *Pass) Release() {
	if p.calls != nil {
		p.calls.release()
	}
	if p.types != nil {
		p.types.Library.Release()
		p.types.Release()
	}
	if p.flow != nil {
		p.flow.Release()
	}
	p.Module.Release()
	const mostKept = 256
	if clear(p.Findings); cap(p.Findings) > mostKept {
		p.Findings = nil
	}
	*p = Pass{Findings: p.Findings[:0], recalled: p.recalled}
	passes.PutLarge(p)
}
