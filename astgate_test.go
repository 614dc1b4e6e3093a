package astgate_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/astgate/astgate"
	"github.com/astgate/astgate/internal/rules"
	"github.com/astgate/astgate/validator"
)

func newChecker(t testing.TB, policy astgate.Policy) *astgate.Checker {
	t.Helper()
	checker, err := astgate.New(policy)
	require.NoError(t, err)
	return checker
}

func exampleReply(t testing.TB) string {
	t.Helper()
	reply, err := os.ReadFile("examples/reply.md")
	require.NoError(t, err)
	return string(reply)
}

func TestTheZeroResultIsNotValid(t *testing.T) {
	assert.NotEqual(t, astgate.Valid, astgate.Result{}.Verdict)
}

func TestAWrongPolicyIsNamedAndPassesNothing(t *testing.T) {
	for want, policy := range map[string]astgate.Policy{
		`did you mean "loop-depth"`: {Select: []string{"loop-dept"}},
		`did you mean "danger"`:     {Ignore: []string{"dangr"}},
		"nothing would be checked":  {Select: []string{"loop-depth"}, Ignore: []string{"core"}},
		"must be 1 to 100":          {MaxLoopDepth: 101},
		"size limit":                {MaxSize: -1},
		`"os*"`:                     {AllowedImports: []string{"os*"}},
		`"rm -rf"`:                  {ExtendForbiddenCalls: []string{"rm -rf"}},
		"not a host name":           {AllowedHosts: []string{"https://example.com"}},
	} {
		result := astgate.Check("x = 1", policy)
		assert.Equal(t, astgate.Unreadable, result.Verdict)
		assert.ErrorContains(t, result.Error, want)
	}
}

func TestAnUnknownInputPassesNothing(t *testing.T) {
	result := newChecker(t, astgate.Policy{}).Check(astgate.Source{Text: "x = 1", Input: "Python"})
	assert.Equal(t, astgate.Unreadable, result.Verdict)
	assert.ErrorContains(t, result.Error, `unknown input "Python"`)
}

func TestTheFixNamesAnAllowedSubmodule(t *testing.T) {
	for code, want := range map[string]string{
		"from urllib import parse":          "Write import urllib.parse as parse,",
		"from urllib import parse as p":     "Write import urllib.parse as p,",
		"from urllib import parse, request": "--allow urllib.",
		"from urllib import *":              "--allow urllib.",
		"from .urllib import parse":         "--allow .urllib.",
	} {
		findings := astgate.Check(code, astgate.Policy{Select: []string{"core"}}).Findings
		require.Len(t, findings, 1)
		assert.Contains(t, findings[0].Fix, want)
	}
	assert.Equal(t, astgate.Valid, astgate.Check("import urllib.parse as parse\nparse.quote('')", astgate.Policy{}).Verdict)
}

func TestWarningsFailOnlyUnderStrict(t *testing.T) {
	const code = "import hashlib\nhashlib.md5(b'')\n"
	assert.Equal(t, astgate.Valid, astgate.Check(code, astgate.Policy{}).Verdict)
	assert.Equal(t, astgate.Invalid, astgate.Check(code, astgate.Policy{Strict: true}).Verdict)
	assert.Empty(t, astgate.Check(code, astgate.Policy{Ignore: []string{"danger"}}).Findings)
}

func TestBrokenCodeKeepsItsFindings(t *testing.T) {
	result := astgate.Check("def f(x):\n    y = eval(x)\n    return g(y,", astgate.Policy{})
	assert.Equal(t, astgate.Unreadable, result.Verdict)
	assert.True(t, result.Error.CutOff)
	assert.Equal(t, []string{"forbidden-call"}, rulesOf(result))
}

func TestPastALimitIsAnError(t *testing.T) {
	var tangle strings.Builder
	for n := range 300 {
		fmt.Fprintf(&tangle, "if c: from os import spawn%d as m\n", n)
	}
	for want, code := range map[string]string{
		"larger than the limit": strings.Repeat("x = 1\n", 20_000),
		"gave up resolving":     tangle.String() + "m(x)\n",
	} {
		result := astgate.Check(code, astgate.Policy{MaxSize: 100_000, AllowedImports: []string{"*"}})
		assert.Equal(t, astgate.Unreadable, result.Verdict)
		assert.ErrorContains(t, result.Error, want)
	}
}

func TestLongChainsAreRead(t *testing.T) {
	for _, link := range []string{" + a", ".b", "()", "[0]", ".b()"} {
		result := astgate.Check("x = eval(a)"+strings.Repeat(link, 4000), astgate.Policy{})
		assert.Equal(t, astgate.Invalid, result.Verdict, "%s: %v", link, result.Error)
	}
}

func TestAFaultIsThatSnippetsError(t *testing.T) {
	err := newChecker(t, astgate.Policy{}).Lower(astgate.Source{Text: "x = 1"}, false, func(*validator.Node) { panic("boom") })
	assert.ErrorContains(t, err, "internal fault")
}

func TestEveryFindingMarksANodeOnItsLine(t *testing.T) {
	inspection := newChecker(t, astgate.Policy{}).Inspect(astgate.Source{Text: exampleReply(t)})
	require.NotEmpty(t, inspection.Findings)
	require.Len(t, inspection.Marked, len(inspection.Findings))
	labels := map[string]bool{}
	for i, finding := range inspection.Findings {
		assert.EqualValues(t, finding.Line, inspection.Marked[i].Loc.Line, finding.Message)
		assert.NotEmpty(t, finding.Fix)
		labels[inspection.Labels[inspection.Marked[i]]] = true
	}
	assert.Contains(t, labels, "os.system")
	assert.NotContains(t, inspection.Code, "Sure!")
}

func TestOneCheckerServesManyGoroutines(t *testing.T) {
	checker := newChecker(t, astgate.Policy{})
	sources := []astgate.Source{{Text: exampleReply(t)}, {Text: "import socket\nf("}, {Text: "print(1)"}}
	var want []astgate.Result
	for _, source := range sources {
		want = append(want, checker.Check(source))
	}
	var group sync.WaitGroup
	for worker := range 8 {
		group.Go(func() {
			for i := worker; i < 200; i++ {
				assert.Equal(t, want[i%len(sources)], checker.Check(sources[i%len(sources)]))
			}
		})
	}
	group.Wait()
}

// FuzzCheck holds that no text causes a fault, that Check's skeleton and Inspect's whole tree agree,
// and that the exported tree is enough for the core verdict.
func FuzzCheck(f *testing.F) {
	f.Add(exampleReply(f))
	for _, shape := range growingShapes {
		f.Add(shape.text(2))
	}
	for i, statement := range statementPositions {
		f.Add(spell(forbiddenFunctions[0], spellings[i%len(spellings)], true, expressionPositions[i%len(expressionPositions)], statement))
	}
	for _, rule := range rules.All() {
		f.Add(rule.Bad)
		f.Add(rule.Good)
	}
	every := newChecker(f, astgate.Policy{SQLReadOnly: true})
	core := newChecker(f, astgate.Policy{Select: []string{"core"}, ExtendAllowedImports: []string{"__future__"}, MaxLoopDepth: 1})
	f.Fuzz(func(t *testing.T, text string) {
		source := astgate.Source{Text: text, Raw: true}
		result := every.Check(source)
		require.Equal(t, result, every.Inspect(source).Result)
		if result.Error != nil {
			require.NotContains(t, result.Error.Message, "internal fault, please")
			return
		}
		messages := []string{}
		for _, finding := range core.Check(source).Findings {
			messages = append(messages, finding.Message)
		}
		require.NoError(t, core.Lower(source, true, func(tree *validator.Node) {
			_, violations := core.Validate(tree)
			require.Equal(t, messages, violations)
		}))
	})
}

func TestASourceCanBeAMapsKey(t *testing.T) {
	seen := map[astgate.Source]bool{{Text: "a"}: true}
	assert.True(t, seen[astgate.Source{Text: "a"}])
}

func TestWhatIsRecalledOfOneProjectIsNotTakenForAnother(t *testing.T) {
	rulesFound := func(module string) (found []string) {
		project := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(project, "shapes.py"), []byte(module), 0o600))
		checker, err := astgate.New(astgate.Policy{Project: []string{project}, Select: []string{"call-arguments", "unknown-attribute"}})
		require.NoError(t, err)
		for _, finding := range checker.Check(astgate.Source{Text: "import shapes\nshapes.area(shapes.UNIT)\n"}).Findings {
			found = append(found, finding.Rule)
		}
		return found
	}
	assert.Empty(t, rulesFound("UNIT = 1\ndef area(side): ...\n"))
	assert.Equal(t, []string{"call-arguments", "unknown-attribute"}, rulesFound("def area(width, height): ...\n"))
}
