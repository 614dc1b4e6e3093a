package extract

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/astgate/astgate"
	"github.com/astgate/astgate/internal/gate"
	"github.com/astgate/astgate/internal/gate/waiver"
	"github.com/astgate/astgate/internal/input/batch"
	"github.com/astgate/astgate/internal/policy/limit"
)

func defaultGate(t *testing.T) *gate.Gate {
	t.Helper()
	g, err := gate.New(astgate.Policy{}, nil)
	require.NoError(t, err)
	return g
}

func TestValidCode(t *testing.T) {
	g := defaultGate(t)
	for text, want := range map[string]string{
		"x = 1\r\nprint(x)": "x = 1\r\nprint(x)",
		"\ufeffx = 1\n":     "x = 1\n",
		"First:\n```py\nimport math\n```\nThen:\n```py\nprint(math.pi)\n```\n": "import math\nprint(math.pi)\n",
		">>> x = 1\n>>> print(x)\n1\n":                                         "x = 1\nprint(x)\n",
		"# coding: ascii\nx = 1\n":                                             "# coding: ascii\nx = 1\n",
		"#!/bin/python\n# -*- coding: latin-1 -*-\nx = '\xe9'\n":               "#!/bin/python\n# -*- coding: utf-8 -*-\nx = 'é'\n",
	} {
		code, result := Code(g, batch.Snippet{Source: astgate.Source{Text: text, Raw: true}})
		assert.Equal(t, astgate.Valid, result.Verdict, "%q: %v", text, result.Error)
		assert.Equal(t, want, code)
	}
}

func TestNoCodeUnlessValid(t *testing.T) {
	g := defaultGate(t)
	for text, want := range map[string]astgate.Verdict{
		"eval(x)\n":        astgate.Invalid,
		"x = 1\ndef f(:\n": astgate.Unreadable,
		"Sorry, no code.":  astgate.Unreadable,
		"Try this:\n\n```py\n# coding: utf-7\nx = 1 # +AAo-eval(x)\n```\n": astgate.Unreadable,
	} {
		code, result := Code(g, batch.Snippet{Source: astgate.Source{Text: text, Raw: true}})
		assert.Equal(t, want, result.Verdict, text)
		assert.Empty(t, code)
	}
}

func TestTheSecondCheck(t *testing.T) {
	g := defaultGate(t)
	waived := []astgate.Waived{{Finding: astgate.Finding{Rule: "forbidden-call"}}}
	require.NoError(t, recheck(g, program("eval(x)\n"), waived))
	require.ErrorContains(t, recheck(g, program("eval(x)\nexec(x)\n"), waived), "line 2: Forbidden call: exec")
	require.Error(t, recheck(g, program("```py\nx = 1\n```\n"), nil))
	require.ErrorContains(t, recheck(g, program("# coding: latin-1\nx = 1\n"), nil), "coding line")
}

func TestWaiversHoldForTheExtractedCode(t *testing.T) {
	g, source := defaultGate(t), astgate.Source{Text: "Try:\n```py\neval('1')\n```\n"}
	result, none := g.Checker.Check(source), waiver.Empty("waivers.json")
	g.Waivers = none.With([]waiver.Change{{Entry: waiver.Entry{Key: none.Keys("", &result)[0], Reason: "a constant"}}})
	code, _ := Code(g, batch.Snippet{Source: source})
	assert.Equal(t, "eval('1')\n", code)
}

func program(code string) astgate.Source {
	return astgate.Source{Text: code, Raw: true, Input: astgate.InputPython}
}

func TestFilesAreWrittenOnlyBelowTheFolder(t *testing.T) {
	g, folder := defaultGate(t), t.TempDir()
	filesOf := func(text string) ([]astgate.File, astgate.Result) {
		return Files(g, batch.Snippet{Source: astgate.Source{Text: text}})
	}
	files, _ := filesOf("### a.py\n```py\nx = 1\n```\n### lib/b.py\n```py\ny = 2\n```\n")
	require.NoError(t, Write(filepath.Join(folder, "out"), files))
	written, err := os.ReadFile(filepath.Join(folder, "out", "lib", "b.py"))
	require.NoError(t, err)
	assert.Equal(t, "y = 2\n", string(written))

	var crowded strings.Builder
	for i := range limit.MostFiles + 1 {
		fmt.Fprintf(&crowded, "%s\n\n### m%d.py\n```py\nx = 1\n```\n", strings.Repeat("Some more words. ", 12), i)
	}
	for text, why := range map[string]string{
		crowded.String():                                "limit of 1000 files",
		"### ../a.py\n```py\nx = 1\n```":                "not a path below",
		"### /tmp/a.py\n```py\nx = 1\n```":              "not a path below",
		"--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n+x = 1\n": "only its added lines",
	} {
		none, result := filesOf(text)
		assert.Empty(t, none)
		require.ErrorContains(t, result.Error, why)
	}
	if os.Mkdir(filepath.Join(folder, "linked"), 0o700) == nil && os.Symlink(folder, filepath.Join(folder, "linked", "lib")) == nil {
		require.Error(t, Write(filepath.Join(folder, "linked"), files))
		assert.NoFileExists(t, filepath.Join(folder, "b.py"))
	}
}
