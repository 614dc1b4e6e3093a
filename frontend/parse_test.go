package frontend_test

import (
	"fmt"
	"math"
	"math/big"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/go-python/gpython/ast"
	"github.com/go-python/gpython/py"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/astgate/astgate/frontend"
	"github.com/astgate/astgate/frontend/pyast"
)

// show prints a tree as Kind(fields), leaving out positions, Load and whatever is empty.
func show(value any) string { return showValue(reflect.ValueOf(value)) }

func showValue(v reflect.Value) string {
	if !v.IsValid() {
		return "_"
	}
	switch n := v.Interface().(type) {
	case *ast.Name:
		return string(n.Id) + map[ast.ExprContext]string{ast.Store: "=", ast.Del: "~"}[n.Ctx]
	case *ast.ExprStmt:
		return show(n.Value)
	case *ast.Num:
		return fmt.Sprint(n.N)
	case *ast.Str:
		return fmt.Sprintf("%q", string(n.S))
	case *ast.NameConstant:
		return fmt.Sprint(n.Value)
	}
	var parts []string
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		return showValue(v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			parts = append(parts, showValue(v.Index(i)))
		}
		return "[" + strings.Join(parts, " ") + "]"
	case reflect.Struct:
		for field, value := range v.Fields() {
			if !field.Anonymous && !value.IsZero() && !value.Equal(reflect.ValueOf(ast.Load)) && (value.Kind() != reflect.Slice || value.Len() > 0) {
				parts = append(parts, showValue(value))
			}
		}
		return v.Type().Name() + "(" + strings.Join(parts, " ") + ")"
	}
	return fmt.Sprint(v.Interface())
}

func showBody(file *pyast.File) string {
	body := show(file.Module.Body)
	return body[1 : len(body)-1]
}

func parseValid(t *testing.T, source string) *pyast.File {
	t.Helper()
	file, err := parse(t, source)
	require.Nil(t, err, "%.200q", source)
	return file
}

func nodes(file *pyast.File) []ast.Ast {
	all := []ast.Ast{file.Module}
	for i := 0; i < len(all); i++ {
		all = file.AppendChildren(all, all[i])
	}
	return all
}

// The syntax of Python 3.4 is held against gpython's parser; this is the rest.
func TestTrees(t *testing.T) {
	for _, c := range [][2]string{
		{"x: int = 1", "AnnAssign(x= int 1)"},
		{"(x): int", "AnnAssign(x= int)"},
		{"type T = int", "TypeAlias(T= int)"},
		{"type = type(a); lazy = match; match(a); match[a]: b", "Assign([type=] Call(type [a])) Assign([lazy=] match) Call(match [a]) AnnAssign(Subscript(match Index(a) Store()) b)"},
		{"(y := 1)", "NamedExpr(y= 1)"},
		{"-await a ** b", "UnaryOp(USub() BinOp(Await(a) Pow() b))"},
		{"f(a, *b, c=1, *d, **e)", "Call(f [a Starred(b) Starred(d)] [Keyword(c 1) Keyword(e)])"},
		{"{a: b, **c}", "Dict([a _] [b c])"},
		{"{**d for d in e}", "DictComp(d [Comprehension(d= e)])"},
		{"[*d for d in e]", "ListComp(Starred(d) [Comprehension(d= e)])"},
		{"(*a or b for a in c)", "GeneratorExp(Starred(BoolOp(Or() [a b])) [Comprehension(a= c)])"},
		{"a[*b]", "Subscript(a Index(Tuple([Starred(b)])))"},
		{"a[b := 1, ::2]", "Subscript(a ExtSlice([Index(NamedExpr(b= 1)) Slice(2)]))"},
		{"def f(a, /, b=1, *, c, d=2): pass", "FunctionDef(f Arguments([Arg(a) Arg(b)] [Arg(c) Arg(d)] [_ 2] [1]) [Pass()])"},
		{"with (a as b, c,): d", "With([WithItem(a b=) WithItem(c)] [d])"},
		{"with (a, b) as c: d", "With([WithItem(Tuple([a b]) c=)] [d])"},
		{"with (a).b, (c): d", "With([WithItem(Attribute(a b)) WithItem(c)] [d])"},
		{"try: a\nexcept B, C: d", "Try([a] [ExceptHandler(Tuple([B C]) [d])])"},
		{"from ... import a; import b . c", "ImportFrom([Alias(a)] 3) Import([Alias(b.c)])"},
		{"ｅｖａｌ.ﬁle", "Attribute(eval file)"},
		{"1if a else 0x1for b", "IfExp(a 1 BoolOp(Or() [31 b]))"},
		{"# comment\rhidden", "hidden"},
		{"if a:\n\f  b\n  \\\n c\n", "If(a [b c])"},

		{`"a" f"{{b}}" 'c'`, `"a{b}c"`},
		{`"a" f"b{c!s:>{d}}" "e"`, `JoinedStr(["ab" FormattedValue(c 115 JoinedStr([">" FormattedValue(d)])) "e"])`},
		{"f'a{b = # why\n}'", `JoinedStr(["ab = \n" FormattedValue(b 114)])`},
		{`f"{f"{a}"}{b:=1}{c!=d}"`, `JoinedStr([FormattedValue(JoinedStr([FormattedValue(a)])) FormattedValue(b JoinedStr(["=1"])) FormattedValue(Compare(c [NotEq()] [d]))])`},
		{`rf"\N{a}" f"\N{DIGIT ONE}\{b}"`, `JoinedStr(["\\N" FormattedValue(a) "1\\" FormattedValue(b)])`},
		{`t"a" t"{b}"; t""`, `TemplateStr(["a" FormattedValue(b)]) TemplateStr()`},
		{`"\x41\101\u00e9\U0001F600\N{bullet}\q\ud800"`, `"AAé😀•\\q` + "\ufffd\""},
		{"'''a\r\nb\rc\\\r\nd''' r'\\\r\n'", `"a\nb\ncd\\\n"`},
		{`b"\777\u1" Rb"\n"`, "Bytes([255 92 117 49 92 110])"},

		{"match a, *b:\n case c, *_: d", "Match(Tuple([a Starred(b)]) [MatchCase(MatchSequence([MatchAs(c) MatchStar()]) [d])])"},
		{"match (a):\n case (None | b.c) as d if e: f", "Match(a [MatchCase(MatchAs(MatchOr([MatchValue({}) MatchValue(Attribute(b c))]) d) e [f])])"},
		{"match -a:\n case {-1: _, **b}: c", "Match(UnaryOp(USub() a) [MatchCase(MatchMapping([UnaryOp(USub() 1)] [MatchAs()] b) [c])])"},
		{"match a:\n case B([], c=(d,)): e", "Match(a [MatchCase(MatchClass(B [MatchSequence()] [c] [MatchSequence([MatchAs(d)])]) [e])])"},
	} {
		assert.Equal(t, c[1], showBody(parseValid(t, c[0])), c[0])
	}
}

func TestNumbers(t *testing.T) {
	for literal, want := range map[string]ast.Object{
		"1_000":                   py.Int(1000),
		"0_0":                     py.Int(0),
		"0X_fE":                   py.Int(254),
		"0o17":                    py.Int(15),
		"0b101":                   py.Int(5),
		"09.5e-1":                 py.Float(0.95),
		"1e999":                   py.Float(math.Inf(1)),
		".5J":                     py.Complex(0.5i),
		"18446744073709551616":    (*py.BigInt)(new(big.Int).Lsh(big.NewInt(1), 64)),
		strings.Repeat("9", 4301): nil,
	} {
		assert.Equal(t, want, parseValid(t, literal).Module.Body[0].(*ast.ExprStmt).Value.(*ast.Num).N)
	}
}

func TestSpansAndMarks(t *testing.T) {
	for _, c := range []struct {
		source, kind, text string
		mark               pyast.Mark
	}{
		{"x = ((a) + (b))", "BinOp", "(a) + (b)", 0},
		{"f((a), b)  # c", "Call", "f((a), b)", 0},
		{"f(a for a in b)", "GeneratorExp", "(a for a in b)", 0},
		{"x = a, b,\n", "Tuple", "a, b,", 0},
		{"x = ('a'\n  f'{b:>{c}}')", "JoinedStr", "'a'\n  f'{b:>{c}}'", 0},
		{"'é'; f'''\n{ a !r}'''", "FormattedValue", "{ a !r}", 0},
		{"@d\nasync def f():\n  a\n\n# c\nb", "FunctionDef", "async def f():\n  a", pyast.Async},
		{"async for a in b: c;\n", "For", "async for a in b: c;", pyast.Async},
		{"async with (a as b): c", "With", "async with (a as b): c", pyast.Async},
		{"[a async for a in b]", "ListComp", "[a async for a in b]", pyast.Async},
		{"lazy import a", "Import", "lazy import a", pyast.Lazy},
		{"lazy from a import b", "ImportFrom", "lazy from a import b", pyast.Lazy},
		{"try: a\nexcept* B: c\n", "Try", "try: a\nexcept* B: c", pyast.ExceptStar},
		{"def f(a: b = lambda c: 1, /): d", "Arg", "a: b", pyast.PositionalOnly},
		{"def f(*a: b): d", "Arg", "a: b", 0},
	} {
		file := parseValid(t, c.source)
		node := first(file, c.kind)
		assert.Equal(t, c.text, file.Text(node))
		assert.Equal(t, c.mark != 0, file.Has(node, ^pyast.Mark(0)), c.source)
		assert.False(t, file.Has(node, ^c.mark), c.source)
	}
}

func first(file *pyast.File, kind string) ast.Ast {
	for _, node := range nodes(file) {
		if reflect.TypeOf(node).Elem().Name() == kind {
			return node
		}
	}
	return nil
}

func TestOnlyElifIsMarked(t *testing.T) {
	file := parseValid(t, "if a: b\nelif c: d\nelse:\n  if e: f\n")
	outer := file.Module.Body[0].(*ast.If)
	elif := outer.Orelse[0].(*ast.If)
	assert.Equal(t, "elif c: d\nelse:\n  if e: f", file.Text(elif))
	assert.Equal(t, []bool{false, true, false}, []bool{file.Has(outer, pyast.Elif), file.Has(elif, pyast.Elif), file.Has(elif.Orelse[0], pyast.Elif)})
}

func TestTypeParameters(t *testing.T) {
	for _, source := range []string{"type A%s = b", "def f%s(): b", "class C%s: b"} {
		file := parseValid(t, fmt.Sprintf(source, "[T: a = b, *U = *c, **V,]"))
		assert.Equal(t, "[TypeParam(T a b) TypeParam(U 1 Starred(c)) TypeParam(V 2)]", show(file.TypeParams(file.Module.Body[0])))
	}
}

func TestStringsOutliveTheirFile(t *testing.T) {
	file, err := frontend.Parse(`'a\n' 'b'; ｃ`)
	require.NoError(t, err)
	text, name := first(file, "Str").(*ast.Str).S, first(file, "Name").(*ast.Name).Id
	frontend.Release(file)
	next := parseValid(t, `'x\t' 'y'; ｚ`)
	frontend.Release(file) // a second release must not take the next file's memory
	parseValid(t, "other")
	assert.Equal(t, "a\nb c", string(text)+" "+string(name))
	assert.Equal(t, `"x\ty" z`, showBody(next))
}

func TestReusedMemoryLeavesNoTrace(t *testing.T) {
	whole := everything(t)
	sources := []string{whole, whole[:len(whole)/2], "x = [" + strings.Repeat("a,", 2000) + "]", "def f(): g(1,", ""}
	var want []string
	for _, source := range sources {
		file, _ := frontend.Parse(source)
		want = append(want, showBody(file))
	}
	var workers sync.WaitGroup
	for worker := range 4 {
		workers.Go(func() {
			for round := range 20 {
				i := round * (worker + 1) % len(sources)
				file, _ := frontend.Parse(sources[i])
				assert.Equal(t, want[i], showBody(file))
				frontend.Release(file)
			}
		})
	}
	workers.Wait()
}
