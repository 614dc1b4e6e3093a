// Package pyast completes gpython's AST, which stops at Python 3.4: it adds the newer nodes,
// where each node ends, and the one definition of a node's children.
//
// Newer syntax that only modifies an old node (async, lazy, except*, type parameters) stays that
// node, and the [File] holds the rest, so code that handles a loop cannot forget the async one.
// Other forms fit gpython's fields as they are:
//
//   - f(*a) has a Starred in Call.Args and f(**k) a Keyword with an empty Arg; the Starargs and
//     Kwargs fields of Call and ClassDef are always nil.
//   - {**d} has a nil key in Dict.Keys, and {**d for d in ds} a nil DictComp.Key.
//   - Arguments.KwDefaults is as long as Kwonlyargs, with nil for a parameter that has no default.
//   - Adjacent strings are one node, and an f-string with no field is a Str.
//   - Str.S is UTF-8, so an escape for a surrogate gives U+FFFD.
//   - Num.N is nil for an integer too long to be worth converting.
//
// Do not use ast.Walk, which panics on the nodes defined here.
package pyast

import "github.com/go-python/gpython/ast"

// MatMult is the @ operator.
const MatMult = ast.FloorDiv + 1

// ShellEscape is the name called by a notebook's !command. No program can spell or rebind it.
const ShellEscape ast.Identifier = "!"

// AnnAssign is `target: annotation = value`. Value may be nil.
type AnnAssign struct {
	ast.StmtBase
	Target, Annotation, Value ast.Expr
}

// TypeAlias is `type Name[...] = value`. Its parameters are in [File.TypeParams].
type TypeAlias struct {
	ast.StmtBase
	Name  *ast.Name
	Value ast.Expr
}

// TypeParam is T, *T or **T between the brackets of a generic definition. Bound and Default may be nil.
type TypeParam struct {
	ast.AST
	Name           ast.Identifier
	Stars          int
	Bound, Default ast.Expr
}

// NamedExpr is `target := value`.
type NamedExpr struct {
	ast.ExprBase
	Target *ast.Name
	Value  ast.Expr
}

// Await is `await value`.
type Await struct {
	ast.ExprBase
	Value ast.Expr
}

// JoinedStr is an f-string with a field, or a format spec. Values holds Str and FormattedValue nodes.
type JoinedStr struct {
	ast.ExprBase
	Values []ast.Expr
}

// TemplateStr is a t-string. Values holds Str and FormattedValue nodes.
type TemplateStr struct {
	ast.ExprBase
	Values []ast.Expr
}

// FormattedValue is a field of an f-string or t-string. Conversion is 0, 's', 'r' or 'a'; Spec may be nil.
type FormattedValue struct {
	ast.ExprBase
	Value      ast.Expr
	Conversion byte
	Spec       *JoinedStr
}

// Match is a match statement.
type Match struct {
	ast.StmtBase
	Subject ast.Expr
	Cases   []*MatchCase
}

// MatchCase is one case of a Match. Guard may be nil.
type MatchCase struct {
	ast.AST
	Pattern Pattern
	Guard   ast.Expr
	Body    []ast.Stmt
}

// Pattern is one of the Match… nodes below.
type Pattern interface {
	ast.Ast
	patternNode()
}

type patternBase struct{ ast.AST }

func (*patternBase) patternNode() {}

// MatchValue matches a literal, None, True, False or a dotted name.
type MatchValue struct {
	patternBase
	Value ast.Expr
}

// MatchSequence is `[p, q]` or `(p, q)`.
type MatchSequence struct {
	patternBase
	Patterns []Pattern
}

// MatchMapping is `{key: p, **rest}`. Rest may be empty.
type MatchMapping struct {
	patternBase
	Keys     []ast.Expr
	Patterns []Pattern
	Rest     ast.Identifier
}

// MatchClass is `Class(p, attribute=q)`.
type MatchClass struct {
	patternBase
	Class       ast.Expr
	Patterns    []Pattern
	KwdAttrs    []ast.Identifier
	KwdPatterns []Pattern
}

// MatchStar is `*name` in a sequence. Name is empty for `*_`.
type MatchStar struct {
	patternBase
	Name ast.Identifier
}

// MatchAs is `p as name`, a capture (no Pattern) or the wildcard (no Name either).
type MatchAs struct {
	patternBase
	Pattern Pattern
	Name    ast.Identifier
}

// MatchOr is `p | q`.
type MatchOr struct {
	patternBase
	Patterns []Pattern
}
