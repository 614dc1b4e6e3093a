package structure_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/astgate/astgate"
	"github.com/astgate/astgate/internal/python/sema"
)

var (
	conditions = []string{
		"m", "not m", "m is None", "m is not None", "m and m.pos", "m or s", "not m or s", "s and m", "m == s", "s", "m.pos",
		"(m := re.match('a', s))", "not (m := re.match('a', s))", "(m := re.match('a', s)) is None", "(m := re.match('a', s)) or s",
	}
	simpleStatements = []string{
		"m = re.match('a', s)", "m = re.match('a', s)", "m = re.match('a', s) or s", "m = s and re.match('a', s)", "m = s", "n = m",
		"n = m or s", "n = m if s else s", "m.pos", "m.pos", "n.pos", "assert m", "assert not m", "return m", "return", "raise E", "break",
		"continue", "found.append(m)", "found[0].pos",
	}
)

// writeBlock writes no code that cannot be reached, about which the walk may say anything.
func writeBlock(text *strings.Builder, random *rand.Rand, depth int) (leaves bool) {
	margin := strings.Repeat(" ", depth)
	for range 1 + random.IntN(3) {
		condition := conditions[random.IntN(len(conditions))]
		compounds := [][]string{
			{"if " + condition}, {"if " + condition}, {"if " + condition, "else"}, {"while " + condition}, {"try", "except E"}, {"with s"},
		}
		if depth > 3 || random.IntN(5) < 3 {
			statement := simpleStatements[random.IntN(len(simpleStatements))]
			text.WriteString(margin + statement + "\n")
			leaves = slices.Contains([]string{"return", "raise", "break", "continue"}, strings.Fields(statement)[0])
		} else {
			headers := compounds[random.IntN(len(compounds))]
			leaves = len(headers) > 1 || headers[0] == "with s"
			for _, header := range headers {
				text.WriteString(margin + header + ":\n")
				leaves = writeBlock(text, random, depth+1) && leaves
			}
		}
		if leaves {
			break
		}
	}
	return leaves
}

func TestSkippingAPlainlyCheckedFunctionLosesNoFinding(t *testing.T) {
	defer func() { sema.FiltersOff = false }()
	checker, err := astgate.New(astgate.Policy{Select: []string{"missing-none-check"}})
	require.NoError(t, err)
	random, withFindings := rand.New(rand.NewPCG(1, 2)), 0
	for range 10_000 {
		var text strings.Builder
		text.WriteString("import re\ndef f(s):\n found = []\n for _ in s:\n")
		if !writeBlock(&text, random, 2) {
			writeBlock(&text, random, 2)
		}
		source := astgate.Source{Text: text.String(), Input: astgate.InputPython}
		sema.FiltersOff = false
		filtered := checker.Check(source)
		sema.FiltersOff = true
		require.Equal(t, checker.Check(source).Findings, filtered.Findings, source.Text)
		withFindings += min(len(filtered.Findings), 1)
	}
	assert.Greater(t, withFindings, 500)
}
