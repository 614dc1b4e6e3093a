package astgate_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/astgate/astgate"
	"github.com/astgate/astgate/validator"
)

// BenchmarkFolder checks the .py files of $ASTGATE_BENCH_FOLDER from memory, for profiling.
func BenchmarkFolder(b *testing.B) {
	paths, err := filepath.Glob(filepath.Join(os.Getenv("ASTGATE_BENCH_FOLDER"), "*.py"))
	require.NoError(b, err)
	if len(paths) == 0 {
		b.Skip("set ASTGATE_BENCH_FOLDER to a folder of .py files")
	}
	var sources []astgate.Source
	size := 0
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(b, err)
		sources, size = append(sources, astgate.Source{Path: path, Text: string(text), Raw: true}), size+len(text)
	}
	run := func(name string, work func(astgate.Source)) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(size))
			b.ReportAllocs()
			for b.Loop() {
				for _, source := range sources {
					work(source)
				}
			}
		})
	}
	every, core := newChecker(b, astgate.Policy{}), newChecker(b, astgate.Policy{Select: []string{"core"}})
	run("every", func(source astgate.Source) { every.Check(source) })
	run("core", func(source astgate.Source) { core.Check(source) })
	run("ast", func(source astgate.Source) { _ = core.Lower(source, false, func(*validator.Node) {}) })
}
