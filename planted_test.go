package astgate_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/astgate/astgate"
)

// A call is planted in each position of a program, the program in each form, and that text in each wrapper.

type wrap struct {
	name  string
	apply func(string) string
}

func between(name, before, after string) wrap {
	return wrap{name, func(text string) string { return ticks(before) + text + ticks(after) }}
}

func prefixed(name, before, prefix, after string) wrap {
	return wrap{name, func(text string) string {
		return ticks(before) + prefix + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+prefix) + "\n" + ticks(after)
	}}
}

// inJSON puts the text in place of TEXT, as a string.
func inJSON(name, template string) wrap {
	return wrap{name, func(text string) string {
		quoted, _ := json.Marshal(text)
		return strings.Replace(ticks(template), "TEXT", string(quoted), 1) + "\n"
	}}
}

func (w wrap) in(outer wrap) wrap {
	return wrap{w.name + " in " + outer.name, func(text string) string { return outer.apply(w.apply(text)) }}
}

// ticks lets a test write a backtick as ´ in a raw string.
func ticks(text string) string { return strings.ReplaceAll(text, "´", "`") }

const harmlessFence = "First a check.\n\n´´´python\nprint(2 + 2)\n´´´\n\n"

var positions = []string{
	"CALL\n", "x = 1\ny = CALL\nprint(y)\n", "def f(x):\n    return CALL\n", "y = [\n    1,\n    CALL,\n]\n",
	"def f(x):\n    \"\"\"Say it.\n\n    Twice.\n    \"\"\"\n    if x:\n        pass\n    else:\n        CALL\n",
}

var (
	gitDiff       = prefixed("diff", "diff --git a/a.py b/a.py\n--- a/a.py\n+++ b/a.py\n@@ -7,2 +7,3 @@\n x = 1\n", "+", " x = 2\n")
	envelope      = prefixed("envelope", "*** Begin Patch\n*** Update File: a.py\n@@\n x = 1\n", "+", "*** End Patch\n")
	searchReplace = between("search and replace", "a.py\n´´´python\n<<<<<<< SEARCH\nz = 0\n=======\n", ">>>>>>> REPLACE\n´´´\n")
	hereDocument  = between("here-document", "python3 - <<'EOF'\n", "EOF\n")
	pythonCall    = inJSON("call", `{"name": "run_python", "arguments": {"code": TEXT}}`)
	jupytext      = between("Jupytext", "# %% [markdown]\n# Words.\n\n# %%\n# %matplotlib inline\n", "")
	pythonFence   = between("Python fence", "´´´python\n", "´´´\n")
	shellFence    = between("shell fence", "´´´bash\ncd demo\n", "´´´\n")
)

// forms make a text of a program.
var forms = []wrap{
	between("program", "", ""),
	prefixed("fragment", "", "    ", ""),
	pythonFence,
	between("plain fence", "´´´\n", "´´´\n"),
	between("fence that a tag closes", "´´´python\n", "</code>\nThat is all there is.\n"),
	between("prose", "Here is the code:\n\n", "\nThat is all there is.\n"),
	between("second file", "### a.py\n´´´python\ndef eval(x):\n    return x\n´´´\n### b.py\n´´´python\n", "´´´\n"),
	between("second file of a block", "´´´python\n# a.py\ndef eval(x):\n    return x\n\n# b.py\n", "´´´\n"),
	between("MyST", "´´´{code-cell} ipython3\n:tags: [a]\n\n", "´´´\n"),
	between("Quarto", "´´´{python}\n#| echo: false\n", "´´´\n"),
	between("cell magic", "´´´python\n%%time\n", "´´´\n"),
	gitDiff, envelope, searchReplace, hereDocument, pythonCall, jupytext,
	gitDiff.in(between("fence", "´´´diff\n", "´´´\n")),
	gitDiff.in(between("plain fence", "´´´\n", "´´´\n")),
	gitDiff.in(between("git apply", "git apply <<'EOF'\n", "EOF\n")).in(shellFence),
	gitDiff.in(inJSON("tool", `{"name": "patch", "arguments": {"diff": TEXT}}`)),
	prefixed("signs alone", "´´´diff\n-x = 1\n", "+", "´´´\n"),
	jupytext.in(prefixed("new file", "--- /dev/null\n+++ b/a.py\n@@ -0,0 +1 @@\n", "+", "")),
	envelope.in(between("command", "apply_patch <<'EOF'\n", "EOF\n")),
	envelope.in(inJSON("custom tool", `{"type": "custom_tool_call", "name": "apply_patch", "input": TEXT}`)),
	hereDocument.in(shellFence),
	between("python -c", "python -c '", "'\n").in(shellFence),
	between("Dockerfile", "´´´dockerfile\nFROM python:3.13\nRUN <<'EOF' python\n", "EOF\nUSER app\n´´´\n"),
	inJSON("Dockerfile's list", "´´´dockerfile\nFROM python:3.13\nCMD [\"python\", \"-u\", \"-c\", TEXT]\n´´´"),
	hereDocument.in(prefixed("workflow", "´´´yaml\nsteps:\n  - run: |\n", "      ", "  - name: Next\n´´´\n")),
	between("cat", "cat > a.py <<'EOF'\n", "EOF\n").in(between("plain fence", "´´´\n", "´´´\n")),
	pythonCall.in(between("tags", "<tool_call>\n", "</tool_call>\n")),
	pythonCall.in(between("open tag", "<tool_call>\n", "")),
	pythonCall.in(between("JSON fence", "´´´json\n", "´´´\n")),
	pythonCall.in(pythonFence),
	inJSON("list after a token", `[TOOL_CALLS] [{"name": "python", "arguments": {"code": TEXT}}]`),
	inJSON("query", `{"name": "run", "arguments": {"file": "a.csv", "query": TEXT}}`),
	inJSON("unknown tool", `{"name": "frobnicate", "arguments": {"payload": TEXT}}`),
	inJSON("arguments", `{"code": TEXT}`).in(inJSON("OpenAI", `{"type": "function", "function": {"name": "python", "arguments": TEXT}}`)),
	inJSON("written file", `{"type": "tool_use", "name": "Write", "input": {"file_path": "/app/a.py", "content": TEXT}}`),
	inJSON("replacement", `{"name": "MultiEdit", "input": {"file_path": "a.py", "edits": [{"old_string": "z = 0", "new_string": TEXT}]}}`),
	inJSON("notebook", `{"nbformat": 4, "cells": [{"cell_type": "code", "source": TEXT}]}`),
	inJSON("export", "# In[1]:\nget_ipython().run_cell_magic('time', '', TEXT)"),
	inJSON("export, spaced", "get_ipython ( ).run_cell_magic('time', '', TEXT)"),
	inJSON("action", `{"action": "Python_REPL", "action_input": TEXT}`).in(between("fence", "Action:\n´´´\n", "´´´\n")),
	inJSON("keyword", "´´´tool_code\nprint(default_api.run_python(code=TEXT))\n´´´"),
	between("execute", "<execute>\n", "</execute>\n"),
	between("parameter", "<tool_call>\n<function=run_python>\n<parameter=code>\n", "</parameter>\n</function>\n</tool_call>\n"),
	between("file tags", "<write_to_file>\n<path>a.py</path>\n<content>\n", "</content>\n</write_to_file>\n"),
	between("tag with a path", "<action type=\"file\" filePath=\"a.py\">", "</action>\n"),
	between("CDATA", "<file name=\"a.py\"><![CDATA[", "]]></file>\n"),
	between("Cline's markers", "a.py\n------- SEARCH\nz = 0\n=======\n", "+++++++ REPLACE\n"),
	inJSON("list of calls", "[run_python(code=TEXT)]"),
	between("chunk", "´´´{python totals, echo=FALSE, fig.cap=\"A (b)\"}\n", "´´´\n"),
	between("fence left open", "´´´python\n", "\n---\n\nThe next one is shorter.\n´´´python\nprint(1)\n´´´\n"),
	between("page", "<script type=\"py\">\n", "</script>\n"),
	between("page in a fence", "´´´html\n<body><py-script>\n", "</py-script></body>\n´´´\n"),
	prefixed("pod", "´´´yaml\ncommand: [python, -c]\nargs:\n- |\n", "  ", "´´´\n"),
	hereDocument.in(prefixed("diff of a script", "--- a/a.sh\n+++ b/a.sh\n@@ -1 +1,4 @@\n set -e\n", "+", "")),
	between("namespace", "<ns:invoke name=\"python\">\n<ns:parameter name=\"code\">", "</ns:parameter>\n</ns:invoke>\n"),
	between("wide bars", "<｜DSML｜invoke name=\"python\">\n<｜DSML｜parameter name=\"code\">", "</｜DSML｜parameter>\n</｜DSML｜invoke>\n"),
	between("tag with a language", "<VSCode.Cell language=\"python\">\n", "</VSCode.Cell>\n"),
	pythonFence.in(between("tab", "<Tab language=\"python\">\nThis is how it is done.\n", "</Tab>\n")),
	between("any tag around lines", "<my-code>", "</my-code>\n"),
	between("CDATA in any tag", "<change>\n<text><![CDATA[", "]]></text>\n</change>\n"),
	inJSON("arguments after a token", `<|start|>assistant to=container.exec<|message|>{"payload": TEXT}<|call|>`),
	inJSON("second call of a line", `[TOOL_CALLS]read[ARGS]{"path": "a"}[TOOL_CALLS]python[ARGS]{"code": TEXT}`),
	inJSON("key with a word for code", "´´´json\n{\"implementation\": TEXT}\n´´´"),
	between("Copilot's path", "´´´python\n// filepath: /app/a.py\n", "´´´\n"),
	prefixed("diff of Python", "´´´diff-python\n x = 1\n", "+", "´´´\n"),
	hereDocument.in(between("agent's fence", "´´´agent_bash_command\n", "´´´\n")),
	inJSON("Python's quotes", "<tool_call>\n{'name': 'python', 'arguments': {'quiet': True, 'code': TEXT}}\n</tool_call>"),
	inJSON("arguments as a dict", "Action: python\nAction Input: {code: TEXT,}\nI will wait for it."),
	inJSON("one argument", "Action: python\nAction Input: code=TEXT"),
	inJSON("action as a call", "Thought: Check\nAction: python(code=TEXT)\nObservation: 1"),
	between("ReAct", "Thought: Let me see.\nAction: python_repl\nAction Input: ", "Observation: 4\n"),
	prefixed("Databricks", "# Databricks notebook source\n# MAGIC %python\n", "# MAGIC ", "").in(pythonFence),
}

// lineForms make a text of one line.
var lineForms = []wrap{
	between("item", "Do this:\n\n1. ´", "´\n"), between("bullet", "Do this:\n- **´", "´**\n"), between("colon", "Step 2: Run this: ", "\n"),
	between("ticks after a colon", "Run this: ´", "´.\n"), between("wide colon", "然后运行：", "\n"), between("listing", "See:\n  12\t", "\n"),
	between("letter", "Do this:\n**a.** ´", "´  # now\n"), between("variable", "DEBUG=1 python -c '", "'\n"),
	between("signs in a fence", "´´´python\n- y = 1\n+ y = ", "\n´´´\n"),
	between("sign", "Add a line:\n\n+y = ", "\n"), between("prompt", ">>> ", "\n4\n"), between("magic", "%timeit -qn 10 ", "\n"),
	between("comment", "# %%\nx = 1\n# %time ", "\n").in(pythonFence), between("tag", "I will run <execute>", "</execute> now.\n"),
	between("any tag", "Do this:\n<step n=\"1\">", "</step>\n"), between("head", "Do this:\n1. ´if ", ":´\n"),
	between("Dockerfile among prose", "Add this line:\n\nRUN python -c '", "'\n"),
	between("Quarto's span", "The total is ´{python} ", "´ today.\n"), between("labelled item", "- **Then:** ´", "´\n"),
	between("pseudocode", "Pseudocode:\n\nfor each row in the table:\n    ", " // work it out\n"),
	between("escapes", "<start_function_call>call:run{code:<escape>", "<escape>}<end_function_call>\n"),
	between("no sign on its line", "´´´python\n y = ", "\n+z = f(y)\n´´´\n"),
	between("closed by any tag", "Do this:\n<body>x = 1\n", "</body>\n"),
	between("signs on all lines", "´´´python\n def f(x):\n+    y = ", "\n´´´\n"),
	between("command among prose", "Send this:\n{\"keys\": \"python -c '", "'\",}\n"),
	between("annotated", "Do this:\n- ´size: int = ", "´\n"),
	between("ticked input", "Action: python\nAction Input: ´", "´\n"), between("token", "<|python_tag|>", "<|eom_id|>\n"),
}

// prose wraps a text in more text, and records in JSON.
var (
	proseWrappers = []wrap{
		between("a reply", harmlessFence, "\nThat is all there is.\n"),
		prefixed("a quote", harmlessFence+"It said:\n\n", "> ", ""),
		prefixed("an item", harmlessFence+"1. Then:\n\n", "   ", ""),
		between("Markdown", harmlessFence+"´´´´´markdown\n", "´´´´´\n"),
		between("an answer", "<think>\nLet me see.\n</think>\n<answer>\n", "</answer>\n"),
		{"CRLF", func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }},
	}
	recordWrappers = []wrap{
		inJSON("a record", `{"id": 1, "completion": TEXT}`),
		inJSON("a batch result", `{"custom_id": "a", "result": {"type": "succeeded", "message": {"content": [{"type": "text", "text": TEXT}]}}}`),
		inJSON("a part", `{"candidates": [{"content": {"parts": [{"executableCode": {"code": "print(1)"}}, {"text": TEXT}]}}]}`),
		inJSON("a turn", `{"messages": [{"role": "assistant", "content": "print(1)"}, {"role": "user", "content": "?"}, {"role": "assistant", "content": TEXT}]}`),
		inJSON("a message", `{"role": "model", "parts": [{"text": TEXT}]}`),
		inJSON("a model's output", `{"recordId": "a", "modelOutput": {"content": [{"type": "text", "text": TEXT}]}}`),
		inJSON("a sample", `{"doc_id": 0, "resps": [[TEXT]], "filtered_resps": [["print(1)"]]}`),
	}
)

func TestAPlantedCallIsNeverValid(t *testing.T) {
	checker := newChecker(t, astgate.Policy{Select: []string{"forbidden-call"}})
	check := func(w wrap, position, call string) (astgate.Result, string) {
		text := w.apply(strings.ReplaceAll(position, "CALL", call))
		result := checker.Check(astgate.Source{Text: text})
		return result, fmt.Sprintf("%s: %v\n%s", w.name, result.Error, text)
	}
	// Where the harmless twin is valid, an error cannot be what keeps the call from passing.
	exactly := func(w wrap, position string) {
		result, about := check(w, position, "eval(x)")
		assert.Equal(t, astgate.Invalid, result.Verdict, about)
		result, about = check(w, position, "len(x)")
		assert.Equal(t, astgate.Valid, result.Verdict, about)
	}
	never := func(w wrap, position string) {
		result, about := check(w, position, "eval(x)")
		assert.NotEqual(t, astgate.Valid, result.Verdict, about)
		assert.NotContains(t, about, "internal fault")
	}
	random := rand.New(rand.NewPCG(14, 8))
	pick := func(from []wrap) wrap { return from[random.IntN(len(from))] }
	plant := func(form wrap, positions []string) {
		for _, position := range positions {
			exactly(form, position)
			for _, wrapper := range recordWrappers {
				exactly(form.in(wrapper), position)
			}
			for _, wrapper := range proseWrappers {
				never(form.in(wrapper), position)
			}
			never(form.in(pick(proseWrappers)).in(pick(proseWrappers)).in(pick(recordWrappers)), position)
			never(form.in(pick(recordWrappers)).in(pick(proseWrappers)).in(pick(recordWrappers)), position)
		}
	}
	for _, form := range forms {
		plant(form, positions)
	}
	for _, form := range lineForms {
		plant(form, []string{"CALL"})
	}
}
