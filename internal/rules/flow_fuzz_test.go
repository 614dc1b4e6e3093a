package rules_test

import (
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/require"

	"github.com/astgate/astgate"
)

// FuzzFlow starts from the labelled cases, since random text seldom has a source and a sink.
func FuzzFlow(f *testing.F) {
	paths, err := filepath.Glob("../../testdata/cases/*.txtar")
	require.NoError(f, err)
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		require.NoError(f, err)
		for _, file := range archive.Files {
			f.Add(string(file.Data))
		}
	}
	checker := flowChecker(f)
	f.Fuzz(func(t *testing.T, source string) {
		if result := checker.Check(astgate.Source{Text: source, Input: "python"}); result.Error != nil {
			require.NotContains(t, result.Error.Message, "internal fault")
		}
	})
}
