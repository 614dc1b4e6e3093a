package astgate_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/astgate/astgate"
)

func TestSumsNearTheDepthLimitGetAVerdict(t *testing.T) {
	sum := "x = os.remove" + strings.Repeat(" + a", 3000) + "\n"
	result := astgate.Check("import os\n"+strings.Repeat(sum, 10), astgate.Policy{Effects: true})
	require.Nil(t, result.Error)
	assert.Len(t, result.Effects, 10)
}

func TestPastTheBudgetIsAnErrorWithTheFindingsSoFar(t *testing.T) {
	for limit, text := range map[string]string{
		"findings":        "[" + strings.Repeat("eval,", 25_000) + "]\n",
		"bytes of memory": "import " + strings.Repeat("a,", 20_000) + "a\n",
		"bytes of output": "i=__import__;s='" + strings.Repeat(`\0`, 1000) + "';" + strings.Repeat("i(s);", 400),
	} {
		t.Run(limit, func(t *testing.T) {
			result := astgate.Check("eval(x)\n"+text, astgate.Policy{})
			assert.Equal(t, astgate.Unreadable, result.Verdict)
			require.NotNil(t, result.Error)
			assert.Regexp(t, `limit of \d+ `+limit+".*--max-size", result.Error.Message)
			assert.Contains(t, rulesOf(result), "forbidden-call")

			raised := astgate.Check(text, astgate.Policy{MaxSize: 8 * astgate.DefaultMaxSize})
			assert.Equal(t, astgate.Invalid, raised.Verdict)
		})
	}
}

func TestShellBlocksThatExpandShareOneBudget(t *testing.T) {
	block := "```sh\na=" + strings.Repeat("x", 40) + "; b=$a$a$a$a$a$a$a$a; c=$b$b$b$b$b$b$b$b; d=$c$c$c$c$c$c$c$c; e=$d$d$d$d$d$d$d$d\n```\n"
	const code = "```python\nprint(1)\n```\n"
	assert.Equal(t, astgate.Valid, astgate.Check(code+block, astgate.Policy{}).Verdict)
	result := astgate.Check(code+strings.Repeat(block, 100), astgate.Policy{})
	require.NotNil(t, result.Error)
	assert.Contains(t, result.Error.Message, "tokens read")
}

func TestAFileOfAnAnswerIsReadOnceForAllThatImportIt(t *testing.T) {
	const importers = 200
	shared := "### shared.py\n```python\n" + numbered("def step_%[1]d(a): return a + %[2]d\n", 1500) + "```\n"
	users := numbered("### user_%[1]d.py\n```python\nimport shared\nshared.step_%[2]d()\n```\n", importers)
	result := astgate.Check(shared+users, astgate.Policy{Select: []string{"call-arguments"}})
	require.Nil(t, result.Error)
	assert.Len(t, result.Findings, importers)
}

func TestTheFilesOfAnAnswerShareOneRationOfSuggestions(t *testing.T) {
	const files = 100
	long := strings.Repeat("a", 90)
	members := numbered(" "+long+"%[1]d = %[2]d\n", 1000)
	users := numbered("### user_%[1]d.py\n```python\nimport shared\nshared.A."+long+"_%[2]d\n```\n", files)
	result := astgate.Check("### shared.py\n```python\nclass A:\n"+members+"```\n"+users, astgate.Policy{Select: []string{"unknown-attribute"}})
	require.Nil(t, result.Error)
	require.Len(t, result.Findings, files)
	assert.Contains(t, result.Findings[0].Message, "did you mean")
	assert.NotContains(t, result.Findings[files-1].Message, "did you mean")
}

func TestAQuotedAnnotationIsParsedOnTheBudget(t *testing.T) {
	stub := filepath.Join(t.TempDir(), "contract.pyi")
	require.NoError(t, os.WriteFile(stub, []byte("def f(a: int) -> int: ...\n"), 0o600))
	quoting := func(annotation string) astgate.Result {
		return astgate.Check("def f(a: '"+annotation+"') -> int: return a\n", astgate.Policy{Contract: stub})
	}
	assert.Equal(t, astgate.Valid, quoting("int").Verdict)
	result := quoting("A[" + strings.Repeat("~~~~~~~~a,", 170_000) + "]")
	require.NotNil(t, result.Error)
	assert.Contains(t, result.Error.Message, "past the limit")
}

func TestAFileThatManyEditsNameAddsToTheBudgetOnce(t *testing.T) {
	project := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(project, "large.py"), []byte(strings.Repeat("x = 1\n", 10_000)), 0o600))
	copying := func(count int) astgate.Result {
		var diff strings.Builder
		for i := range count {
			fmt.Fprintf(&diff, "diff --git a/large.py b/m%d.py\ncopy from large.py\ncopy to m%[1]d.py\n", i)
		}
		return astgate.Check(diff.String(), astgate.Policy{Project: []string{project}})
	}
	assert.Equal(t, astgate.Valid, copying(2).Verdict)
	result := copying(50)
	require.NotNil(t, result.Error)
	assert.Contains(t, result.Error.Message, "past the limit")
}

func TestAModuleTooDenseToReadBesideASnippetMayHaveAnyName(t *testing.T) {
	importingFrom := func(module string) astgate.Result {
		project := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(project, "m.py"), []byte(module), 0o600))
		return astgate.Check("from m import missing\n", astgate.Policy{Select: []string{"api"}, Project: []string{project}})
	}
	assert.Equal(t, []string{"unknown-attribute"}, rulesOf(importingFrom(strings.Repeat("total = price * count\n", 30_000))))
	assert.Equal(t, astgate.Valid, importingFrom(strings.Repeat("a\n", 200_000)).Verdict)
}

func TestAPathTooDeepToPlaceInAProjectIsAnError(t *testing.T) {
	t.Chdir(t.TempDir())
	inFolders := func(n int) string { return "### " + strings.Repeat("a/", n) + "b.py\n```python\neval(x)\n```\n" }
	inProject := astgate.Policy{Project: []string{"."}}
	assert.Nil(t, astgate.Check(inFolders(100), inProject).Error)
	assert.Nil(t, astgate.Check(inFolders(200), astgate.Policy{}).Error, "with no project, nothing is looked for")
	result := astgate.Check(inFolders(200), inProject)
	require.NotNil(t, result.Error)
	assert.Contains(t, result.Error.Message, "128 folders")
	assert.Contains(t, rulesOf(result), "forbidden-call")
}
