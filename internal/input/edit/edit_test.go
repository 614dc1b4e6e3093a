package edit

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const before = "import os\n\ndef f():\n    a = 1\n    return a\n\ndef g():\n    a = 1\n    return a\n"

var changes = map[string]struct{ text, old, new string }{
	"git":             {"diff --git a/m.py b/m.py\nindex 1..2 100644\n--- a/m.py\n+++ b/m.py\n@@ -8,2 +8,2 @@ def g():\n-    a = 1\n+    a = 2\n     return a\n", "g():\n    a = 1", "g():\n    a = 2"},
	"mail":            {"--- a/m.py\n+++ b/m.py\n@@ -1 +1 @@\n-import os\n+import re\n-- \n2.43.0\n", "os", "re"},
	"no context":      {"--- a/m.py\n+++ b/m.py\n@@ -1,0 +2 @@\n+import re\n", "os\n", "os\nimport re\n"},
	"counts too low":  {"--- m.py\n+++ m.py\n@@ -1,1 +1,1 @@\n import os\n+import re\n\n def f():\n", "os\n", "os\nimport re\n"},
	"counts too high": {"--- m.py\n+++ m.py\n@@ -40,9 +40,9 @@\n import os\n+import re\n\nThat is all.\n", "os\n", "os\nimport re\n"},
	"no counts":       {"--- m.py\n+++ m.py\n@@ ... @@\n def g():\n+    b = 2\n", "g():\n", "g():\n    b = 2\n"},
	"unmarked":        {"--- m.py\n+++ m.py\n@@\ndef g():\n+    b = 2\n", "g():\n", "g():\n    b = 2\n"},
	"indented, CRLF":  {"  --- m.py\r\n  +++ m.py\r\n  @@ -1 +1 @@\r\n  -import os\r\n  +import re\r\n", "os", "re"},
	"lone CR":         {"--- m.py\n+++ m.py\n@@ -1 +1 @@\n-import os\n+import re\r-x\n", "os", "re\r-x"},
	"like a header":   {"--- m.py\n+++ m.py\n@@ -1 +1,2 @@\n import os\n+++ b/x\n@@ -3 +4 @@\n-def f():\n+def h():\n", "os\n\ndef f", "os\n++ b/x\n\ndef h"},
	"envelope":        {"*** Begin Patch\n*** Update File: m.py\n@@ def g():\n-    a = 1\n+    a = 2\n*** End Patch\n", "g():\n    a = 1", "g():\n    a = 2"},
	"envelope's end":  {"*** Begin Patch\n*** Update File: m.py\n-    a = 1\n     return a\n*** End of File\n*** End Patch\n", "g():\n    a = 1\n", "g():\n"},
	"search":          {"<<<<<<< SEARCH\na = 1\n=======\na = 2\nb = 3\n>>>>>>> REPLACE\n", "f():\n    a = 1", "f():\n    a = 2\n    b = 3"},
	"search twice":    {"<<<<< SEARCH\nimport os\n=====\nimport re\nimport io\n>>>>> REPLACE\n<<<<< SEARCH\nimport re\n=====\nimport abc\n>>>>> REPLACE\n", "os", "abc\nimport io"},
}

func TestApply(t *testing.T) {
	for name, change := range changes {
		t.Run(name, func(t *testing.T) {
			edits, err := Parse(change.text)
			require.NoError(t, err)
			file := File{Text: before}
			for _, e := range edits {
				require.NoError(t, file.Apply(e))
			}
			assert.Equal(t, strings.Replace(before, change.old, change.new, 1), file.Text)
			assertSpans(t, &file, change.text)
		})
	}
}

func assertSpans(t *testing.T, file *File, text string) {
	t.Helper()
	for _, span := range file.Added {
		require.Equal(t, text[span.Offset:][:span.End-span.Start], file.Text[span.Start:span.End])
	}
}

func TestNames(t *testing.T) {
	for text, want := range map[string]Edit{
		"diff --git a/a b.py b/a b.py\nnew file mode 100644\n":                    {OldPath: "a b.py", Path: "a b.py", Creates: true},
		"diff --git a/x.txt b/lib/x.py\nrename from x.txt\nrename to lib/x.py\n":  {OldPath: "x.txt", Path: "lib/x.py", Moves: true},
		"diff --git a/x.py b/x.py\nGIT binary patch\nliteral 1\nIcmZPo000310RR91": {OldPath: "x.py", Path: "x.py", Binary: true},
		"--- \"a/\\303\\251.py\"\n+++ /dev/null\n":                                {OldPath: "é.py", Path: "é.py", Deletes: true},
		"--- old/x.py\t2026-01-01\n+++ new/x.py\t2026-01-02\n":                    {OldPath: "x.py", Path: "x.py"},
		"--- x.py (before)\n+++ x.py (after)\n":                                   {OldPath: "x.py", Path: "x.py"},
	} {
		edits, err := Parse(text)
		require.NoError(t, err)
		want.Format = Unified
		assert.Equal(t, []Edit{want}, edits, text)
	}
}

func TestFaults(t *testing.T) {
	for text, want := range map[string]string{
		"*** Begin Patch\n*** Add File: a.py\n+x = 1\n": "the patch has no *** End Patch",
		"*** Begin Patch\n+x = 1\n*** End Patch\n":      "the patch names no file before this line",
		"<<<<<<< SEARCH\nx\n>>>>>>> REPLACE\n":          "the SEARCH block has no =======",
		"<<<<<<< SEARCH\nx\n=======\ny\n":               "the SEARCH block has no >>>>>>> REPLACE",
	} {
		_, err := Parse(text)
		require.EqualError(t, err, want)
	}
	edits, _ := Parse("--- m.py\n+++ m.py\n@@ -1 +1 @@\n-import io\n+import re\n")
	file := File{Text: before}
	require.ErrorContains(t, file.Apply(edits[0]), "does not apply")
	assert.Equal(t, before, file.Text)
}

func TestReplace(t *testing.T) {
	file := File{Text: before}
	require.ErrorContains(t, file.Apply(Replace("m.py", "a = 1", "b", false)), "2 times")
	require.ErrorContains(t, file.Apply(Replace("m.py", "nowhere", "b", false)), "is not in")
	require.NoError(t, file.Apply(Replace("m.py", "= 1", "= 22", true)))
	assert.Equal(t, strings.ReplaceAll(before, "= 1", "= 22"), file.Text)
	assert.Len(t, file.Added, 2)

	file = File{Text: strings.Repeat("a", 1<<20)}
	assert.ErrorContains(t, file.Apply(Replace("m.py", "a", file.Text, true)), "too large")
}

func TestRecognize(t *testing.T) {
	edits, _ := Parse(changes["git"].text)
	file := File{Text: before}
	assert.False(t, file.Recognize(edits[0]))
	require.NoError(t, file.Apply(edits[0]))
	changed := File{Text: file.Text}
	assert.True(t, changed.Recognize(edits[0]))
	assert.Equal(t, file.Added, changed.Added)
}

func TestReadUnderStaysInside(t *testing.T) {
	outside := t.TempDir()
	root := filepath.Join(outside, "project")
	require.NoError(t, os.MkdirAll(filepath.Join(root, "pkg"), 0o755))
	require.NoError(t, os.WriteFile(filepath.Join(root, "m.py"), []byte("inside"), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(outside, "private.py"), []byte("outside"), 0o600))
	require.NoError(t, os.Symlink("../private.py", filepath.Join(root, "link.py")))
	require.NoError(t, os.Symlink(outside, filepath.Join(root, "up")))
	for name, want := range map[string]string{
		"m.py": "inside", filepath.Join(root, "m.py"): "inside",
		"../private.py": "", "pkg/../m.py": "", "link.py": "", "up/private.py": "", filepath.Join(outside, "private.py"): "", "pkg": "",
	} {
		text, _, err := ReadUnder([]string{root}, name, 100)
		require.NoError(t, err)
		assert.Equal(t, want, text, name)
	}
	_, _, err := ReadUnder([]string{root}, "m.py", 3)
	assert.ErrorContains(t, err, "larger than the limit")
}

// FuzzApply requires that whatever is marked as added is the edit's own text.
func FuzzApply(f *testing.F) {
	for _, change := range changes {
		f.Add(change.text, before)
	}
	f.Fuzz(func(t *testing.T, text, old string) {
		edits, _ := Parse(text)
		file := File{Text: old}
		for _, e := range edits {
			if !file.Recognize(e) {
				_ = file.Apply(e)
			}
			assertSpans(t, &file, text)
		}
	})
}

func TestWithdrawnIsWhatLaterEditsTookOut(t *testing.T) {
	var file File
	require.NoError(t, file.Apply(Replace("a.py", "", "one two three four", false)))
	paused := file
	for _, word := range []string{"one", "three"} {
		e := Replace("a.py", word, "new", false)
		e.Hunks[0].Lines[1].Offset = 100
		require.NoError(t, file.Apply(e))
	}
	assert.Equal(t, []Span{{0, 3, 0}, {8, 13, 8}}, paused.Withdrawn(&file).Added)
	assert.Empty(t, file.Withdrawn(&file).Added)
}
