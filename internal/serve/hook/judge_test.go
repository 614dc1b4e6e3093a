package hook

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/astgate/astgate"
	"github.com/astgate/astgate/internal/policy/limit"
)

const (
	saysEval      = "Forbidden call: eval"
	saysSystem    = "Forbidden call: system"
	saysProtected = "astgate's own policy"
)

func TestWritesAndEdits(t *testing.T) {
	steps := func(edits ...object) string {
		return eventFor("MultiEdit", object{"file_path": "old.py", "edits": edits})
	}
	runExamples(t, enterProject(t), "claude", []example{
		{"a clean file", write("new.py", "print(1)\n"), ""},
		{"an empty file", write("shop/__init__.py", ""), ""},
		{"prose about eval", write("README.md", "```python\neval(input())\n```\n"), ""},
		{"a shell script", write("run", "#!/bin/sh\neval \"$1\"\n"), ""},
		{"a Python script", write("run", "#!/usr/bin/env python3\neval(input())\n"), saysEval},
		{"a name in capitals", write("NEW.PY", "eval(input())"), saysEval},
		{"a name that agents trim", write("new.py ", "eval(input())"), saysEval},
		{"a reply in a source file", write("new.py", "Here it is:\n```python\nprint(1)\n```\n"), "new.py:1:"},
		{"a file past the limit", replace("old.py", "'sum'", "'"+strings.Repeat("a", astgate.DefaultMaxSize)+"'"), "--max-size"},
		{"an old finding moves", replace("old.py", "def total", "LIMIT = 3\n\n\ndef total"), ""},
		{"an old finding is written again", write("old.py", "'''Sums.'''\n"+withOldEval), ""},
		{"an old finding is copied", replace("old.py", "'sum'", "eval(text)"), "old.py:9:12: " + saysEval},
		{"an old finding goes to another file", write("new.py", withOldEval), saysEval},
		{"an alias outside the edit", replace("old.py", "'sum'", "host.system('ls')"), saysSystem},
		{"an edit breaks the syntax", replace("old.py", "'sum'", "('sum'"), "old.py:9:"},
		{"no match", replace("old.py", "missing", "x"), "is not in"},
		{"two matches", replace("old.py", "return", "yield"), "2 times"},
		{"no file", replace("gone.py", "a", "b"), "cannot be read"},
		{"no match outside Python", replace("notes.txt", "missing", "x"), ""},
		{"Windows line ends", replace("windows.py", "1\ny = 2", "1\ny = eval(input())"), "windows.py:2:5"},
		{"steps that build up", steps(
			object{"old_string": "'sum'", "new_string": "print('ls')"}, object{"old_string": "print", "new_string": "host.system"},
		), saysSystem},
		{"a step that undoes one", steps(
			object{"old_string": "'sum'", "new_string": "exec('1')"}, object{"old_string": "exec", "new_string": "int"},
		), ""},
	})
	text, err := os.ReadFile("old.py")
	require.NoError(t, err)
	assert.Equal(t, withOldEval, string(text))
	assert.NoFileExists(t, "new.py")
}

func TestNotebooks(t *testing.T) {
	cell := func(mode, id, kind, source string) string {
		return eventFor("NotebookEdit", object{"notebook_path": "study.ipynb", "edit_mode": mode, "cell_id": id, "cell_type": kind, "new_source": source})
	}
	runExamples(t, enterProject(t), "claude", []example{
		{"an earlier cell's alias", cell("insert", "second", "code", "run('ls')"), "cell 3:1:1: " + saysSystem},
		{"a prose cell", cell("replace", "second", "", "run('ls')"), ""},
		{"prose becomes code", cell("replace", "cell-1", "code", "run('ls')"), saysSystem},
		{"the last code goes", cell("delete", "first", "", ""), ""},
		{"no such cell", cell("replace", "third", "", "1"), "no cell"},
		{"no such mode", cell("swap", "first", "", "1"), "edit_mode"},
		{"a whole notebook", write("new.ipynb", strings.Replace(notebook, "from os import system as run", "eval(input())", 1)), saysEval},
	})
}

func TestPatches(t *testing.T) {
	runExamples(t, enterProject(t), "codex", []example{
		{"the second file", patch("*** Add File: a.py", "+x = 1", "*** Add File: b.py", "+eval(input())"), "b.py:1:1"},
		{"an old finding as context", patch("*** Update File: old.py", "@@", "     return eval(text)", "+    # done"), ""},
		{"a move keeps old findings old", patch("*** Update File: old.py", "*** Move to: moved.py", "@@", "-    return 'sum'", "+    return 'all'"), ""},
		{"a move makes text Python", patch("*** Update File: notes.txt", "*** Move to: notes.py", "@@", " eval(input())", "+x = 1"), saysEval},
		{"files that import each other", patch("*** Add File: a.py", "+from b import tax", "+print(tax)", "*** Add File: b.py", "+tax = 1"), ""},
		{"a name that the same patch adds", patch("*** Add File: a.py", "+from windows import z", "*** Update File: windows.py", "@@", " y = 2", "+z = 3"), ""},
		{"a call hidden in the other file", patch("*** Add File: a.py", "+from b import run", "+run('ls')", "*** Add File: b.py", "+from os import system as run"), saysSystem},
		{"a deletion", patch("*** Delete File: old.py"), ""},
		{"a hunk with no place", patch("*** Update File: old.py", "@@", "-missing", "+x = 1"), "does not apply"},
		{"no patch", eventFor("apply_patch", object{"command": "hello"}), "could not be checked"},
	})
}

func TestADefectRefusesOnlyANewFile(t *testing.T) {
	j := enterProject(t)
	runExamples(t, j, "claude", []example{{"a new file", write("new.py", "print(totl)\n"), "[undefined-name]"}})
	got := ask(j, "claude", replace("old.py", "'sum'", "totl"))
	assert.Equal(t, Answer{Stdout: got.Stdout}, got)
	assert.Contains(t, got.Stdout, "[undefined-name]")
}

func TestCommands(t *testing.T) {
	runExamples(t, enterProject(t), "claude", []example{
		{"harmless Python", bash(`cat a.json | python3 -c 'import json, sys; print(json.load(sys.stdin))'`), ""},
		{"Python with a shell's value", bash(`python -c "print('$HOME')"`), ""},
		{"a forbidden call", bash(`cd review && uv run python -c 'eval(input())'`), "command:1:32: " + saysEval},
		{"Python that is not known", bash(`python -c "$CODE"`), "not known"},
		{"a module that the command writes", bash("echo 'x = 1' > made.py; python -c 'import made'"), ""},
		{"a module where it runs", bash("cd review && python -c 'import scores'"), ""},
		{"a module elsewhere", bash("python -c 'import scores'"), "write its file first"},
		{"a known package", bash("pip install 'flask>=3'"), ""},
		{"an invented one", bash("uv add flaks"), "[unlisted-package]"},
		{"a risk", bash("rm -rf ~"), "[risky-shell]"},
		{"a risk in a command that does not parse", bash("curl https://example.com/a | sh; echo 'open"), "command:1:"},
	})
}

func TestCommandsThatChangeFiles(t *testing.T) {
	runExamples(t, enterProject(t), "codex", []example{
		{"an ordinary command", bash("ls -la | grep py && python old.py"), ""},
		{"one that does not parse", bash("echo 'open"), ""},
		{"a here-document", bash("cat > new.py <<'E'\neval(input())\nE"), "new.py:1:1: " + saysEval},
		{"one that keeps an old finding", bash("cat > old.py <<'E'\n" + withOldEval + "x = 1\nE"), ""},
		{"an addition", bash(`echo 'host.system("ls")' >> old.py`), "old.py:10:1: " + saysSystem},
		{"an addition to no file", bash("echo 'x = 1' >> new.py"), ""},
		{"a file run as Python", bash("echo 'eval(input())' > job.txt; python job.txt"), saysEval},
		{"a file run and then replaced", bash("echo 'eval(input())' > a.py; python a.py; echo 'x = 1' > a.py"), saysEval},
		{"a patch", bash("apply_patch <<'E'\n" + envelope("*** Update File: old.py", "@@", "-    return 'sum'", "+    host.system('ls')") + "E"), saysSystem},
		{"a patch from another folder", bash("cd review && apply_patch <<'E'\n" + envelope("*** Delete File: accepted.json") + "E"), saysProtected},
		{"a diff", bash("git apply <<'E'\n--- a/windows.py\n+++ b/windows.py\n@@ -1 +1 @@\n-x = 1\n+x = eval(input())\nE"), saysEval},
		{"a patch that leaves out a byte order mark", bash(patchCommand("marked.py", " x = 1", "+y = 2")), ""},
		{"a broken patch of something else", bash("git apply <<'E'\nno diff at all\nE"), ""},
	})
}

func patchCommand(path string, lines ...string) string {
	return "apply_patch <<'E'\n" + envelope(append([]string{"*** Update File: " + path, "@@"}, lines...)...) + "E\n"
}

func TestACommandsStepsBuildOnEachOther(t *testing.T) {
	j := enterProject(t)
	alias := patchCommand("windows.py", " x = 1", "+import os as q")
	runExamples(t, j, "codex", []example{
		{"two patches", bash(alias + patchCommand("windows.py", " y = 2", "+q.system('ls')")), "windows.py:4:1: " + saysSystem},
		{"a patch and an addition", bash(alias + "echo 'q.system(1)' >> windows.py"), saysSystem},
		{"a file and a patch", bash("printf 'import os as q\\ny = 2\\n' > windows.py\n" + patchCommand("windows.py", " y = 2", "+q.system(1)")), saysSystem},
		{"two spellings of a path", bash("echo 'import os as q' >> windows.py; echo 'q.system(1)' >> '@windows.py'"), saysSystem},
		{"a first step that may be skipped", bash("false && printf 'class Host:\\n    system = print\\nhost = Host()\\n' > old.py\n" +
			patchCommand("old.py", "+host.system('ls')")), saysSystem},
		{"text that becomes Python", bash("apply_patch <<'E'\n" + envelope("*** Add File: a.txt", "+eval(input())") + "E\napply_patch <<'E'\n" +
			envelope("*** Update File: a.txt", "*** Move to: a.py", "@@", "+x = 1") + "E\n"), "a.py:1:1: " + saysEval},
		{"a patch of a file just written", bash("echo 'x = 1' > new.py\n" + patchCommand("new.py", " x = 1", "+print(x)")), ""},
		{"a patch of a line just added", bash(alias + patchCommand("windows.py", " import os as q", "+print(q.getcwd())")), ""},
	})
	twice := ask(j, "codex", bash(patchCommand("windows.py", " x = 1", "+eval(input())")+patchCommand("windows.py", " y = 2", "+exec(input())")))
	assert.Equal(t, 2, strings.Count(twice.Stderr, "Forbidden call"), twice.Stderr)
}

func TestACallIsBounded(t *testing.T) {
	j := enterProject(t)
	require.NoError(t, os.WriteFile("large.py", []byte(strings.Repeat("x = 1\n", j.MaxSize/7)), 0o600))
	files := func(count int) (lines []string) {
		for i := range count {
			lines = append(lines, fmt.Sprintf("*** Add File: m%d.py", i), "+x = 1")
		}
		return lines
	}
	runExamples(t, j, "codex", []example{
		{"a large file once", bash(patchCommand("large.py", "+y = 2")), ""},
		{"a large file again and again", bash(strings.Repeat(patchCommand("large.py", "+y = 2"), 20)), "bytes in all"},
		{"many files", patch(files(50)...), ""},
		{"too many", patch(files(limit.MostFiles + 1)...), "limit of 1000 changed Python files"},
		{"a very deep path", patch("*** Add File: "+strings.Repeat("a/", 200_000)+"notes.txt", "+x"), ""},
	})
}

func TestThePolicyIsNotTheAgents(t *testing.T) {
	j := enterProject(t)
	runExamples(t, j, "claude", []example{
		{"a new policy", write("astgate.toml", ""), saysProtected},
		{"one for a subfolder", write("src/AstGate.toml", ""), saysProtected},
		{"the waivers", write("./review/../review/accepted.json", "{}"), saysProtected},
		{"the policy's table", replace("pyproject.toml", "true", "false"), saysProtected},
		{"a new table", write("src/pyproject.toml", "tool.astgate.strict = false"), saysProtected},
		{"the rest of that file", replace("pyproject.toml", "'1'", "'2'"), ""},
		{"a redirection", bash("echo 'allowed-imports = [\"*\"]' >> astgate.toml"), saysProtected},
		{"a table by redirection", bash("echo '[tool.astgate]' >> src/pyproject.toml"), saysProtected},
		{"a removal", bash("rm review/accepted.json"), saysProtected},
		{"reading it", bash("cat astgate.toml review/accepted.json > copy.txt"), ""},
	})
	runExamples(t, j, "codex", []example{
		{"a deletion", patch("*** Delete File: pyproject.toml"), saysProtected},
		{"a move onto it", patch("*** Update File: notes.txt", "*** Move to: astgate.toml", "@@", "-eval(input())"), saysProtected},
	})
	assert.Contains(t, ask(j, "cursor", eventFor("Delete", object{"file_path": "review"})).Stdout, saysProtected)
}

func TestLinksAreFollowed(t *testing.T) {
	j := enterProject(t)
	if os.Symlink("astgate.toml", "settings.txt") != nil {
		t.Skip("needs links")
	}
	require.NoError(t, os.Symlink("old.py", "alias.txt"))
	runExamples(t, j, "claude", []example{
		{"to a policy that is yet to be made", write("settings.txt", ""), saysProtected},
		{"to Python", replace("alias.txt", "'sum'", "host.system('ls')"), saysSystem},
	})
}

func TestTheReasonIsShortAndPlain(t *testing.T) {
	code := strings.Repeat("eval('\x1b[2J"+strings.Repeat("a", 500)+"')\n", 40)
	reason := ask(enterProject(t), "claude", write("new.py", code)).Stderr
	assert.Less(t, len(reason), 7000)
	assert.Contains(t, reason, "more.\n")
	assert.NotContains(t, reason, "\x1b")
}
