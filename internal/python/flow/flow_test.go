package flow

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/go-python/gpython/ast"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/astgate/astgate/frontend"
	"github.com/astgate/astgate/internal/policy/limit"
	"github.com/astgate/astgate/internal/python/sema"
)

func analyze(t testing.TB, source string) (*sema.Module, *Program) {
	file, err := frontend.Parse(source)
	require.NoError(t, err, source)
	module := sema.Analyze(file)
	return module, New(module)
}

func callsNamed(module *sema.Module, name string) []*ast.Call {
	var calls []*ast.Call
	for _, call := range module.Calls {
		if sema.LastName(call.Func) == name {
			calls = append(calls, call)
		}
	}
	return calls
}

// Each program calls use once. In the texts that its argument may be, ? stands for a gap and # for a number.
func TestTextsFollowEveryPath(t *testing.T) {
	for source, want := range map[string]string{
		"x = 'a'\nx = 'b'\nuse(x)":                                                   "b",
		"x = 'a'\nif c: x = 'b'\nelif d: x = 'c'; raise E\nuse(x)":                   "a b",
		"x = 'a'\nwhile True:\n x = 'b'\n if c: break\n x = 'c'\nuse(x)":             "b",
		"x = 'a'\nfor i in y:\n use(x)\n x = 'b'\n if c: continue\n x = 'c'":         "a b c",
		"for i in y:\n x = 'a'\n break\nelse: x = 'b'\nuse(x)":                       "a b",
		"x = 'a'\ntry:\n x = 'b'\n f()\n x = 'c'\nexcept E: use(x)":                  "a b",
		"x = 'a'\ntry:\n f()\n x = 'b'\nfinally: use(x)":                             "a b",
		"x = 'a'\ntry:\n f()\n x = 'b'\nfinally: g()\nuse(x)":                        "b",
		"while c:\n try: break\n finally: x = 'a'\nelse: x = 'b'\nuse(x)":            "a b",
		"def f(x):\n if x in ('a', 'b'): use(x)":                                     "a b",
		"def f(x): return x + '!'\nf('a')\nuse(f('b'))":                              "b!",
		"def f(x='d'): return x\nuse(f())":                                           "d",
		"def f(x): use(x)\nf('a')":                                                   "? a",
		"def _f(x): use(x)\n_f('a')":                                                 "a",
		"def f(n): return 'a' if n else f(n)\nuse(f(1))":                             "a",
		"d = {'k': 'a', 'l': 'b'}\nd['m'] = 'c'\nuse(d['k'])":                        "a",
		"x = 'a'\ndef f():\n global x\n x = 'b'\nuse(x)":                             "a b",
		"use('%s/%d%%' % ('a', n) + '{1}{k}{{'.format(y, 'b', k=z) + f'{n:03d}')":    "a/#%b?{#",
		"x = 'a/'\nwhile c: x += 'b/'\nuse(x)":                                       "a/?",
		"T = {'k': 'a'}\ndef f(p, q): return T['k'] + p\nT['k'] = g\nuse(f('b', 1))": "?b ab",
	} {
		module, program := analyze(t, source)
		texts := program.Texts(program.ValueOf(callsNamed(module, "use")[0].Args[0]))
		got := strings.NewReplacer(Gap, "?", Number, "#").Replace(strings.Join(texts, " "))
		assert.ElementsMatch(t, strings.Fields(want), strings.Fields(got), source)
		assert.False(t, program.GaveUp())
	}
}

func TestAPartIsTheSameValueHoweverManyItsOwnerHas(t *testing.T) {
	module, program := analyze(t, "use(x)")
	owner := program.ValueOf(callsNamed(module, "use")[0].Args[0])
	parts := map[*Value]int{}
	for range 2 {
		for i := range 20 {
			parts[program.Element(owner, i)]++
		}
	}
	assert.Equal(t, slices.Repeat([]int{2}, 20), slices.Collect(maps.Values(parts)))
}

func TestBreachesTellReturnsFromExceptions(t *testing.T) {
	for source, want := range map[string]Breach{
		"begin()\nend()":                                    {},
		"begin()\nwork()\nend()":                            {Raising: true},
		"begin()\nif c: end()":                              {Normal: true},
		"begin()\ntry: return work()\nfinally: end()":       {},
		"begin()\ntry: work()\nexcept E: pass\nend()":       {Raising: true},
		"begin()\ntry: work()\nexcept: pass\nend()":         {},
		"while c:\n begin()\n if d: continue\n end()":       {Normal: true, Raising: true},
		"try: begin()\nexcept E: return\nelse: end()":       {},
		"while c:\n end()\n if d: raise E\n begin()\nend()": {},
	} {
		module, program := analyze(t, source)
		duty := Duty{From: callsNamed(module, "begin")[0]}
		for _, call := range callsNamed(module, "end") {
			duty.MetBy = append(duty.MetBy, call)
		}
		assert.Equal(t, []Breach{want}, program.Breaches(module.Global, []Duty{duty}, func(*ast.Call) bool { return true }), source)
	}
}

func TestRunningOutOfStepsIsReported(t *testing.T) {
	module, program := analyze(t, "x = 'a'\n"+strings.Repeat("if c: x = x + y\n", 50)+"use(x)")
	module.Budget.Spend(limit.FlowSteps, module.Budget.Left(limit.FlowSteps)-100)
	program.Texts(program.ValueOf(callsNamed(module, "use")[0].Args[0]))
	assert.True(t, program.GaveUp())
}

func TestTextPastItsBudgetIsUnknownAndSettles(t *testing.T) {
	module, program := analyze(t, "x = 'a'\nwhile c: x = 'b' + x + 'c' if d else x + 'd'\nuse(x)")
	program.Texts()
	program.texts.budget = 50_000
	texts := program.Texts(program.ValueOf(callsNamed(module, "use")[0].Args[0]))
	assert.Contains(t, strings.Join(texts, ""), Gap)
	assert.False(t, program.GaveUp())
}
