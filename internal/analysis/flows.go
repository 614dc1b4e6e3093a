package analysis

import (
	"iter"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/internal/catalog"
	"github.com/astgate/astgate/internal/python/flow"
	"github.com/astgate/astgate/internal/python/invocation"
	"github.com/astgate/astgate/internal/python/sema"
)

// This file holds what the rules that follow data have in common.

// Flow returns the program's graph of values, which is built only as far as it is asked about.
func (p *Pass) Flow() *flow.Program {
	if p.flow == nil {
		p.flow = flow.New(p.Module)
		p.flow.MayHaveTrait = func(trait string) bool { return p.mayMatch(catalog.Is, trait) }
	}
	return p.flow
}

// ValueOf returns an expression's value in the graph of data flow.
func (p *Pass) ValueOf(e ast.Expr) *flow.Value { return p.Flow().ValueOf(e) }

// CalledName returns the last name of the function that gives a value, or "".
func CalledName(v *flow.Value) string {
	if call := v.Call(); call != nil {
		return sema.LastName(call.Func)
	}
	return ""
}

// ByBody groups items by the function that evaluates them, in order of first appearance. It ends once data can no longer
// be followed, since each function would take more memory.
func ByBody[T any](p *Pass, items []T, node func(T) ast.Ast) iter.Seq2[*sema.Scope, []T] {
	return func(yield func(*sema.Scope, []T) bool) {
		var order []*sema.Scope
		groups := map[*sema.Scope][]T{}
		for _, item := range items {
			body := p.Flow().Body(node(item))
			if groups[body] == nil {
				order = append(order, body)
			}
			groups[body] = append(groups[body], item)
		}
		for _, body := range order {
			if p.Flow().GaveUp() || !yield(body, groups[body]) {
				return
			}
		}
	}
}

// LookupCall is a call of what a look-up by name fetched.
type LookupCall struct {
	Lookup ast.Expr
	Call   *ast.Call
}

// CallsOfLookups finds where the results of look-ups are called. Values that stops picks are not looked behind.
func (p *Pass) CallsOfLookups(lookups []ast.Expr, stops func(*flow.Value) bool) []LookupCall {
	if len(lookups) == 0 {
		return nil
	}
	byValue := map[*flow.Value]ast.Expr{}
	for _, lookup := range lookups {
		byValue[p.ValueOf(lookup)] = lookup
	}
	origins := flow.NewOrigins(p.Flow(), flow.Trail{Starts: func(v *flow.Value) bool { return byValue[v] != nil }, Stops: stops})
	var found []LookupCall
	for _, call := range p.Calls {
		callee := call.Func
		if forward, ok := invocation.Forwarded(p.Module, call); ok {
			callee = forward.Func
		}
		if attribute, ok := callee.(*ast.Attribute); ok && !p.IsSelf(attribute.Value) || p.Resolve(callee).Only(sema.Function, sema.Class) {
			continue
		}
		if name, ok := callee.(*ast.Name); ok && p.Variable(name) == nil {
			continue
		}
		for _, fetched := range origins.Of(p.ValueOf(callee)) {
			found = append(found, LookupCall{byValue[fetched], call})
		}
	}
	return found
}

// MayRaise leaves out the calls that nobody guards against: they stand between an opening and its try, or in the clean-up.
func MayRaise(call *ast.Call) bool {
	switch sema.LastName(call.Func) {
	case "close", "aclose", "cursor", "closing", "len", "isinstance":
		return false
	}
	return !IsLogging(call) || sema.Argument(call, -1, "file") != nil
}

// IsLogging matches a call that only prints or logs.
func IsLogging(call *ast.Call) bool {
	switch sema.LastName(call.Func) {
	case "print", "debug", "info", "warning", "warn", "error", "exception", "critical", "log":
		return true
	}
	return false
}
