package analysis

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/internal/base/dotted"
	"github.com/astgate/astgate/internal/base/reuse"
	"github.com/astgate/astgate/internal/catalog"
	"github.com/astgate/astgate/internal/policy/limit"
	"github.com/astgate/astgate/internal/python/flow"
	"github.com/astgate/astgate/internal/python/invocation"
	"github.com/astgate/astgate/internal/python/sema"
)

// callIndex holds the calls of which the catalog says something, in order of evaluation.
type callIndex struct {
	calls []Call
	// byKind holds their facts, whether or not the conditions of those hold.
	byKind [catalog.Kinds][]Match
	// details has a bit for the detail of each of those, since most rules ask for one that the program lacks.
	details [catalog.Kinds]uint64
}

var callIndexes reuse.Pool[callIndex]

func indexCalls(p *Pass) *callIndex {
	x := callIndexes.Get()
	add := x.add
	for i, callees := range p.Callees() {
		if at := p.Calls[i]; p.mayBeListed(callees) && !p.visitCallees(at, invocation.Forward{Call: at}, callees, nil, deepestForward, add) {
			break
		}
	}
	x.addClientMethods(p)
	x.markCompleted()
	for i := range x.calls {
		for _, fact := range x.calls[i].Facts {
			x.byKind[fact.Kind] = append(x.byKind[fact.Kind], Match{&x.calls[i], fact})
			x.details[fact.Kind] |= catalog.ShapeOf(fact.Detail)
		}
	}
	return x
}

// mayBeListed spares the view of most calls: those of one function, of which the catalog says nothing.
func (p *Pass) mayBeListed(callees sema.Values) bool {
	if len(callees) != 1 || sema.FiltersOff {
		return true
	}
	callee := &callees[0]
	return callee.Kind == sema.Instance || callee.Partial() != nil || isOfClass(callee) || len(p.FactsOf(callee)) > 0
}

// add reports whether there is room for more. Past the budget, the first calls still give their findings.
func (x *callIndex) add(call Call) bool {
	const bytesPerCall, bytesPerFact, alwaysListed = 400, 24, 1000 // the bytes include its matches
	if len(call.Facts) > 0 {
		if !call.pass.Hold(bytesPerCall+bytesPerFact*len(call.Facts)) && len(x.calls) >= alwaysListed {
			return false
		}
		x.calls = append(x.calls, call)
	}
	return true
}

// markCompleted tells the partials that are called later, whose arguments are not all given yet.
func (x *callIndex) markCompleted() {
	var completed map[*ast.Call]bool
	for i := range x.calls {
		if begun := x.calls[i].begun; begun != nil {
			if completed == nil {
				completed = map[*ast.Call]bool{}
			}
			completed[begun.At] = true
		}
	}
	for i := range x.calls {
		x.calls[i].completed = x.calls[i].made.Later && completed[x.calls[i].At]
	}
}

func (x *callIndex) release() {
	clear(x.calls)
	x.calls, x.details = x.calls[:0], [catalog.Kinds]uint64{}
	for kind, matches := range x.byKind {
		x.byKind[kind] = matches[:0]
	}
	callIndexes.Put(x)
}

// Matches lists, in order of evaluation, the calls of which a kind of fact holds. An empty detail matches any.
// Where a name may be several functions that have the same fact, the first in the catalog stands for them.
func (p *Pass) Matches(kind catalog.Kind, detail string) []Match {
	if p.calls == nil {
		p.calls = indexCalls(p)
	}
	if !p.mayMatch(kind, detail) {
		return nil
	}
	var found []Match
	site := 0 // where the matches of the latest call begin
	for _, match := range p.calls.byKind[kind] {
		if !match.Fact.Says(kind, detail) || !match.Meets(match.Fact) {
			continue
		}
		if site < len(found) && found[site].At != match.At {
			site = len(found)
		}
		if same := slices.IndexFunc(found[site:], match.repeats); same < 0 {
			found = append(found, match)
		} else if match.precedes(found[site+same]) {
			found[site+same] = match
		}
	}
	return found
}

// mayMatch goes by the index, and so is true while that is still being made.
func (p *Pass) mayMatch(kind catalog.Kind, detail string) bool {
	return p.calls == nil || detail == "" || p.calls.details[kind]&catalog.ShapeOf(detail) != 0 || sema.FiltersOff
}

func (m Match) repeats(other Match) bool {
	return m.Call != other.Call && m.Func == other.Func && m.Fact.Detail == other.Fact.Detail && m.Fact.Variant == other.Fact.Variant &&
		m.Target().Expr == other.Target().Expr
}

func (m Match) precedes(other Match) bool {
	place := func(m Match) int {
		top := sema.TopLevel(m.Callee.Name)
		if library := catalog.LibraryOf(top); library != nil {
			return slices.Index(library.Imports(), top)
		}
		return math.MaxInt
	}
	return cmp.Or(cmp.Compare(place(m), place(other)), cmp.Compare(m.Fact.Line, other.Fact.Line)) < 0
}

// CallsAt yields every call that one written call may make, whether or not the catalog knows the function.
func (p *Pass) CallsAt(at *ast.Call) iter.Seq[Call] {
	return func(yield func(Call) bool) {
		p.visitCallees(at, invocation.Forward{Call: at}, p.Resolve(at.Func), nil, deepestForward, yield)
	}
}

// EveryCall is CallsAt for the whole program.
func (p *Pass) EveryCall() iter.Seq[Call] {
	return func(yield func(Call) bool) {
		for i, callees := range p.Callees() {
			if !p.visitCallees(p.Calls[i], invocation.Forward{Call: p.Calls[i]}, callees, nil, deepestForward, yield) {
				return
			}
		}
	}
}

// Forwarding is followed this deep, as in to_thread(operator.call, partial(f, x)); and a partial with more
// arguments is judged only where it is made. Both keep the work on one call bounded.
const deepestForward, longestPartial = 4, 64

func (p *Pass) visitCallees(at *ast.Call, made invocation.Forward, callees sema.Values, begun *Call, depth int, yield func(Call) bool) bool {
	// Any number of uses may ask about one long call. Past the budget, the short ones still give their findings.
	const longestFree = 16
	if length := len(made.Args) + len(made.Keywords); length > longestFree && !p.Budget.Spend(limit.NameSteps, length*len(callees)) {
		return true
	}
	made.Call = invocation.Spread(p.Module, made.Call)
	forwarded := false
	for i := range callees {
		call := p.newCall(at, made, &callees[i])
		if begun != nil {
			prepared := p.newCall(begun.At, begun.made, &callees[i])
			prepared.completed, call.begun = true, &prepared
		}
		if !yield(call) {
			return false
		}
		if depth == 0 || forwarded {
			continue
		}
		next, partial, ok := p.handedOn(&call)
		if ok && !p.visitCallees(at, next, p.Resolve(next.Func), partial, depth-1, yield) {
			return false
		}
		// A name that is one of several partials is followed into each, but only where the program calls it.
		forwarded = ok && (partial == nil || depth < deepestForward-1)
	}
	return true
}

// handedOn returns the call that a forwarder makes, or that a partial makes when it is called, with that partial.
func (p *Pass) handedOn(call *Call) (next invocation.Forward, partial *Call, ok bool) {
	if fact := call.Facts.First(catalog.Calls, ""); fact != nil {
		next, ok = invocation.ForwardedBy(p.Module, call.made.Call, fact)
		return next, nil, ok
	}
	prepared := call.Callee.Partial()
	if prepared == nil || len(prepared.Args)+len(prepared.Keywords) > longestPartial {
		return next, nil, false
	}
	first, ok := invocation.Forwarded(p.Module, prepared)
	if !ok {
		return next, nil, false
	}
	// A keyword of the later call wins, as the first of a name does here.
	next = invocation.Forward{Each: call.made.Each && len(first.Args) == 0, Blind: call.made.Blind, Call: &ast.Call{
		Func: first.Func, Args: slices.Concat(first.Args, call.made.Args), Keywords: slices.Concat(call.made.Keywords, first.Keywords),
	}}
	return next, &Call{At: prepared, made: first}, true
}

func (p *Pass) newCall(at *ast.Call, made invocation.Forward, callee *sema.Value) Call {
	call := Call{At: at, Func: made.Func, Callee: *callee, Name: cmp.Or(callee.LastName(), sema.LastName(made.Func)), pass: p, made: made}
	call.Facts = p.FactsOf(callee)
	if callee.Kind == sema.Instance {
		// Calling an object runs its __call__, which a library's base class may give it.
		for _, method := range p.Attribute(made.Func, "__call__") {
			if entry := invocation.Entry(&method); entry.Typed {
				call.Facts = entry.Facts
			}
		}
	}
	if len(made.Args) > 0 && isOfClass(callee) && !invocation.Entry(callee).Typed {
		// Path.unlink(p) is p.unlink().
		method := sema.Value{Kind: sema.External, Unimported: callee.Unimported, Name: strings.TrimSuffix(callee.Name, "."+call.Name) + "()." + call.Name}
		if entry := invocation.Entry(&method); entry.Typed {
			call.Facts, call.unbound = entry.Facts, made.Args[0]
			call.made.Call = &ast.Call{Func: made.Func, Args: made.Args[1:], Keywords: made.Keywords}
		}
	}
	return call
}

// isOfClass reports whether a library's function is taken from what looks like a class, as in a.B.c.
func isOfClass(function *sema.Value) bool {
	if function.Kind != sema.External {
		return false
	}
	owner, _ := dotted.Split(function.Name)
	return !strings.HasSuffix(owner, ")") && startsInCapital(dotted.Last(owner))
}

func startsInCapital(name string) bool { return name != "" && 'A' <= name[0] && name[0] <= 'Z' }

// ResultMatch finds a fact that holds of the call that gives a value, directly or by forwarding.
func (p *Pass) ResultMatch(v *flow.Value, kind catalog.Kind, detail string) (Match, bool) {
	if at := v.Call(); at != nil {
		for call := range p.CallsAt(at) {
			for _, fact := range call.Facts {
				if fact.Says(kind, detail) && !call.made.Later {
					if made := call; made.Meets(fact) {
						return Match{&made, fact}, true
					}
				}
			}
		}
	}
	return Match{}, false
}

// ResultIs reports whether a value is the result of a call that the catalog lists with is:trait.
func (p *Pass) ResultIs(v *flow.Value, trait string) bool {
	_, found := p.ResultMatch(v, catalog.Is, trait)
	return found
}
