package flow

import (
	"strconv"

	"github.com/go-python/gpython/ast"
	"github.com/go-python/gpython/py"

	"github.com/astgate/astgate/internal/python/sema"
)

// This file tells the parts of a container apart, so that `sql, values = build()` or row["id"]
// has only what was put in that place.

type keyKind uint8

const (
	attribute keyKind = iota + 1
	// item has a constant string or index as its name.
	item
	// anyItem is x[k] for an unknown k, and element what iterating gives.
	anyItem
	element
)

type key struct {
	kind keyKind
	name string
}

type pick struct {
	from *Value
	key  key
}

// deepestPick bounds parts of parts, of which a loop like `node = node.next` has no end.
const deepestPick = 4

func literalKey(n ast.Ast) key {
	switch n := n.(type) {
	case *ast.Str:
		return key{item, string(n.S)}
	case *ast.Num:
		if number, ok := n.N.(py.Int); ok {
			return key{item, strconv.Itoa(int(number))}
		}
	}
	return key{kind: anyItem}
}

func itemKey(index *Value) key {
	switch index = index.Identity(); {
	case index.IsText():
		return key{item, index.Text}
	case index.Op == Constant:
		return literalKey(index.Node)
	}
	return key{kind: anyItem}
}

// Each returns what iterating over a value gives.
func (p *Program) Each(v *Value) *Value { return p.pick(v, key{kind: element}) }

// Element returns v[index].
func (p *Program) Element(v *Value, index int) *Value {
	return p.pick(v, key{item, strconv.Itoa(index)})
}

// Item returns v[name].
func (p *Program) Item(v *Value, name string) *Value { return p.pick(v, key{item, name}) }

// Attribute returns v.name.
func (p *Program) Attribute(v *Value, name string) *Value { return p.pick(v, key{attribute, name}) }

// Key returns the attribute or constant key by which a Part is read, or "".
func (v *Value) Key() string {
	if v.link == nil {
		return ""
	}
	return v.key.name
}

// IsAttribute reports whether v was read as an attribute, not as an item.
func (v *Value) IsAttribute() bool { return v.link != nil && v.key.kind == attribute }

// Owner returns the value that v was read from as an attribute or item, or nil.
func (v *Value) Owner() *Value {
	if v.link == nil {
		return nil
	}
	return v.owner
}

func (p *Program) pick(from *Value, k key) *Value {
	const mostChained = 8
	chained := 0
	for known := from.firstPart; known != nil; known = known.nextPart {
		if chained++; known.key == k {
			return known
		}
	}
	if chained == mostChained {
		if known := p.picks[pick{from, k}]; known != nil {
			return known
		}
	}
	v := p.lazy(picked, nil, link{key: k, owner: from})
	v.In, v.depth = p.lists.Copy(from), min(from.depth, deepestPick)+1
	if chained == mostChained {
		p.picks[pick{from, k}] = v
	} else {
		v.nextPart, from.firstPart = from.firstPart, v
	}
	if origin := from.Identity(); origin != from && (k.kind == attribute || k.kind == item) {
		v.same = p.pick(origin, k).Identity()
	}
	return v
}

// expandPick turns a part of a value into what was put there, where the value shows that.
func (p *Program) expandPick(v *Value) {
	from, k := v.owner, v.key
	v.Op = Part
	if v.depth > deepestPick || p.pickBudget < 0 {
		return
	}
	if from.Op == Parameter {
		if p.isState(from.function, from.index) {
			p.pickFromState(v)
		}
		return
	}
	p.expand(from)
	p.pickBudget -= 1 + len(from.In)
	switch from.Op {
	case Assigned, Either, Shared:
		v.Op, v.Node, v.In = from.Op, from.Node, make([]*Value, len(from.In))
		for i, input := range from.In {
			v.In[i] = p.pick(input, k)
		}
	case Tested:
		p.pickFromTested(v, from)
	case Returned, Passed:
		v.Op, v.In, v.output = from.Op, from.In, p.pick(from.output, k)
	case Constant:
		if sema.IsNone(from.Node) {
			v.Op, v.In = Either, nil
		}
	case Repeated:
		// The elements of "?" * n.
		if text := from.In[0].Identity(); text.IsText() && len(text.Text) == 1 && k.kind == element {
			v.Op, v.In = Either, from.In
		}
	case Mapping:
		v.Op, v.In = Either, entries(from, k)
	case Sequence, Collection:
		if k.kind != attribute {
			v.Op, v.In = Either, elements(from, k)
		} else if from.Node == nil {
			// What a method adds to an object is none of its attributes.
			v.Op, v.In = Either, nil
		}
	case Called:
		if given := p.constructedWith(from, k); given != nil {
			v.Op, v.In = Either, p.lists.Copy(given)
		}
	}
}

// isRemotePart reports whether looking into a part would mean walking the other functions that its whole comes from.
func (v *Value) isRemotePart() bool {
	for v.Op == picked && v.depth <= deepestPick {
		v = v.owner
	}
	return v.Op == Shared || v.Op == Returned
}

// pickFromTested keeps a test that says something about the part. A part of a value that equals a constant stays a Part.
func (p *Program) pickFromTested(v, from *Value) {
	if from.Learned == OneOf {
		return
	}
	part := p.pick(from.In[0], v.key)
	switch {
	case from.Learned == EachOneOf && v.key.kind == element, from.Learned == FirstOneOf && v.key == key{item, "0"}:
		v.Op, v.Learned, v.Node, v.In = Tested, OneOf, from.Node, p.lists.Copy(part, from.In[1])
	case from.Learned == Accepted && v.key.kind == element:
		v.Op, v.Learned, v.Node, v.In = Tested, Accepted, from.Node, p.lists.Copy(part)
	default:
		v.Op, v.In = Either, p.lists.Copy(part)
	}
}

func elements(list *Value, k key) []*Value {
	index, err := strconv.Atoi(k.name)
	switch {
	case k.kind != item || err != nil:
	case list.Op == Sequence && index < len(list.In) && index >= 0:
		return list.In[index : index+1]
	case index >= 0 && index < int(list.after):
		return nil
	}
	return list.In
}

func entries(mapping *Value, k key) []*Value {
	var found []*Value
	for i := 0; i < len(mapping.In); i += 2 {
		index, value := mapping.In[i], mapping.In[i+1]
		switch entry := itemKey(index); {
		case k.kind == element:
			found = append(found, index)
			if mapping.Node == nil && !index.Identity().IsText() {
				// x[i] = value may have set an element of a list.
				found = append(found, value)
			}
		case k.kind == anyItem, entry.kind == anyItem, entry.name == k.name:
			found = append(found, value)
		}
	}
	return found
}
