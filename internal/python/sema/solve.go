package sema

import (
	"errors"
	"math"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/internal/policy/limit"
)

// sourceKind says how a source gets its values.
type sourceKind uint8

const (
	fromConstant   sourceKind = iota // values is already complete
	fromExpr                         // expr
	fromAnnotation                   // an instance of the type that expr names
	fromAttribute                    // of.name
	fromItem                         // of[expr]
	fromElement                      // of[index], by unpacking
	fromIteration                    // each element of of
	fromSum                          // expr + of
	fromDeletion                     // what shows through once variable is deleted
	fromMember                       // variable, as an attribute of its class, or of its instances if index is 1
	fromEither                       // of and other
	fromJoin                         // what its links pass on
	fromLink                         // of, passed on to the join in other
)

// source is one unknown of the equations that bindings make: a set of values, and how to compute it.
type source struct {
	kind   sourceKind
	queued bool
	index  int32
	// round is the solver's round in which the source was first needed; after that round it is final.
	round     int32
	expr      ast.Expr
	name      string
	variable  *Variable
	of, other *source
	// next chains the links of a join, starting from the join.
	next *source

	values  Values
	readers []*source
}

// What work draws on the budget, where that is more than one step.
const (
	stepsPerModule = 500
	stepsPerNode   = 4
	stepsPerSource = 50
	stepsPerBase   = 8
	// stepsPerChoice is for each further thing that an expression may be, since every rule looks each of them up.
	stepsPerChoice = 60
)

// bytesPerSource includes a value, and bytesPerValue its path.
const bytesPerSource, bytesPerValue = 168, 72

// longestFree is the longest name or text whose uses draw no more than any other's.
const longestFree = 1 << 10

type solver struct {
	queue   []*source
	current *source
	round   int32
	gaveUp  bool
	results []Values
	// provisional counts the answers given while solving that may yet grow. What rests on none of them is final.
	provisional int
	// merged is scratch space for union, and gathered a stack for each.
	merged, gathered Values
	// derived holds the sources made on demand, for what is read from somewhere other than a name.
	derived map[derivedKey]*source
}

type derivedKey struct {
	kind sourceKind
	node ast.Ast
}

// ErrTangled is the error for a program on which the resolver gave up.
var ErrTangled = errors.New("gave up resolving names: past the limit on how many things may be bound to the same ones")

// GaveUp reports whether the program's names were too tangled to resolve, so that some values may be missing.
func (m *Module) GaveUp() bool { return m.gaveUp }

// spend draws on the budget, and reports whether resolving may go on.
func (m *Module) spend(steps int) bool {
	if !m.Budget.Spend(limit.NameSteps, steps) {
		m.gaveUp = true
	}
	return !m.gaveUp
}

// chargeForLongestName allows for any node to copy it: into a path, a private name or a message.
func (m *Module) chargeForLongestName() {
	const longestUsual = 256
	if excess := m.File.LongestName - longestUsual; excess > 0 {
		bytes := int(min(int64(excess)*int64(m.File.Len()), math.MaxInt32))
		m.gaveUp = !m.Budget.Spend(limit.LongUses, bytes) || !m.Hold(bytes)
	}
}

func (m *Module) chargeForLength(values Values) {
	for i := range values {
		// Unlike a string, a name is copied when an attribute is joined to it.
		if size := len(values[i].Name); size > longestFree && (!m.Budget.Spend(limit.LongUses, size) || values[i].Kind == External && !m.Hold(size)) {
			m.gaveUp = true
		}
	}
}

func (m *Module) newSource(s source) *source {
	allocated := m.memory.sources.New()
	*allocated = s
	return allocated
}

// constant and the other common sources are made in place, which spares copying a whole one.
func (m *Module) constant(v Value) *source {
	s := m.memory.sources.New()
	s.values = m.single(v)
	return s
}

func (m *Module) valueOf(e ast.Expr) *source {
	s := m.memory.sources.New()
	s.kind, s.expr = fromExpr, e
	return s
}

func (m *Module) describedBy(annotation ast.Expr) *source {
	s := m.valueOf(annotation)
	s.kind = fromAnnotation
	return s
}

func (m *Module) opaque(name ast.Identifier) *source { return m.constant(Value{Name: string(name)}) }

func (m *Module) either(a, b *source) *source {
	return m.newSource(source{kind: fromEither, of: a, other: b})
}

// join adds a member to *joined, which it creates if need be. Each member passes on only its own
// changes, so a join of thousands is not recomputed for each of them.
func (m *Module) join(joined **source, member *source) {
	if *joined == nil {
		*joined = m.newSource(source{kind: fromJoin})
	}
	link := m.memory.sources.New()
	link.kind, link.of, link.other, link.next = fromLink, member, *joined, (*joined).next
	(*joined).next = link
}

// derive returns the one source for key, made by create when it is first needed.
func (m *Module) derive(key derivedKey, create func() *source) *source {
	s := m.derived[key]
	if s == nil {
		if m.derived == nil {
			m.derived = map[derivedKey]*source{}
		}
		m.spend(stepsPerSource)
		s = create()
		m.derived[key] = s
	}
	return s
}

// indirect evaluates an expression that stands elsewhere, and so may lead back to the one being evaluated.
func (m *Module) indirect(e ast.Expr) Values {
	return m.read(m.derive(derivedKey{kind: fromExpr, node: e}, func() *source {
		return m.valueOf(e)
	}))
}

// read returns a source's values. While solving, those are the values so far, and the reader is
// computed again when they grow; otherwise they are final.
func (m *Module) read(s *source) Values {
	if s == nil {
		return nil
	}
	if s.kind == fromConstant {
		return s.values
	}
	if m.current == nil {
		if s.round == 0 {
			m.round++
			m.start(s)
			m.solve()
		}
		return s.values
	}
	if s.round == 0 {
		m.start(s)
	}
	if s.round == m.round {
		if m.provisional++; len(s.readers) == 0 || s.readers[len(s.readers)-1] != m.current {
			s.readers = m.memory.readers.Append(s.readers, m.current)
		}
	}
	return s.values
}

func (m *Module) start(s *source) {
	s.round = m.round
	if s.kind != fromJoin {
		m.enqueue(s)
		return
	}
	for link := s.next; link != nil; link = link.next {
		m.enqueue(link)
	}
}

func (m *Module) enqueue(s *source) {
	if !s.queued {
		s.queued = true
		m.queue = append(m.queue, s)
	}
}

func (m *Module) solve() {
	for len(m.queue) > 0 && !m.GaveUp() {
		s := m.queue[len(m.queue)-1]
		m.queue = m.queue[:len(m.queue)-1]
		s.queued, m.current = false, s
		values := m.compute(s)
		if s.kind == fromLink {
			s = s.other
		}
		if grown := m.union(s.values, values); len(grown) > len(s.values) {
			s.values = grown
			m.spend(len(s.readers))
			for _, reader := range s.readers {
				m.enqueue(reader)
			}
		}
	}
	m.current = nil
}

func (m *Module) compute(s *source) Values {
	switch s.kind {
	case fromExpr:
		return m.Resolve(s.expr)
	case fromAnnotation:
		return m.instancesOf(s.expr)
	case fromAttribute:
		return m.attribute(m.read(s.of), s.name)
	case fromItem:
		return m.item(m.read(s.of), s.expr)
	case fromElement:
		return m.each(m.read(s.of), func(v Value) Values { return m.element(v, int(s.index)) })
	case fromIteration:
		return m.each(m.read(s.of), m.elements)
	case fromSum:
		return m.concatenate(m.Resolve(s.expr), m.read(s.of))
	case fromDeletion:
		return m.afterDeletion(s.variable)
	case fromMember:
		return m.findMember(s.variable.Scope.Node.(*ast.ClassDef), s.variable.Name, s.index == 1)
	case fromEither:
		return m.union(m.read(s.of), m.read(s.other))
	default:
		return m.read(s.of)
	}
}

// each joins what f gives for each of the values.
func (m *Module) each(values Values, f func(Value) Values) Values {
	if len(values) == 1 {
		return f(values[0])
	}
	first := len(m.gathered)
	for _, v := range values {
		results := f(v)
		m.gathered = append(m.gathered, results...)
	}
	all := m.gathered[first:]
	m.gathered = m.gathered[:first]
	if m.Hold(bytesPerValue * len(all)); len(all) == 0 {
		return nil
	}
	return m.union(m.single(all[0]), all[1:])
}
