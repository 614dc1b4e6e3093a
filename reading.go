package astgate

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/astgate/astgate/frontend"
	"github.com/astgate/astgate/internal/analysis"
	"github.com/astgate/astgate/internal/input/edit"
	"github.com/astgate/astgate/internal/input/snippet"
	"github.com/astgate/astgate/internal/policy/limit"
	"github.com/astgate/astgate/internal/python/lowering"
	"github.com/astgate/astgate/internal/python/sema"
)

// reading is one source on its way through the stages.
type reading struct {
	checker *Checker
	source  Source
	mode    lowering.Mode
	budget  *limit.Budget
	snippet *snippet.Snippet
	// siblings is nil unless the source names files.
	siblings *siblings
	// changed is the settings with the project as the source's edits leave it, or nil if its files are only siblings.
	changed  *analysis.Settings
	installs *analysis.Installed
	// trees holds the tree of each program that has been analysed, unless the mode is [lowering.Skeleton].
	trees []lowered
	err   *Error
}

var noSnippet = &snippet.Snippet{}

type lowered struct {
	*lowering.Tree
	program *snippet.Program
}

func (c *Checker) read(source Source, mode lowering.Mode, room *limit.Room) *reading {
	r := &reading{checker: c, source: source, mode: mode}
	if r.err = c.refuse(&source); r.err != nil {
		r.snippet = noSnippet
		return r
	}
	r.budget = limit.NewBudget(len(source.Text), c.maxSize)
	r.snippet = snippet.Read(source.Text, snippet.Options{
		Input: string(source.Input), Path: source.Path, Pasted: source.Pasted, Raw: source.Raw,
		AllowsInstalls: c.settings.AllowsInstalls(), Provided: c.provided, Project: c.project, MaxSize: c.maxSize, Budget: r.budget, Room: room,
	})
	if err := r.snippet.Err; err != nil {
		r.err = &Error{Message: err.Message, Cell: err.Cell, Line: err.Line, Column: err.Column, CutOff: err.CutOff}
	}
	var beside Texts
	if source.Beside != nil {
		beside = *source.Beside
	}
	r.siblings = newSiblings(r.snippet.Programs, beside, r.budget)
	if r.siblings != nil && len(beside) == 0 && !slices.ContainsFunc(r.snippet.Programs, isLooseFile) {
		r.changed = c.settingsAfter(r.snippet.Changes)
	}
	if r.snippet.Shell != nil {
		r.installs = &analysis.Installed{Packages: r.snippet.Shell.Script.Installs}
	}
	return r
}

// refuse says why a source cannot even be tried, or returns nil.
func (c *Checker) refuse(source *Source) *Error {
	switch {
	case len(source.Text) > c.maxSize:
		return &Error{Message: fmt.Sprintf("the text is larger than the limit of %d bytes; --max-size raises it", c.maxSize)}
	case !slices.Contains([]Input{"", InputAuto, InputPython, InputMarkdown, InputNotebook, InputShell}, source.Input):
		return &Error{Message: fmt.Sprintf("unknown input %q: choose from auto, python, markdown, notebook", source.Input)}
	}
	return nil
}

// analyse resolves and lowers a program, for as long as use runs.
func (r *reading) analyse(program *snippet.Program, use func(*analysis.Pass, *lowering.Tree)) {
	pass := analysis.NewPass(r.moduleOf(program), &r.checker.settings)
	pass.Path, pass.Fragment, pass.Interactive, pass.Installs = r.placeOf(program), program.Fragment, program.Interactive, r.installs
	if r.siblings != nil {
		if r.siblings.introduce(pass); program == r.snippet.Joined {
			pass.Exports = r.siblings.exportForbidden
		}
		if r.changed != nil && program.Location != "" {
			pass.Settings, pass.Brought, pass.Siblings, pass.SiblingSources = r.changed, r.siblings.reachedFrom(program.Location), nil, nil
		}
	}
	if !r.checker.isCoreOnly && r.mode == lowering.Skeleton {
		pass.Callees() // the other rules need them all, and then lowering need not guess which are policed
	}
	tree := lowering.Module(pass.Module, r.mode, r.checker.core.MaxLoopDepth)
	use(pass, tree)
	// An analysis that gave up is an error: what was not fully read is never valid.
	if why := pass.Unfinished(); why != "" && (r.err == nil || r.budget.Err() != nil) {
		r.err = &Error{Message: why}
	}
	if pass.Release(); r.mode == lowering.Skeleton {
		tree.Release()
	} else {
		r.trees = append(r.trees, lowered{tree, program})
	}
}

// moduleOf spares resolving a lone program's names if only the core policies judge it, and they have no use for those.
func (r *reading) moduleOf(program *snippet.Program) *sema.Module {
	isAlone := r.siblings == nil && r.snippet.Joined == nil && r.snippet.Shell == nil
	if r.checker.isCoreOnly && r.mode == lowering.Skeleton && isAlone && !r.source.Effects && !r.source.Survey {
		if module := sema.Skim(program.File, r.budget); module != nil {
			return module
		}
	}
	return sema.AnalyzeWithin(program.File, r.budget)
}

// placeOf is pathOf, but refuses a path that no real project has: each import would be looked for in all its folders.
func (r *reading) placeOf(program *snippet.Program) string {
	const longest, mostFolders = 4096, 128
	path, codebase := r.pathOf(program), r.checker.settings.Codebase
	isOutsize := len(path) > longest || strings.Count(filepath.ToSlash(path), "/") > mostFolders
	if !isOutsize || !codebase.Library.HasProject() && !codebase.HasLayers() {
		return path
	}
	if r.err == nil {
		r.err = &Error{Message: fmt.Sprintf("cannot place %.80q in the project: the limit for a path is %d bytes and %d folders", path, longest, mostFolders)}
	}
	return ""
}

// pathOf says where a program stands. A name from the text is not trusted to lead out of the working directory.
func (r *reading) pathOf(program *snippet.Program) string {
	switch {
	case program.Location != "":
		return program.Location
	case program.Name == "" || edit.IsPython(r.source.Path) && len(r.snippet.Programs) == 1 && !program.Edited:
		return r.source.Path
	case filepath.IsLocal(program.Name):
		return program.Name
	}
	return ""
}

func (r *reading) release() {
	for _, tree := range r.trees {
		tree.Release()
	}
	r.releaseSyntax()
}

// releaseSyntax keeps only the trees' nodes, which makes room for the JSON of a large one.
func (r *reading) releaseSyntax() {
	for i, tree := range r.trees {
		tree.ForgetSyntax()
		r.trees[i].program = nil
	}
	r.siblings.release()
	for _, program := range r.snippet.Programs {
		frontend.Release(program.File)
	}
	if r.snippet.Joined != nil {
		frontend.Release(r.snippet.Joined.File)
	}
	if r.snippet.Shell != nil {
		frontend.Release(r.snippet.Shell.File)
	}
	r.snippet, r.siblings = noSnippet, nil
}

// onFault, when deferred, makes a panic on one snippet that snippet's error.
func onFault(report func(*Error)) {
	if fault := recover(); fault != nil {
		report(&Error{Message: fmt.Sprintf("internal fault, please report it: %v", fault)})
	}
}

func unreadable(id string, err *Error) Result {
	return Result{ID: id, Verdict: Unreadable, Findings: []Finding{}, Error: err}
}
