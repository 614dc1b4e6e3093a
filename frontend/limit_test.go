package frontend_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLimits(t *testing.T) {
	around := func(before, after string) func(int) string {
		return func(n int) string { return strings.Repeat(before, n) + "a" + strings.Repeat(after, n) }
	}
	blocks := func(n int) string {
		var source strings.Builder
		for level := range n {
			source.WriteString("if a:\n" + strings.Repeat(" ", level+1))
		}
		return source.String() + "b"
	}
	const tooDeep = "nested too deeply"
	for name, c := range map[string]struct {
		build          func(n int) string
		within, beyond int
		message        string
	}{
		"brackets":          {around("(", ")"), 200, 201, "too many nested parentheses"},
		"f-strings":         {around("f'{", "}'"), 149, 150, "too many nested f-strings"},
		"blocks":            {blocks, 99, 100, "too many levels of indentation"},
		"sum":               {around("", "+a"), 9_998, 9_999, tooDeep},
		"attributes":        {around("", ".a"), 5_000, 10_000, tooDeep},
		"calls":             {around("", "()"), 5_000, 10_000, tooDeep},
		"subscripts":        {around("", "[a]"), 5_000, 10_000, tooDeep},
		"signs":             {around("-", ""), 5_000, 1_000_000, tooDeep},
		"negations":         {around("not ", ""), 5_000, 100_000, tooDeep},
		"powers":            {around("a**", ""), 5_000, 100_000, tooDeep},
		"conditionals":      {around("a if a else ", ""), 5_000, 20_000, tooDeep},
		"lambdas":           {around("lambda: ", ""), 5_000, 20_000, tooDeep},
		"lambda defaults":   {around("lambda a=", ": a"), 4_000, 6_000, tooDeep},
		"sums in brackets":  {around("(", strings.Repeat("+a", 1000)+")"), 9, 11, tooDeep},
		"sums in f-strings": {around("f'{-", strings.Repeat(".a", 1000)+"}'"), 9, 11, tooDeep},
		"match subject":     {func(n int) string { return "match " + around("", ".a")(n) + ":\n case 1: b" }, 5_000, 10_001, tooDeep},
		"decorator":         {func(n int) string { return "@" + around("", ".a")(n) + "\nclass C: b" }, 5_000, 10_001, tooDeep},
		"elif": {
			func(n int) string { return "if a: b\n" + strings.Repeat("elif a: b\n", n-1) }, 100_000, 100_001, "too many elif branches",
		},
	} {
		t.Run(name, func(t *testing.T) {
			parseValid(t, c.build(c.within))
			file, err := parse(t, c.build(c.beyond)+"\nlast")
			require.NotNil(t, err)
			assert.Contains(t, err.Message, c.message)
			assert.Equal(t, "last", show(file.Module.Body[len(file.Module.Body)-1]))
		})
	}
}

func TestWidthIsNotDepth(t *testing.T) {
	for _, part := range []string{", a.b", " or -a", " < a", "; a", " 'b' f'{c}'", ", a[1:, b]"} {
		parseValid(t, "'a'"+strings.Repeat(part, 12_000))
	}
}
