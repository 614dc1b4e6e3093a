// Package lowering turns an analysed program into the eight-node tree, dropping nothing that can run.
// docs/tree.md gives the mapping.
package lowering

import (
	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/base/reuse"
	"github.com/astgate/astgate/internal/base/slab"
	"github.com/astgate/astgate/internal/policy/limit"
	"github.com/astgate/astgate/internal/python/sema"
	"github.com/astgate/astgate/validator"
)

// Tree is a lowered program that remembers where each node came from.
type Tree struct {
	Root *validator.Node
	// Origins has an entry for each node, children before parents.
	Origins []Origin

	nodes    slab.Slab[validator.Node]
	children slab.Slab[*validator.Node]
	// parts holds the nodes that have no parent yet, and pending the syntax yet to be lowered.
	parts   []*validator.Node
	pending []ast.Ast
	// policed holds, in order, the offsets of what a skeleton keeps.
	policed []int32
	loops   []loop
}

// Origin ties a node to the syntax that it stands for.
type Origin struct {
	Node *validator.Node
	From ast.Ast
}

var trees reuse.Pool[Tree]

// Mode says how much of a program its tree shows. All modes have the same violations, in the same order.
type Mode uint8

// The modes.
const (
	// Skeleton keeps only the nodes that the core policies could refuse.
	Skeleton Mode = iota
	Whole
	// Detailed gives each statement and expression a node, with its [validator.Detail].
	Detailed
)

// Module lowers a program. A skeleton serves only a policy that allows loops maxLoopDepth deep, or deeper.
func Module(module *sema.Module, mode Mode, maxLoopDepth int) *Tree {
	l := lowerer{Tree: trees.Get(), module: module, detailed: mode == Detailed}
	if mode == Skeleton {
		l.lowerSkeleton(maxLoopDepth)
	} else {
		l.lowerParts(module.File.Module)
	}
	l.Root = l.close(0, validator.Block, "", module.File.Module)
	if l.detailed {
		l.addDetails()
	}
	return l.Tree
}

// Release hands the tree's memory back for reuse. None of its nodes may be used afterwards.
func (t *Tree) Release() {
	const largestKept = 1 << 18
	if max(len(t.Origins), cap(t.policed), cap(t.loops)) > largestKept {
		return
	}
	t.nodes.Reset()
	t.children.Reset()
	t.Root, t.Origins, t.parts = nil, t.Origins[:0], t.parts[:0]
	trees.Put(t)
}

// ForgetSyntax lets the program's syntax be collected while the tree is still in use.
func (t *Tree) ForgetSyntax() {
	clear(t.Origins)
	t.pending = nil
}

// lowerer appends the parts of each construct to Tree.parts, from where close gathers them under a parent.
type lowerer struct {
	*Tree
	module             *sema.Module
	skeleton, detailed bool
	hasPolicedCalls    bool
	// queries counts the db_query calls around the point reached.
	queries int
	// full is set once the budget has no room for more of the tree.
	full bool
}

// close makes the parts from first on the children of a new node, which takes their place.
func (l *lowerer) close(first int, kind validator.Type, name string, from ast.Ast) *validator.Node {
	node := l.nodes.New()
	node.Type, node.Name = kind, name
	l.charge(name)
	if first < len(l.parts) {
		node.Children = l.children.Copy(l.parts[first:]...)
	}
	l.parts = append(l.parts[:first], node)
	l.Origins = append(l.Origins, Origin{node, from})
	return node
}

// charge draws on the budget for a node and for a long name, which the code may spell once and use many times.
func (l *lowerer) charge(name string) {
	// The first nodes are always made, so that a refusal comes with the first findings.
	const longestFree, alwaysMade, bytesPerNode, bytesPerViolation = 24, 10_000, 144, 120
	if len(name) > longestFree && !l.module.Budget.Spend(limit.TreeText, limit.Written(name)) {
		l.full = true
	}
	var fits bool
	if l.skeleton {
		fits = l.module.Hold(bytesPerNode + bytesPerViolation)
	} else {
		fits = l.module.Budget.Spend(limit.Memory, bytesPerNode) // the tree outlives the module
	}
	l.full = l.full || !fits && len(l.Origins) > alwaysMade
}

func (l *lowerer) leaf(kind validator.Type, name string, from ast.Ast) *validator.Node {
	return l.close(len(l.parts), kind, name, from)
}

func (l *lowerer) closeBlock(first int, from ast.Ast) {
	if !l.skeleton {
		l.close(first, validator.Block, "", from)
	}
}

// closeDetail closes a Block that only a detailed tree has.
func (l *lowerer) closeDetail(first int, from ast.Ast) {
	if l.detailed && standsApart(from) {
		l.close(first, validator.Block, "", from)
	}
}

// closeBuilt closes a BinOp or Format, which the core policies look for only in a query.
func (l *lowerer) closeBuilt(first int, kind validator.Type, op string, from ast.Ast) {
	if !l.skeleton || l.queries > 0 {
		l.close(first, kind, op, from)
	}
}

func (l *lowerer) lower(node ast.Ast) {
	if l.full || l.skeleton && l.queries == 0 && !l.mayHoldPoliced(node) {
		return
	}
	first := len(l.parts)
	switch n := node.(type) {
	case *ast.Name:
		if !l.skeleton {
			l.leaf(validator.Variable, string(n.Id), n)
		}
	case *ast.Attribute:
		l.lowerAttribute(n)
	case *ast.Str, *ast.Num, *ast.NameConstant, *ast.Bytes, *ast.Ellipsis:
		if !l.skeleton {
			l.leaf(validator.Literal, "", n).Value = literal(l.module.File, n)
		}
	case *ast.Call:
		l.lowerCall(n)
	case *ast.BinOp:
		l.lowerOperation(n, n.Left, n.Op, n.Right)
	case *ast.AugAssign:
		l.lowerOperation(n, n.Target, n.Op, n.Value)
		l.closeDetail(first, n)
	case *pyast.JoinedStr:
		l.lowerFields(n.Values)
		l.closeBuilt(first, validator.Format, "", n)
	case *pyast.TemplateStr:
		l.lowerFields(n.Values)
		l.closeDetail(first, n)
	case *ast.Import:
		l.lowerImport(n)
	case *ast.ImportFrom:
		l.leaf(validator.Import, sema.FromModule(n), n)
	case *ast.For:
		l.lower(n.Iter)
		l.lowerLoop(n, n.Target, n.Body, n.Orelse)
	case *ast.While:
		l.lowerLoop(n, n.Test, n.Body, n.Orelse)
	case *ast.ListComp:
		l.lowerComprehension(n, n.Generators, nil, n.Elt)
	case *ast.SetComp:
		l.lowerComprehension(n, n.Generators, nil, n.Elt)
	case *ast.GeneratorExp:
		l.lowerComprehension(n, n.Generators, nil, n.Elt)
	case *ast.DictComp:
		l.lowerComprehension(n, n.Generators, n.Key, n.Value)
	case *ast.If:
		l.lowerBranches(n)
		l.closeBlock(first, n)
	case *ast.FunctionDef, *ast.ClassDef, *ast.With, *ast.Try, *ast.ExceptHandler, *pyast.Match, *pyast.MatchCase:
		l.lowerParts(n)
		l.closeBlock(first, n)
	default:
		l.lowerParts(n)
		l.closeDetail(first, n)
	}
}

func (l *lowerer) lowerParts(n ast.Ast) {
	first := len(l.pending)
	l.pending = l.module.File.AppendChildren(l.pending, n)
	for i, end := first, len(l.pending); i < end; i++ {
		l.lower(l.pending[i])
	}
	l.pending = l.pending[:first]
}

func lowerAll[N ast.Ast](l *lowerer, nodes []N) {
	for _, n := range nodes {
		l.lower(n)
	}
}

// lowerOne lowers an expression where one node is needed.
func (l *lowerer) lowerOne(e ast.Expr) {
	first := len(l.parts)
	l.lower(e)
	if !l.skeleton && (len(l.parts) != first+1 || l.Origins[len(l.Origins)-1].From != e) {
		l.closeBlock(first, e)
	}
}

func (l *lowerer) lowerAttribute(n *ast.Attribute) {
	first := len(l.parts)
	if !l.lowerReceiver(n) {
		if !l.skeleton {
			l.leaf(validator.Variable, l.dotted(n), n)
		}
	} else if l.detailed {
		l.closeAttributes(first, n)
	}
}

// closeAttributes closes a Block for each name in a chain such as .a.b, the innermost first.
func (l *lowerer) closeAttributes(first int, n *ast.Attribute) {
	if inner, ok := n.Value.(*ast.Attribute); ok {
		l.closeAttributes(first, inner)
	}
	l.closeDetail(first, n)
}

// lowerReceiver lowers what is evaluated to get e, unless e is a dotted name, and reports whether it did.
func (l *lowerer) lowerReceiver(e ast.Expr) bool {
	for {
		switch n := e.(type) {
		case *ast.Name:
			return false
		case *ast.Attribute:
			e = n.Value
		default:
			l.lower(n)
			return true
		}
	}
}

func (l *lowerer) lowerOperation(n ast.Ast, left ast.Expr, op ast.OperatorNumber, right ast.Expr) {
	first := len(l.parts)
	l.lowerOne(left)
	l.lowerOne(right)
	l.closeBuilt(first, validator.BinOp, operators[op], n)
}

var operators = [...]string{
	ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Modulo: "%", ast.Pow: "**", ast.LShift: "<<",
	ast.RShift: ">>", ast.BitOr: "|", ast.BitXor: "^", ast.BitAnd: "&", ast.FloorDiv: "//", pyast.MatMult: "@",
}

// lowerFields lowers the pieces of an f-string or t-string, with those of its format specs among them.
func (l *lowerer) lowerFields(pieces []ast.Expr) {
	for _, piece := range pieces {
		field, ok := piece.(*pyast.FormattedValue)
		if !ok {
			l.lower(piece)
			continue
		}
		l.lowerOne(field.Value)
		if field.Spec != nil {
			l.lowerFields(field.Spec.Values)
		}
	}
}

func (l *lowerer) lowerImport(n *ast.Import) {
	if len(n.Names) == 1 {
		l.leaf(validator.Import, string(n.Names[0].Name), n)
		return
	}
	for _, alias := range n.Names {
		if l.full {
			return
		}
		l.leaf(validator.Import, string(alias.Name), alias)
	}
}

func (l *lowerer) lowerLoop(n ast.Stmt, head ast.Expr, body, orelse []ast.Stmt) {
	first := len(l.parts)
	l.lower(head)
	lowerAll(l, body)
	l.close(first, validator.Loop, "", n)
	lowerAll(l, orelse)
}

func (l *lowerer) lowerComprehension(n ast.Expr, clauses []ast.Comprehension, key, element ast.Expr) {
	first, firsts := len(l.parts), make([]int, 0, 4)
	for _, clause := range clauses {
		l.lower(clause.Iter)
		firsts = append(firsts, len(l.parts))
		l.lower(clause.Target)
		lowerAll(l, clause.Ifs)
	}
	if key != nil {
		l.lower(key)
	}
	l.lower(element)
	for i := len(firsts) - 1; i >= 0 && !l.full; i-- {
		l.close(firsts[i], validator.Loop, "", n)
	}
	l.closeDetail(first, n)
}

// lowerBranches lowers an if and its elifs side by side, however many there are.
func (l *lowerer) lowerBranches(n *ast.If) {
	for {
		l.lower(n.Test)
		lowerAll(l, n.Body)
		if len(n.Orelse) != 1 || !l.module.File.Has(n.Orelse[0], pyast.Elif) {
			lowerAll(l, n.Orelse)
			return
		}
		n = n.Orelse[0].(*ast.If)
	}
}
