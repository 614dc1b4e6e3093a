package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/astgate/astgate/internal/rules"
)

func TestScoring(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "astgate.exe")
	output, err := exec.Command("go", "build", "-o", binary, "../../../cmd/astgate").CombinedOutput()
	require.NoError(t, err, "%s", output)

	t.Run("the project's cases are all right and cover every rule", func(t *testing.T) {
		s := scorer{binary: binary}
		require.NoError(t, s.scoreAll([]string{"../../../testdata/cases"}))
		assert.Empty(t, strings.Join(s.faults, "\n"))
		for _, rule := range rules.All() {
			assert.Positive(t, s.tally(rule.ID).found, rule.ID)
		}
	})

	t.Run("a manifest counts misses and false alarms", func(t *testing.T) {
		folder := t.TempDir()
		for name, text := range map[string]string{
			"calls.py": "eval(a)\neval(b)\n", "quiet.py": "x = 1\n", "bad.tsv": "perhaps\tcalls.py\n",
			"labels.tsv": "label\tpath\r\nvulnerable\tcalls.py\r\n1\tquiet.py\r\nclean\tcalls.py\r\nyes\tquiet.py\r\n",
		} {
			require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
		}
		s := scorer{binary: binary, rule: "forbidden-call"}
		require.NoError(t, s.scoreAll([]string{filepath.Join(folder, "labels.tsv")}))
		var table strings.Builder
		s.print(&table)
		assert.Regexp(t, `forbidden-call +1 +1 +2 +0\.50 +0\.33 +0\.40\n4 cases`, table.String())
		assert.ErrorContains(t, s.scoreAll([]string{filepath.Join(folder, "bad.tsv")}), "line 1")
	})
}
