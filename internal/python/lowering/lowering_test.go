package lowering

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/astgate/astgate/frontend"
	"github.com/astgate/astgate/internal/python/sema"
	"github.com/astgate/astgate/validator"
)

// sketch spells a tree in a line: variables bare, literals in <>, a Block in [].
func sketch(node *validator.Node) string {
	children := make([]string, len(node.Children))
	for i, child := range node.Children {
		children[i] = sketch(child)
	}
	inside := strings.Join(children, " ")
	switch node.Type {
	case validator.Variable:
		return node.Name
	case validator.Literal:
		return fmt.Sprintf("<%#v>", node.Value)
	case validator.Import:
		return "Import:" + node.Name
	case validator.Block:
		return "[" + inside + "]"
	case validator.Call, validator.BinOp:
		return node.Name + "(" + inside + ")"
	default:
		return string(node.Type) + "(" + inside + ")"
	}
}

func lowered(t *testing.T, code string) *Tree {
	t.Helper()
	file, err := frontend.Parse(code)
	require.NoError(t, err, code)
	return Module(sema.Analyze(file), Whole, 0)
}

func TestShapes(t *testing.T) {
	for code, want := range map[string]string{
		"":                                   "",
		"import a.b as c, d":                 "Import:a.b Import:d",
		"from ..p import x\nfrom . import y": "Import:..p Import:.",
		"lazy from a.b import c, d":          "Import:a.b",
		"__import__('a')":                    `Import:a __import__(<"a">)`,
		"__import__(a)":                      "__import__(a)",
		"f(a, k=b, *c, **d)":                 "f(a b c d)",
		"f([a], (), -b)":                     "f([a] [] [b])",
		"f(x).g(y)":                          "[f(x) ?.g(y)]",
		"d[k()]()":                           "[d k() ?()]",
		"f().a.b":                            "f()",
		"a . b.\\\nc":                        "a.b.c",
		"for x in xs: a\nelse: b":            "xs Loop(x a) b",
		"while t: a\nelse: b":                "Loop(t a) b",
		"[e for x in xs if p for y in ys]":   "xs Loop(x p ys Loop(y e))",
		"{k: v async for x in xs}":           "xs Loop(x k v)",
		"a @ b // c":                         "//(@(a b) c)",
		"a[i] += b":                          "+([a i] b)",
		"f'x{a:>{w}}'":                       `Format(<"x"> a <">"> w)`,
		"'{}'.format(a)":                     `Format(<"{}"> a)`,
		"f'{{}}'.format(a)":                  `[<"{}"> ?.format(a)]`,
		"t'{a}'":                             "a",
		"'a' f'b'":                           `<"ab">`,
		"True, None":                         "<true> <<nil>>",
		"b'a', 2j, ..., 1e999":               `<"b'a'"> <"2j"> <"..."> <"1e999">`,
		"if a: b\nelif c: d\nelse: e":        "[a b c d e]",
		"if a: b\nelse:\n if c: d":           "[a b [c d]]",
		"@d\ndef f[T: b](p: a = v) -> r: x":  "[d b a v r x]",
		"class C(b, k=m): x":                 "[b m x]",
		"try: a\nexcept E: b\nfinally: c":    "[a [E b] c]",
		"match s:\n case C(k=a.b) if g: x":   "[s [C a.b g x]]",
		"with a as b: c":                     "[a b c]",
		"x = a if b else c":                  "x a b c",
		"importlib.import_module('.b', 'a')": `Import:a.b importlib.import_module(<".b"> <"a">)`,
	} {
		assert.Equal(t, "["+want+"]", sketch(lowered(t, code).Root), code)
	}
}

func TestNumbersKeepTheirValue(t *testing.T) {
	var numbers []string
	for _, node := range lowered(t, "0x_ff, 1., 2.5e-9, 100000000000000000000").Root.Children {
		numbers = append(numbers, fmt.Sprint(node.Value))
	}
	assert.Equal(t, []string{"255", "1.0", "2.5e-09", "100000000000000000000"}, numbers)
}

func TestFuncIsTheFunctionCalled(t *testing.T) {
	for code, want := range map[string]string{
		"print()":                                 "print",
		"p = print\np()":                          "print",
		"import numpy as np\nnp.array()":          "numpy.array",
		"from platform import system\nsystem()":   "platform.system",
		"from math import *\nsqrt()":              "math.sqrt",
		"from math import *\nprint()":             "print",
		"from shapes import *\ncircle()":          "shapes.circle",
		"from . import util\nutil.go()":           ".util.go",
		"import posix\nposix.system()":            "system",
		"import os\nos.posix_spawnp()":            "spawn",
		"import os\ngetattr(os, 'getcwd')()":      "os.getcwd",
		"from db import db_query as q\nq()":       "db_query",
		"def f(db):\n q = db.db_query\n q()":      "db_query",
		"def eval(): pass\neval()":                "local.eval",
		"def f(spawn): spawn()":                   "local.spawn",
		"import system\nsystem()":                 "local.system",
		"def go(): pass\nrun = go\nrun()":         "go",
		"def f(model): model.eval()":              "model.eval",
		"m = net\nm.eval()":                       "m.eval",
		"import re\np = re.compile(a)\np.match()": "p.match",
		"f = min if low else max\nf()":            "f",
		"(a if low else b)()":                     "?",
		"xs[0].strip()":                           "?.strip",
	} {
		var last string
		for _, origin := range lowered(t, code).Origins {
			if origin.Node.Type == validator.Call {
				last = origin.Node.Name
			}
		}
		assert.Equal(t, want, last, code)
	}
}

func TestLabels(t *testing.T) {
	file, err := frontend.Parse("async def load():\n if a: os.system(f'{b}')\n async for x in y: print()")
	require.NoError(t, err)
	tree := Module(sema.Analyze(file), Whole, 0)
	var labels []string
	for _, origin := range tree.Origins {
		if label := origin.Label(file); label != "" {
			labels = append(labels, label)
		}
	}
	assert.Equal(t, []string{"f-string", "os.system", "if", "async for", "async def load", "module"}, labels)
}
