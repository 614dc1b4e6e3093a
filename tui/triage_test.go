package tui

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/astgate/astgate"
	"github.com/astgate/astgate/validator"
)

func file(text string) astgate.Source {
	return astgate.Source{ID: "a.py", Path: "a.py", Text: text, Raw: true}
}

func TestPolicyChangesShowAtOnceAndAreSavedOnRequest(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("pyproject.toml", []byte("[tool.astgate]\nmax-loop-depth = 1 # flat\n"), 0o600))
	d := start(t, Options{Policy: astgate.Policy{MaxLoopDepth: 1}, PolicyFile: "pyproject.toml"}, file("import os\n[b for a in x for b in a]"))

	d.shows("2 errors").keys("a").shows("1 error", "unsaved")
	d.keys("L 0 enter").shows("from 1 to 100").keys("esc L enter").shows("✓ VALID")
	assert.Equal(t, astgate.Invalid, d.verdict(), "what is unsaved does not count")
	d.keys("u").shows("1 error").keys("L enter s enter").hides("unsaved")

	assert.Equal(t, "[tool.astgate]\nmax-loop-depth = 2 # flat\nextend-allowed-imports = [\"os\"]\n", content(t, "pyproject.toml"))
	assert.Equal(t, astgate.Valid, d.verdict())
}

func TestWaiversAreSavedReadAndTakenBack(t *testing.T) {
	t.Chdir(t.TempDir())
	options := Options{WaiverFile: "w.json"}
	d := start(t, options, file("eval(a)\nexec(b)"))
	d.keys("w enter").shows("needs a reason").write("constant input").keys("enter").shows("1 error · 1 waived", "▌✗ 2 exec(b)")
	d.keys("q").shows("Quit with unsaved work?")
	assert.False(t, d.quit)
	assert.NoFileExists(t, "w.json")
	assert.True(t, d.keys("s").quit)

	d = start(t, options, file("\n\neval(a)")).shows("✓ VALID", "1 waived", "constant input")
	d.keys("w").shows("✗ INVALID").keys("s s")
	assert.NotContains(t, content(t, "w.json"), "constant input")
}

func TestWaiversCanBeSavedWithoutThePolicy(t *testing.T) {
	t.Chdir(t.TempDir())
	d := pasted(t, "import os\neval(a)").keys("a w x enter s w").shows("✓ VALID", "unsaved")
	assert.FileExists(t, defaultWaiverFile)
	assert.NoFileExists(t, defaultPolicyFile)
	d.keys("s s").hides("unsaved")
	assert.FileExists(t, defaultPolicyFile)

	pasted(t, "import os\neval(a)").shows("2 errors") // A waiver file counts only when it is named.
}

func TestADamagedWaiverFileIsKeptAndSoAreTheDecisions(t *testing.T) {
	t.Chdir(t.TempDir())
	d := start(t, Options{WaiverFile: "w.json"}, file("eval(a)")).keys("w x enter")
	require.NoError(t, os.WriteFile("w.json", []byte("{oops"), 0o600))
	d.keys("q s").shows("w.json is damaged", "unsaved")
	assert.False(t, d.quit)
	assert.Equal(t, "{oops", content(t, "w.json"))

	_, err := newModel(Options{WaiverFile: "w.json"})
	assert.ErrorContains(t, err, "damaged")
}

func TestWhatWasNotReadCannotBeWaivedOrExportedAsATree(t *testing.T) {
	d := start(t, Options{}, file("eval(a)\nx = = 1"))
	d.keys("w").shows("cannot be waived").keys("n w x enter").shows("? ERROR", "1 waived")
	d.keys("y t").shows("its tree is incomplete")
}

func TestCopy(t *testing.T) {
	d := pasted(t, "Try:\n```python\neval(x)\n```\n")
	for key, want := range map[string]string{"p": "At line 3: Forbidden call: eval", "c": "eval(x)", "t": `"type":"Block"`, "n": `{"type":"Call"`} {
		_, cmd := d.keys("y").Update(keyPress(key))
		assert.Contains(t, fmt.Sprint(cmd()), want)
	}
	pasted(t, "x = '"+strings.Repeat("a", longestCopy)+"'").keys("y c").shows("too long")
}

func TestExportAsksBeforeReplacingAFile(t *testing.T) {
	t.Chdir(t.TempDir())
	d := pasted(t, "Try:\n```python\neval(x)\n```\n").keys("x t enter")
	tree, err := validator.ParseJSON([]byte(content(t, "tree.json")))
	require.NoError(t, err)
	_, violations := validator.ValidateCodeAST(tree, nil, 3)
	assert.Equal(t, []string{"Forbidden call: eval"}, violations)

	d.keys("x c").write("tree.json").keys("enter").shows("tree.json exists")
	assert.Contains(t, content(t, "tree.json"), "Block")
	d.keys("r")
	assert.Equal(t, "eval(x)", strings.TrimSpace(content(t, "tree.json")))
	d.keys("x c").write("missing/a.py").keys("enter").shows("Cannot write")
}

func TestTheManualListsEveryKey(t *testing.T) {
	manual := content(t, "../docs/tui.md")
	for _, b := range start(t, Options{}).bindings {
		for name := range strings.FieldsSeq(b.Help().Key) {
			assert.Contains(t, manual, "`"+name+"`")
		}
	}
}

func TestAPasteCanBePlacedInALayer(t *testing.T) {
	policy := astgate.Policy{Select: []string{"layer-import"}, Layers: []astgate.Layer{
		{Name: "domain", Paths: []string{"domain/**"}},
		{Name: "api", Paths: []string{"api/**"}, MayImport: []string{"json"}},
	}}
	d := start(t, Options{Policy: policy, Paste: astgate.Source{Path: "domain/a.py"}})
	d.send(pasteMsg{text: "Here:\n```python\nimport json\n```\n"}).shows("✗ INVALID", "paste 1 as domain/a.py", "Regenerate before reading on")
	d.keys("p").write("api/a.py").keys("enter").shows("✓ VALID")
	d.send(pasteMsg{text: "Here is the code you asked for:\n\nimport json\nprint(json.dumps(1))\n"}).shows("✓ VALID", "paste 2 as api/a.py")
}
