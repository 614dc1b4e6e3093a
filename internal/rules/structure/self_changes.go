package structure

import (
	"maps"
	"slices"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/internal/analysis"
	"github.com/astgate/astgate/internal/catalog"
	"github.com/astgate/astgate/internal/python/sema"
)

// selfChanges knows which methods change their self, and which return it.
type selfChanges struct {
	*analysis.Pass
	// firstChange and lastReturn hold offsets, by method.
	firstChange, lastReturn map[ast.Ast]int32
}

func findSelfChanges(p *analysis.Pass) *selfChanges {
	s := &selfChanges{Pass: p, firstChange: map[ast.Ast]int32{}, lastReturn: map[ast.Ast]int32{}}
	for _, node := range p.Restricted {
		if statement, ok := node.(*ast.Return); ok {
			if method := s.returningMethod(statement.Value); method != nil {
				s.lastReturn[method] = max(s.lastReturn[method], p.File.Span(statement).End)
			}
		}
	}
	for _, attribute := range p.Attributes {
		if attribute.Ctx != ast.Load {
			s.noteChange(attribute, attribute.Value)
		}
	}
	for _, item := range p.Subscripts {
		if item.Ctx != ast.Load {
			s.noteChange(item, item.Value)
		}
	}
	for _, change := range p.Matches(catalog.Is, "mutator") {
		s.noteChange(change.At, change.Target().Expr)
	}
	s.followCalls()
	return s
}

func (s *selfChanges) returnsChangedSelf(method *ast.FunctionDef) bool {
	change, changes := s.firstChange[method]
	return changes && change < s.lastReturn[method]
}

// followCalls notes the changing calls on fields, and spreads changes from methods to their callers.
func (s *selfChanges) followCalls() {
	callers := map[ast.Ast][]*ast.Attribute{}
	for _, call := range s.Calls {
		method, ok := call.Func.(*ast.Attribute)
		if !ok {
			continue
		}
		callees := s.Resolve(method)
		for _, callee := range callees {
			if callee.Kind == sema.Function {
				callers[callee.Node] = append(callers[callee.Node], method)
			}
		}
		// A call whose result is used may be a value's own, as in total = self.total.add(tax).
		_, isDiscarded := s.Parent(call).(*ast.ExprStmt)
		if (isDiscarded || method.Attr == "pop" || method.Attr == "setdefault") && !callees.Only(sema.Function) &&
			slices.Contains(changingMethods, string(method.Attr)) {
			s.noteChange(call, method.Value)
		}
	}
	for pending := slices.Collect(maps.Keys(s.firstChange)); len(pending) > 0; pending = pending[1:] {
		for _, use := range callers[pending[0]] {
			if method, isFirst := s.noteChange(use, use.Value); isFirst {
				pending = append(pending, method)
			}
		}
	}
}

// noteChange records that target is changed at a node. If target is or is inside a method's self, it
// returns that method, and whether this is the first change that is known in it.
func (s *selfChanges) noteChange(node ast.Ast, target ast.Expr) (method ast.Ast, isFirst bool) {
	if method = s.methodHolding(target, true); method == nil {
		return nil, false
	}
	at := s.File.Span(node).Start
	first, known := s.firstChange[method]
	if !known || at < first {
		s.firstChange[method] = at
	}
	return method, !known
}

// returningMethod returns the method whose self a returned value may be, or nil.
func (s *selfChanges) returningMethod(value ast.Expr) ast.Ast {
	if choice, ok := value.(*ast.IfExp); ok {
		if method := s.returningMethod(choice.Body); method != nil {
			return method
		}
		return s.returningMethod(choice.Orelse)
	}
	method := s.methodHolding(value, false)
	if method == nil || s.ScopeOf(value).Node != method {
		return nil
	}
	return method
}

// methodHolding returns the method whose self an expression is, or with parts is a part of, or nil.
func (s *selfChanges) methodHolding(e ast.Expr, parts bool) ast.Ast {
	const mostAliases = 4
	for aliases := 0; aliases <= mostAliases; {
		switch n := e.(type) {
		case *ast.Name:
			v := s.Variable(n)
			if v == nil || len(v.Bindings) != 1 {
				return nil
			}
			if v.SelfOf() != nil && s.Resolve(n).Only(sema.Instance) {
				return v.Scope.Node
			}
			aliases++
			switch binder := s.Parent(v.Bindings[0].Node).(type) {
			case *ast.Assign:
				e = binder.Value
				continue
			case *ast.For:
				e = binder.Iter
			default:
				return nil
			}
		case *ast.Attribute:
			e = n.Value
		case *ast.Subscript:
			if sema.Key(n) == nil {
				return nil // a slice is a copy
			}
			e = n.Value
		default:
			return nil
		}
		if !parts {
			return nil
		}
	}
	return nil
}
