package report

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/astgate/astgate"
	"github.com/astgate/astgate/internal/input/batch"
)

// filledAndPlaced is [filled], with a finding and an effect that the reports can show in full.
func filledAndPlaced(text string) astgate.Result {
	result := filled(text)
	result.Cells = result.Cells[:1]
	result.Findings[0].Cell, result.Findings[0].Line, result.Findings[0].Column = result.Cells[0].Number, 1, 2
	result.Findings[0].Rule, result.Findings[0].Severity, result.Effects[0].Kind = "loop-depth", astgate.SeverityError, "write"
	return result
}

func TestNoFormatGivesACommandToCI(t *testing.T) {
	result := filledAndPlaced(" ::notice::a ##[error]b ##vso[task.complete]c")
	for _, format := range Formats() {
		out := render(t, format, Options{}, batch.LeftOut{}, result, result)
		assert.Empty(t, regexp.MustCompile(`(?m)##(vso)?\[|^\s*::notice::`).FindString(out), format)
		assert.Contains(t, out, "error]b", format)
	}
	var decoded astgate.Result
	require.NoError(t, json.Unmarshal([]byte(render(t, "jsonl", Options{}, batch.LeftOut{}, result)), &decoded))
	assert.Equal(t, result.ID, decoded.ID)
}

func TestReviewKeepsMarkupInCode(t *testing.T) {
	for _, markup := range []string{"<img src=x>", "`<b>`", "```\n<b>", "![a](b)", "*a*", "_a_", "@team", "&lt;", "https://a", "www.a.b", "#1"} {
		out := render(t, "review", Options{}, batch.LeftOut{}, filledAndPlaced(markup))
		prose := regexp.MustCompile("(?ms)^```text\n.*?^ {0,3}```+ *$|`[^`\n]+`").ReplaceAllString(out, "")
		assert.NotRegexp(t, "[<`*_@&!]|https:|www|#1", prose, markup)
	}
}

func refusing(modules ...string) astgate.Result {
	var code strings.Builder
	for _, module := range modules {
		fmt.Fprintf(&code, "__import__(%q)\n", module)
	}
	return checkCore(code.String())
}

func TestAllowHintIsSafeToPaste(t *testing.T) {
	out := render(t, "text", Options{}, batch.LeftOut{}, refusing("*", "a;b", "$(c)", "@stdlib", strings.Repeat("x", 300), "é", "os"))
	assert.Contains(t, out, "allow them with: --allow 'os,é'\n")
	assert.NotRegexp(t, `--allow (\*|a;|\$|@|xx)`, out)

	var many []string
	for i := range 50 {
		many = append(many, fmt.Sprint("m", i))
	}
	assert.Regexp(t, `--allow (m\d+,){19}zz \(the commonest; there are 31 more\)`,
		render(t, "text", Options{}, batch.LeftOut{}, refusing(append(many, "zz")...), refusing("zz")))
}

func TestSARIFKeepsWithinGitHubsLimit(t *testing.T) {
	many := func(n int, severity astgate.Severity) astgate.Result {
		return astgate.Result{ID: "a.py", Findings: slices.Repeat([]astgate.Finding{{Rule: "loop-depth", Severity: severity, Line: 1}}, n)}
	}
	var log struct {
		Runs []struct {
			Results     []struct{ Level string }
			Invocations []struct{ ToolExecutionNotifications []struct{ Message sarifText } }
		}
	}
	warnings, errors := many(mostSARIFResults+1, astgate.SeverityWarning), many(2, astgate.SeverityError)
	warnings.Verdict, errors.Verdict = astgate.Valid, astgate.Invalid
	require.NoError(t, json.Unmarshal([]byte(render(t, "sarif", Options{}, batch.LeftOut{}, warnings, errors)), &log))
	run := log.Runs[0]
	require.Len(t, run.Results, mostSARIFResults)
	assert.Equal(t, []struct{ Level string }{{"error"}, {"error"}, {"warning"}}, run.Results[:3])
	assert.Contains(t, run.Invocations[0].ToolExecutionNotifications[0].Message.Text, "left out 3 warnings")
}

func TestSARIFHoldsOnlySoManyBytes(t *testing.T) {
	var results sarifResults
	results.bytes[0] = mostSARIFBytes - 1
	results.hold([]byte("1{\"warning\":1}\n0{\"error\":1}\n0{\"error\":2}\n"))
	kept, leftOut := results.appendKept(nil)
	assert.Equal(t, "\n{\"error\":1},\n{\"warning\":1}", string(kept))
	assert.Contains(t, leftOut, "no log this large, so this log left out 1 error.")
}
