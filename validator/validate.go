package validator

import (
	"fmt"
	"slices"
)

// The ids of the four core rules.
const (
	RuleForbiddenCall   = "forbidden-call"
	RuleImportAllowlist = "import-allowlist"
	RuleLoopDepth       = "loop-depth"
	RuleQueryInjection  = "query-injection"
)

// Policy configures [Violations].
type Policy struct {
	// AllowsImport reports whether a module may be imported. Nil allows none.
	AllowsImport func(module string) bool
	// MaxLoopDepth is the deepest loop allowed; an outermost loop has depth 1.
	MaxLoopDepth int
	// ForbiddenCalls are forbidden besides eval, exec, system and spawn.
	ForbiddenCalls []string
}

// Violation is one breach of a core rule.
type Violation struct {
	// Rule is empty where the tree itself is malformed.
	Rule    string
	Message string
	Node    *Node
}

// ValidateCodeAST reports whether a tree keeps the four core policies, and lists every violation
// in pre-order. Modules must match allowedImports exactly. A malformed tree is never valid.
func ValidateCodeAST(root *Node, allowedImports map[string]bool, maxLoopDepth int) (bool, []string) {
	policy := Policy{AllowsImport: func(module string) bool { return allowedImports[module] }, MaxLoopDepth: maxLoopDepth}
	messages := []string{}
	for _, violation := range Violations(root, policy) {
		messages = append(messages, violation.Message)
	}
	return len(messages) == 0, messages
}

// Violations lists, in pre-order, each violation with its rule and node. It takes a tree of any depth.
func Violations(root *Node, policy Policy) []Violation {
	walk := walk{policy: policy}
	stack := make([]frame, 1, 32)
	stack[0] = frame{siblings: []*Node{root}}
	for len(stack) > 0 {
		top := &stack[len(stack)-1]
		if len(top.siblings) == 0 {
			for len(walk.undecided) > 0 && walk.undecided[len(walk.undecided)-1] >= top.foundBefore {
				walk.undecided = walk.undecided[:len(walk.undecided)-1]
			}
			stack = stack[:len(stack)-1]
			continue
		}
		node := top.siblings[0]
		top.siblings = top.siblings[1:]
		if next := walk.enter(node, top.loopDepth); len(next.siblings) > 0 {
			stack = append(stack, next)
		}
	}
	return slices.DeleteFunc(walk.found, func(v Violation) bool { return v.Message == "" })
}

// frame holds the children of one node that are yet to be visited.
type frame struct {
	siblings    []*Node
	loopDepth   int
	foundBefore int
}

type walk struct {
	policy Policy
	found  []Violation
	// undecided indexes a blank violation for each enclosing db_query with no built argument yet.
	// Filling it in later keeps pre-order without walking nested queries twice.
	undecided []int
}

func (w *walk) report(rule, message string, node *Node) {
	w.found = append(w.found, Violation{Rule: rule, Message: message, Node: node})
}

func (w *walk) enter(node *Node, loopDepth int) frame {
	if node == nil {
		w.report("", "Malformed tree: null node", nil)
		return frame{}
	}
	foundBefore := len(w.found)
	switch node.Type {
	case Import:
		if w.policy.AllowsImport == nil || !w.policy.AllowsImport(node.Name) {
			w.report(RuleImportAllowlist, "Unauthorized import: "+node.Name, node)
		}
	case Loop:
		if loopDepth++; loopDepth > w.policy.MaxLoopDepth {
			w.report(RuleLoopDepth, fmt.Sprintf("Exceeded maximum loop depth: %d > %d", loopDepth, w.policy.MaxLoopDepth), node)
		}
	case Call:
		w.enterCall(node)
	case BinOp, Format:
		for _, query := range w.undecided {
			w.found[query].Message = "Query injection risk: db_query argument contains " + string(node.Type)
		}
		w.undecided = w.undecided[:0]
	case Block, Literal, Variable:
	default:
		w.report("", fmt.Sprintf("Malformed tree: unknown node type %q", node.Type), node)
	}
	return frame{siblings: node.Children, loopDepth: loopDepth, foundBefore: foundBefore}
}

func (w *walk) enterCall(node *Node) {
	switch name := node.Name; {
	case name == "eval", name == "exec", name == "system", name == "spawn", slices.Contains(w.policy.ForbiddenCalls, name):
		w.report(RuleForbiddenCall, "Forbidden call: "+name, node)
	}
	if node.Name == "db_query" && len(node.Children) > 0 {
		w.undecided = append(w.undecided, len(w.found))
		w.report(RuleQueryInjection, "", node)
	}
}
