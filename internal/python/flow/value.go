package flow

import (
	"github.com/go-python/gpython/ast"
)

// Op says how a value is made from its inputs.
type Op uint8

// The operations. Unless one says otherwise, Node is the expression that makes the value.
const (
	// Unknown comes from outside the graph: an import, a definition, a name never bound.
	Unknown Op = iota
	// Constant is a literal, or a literal piece of a template.
	Constant
	// Scalar is certain to be a number or a truth value.
	Scalar
	// Parameter is what a function is given; Node is the Arg.
	Parameter
	// Assigned is In[0], given to the name or field in Node.
	Assigned
	// Either is any one of its inputs.
	Either
	// Shared is anything ever put in a field, or in a variable of another function.
	Shared
	// Tested is In[0] on a path where something was learned about it.
	Tested
	// Part is an attribute, item or element of In[0] that could not be told from the rest.
	Part
	// Sequence holds its inputs in order, Collection in no known order, and Mapping as keys and values in turn.
	Sequence
	Collection
	Mapping
	// Concatenated is its inputs in order: +, an f-string, or a known template filled in.
	Concatenated
	// Formatted is the unknown template In[0], filled with the other inputs.
	Formatted
	// Joined is any number of In[1], with In[0] between them.
	Joined
	// Repeated is any number of In[0].
	Repeated
	// Operated is the result of any other operator.
	Operated
	// Called is what code outside the program returns. In[0] is the receiver or the callee, and
	// the positional and keyword arguments follow.
	Called
	// Returned is what one of the program's functions returns. Node is nil for a part of that.
	Returned
	// Passed is an argument as one of the program's functions leaves it, changed or checked.
	Passed

	// entered binds a call's arguments to a function's parameters, an input for each.
	entered
	// picked is a Part that has not been looked into yet.
	picked
)

// Learned is what a test shows about a value.
type Learned uint8

// The things that can be learned.
const (
	// Present says that the value is not None.
	Present Learned = iota + 1
	// OneOf says that the value equals In[1].
	OneOf
	// EachOneOf says that every element of the value equals In[1].
	EachOneOf
	// FirstOneOf says that the first element of the value equals In[1].
	FirstOneOf
	// HostOneOf says that the value is a URL whose host equals In[1].
	HostOneOf
	// Hostless says that the value is a URL with no host.
	Hostless
	// Accepted says that the call in Node, given the value, returned true or did not raise.
	Accepted
)

// Value is one node of the graph. Each assignment, and each meeting of paths, makes a new one.
type Value struct {
	Op      Op
	Learned Learned
	// after, in a Collection that is added to a list, counts the elements known to come before it.
	after uint8
	// unexpanded says that In is filled only when a solver first needs it.
	unexpanded bool
	// depth counts the parts of parts that lead here.
	depth uint8
	// epoch, if not 0, is the builder's epoch in which this is known to be what a field or item holds.
	epoch int32
	Node  ast.Ast
	In    []*Value
	// Text is the string of a Constant.
	Text string

	// same is the earliest value known to be the same object.
	same *Value
	// firstPart starts a chain of the first few parts that were picked from it.
	firstPart *Value
	*link
}

// link holds what only the values that lead elsewhere need.
type link struct {
	function *function
	// index is a parameter's position, and outcome the results of the call for which it is wanted.
	index   int
	outcome outcome
	// output is the value inside function that a Returned or Passed stands for.
	output   *Value
	key      key
	owner    *Value
	nextPart *Value
	cell     *cell
}

// Identity returns a value that two values share if they are certainly the same object.
func (v *Value) Identity() *Value {
	if v.same != nil {
		return v.same
	}
	return v
}

// IsText reports whether v is a constant string.
func (v *Value) IsText() bool {
	switch v.Node.(type) {
	case *ast.Num, *ast.NameConstant, *ast.Ellipsis:
		return false
	}
	return v.Op == Constant
}

// Call returns the call that gives a Called or Returned value, or nil.
func (v *Value) Call() *ast.Call {
	if v.Op != Called && v.Op != Returned {
		return nil
	}
	call, _ := v.Node.(*ast.Call)
	return call
}

func (p *Program) value(op Op, node ast.Ast, in ...*Value) *Value {
	const bytesPerValue = 200 // with its share of the links, slots and lists
	p.module.Hold(bytesPerValue + bytesPerInput*unusual(len(in)))
	v := p.values.New()
	v.Op, v.Node = op, node
	if len(in) > 0 {
		v.In = p.lists.Copy(in...)
	}
	return v
}

// The memory of a value or a state allows for a few inputs. Any further one takes these.
const bytesPerInput, bytesPerEdge = 8, 48

func unusual(inputs int) int { return max(inputs-4, 0) }

func (p *Program) text(node ast.Ast, text string) *Value {
	v := p.value(Constant, node)
	v.Text = text
	return v
}

// alias makes a value that is the same object as its first input.
func (p *Program) alias(op Op, node ast.Ast, in ...*Value) *Value {
	v := p.value(op, node, in...)
	v.same = in[0].Identity()
	return v
}

// lazy makes a value whose inputs are found by [Program.expand].
func (p *Program) lazy(op Op, node ast.Ast, to link) *Value {
	v := p.value(op, node)
	v.unexpanded, v.link = true, p.links.New()
	*v.link = to
	return v
}

// either joins values, of which there may be any number.
func (p *Program) either(in ...*Value) *Value {
	if len(in) == 1 {
		return in[0]
	}
	v := p.value(Either, nil, in...)
	for i, input := range in {
		if i == 0 {
			v.same = input.Identity()
		} else if v.same != input.Identity() {
			v.same = nil
		}
		if input.epoch != 0 && (v.epoch == 0 || input.epoch < v.epoch) {
			v.epoch = input.epoch
		}
	}
	return v
}
