package sema

import (
	"iter"
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"
	"github.com/go-python/gpython/py"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/python/stdlib"
)

// This file answers questions about syntax alone.

// Is reports whether a node is of the type N.
func Is[N ast.Ast](n pyast.AnyNode) bool {
	_, ok := n.(N)
	return ok
}

// IsNone reports whether a node is the constant None.
func IsNone(n pyast.AnyNode) bool {
	constant, ok := n.(*ast.NameConstant)
	return ok && constant.Value == py.None
}

// IsJump reports whether a statement is a return, raise, break or continue.
func IsJump(statement ast.Stmt) bool {
	switch statement.(type) {
	case *ast.Return, *ast.Raise, *ast.Break, *ast.Continue:
		return true
	}
	return false
}

// Elif returns the if that is the whole of another's else, or nil.
func Elif(n *ast.If) (next *ast.If) {
	if len(n.Orelse) == 1 {
		next, _ = n.Orelse[0].(*ast.If)
	}
	return next
}

func isStarred(e ast.Expr) bool { return Is[*ast.Starred](e) }

// LastName returns the name or attribute that an expression ends in as written, or "".
func LastName(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.Name:
		return string(e.Id)
	case *ast.Attribute:
		return string(e.Attr)
	}
	return ""
}

// Root returns the name that a dotted name starts with, or nil if e is not a dotted name.
func Root(e ast.Expr) *ast.Name {
	for {
		attribute, ok := e.(*ast.Attribute)
		if !ok {
			name, _ := e.(*ast.Name)
			return name
		}
		e = attribute.Value
	}
}

// Dotted returns a.b.c as written, or "" if e is not a dotted name.
func Dotted(e ast.Expr) string {
	if name, ok := e.(*ast.Name); ok {
		return string(name.Id)
	}
	root := Root(e)
	if root == nil {
		return ""
	}
	parts := make([]string, 0, 8)
	for attribute, ok := e.(*ast.Attribute); ok; attribute, ok = attribute.Value.(*ast.Attribute) {
		parts = append(parts, string(attribute.Attr))
	}
	parts = append(parts, string(root.Id))
	slices.Reverse(parts)
	return strings.Join(parts, ".")
}

// TopLevel returns the first part of a dotted path.
func TopLevel(path string) string { return stdlib.TopLevel(path) }

// Key returns the k of x[k], or nil for a slice.
func Key(n *ast.Subscript) ast.Expr {
	if index, ok := n.Slice.(*ast.Index); ok {
		return index.Value
	}
	return nil
}

// Argument returns what a call passes at a position or under one of the keywords, or nil.
// A negative position means by keyword only. At or after a *star it returns that Starred.
func Argument(call *ast.Call, position int, keywords ...string) ast.Expr {
	for _, keyword := range call.Keywords {
		if slices.Contains(keywords, string(keyword.Arg)) {
			return keyword.Value
		}
	}
	for i, arg := range call.Args {
		if i == position || i < position && isStarred(arg) {
			return arg
		}
	}
	return nil
}

// Parameter is one parameter of a function.
type Parameter struct {
	*ast.Arg
	// Default may be nil.
	Default ast.Expr
	// Stars is 1 for *args and 2 for **kwargs.
	Stars       uint8
	KeywordOnly bool
}

// Parameters yields a function's parameters in source order.
func Parameters(n *ast.Arguments) iter.Seq[Parameter] {
	return func(yield func(Parameter) bool) {
		firstDefault := len(n.Args) - len(n.Defaults)
		for i, arg := range n.Args {
			parameter := Parameter{Arg: arg}
			if i >= firstDefault {
				parameter.Default = n.Defaults[i-firstDefault]
			}
			if !yield(parameter) {
				return
			}
		}
		if n.Vararg != nil && !yield(Parameter{Arg: n.Vararg, Stars: 1}) {
			return
		}
		for i, arg := range n.Kwonlyargs {
			if !yield(Parameter{Arg: arg, Default: n.KwDefaults[i], KeywordOnly: true}) {
				return
			}
		}
		if n.Kwarg != nil {
			yield(Parameter{Arg: n.Kwarg, Stars: 2})
		}
	}
}
