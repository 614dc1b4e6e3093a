package flow

import (
	"fmt"
	"slices"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/internal/python/sema"
)

// This file reads and writes variables, attributes and items.

// variableSlots holds a variable's slot in the walk of its own function, and in the latest walk that met it.
type variableSlots struct {
	own, latest *slot
	metBy       *function
}

func (p *Program) slotsOf(v *sema.Variable) *variableSlots {
	if lacking := v.Index() + 1 - len(p.variables); lacking > 0 {
		p.variables = slices.Grow(p.variables, lacking)[:v.Index()+1]
	}
	return &p.variables[v.Index()]
}

// ownSlot walks a variable's own function, and returns the slot that it has there, or nil.
func (p *Program) ownSlot(v *sema.Variable) *slot {
	p.build(p.function(p.bodyOf(v.Scope)))
	return p.slotsOf(v).own
}

func (b *builder) variableSlot(v *sema.Variable) *slot {
	if v == nil {
		return nil
	}
	slots := b.slotsOf(v)
	if slots.metBy != b.current {
		slots.latest, slots.metBy = b.newSlot(v), b.current
		if !slots.latest.borrowed && b.duties == nil {
			slots.own = slots.latest
		}
	}
	return slots.latest
}

func (b *builder) newSlot(v *sema.Variable) *slot {
	s := b.slots.New()
	s.variable, s.borrowed = v, b.bodyOf(v.Scope) != b.current.scope
	return s
}

// unboundSlot is for a name that the program uses without binding, so that tests of it count.
func (b *builder) unboundSlot(name string) *slot {
	if b.unboundSlots[name] == nil {
		if b.unboundSlots == nil {
			b.unboundSlots = map[string]*slot{}
		}
		b.unboundSlots[name] = b.newSlot(b.unboundVariable(name))
	}
	return b.unboundSlots[name]
}

// longestPath bounds the attributes and items that lead from a name to a slot.
const longestPath = 6

// slotOf returns the slot that an expression names, or nil.
func (b *builder) slotOf(e ast.Expr) *slot { return b.slotWithin(e, longestPath, true) }

func (b *builder) slotWithin(e ast.Expr, reach int, create bool) *slot {
	if name, ok := e.(*ast.Name); ok {
		if v := b.module.Variable(name); v != nil || !create {
			return b.variableSlot(v)
		}
		return b.unboundSlot(string(name.Id))
	}
	owner, k := b.split(e)
	if owner == nil || reach == 0 {
		return nil
	}
	parent := b.slotWithin(owner, reach-1, create)
	if parent == nil {
		return nil
	}
	s := parent.parts[k]
	if s == nil && create {
		if parent.parts == nil {
			parent.parts = map[key]*slot{}
		}
		s = b.slots.New()
		s.borrowed = true
		parent.parts[k], parent.partList = s, append(parent.partList, s)
	}
	return s
}

// split takes x.name, x[key] or x.get(key) apart. A key that is a variable stands for the object that it holds now.
func (b *builder) split(e ast.Expr) (owner ast.Expr, k key) {
	var index ast.Expr
	switch n := e.(type) {
	case *ast.Attribute:
		return n.Value, key{attribute, string(n.Attr)}
	case *ast.Subscript:
		owner, index = n.Value, sema.Key(n)
	case *ast.Call:
		if receiver, name := methodCall(n); name == "get" && len(n.Args) == 1 {
			owner, index = receiver, n.Args[0]
		}
	}
	if k := literalKey(index); k.kind == item {
		return owner, k
	}
	if name, ok := index.(*ast.Name); ok {
		if s := b.slotOf(name); s.value != nil {
			return owner, key{anyItem, fmt.Sprintf("%p", s.value.Identity())}
		}
	}
	return nil, key{}
}

// held returns what a slot is known to hold, or nil.
func (b *builder) held(s *slot) *Value {
	if s == nil || s.value == nil || s.borrowed && s.value.epoch != 0 && s.value.epoch != b.epoch {
		return nil
	}
	return s.value
}

func (b *builder) known(e ast.Expr) *Value { return b.held(b.slotWithin(e, longestPath, false)) }

func (b *builder) readName(n *ast.Name) *Value {
	v := b.module.Variable(n)
	if v == nil {
		if known := b.held(b.unboundSlots[string(n.Id)]); known != nil {
			return known
		}
		return b.value(Unknown, n)
	}
	s := b.variableSlot(v)
	switch known := b.held(s); {
	case known != nil:
		return known
	case s.borrowed:
		return b.cell(place{variable: v}).value
	case b.writtenElsewhere(v):
		return b.cell(place{variable: v, elsewhere: true}).value
	case v.Scope.Kind == sema.ClassScope:
		if outer := b.module.Global.Find(v.Name); outer != nil {
			return b.cell(place{variable: outer}).value
		}
	}
	return b.value(Unknown, n)
}

func (b *builder) readAttribute(n *ast.Attribute) *Value {
	owner := b.eval(n.Value)
	if known := b.known(n); known != nil {
		return known
	}
	field, isField := b.fieldOf(n)
	if !isField {
		return b.pick(owner, key{attribute, string(n.Attr)})
	}
	switch writers, members := b.writersOf(field), b.membersOf(field); {
	case len(writers.nodes) == 0 && len(members) == 0:
		return b.pick(owner, key{attribute, string(n.Attr)})
	case b.isGenerated(members) || !writers.assigns && len(members) == 0:
		return b.either(b.cell(field).value, b.pick(owner, key{attribute, string(n.Attr)}))
	}
	return b.cell(field).value
}

func (b *builder) readItem(n *ast.Subscript) *Value {
	owner := b.eval(n.Value)
	index := b.subscript(n.Slice)
	b.fork(b.to.raise)
	if index == nil {
		return b.value(Part, n, owner)
	}
	if known := b.known(n); known != nil {
		return known
	}
	return b.pick(owner, itemKey(index))
}

// subscript returns the key's value, or nil for a slice.
func (b *builder) subscript(slicer ast.Slicer) *Value {
	switch n := slicer.(type) {
	case *ast.Index:
		return b.eval(n.Value)
	case *ast.Slice:
		b.evalAll(n.Lower, n.Upper, n.Step)
	case *ast.ExtSlice:
		for _, dimension := range n.Dims {
			b.subscript(dimension)
		}
	}
	return nil
}

func (b *builder) assign(target ast.Expr, value *Value) {
	switch n := target.(type) {
	case *ast.Name:
		b.bindName(n, n.Id, value)
	case *ast.Tuple, *ast.List:
		b.unpack(sema.Elements(n), value)
	case *ast.Starred:
		b.assign(n.Value, b.value(Collection, n, value))
	case *ast.Attribute:
		b.evalOwner(n, n.Value)
		b.store(n, value)
	case *ast.Subscript:
		if b.evalOwner(n, n.Value) {
			b.subscript(n.Slice)
		}
		b.store(n, value)
	}
}

// evalOwner evaluates the object that a target is part of, unless += has just done so.
func (b *builder) evalOwner(target, owner ast.Expr) bool {
	if sema.Is[*ast.AugAssign](b.module.Parent(target)) {
		return false
	}
	b.eval(owner)
	return true
}

func (b *builder) unpack(targets []ast.Expr, value *Value) {
	star := slices.IndexFunc(targets, func(e ast.Expr) bool { return sema.Is[*ast.Starred](e) })
	for i, target := range targets {
		if star >= 0 && i >= star {
			b.assign(target, b.Each(value))
		} else {
			b.assign(target, b.Element(value, i))
		}
	}
}

func (b *builder) bindName(at ast.Ast, name ast.Identifier, value *Value) {
	if v := b.module.ScopeOf(at).Lookup(string(name)); v != nil && b.duties == nil {
		b.bindVariable(v, b.alias(Assigned, at, value))
	}
}

func (b *builder) bindVariable(v *sema.Variable, value *Value) {
	s := b.variableSlot(v)
	b.write(s, value)
	if s.borrowed {
		value.epoch = b.epoch
	} else if b.writtenElsewhere(v) {
		value = b.alias(Either, nil, value, b.cell(place{variable: v, elsewhere: true}).value)
	}
	b.set(s, value)
	b.forgetParts(s)
	if made := value.Identity(); made.Op >= Sequence && made.Op <= Mapping && !s.borrowed && len(b.names[made]) < mostNames {
		if b.names == nil {
			b.names = map[*Value][]*slot{}
		}
		b.names[made] = append(b.names[made], s)
	}
}

// mostNames bounds the variables that are kept in step for one container.
const mostNames = 8

// otherNames lists the other variables that hold the same container as a slot.
func (b *builder) otherNames(s *slot) []*slot {
	if s.value == nil || len(b.names[s.value.Identity()]) < 2 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(b.names[s.value.Identity()]), func(other *slot) bool {
		return other == s || other.value == nil || other.value.Identity() != s.value.Identity()
	})
}

// write keeps a value for the other functions that read a variable.
func (b *builder) write(s *slot, value *Value) {
	if s.borrowed {
		b.share(place{variable: s.variable, elsewhere: true}, value)
	} else {
		s.written = b.lists.Append(s.written, value)
	}
}

// store sets an attribute or an item.
func (b *builder) store(target ast.Expr, value *Value) {
	if b.duties != nil {
		return
	}
	stored := b.alias(Assigned, target, value)
	stored.epoch = b.epoch
	b.addTo(target, stored)
	if s := b.slotOf(target); s != nil {
		b.set(s, stored)
		b.forgetParts(s)
	}
}

// addTo makes a value one more thing that an expression may be, which changes the object that it is part of.
func (b *builder) addTo(e ast.Expr, added *Value) {
	for names := 0; e != nil; {
		s := b.slotWithin(e, longestPath, false)
		if held := b.held(s); held != nil {
			grown := b.alias(Either, nil, held, added)
			grown.epoch = held.epoch
			b.set(s, grown)
		}
		var index *Value
		switch n := e.(type) {
		case *ast.Name:
			if s != nil {
				b.write(s, added)
				for _, other := range b.otherNames(s) {
					b.set(other, b.alias(Either, nil, other.value, added))
					b.write(other, added)
				}
			}
			if e, names = b.partNamedBy(n), names+1; names > mostRenamings {
				return
			}
			continue
		case *ast.Attribute:
			if field, ok := b.fieldOf(n); ok {
				b.share(field, added)
				return
			}
			e, index = n.Value, b.text(n, string(n.Attr))
		case *ast.Subscript:
			e, index = n.Value, b.value(Scalar, n)
			if k := sema.Key(n); k != nil {
				index = b.evaluated(k)
			}
		case *ast.Call:
			if e = containerOf(n); e == nil {
				return
			}
			index = b.evaluated(n.Args[0])
		default:
			return
		}
		added = b.value(Mapping, nil, index, added)
		if owners := b.module.Resolve(e); sema.Is[*ast.Dict](owners[0].Node) {
			added.Node = owners[0].Node
		}
	}
}

// containerOf returns the d of d.setdefault(k, …) or d.get(k), or nil.
func containerOf(call *ast.Call) ast.Expr {
	if receiver, name := methodCall(call); (name == "setdefault" || name == "get") && len(call.Args) > 0 {
		return receiver
	}
	return nil
}
