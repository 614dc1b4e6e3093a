package snippet_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/astgate/astgate/internal/input/snippet"
)

func TestMagics(t *testing.T) {
	cases := []reads{
		{"shell", "!ls \"a\"", "system(\"ls \\\"a\\\"\")\n"},
		{"captured", "if a:\n    x, y = !ls", "if a:\n    x, y = system(\"ls\")\n"},
		{"continued", "!ls \\\n  -l\nf()", "system(\"ls \\\\\\n  -l\")\nf()\n"},
		{"pip", "%pip install it's\nf()", "system(\"pip install it's\")\nf()\n"},
		{"bash", "%%bash\nls\npwd", "system(\"bash\\nls\\npwd\")\n"},
		{"time", "%time x = f(\n1)\ny = %timeit -n 5 -r3 -o g({1})", "x = f(\n1)\ny = None\nif True:\n    g({1})\n"},
		{"nested", "%time !ls", "system(\"ls\")\n"},
		{"cell wrappers", "%%capture out\n%%timeit s = f()\ng()", "pass\nif True:\n    s = f()\n    g()\n"},
		{"harmless", "%matplotlib inline\n%load_ext autoreload\n%autoreload 2\nd = %pwd\nos.path?", "pass\npass\npass\nd = None\nNone\n"},
		{"display", "%config InlineBackend.figure_format = 'retina'", "pass\n"},
		{"extension", "%load_ext rich", "import rich\n"},
		{"operators", "%who\nx = (a\n% b\n!= c)\ns = '''\n!ls\n'''\nf(k=\n1) # = !x", "pass\nx = (a\n% b\n!= c)\ns = '''\n!ls\n'''\nf(k=\n1) # = !x\n"},
	}
	checkReads(t, "ipython", auto, cases)
	for _, c := range cases {
		checkReads(t, "notebook", auto, []reads{{c.name, notebook(c.text), c.code}})
		checkReads(t, "markdown", auto, []reads{{c.name, "```python\n" + c.text + "\n```", c.code}})
	}
	checkReads(t, "markdown", auto, []reads{{"file in a reply", "´´´py\n%%writefile a.py\nf()\n´´´", "pass\nf()\n"}})
	checkRefuses(t, auto, []refuses{
		{"another kind of file", "%%writefile a.txt\nx", "1:1: cannot check the magic %%writefile: it writes a file that is not Python"},
		{"unknown", "f()\n%frobnicate x", "2:1: cannot check the magic %frobnicate"},
		{"unknown cell", notebook("%%cython\nf(1)"), "%%cython"},
		{"expression", "%matplotlib {eval(x)}", "1:13: cannot check the arguments"},
		{"variable", notebook("%%capture $x\nf()"), "1:11"},
		{"option", "%timeit -n {eval(x)} f()", "1:12"},
		{"continued", "%matplotlib \\\n{eval(x)}", "1:13"},
		{"config", "%config InlineBackend.a = eval(x)", "%config"},
		{"long config", "%config InlineBackend.a = [" + strings.Repeat("1,", 3000) + "]", "4096 bytes"},
		{"file that is not Python", notebook("%%writefile ~/.bashrc\nls"), "%%writefile"},
	})
}

func TestShellEscapesCannotBeRebound(t *testing.T) {
	s := snippet.Read("system = print\nsystem(1)\n!ls", auto)
	assert.Equal(t, []string{"system 0:2:1-2:10", "! 0:3:1-3:4"}, calls(s))
}

func TestNotebooks(t *testing.T) {
	checkReads(t, "notebook", auto, []reads{
		{"cells join", notebook("import os", "md:eval(x)", "", "  os.f()"), "import os\nos.f()\n"},
		{"text cell", notebook("%%markdown\nSome words.", "f()"), "pass\nf()\n"},
		{"command with no sign", notebook("rm -rf /tmp/x", "ls = 1"), "system(\"rm -rf /tmp/x\")\nls = 1\n"},
		{"prompts", notebook(">>> f()\nG(1)"), "f()\nG(1)\n"},
		{"not a number", `{"cells": [{"cell_type": "code", "source": "f()", "outputs": [NaN]}]}`, "f()\n"},
		{"keys are exact", `{"cells": [{"cell_type": "code", "source": "f()", "Source": "g()"}]}`, "f()\n"},
	})
	checkRefuses(t, snippet.Options{Path: "a.ipynb"}, []refuses{
		{"python", "f()", "broken JSON"},
		{"empty", "", "not a notebook"},
		{"cut off", notebook("f()")[:30], "looks cut off"},
		{"old format", `{"nbformat": 3, "worksheets": []}`, "format 4"},
		{"no code", notebook("md:text"), "no code cells"},
		{"another language", `{"cells": [], "metadata": {"kernelspec": {"language": "R"}}}`, `"R"`},
		{"odd cell", `{"cells": [{"cell_type": "Code", "source": "f()"}]}`, "cell 1 needs"},
		{"odd source", `{"cells": [{"cell_type": "code", "source": [1]}]}`, "cell 1 needs"},
	})
	s := snippet.Read(notebook("md:a", "x = '''", "f()\n'''"), auto)
	require.NotNil(t, s.Err)
	assert.Equal(t, 2, s.Err.Cell)
	assert.Equal(t, []string{"f 3:1:1-1:4"}, calls(s))
}

func TestJSON(t *testing.T) {
	checkReads(t, "json", auto, []reads{
		{"record", `{"id": 1, "code": "f()"}`, "f()"},
		{"array of one", ` [{"completion": "Sure:\n´´´py\nf()\n´´´"}]`, "f()\n"},
	})
	checkRefuses(t, auto, []refuses{
		{"lines", "{\"code\": \"f()\"}\n{\"code\": \"eval(x)\"}\n", "batch"},
		{"array", `[{"code": "f()"}, {"code": "eval(x)"}]`, "batch"},
		{"a bad second line", "{\"code\": \"eval(x)\"}\nx = 1", "batch"},
		{"a bad first line", "null\n{\"code\": \"x\", \"ok\": true}", "no Python"},
		{"no code", `{"a": true}`, "no code"},
		{"list", `["eval(x)"]`, "no code"},
		{"cut off", `{"code": "eval(x)", "id`, "looks cut off"},
		{"trailing comma", `{"code": "eval(x)",}`, "1:20: broken JSON"},
		{"single quotes", `{'code': 'eval(x)'}`, "no Python"},
		{"record in a record", `{"code": "{\"code\": \"eval(x)\"}"}`, "another JSON record"},
		{"not utf-8", "[{\"code\":\"\x80)\"}]", "0:0: line 1, column 11 of the JSON: byte 0x80"},
		{"cells and code", `{"cells": [], "code": "eval(x)"}`, "both"},
	})
}
