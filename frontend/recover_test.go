package frontend_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRecoveryKeepsWhatCanBeRead(t *testing.T) {
	for _, c := range [][2]string{
		{"a\nx = = 1\nb\ny = $\nc", "a b c"},
		{"a; x = = 1; b", "a b"},
		{"a\nx = 'open\nb", "a b"},
		{"a\nx = f'{y\nb", "a b"},
		{"a\nx = f(1,\nb\nc", "a b c"},
		{"a\nx = [\n  1 2,\n  3,\n]\nb", "a b"},
		{"a\nx = (]\nb", "a b"},
		{"a\n'''cut\noff", "a"},
		{"a # \x00\nb # \xff", "a b"},
		{"  a\n    b\n c", "a b c"},
		{"def f():\n  eval(x)\n  g(1,", "FunctionDef(f Arguments() [Call(eval [x])])"},
		{"class C:\n  def f():\n    g(1,\n  def h(): a\nb", "ClassDef(C [FunctionDef(f Arguments() [Pass()]) FunctionDef(h Arguments() [a])]) b"},
		{"def f(x,:\n  a\n  b\nc", "a b c"},
		{"def f(x)\n  a\nb", "a b"},
		{"if x = 1: a\nelse: b", "a b"},
		{"if x:\n  a\nelif y z:\n  b\nelse:\n  c", "If(x [a]) b c"},
		{"if x:\na", "If(x [Pass()]) a"},
		{"try:\n  a\n", "Try([a])"},
		{"try:\n  a\nexcept E e:\n  b\nfinally:\n  c", "Try([a]) b c"},
		{"with (x as y, z:\n  a", "a"},
		{"@a\n@x y\n@b\ndef f(): c", "FunctionDef(f Arguments() [c] [a b])"},
		{"@a\ndef f(:\n  b", "a b"},
		{"match x:\n  case 1: a\n  case +: b\n  case 3:\n    c", "Match(x [MatchCase(MatchValue(1) [a])]) b c"},
	} {
		file, err := parse(t, c[0])
		assert.NotNil(t, err, c[0])
		assert.Equal(t, c[1], showBody(file), c[0])
	}
}

func TestRecoveryReturnsTheFirstOfManyErrors(t *testing.T) {
	for _, broken := range []string{"x = = 1\n", "f(x, y\n", "with (x y\n", "if x y:\n", "x = 'y\n"} {
		file, err := parse(t, "first\n"+strings.Repeat(broken+"kept\n", 2000))
		require.NotNil(t, err)
		assert.Equal(t, 2, err.Line, broken)
		assert.Len(t, file.Module.Body, 2001, broken)
	}
}

func TestRecoveryGoesOnAfterItsBudgetIsSpent(t *testing.T) {
	file, err := parse(t, strings.Repeat("[\n", 150)+strings.Repeat("1,\n", 20_000)+"?\nlast\n")
	require.NotNil(t, err)
	assert.Equal(t, "last", showBody(file))
}
