package snippet_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/go-python/gpython/ast"
	"github.com/stretchr/testify/require"

	"github.com/astgate/astgate/frontend"
	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/base/textpos"
	"github.com/astgate/astgate/internal/input/snippet"
)

// checkInvariants asserts what holds for any text.
func checkInvariants(t *testing.T, s *snippet.Snippet) {
	t.Helper()
	indexes := map[int]*textpos.Index{}
	for _, cell := range s.Cells {
		indexes[cell.Number] = textpos.New(cell.Text)
	}
	offsetOf := func(at snippet.Place) int {
		index := indexes[at.Cell]
		require.NotNil(t, index, "cell of %v", at)
		require.True(t, 1 <= at.Line && at.Line <= index.Lines(), "line of %v", at)
		// One more for the place between a CR and its LF.
		require.True(t, 1 <= at.Column && at.Column <= utf8.RuneCountInString(index.Line(at.Line))+2, "column of %v", at)
		return index.Offset(at.Line, at.Column)
	}
	for _, lines := range s.Lines {
		require.LessOrEqual(t, offsetOf(snippet.Place{Cell: lines.Cell, Line: lines.First, Column: 1}), offsetOf(snippet.Place{Cell: lines.Cell, Line: lines.Last, Column: 1}))
	}
	if s.Err == nil {
		require.NotEmpty(t, s.Form)
		require.NotEmpty(t, s.Programs)
	} else if s.Err.Line > 0 {
		offsetOf(snippet.Place{Cell: s.Err.Cell, Line: s.Err.Line, Column: s.Err.Column})
	}
	for _, p := range s.Programs {
		if s.Err == nil {
			_, err := frontend.ParseStrict(p.File.Source)
			require.NoError(t, err)
		}
		for id := range p.File.Len() {
			node := p.File.Node(id)
			start, end := p.Locate(p.File.Span(node))
			// The reader may close a text that is cut off with a pass of its own.
			if _, isPass := node.(*ast.Pass); start.Line == 0 && (p.Edited || len(p.File.Module.Body) == 0 || isPass && s.Err != nil) {
				continue
			}
			from, to := offsetOf(start), offsetOf(end)
			name, ok := node.(*ast.Name)
			for _, cell := range s.Cells {
				// A name in a string of the shell, of JSON or of Python may have escapes in it, or only stand at that string.
				if ok && name.Id != pyast.ShellEscape && s.Err == nil && cell.Number == start.Cell && !strings.ContainsAny(cell.Text, `\$"'`) && !p.Inline && !p.Edited {
					require.Equal(t, p.File.Text(name), cell.Text[from:to])
				}
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		"Sure:\n```python title=\"a\"\nimport os\ns = f'''{a:{b}}\n```\n'''\n```\n~~~sh\nls\n~~~\nf(x)```",
		"<think>\na\n</think>[PYTHON]\nf()\n[/PYTHON]<code>g()</code>\n</think>",
		"> - ```py\r>   if a:\r\n>     b\u2028\n1. f(x)\nNote: import os\n",
		">>> for a in b:\n...     f(a)\narray([1])\nIn [1]: %time x\n   ...: y\nOut[1]: 2\n  File \"a\", line 1\n    f()",
		"%%capture\nx = !ls \\\n-l\n%timeit -n 1 f()\n%load_ext a\na?\n%%bash\nls",
		"Some words here.\n@d\ndef f(a,\n  b):\n\t'''c'''\nelse:\n\u00a0x = “a”\n",
		"[{\"code\":\"\x80)\"}]", "Some words, then a <",
		"\xff\xfef\x00(\x00)\x00", "# coding: latin-1\n\xe9 = 1", `[{"code": "  f()"}]`, notebook("md:a", "!ls", ">>> f(\n... 1)"),
	} {
		f.Add(seed, uint8(0))
	}
	choices := []snippet.Options{{}, {Raw: true}, {Path: "a.py", Raw: true}, {Input: "markdown"}, {Input: "notebook"}, {Input: "python"}}
	f.Fuzz(func(t *testing.T, text string, choice uint8) {
		checkInvariants(t, snippet.Read(text, choices[int(choice)%len(choices)]))
	})
}

func FuzzEdits(f *testing.F) {
	for _, seed := range []string{
		"diff --git a/a.py b/a.py\n--- a/a.py\n+++ b/a.py\n@@ -2,3 +2,3 @@ def f(x):\n     y = g(x,\n-          1)\n+          2)\n     return y\n",
		"--- /dev/null\n+++ b/n.py\n@@ -0,0 +1,2 @@\n+# %%\n+# !ls\n--- a/b.py\n+++ b/b.py\n@@ -9 +9 @@\n \"\"\"\n+ f()\n else:\n  case 1:\n",
		"--- /dev/null\n+++ b/empty.py\n", "--- /dev/null\n+++ b/a.py\n+\n+0", "*** Add File:\n0\n@ \n0",
		"*** Begin Patch\n*** Update File: a.py\n*** Move to: c.py\n@@ def f(x):\n-    return y\n+    return h(y)\n*** Add File: b.sh\n+python -c 'f()'\n*** End Patch\n",
		"a.py\n```python\n<<<<<<< SEARCH\nreturn y\n=======\nreturn [y,\r1]\n>>>>>>> REPLACE\n```\n> ```diff\n> - a: 1,\n> + b: f(2)},\n> ```",
		`{"name": "edit", "arguments": {"path": "a.py", "old_string": "g(x", "new_string": "h(\nx"}}`,
	} {
		f.Add(seed, true)
		f.Add(seed, false)
	}
	project := f.TempDir()
	require.NoError(f, os.WriteFile(filepath.Join(project, "a.py"), []byte("def f(x):\n    y = g(x,\n          1)\n    return y\n"), 0o600))
	f.Fuzz(func(t *testing.T, text string, underProject bool) {
		var options snippet.Options
		if underProject {
			options.Project = []string{project}
		}
		s := snippet.Read(text, options)
		checkInvariants(t, s)
		for _, p := range s.Programs {
			p.Earlier()
		}
	})
}

func FuzzToolCalls(f *testing.F) {
	for _, seed := range []string{
		`{"content": [{"type": "text", "text": "f()"}, {"type": "tool_use", "name": "bash", "input": {"command": ["python", "-c", "g()"]}}]}`,
		`{"choices": [{"message": {"tool_calls": [{"function": {"name": "python", "arguments": "{\"code\": \"f('\\u00e9')\\n\"}"}}]}}]}`,
		"<tool_call>\n{\"name\": \"write\", \"arguments\": {\"path\": \"a.py\", \"content\": \"f()\"}}\n</tool_call> <execute>g()</execute>",
		"<tool_call>\n<function=run_python>\n<parameter=code>\nf()\n</parameter>\n</function>\n</tool_call><tool_call>bash\n<arg_key>command</arg_key><arg_value>ls</arg_value>",
		"Action: python_repl\nAction Input: \"f()\"\nObservation: 1\n[TOOL_CALLS] [{\"name\": \"a\", \"args\": {\"b\": [\"g()\"]}}]\n```tool_code\nrun(code='h()')\n```",
		"<n:invoke name=\"py\"><a><![CDATA[f()]]></a></n:invoke><|a|>{\"cmd\": \"ls\"}\nAction: python\nAction Input: {'code': 'g()', b: [1]}",
		"### a.py\n```py\nf()\n# b.py\ng()\n```\n$ cat > c.py <<'EOF'\nget_ipython().run_cell_magic('time', '', 'h()')\nEOF\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) { checkInvariants(t, snippet.Read(text, auto)) })
}

// TestShuffledMarkup reaches the combinations of markers that mutating bytes is slow to find.
func TestShuffledMarkup(t *testing.T) {
	parts := []string{
		"\n", "\n", "\n", "\r", "\r\n", " ", "    ", "\t", "\u2003", "\u2028", "```", "```py\n", "\n```\n", "```js\n", "~~~", "`",
		"'''", `"`, "f'{", "(", ")", "[", "{", "}", "\\", "#", "“", "é", "<code>", "</code>", "<think>", "</think>", "[PYTHON]", "[/PYTHON]",
		"> ", "- ", "1. ", ">>> ", "... ", "In [1]: ", "Out[1]: ", "Note: ", "Some words here.\n", "a", "f(x)", "f(x)\n", "x = ", "if a:",
		"else:", "@d", "import a", "%time ", "%%timeit", "%timeit ", "%who", "%%bash", "!ls", "?", `File "a", line 1`,
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 3_000 {
		var text strings.Builder
		for range 1 + random.IntN(14) {
			text.WriteString(parts[random.IntN(len(parts))])
		}
		passed := t.Run("", func(t *testing.T) {
			for _, options := range []snippet.Options{auto, {Path: "a.py"}, {Input: "markdown"}} {
				checkInvariants(t, snippet.Read(text.String(), options))
			}
		})
		require.True(t, passed, "%q", text.String())
	}
}

// BenchmarkRead shows that ten times the text takes about ten times as long.
func BenchmarkRead(b *testing.B) {
	for _, shape := range []struct{ name, unit string }{
		{"python", "total = add(total, 1)\n"},
		{"fences", "Then add one more:\n```python\ntotal = add(total, 1)\n```\n"},
		{"prose", "Then add one more to it.\ntotal = add(total, 1)\n"},
		{"transcript", ">>> add(total, 1)\n2\n"},
	} {
		for _, count := range []int{4_000, 40_000} {
			text := strings.Repeat(shape.unit, count)
			b.Run(fmt.Sprintf("%s/%d", shape.name, count), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				b.ReportAllocs()
				for b.Loop() {
					s := snippet.Read(text, auto)
					require.Nil(b, s.Err)
					require.Len(b, whole(s).File.Module.Body, count)
					frontend.Release(whole(s).File)
				}
			})
		}
	}
}

func FuzzRecipes(f *testing.F) {
	for _, seed := range []string{
		"RUN a && \\\n  python -c \"f(); \\\n  g()\"\nRUN <<EOF python\nf()\nEOF",
		`CMD ["python", "-c", "x = 1\nf()"]`,
		"- run: |\n    python -c '\n    f(\"${{ a.b }}\")\n    '\n- 'echo \"f()\" | python'",
		"command: [python, -c]\nargs:\n- >\n  f();\n  g()\na.py: |\n  f()\nrun: 'f(''a'',\n  1)'\nb = \"\"\"\\u00e9\\\n\"\"\"",
		"COPY <<EOF a.py\nf()\nEOF\n<script type=py>f()</script>",
		"V = $(shell $(PYTHON) -c \"f()\")",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, body string) {
		checkInvariants(t, snippet.Read("```yaml\n"+body+"\n```\n", auto))
		checkInvariants(t, snippet.Read("Pseudocode:\n"+body, auto))
		for _, name := range []string{"a.yml", "a.sh", "a.html"} {
			checkInvariants(t, snippet.Read("--- a/"+name+"\n+++ b/"+name+"\n@@ -5 +5 @@\n "+strings.ReplaceAll(body, "\n", "\n+"), auto))
		}
	})
}
