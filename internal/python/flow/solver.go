package flow

import (
	"cmp"
	"slices"

	"github.com/astgate/astgate/internal/base/slab"
)

// Domain is one kind of fact about values. The zero fact means that nothing reaches a value.
type Domain[F comparable] struct {
	// Join gives the fact of a value that may be either of two.
	Join func(a, b F) F
	// Widen gives a coarser fact, for one that a loop keeps adding to. It is needed only if Join can rise without end.
	Widen func(F) F
	// Decide gives the fact of a value that does not depend on its inputs, which are then not looked at.
	Decide func(v *Value) (fact F, decided bool)
	// Combine gives the fact of a value that is computed, from those of its inputs. Nil joins them.
	Combine func(v *Value, in []F) F
	// Outside is what a caller that is not in the program passes to a function.
	Outside F
	// Local says that a parameter is not followed back to the callers, nor a part of what is Shared or Returned to the
	// functions that make it.
	Local bool
}

// Level is a fact that is joined by taking the higher.
type Level uint8

// Higher is the Join of a domain of levels.
func Higher(a, b Level) Level { return max(a, b) }

// Solver works out one domain's facts. It visits only what a question depends on, and that once.
//
// A function's summary is a table from the facts of its arguments to the facts of its results,
// with a row for each combination that occurs. So a helper that is called with clean data here and
// with tainted data there taints only the second result.
type Solver[F comparable] struct {
	program   *Program
	domain    Domain[F]
	states    map[stateKey[F]]*state[F]
	summaries map[*function][]*summary[F]
	anyCaller *summary[F]

	// stack holds the states whose inputs are being visited, and changed the inputs that have grown since they were read.
	stack   []*state[F]
	changed []edge[F]
	memory  slab.Slab[state[F]]
	lists   slab.Slab[*state[F]]
	facts   []F
}

// mostRevisions is how often a fact may rise before it is widened.
const mostRevisions = 8

// mostSummaries bounds the rows of one function's table. Further calls share the facts of all callers.
const mostSummaries = 32

type summary[F comparable] struct {
	function  *function
	arguments []F
}

type stateKey[F comparable] struct {
	value   *Value
	summary *summary[F]
}

type edge[F comparable] struct{ input, reader *state[F] }

// state is a value's fact within one summary.
type state[F comparable] struct {
	stateKey[F]
	fact        F
	in, readers []*state[F]
	// visited counts the inputs that have been put on the stack.
	visited int32
	// revisions counts the times that the fact has risen on a later round of a loop.
	revisions       int32
	opened, settled bool
	// callee is the summary that a call's arguments select.
	callee *summary[F]
	trace  *trace
}

// NewSolver returns a solver for one domain.
func NewSolver[F comparable](program *Program, domain Domain[F]) *Solver[F] {
	var s *Solver[F]
	for i, idle := range program.idleSolvers {
		if s, _ = idle.(*Solver[F]); s != nil {
			program.idleSolvers = slices.Delete(program.idleSolvers, i, i+1)
			break
		}
	}
	if s == nil {
		s = &Solver[F]{anyCaller: &summary[F]{}, states: map[stateKey[F]]*state[F]{}, summaries: map[*function][]*summary[F]{}}
	}
	s.program, s.domain, program.solvers = program, domain, append(program.solvers, s)
	return s
}

func (s *Solver[F]) reset() bool {
	if len(s.states) > mostKeptEntries {
		return false
	}
	clear(s.states)
	clear(s.summaries)
	s.memory.Reset()
	s.lists.Reset()
	s.domain = Domain[F]{}
	return true
}

// Fact returns what is true of a value, whoever calls its function. A domain may ask other solvers, but not its own.
func (s *Solver[F]) Fact(v *Value) F { return s.solve(v).fact }

func (s *Solver[F]) solve(v *Value) *state[F] {
	if !s.program.spend(1) {
		return cmp.Or(s.states[stateKey[F]{v, s.anyCaller}], &state[F]{})
	}
	root := s.state(v, s.anyCaller)
	s.open(root)
	for next := 0; (len(s.stack) > 0 || next < len(s.changed)) && !s.program.GaveUp(); s.program.spend(1) {
		if len(s.stack) > 0 {
			s.advance(s.stack[len(s.stack)-1])
		} else {
			s.revise(s.changed[next])
			next++
		}
	}
	s.stack, s.changed = s.stack[:0], s.changed[:0]
	return root
}

func (s *Solver[F]) state(v *Value, within *summary[F]) *state[F] {
	if v.Op == picked && (!s.domain.Local || !v.isRemotePart()) {
		s.program.expand(v)
	}
	if v.Op == Shared || v.Op == Parameter && v.function != within.function {
		within = s.anyCaller
	}
	at := stateKey[F]{v, within}
	found := s.states[at]
	if found == nil {
		const bytesPerState = 200 // with its entry in the map
		s.program.module.Hold(bytesPerState)
		found = s.memory.New()
		found.stateKey = at
		s.states[at] = found
	}
	return found
}

// open settles a state that needs no inputs, and puts any other on the stack.
func (s *Solver[F]) open(at *state[F]) {
	if at.opened {
		return
	}
	at.opened = true
	v := at.value
	if v.Op == Passed {
		s.program.expand(v)
	}
	if fact, decided := s.decide(at); decided {
		at.settled = true
		s.raise(at, fact, nil)
		return
	}
	s.program.expand(v)
	if v.Op == Parameter && !s.program.isPrivate(v.function) {
		s.raise(at, s.domain.Outside, nil)
	}
	s.program.module.Hold(bytesPerEdge * unusual(len(v.In)))
	at.in = s.lists.Copy(nil, nil)[:0]
	for _, input := range v.In {
		at.in = append(at.in, s.state(input, at.summary))
	}
	s.stack = append(s.stack, at)
}

func (s *Solver[F]) decide(at *state[F]) (fact F, decided bool) {
	switch v := at.value; {
	case v.Op == entered:
		return fact, false
	case v.Op == Parameter && at.summary != s.anyCaller:
		return at.summary.arguments[v.index], true
	case (v.Op == Parameter || v.Op == picked) && s.domain.Local:
		return s.domain.Outside, true
	}
	return s.domain.Decide(at.value)
}

// advance visits the next input of the state on top of the stack, or evaluates it once there is none.
func (s *Solver[F]) advance(at *state[F]) {
	if int(at.visited) < len(at.in) {
		input := at.in[at.visited]
		at.visited++
		if input.readers == nil {
			input.readers = s.lists.Copy(nil)[:0]
		}
		input.readers = append(input.readers, at)
		s.open(input)
		return
	}
	s.stack = s.stack[:len(s.stack)-1]
	at.settled = true
	s.evaluate(at)
}

// revise takes in one input's change. A value that only joins its inputs does not read the others again.
func (s *Solver[F]) revise(change edge[F]) {
	at, before := change.reader, change.reader.fact
	if s.joins(at.value.Op) {
		s.raise(at, change.input.fact, change.input)
	} else {
		s.evaluate(at)
	}
	if at.fact != before && s.domain.Widen != nil {
		if at.revisions++; at.revisions > mostRevisions {
			at.fact = s.domain.Widen(at.fact)
		}
	}
}

func (s *Solver[F]) joins(op Op) bool {
	switch op {
	case Assigned, Either, Shared, Parameter:
		return true
	case entered, Returned, Passed:
		return false
	}
	return s.domain.Combine == nil
}

func (s *Solver[F]) evaluate(at *state[F]) {
	s.program.spend(len(at.in))
	switch op := at.value.Op; {
	case s.joins(op):
		for _, input := range at.in {
			s.raise(at, input.fact, input)
		}
	case op == entered:
		if callee := s.summarize(at.value.function, s.factsOf(at.in)); callee != at.callee {
			at.callee = callee
			s.notify(at)
		}
	case op == Returned, op == Passed:
		s.evaluateCall(at)
	default:
		fact := s.domain.Combine(at.value, s.factsOf(at.in))
		s.raise(at, fact, cause(at.in, fact))
	}
}

func (s *Solver[F]) factsOf(states []*state[F]) []F {
	s.facts = s.facts[:0]
	for _, input := range states {
		s.facts = append(s.facts, input.fact)
	}
	return s.facts
}

// evaluateCall reads the callee's output in the summary that the arguments now select.
func (s *Solver[F]) evaluateCall(at *state[F]) {
	if callee := at.in[0].callee; callee != at.callee {
		at.callee, at.settled = callee, false
		at.in = append(at.in, s.state(at.value.output, callee))
		s.stack = append(s.stack, at)
		return
	}
	for _, output := range at.in[1:] {
		s.raise(at, output.fact, output)
	}
}

func (s *Solver[F]) summarize(f *function, arguments []F) *summary[F] {
	rows := s.summaries[f]
	for _, row := range rows {
		if slices.Equal(row.arguments, arguments) {
			return row
		}
	}
	if len(rows) == mostSummaries {
		return s.anyCaller
	}
	row := &summary[F]{f, slices.Clone(arguments)}
	s.summaries[f] = append(rows, row)
	return row
}

// raise joins a fact into a state; from is the input that it is owed to, or nil.
func (s *Solver[F]) raise(at *state[F], fact F, from *state[F]) {
	if fact = s.domain.Join(at.fact, fact); fact != at.fact {
		at.fact = fact
		at.trace = s.extend(at, from)
		s.notify(at)
	}
}

func (s *Solver[F]) notify(at *state[F]) {
	s.program.spend(len(at.readers))
	for _, reader := range at.readers {
		if reader.settled {
			s.changed = append(s.changed, edge[F]{at, reader})
		}
	}
}
