package astgate_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/astgate/astgate"
)

// numbered repeats a pattern in which %[1]d counts from 0 and %[2]d from 1.
func numbered(pattern string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, pattern, i, i+1)
	}
	return text.String()
}

// growingShapes are inputs that grow one way each. Every one ends in a fault that only reading it all can find.
var growingShapes = []struct {
	name, rule string
	text       func(n int) string
}{
	{"findings", "forbidden-call", func(n int) string { return strings.Repeat("eval(x)\n", n) }},
	{"findings-on-one-line", "forbidden-call", func(n int) string { return strings.Repeat("eval('é'); ", n) + "\n" }},
	{"aliases-in-a-chain", "forbidden-call", func(n int) string {
		return "import os as a0\n" + numbered("a%[2]d = a%[1]d\n", n) + fmt.Sprintf("a%d.system(x)\n", n)
	}},
	{"functions-that-call-the-next", "sql-injection", func(n int) string {
		return numbered("def f%[1]d(q):\n    return f%[2]d(q)\n", n) +
			fmt.Sprintf("def f%d(q):\n    db.execute(q)\nf0('SELECT ' + input())\n", n)
	}},
	{"branches-in-one-function", "sql-injection", func(n int) string {
		return "def f(db, k):\n    q = 'SELECT 1'\n" + numbered("    if k == %[1]d:\n        q += ', %[2]d'\n", n) +
			"    q += input()\n    db.execute(q)\n"
	}},
	{"elif-chain", "forbidden-call", func(n int) string {
		return "if k:\n    f = print\n" + numbered("elif k == %[1]d:\n    f = g(%[2]d)\n", n) + "else:\n    f = exec\nf(x)\n"
	}},
	{"except-clauses", "sql-injection", func(n int) string {
		return "try:\n" + numbered("    x%[1]d = g(%[2]d)\n", n) + numbered("except E%[2]d:\n    q = 'SELECT ' + x%[1]d\n", n) + "db.execute(q)\n"
	}},
	{"adjacent-strings", "query-injection", func(n int) string { return "db_query(\n" + strings.Repeat("'SELECT 1; '\n", n) + "f'{x}')\n" }},
	{"fences", "forbidden-call", func(n int) string {
		return numbered("Step %[2]d:\n```python\nx%[1]d = 1\n```\n", n) + "```python\neval(x)\n```\n"
	}},
	{"code-between-prose", "forbidden-call", func(n int) string {
		return numbered("Now we set value number %[2]d, like this:\n\nx%[1]d = int(text)\n\n", n) + "result = eval(x)\n"
	}},
}

func rulesOf(result astgate.Result) []string {
	var ids []string
	for _, finding := range result.Findings {
		ids = append(ids, finding.Rule)
	}
	return ids
}

func TestLargeInputsAreReadToTheEnd(t *testing.T) {
	for _, shape := range growingShapes {
		t.Run(shape.name, func(t *testing.T) {
			result := astgate.Check(shape.text(4000), astgate.Policy{})
			require.Nil(t, result.Error)
			assert.Contains(t, rulesOf(result), shape.rule)
		})
	}
}

func TestALongValueUsedTooOftenIsAnError(t *testing.T) {
	long := strings.Repeat("a", 1<<17)
	for name, definition := range map[string]string{"text": "x = '" + long + "'\n", "name": "import " + long + " as x\n"} {
		t.Run(name, func(t *testing.T) {
			usedTimes := func(n int) astgate.Result {
				return astgate.Check(definition+strings.Repeat("x.format(y)\n", n), astgate.Policy{})
			}
			assert.Nil(t, usedTimes(10).Error)
			result := usedTimes(2000)
			require.NotNil(t, result.Error)
			assert.Regexp(t, "limit of .* (very long names and strings|memory)", result.Error.Message)
		})
	}
}

func TestWhatEachUseMultipliesDrawsOnTheBudget(t *testing.T) {
	for name, c := range map[string]struct{ shared, use, limit string }{
		"options":   {"s = {" + numbered("'a%[1]d': %[2]d, ", 64) + "}\n", "open(**s)\n", "memory"},
		"values":    {numbered("if a == %[1]d: s = b%[2]d\n", 64), "s.c\n", "steps to resolve|memory"},
		"arguments": {"import functools, os\ns = functools.partial(os.remove, " + numbered("a%[1]d=%[2]d, ", 4000) + ")\n", "open(s)\n", "steps to resolve"},
		"parts":     {"import os\ns = os.path.join(" + strings.Repeat("a, ", 4000) + ")\n", "open(s or b)\n", "steps to"},
		"results":   {"import os\ndef s(a):\n" + numbered(" if a == %[1]d: return open(b%[2]d)\n", 1000), "os.system(s(a))\n", "memory"},
	} {
		t.Run(name, func(t *testing.T) {
			checker := newChecker(t, astgate.Policy{})
			usedTimes := func(n int) *astgate.Error {
				return checker.Check(astgate.Source{Text: c.shared + strings.Repeat(c.use, n), Effects: true}).Error
			}
			assert.Nil(t, usedTimes(10))
			err := usedTimes(3000)
			require.NotNil(t, err)
			assert.Regexp(t, "limit of .* ("+c.limit+")", err.Message)
		})
	}
}

func TestAVeryLongNameCountsForEveryNode(t *testing.T) {
	long := strings.Repeat("a", 1<<16)
	for _, definition := range []string{"class " + long + ": __b = 1\n", "from " + strings.Repeat("a.", 1<<15) + "b import *\n", "f(" + long + "=1)\n"} {
		assert.Nil(t, astgate.Check(definition+"c = 1\n", astgate.Policy{}).Error)
		result := astgate.Check(definition+strings.Repeat("c = 1\n", 1000), astgate.Policy{})
		require.NotNil(t, result.Error)
		assert.Contains(t, result.Error.Message, "very long names")
	}
}

func TestALongNameCountsForEachPlaceThatItIsGivenFor(t *testing.T) {
	long, checker := strings.Repeat("a", 4000), newChecker(t, astgate.Policy{})
	inFile := func(code string) string { return "### " + long + ".py\n```python\n" + code + "```\n" }
	for name, source := range map[string]func(n int) astgate.Source{
		"id":       func(n int) astgate.Source { return astgate.Source{ID: long, Text: strings.Repeat("eval(a)\n", n)} },
		"findings": func(n int) astgate.Source { return astgate.Source{Text: inFile(strings.Repeat("eval(a)\n", n))} },
		"effects": func(n int) astgate.Source {
			return astgate.Source{Text: inFile("eval('')\n" + strings.Repeat("open('a')\n", n)), Effects: true}
		},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Nil(t, checker.Check(source(10)).Error)
			result := checker.Check(source(1000))
			require.NotNil(t, result.Error)
			assert.Contains(t, result.Error.Message, "bytes of output")
			assert.NotEmpty(t, result.Findings)
			assert.Less(t, len(result.Findings)+len(result.Effects), 200)
		})
	}
}

// emptyPools puts the sizes on one footing, since only small inputs leave their memory for the next.
// A sync.Pool outlives one collection.
func emptyPools() {
	runtime.GC()
	runtime.GC()
}

// BenchmarkGrowth shows that ten times the input costs about ten times the time and memory.
func BenchmarkGrowth(b *testing.B) {
	checker, err := astgate.New(astgate.Policy{MaxSize: 1 << 30})
	require.NoError(b, err)
	for _, shape := range growingShapes {
		for _, n := range []int{400, 4000, 40_000} {
			b.Run(fmt.Sprintf("%s/%d", shape.name, n), func(b *testing.B) {
				source := astgate.Source{Text: shape.text(n)}
				b.ReportAllocs()
				for b.Loop() {
					b.StopTimer()
					emptyPools()
					b.StartTimer()
					require.Equal(b, astgate.Invalid, checker.Check(source).Verdict)
				}
			})
		}
	}
}
