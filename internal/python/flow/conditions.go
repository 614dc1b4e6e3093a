package flow

import (
	"strings"

	"github.com/go-python/gpython/ast"
	"github.com/go-python/gpython/py"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/catalog"
	"github.com/astgate/astgate/internal/python/invocation"
	"github.com/astgate/astgate/internal/python/sema"
)

// This file walks conditions, and notes what each outcome shows about the values tested.

// test evaluates e and ends the path at yes or at no.
func (b *builder) test(e ast.Expr, yes, no *label) *Value {
	switch n := e.(type) {
	case *ast.BoolOp:
		return b.record(n, b.shortCircuit(n, yes, no))
	case *ast.UnaryOp:
		if n.Op == ast.Not {
			b.test(n.Operand, no, yes)
			return b.record(n, b.value(Scalar, n))
		}
	}
	value := b.eval(e)
	if truth, known := literalTruth(e); known {
		if truth {
			b.jump(yes)
		} else {
			b.jump(no)
		}
		return value
	}
	start := b.label()
	b.fork(start)
	b.assume(e, true, mostIndirect)
	b.jump(yes)
	b.resume(start)
	b.assume(e, false, mostIndirect)
	b.jump(no)
	return value
}

func literalTruth(e ast.Expr) (truth, known bool) {
	switch n := e.(type) {
	case *ast.NameConstant:
		return n.Value == py.True, true
	case *ast.Num:
		number, isInt := n.N.(py.Int)
		return number != 0, isInt
	}
	return false, false
}

func (b *builder) shortCircuit(n *ast.BoolOp, yes, no *label) *Value {
	last := len(n.Values) - 1
	values := make([]*Value, 0, len(n.Values))
	for _, operand := range n.Values[:last] {
		next := b.label()
		if n.Op == ast.And {
			values = append(values, b.test(operand, next, no))
		} else {
			values = append(values, b.tested(b.test(operand, yes, next), Present, operand, nil))
		}
		b.resume(next)
	}
	return b.either(append(values, b.test(n.Values[last], yes, no))...)
}

// These bound how far a test is followed back through variables that hold its answer, and how much of it is read.
const mostIndirect, mostOperands = 4, 16

// assume notes what follows from an expression, already evaluated, being true or false.
func (b *builder) assume(e ast.Expr, truth bool, reach int) {
	if b.spend(1); b.duties != nil || reach == 0 {
		return
	}
	switch n := e.(type) {
	case *ast.Compare:
		if len(n.Ops) == 1 {
			b.assumeComparison(n, truth)
		}
	case *ast.Call:
		b.assumeCall(n, truth)
	case *ast.UnaryOp:
		if n.Op == ast.Not {
			b.assume(n.Operand, !truth, reach)
		}
	case *ast.BoolOp:
		if truth == (n.Op == ast.And) && !b.GaveUp() {
			for _, operand := range n.Values[:min(len(n.Values), mostOperands)] {
				b.assume(operand, truth, reach)
			}
		}
	case *ast.BinOp:
		if n.Op == ast.Sub && !truth && sema.Is[*ast.Call](n.Left) {
			b.learnOfEach(n.Left, b.Each(b.evaluated(n.Right)))
		}
	case *ast.ListComp:
		// No element is left by [x for x in xs if x not in allowed].
		if clause := n.Generators[0]; !truth && len(n.Generators) == 1 && len(clause.Ifs) == 1 {
			b.assumeOfEach(clause, clause.Ifs[0], false)
		}
	case *ast.Name:
		held := b.evaluated(n).Identity()
		if answer, ok := held.Node.(ast.Expr); ok && held.depth == 0 && answer != e {
			b.assume(answer, truth, reach-1)
		}
	}
	if truth {
		b.learn(e, Present, e, nil)
	} else if url := b.urlOfHost(b.evaluated(e).Identity()); url != nil {
		b.learn(url, Hostless, e, nil)
	}
}

func (b *builder) assumeComparison(n *ast.Compare, truth bool) {
	left, right, op := n.Left, n.Comparators[0], n.Ops[0]
	holds := truth == (op == ast.Eq || op == ast.Is || op == ast.In || op == ast.LtE)
	switch op {
	case ast.In, ast.NotIn:
		if holds {
			b.learnOneOf(left, n, b.Each(b.evaluated(right)))
		} else if sema.IsNone(left) {
			b.assumeOfAll(right, true)
		}
	case ast.LtE:
		if holds && sema.Is[*ast.Call](left) {
			b.learnOfEach(left, b.Each(b.evaluated(right)))
		}
	case ast.Eq, ast.NotEq, ast.Is, ast.IsNot:
		if sema.IsNone(left) || sema.Is[*ast.Str](left) {
			left, right = right, left
		}
		if sema.IsNone(right) && !holds {
			b.learn(left, Present, n, nil)
		} else if !sema.IsNone(right) && holds {
			b.learnOneOf(left, n, b.evaluated(right))
		}
	}
}

func (b *builder) assumeCall(call *ast.Call, truth bool) {
	if url := sema.Argument(call, 0, "url"); truth && url != nil && catalog.Method(sema.LastName(call.Func)).Facts.Has(catalog.Is, "url-check") {
		b.learn(url, Accepted, call, nil)
	}
	if callees := b.callees(call); len(callees.functions) == 1 && !callees.open {
		b.afterCall(call, b.evaluated(call), outcomeOf(truth))
		return
	}
	method, isMethod := call.Func.(*ast.Attribute)
	first := sema.Argument(call, 0)
	switch name := sema.LastName(call.Func); {
	case name == "all" && truth, name == "any" && !truth:
		b.assumeOfAll(first, truth)
	case !truth:
	case isMethod && name == "issubset" && first != nil:
		b.learnOfEach(method.Value, b.Each(b.evaluated(first)))
	case isMethod:
		b.learn(method.Value, Accepted, call, nil)
	case first != nil && (name == "isinstance" || name == "hasattr" || name == "getattr" || name == "bool" || name == "callable"):
		b.learn(first, Present, call, nil)
	}
}

// assumeOfAll reads all(x in allowed for x in xs), any(x not in allowed for x in xs) and all((x, y)).
func (b *builder) assumeOfAll(argument ast.Expr, truth bool) {
	for _, element := range sema.Elements(argument) {
		if element != nil && truth {
			b.learn(element, Present, argument, nil)
		}
	}
	if generator, ok := argument.(*ast.GeneratorExp); ok && len(generator.Generators) == 1 && len(generator.Generators[0].Ifs) == 0 {
		b.assumeOfEach(generator.Generators[0], generator.Elt, truth)
	}
}

// assumeOfEach notes that a condition has that truth in every round of a comprehension.
func (b *builder) assumeOfEach(clause ast.Comprehension, condition ast.Expr, truth bool) {
	test, ok := condition.(*ast.Compare)
	if ok && len(test.Ops) == 1 && sema.Is[*ast.Name](test.Left) && b.slotOf(test.Left) == b.slotOf(clause.Target) &&
		(truth && test.Ops[0] == ast.In || !truth && test.Ops[0] == ast.NotIn) {
		b.learnOfEach(clause.Iter, b.Each(b.evaluated(test.Comparators[0])))
	}
}

// learnOneOf looks through a change of case or spacing, from a parsed host back to its URL, and from a
// command's first word back to the command.
func (b *builder) learnOneOf(e ast.Expr, test ast.Ast, allowed *Value) {
	for {
		receiver, name := methodCall(e)
		if name != "lower" && name != "upper" && name != "casefold" && name != "strip" || len(e.(*ast.Call).Args) > 0 {
			break
		}
		e = receiver
	}
	if url := b.urlOfHost(b.evaluated(e).Identity()); url != nil {
		b.learn(url, HostOneOf, test, allowed)
	}
	b.learn(e, OneOf, test, allowed)
	if first, ok := b.sourceOf(e).(*ast.Subscript); ok && literalKey(sema.Key(first)) == (key{item, "0"}) {
		b.learn(first.Value, FirstOneOf, test, allowed)
	}
}

func (b *builder) urlOfHost(host *Value) ast.Expr {
	if host.Key() != "hostname" && host.Key() != "netloc" {
		return nil
	}
	if call := host.owner.Identity().Call(); call != nil && invocation.HasTrait(b.module.Resolve(call.Func), "url-parser") {
		return sema.Argument(call, 0, "url")
	}
	return nil
}

// learnOfEach looks through set(xs) and xs.keys(), which have the elements of xs.
func (b *builder) learnOfEach(e ast.Expr, allowed *Value) {
	if call, ok := e.(*ast.Call); ok && len(call.Args) == 1 && sema.LastName(call.Func) == "set" {
		e = call.Args[0]
	}
	if receiver, name := methodCall(e); name == "keys" || name == "items" {
		e = receiver
	}
	b.learn(e, EachOneOf, e, allowed)
}

// allowedValues returns what a loop's variable is known to be among at the end of a round, or nil.
func (b *builder) allowedValues(target ast.Expr) *Value {
	if pair, ok := target.(*ast.Tuple); ok && len(pair.Elts) == 2 {
		if _, name := methodCall(b.module.Parent(target).(*ast.For).Iter); name == "items" {
			target = pair.Elts[0]
		}
	}
	if s := b.slotOf(target); s != nil && s.value != nil && s.value.Learned == OneOf && !b.dead {
		return s.value.In[1]
	}
	return nil
}

// learn replaces what the slot of e holds by a tested value, unless it has been given another since e was evaluated.
func (b *builder) learn(e ast.Expr, learned Learned, test ast.Ast, allowed *Value) {
	if b.duties != nil {
		return
	}
	held := b.evaluated(e)
	if walrus, ok := e.(*pyast.NamedExpr); ok {
		e = walrus.Target
	}
	s := b.slotOf(e)
	if s == nil {
		return
	}
	if known := b.held(s); known != nil {
		if known.Identity() != held.Identity() {
			return
		}
		held = known
	}
	b.set(s, b.tested(held, learned, test, allowed))
}

func (b *builder) tested(v *Value, learned Learned, test ast.Ast, allowed *Value) *Value {
	if learned == Present && v.Learned == Present {
		return v
	}
	var result *Value
	if allowed != nil {
		result = b.alias(Tested, test, v, allowed)
	} else {
		result = b.alias(Tested, test, v)
		result.epoch = v.epoch
	}
	result.Learned = learned
	return result
}

// accept notes that a call which checks its argument has not raised.
func (b *builder) accept(call *ast.Call) {
	name := sema.LastName(call.Func)
	first := sema.Argument(call, 0, "instance", "obj")
	switch {
	case first != nil && (name == "assertIsNotNone" || name == "assertIsInstance"):
		b.learn(first, Present, call, nil)
	case first != nil && (strings.Contains(name, "validate") || name == "parse_obj"):
		b.learn(first, Accepted, call, nil)
	case len(call.Keywords) == 1 && call.Keywords[0].Arg == "" && b.module.Resolve(call.Func).Has(sema.Class):
		b.learn(call.Keywords[0].Value, Accepted, call, nil)
	}
}

// methodCall returns the receiver and the method's name if e is such a call.
func methodCall(e ast.Expr) (ast.Expr, string) {
	if call, ok := e.(*ast.Call); ok {
		if method, ok := call.Func.(*ast.Attribute); ok {
			return method.Value, string(method.Attr)
		}
	}
	return nil, ""
}
