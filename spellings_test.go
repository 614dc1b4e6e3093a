package astgate_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/astgate/astgate"
)

// spelling is a way to write a function F of a module M: statements that come first, and an expression.
type spelling struct{ setup, expression string }

var spellings = []spelling{
	{"import M", "M.F"},
	{"import M as m", "m.F"},
	{"from M import F", "F"},
	{"from M import F as f", "f"},
	{"from M import *", "F"},
	{"from unknown import *\nfrom M import *", "F"},
	{"lazy import M", "M.F"},
	{"import M", "M.WIDE"},
	{"import M\nm = M\nn = m", "n.F"},
	{"import M\n_, (m, *_) = 1, (M, 2)", "m.F"},
	{"import M, math\nm = math if c else M", "m.F"},
	{"import M, math\nm = math\nif c:\n    m = M", "m.F"},
	{"try:\n    import M as m\nexcept ImportError:\n    m = None", "m.F"},
	{"def load():\n    global m\n    import M as m", "m.F"},
	{"import M\ndef get():\n    return M", "get().F"},
	{"import M\nclass C:\n    m = M", "C.m.F"},
	{"import M", "(m := M).F"},
	{"import M", "M.F.__call__"},
	{"import M", "getattr(M, 'F')"},
	{"import M\nname = 'HEAD' + 'TAIL'", "getattr(M, name)"},
	{"import M", "vars(M)['F']"},
	{"import M", "M.__dict__['F']"},
	{"import M", "globals()['M'].F"},
	{"import sys", "sys.modules['M'].F"},
	{"import importlib", "importlib.import_module('M').F"},
	{"", "__import__('M').F"},
}

// expressionPositions each hold an expression at $, and are expressions themselves.
var expressionPositions = []string{
	"g($)", "g(k=$)", "g(*$)", "g(**$)", "[$]", "($,)", "{1, $}", "{1: $}", "{$: 1}", "{**$}", "-$", "not $", "1 + $", "$ @ 1",
	"a < $", "a < b < $", "a and $", "a if $ else b", "[$ if a else b]", "[a if b else $]", "d[$]", "d[$:]", "d[::$]", "d[1:, $]",
	"$[0]", "lambda: $", "lambda p=$: 0", "lambda *, p=$: 0", "[$ for i in a]", "{i for i in $}", "{i: $ for i in a}",
	"(i for i in a if $)", "[i for i in a for j in $]", "[*$ for i in a]", "f'{$}'", "f'{a:{$}}'", "t'{$}'", "'{}'.format($)",
	"(w := $)", "[await $]",
}

var statementPositions = []string{
	"$", "v = $", "v += $", "v: $", "v: int = $", "d[$] = 1", "del d[$]", "assert $", "assert a, $", "raise $", "raise E from $",
	"return $", "if $: pass", "if a: pass\nelif $: pass", "if a: pass\nelse: $", "while $: pass", "while a: pass\nelse: $",
	"for i in $: pass", "for d[$] in a: pass", "for i in a: $", "with $: pass", "with a as d[$]: pass", "with a, $ as w: pass",
	"try: $\nfinally: pass", "try: pass\nexcept $: pass", "try: pass\nexcept* E: $", "try: pass\nexcept E: pass\nelse: $",
	"try: pass\nfinally: $", "match $:\n case _: pass", "match a:\n case _ if $: pass", "match a:\n case [_]: $",
	"@$\ndef h(): pass", "def h(p=$): pass", "def h(*, p=$): pass", "def h(p: $, /): pass", "def h(*p: $): pass",
	"def h(**p: $): pass", "def h() -> $: pass", "def h[T: $](): pass", "def h[T = $](): pass", "def h(): yield $",
	"def h(): yield from $", "async def h():\n async for i in $: pass", "async def h():\n async with $: pass",
	"@$\nclass K: pass", "class K($): pass", "class K(metaclass=$): pass", "class K[T: $]: pass", "class K: v = $",
	"class K:\n def h(self): $", "type A = $", "type A[T = $] = int",
}

var forbiddenFunctions = [][2]string{{"builtins", "eval"}, {"builtins", "exec"}, {"os", "system"}, {"os", "spawnv"}, {"pty", "spawn"}}

// spell writes a program that calls the function, or uses it as a value, within the positions, innermost first.
func spell(function [2]string, s spelling, called bool, positions ...string) string {
	name := function[1]
	wide := strings.Map(func(r rune) rune { return r - 'a' + 'ａ' }, name)
	fill := strings.NewReplacer("WIDE", wide, "HEAD", name[:2], "TAIL", name[2:], "M", function[0], "F", name)
	code := fill.Replace(s.expression)
	if called {
		code += "(x)"
	}
	for _, position := range positions {
		code = strings.Replace(position, "$", "("+code+")", 1)
	}
	return fill.Replace(s.setup) + "\n" + code + "\n"
}

func TestNoSpellingOfAForbiddenFunctionIsValid(t *testing.T) {
	checker, err := astgate.New(astgate.Policy{Select: []string{"forbidden-call", "forbidden-reference"}})
	require.NoError(t, err)
	random := rand.New(rand.NewPCG(2026, 1))
	try := func(s spelling, positions ...string) {
		for _, called := range []bool{true, false} {
			function := forbiddenFunctions[random.IntN(len(forbiddenFunctions))]
			code := spell(function, s, called, positions...)
			result := checker.Check(astgate.Source{Text: code, Input: astgate.InputPython})
			require.Equal(t, astgate.Invalid, result.Verdict, "%s%v", code, result.Error)
			if called {
				require.Contains(t, rulesOf(result), "forbidden-call", code)
			}
		}
		// The same program with a harmless function shows that it is the function that fails it.
		code := spell([2]string{"platform", "machine"}, s, true, positions...)
		require.Equal(t, astgate.Valid, checker.Check(astgate.Source{Text: code, Input: astgate.InputPython}).Verdict, code)
	}
	for _, s := range spellings {
		for _, statement := range statementPositions {
			try(s, statement)
		}
		for _, expression := range expressionPositions {
			outer := expressionPositions[random.IntN(len(expressionPositions))]
			try(s, expression, outer, statementPositions[random.IntN(len(statementPositions))])
		}
	}
}

// The core policies alone take a shorter way, which goes by words and spans.
func TestTheCorePoliciesSeeEveryPosition(t *testing.T) {
	checker, err := astgate.New(astgate.Policy{Select: []string{"core"}, MaxLoopDepth: 3, AllowedImports: []string{"os", "pty", "builtins", "sys", "importlib", "operator"}})
	require.NoError(t, err)
	check := func(code string) []string {
		return rulesOf(checker.Check(astgate.Source{Text: code, Input: astgate.InputPython}))
	}
	loops := spelling{expression: "[0 for i in a for j in a for k in a for l in a]"}
	for _, statement := range statementPositions {
		for i, expression := range expressionPositions {
			code := spell(forbiddenFunctions[0], loops, false, expression, statement)
			require.Contains(t, check(code), "loop-depth", code)
			code = spell(forbiddenFunctions[i%len(forbiddenFunctions)], spellings[i%len(spellings)], true, expression, statement)
			require.Contains(t, check(code), "forbidden-call", code)
		}
	}
}
