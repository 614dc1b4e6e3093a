package lowering

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/astgate/astgate/frontend"
	"github.com/astgate/astgate/internal/python/sema"
	"github.com/astgate/astgate/validator"
)

// In a form, E stands for an expression and S for a suite.
var (
	expressionForms = []string{"x", "x", "[E for a in E]", "{E for a in E for b in E if E}", "{E: E for a in E}", "f(E for a in E)", "(lambda: E)"}
	statementForms  = []string{
		"import a", "from b import c", "E", "for a in E:S", "while E:S", "for a in E:S\nelse:S", "@E\ndef f(a=E):S", "try:S\nexcept E:S\nelse:S",
	}
)

func expandForm(random *rand.Rand, forms []string, depth int) string {
	if depth == 0 {
		forms = forms[:2]
	}
	var text strings.Builder
	for _, letter := range forms[random.IntN(len(forms))] {
		switch letter {
		case 'E':
			text.WriteString(expandForm(random, expressionForms, min(depth-1, 2)))
		case 'S':
			text.WriteString(strings.ReplaceAll("\n"+expandForm(random, statementForms, depth-1), "\n", "\n "))
		default:
			text.WriteRune(letter)
		}
	}
	return text.String()
}

func TestASkeletonHasTheWholeTreesViolations(t *testing.T) {
	random, tooDeep := rand.New(rand.NewPCG(1, 2)), 0
	for range 1000 {
		source := expandForm(random, statementForms, 3) + "\n" + expandForm(random, statementForms, 3)
		file, err := frontend.Parse(source)
		require.NoError(t, err, source)
		module, limit := sema.Analyze(file), 1+random.IntN(5)
		_, wanted := validator.ValidateCodeAST(Module(module, Whole, 0).Root, nil, limit)
		_, found := validator.ValidateCodeAST(Module(module, Skeleton, limit).Root, nil, limit)
		require.Equal(t, wanted, found, "%s\nwith loops up to %d deep", source, limit)
		if strings.Contains(strings.Join(found, ""), "loop depth") {
			tooDeep++
		}
	}
	assert.InDelta(t, 500, tooDeep, 400, "both outcomes are tried")
}
