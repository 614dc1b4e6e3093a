package astgate_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/astgate/astgate"
	"github.com/astgate/astgate/validator"
)

// answer is a text with what a check gives: "valid", each finding as "file:line message", or a part of "error line: message".
type answer struct{ name, text, want string }

func outcome(result astgate.Result) string {
	if result.Error != nil {
		return fmt.Sprintf("error %d: %s", result.Error.Line, result.Error.Message)
	}
	found := []string{}
	for _, f := range result.Findings {
		found = append(found, fmt.Sprintf("%s:%d %s", f.File, f.Line, f.Message))
	}
	if len(found) == 0 {
		return "valid"
	}
	return strings.Join(found, "; ")
}

func checkAnswers(t *testing.T, policy astgate.Policy, answers []answer) {
	t.Helper()
	checker := newChecker(t, policy)
	for _, a := range answers {
		source := astgate.Source{Text: ticks(a.text)}
		result := checker.Check(source)
		if got := outcome(result); strings.HasPrefix(a.want, "error") {
			assert.Contains(t, got, a.want, a.name)
		} else {
			assert.Equal(t, a.want, got, a.name)
		}
		inspection := checker.Inspect(source)
		assert.Equal(t, result, inspection.Result, a.name)
		if result.Error == nil && len(policy.Select) == 1 && policy.Select[0] == "core" {
			// The tree is enough to come to the same findings.
			var messages []string
			for _, f := range result.Findings {
				messages = append(messages, f.Message)
			}
			require.NoError(t, checker.Lower(source, false, func(root *validator.Node) {
				_, violations := checker.Validate(root)
				assert.Equal(t, strings.Join(messages, "; "), strings.Join(violations, "; "), a.name)
			}))
		}
	}
}

func corePolicy(allowed ...string) astgate.Policy {
	return astgate.Policy{Select: []string{"core"}, ExtendAllowedImports: allowed}
}

func TestFilesOfAnAnswer(t *testing.T) {
	const alias = "### lib/a.py\n´´´py\nfrom os import system as s\n´´´\n"
	checkAnswers(t, corePolicy("os", "a", "b", "lib.*"), []answer{
		{"heading", "## The app: ´src/app.py´\n\nIt is short.\n\n´´´py\neval(x)\n´´´", "src/app.py:6 Forbidden call: eval"},
		{"sentence", "Save this as my_app.py:\n´´´py\neval(x)\n´´´", "my_app.py:3 Forbidden call: eval"},
		{"a mention", "This differs from what old.py used to do.\n´´´py\neval(x)\n´´´", ":3 Forbidden call: eval"},
		{"tag", "´´´python:App.py\neval(x)\n´´´", "App.py:2 Forbidden call: eval"},
		{"comment", "´´´py\n#!/bin/python\n# File: a.py\neval(x)\n´´´", "a.py:4 Forbidden call: eval"},
		{"magic", "´´´py\n%%writefile a.py\neval = print\n´´´\n´´´py\neval(x)\n´´´", ":6 Forbidden call: eval"},
		{"second version", "a.py\n´´´py\neval = print\n´´´\na.py\n´´´py\neval(x)\n´´´", "a.py:7 Forbidden call: eval"},
		{"joined", alias + "### b.py\n´´´py\ns(1)\n´´´", "b.py:7 Forbidden call: system"},
		{"module", alias + "### b.py\n´´´py\nimport lib.a as m\nm.s(1)\n´´´", "b.py:8 Forbidden call: system"},
		{"chain", alias + "### b.py\n´´´py\nfrom a import *\n´´´\n### c.py\n´´´py\nfrom b import s as t\nt(1)\n´´´", "c.py:12 Forbidden call: system"},
		{"circle", "### a.py\n´´´py\nfrom b import x\n´´´\n### b.py\n´´´py\nfrom a import x\nx()\n´´´", "valid"},
		{"command", alias + "´´´sh\npython -c 'from a import s; s(1)'\n´´´", ":6 Forbidden call: system"},
	})
	result := newChecker(t, corePolicy("b")).Check(astgate.Source{Text: "import b\nb.run(1)", Beside: &astgate.Texts{"b.py": "from os import system as run"}})
	assert.Equal(t, ":2 Forbidden call: system", outcome(result))
}

func TestNamesComeFromAround(t *testing.T) {
	const file = "### a.py\n´´´py\nimport subprocess as sp\ndef f(): pass\n´´´\n"
	checkAnswers(t, astgate.Policy{Select: []string{"undefined-name", "unbound-local", "compile-error", "shell-command"}}, []answer{
		{"usage", file + "Try it:\n´´´py\nf()\nsp.getoutput('ls')\ng()\n´´´", ":9 Shell command run by subprocess.getoutput; :10 Undefined name: g"},
		{"another file", file + "### b.py\n´´´py\nf()\n´´´", "b.py:8 Undefined name: f"},
		{"fragment", "´´´py\n    return y\n´´´\n´´´py\nprint(z)\n´´´", ":5 Undefined name: z"},
		{"quoted", "´´´py\nx = 1\n´´´\n1. ´print(y)´", "valid"},
		{"use before the definition", "´´´py\nf()\n´´´\n´´´py\ndef f(): pass\n´´´", "valid"},
		{"illustration", "def total(values):\n    return sum(values) + len(values)\n\nIt is then called in this way:\n\ntotal(y)\n", "valid"},
		{"completion", "    return y\n\n\nprint(f(1))\n", "valid"},
		{"hunk", "--- a/a.py\n+++ b/a.py\n@@ -5 +5 @@\n-    pass\n+    return y\n", "valid"},
	})
}

func hunk(lines string) string { return "--- a/a.py\n+++ b/a.py\n@@ -20,3 +20,4 @@\n" + lines }

func TestHunksWithoutTheirFile(t *testing.T) {
	const onLine5 = "a.py:5 Forbidden call: eval"
	checkAnswers(t, corePolicy(), []answer{
		{"reworded", hunk("-    Gives the area.\n+    Gives the area of a circle.\n"), "valid"},
		{"words for code", hunk("-    x = 1\n+    Gives the area of a circle.\n"), "error 5"},
		{"clauses", hunk("         a()\n+        eval(x)\n     except E:\n         b()\n else:\n"), onLine5},
		{"cases", hunk("             a()\n+            eval(x)\n         case 2:\n"), onLine5},
		{"open try", hunk("     try:\n+        eval(x)\n         for a in b:\n"), onLine5},
		{"arguments", hunk("         a=1,\n+        b=eval(x),\n     )\n     c()\n"), onLine5},
		{"parameters", hunk("     a: int,\n+    b: int = eval(x),\n ) -> None:\n     pass\n"), onLine5},
		{"entries", hunk("     'a': 1,\n+    'b': eval(x),\n     'c': [\n"), onLine5},
		{"condition", hunk("         and a\n+        and eval(x)):\n-        and b):\n     c()\n"), onLine5},
		{"after a docstring", hunk("     '''\n+    eval(x)\n     s = '''\n"), onLine5},
		{"either way", hunk("     '''\n+    eval(x)\n     '''\n"), onLine5},
		{"carriage return", hunk(" a()\n+# b\r-eval(x)\n"), "a.py:6 Forbidden call: eval"},
		{"alias in an earlier hunk", hunk(" from os import system as s\n+a()\n@@ -40 +41 @@\n+s(1)\n"), "a.py:7 Forbidden call: system"},
		{"loops around", hunk(" for a in b:\n  for c in d:\n   for e in f:\n+   while g: pass\n"), "a.py:7 Exceeded maximum loop depth: 4 > 3"},
		{"in a docstring", hunk("     Some words of prose.\n+    Never call eval(x) here.\n     More of them.\n"), "valid"},
		{"in a string", hunk("     code = '''\n+import os\n     '''\n"), "valid"},
		{"commit message", "Subject: Fix it\n\nif the list is empty, f(x) fails:\n\n    TypeError\n\ndiff --git a/a.py b/a.py\n" + hunk("+a()\n"), "valid"},
		{"deleted file", "--- a/a.py\n+++ /dev/null\n@@ -1 +0,0 @@\n-eval(x)\n", "valid"},
		{"unchanged by a replacement", "a.py\n<<<<<<< SEARCH\na = 1\neval(x)\nb = 1\n=======\na = 2\neval(x)\nb = 2\n>>>>>>> REPLACE\n", "valid"},
		{"a label that is no path", "np.array\n<<<<<<< SEARCH\n=======\neval(x)\n>>>>>>> REPLACE\n", ":4 Forbidden call: eval"},
		{"tag against label", "Fix a.yaml:\n´´´py\n<<<<<<< SEARCH\n=======\neval(x)\n>>>>>>> REPLACE\n´´´", ":5 Forbidden call: eval"},
		{"space after the sign", "´´´diff\nimport math\n- y = 1\n+ y = eval(x)\n´´´", ":4 Forbidden call: eval"},
		{"fence in a diff", "´´´diff\n--- a/a.md\n+++ b/a.md\n@@ -1,2 +1,3 @@\n ´´´\n+eval(x)\n ´´´\n´´´\n´´´py\nf()\n´´´", "valid"},
		{"left open", hunk(" a()\n+y = f(1,\n"), "error 5: '(' was never closed"},
		{"no colon", hunk("     a()\n+    if b\n+        c()\n"), "error 5: "},
		{"code or docstring", hunk("     Some words of prose.\n+    y = eval(x\n"), "error 5: "},
		{"no Python", "--- a/a.md\n+++ b/a.md\n@@ -1 +1 @@\n+eval(x)\n", "error 0: no Python found in the text: its changes"},
		{"renamed", "diff --git a/a.txt b/a.py\nrename from a.txt\nrename to a.py\n", "error 1: \"a.txt\" becomes Python"},
		{"notebook", "--- a/a.ipynb\n+++ b/a.ipynb\n@@ -1 +1 @@\n+\"eval(x)\"\n", "error 1: cannot check a change to the notebook"},
		{"colour", "\x1b[36m@@ -1 +1 @@\x1b[m\n\x1b[32m+eval(x)\x1b[m\n", "error 1: the diff has colour codes"},
	})
}

func TestEditsUnderAProject(t *testing.T) {
	outside := t.TempDir()
	project := filepath.Join(outside, "project")
	const old = "import subprocess\nfrom os import system as s\n\neval(\n    a,\n)\nsubprocess.run(\n    a,\n)\n"
	require.NoError(t, os.Mkdir(project, 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(project, "a.py"), []byte(old), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(outside, "b.py"), []byte(old), 0o600))
	linked := os.Symlink(filepath.Join(outside, "b.py"), filepath.Join(project, "link.py")) == nil
	adds := func(name string) string { return "--- a/" + name + "\n+++ b/" + name + "\n@@ -3,1 +3,2 @@\n \n+s(1)\n" }
	answers := []answer{
		{"applied", adds("a.py"), "a.py:5 Forbidden call: system"},
		{"above the project", adds("../b.py"), "valid"},
		{"already applied", "--- a/a.py\n+++ b/a.py\n@@ -3,0 +4,3 @@\n+eval(\n+    a,\n+)\n", "a.py:4 Forbidden call: eval"},
		{"an old finding", "--- a/a.py\n+++ b/a.py\n@@ -5 +5,2 @@\n     a,\n+    b,\n", "valid"},
		{"a new argument", "--- a/a.py\n+++ b/a.py\n@@ -8 +8,2 @@\n     a,\n+    shell=True,\n", "a.py:5 Shell command run by subprocess.run with shell=True"},
		{"part of a line", `{"name": "Edit", "input": {"path": "a.py", "old_string": "subprocess.run", "new_string": "s"}}`, "a.py:1 Forbidden call: system"},
		{"a file of the answer", "### c.py\n´´´py\nrun = eval\n´´´\n´´´diff\n--- c.py\n+++ c.py\n@@\n+run(1)\n´´´", "c.py:9 Forbidden call: eval"},
		{"line hints", "a.py\n<<<<<<< SEARCH\n:start_line:4\n-------\neval(\n=======\ns(\n>>>>>>> REPLACE\n", "a.py:7 Forbidden call: system"},
		{"appended by a command", "´´´sh\necho 's(1)' >> a.py\n´´´", "a.py:2 Forbidden call: system"},
		{"appended after a change", "´´´diff\n" + creates("c.py", "run = eval") + "´´´\n´´´sh\necho 'run(1)' | tee -a c.py\n´´´", "c.py:8 Forbidden call: eval"},
		{"appended after a hunk", "´´´diff\n--- c.py\n+++ c.py\n@@\n+run = eval\n´´´\n´´´sh\necho 'run(1)' >> c.py\n´´´", "c.py:8 Forbidden call: eval"},
		{"appended before a hunk", "´´´sh\necho 'run = eval' >> c.py\n´´´\n´´´diff\n--- c.py\n+++ c.py\n@@\n+run(1)\n´´´", "c.py:8 Forbidden call: eval"},
		{"appended to a file of the answer", "### c.py\n´´´py\nx = 1\n´´´\n´´´sh\necho 'run = eval' >> c.py\n´´´\n´´´diff\n--- c.py\n+++ c.py\n@@\n run = eval\n+run(1)\n´´´",
			"c.py:13 Forbidden call: eval"},
		{"appended to a file written anew", "### a.py\n´´´py\ns = print\n´´´\n´´´sh\necho 's(1)' >> a.py\n´´´", "valid"},
		{"no match", "--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-x = 1\n+x = 2\n", "error 3: this change does not apply"},
		{"breaks the rest", "--- a/a.py\n+++ b/a.py\n@@ -4 +3,0 @@\n-eval(\n", `error 1: after this change, line 4 of "a.py" cannot be read`},
	}
	if linked {
		answers = append(answers, answer{"through a link", adds("link.py"), "valid"})
	}
	policy := astgate.Policy{Select: []string{"core", "shell-command"}, Project: []string{project}}
	checkAnswers(t, policy, answers)
	inspection := newChecker(t, policy).Inspect(astgate.Source{Text: adds("a.py")})
	assert.Equal(t, []astgate.File{{Name: "a.py", Edited: true, Lines: []astgate.Lines{{File: "a.py", First: 5, Last: 5, InFile: 4}}}}, inspection.Files)
}

func TestAnEditChangesTheVersionThatCameBeforeIt(t *testing.T) {
	project := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(project, "a.py"), []byte("x = 1\n"), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(project, "b.py"), []byte("y = 1\n"), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(project, "marked.py"), []byte("\ufeffrun = eval\n"), 0o600))
	const runs = "´´´sh\npython n.py\n´´´\n"
	file := func(code string) string { return "### n.py\n´´´py\n" + code + "\n´´´\n" }
	diff := func(lines string) string { return "´´´diff\n--- n.py\n+++ n.py\n@@\n" + lines + "\n´´´\n" }
	patch := func(lines ...string) string {
		return "*** Begin Patch\n" + strings.Join(lines, "\n") + "\n*** End Patch\n"
	}
	renames := func(from, to string) string {
		return "diff --git a/" + from + " b/" + to + "\nrename from " + from + "\nrename to " + to + "\n"
	}
	checkAnswers(t, astgate.Policy{Select: []string{"core"}, Project: []string{project}}, []answer{
		{"a diff, then the file as it ends up", diff("-x = 1\n+x = 2") + file("x = 2"), "valid"},
		{"two versions, each edited", file("x = 1") + diff("-x = 1\n+x = 2") + file("y = 1") + diff("-y = 1\n+y = 2"), "valid"},
		{"a later version hides nothing", file("run = eval\nx = 1") + diff(" x = 1\n+run(x)") + file("run = print\nx = 1"), "n.py:11 Forbidden call: eval"},
		{"made, then moved", patch("*** Add File: n.py", "+run = eval", "*** Update File: n.py", "*** Move to: m.py", "@@", "+run(1)"), "m.py:7 Forbidden call: eval"},
		{"an absolute path", patch("*** Update File: a.py", "@@", "+run = eval", "*** Update File: "+filepath.Join(project, "a.py"), "@@", "+run(1)"),
			"a.py:7 Forbidden call: eval"},
		{"moved twice", patch("*** Update File: a.py", "*** Move to: n.py", "@@", "+run = eval") + renames("n.py", "m.py") +
			"--- a/n.py\n+++ b/m.py\n@@ -2 +2,2 @@\n run = eval\n+run(1)\n", "m.py:14 Forbidden call: eval"},
		{"a patch between two parts of a file", "´´´sh\necho 'x = 1' > n.py\napply_patch <<E\n" + patch("*** Update File: n.py", "@@", " x = 1", "+run = eval") +
			"E\necho 'run(1)' >> n.py\n´´´", "n.py:11 Forbidden call: eval"},
		{"a patch from another folder", "´´´sh\ncd lib\necho 'run = eval' > n.py\napply_patch <<E\n" + patch("*** Update File: n.py", "@@", "+run(1)") + "E\n´´´",
			"lib/n.py:8 Forbidden call: eval"},
		{"a patch from the project's folder elsewhere", "´´´sh\ncd /srv/app\napply_patch <<E\n" + patch("*** Update File: a.py", "@@", "-x = 2") + "E\n´´´",
			"error 6: this change does not apply"},
		{"a file with a byte order mark", "--- a/marked.py\n+++ b/marked.py\n@@ -1 +1,2 @@\n \ufeffrun = eval\n+run(1)\n", "marked.py:5 Forbidden call: eval"},
		{"its first line changed", "--- a/marked.py\n+++ b/marked.py\n@@ -1 +1 @@\n-\ufeffrun = eval\n+\ufeffrun = print\n", "valid"},
		{"a new file with one", creates("n.py", "\ufeffeval(x)"), "n.py:4 Forbidden call: eval"},
		{"added and taken out again", file("x = 1") + diff(" x = 1\n+eval(x)") + diff("-eval(x)"), "valid"},
		{"run in between", file("x = 1") + diff(" x = 1\n+eval(x)") + runs + diff("-eval(x)"), "n.py:10 Forbidden call: eval"},
		{"run, and another line taken out", "´´´diff\n" + creates("n.py", "eval(x)\n+y = 1") + "´´´\n" + runs + diff("-y = 1"), "n.py:5 Forbidden call: eval"},
		{"one diff that moves two files along", renames("a.py", "b.py") + renames("b.py", "c.py") + "--- a/b.py\n+++ b/c.py\n@@ -1 +1 @@\n-y = 1\n+y = 2\n", "valid"},
	})
}

func creates(name, code string) string {
	return "--- /dev/null\n+++ b/" + name + "\n@@ -0,0 +1 @@\n+" + code + "\n"
}

func TestTheFilesOfADiffSeeEachOtherAsTheyWillBe(t *testing.T) {
	project := t.TempDir()
	require.NoError(t, os.CopyFS(project, fstest.MapFS{
		"shop/__init__.py": {}, "shop/tax.py": {Data: []byte("def rate(): ...\n")}, "shop/cart.py": {Data: []byte("x = 1\n")},
	}))
	const grows = "--- a/shop/tax.py\n+++ b/shop/tax.py\n@@ -1 +1 @@\n-def rate(): ...\n+def rate(land): ...\n"
	const moves = "diff --git a/shop/tax.py b/shop/duty/vat.py\nrename from shop/tax.py\nrename to shop/duty/vat.py\n"
	adds := func(code string) string {
		return "--- a/shop/cart.py\n+++ b/shop/cart.py\n@@ -1 +1,2 @@\n x = 1\n+" + code + "\n"
	}
	checkAnswers(t, astgate.Policy{Select: []string{"api", "call-arguments", "new-abstraction"}, Project: []string{project}}, []answer{
		{"new parameter", adds("from .tax import rate; rate(1)") + grows, "valid"},
		{"old call", adds("from .tax import rate; rate()") + grows, "shop/cart.py:5 Wrong arguments: rate() is given no value for land"},
		{"in a new file", creates("shop/b.py", "from . import tax; tax.rate()") + grows, "shop/b.py:4 Wrong arguments: rate() is given no value for land"},
		{"moved", adds("from shop.duty.vat import rate; rate(1)") + moves, "shop/cart.py:5 Wrong arguments: rate() takes no positional arguments, and is given 1"},
		{"shared base", adds("import orm\n+class A(orm.Base): ...") + creates("shop/b.py", "import orm\n+class B(orm.Base): ..."), "valid"},
	})
}

func TestANewFileIsNotPlacedBehindALinkThatLeavesTheProject(t *testing.T) {
	project, outside := t.TempDir(), t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(outside, "secret.py"), []byte("def key(): ...\n"), 0o600))
	if os.Symlink(outside, filepath.Join(project, "link")) != nil {
		t.Skip("no links here")
	}
	checkAnswers(t, astgate.Policy{Select: []string{"api"}, Project: []string{project}}, []answer{
		{"relative import", creates("link/a.py", "from .secret import kee") + creates("b.py", "x = 1"), "valid"},
	})
}

func TestADiffAdmitsOnlyTheModulesThatAFileCanReach(t *testing.T) {
	checkAnswers(t, astgate.Policy{Select: []string{"import-allowlist"}, AllowedImports: []string{"@own"}, Project: []string{t.TempDir()}}, []answer{
		{"beside", creates("tools/a.py", "import helpers") + creates("tools/helpers.py", "x = 1"), "valid"},
		{"elsewhere", creates("tools/a.py", "import helpers") + creates("other/helpers.py", "x = 1"), "tools/a.py:4 Unauthorized import: helpers"},
	})
}

func TestToolCallsAndRecords(t *testing.T) {
	checkAnswers(t, corePolicy(), []answer{
		{"command", `{"type": "local_shell_call", "action": {"command": ["python", "-c", "eval(x)"]}}`, ":1 Forbidden call: system; :1 Forbidden call: eval"},
		{"command in tags", "Let me look.\n<execute_bash>ls</execute_bash>", ":2 Forbidden call: system"},
		{"apart from the fence", "´´´py\neval = print\n´´´\n<execute>eval(x)</execute>", ":4 Forbidden call: eval"},
		{"data", harmlessFence + `<tool_call>{"name": "grep", "arguments": {"pattern": "eval(", "note": "Find it (all)"}}</tool_call>`, "valid"},
		{"another kind of file", harmlessFence + `{"name": "write", "arguments": {"path": "a.js", "content": "eval(x)"}}`, "valid"},
		{"settings", harmlessFence + "´´´json\n{\"name\": \"a\", \"command\": \"npx\", \"args\": [\"b\"]}\n´´´", "valid"},
		{"mention", harmlessFence + "Put it between <execute> and </execute>.", "valid"},
		{"asides", `{"prompt": "eval(x)", "test": "eval(x)", "output": [{"type": "reasoning", "content": "eval(x)"}, {"type": "message", "content": "f()"},
			{"type": "function_call_output", "output": "eval(x)"}]}`, "valid"},
		{"unknown part", `{"content": [{"text": "f()"}, {"type": "new", "payload": "eval(x)"}]}`, ":1 Forbidden call: eval"},
		{"unknown field", `{"code": "f()", "extra": {"more": "import os"}}`, "error 0: extra.more looks like code too"},
		{"broken call", harmlessFence + `<tool_call>{"name": "python", "arguments": {"code": "eval(x)"</tool_call>`, "error 7: a tool call is broken JSON"},
		{"broken arguments", `{"tool_calls": [{"function": {"name": "python", "arguments": "{\"code\": \"eval("}}]}`, "error 0: the arguments of a tool call"},
		{"broken code", `{"name": "python", "arguments": {"code": "Not code at all"}}`, "error 1: invalid syntax"},
		{"SWE-bench's runner", `{"text": "exec(a)", "full_output": "Done.", "model_patch": "--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n+eval(x)\n"}`, "a.py:4 Forbidden call: eval"},
		{"files", `{"files": [{"path": "a.py", "content": "eval = len"}, {"path": "b.py", "content": "eval(x)"}]}`, "b.py:1 Forbidden call: eval"},
		{"failed request", `{"custom_id": "a", "result": {"type": "errored", "error": {"message": "f(x)"}}}`, "error 0: the record holds no code"},
	})
}

func TestNotebooksAsText(t *testing.T) {
	checkAnswers(t, corePolicy("marimo", "os"), []answer{
		{"indented magic", "# %%\nif a:\n    # !ls\n    pass\n", ":3 Forbidden call: system"},
		{"mark with two spaces", "#  %%\nx = 1\n# !ls\n", ":3 Forbidden call: system"},
		{"captured", "# +\nx = 1\n# y = !ls\n# -\n", ":3 Forbidden call: system"},
		{"an old export's mark", "# <codecell>\n# !ls\n", ":2 Forbidden call: system"},
		{"a header and no mark", "# ---\n# jupyter:\n#   a: 1\n# ---\n# !ls\n", ":5 Forbidden call: system"},
		{"an indented plus is no mark", "if a:\n    # + b = c\n    # !ls\n    pass\n", "valid"},
		{"nor does it start a text cell", "# +\nif a:\n    # + [markdown]\n    # !ls\n    pass\n", ":4 Forbidden call: system"},
		{"command with no sign", "# %%\nx = 1\n# %%\n# rm -r build\n", ":4 Forbidden call: system"},
		{"shell cell", "# %% language=\"bash\"\n# ls\n\n# %%\nx = 1\n", ":1 Forbidden call: system"},
		{"Markdown cell", "# %% [markdown]\n# !ls\n\n# %%\nx = '''\n# !ls\n'''\n", "valid"},
		{"code in a text cell", "# %%\n# %%html\n# <b>a</b>\neval(x)\n", ":4 Forbidden call: eval"},
		{"SQL cell", "# Databricks notebook source\n# MAGIC %sql\n# MAGIC select count(*) from a\nx = 1\n", "valid"},
		{"exported command", "# In[1]:\nx = get_ipython().getoutput('ls')\n", ":2 Forbidden call: system"},
		{"exported extension", "get_ipython().run_line_magic('load_ext', 'rich')\n", ":1 Unauthorized import: rich"},
		{"marimo", "import marimo\n@app.cell\ndef _(s):\n    s(1)\n@app.cell\ndef _():\n    from os import system as s\n    return (s,)\n", ":4 Forbidden call: system"},
		{"no option", "%timeit -eval(x)\n", ":1 Forbidden call: eval"},
		{"marked cell", `{"cells": [{"cell_type": "code", "metadata": {"vscode": {"languageId": "sql"}}, "source": "select a b"},
			{"cell_type": "code", "source": "f()"}]}`, "valid"},
		{"text cell in a reply", "´´´py\n%%html\neval(x)\n´´´", ":3 Forbidden call: eval"},
	})
}

func TestBrokenCodeIsNotProse(t *testing.T) {
	checkAnswers(t, corePolicy(), []answer{
		{"capital", harmlessFence + "While x < 3:\n    x += 1\n", "error 7: "},
		{"slip", harmlessFence + "improt math\n", "error 7: "},
		{"capital import", "Import math\nprint(math.pi)\n", "error 1: "},
		{"second keyword", harmlessFence + "from math Import pi\n", "error 7: "},
		{"comment with no sign", "x = 1\n\n Print the value\nprint(x)\n", "error 3: "},
		{"head with no keyword", "x = [1]\n\neach of them in x:\n    print(x)\n", "error 3: "},
		{"another language", "Here is the code:\n\nx = 1\nvar y = 2\nprint(y)\n", "error 4: "},
		{"doubled word", harmlessFence + "import numpy asas np\n", "error 7: "},
		{"relative import", "Here is the code:\n\nfrom .forms importimport Form\nprint(1)\n", "error 3: "},
		{"words that start as one", harmlessFence + "from time to time\n", "valid"},
		{"comment among comments", "# 1. Read it\n2. Sort the rows\n# 3. Print\nprint(1)\n", "error 2: "},
		{"half a comment", "x = 1\n# Get the\npath of the folder\nprint(x)\n", "error 3: "},
		{"suite with no indent", "for thread in threads:\nthread.join()\n", "error 2: "},
		{"a caption", "x = 1\n\nExample usage\nprint(x)\n", "valid"},
		{"item with an open bracket", harmlessFence + "1. ´print(len(x)´\n", "error 7: "},
		{"item in Python 2", harmlessFence + "- ´exec \"a\"´\n", "error 7: "},
		{"items that are signatures", harmlessFence + "- ´range(a[, b])´\n- ´f(x: int) -> int´\n- ´def f(x):´\n- ´print(´\n", "valid"},
		{"mathematics", "Let the sums be these:\n\n  s[0] = 0\n  s[i] = s[i-1] + 1 for 1 ≤ i ≤ n\n\nIn Python it is:\n\nprint(1)\n", "valid"},
		{"a sign in a program", "Here is the code:\n\nx = len(y)\nsmall = x ≤ 2\n", "error 4: "},
		{"said to be pseudocode", "Pseudocode:\n\nwhile not q.empty():\n    // Take the next one.\n    a = new Node\n\nIn Python it is:\n\nprint(1)\n", "valid"},
		{"Python after it", "Pseudocode:\n\nsort the rows\n\nif len(x) > 1\n    print(1)\n", "error 5: "},
		{"not that kind of pseudo", "Make pseudo-random numbers:\n\nx = 1\ny = x +\n", "error 4: "},
		{"slashes", "´´´\nu = f(a) // a random root\neval(u)\n´´´\n", ":3 Forbidden call: eval"},
		{"slashes in Python", "´´´\nimport math\nu = f(a) // a random root\n´´´\n", "error 3: "},
		{"another language's tags", "[PYTHON]\nf()\n[/PYTHON]\n[C++]\nn = 0;\nif (a && b) n += f(a);\n[/C++]\n", "valid"},
		{"heading", harmlessFence + "Import libraries\n\nFor example:\n    print(1)\n", "valid"},
		{"formula", harmlessFence + "f(x) = 2x + 1\n", "valid"},
		{"pseudocode", harmlessFence + "while there are rows:\n    take the next one\n", "valid"},
		{"command under the wrong tag", harmlessFence + "´´´python\npython app.py\n´´´", "valid"},
		{"a call among commands", "´´´sh\ncd my app\neval(x)\n´´´", ":3 Forbidden call: eval"},
		{"Windows-1252", "x = '\x93'", "error 1: byte 0x93 is not UTF-8; the text may be Windows-1252"},
	})
}

func TestAnItemThatOnlyExplainsIsProse(t *testing.T) {
	for item, isCode := range map[string]bool{
		"Even: ´m = (max(a) + low(b)) / 2´": false, "Loss: ´nn.MeanSquaredError(MSE)´": false, "´m = max(a)´": true,
		"Then: ´run(x)´": true, "Then: ´max(eval(x))´": true, "Then: ´system(x)´": true, "Then: ´os.remove(x)´": true,
		"Then: ´tool('a')´": true, "Then: ´wipe('a')´": true,
	} {
		policy := astgate.Policy{Globals: []string{"tool"}, ExtendForbiddenCalls: []string{"wipe"}}
		result := astgate.Check(ticks("´´´py\nrun = eval\n´´´\n\n- "+item+"\n"), policy)
		assert.Equal(t, isCode, len(result.CodeLines) == 2, item)
	}
}

func TestAStepInAProgramsPromptIsText(t *testing.T) {
	checkAnswers(t, corePolicy(), []answer{{"prompt", "prompt = '''\nAction: python(code=\"eval(x)\")\n'''\nrun(command='ls')\n", "valid"}})
}

func TestBrokenJSONHidesNoCode(t *testing.T) {
	fenced := func(text string) string { return harmlessFence + "´´´json\n" + text + "\n´´´\n" }
	checkAnswers(t, corePolicy(), []answer{
		{"cut off", fenced(`{"why": "a", "code": "x = 1\neval(x`), "error 8"},
		{"line break", fenced("{\"code\": \"x = 1\neval(x)\"}"), "error 8"},
		{"quotes", fenced(`{"fixed_code": "eval("1")"}`), "error 8"},
		{"escape", fenced(`{"code": "eval(\'1\')"}`), ":8 Forbidden call: eval"},
		{"a part left out", fenced(`{"code": "print(1)", ...}`), "valid"},
		{"a long list in prose", harmlessFence + "It gives [" + strings.Repeat(`{"name": "a"}, `, 5000) + "{}]\n", "valid"},
		{"JavaScript", fenced(`{"func": "var a = 1;\nif (a) {\n  log(a);\n}"}`), "valid"},
		{"data", fenced(`{"code": 404, "width": "calc(100% - 3px)"}`), "valid"},
	})
}

func TestShellTextOfAnAnswer(t *testing.T) {
	const reply = "´´´python\n%pip install rich\n´´´\n\npip install tqdm\n\nrequirements.txt:\n´´´\nnumpy>=2\n´´´\n´´´sh\nrm -r build\n´´´"
	for profile, want := range map[string]astgate.Verdict{"default": astgate.Invalid, "everyday": astgate.Valid} {
		result := newChecker(t, astgate.Policy{Profile: profile, Isolated: true, Effects: true}).Check(astgate.Source{Text: ticks(reply)})
		assert.Equal(t, want, result.Verdict, outcome(result))
		var effects []string
		for _, e := range result.Effects {
			if e.Kind == "install" || e.Kind == "delete" {
				effects = append(effects, fmt.Sprintf("%d %s", e.Line, e.Target))
			}
		}
		assert.Equal(t, []string{"2 rich", "5 tqdm", "9 numpy", "12 build"}, effects, profile)
	}
	checker := newChecker(t, corePolicy())
	for command, want := range map[string]string{"ls -l": "valid", "python -c 'eval(x)'": ":1 Forbidden call: eval"} {
		assert.Equal(t, want, outcome(checker.Check(astgate.Source{Text: command, Input: astgate.InputShell})))
	}
}

func TestANewFileThatStartsBlankIsHeldToTheContract(t *testing.T) {
	contract := filepath.Join(t.TempDir(), "api.pyi")
	require.NoError(t, os.WriteFile(contract, []byte("def f(a: int) -> int: ...\n"), 0o600))
	const created = "--- /dev/null\n+++ b/a.py\n@@ -0,0 +1,2 @@\n+\n+x = 0\n"
	for name, text := range map[string]string{
		"diff":          created,
		"edited again":  created + "--- a/a.py\n+++ b/a.py\n@@ -2 +2 @@\n-x = 0\n+x = 1\n",
		"envelope":      "*** Begin Patch\n*** Add File: a.py\n+\n+x = 0\n*** End Patch\n",
		"CRLF":          strings.ReplaceAll(created, "\n", "\r\n"),
		"tool call":     `{"type": "tool_use", "name": "Write", "input": {"file_path": "a.py", "content": "\nx = 0\n"}}`,
		"here-document": "```sh\ncat > a.py <<'EOF'\n\nx = 0\nEOF\n```\n",
	} {
		assert.Equal(t, []string{"contract-mismatch"}, rulesOf(astgate.Check(text, astgate.Policy{Contract: contract})), name)
	}
}
