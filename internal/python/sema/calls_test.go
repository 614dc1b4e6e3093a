package sema

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/astgate/astgate/internal/policy/limit"
)

func TestACallOfAForbiddenFunctionIsSuspectUnderAnyName(t *testing.T) {
	for _, code := range []string{
		"import os\nos.spawnvpe(x)",
		"from os import posix_spawnp as run\nrun(x)",
		"run = eval\nrun(x)",
		"a = len\nwhile c:\n    run = [a][0]\n    a = eval\nrun(x)",
		"from os import system as run\nrun(x)",
		"from os import *\nsystem(x)",
		"def f(run=eval):\n    run(x)",
		"box = make()\nbox.run = eval\nbox.run(x)",
		"class A:\n    run = eval\nA.run(x)",
		"class A:\n    __run = eval\n    def f(self):\n        self.__run(x)",
		"class A:\n    __run = eval\nA._A__run(x)",
		"class A:\n    def __init__(self):\n        self.run = eval\nclass B(A): pass\nB().run(x)",
		"class A:\n    @property\n    def run(self):\n        return eval\nA().run(x)",
		"class A:\n    from os import system as run\nA.run(x)",
		"import __main__\nrun = eval\n__main__.run(x)",
		"import __main__\ndef f():\n    global run\n    run = eval\n__main__.run(x)",
		"run = eval\ndef f():\n    from __main__ import run\n    run(x)",
		"run = eval\nclass A:\n    if a:\n        def run(): pass\n    run(x)",
		"def f():\n    run = eval\n    global run\ndef g():\n    run = len\n    run(x)\n    global run",
		"globals()['run'] = eval\nrun(x)",
		"eval.__call__(x)",
		"import os\ngetattr(os, 'sys' + 'tem')(x)",
		"[eval][0](x)",
	} {
		m := analyze(t, code)
		suspects, last := slices.Collect(m.SuspectCalls()), m.Calls[len(m.Calls)-1]
		require.True(t, slices.ContainsFunc(m.Resolve(last.Func), func(v Value) bool { return v.Forbidden() != "" }), code)
		assert.Contains(t, suspects, last, code)
		m.Callees()
		assert.Contains(t, slices.Collect(m.SuspectCalls()), last, "once the callees are known: "+code)
	}
}

func TestOnlyAProgramWithNoSuspectWordIsSkimmed(t *testing.T) {
	padding := strings.Repeat("f(a)\n", 400)
	for code, skimmed := range map[string]bool{
		"import os\nfor a in b: [f(c) for c in a]": true,
		"from os import system as run":             false,
		"match os:\n    case A(system=run): pass":  false,
		"import importlib.import_module":           false,
		"getattr(a, b)\n" + padding:                false,
		padding + "a.posix_spawnp":                 false,
	} {
		file := analyze(t, code).File
		m := Skim(file, limit.NewBudget(len(code), limit.DefaultSize))
		if assert.Equal(t, skimmed, m != nil, code); m != nil {
			assert.Len(t, m.Imports, 1)
			assert.Len(t, m.Loops, 2)
		}
	}
}

func TestOrdinaryCallsAreNotSuspect(t *testing.T) {
	m := analyze(t, "import os\nclass A:\n    def run(self):\n        print(os.getcwd(), self.run())\neval(x)")
	assert.Equal(t, m.Calls[len(m.Calls)-1:], slices.Collect(m.SuspectCalls()))
}
