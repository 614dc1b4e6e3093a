package frontend_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/go-python/gpython/ast"
	"github.com/go-python/gpython/parser"
	"github.com/go-python/gpython/py"
	"github.com/stretchr/testify/require"
)

// Templates of Python 3.4, in which E stands for any expression and B for a block.
var (
	oldExpressions = []string{
		"E + E", "E - E", "E * E", "E / E", "E // E", "E % E", "E ** E", "E << E", "E >> E", "E | E", "E ^ E", "E & E",
		"-E", "+E", "~E", "(not E)", "(E and E or E)", "(E if E else E)", "(lambda p, q=E: E)", "(yield E)", "(yield from E)",
		"E < E", "E >= E", "E == E", "E != E", "E in E", "E not in E", "E is not E",
		"(E).b", "f(E, k=E)", "a[E]", "a[E:E]", "a[::E]", "a[E, E]", "a[E:, E]", "(E,)", "[E, E]", "{E, E}", "{E: E, E: E}",
		"[E for i in E if E for j, k in E]", "{E for i in E}", "{E: E for i in E}", "f(E for i in E)",
	}
	oldAtoms      = []string{"a", "b", "1", "2.5", "3j", "'s' \"t\\n\"", "b'u'", "None", "True", "...", "()", "[]", "{}"}
	oldStatements = []string{
		"E", "a = b.c = E, E", "a, (b, *c) = E", "a[E] += E", "del a, b[E]", "pass; break; continue", "return E", "raise E from E",
		"assert E, E", "global a, b", "nonlocal c", "import a.b as c, d", "from ..a import (b as c, d)", "from a import *",
		"if E:B", "if E:B\nelif E:B\nelse:B", "while E:B\nelse:B", "for a, b in E:B\nelse:B", "with E as a, E:B",
		"try:B\nexcept E as e:B\nexcept:B\nelse:B\nfinally:B", "@d\ndef f(a, b: E = E, *c, d=E, **e) -> E:B", "class C(E, k=E):B",
	}
)

func randomCode(random *rand.Rand, templates []string, depth int) string {
	var code strings.Builder
	for _, c := range templates[random.IntN(len(templates))] {
		switch {
		case c == 'B' && depth > 0:
			code.WriteString(strings.ReplaceAll("\n"+randomCode(random, oldStatements, depth-1), "\n", "\n  "))
		case c == 'B':
			code.WriteString(" pass")
		case c == 'E' && random.IntN(4) < depth:
			code.WriteString(randomCode(random, oldExpressions, depth-1))
		case c == 'E':
			code.WriteString(randomCode(random, oldAtoms, 0))
		default:
			code.WriteRune(c)
		}
	}
	return code.String()
}

func TestOldSyntaxAgreesWithGpython(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 1000 {
		source := randomCode(random, oldStatements, 3) + "\n"
		theirs, err := parser.ParseString(source, py.ExecMode)
		require.NoError(t, err, source)
		require.Equal(t, show(theirs.(*ast.Module).Body), show(parseValid(t, source).Module.Body), source)
	}
}
