package effects

import (
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/internal/analysis"
	"github.com/astgate/astgate/internal/catalog"
	"github.com/astgate/astgate/internal/policy/limit"
	"github.com/astgate/astgate/internal/python/flow"
	"github.com/astgate/astgate/internal/python/sema"
)

// A target is told to a person, so it differs from known text in two ways: it follows the functions that build paths,
// and it takes a parameter to be what the program itself passes, if it passes anything.

const (
	// Past mostTargets alternatives, only what they have in common is kept.
	mostTargets   = 4
	deepestTarget = 12
	longestTarget = 1 << 10
	stepsPerPart  = 32
)

var unknown = []string{flow.Gap}

type targets struct {
	*analysis.Pass
	known map[*flow.Value][]string
}

// Targets lists the paths or texts that a value may be, with [flow.Gap] for what is not known. The list is shared.
func Targets(p *analysis.Pass, value analysis.Value) []string {
	switch values := value.Resolved(); {
	case !value.Exists():
		return unknown
	case len(values) == 1 && values[0].Kind == sema.Text:
		return value.Texts()
	}
	return targetsIn(p).of(value.Flow(), deepestTarget)
}

func targetsIn(p *analysis.Pass) targets {
	return analysis.Shared(p, func(p *analysis.Pass) targets { return targets{p, map[*flow.Value][]string{}} })
}

func (t targets) of(v *flow.Value, depth int) []string {
	if texts, ok := t.known[v]; ok {
		return texts
	}
	if depth == 0 || !t.Budget.Spend(limit.FlowSteps, stepsPerPart) {
		return unknown
	}
	t.known[v] = unknown // what a loop adds to it
	var texts []string
	for _, made := range t.Makers(v) {
		if none, ok := made.Node.(ast.Expr); !ok || made.Op != flow.Constant || !t.Value(none).IsNone() {
			texts = append(texts, t.madeBy(made, depth-1)...)
		}
	}
	t.known[v] = few(texts)
	return t.known[v]
}

func (t targets) madeBy(made *flow.Value, depth int) []string {
	switch division, isOperator := made.Node.(*ast.BinOp); {
	case made.Op == flow.Concatenated:
		return t.joined(made.In, "", depth)
	case made.Op == flow.Operated && isOperator && division.Op == ast.Div:
		return t.joined(made.In, "/", depth)
	case made.Op != flow.Called:
		if entries := t.listedAs(made, depth); entries != nil {
			return entries
		}
		return t.Flow().Texts(made)
	}
	if fixed, ok := t.ResultMatch(made, catalog.Is, "fixed-path"); ok {
		return []string{fixed.Fact.Text}
	}
	if renamed, ok := t.ResultMatch(made, catalog.Is, "path-ending"); ok && renamed.Target().IsGiven() {
		return combined(unknown, "", t.of(renamed.Target().Flow(), depth))
	}
	if join, ok := t.ResultMatch(made, catalog.Is, "path-join"); ok {
		if parts, ok := flowsOf(append(join.Targets(), join.Positional()...)); ok {
			return t.joined(parts, "/", depth)
		}
		return unknown
	}
	if same, ok := t.ResultMatch(made, catalog.Is, "same-path"); ok {
		if given := append(same.Targets(), same.Positional()...); len(given) > 0 {
			return t.of(given[0].Flow(), depth)
		}
	}
	return t.Flow().Texts(made)
}

// flowsOf gives the flow of each argument, unless one is only somewhere in a *star.
func flowsOf(arguments []analysis.Value) (flows []*flow.Value, ok bool) {
	for _, argument := range arguments {
		if !argument.IsGiven() {
			return nil, false
		}
		flows = append(flows, argument.Flow())
	}
	return flows, true
}

func (t targets) joined(parts []*flow.Value, separator string, depth int) []string {
	if len(parts) == 0 {
		return []string{"."}
	}
	if !t.Budget.Spend(limit.FlowSteps, stepsPerPart*len(parts)) {
		return unknown
	}
	texts := t.of(parts[0], depth)
	for _, part := range parts[1:] {
		texts = combined(texts, separator, t.of(part, depth))
	}
	return texts
}

// combined puts each of the ends after each of the starts.
func combined(starts []string, separator string, ends []string) []string {
	var texts []string
	for _, start := range starts {
		for _, end := range ends {
			switch {
			case len(start)+len(end) > longestTarget:
				return []string{start[:min(len(start), longestTarget)] + flow.Gap}
			case separator != "" && strings.HasPrefix(end, separator):
				texts = append(texts, end) // an absolute part starts afresh
			default:
				texts = append(texts, strings.TrimSuffix(start, separator)+separator+end)
			}
		}
	}
	return few(texts)
}

// few drops repeats, and makes one pattern of too many texts.
func few(texts []string) []string {
	var distinct []string
	for _, text := range texts {
		// A gap may hold folders, so a/* says all that a/*/* does.
		isCovered := strings.HasSuffix(text, flow.Gap+"/"+flow.Gap) && slices.Contains(distinct, strings.TrimSuffix(text, "/"+flow.Gap))
		if len(distinct) <= mostTargets && !isCovered && !slices.Contains(distinct, text) {
			distinct = append(distinct, text)
		}
	}
	switch {
	case len(distinct) == 0:
		return unknown
	case len(distinct) <= mostTargets:
		return distinct
	}
	start := texts[0]
	for _, text := range texts {
		start = start[:min(len(start), len(text), longestTarget)]
		for !strings.HasPrefix(text, start) {
			start = start[:len(start)-1]
		}
	}
	return []string{strings.ToValidUTF8(start, "") + flow.Gap}
}
