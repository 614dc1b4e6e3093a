package flow

import (
	"slices"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/catalog"
	"github.com/astgate/astgate/internal/python/invocation"
	"github.com/astgate/astgate/internal/python/sema"
)

// This file walks the statements that have several paths through them.

// branches takes a chain of elifs as one statement, however long.
func (b *builder) branches(n *ast.If) {
	done := b.label()
	for {
		yes, no := b.label(), b.label()
		b.test(n.Test, yes, no)
		b.blockFrom(yes, n.Body)
		b.jump(done)
		next := sema.Elif(n)
		if next == nil {
			b.blockFrom(no, n.Orelse)
			break
		}
		b.resume(no)
		n = next
	}
	b.meet(done)
}

func (b *builder) blockFrom(start *label, body []ast.Stmt) {
	b.resume(start)
	b.block(body)
}

func (b *builder) while(n *ast.While) {
	heads := b.openLoop(n)
	after, enters, ends := b.label(), b.label(), b.label()
	b.test(n.Test, enters, ends)
	b.resume(enters)
	b.loopBody(n.Body, after, heads)
	b.blockFrom(ends, n.Orelse)
	b.meet(after)
}

func (b *builder) forLoop(n *ast.For) {
	element := b.Each(b.eval(n.Iter))
	heads := b.openLoop(n)
	after, ends := b.label(), b.label()
	b.fork(b.to.raise)
	b.fork(ends)
	b.assign(n.Target, element)
	b.loopBody(n.Body, after, heads)
	allowed := b.allowedValues(n.Target)
	b.resume(ends)
	if allowed != nil {
		b.learnOfEach(n.Iter, allowed)
	}
	b.block(n.Orelse)
	b.meet(after)
}

// openLoop gives each variable that a loop mentions a value that later rounds will add to.
func (b *builder) openLoop(loop ast.Stmt) []binding {
	b.epoch++
	b.stamp++
	var heads []binding
	carry := func(s *slot, rebound bool) {
		if s.stamp != b.stamp && !s.borrowed {
			s.stamp = b.stamp
			head := b.value(Either, nil)
			if s.value != nil {
				head = b.alias(Either, nil, s.value)
			}
			b.set(s, head)
			heads = append(heads, binding{s, head})
		}
		if rebound {
			b.forget(s)
		}
	}
	runsHere := func(n ast.Ast) bool { return !sema.Is[*ast.FunctionDef](n) && !sema.Is[*ast.Lambda](n) && !b.GaveUp() }
	for n := range b.module.Within(loop, runsHere) {
		b.spend(1)
		if b.duties != nil {
			for _, e := range b.duties.events[n] {
				carry(e.slot, false)
			}
		} else if s, rebound := b.mentioned(n); s != nil {
			for _, other := range b.otherNames(s) {
				carry(other, false)
			}
			carry(s, rebound)
			if name, ok := n.(*ast.Name); ok {
				if whole := b.wholeOf(name); whole != name {
					carry(b.slotOf(whole), false)
				}
			}
		}
	}
	return heads
}

// forget drops the claim that a slot, or a part of it, is the object that it was before a loop.
func (b *builder) forget(s *slot) {
	if s.borrowed {
		b.set(s, nil)
	} else {
		s.value.same = nil
	}
	b.forgetParts(s)
}

// mentioned returns the slot that a node names, and whether it gives the slot another object.
func (b *builder) mentioned(node ast.Ast) (s *slot, rebound bool) {
	switch n := node.(type) {
	case *ast.Name:
		s = b.slotOf(n)
		rebound = s != nil && n.Ctx != ast.Load
		if rebound && s.value != nil && s.value.Identity().Op == Sequence {
			// += extends a list in place.
			rebound = !sema.Is[*ast.AugAssign](b.module.Parent(n))
		}
		return s, rebound
	case *ast.Attribute:
		if n.Ctx != ast.Load {
			return b.slotOf(n), true
		}
	case *ast.Subscript:
		if n.Ctx != ast.Load {
			return b.slotOf(n), true
		}
	case *pyast.MatchAs:
		return b.variableSlot(b.module.ScopeOf(n).Lookup(string(n.Name))), true
	}
	return nil, false
}

// loopBody leaves the walk at the end of a round.
func (b *builder) loopBody(body []ast.Stmt, after *label, heads []binding) {
	outer, again := b.to, b.label()
	b.to.brk, b.to.cont = after, again
	b.block(body)
	b.to = outer
	b.meet(again)
	for _, head := range heads {
		if last := head.slot.value; !b.dead && last != nil && last != head.value {
			head.value.In = append(head.value.In, last)
		}
	}
}

// try walks a finally block once, from all the ways into it. Each way then goes on with its own
// state and the block's changes, so an exception's state does not leak into the code that follows.
func (b *builder) try(n *ast.Try) {
	if len(n.Finalbody) == 0 {
		b.handle(n)
		return
	}
	outer, inner := b.to, exits{b.label(), b.label(), b.label(), b.label()}
	completes, start, after := b.label(), b.label(), b.label()
	b.to = inner
	b.handle(n)
	b.jump(completes)
	b.to = outer

	ways := slices.DeleteFunc([]struct{ from, to *label }{
		{inner.raise, outer.raise}, {inner.ret, outer.ret}, {inner.brk, outer.brk}, {inner.cont, outer.cont}, {completes, after},
	}, func(way struct{ from, to *label }) bool { return way.from.arrivals == 0 })
	for _, way := range ways {
		b.resume(way.from)
		b.jump(start)
	}
	b.resume(start)
	base := len(b.trail)
	b.block(n.Finalbody)
	if changes := b.changesSince(base); !b.dead {
		for _, way := range ways {
			b.resume(way.from)
			for _, change := range changes {
				b.set(change.slot, change.value)
			}
			b.jump(way.to)
		}
	}
	b.resume(after)
}

func (b *builder) handle(n *ast.Try) {
	if len(n.Handlers) == 0 {
		b.block(n.Body)
		return
	}
	outer, raised, done := b.to.raise, b.label(), b.label()
	b.to.raise = raised
	b.block(n.Body)
	b.to.raise = outer
	if !b.dead {
		b.block(n.Orelse)
	}
	b.jump(done)
	// The handlers go back to a label of their own, so that the body's changes are made again only once.
	b.resume(raised)
	caught := b.label()
	b.fork(caught)
	for _, handler := range n.Handlers {
		b.resume(caught)
		if b.dead && b.duties != nil {
			break
		}
		b.evalAll(handler.ExprType)
		b.bindName(handler, handler.Name, b.value(Unknown, handler))
		b.block(handler.Body)
		b.jump(done)
	}
	if !slices.ContainsFunc(n.Handlers, b.catchesAll) {
		b.resume(caught)
		b.jump(outer)
	}
	b.resume(done)
}

func (b *builder) catchesAll(handler *ast.ExceptHandler) bool {
	return handler.ExprType == nil || b.module.Resolve(handler.ExprType).MayBe("builtins.Exception", "builtins.BaseException")
}

func (b *builder) match(n *pyast.Match) {
	subject := b.eval(n.Subject)
	done := b.label()
	for _, c := range n.Cases {
		next := b.label()
		as, captures := c.Pattern.(*pyast.MatchAs)
		if !captures || as.Pattern != nil {
			b.fork(next)
		}
		matched := b.pattern(c.Pattern, subject)
		if s := b.slotOf(n.Subject); s != nil && matched != subject {
			b.set(s, matched)
		}
		if c.Guard != nil {
			holds := b.label()
			b.test(c.Guard, holds, next)
			b.resume(holds)
		}
		b.block(c.Body)
		b.jump(done)
		b.resume(next)
		if literal, ok := c.Pattern.(*pyast.MatchValue); ok && sema.IsNone(literal.Value) && c.Guard == nil {
			b.learn(n.Subject, Present, c, nil)
			subject = b.tested(subject, Present, c, nil)
		}
	}
	b.meet(done)
}

// pattern binds a pattern's names, and returns the subject as it is known to be once it has matched.
func (b *builder) pattern(pattern pyast.Pattern, subject *Value) *Value {
	switch n := pattern.(type) {
	case *pyast.MatchValue:
		return b.tested(subject, OneOf, n, b.eval(n.Value))
	case *pyast.MatchOr:
		var alternatives []*Value
		done := b.label()
		for _, alternative := range n.Patterns {
			start := b.label()
			b.fork(start)
			alternatives = append(alternatives, b.pattern(alternative, subject))
			b.jump(done)
			b.resume(start)
		}
		b.resume(done)
		return b.either(alternatives...)
	case *pyast.MatchAs:
		if n.Pattern != nil {
			subject = b.pattern(n.Pattern, subject)
		}
		b.bindName(n, n.Name, subject)
		return subject
	case *pyast.MatchStar:
		b.bindName(n, n.Name, subject)
	case *pyast.MatchSequence:
		for _, element := range n.Patterns {
			b.pattern(element, b.Each(subject))
		}
	case *pyast.MatchMapping:
		for i, k := range n.Keys {
			b.pattern(n.Patterns[i], b.pick(subject, itemKey(b.eval(k))))
		}
		b.bindName(n, n.Rest, subject)
	case *pyast.MatchClass:
		for _, positional := range n.Patterns {
			b.pattern(positional, b.value(Part, n, subject))
		}
		for i, name := range n.KwdAttrs {
			b.pattern(n.KwdPatterns[i], b.pick(subject, key{attribute, string(name)}))
		}
	}
	return b.tested(subject, Present, pattern, nil)
}

func (b *builder) neverReturns(call *ast.Call) bool {
	callees := b.module.Resolve(call.Func)
	for _, callee := range callees {
		def, isOwn := callee.Node.(*ast.FunctionDef)
		if isOwn && !b.alwaysRaises(def) || !isOwn && (callee.Kind != sema.External || !invocation.Entry(&callee).Facts.Has(catalog.Is, "exit")) {
			return false
		}
	}
	return len(callees) > 0
}

func (b *builder) alwaysRaises(def *ast.FunctionDef) bool {
	if name := sema.LastName(def.Returns); name == "NoReturn" || name == "Never" {
		return true
	}
	const longestPreamble = 4
	last := len(def.Body) - 1
	if last > longestPreamble || slices.ContainsFunc(def.Body[:last], func(s ast.Stmt) bool {
		return !sema.Is[*ast.ExprStmt](s) && !sema.Is[*ast.Assign](s)
	}) {
		return false
	}
	switch n := def.Body[last].(type) {
	case *ast.Raise:
		// A method that only raises NotImplementedError is there to be replaced.
		raised := n.Exc
		if call, ok := raised.(*ast.Call); ok {
			raised = call.Func
		}
		return sema.LastName(raised) != "NotImplementedError"
	case *ast.ExprStmt:
		call, ok := n.Value.(*ast.Call)
		return ok && invocation.HasTrait(b.module.Resolve(call.Func), "exit")
	}
	return false
}
