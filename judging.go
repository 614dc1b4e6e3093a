package astgate

import (
	"cmp"
	"slices"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/analysis"
	"github.com/astgate/astgate/internal/input/snippet"
	"github.com/astgate/astgate/internal/policy/limit"
	"github.com/astgate/astgate/internal/python/lowering"
	"github.com/astgate/astgate/internal/python/sema"
	"github.com/astgate/astgate/internal/rules/core"
	"github.com/astgate/astgate/validator"
)

// judging gathers the findings and effects of a source's programs into one result.
type judging struct {
	*reading
	result Result
	// marks has an entry for each finding.
	marks  []mark
	passes int
	// listed holds the effects of the earlier passes.
	listed map[effectKey]bool
	// shared is the names that the blocks bind, and sharesAny says that a star import may bind others.
	shared    []string
	sharesAny bool
}

// mark says where a finding goes among the others and, for a core rule, which node it is about.
type mark struct {
	order snippet.Place
	node  *validator.Node
}

// finding is a rule's finding and, for a core rule, the node that it is about.
type finding struct {
	analysis.Finding
	node *validator.Node
}

func (r *reading) judge() *judging {
	s := r.snippet
	j := &judging{reading: r, result: r.checker.blankResult(&r.source)}
	if s.Shell != nil {
		j.judgeShell(s.Shell)
	}
	var joined []finding
	if s.Joined != nil {
		joined = j.judgeJoined(s.Joined)
	}
	for _, program := range s.Programs {
		j.judgeProgram(program)
	}
	j.addJoined(joined)
	if j.passes > 1 {
		j.sort()
	}
	result := &j.result
	for _, lines := range s.Lines {
		if j.mayName(lines.File, 1) {
			result.CodeLines = append(result.CodeLines, Lines{File: lines.File, Cell: lines.Cell, First: lines.First, Last: lines.Last, InFile: lines.InFile})
		}
	}
	if r.budget != nil && r.budget.Exceeded(limit.Output) {
		r.err = &Error{Message: r.budget.Err().Error()}
	}
	result.Error, result.Form = r.err, s.Form
	for _, cell := range s.Cells {
		result.Cells = append(result.Cells, Cell(cell))
	}
	result.Decide(r.checker.strict)
	return j
}

// mayName draws on the budget for the places that a report gives in a file, if that or the snippet has a long name.
func (j *judging) mayName(file string, places int) bool {
	const longestFree, copies = 200, 4 // escaping a name may take that many times its length
	length := len(j.source.ID) + len(file)
	return length <= longestFree || j.budget.Spend(limit.Output, copies*places*(length-longestFree))
}

func (j *judging) judgeProgram(program *snippet.Program) {
	j.analyse(program, func(pass *analysis.Pass, tree *lowering.Tree) {
		// A stub is met by the answer as a whole, or by a whole file that it changes.
		if program.Location == "" && (program.Edited || j.snippet.Joined != nil || program.Inline) {
			narrow(pass, func(rule *analysis.Rule) bool { return !needsContract(rule) })
			if program.Continues {
				pass.Globals, pass.Fragment = j.shared, pass.Fragment || j.sharesAny
			}
		}
		found := j.run(program, pass, tree)
		if found = withoutEarlyUses(program, pass, found); program.Edited {
			j.moveToAddedLines(program, found)
		}
		j.add(program, found)
	})
}

// withoutEarlyUses lets a reply show a function or a class in use before the block that defines it, which its user runs first.
func withoutEarlyUses(program *snippet.Program, pass *analysis.Pass, found []finding) []finding {
	isUnbound := func(f finding) bool { return f.Rule.ID == "unbound-local" }
	if !slices.ContainsFunc(found, isUnbound) {
		return found
	}
	early := map[pyast.Span]bool{}
	for _, name := range pass.Reads {
		if v := pass.Variable(name); v != nil && v.Scope == pass.Global && len(v.Bindings) > 0 {
			first, use := v.Bindings[0].Node, pass.File.Span(name)
			if (sema.Is[*ast.FunctionDef](first) || sema.Is[*ast.ClassDef](first)) && program.InLaterBlock(pass.File.Span(first), use) {
				early[use] = true
			}
		}
	}
	return slices.DeleteFunc(found, func(f finding) bool { return isUnbound(f) && early[f.Span] })
}

func (j *judging) judgeShell(shell *snippet.Shell) {
	j.analyse(&shell.Program, func(pass *analysis.Pass, tree *lowering.Tree) {
		pass.Script = shell.Script
		narrow(pass, func(rule *analysis.Rule) bool { return rule.Group == "effect" })
		j.add(&shell.Program, j.run(&shell.Program, pass, tree))
	})
}

// judgeJoined finds what the blocks do when they are pasted into one file. Whether that file would run is beside the point.
func (j *judging) judgeJoined(joined *snippet.Program) (found []finding) {
	// Scopes are paid for only once they are built, and these come on top of every block's syntax.
	const usualBytesPerNode = 100
	if needed := usualBytesPerNode * joined.File.Len(); needed > j.budget.Left(limit.Memory) && !j.budget.Spend(limit.Memory, needed) {
		j.sharesAny = true
		return nil
	}
	j.analyse(joined, func(pass *analysis.Pass, tree *lowering.Tree) {
		j.shared = slices.Clone(pass.Globals)
		for variable := range pass.Global.Variables() {
			j.shared = append(j.shared, variable.Name)
		}
		slices.Sort(j.shared)
		j.sharesAny = slices.ContainsFunc(pass.Imports, func(statement ast.Stmt) bool {
			from, ok := statement.(*ast.ImportFrom)
			return ok && len(from.Names) > 0 && from.Names[0].Name == "*"
		})
		narrow(pass, func(rule *analysis.Rule) bool {
			return needsContract(rule) || !slices.Contains([]string{"defect", "api", "structure"}, rule.Group)
		})
		survey := j.result.Survey
		j.result.Survey = nil
		found = j.run(joined, pass, tree)
		j.result.Survey = survey
	})
	return found
}

// addJoined adds the findings that no block has on its own, where the blocks may well be run together.
func (j *judging) addJoined(found []finding) {
	if len(found) == 0 {
		return
	}
	type key struct {
		rule string
		at   snippet.Place
	}
	known := map[key]bool{}
	for _, f := range j.result.Findings {
		known[key{f.Rule, snippet.Place{Cell: f.Cell, Line: f.Line, Column: f.Column}}] = true
	}
	joined := j.snippet.Joined
	for _, f := range found {
		at, _ := joined.Locate(f.Span)
		counts := f.Rule.ID == validator.RuleForbiddenCall || needsContract(f.Rule) || joined.UnitAt(f.Span).Continues
		if counts && !known[key{f.Rule.ID, at}] {
			j.add(joined, []finding{{Finding: f.Finding}})
		}
	}
}

// needsSurroundings is true of the rules that cannot judge a block which is cut out of more.
func needsSurroundings(rule *analysis.Rule) bool {
	return rule.ID == "undefined-name" || rule.ID == "unbound-local" || rule.ID == "compile-error"
}

func needsContract(rule *analysis.Rule) bool { return rule.Needs == "contract" }

// narrow gives a pass settings of its own, with only some of the rules.
func narrow(pass *analysis.Pass, keep func(*analysis.Rule) bool) {
	settings := *pass.Settings
	settings.Rules = slices.DeleteFunc(slices.Clone(settings.Rules), func(rule *analysis.Rule) bool { return !keep(rule) })
	pass.Settings = &settings
}

// run applies the rules to a program, and lists its effects.
func (j *judging) run(program *snippet.Program, pass *analysis.Pass, tree *lowering.Tree) []finding {
	found := coreFindings(pass, tree, j.checker.core)
	pass.Run()
	earlier := len(j.result.Effects)
	j.result.describe(pass, func(span pyast.Span) analysis.Place {
		at, _ := program.Locate(span)
		if file := program.UnitAt(span).Name; j.mayName(file, 1) {
			return analysis.Place{File: file, Cell: at.Cell, Line: at.Line, Column: at.Column}
		}
		return analysis.Place{}
	})
	j.keepNewEffects(earlier)
	j.passes++
	return merge(found, pass.Findings)
}

// effectKey leaves out the call and the column, which differ between a magic and the command in it.
type effectKey struct {
	kind, target string
	cell, line   int
}

func keyOf(e Effect) effectKey { return effectKey{e.Kind, e.Target, e.Cell, e.Line} }

// keepNewEffects drops, of the effects after the earlier ones, those that have no place or that another pass listed.
func (j *judging) keepNewEffects(earlier int) {
	effects := j.result.Effects
	fresh := slices.DeleteFunc(effects[earlier:], func(e Effect) bool { return e.Line == 0 || j.listed[keyOf(e)] })
	j.result.Effects = effects[:earlier+len(fresh)]
	if len(fresh) == 0 || j.snippet.Shell == nil && j.snippet.Joined == nil {
		return
	}
	if j.listed == nil {
		j.listed = map[effectKey]bool{}
	}
	for _, e := range fresh {
		j.listed[keyOf(e)] = true
	}
}

// add moves findings from the code that was parsed to the text that the user gave, and drops those that it does not bring.
func (j *judging) add(program *snippet.Program, found []finding) {
	j.result.Findings, j.marks = slices.Grow(j.result.Findings, len(found)), slices.Grow(j.marks, len(found))
	var furthest snippet.Place
	for i := range found {
		f := &found[i]
		start, end := program.Locate(f.Span)
		file := program.UnitAt(f.Span).Name
		if start.Line == 0 || needsSurroundings(f.Rule) && program.InFragment(f.Span) || !j.mayName(file, 1+len(f.Flow)) && len(j.marks) > 0 {
			continue
		}
		placed := Finding{
			Rule: f.Rule.ID, Severity: SeverityError, Message: f.Message, Fix: f.Fix, Sink: f.Sink, Impact: f.Impact,
			File: file, Cell: start.Cell, Line: start.Line, Column: start.Column, EndLine: end.Line, EndColumn: end.Column,
		}
		if f.Warning {
			placed.Severity = SeverityWarning
		}
		for _, step := range f.Flow {
			if at, _ := program.Locate(step.Span); at.Line > 0 {
				placed.Flow = append(placed.Flow, Step{Cell: at.Cell, Line: at.Line, Column: at.Column, Note: step.Note})
			}
		}
		// A program's findings keep their order, which within a statement is the tree's.
		if furthest.Compare(start) < 0 {
			furthest = start
		}
		j.result.Findings, j.marks = append(j.result.Findings, placed), append(j.marks, mark{furthest, f.node})
	}
}

// sort puts the findings and effects of several programs in the order of the text.
func (j *judging) sort() {
	order := make([]int, len(j.marks))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return j.marks[a].order.Compare(j.marks[b].order) })
	findings, marks := make([]Finding, len(order)), make([]mark, len(order))
	for to, from := range order {
		findings[to], marks[to] = j.result.Findings[from], j.marks[from]
	}
	j.result.Findings, j.marks = findings, marks
	slices.SortStableFunc(j.result.Effects, func(a, b Effect) int { return cmp.Or(a.Cell-b.Cell, a.Line-b.Line, a.Column-b.Column) })
}

func coreFindings(pass *analysis.Pass, tree *lowering.Tree, policy validator.Policy) []finding {
	policy.AllowsImport = func(module string) bool { return module == "__future__" || pass.Allows(module) }
	violations := validator.Violations(tree.Root, policy)
	if len(violations) == 0 {
		return nil
	}
	violations = slices.DeleteFunc(violations, func(v validator.Violation) bool { return pass.Selected(v.Rule) == nil })
	// One more than the budget allows is enough to be refused.
	violations = violations[:min(len(violations), pass.Budget.Left(limit.Findings)+1)]
	syntax := make(map[*validator.Node]ast.Ast, len(violations))
	for _, v := range violations {
		syntax[v.Node] = nil
	}
	for _, origin := range tree.Origins {
		if _, ok := syntax[origin.Node]; ok {
			syntax[origin.Node] = origin.From
		}
	}
	found := make([]finding, 0, len(violations))
	for _, v := range violations {
		f := core.Finding(pass, v, syntax[v.Node])
		if !pass.Admit(&f) {
			break
		}
		found = append(found, finding{f, v.Node})
	}
	return found
}

// merge puts the other findings among the core ones by position, leaving those in the tree's order.
func merge(ordered []finding, others []analysis.Finding) []finding {
	if len(others) == 0 {
		return ordered
	}
	slices.SortStableFunc(others, func(a, b analysis.Finding) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	merged := make([]finding, 0, len(ordered)+len(others))
	for _, other := range others {
		for len(ordered) > 0 && ordered[0].Span.Start <= other.Span.Start {
			merged, ordered = append(merged, ordered[0]), ordered[1:]
		}
		merged = append(merged, finding{Finding: other})
	}
	return append(merged, ordered...)
}
