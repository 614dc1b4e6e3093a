package frontend_test

import (
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-python/gpython/ast"
	"github.com/stretchr/testify/require"

	"github.com/astgate/astgate/frontend"
	"github.com/astgate/astgate/frontend/pyast"
)

func everything(t testing.TB) string {
	source, err := os.ReadFile("testdata/everything.py")
	require.NoError(t, err)
	return string(source)
}

// parse is frontend.Parse, held to what it promises of any input.
func parse(t testing.TB, source string) (*pyast.File, *frontend.Error) {
	t.Helper()
	file, err := frontend.Parse(source)
	t.Cleanup(func() { frontend.Release(file) })
	strict, strictErr := frontend.ParseStrict(source)
	require.Equal(t, err, strictErr)
	require.Equal(t, err == nil, strict != nil)
	checkRecords(t, file)
	checkNumbered(t, file, err)
	if err == nil {
		checkComments(t, file)
		return file, nil
	}
	var failure *frontend.Error
	require.ErrorAs(t, err, &failure)
	require.NotEmpty(t, failure.Message)
	require.LessOrEqual(t, failure.Offset, len(source))
	return file, failure
}

func checkComments(t testing.TB, file *pyast.File) {
	t.Helper()
	var comments []pyast.Span
	for token := range frontend.Tokens(file.Source) {
		if token.Kind == frontend.TokenComment {
			comments = append(comments, pyast.Span{Start: int32(token.Start), End: int32(token.End)})
		}
	}
	require.True(t, slices.Equal(comments, file.Comments), "%v, not %v, in %q", file.Comments, comments, file.Source)
}

// checkNumbered wants a numbered file to differ from a plain one in its columns alone.
func checkNumbered(t testing.TB, plain *pyast.File, plainErr error) {
	t.Helper()
	numbered, err := (&frontend.Quota{Tokens: math.MaxInt, Nodes: math.MaxInt}).Parse(plain.Source)
	defer frontend.Release(numbered)
	require.Equal(t, plainErr, err)
	require.True(t, numbered.Numbered && !plain.Numbered)
	require.Equal(t, plain.Len(), numbered.Len())
	for id := range plain.Len() {
		node, wanted := numbered.Node(id), plain.Node(id)
		if numbered.ID(node) != id || numbered.Span(node) != plain.Span(wanted) || node.GetLineno() != wanted.GetLineno() {
			t.Fatalf("%T is not numbered %d in %q", node, id, plain.Source)
		}
	}
	require.Equal(t, []int{-1, -1}, []int{numbered.ID(nil), numbered.ID(new(ast.Call))})
	checkRecords(t, numbered)
}

// checkRecords wants one record for each node and no other, at the node's position and within its parent.
func checkRecords(t testing.TB, file *pyast.File) {
	t.Helper()
	starts, seen, count := lineStarts(file.Source), make([]bool, file.Len()), 0
	for stack := []ast.Ast{file.Module}; len(stack) > 0; count++ {
		node := stack[len(stack)-1]
		id, span := file.ID(node), file.Span(node)
		if id < 0 || seen[id] {
			t.Fatalf("%T has no record of its own in %q", node, file.Source)
		}
		seen[id] = true
		isPlaced := file.Numbered || starts[node.GetLineno()-1]+node.GetColOffset() == int(span.Start)
		if span.Start > span.End || int(span.End) > len(file.Source) || !isPlaced {
			t.Fatalf("%T at %d:%d has the span %v in %q", node, node.GetLineno(), node.GetColOffset(), span, file.Source)
		}
		height := len(stack) - 1
		stack = file.AppendChildren(stack[:height], node)
		for _, child := range stack[height+decorators(node):] {
			if inner := file.Span(child); inner.Start < span.Start || inner.End > span.End {
				t.Fatalf("%T %v is outside its parent %T %v in %q", child, inner, node, span, file.Source)
			}
		}
	}
	require.Equal(t, count, file.Len(), "records without a node in %q", file.Source)
}

func lineStarts(source string) []int {
	starts := []int{0}
	for i := range len(source) {
		if source[i] == '\n' || source[i] == '\r' && !strings.HasPrefix(source[i+1:], "\n") {
			starts = append(starts, i+1)
		}
	}
	return starts
}

// decorators counts the first children of a node that lie before its span.
func decorators(node ast.Ast) int {
	switch n := node.(type) {
	case *ast.FunctionDef:
		return len(n.DecoratorList)
	case *ast.ClassDef:
		return len(n.DecoratorList)
	}
	return 0
}

func checkTokens(t testing.TB, source string, valid bool) {
	done := 0
	checkGap := func(end int) {
		if end < done || strings.Trim(source[done:end], " \t\f\r\n\\") != "" {
			t.Fatalf("the tokens skip from %d to %d in %q", done, end, source)
		}
	}
	for token := range frontend.Tokens(source) {
		checkGap(token.Start)
		if token.End <= token.Start || valid && token.Kind == frontend.TokenInvalid {
			t.Fatalf("bad token %v in %q", token, source)
		}
		done = token.End
	}
	checkGap(len(source))
}

// Splicing pieces of real code reaches the corners of recovery sooner than changing bytes does.
func TestSplicedCode(t *testing.T) {
	whole, random := everything(t), rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var source string
		for range 1 + random.IntN(5) {
			start := random.IntN(len(whole))
			if random.IntN(2) == 0 {
				start = strings.LastIndexByte(whole[:start], '\n') + 1
			}
			source += whole[start:min(start+random.IntN(150), len(whole))]
		}
		_, err := parse(t, source)
		checkTokens(t, source, err == nil)
	}
}

func FuzzParse(f *testing.F) {
	for part := range strings.SplitSeq(everything(f), "\n\n") {
		f.Add(part)
		f.Add(strings.ReplaceAll(part, "\n", "\r\n"))
	}
	f.Add("# coding: latin-1\nname = '\xe9'\r")
	f.Add("def f(:\n  g(1,\n@d\nclass C: x = = 1; y\nelse: f'{a")
	f.Fuzz(func(t *testing.T, source string) {
		_, err := parse(t, source)
		checkTokens(t, source, err == nil)
		if text, err := frontend.Decode(source); err == nil {
			require.Equal(t, strings.ToValidUTF8(text, ""), text)
		}
	})
}
