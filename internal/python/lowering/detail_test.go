package lowering

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/astgate/astgate/frontend"
	"github.com/astgate/astgate/internal/python/sema"
	"github.com/astgate/astgate/validator"
)

func detailed(t *testing.T, code string) *Tree {
	t.Helper()
	file, err := frontend.Parse(code)
	require.NoError(t, err, code)
	return Module(sema.Analyze(file), Detailed, 0)
}

func TestDetail(t *testing.T) {
	for code, parts := range map[string][]string{
		"async def f(a, /, b=1, *, c, **d): pass": {
			`"kind":"AsyncFunctionDef","name":"f","parameters":["a","/","b","*","c","**d"]`, `"value":1,"in":"arguments.defaults"`, `"kind":"Pass"`,
		},
		"class C[*T](B, metaclass=M): x: int":     {`"kind":"TypeVarTuple","name":"T"`, `"in":"ClassDef.bases"`, `"kind":"keyword","attr":"metaclass"`, `"kind":"AnnAssign"`},
		"if a: b\nelse: c":                        {`"a","in":"If.test"`, `"b","in":"If.body"`, `"c","in":"If.orelse"`},
		"a < b is not c or -d":                    {`"op":"< is not","ops":["<","is not"]`, `"kind":"BoolOp","op":"or"`, `"kind":"UnaryOp","op":"-"`},
		"a += 1":                                  {`"kind":"AugAssign"`},
		"import a.b as c, d":                      {`"module":"a.b","as":"c"`, `"module":"d","in":"Module.body"`},
		"from . import a, b as c":                 {`"names":[{"name":"a","as":null},{"name":"b","as":"c"}]`},
		"import os as o\no .f(a, k=1, *b, **c)":   {`"func":"os.f"`, `"keywords":[null,"k","*","**"],"text":"o .f"`},
		"f().a.b":                                 {`"keywords":[],"text":"f"`, `"attr":"a","in":"Attribute.value"}],"kind":"Attribute","attr":"b"`},
		"async for a in [b for b in c]: d":        {`"kind":"AsyncFor"`, `"c","in":"comprehension.iter"`, `"kind":"comprehension"`, `"kind":"ListComp","in":"For.iter"`},
		"try: a[1:, b]\nexcept* E as e: global g": {`"kind":"TryStar"`, `"kind":"Tuple"`, `"in":"Slice.lower"`, `"as":"e"`, `"names":[{"name":"g","as":null}]`},
		"match a:\n case [None, *b]: c":           {`"kind":"MatchSingleton"`, `"kind":"MatchStar","as":"b"`, `"kind":"match_case"`},
	} {
		tree, err := validator.AppendJSON(nil, detailed(t, code).Root)
		require.NoError(t, err)
		for _, part := range parts {
			assert.Contains(t, string(tree), part, code)
		}
	}
}

func TestDetailAddsOnlyBlocks(t *testing.T) {
	source, err := os.ReadFile("../../../frontend/testdata/everything.py")
	require.NoError(t, err)
	withoutBlocks := func(tree *Tree) string {
		encoded, err := validator.AppendJSON(nil, tree.Root)
		require.NoError(t, err)
		root, err := validator.ParseJSON(encoded)
		require.NoError(t, err)
		return strings.NewReplacer("[", "", "]", "", " ", "").Replace(sketch(root))
	}
	assert.Equal(t, withoutBlocks(lowered(t, string(source))), withoutBlocks(detailed(t, string(source))))
}
