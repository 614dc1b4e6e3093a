package frontend_test

import (
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/astgate/astgate/frontend"
)

func benchmarkParse(b *testing.B, sources ...string) {
	size := 0
	for _, source := range sources {
		size += len(source)
	}
	b.SetBytes(int64(size))
	b.ReportAllocs()
	for b.Loop() {
		for _, source := range sources {
			file, _ := frontend.Parse(source)
			frontend.Release(file)
		}
	}
}

// BenchmarkLibrary parses the Python files under the folder that PYTHON_LIBRARY names.
func BenchmarkLibrary(b *testing.B) {
	root := os.Getenv("PYTHON_LIBRARY")
	if root == "" {
		b.Skip("set PYTHON_LIBRARY to a folder of Python files")
	}
	var sources []string
	folder := os.DirFS(root)
	require.NoError(b, fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.HasSuffix(path, ".py") {
			return err
		}
		source, err := fs.ReadFile(folder, path)
		sources = append(sources, string(source))
		return err
	}))
	benchmarkParse(b, sources...)
}

func BenchmarkOneLine(b *testing.B) { benchmarkParse(b, "print(total + 1)\n") }

func BenchmarkValidOnProse(b *testing.B) {
	for b.Loop() {
		_, err := frontend.ParseStrict("Here is the code that you asked for.")
		require.Error(b, err)
	}
}

// BenchmarkGrowth shows linear work: each shape keeps its MB/s at ten times the size.
func BenchmarkGrowth(b *testing.B) {
	for _, shape := range []struct{ name, head, repeated, tail string }{
		{"statements", "", "x = f(a, 1)\n", ""},
		{"adjacent strings", "x = (", "'a\\n' f'{b=}'\n", ")"},
		{"branches", "if a: b\n", "elif a: b\n", ""},
		{"errors", "", "x = = 1\n", ""},
		{"errors on one line", "", "x = = 1; ", ""},
		{"unclosed brackets", "", "f(a,\n", ""},
		{"unclosed with", "", "with (a,\n", ""},
		{"unclosed match", "", "match (a,\n", ""},
		{"unclosed fields", "", "f'{a\n", ""},
		{"one long unclosed list", strings.Repeat("[\n", 150), "1,\n", ""},
		{"lost decorators", "", "@a\n", "def ("},
		{"continued lines", "", "a, \\\n", "?"},
	} {
		for _, count := range []int{4_000, 40_000} {
			b.Run(fmt.Sprintf("%s/%d", shape.name, count), func(b *testing.B) {
				benchmarkParse(b, shape.head+strings.Repeat(shape.repeated, count)+shape.tail)
			})
		}
	}
}
