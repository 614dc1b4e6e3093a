package pyast

import (
	"fmt"

	"github.com/go-python/gpython/ast"
)

// AppendChildren appends a node's children to dst, in source order. It is the one definition of
// what a node holds: a comprehension clause, which is no node, gives its target, iterable and tests.
func (f *File) AppendChildren(dst []ast.Ast, node ast.Ast) []ast.Ast {
	switch n := node.(type) {
	case *ast.Name, *ast.Str, *ast.Num, *ast.NameConstant, *ast.Bytes, *ast.Ellipsis, *ast.Alias,
		*ast.Pass, *ast.Break, *ast.Continue, *ast.Global, *ast.Nonlocal, *MatchStar:
		return dst
	case *ast.Attribute:
		return append(dst, n.Value)
	case *ast.Call:
		return AppendArguments(append(dst, n.Func), n.Args, n.Keywords)
	case *ast.Keyword:
		return append(dst, n.Value)
	case *ast.Subscript:
		return append(dst, n.Value, n.Slice)
	case *ast.Index:
		return append(dst, n.Value)
	case *ast.Slice:
		return present(dst, n.Lower, n.Upper, n.Step)
	case *ast.ExtSlice:
		return all(dst, n.Dims)
	case *ast.BinOp:
		return append(dst, n.Left, n.Right)
	case *ast.BoolOp:
		return all(dst, n.Values)
	case *ast.UnaryOp:
		return append(dst, n.Operand)
	case *ast.Compare:
		return all(append(dst, n.Left), n.Comparators)
	case *ast.IfExp:
		return append(dst, n.Body, n.Test, n.Orelse)
	case *ast.Lambda:
		return append(dst, n.Args, n.Body)
	case *ast.Tuple:
		return all(dst, n.Elts)
	case *ast.List:
		return all(dst, n.Elts)
	case *ast.Set:
		return all(dst, n.Elts)
	case *ast.Dict:
		for i, value := range n.Values {
			dst = present(dst, n.Keys[i], value)
		}
		return dst
	case *ast.ListComp:
		return clauses(append(dst, n.Elt), n.Generators)
	case *ast.SetComp:
		return clauses(append(dst, n.Elt), n.Generators)
	case *ast.GeneratorExp:
		return clauses(append(dst, n.Elt), n.Generators)
	case *ast.DictComp:
		return clauses(present(dst, n.Key, n.Value), n.Generators)
	case *ast.Starred:
		return append(dst, n.Value)
	case *ast.Yield:
		return present(dst, n.Value)
	case *ast.YieldFrom:
		return append(dst, n.Value)
	case *Await:
		return append(dst, n.Value)
	case *NamedExpr:
		return append(dst, n.Target, n.Value)
	case *JoinedStr:
		return all(dst, n.Values)
	case *TemplateStr:
		return all(dst, n.Values)
	case *FormattedValue:
		if n.Spec != nil {
			return append(dst, n.Value, n.Spec)
		}
		return append(dst, n.Value)

	case *ast.Module:
		return all(dst, n.Body)
	case *ast.ExprStmt:
		return append(dst, n.Value)
	case *ast.Assign:
		return append(all(dst, n.Targets), n.Value)
	case *ast.AugAssign:
		return append(dst, n.Target, n.Value)
	case *AnnAssign:
		return present(dst, n.Target, n.Annotation, n.Value)
	case *ast.Return:
		return present(dst, n.Value)
	case *ast.Raise:
		return present(dst, n.Exc, n.Cause)
	case *ast.Assert:
		return present(dst, n.Test, n.Msg)
	case *ast.Delete:
		return all(dst, n.Targets)
	case *ast.Import:
		return all(dst, n.Names)
	case *ast.ImportFrom:
		return all(dst, n.Names)
	case *ast.If:
		return all(all(append(dst, n.Test), n.Body), n.Orelse)
	case *ast.While:
		return all(all(append(dst, n.Test), n.Body), n.Orelse)
	case *ast.For:
		return all(all(append(dst, n.Target, n.Iter), n.Body), n.Orelse)
	case *ast.With:
		return all(all(dst, n.Items), n.Body)
	case *ast.WithItem:
		return present(dst, n.ContextExpr, n.OptionalVars)
	case *ast.Try:
		return all(all(all(all(dst, n.Body), n.Handlers), n.Orelse), n.Finalbody)
	case *ast.ExceptHandler:
		return all(present(dst, n.ExprType), n.Body)
	case *ast.FunctionDef:
		dst = all(all(dst, n.DecoratorList), f.TypeParams(n))
		return all(present(append(dst, n.Args), n.Returns), n.Body)
	case *ast.Arguments:
		return parameters(dst, n)
	case *ast.Arg:
		return present(dst, n.Annotation)
	case *ast.ClassDef:
		dst = all(all(dst, n.DecoratorList), f.TypeParams(n))
		return all(AppendArguments(dst, n.Bases, n.Keywords), n.Body)
	case *TypeAlias:
		return append(all(append(dst, n.Name), f.TypeParams(n)), n.Value)
	case *TypeParam:
		return present(dst, n.Bound, n.Default)

	case *Match:
		return all(append(dst, n.Subject), n.Cases)
	case *MatchCase:
		return all(present(append(dst, n.Pattern), n.Guard), n.Body)
	case *MatchValue:
		return append(dst, n.Value)
	case *MatchSequence:
		return all(dst, n.Patterns)
	case *MatchOr:
		return all(dst, n.Patterns)
	case *MatchMapping:
		for i, key := range n.Keys {
			dst = append(dst, key, n.Patterns[i])
		}
		return dst
	case *MatchClass:
		return all(all(append(dst, n.Class), n.Patterns), n.KwdPatterns)
	case *MatchAs:
		if n.Pattern != nil {
			return append(dst, n.Pattern)
		}
		return dst
	}
	// Passing over an unknown node would drop code unread.
	panic(fmt.Sprintf("pyast: no children defined for %T", node))
}

// AppendArguments appends the arguments of a call or class header in source order, where f(k=1, *a) mixes them.
func AppendArguments(dst []ast.Ast, args []ast.Expr, keywords []*ast.Keyword) []ast.Ast {
	for _, arg := range args {
		for len(keywords) > 0 && before(keywords[0], arg) {
			dst, keywords = append(dst, keywords[0]), keywords[1:]
		}
		dst = append(dst, arg)
	}
	return all(dst, keywords)
}

func before(a, b ast.Ast) bool {
	return a.GetLineno() < b.GetLineno() || a.GetLineno() == b.GetLineno() && a.GetColOffset() < b.GetColOffset()
}

func all[N ast.Ast](dst []ast.Ast, nodes []N) []ast.Ast {
	for _, n := range nodes {
		dst = append(dst, n)
	}
	return dst
}

func present(dst []ast.Ast, exprs ...ast.Expr) []ast.Ast {
	for _, e := range exprs {
		if e != nil {
			dst = append(dst, e)
		}
	}
	return dst
}

func clauses(dst []ast.Ast, generators []ast.Comprehension) []ast.Ast {
	for _, clause := range generators {
		dst = all(append(dst, clause.Target, clause.Iter), clause.Ifs)
	}
	return dst
}

func parameters(dst []ast.Ast, n *ast.Arguments) []ast.Ast {
	firstDefault := len(n.Args) - len(n.Defaults)
	for i, arg := range n.Args {
		dst = append(dst, arg)
		if i >= firstDefault {
			dst = append(dst, n.Defaults[i-firstDefault])
		}
	}
	if n.Vararg != nil {
		dst = append(dst, n.Vararg)
	}
	for i, arg := range n.Kwonlyargs {
		dst = present(append(dst, arg), n.KwDefaults[i])
	}
	if n.Kwarg != nil {
		dst = append(dst, n.Kwarg)
	}
	return dst
}
