package rules_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/astgate/astgate"
)

const askModel = "import ollama, re, requests\nx0 = ollama.generate(model='m').response\n"

// repeated fills a template count times; <i> is the round and <j> the next.
func repeated(count int, template string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(strings.ReplaceAll(strings.ReplaceAll(template, "<i>", strconv.Itoa(i)), "<j>", strconv.Itoa(i+1)))
	}
	return text.String()
}

// growingFlows are programs that would take quadratic time or a deep stack in a careless engine.
var growingFlows = []struct {
	name, rule string
	source     func(n int) string
}{
	{"aliases", "model-output", func(n int) string {
		return askModel + repeated(n, "x<j> = x<i>\n") + fmt.Sprintf("exec(x%d)\n", n)
	}},
	{"aliases that each reach a sink", "model-output", func(n int) string {
		return askModel + repeated(n, "x<j> = x<i>.strip()\nexec(x<j>)\n")
	}},
	{"calls", "model-output", func(n int) string {
		return askModel + repeated(n, "def f<i>(a):\n return f<j>(a)\n") + fmt.Sprintf("def f%d(a):\n return a\nexec(f0(x0))\n", n)
	}},
	{"calls down to a sink", "sql-injection", func(n int) string {
		return repeated(n, "def f<i>(c, a):\n f<j>(c, a)\n") + fmt.Sprintf("def f%d(c, a):\n c.execute(a)\nf0(c, 'SELECT ' + input())\n", n)
	}},
	{"branches", "sql-injection", func(n int) string {
		return "def f(cur, a):\n q = 'SELECT 1'\n" + repeated(n, " if a == <i>:\n  q += ' AND c<i>'\n  v<i> = q\n") + " cur.execute(q + a)\n"
	}},
	{"elifs", "model-output", func(n int) string {
		return askModel + "def f(a):\n if a: q = x0\n" + repeated(n, " elif a.k<i> is None: q = v<i> = 'a'\n") + " exec(q)\n"
	}},
	{"breaks in a loop", "model-output", func(n int) string {
		return askModel + "while more():\n" + repeated(n, " x<j> = x<i>\n if x<j>: break\n") + fmt.Sprintf("exec(x%d)\n", n)
	}},
	{"a chain against a loop", "model-output", func(n int) string {
		return askModel + "while more():\n" + repeated(n, " y<i> = y<j>\n") + fmt.Sprintf(" y%d = x0\nexec(y0)\n", n)
	}},
	{"keys", "model-output", func(n int) string {
		return askModel + "d = {}\n" + repeated(n, "d['k<i>'] = x0\n") + "def f():\n" + repeated(n, " exec(d['k<i>'])\n")
	}},
	{"fields", "model-output", func(n int) string {
		return askModel + "class A:\n def __init__(self): self.a0 = x0\n" + repeated(n, " def m<i>(self): self.a<j> = self.a<i>\n") +
			fmt.Sprintf(" def run(self): exec(self.a%d)\n", n)
	}},
	{"openings in one try", "resource-leak", func(n int) string {
		return "def f():\n g = open('g')\n try:\n" + repeated(n, "  f<i> = open('f')\n") + " finally:\n" + repeated(n, "  f<i>.close()\n")
	}},
	{"nested finally", "resource-leak", func(n int) string {
		const depth = 80
		var opens, closes string
		for i := 1; i <= depth; i++ {
			indent := strings.Repeat(" ", i)
			opens += fmt.Sprintf("%sf%d = open('f')\n%[1]stry:\n", indent, i)
			closes = fmt.Sprintf("%sfinally: f%d.close()\n", indent, i) + closes
		}
		return repeated(n/depth, "def f<i>():\n g = open('g')\n"+opens+strings.Repeat(" ", depth+1)+"return work()\n"+closes)
	}},
	{"fetches", "missing-none-check", func(n int) string {
		return askModel + "def f(s):\n" + repeated(n, " if s: m = re.match('a', s)\n m.group(<i>)\n")
	}},
	{"requests", "network-call", func(n int) string {
		return askModel + "u = 'https://a.example/'\n" + repeated(n, "u += 'p<i>/'\nrequests.get(u)\n")
	}},
	{"getattrs", "guard-gap", func(n int) string {
		return "import ast\ndef f(o, n):\n isinstance(n, ast.Attribute)\n" + repeated(n, " getattr(o, n.a<i>)()\n")
	}},
}

func flowChecker(t testing.TB) *astgate.Checker {
	checker, err := astgate.New(astgate.Policy{Select: []string{"sql", "agent", "network-call", "missing-none-check"}, SQLReadOnly: true})
	require.NoError(t, err)
	return checker
}

func TestLongFlowsAreFollowedToTheirEnd(t *testing.T) {
	checker := flowChecker(t)
	for _, growing := range growingFlows {
		result := checker.Check(astgate.Source{Text: growing.source(1500), Input: "python"})
		require.Nil(t, result.Error, growing.name)
		var rules []string
		for _, finding := range result.Findings {
			rules = append(rules, finding.Rule)
		}
		assert.Contains(t, rules, growing.rule, growing.name)
	}
}

func BenchmarkFlowGrowth(b *testing.B) {
	checker := flowChecker(b)
	for _, growing := range growingFlows {
		for _, size := range []int{4_000, 40_000} {
			b.Run(fmt.Sprint(growing.name, "/", size), func(b *testing.B) {
				source := astgate.Source{Text: growing.source(size), Input: "python"}
				b.ReportAllocs()
				for b.Loop() {
					require.Nil(b, checker.Check(source).Error)
				}
			})
		}
	}
}
