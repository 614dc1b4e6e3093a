package catalog

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/astgate/astgate/internal/base/dotted"
)

func TestPatterns(t *testing.T) {
	for pattern, paths := range map[string][2]string{
		"os.exec*":      {"os.exec os.execvp", "os.exec.x os.exec() xos.exec"},
		"a.**.open":     {"a.open a.b.open a.b.c.open", "a.b().open a.reopen"},
		"a.~.get":       {"a.get a.b().c.get", "b.a.get a.get()"},
		"~.submit":      {"submit ?.submit a.B().submit", "resubmit"},
		"~HTMLResponse": {"HTMLResponse a.MyHTMLResponse", "HTMLResponse()"},
	} {
		for path := range strings.FieldsSeq(paths[0]) {
			assert.True(t, Matches(pattern, path), "%s %s", pattern, path)
		}
		for path := range strings.FieldsSeq(paths[1]) {
			assert.False(t, Matches(pattern, path), "%s %s", pattern, path)
		}
	}
	var patterns []string
	expand(make([]byte, 0, 64), "a.{b,c{,d}}.{e,}", func(pattern []byte) { patterns = append(patterns, string(pattern)) })
	assert.Equal(t, []string{"a.b.e", "a.b.", "a.c.e", "a.c.", "a.cd.e", "a.cd."}, patterns)
}

func TestARowIsParsedOrRefusedWithItsLine(t *testing.T) {
	r := newRow("a.B().f(x|y, *rest) read/url=y\n    risk:r=self if x.0!='a b'|<0o10 z=maybe says \"No {x}\" # why\n", 7).parsed()
	assert.Equal(t, "a.B().f", r.head)
	require.Len(t, r.facts, 2)
	assert.Equal(t, []Parameter{{Keywords: []string{"x", "y"}}}, r.facts[0].Parameters)
	assert.Equal(t, "url", r.facts[0].Variant)
	risk := r.facts[1]
	assert.Equal(t, []any{Risk, "r", "No {x}", 8, true}, []any{risk.Kind, risk.Detail, risk.Message, risk.Line, risk.Parameters[0].Receiver})
	assert.Equal(t, []Condition{
		{Parameter{Keywords: []string{"x", "y"}, Item: "0"}, []Test{{Is: MayBeText, Pattern: "a b"}, {Is: IsBelow, Number: 8}}, true},
		{Parameter{Position: -1, Keywords: []string{"z"}}, []Test{{Is: MayBeTrue}}, false},
	}, risk.When)

	for text, want := range map[string]string{
		"a.f reed":              "line 3: reed is no kind of fact",
		"a.f\n    read if x=no": `line 4: "no" in x=no is no test`,
		"a.f read fix this":     "line 3: this must be in double quotes",
		"a.f(x)":                "line 3: a.f has no facts",
	} {
		faulty := newRow(text, 3)
		faulty.parse()
		assert.EqualError(t, faulty.err, want)
	}
}

func TestOtherSpellingsAndResultsLeadToOneEntry(t *testing.T) {
	assert.Equal(t, "requests.Session().get", Lookup("requests.session().get").Path)
	assert.True(t, Lookup("pathlib.PosixPath().resolve().parent.rmdir").Facts.Has(Effect, "delete"))
	assert.Empty(t, Lookup("os.path.isabs").Facts)
	assert.True(t, Lookup("a."+strings.Repeat("b", 1000)+".unlink").Facts.Has(Effect, "delete"))
}

func TestEveryFileIsWellFormed(t *testing.T) {
	owners := map[string]string{}
	for _, library := range Libraries() {
		rows, err := library.Rows()
		require.NoError(t, err)
		data, _ := files.ReadFile("data/" + library.File)
		header, _, _ := strings.Cut(string(data), "\n\n")
		assert.True(t, library == Anywhere() || len(header) < longestHeader && len(library.imports) > 0, "%s: the header", library.File)
		for _, name := range library.imports {
			assert.Empty(t, owners[name], "%s is in %s too", name, library.File)
			owners[name] = library.File
		}
		for _, row := range rows {
			assert.NotContains(t, row.Pattern, "{", library.File)
			assert.False(t, row.Facts[0].Named && strings.ContainsAny(dotted.Last(row.Pattern), "*~"), "%s: a named row spells its last name", row.Pattern)
			if fact := row.Facts.First(Calls, ""); fact != nil {
				assert.NotEmpty(t, fact.Parameters, row.Pattern)
			}
		}
	}
}
