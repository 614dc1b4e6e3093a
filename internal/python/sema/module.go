// Package sema says what each name in a program may be.
//
// One walk, in the order that Python evaluates, gathers every scope and its bindings, so no use is
// settled before all of its scope is known. An expression is then resolved on demand to the set of
// values that it may have: a gate must consider everything a name might be. Bindings that feed each
// other, as in a loop, are solved together on a worklist, never by recursion.
//
// Nothing here depends on a policy or on data flow, so tuning a rule cannot change an exported tree.
package sema

import (
	"iter"
	"slices"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/base/reuse"
	"github.com/astgate/astgate/internal/base/slab"
	"github.com/astgate/astgate/internal/policy/limit"
)

// Module is an analysed program. It is for one goroutine, since resolving fills its caches.
type Module struct {
	File *pyast.File
	// Budget is what every stage that works on the module draws on.
	Budget *limit.Budget
	// Global is the module's own scope.
	Global *Scope
	// Exports, if set before anything is resolved, gives what a path stands for in another file of the same answer.
	Exports func(path string) Values

	// The nodes that rules ask for most, in order of evaluation. [All] finds any other kind.
	Calls         []*ast.Call
	Attributes    []*ast.Attribute
	Functions     []*ast.FunctionDef
	Classes       []*ast.ClassDef
	Subscripts    []*ast.Subscript
	Dicts         []*ast.Dict
	ClassPatterns []*pyast.MatchClass
	// Loops holds for and while statements and comprehensions.
	Loops []ast.Ast
	// RepeatedParameters holds those that have the name of an earlier one.
	RepeatedParameters []*ast.Arg
	// Captures holds the patterns that bind a name.
	Captures []*pyast.MatchAs
	// Reads holds the names that are read.
	Reads []*ast.Name
	// Assignments holds each target of =, := and an annotated assignment with a value.
	Assignments []Assignment
	// Imports holds Import and ImportFrom statements.
	Imports []ast.Stmt
	// Stored holds those of Attributes that are set, and KeywordCalls those of Calls that have a keyword or a **.
	Stored       []*ast.Attribute
	KeywordCalls []*ast.Call
	Tries        []*ast.Try
	Ifs          []*ast.If
	WithItems    []*ast.WithItem
	Texts        []*ast.Str
	// Restricted holds what the compiler has rules for: break, continue, return, yield, await,
	// async for and with, match, global, nonlocal and starred expressions.
	Restricted []ast.Ast

	// readWords and attributeWords hold the sketch of each of Reads and Attributes.
	readWords, attributeWords []uint32
	// unsettled holds the IDs of the reads that the walk did not find to be bound in their own scope.
	unsettled []int32
	facts     []fact // by node ID
	scopes    []*Scope
	// variables holds each by its number. The first two are nil: see [fact.variable].
	variables []*Variable
	regions   []region
	stars     []starImport
	// statementEnds holds the clock at the end of each top-level statement.
	statementEnds []int32
	firstRuns     []int32
	hasFields     bool
	// statements is filled by statementIDs, for the few programs that need it.
	statements []int32

	words *wordFilter
	// looksUp is false if the words rule out any look-up by name.
	looksUp bool

	solver
	paths           *pathCache
	resolvedCallees []Values
	calleeStarts    []Starts
	lookups         []Lookup
	memory          memory
	// held is what [Module.Hold] has drawn.
	held int
}

// Assignment is one target, and what is assigned to it. Matching tuples are taken apart.
type Assignment struct{ Target, Value ast.Expr }

// fact is where one node stands.
type fact struct {
	parent, scope int32
	moment
	// inner and resolved are indexes into scopes and solver.results, plus one.
	inner, resolved int32
	// variable is the number of the one that a name means: 0 until it is asked for, and [noVariable] for none.
	variable int32
}

const noVariable = 1

type memory struct {
	scopes       slab.Slab[Scope]
	variables    slab.Slab[Variable]
	bindings     slab.Slab[Binding]
	sources      slab.Slab[source]
	values       slab.Slab[Value]
	bindingLists slab.Slab[*Binding]
	readers      slab.Slab[*source]
	expressions  slab.Slab[ast.Expr]
	children     []ast.Ast
	stores       []attributeStore
	indexes      variableIndexes
}

var modules reuse.Pool[Module]

// Analyze gathers the scopes and bindings of a file that is no part of a snippet, and so has a budget of its own.
func Analyze(file *pyast.File) *Module {
	return AnalyzeWithin(file, limit.NewBudget(len(file.Source), limit.DefaultSize))
}

// AnalyzeWithin gathers the scopes and bindings of one of a snippet's programs.
func AnalyzeWithin(file *pyast.File, budget *limit.Budget) *Module {
	m := newModule(file, budget)
	m.facts = slices.Grow(m.facts, file.Len())[:file.Len()]
	clear(m.facts)
	m.variables = append(m.variables, nil, nil)
	m.chargeForLongestName()
	m.spend(stepsPerModule + stepsPerNode*file.Len())
	collect(m)
	m.Hold(bytesPerNode*file.Len() + m.memory.bytes())
	return m
}

func newModule(file *pyast.File, budget *limit.Budget) *Module {
	m := modules.Get()
	if m.words == nil {
		m.words, m.paths = new(wordFilter), new(pathCache)
	}
	m.File, m.Budget = file, budget
	return m
}

// bytesPerNode is a node's fact, and its share of the lists by kind and of the values that are resolved later.
const bytesPerNode = 44

func (m *memory) bytes() int {
	const indexEntry = 2 // a variable's entry in its scope's index is about its own size again
	return m.scopes.Bytes() + indexEntry*m.variables.Bytes() + m.bindings.Bytes() + m.sources.Bytes() + m.values.Bytes() + m.bindingLists.Bytes() +
		m.expressions.Bytes()
}

// Hold draws on the budget for memory that lives as long as the module, and reports whether there was that much.
func (m *Module) Hold(bytes int) bool {
	m.held += bytes
	return m.Budget.Spend(limit.Memory, bytes)
}

// Release hands the module's memory back for reuse. Nothing got from it but strings may be used afterwards.
func (m *Module) Release() {
	const largestKept = 1 << 18
	m.Hold(-m.held)
	if m.File.Len() > largestKept {
		return
	}
	m.memory.scopes.Reset()
	m.memory.variables.Reset()
	m.memory.bindings.Reset()
	m.memory.sources.Reset()
	m.memory.values.Reset()
	m.memory.bindingLists.Reset()
	m.memory.readers.Reset()
	m.memory.expressions.Reset()
	clear(m.words[:])
	m.memory.indexes.reset()
	m.memory.stores = m.memory.stores[:0]
	*m = Module{
		Calls: m.Calls[:0], Attributes: m.Attributes[:0], Functions: m.Functions[:0], Classes: m.Classes[:0],
		Subscripts: m.Subscripts[:0], Dicts: m.Dicts[:0], ClassPatterns: m.ClassPatterns[:0], Reads: m.Reads[:0],
		Assignments: m.Assignments[:0], Captures: m.Captures[:0], Loops: m.Loops[:0],
		Tries: m.Tries[:0], Texts: m.Texts[:0], Restricted: m.Restricted[:0], unsettled: m.unsettled[:0],
		Stored: m.Stored[:0], Ifs: m.Ifs[:0], WithItems: m.WithItems[:0], KeywordCalls: m.KeywordCalls[:0], readWords: m.readWords[:0], attributeWords: m.attributeWords[:0],
		Imports: m.Imports[:0], facts: m.facts[:0], scopes: m.scopes[:0], regions: m.regions[:0], variables: m.variables[:0],
		statementEnds: m.statementEnds[:0], paths: m.paths, words: m.words,
		resolvedCallees: m.resolvedCallees[:0], calleeStarts: m.calleeStarts[:0],
		memory: m.memory,
		solver: solver{queue: m.queue[:0], results: m.results[:0], merged: m.merged, gathered: m.gathered},
	}
	modules.PutLarge(m)
}

func (m *Module) factOf(n pyast.AnyNode) *fact { return &m.facts[m.File.ID(n)] }

// Parent returns the node that holds n, or nil for the module. An elif's parent is the branch before it.
func (m *Module) Parent(n pyast.AnyNode) ast.Ast {
	if parent := m.factOf(n).parent; parent >= 0 {
		return m.File.Node(int(parent))
	}
	return nil
}

// Statement returns the innermost statement that is or holds n, or nil for the module.
func (m *Module) Statement(n ast.Ast) ast.Stmt {
	const longestClimb = 32
	for steps := 0; n != nil; n, steps = m.Parent(n), steps+1 {
		if statement, ok := n.(ast.Stmt); ok {
			return statement
		}
		if steps == longestClimb {
			statement, _ := m.File.Node(int(m.statementIDs()[m.File.ID(n)])).(ast.Stmt)
			return statement
		}
	}
	return nil
}

// statementIDs spares each term of a long sum the climb through all the others. A parent's ID is above its children's.
func (m *Module) statementIDs() []int32 {
	if m.statements == nil {
		m.statements = make([]int32, m.File.Len())
		for id := m.File.Len() - 1; id >= 0; id-- {
			m.statements[id] = int32(id)
			if parent := m.facts[id].parent; int(parent) > id && !Is[ast.Stmt](m.File.Node(id)) {
				m.statements[id] = m.statements[parent]
			}
		}
	}
	return m.statements
}

// ScopeOf returns the scope that n is evaluated in. For an Arg that is its function's scope.
func (m *Module) ScopeOf(n pyast.AnyNode) *Scope { return m.scopes[m.factOf(n).scope] }

// Inner returns the scope that a def, lambda, class or comprehension opens, or nil.
func (m *Module) Inner(n pyast.AnyNode) *Scope {
	if inner := m.factOf(n).inner; inner > 0 {
		return m.scopes[inner-1]
	}
	return nil
}

// Scopes lists every scope, outer ones first.
func (m *Module) Scopes() []*Scope { return m.scopes }

// All yields every node of one type, children before parents. It passes over the whole file.
func All[N ast.Ast](m *Module) iter.Seq[N] {
	return func(yield func(N) bool) {
		for id := range m.File.Len() {
			if n, ok := m.File.Node(id).(N); ok && !yield(n) {
				return
			}
		}
	}
}

// Within yields root and the nodes under it in source order, passing over those under a node that
// descend refuses. A nil descend refuses none.
func (m *Module) Within(root ast.Ast, descend func(ast.Ast) bool) iter.Seq[ast.Ast] {
	return func(yield func(ast.Ast) bool) {
		for stack := []ast.Ast{root}; len(stack) > 0; {
			top := len(stack) - 1
			n := stack[top]
			stack = stack[:top]
			if !yield(n) {
				return
			}
			if descend == nil || descend(n) {
				stack = m.File.AppendChildren(stack, n)
				slices.Reverse(stack[top:])
			}
		}
	}
}
