// Package flow follows values through a program.
//
// A function is walked once, when something first asks about it, along every path that control can
// take: branches, loops, exceptions and finally blocks. The walk leaves a graph in static single
// assignment form, in which each expression points at the values that it is made from, and a test
// makes a new value for the path on which it holds. No state is kept for each block, so the graph
// grows with the code.
//
// One [Solver] works out facts on that graph, backwards from the value that is asked about. Taint,
// known text, None and open resources are each a [Domain] for it.
package flow

import (
	"slices"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/internal/base/reuse"
	"github.com/astgate/astgate/internal/base/slab"
	"github.com/astgate/astgate/internal/policy/limit"
	"github.com/astgate/astgate/internal/python/sema"
)

// Parts are told apart only within a budget of their own; past it a container counts as one value.
const basePicks, picksPerNode = 1 << 14, 2

// Program is the graph of one module, built as far as it has been asked about.
type Program struct {
	// MayHaveTrait, if set, is false for a trait that the catalog gives to none of the module's callees.
	MayHaveTrait func(trait string) bool

	module *sema.Module
	// functions holds those that have been asked about, by their scopes' indexes.
	functions []*function
	// variables holds the slots of each, by its index.
	variables []variableSlots
	// byNode holds each walked expression's value, by node ID.
	byNode []*Value
	// picks holds the parts that are not in their owner's chain.
	picks map[pick]*Value
	cells map[place]*cell
	// entries holds the functions entered by each call that has been walked.
	entries map[*ast.Call][]*Value
	index
	texts *texts

	// owed stands for a duty that is not met, and debts finds the paths that it reaches.
	owed  *Value
	debts *Solver[Level]

	pickBudget int
	solvers    []reusable
	memory
}

// memory is kept from one program to the next.
type memory struct {
	values    slab.Slab[Value]
	lists     slab.Slab[*Value]
	links     slab.Slab[link]
	slots     slab.Slab[slot]
	labels    slab.Slab[label]
	notes     slab.Slab[binding]
	traces    slab.Slab[trace]
	bodies    slab.Slab[function]
	stores    slab.Slab[cell]
	sites     slab.Slab[*ast.Call]
	changes   slab.Slab[writers]
	nodes     slab.Slab[ast.Ast]
	namesakes slab.Slab[*sema.Variable]
	textSets  slab.Slab[textSet]
	strings   slab.Slab[string]
	// walked holds the expressions of each function in turn, and spare the lists of the last walk.
	walked      []ast.Expr
	spare       paths
	idleSolvers []reusable
}

// reusable is a solver of any domain. reset empties it, unless it is too large to keep.
type reusable interface{ reset() bool }

// Clearing a map costs what it once held, so a large one is not worth keeping.
const mostKeptEntries, mostKeptNodes, mostKeptSolvers = 1 << 10, 1 << 17, 16

// function is a def, a lambda or the module's own code. Classes and comprehensions belong to the code around them.
type function struct {
	scope      *sema.Scope
	parameters []sema.Parameter
	// result is all that the function returns or yields.
	result *Value
	// callers is filled for all functions at once, by [Program.Callers].
	callers []*ast.Call

	built bool
	// The rest is filled by the walk.
	expressions []ast.Expr
	// given holds the parameters on entry, and left what they are on return, by outcome.
	given []*Value
	left  [][outcomes][]*Value
	// entries are the calls of this function that have been walked.
	entries []*Value
}

// New prepares to follow the values of a module. It does no work until it is asked.
func New(module *sema.Module) *Program {
	p, size := programs.Get(), module.File.Len()
	if p.picks == nil {
		p.picks, p.cells, p.entries = map[pick]*Value{}, map[place]*cell{}, map[*ast.Call][]*Value{}
	}
	p.functions = slices.Grow(p.functions, len(module.Scopes()))[:len(module.Scopes())]
	p.module, p.pickBudget = module, basePicks+picksPerNode*size
	return p
}

var programs reuse.Pool[Program]

// Release hands the graph's memory back for reuse. No value or solver may be used afterwards.
func (p *Program) Release() {
	if max(len(p.picks), len(p.entries), len(p.cells)) > mostKeptEntries || p.module.File.Len() > mostKeptNodes {
		return
	}
	for _, solver := range p.solvers {
		if len(p.idleSolvers) < mostKeptSolvers && solver.reset() {
			p.idleSolvers = append(p.idleSolvers, solver)
		}
	}
	p.slots.Reset()
	p.labels.Reset()
	p.notes.Reset()
	p.traces.Reset()
	p.bodies.Reset()
	p.stores.Reset()
	p.sites.Reset()
	p.changes.Reset()
	p.nodes.Reset()
	p.namesakes.Reset()
	p.textSets.Reset()
	p.strings.Reset()
	clear(p.walked)
	p.walked = p.walked[:0]
	p.values.Reset()
	p.lists.Reset()
	p.links.Reset()
	clear(p.functions)
	clear(p.variables)
	clear(p.picks)
	clear(p.cells)
	clear(p.entries)
	clear(p.byNode)
	clear(p.solvers)
	*p = Program{
		functions: p.functions[:0], variables: p.variables[:0], picks: p.picks, cells: p.cells, entries: p.entries,
		byNode: p.byNode[:0], solvers: p.solvers[:0], memory: p.memory,
	}
	programs.PutLarge(p)
}

// GaveUp reports whether the work outgrew its bound, so that some answers were incomplete.
func (p *Program) GaveUp() bool { return p.module.Budget.Exceeded(limit.FlowSteps) }

// spend draws on the budget, and reports whether work may go on.
func (p *Program) spend(steps int) bool { return p.module.Budget.Spend(limit.FlowSteps, steps) }

// ValueOf returns the value of an expression where it stands.
func (p *Program) ValueOf(e ast.Expr) *Value {
	p.build(p.functionAround(e))
	id := p.module.File.ID(e)
	if p.byNode[id] == nil {
		p.byNode[id] = p.value(Unknown, e)
	}
	return p.byNode[id]
}

// Body returns the scope of the def or lambda that evaluates a node, or else the module's.
func (p *Program) Body(n ast.Ast) *sema.Scope { return p.bodyOf(p.module.ScopeOf(n)) }

// Expressions lists what a body evaluates, in order, leaving out the functions defined in it.
func (p *Program) Expressions(body *sema.Scope) []ast.Expr {
	return p.build(p.function(body)).expressions
}

func (p *Program) bodyOf(scope *sema.Scope) *sema.Scope {
	if body := scope.Function(); body != nil {
		return body
	}
	return p.module.Global
}

func (p *Program) functionAround(n ast.Ast) *function { return p.function(p.Body(n)) }

func (p *Program) function(scope *sema.Scope) *function {
	f := p.functions[scope.Index()]
	if f != nil {
		return f
	}
	const bytesPerFunction = 400
	p.module.Hold(bytesPerFunction)
	f = p.bodies.New()
	f.scope, f.result = scope, p.lazy(Either, nil, link{function: f})
	if arguments := ArgumentsOf(scope.Node); arguments != nil {
		f.parameters = make([]sema.Parameter, 0, len(arguments.Args))
		for parameter := range sema.Parameters(arguments) {
			f.parameters = append(f.parameters, parameter)
		}
	}
	p.functions[scope.Index()] = f
	return f
}

// ArgumentsOf returns the parameters of a def or a lambda, or nil.
func ArgumentsOf(definition ast.Ast) *ast.Arguments {
	switch n := definition.(type) {
	case *ast.FunctionDef:
		return n.Args
	case *ast.Lambda:
		return n.Args
	}
	return nil
}

// build walks a function if that has not been done. One walk never starts another.
func (p *Program) build(f *function) *function {
	if !f.built {
		if size := p.module.File.Len(); len(p.byNode) == 0 {
			p.byNode = slices.Grow(p.byNode, size)[:size]
		}
		f.built = true
		b, first := builder{Program: p, current: f, paths: p.spare}, len(p.walked)
		b.walk()
		f.expressions, p.spare = slices.Clip(p.walked[first:]), paths{trail: b.trail[:0], log: b.log[:0]}
	}
	return f
}

// expand finds the inputs of a value that leads into other functions, or into a container.
func (p *Program) expand(v *Value) {
	if !v.unexpanded {
		return
	}
	v.unexpanded = false
	switch v.Op {
	case Either:
		p.build(v.function)
	case Parameter:
		v.In = p.arguments(v.function, v.index)
	case Assigned:
		// A parameter's default, which is evaluated where the function is defined.
		v.In = p.lists.Copy(p.ValueOf(v.Node.(ast.Expr)))
	case Shared:
		v.In = p.contents(v.cell)
	case Passed:
		p.expandPassed(v)
	case picked:
		p.expandPick(v)
	}
}
