package batch

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/astgate/astgate/internal/policy/limit"
)

func numbered(count int) *Batch {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "{\"id\": %d, \"code\": \"pass\"}\n", i)
	}
	return piped(strings.NewReader(text.String()), Options{})
}

func echoID(dst []byte, snippet Snippet) ([]byte, string) {
	runtime.Gosched()
	return append(dst, snippet.ID...), snippet.ID
}

func TestOutputIsInOrder(t *testing.T) {
	for _, workers := range []int{1, 2, 16} {
		next := 0
		require.NoError(t, Run(numbered(3000), Job[string]{Workers: workers, Work: echoID, Emit: func(output []byte, id string) error {
			if want := strconv.Itoa(next); string(output) != want || id != want {
				return fmt.Errorf("got %s in place of %s", output, want)
			}
			next++
			return nil
		}}))
		assert.Equal(t, 3000, next)
	}
}

func TestOutputBehindASlowSnippetIsBounded(t *testing.T) {
	const workers, size = 4, 1 << 20
	var started atomic.Int32
	startedBeforeFirst := int32(0)
	require.NoError(t, Run(numbered(100), Job[string]{
		Workers: workers,
		Work: func(_ []byte, snippet Snippet) ([]byte, string) {
			if started.Add(1); snippet.ID == "0" {
				for i := 0; i < 100_000 && started.Load() < 100; i++ {
					runtime.Gosched()
				}
				startedBeforeFirst = started.Load()
			}
			return make([]byte, size), ""
		},
		Emit: func([]byte, string) error { return nil },
	}))
	assert.LessOrEqual(t, int(startedBeforeFirst), mostBytesWaiting/size+workers)
}

func TestFailedWriteEndsTheRunWhileInputIsOpen(t *testing.T) {
	r, w := io.Pipe()
	defer w.Close()
	go io.WriteString(w, recordA+"\n") //nolint:errcheck // a failure shows in Run
	full := errors.New("disk full")
	err := Run(piped(r, Options{}), Job[string]{Workers: 4, Work: echoID, Emit: func([]byte, string) error { return full }})
	require.ErrorIs(t, err, full)
}

// A wrong wait for more input shows as a deadlock.
func TestEachLineIsAnsweredBeforeTheNextIsSent(t *testing.T) {
	r, w := io.Pipe()
	flushed, ended := make(chan string), make(chan error)
	go func() {
		var pending string
		ended <- Run(piped(r, Options{Input: InputJSONL}), Job[string]{
			Workers: 4,
			Work:    echoID,
			Emit:    func(_ []byte, id string) error { pending += id; return nil },
			Flush:   func() error { flushed <- pending; pending = ""; return nil },
		})
	}()
	for _, exchange := range [][2]string{{"{ \n", "-:1"}, {recordA + "\r\n", "a"}, {"[\n", "-:3"}, {recordB + "\n", "-:4"}} {
		_, err := io.WriteString(w, exchange[0])
		require.NoError(t, err)
		assert.Equal(t, exchange[1], <-flushed)
	}
	require.NoError(t, w.Close())
	require.NoError(t, <-ended)
}

func TestEachIDGetsItsOwnFileInsideTheFolder(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "out")
	out, err := NewOutDir(dir)
	require.NoError(t, err)
	long := strings.Repeat("x", 500)
	ids := []string{"a", "a", "A", "a~2", "a/b", "a_b", `a\b`, "../up", "/etc/x", "..", "", "nul", "é", "è", "1" + long, "2" + long, "a\x00"}
	seen := map[string]bool{}
	for _, id := range ids {
		path := out.Claim(id)
		require.NoError(t, out.Write(path, []byte(id)))
		assert.Equal(t, dir, filepath.Dir(path))
		seen[strings.ToLower(path)] = true
	}
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Len(t, entries, len(ids))
	assert.Len(t, seen, len(ids))
	assert.FileExists(t, filepath.Join(dir, "a.json"))
	assert.FileExists(t, filepath.Join(dir, "a~2.json"))
}

func TestWorkIsAdmittedByItsCost(t *testing.T) {
	const size = 4 << 20
	dir := t.TempDir()
	for i := range 6 {
		require.NoError(t, os.WriteFile(filepath.Join(dir, strconv.Itoa(i)+".py"), make([]byte, size), 0o666))
	}
	records := strings.Repeat(`{"code": "`+strings.Repeat("x", size)+"\"}\n", 6)
	b := New([]string{dir, StdinPath}, Options{Input: "python", Stdin: strings.NewReader(records), StdinName: "x.jsonl"})
	emitted := runOverlapping(t, b, 1000, func(snippet Snippet, atWork int64) {
		assert.Len(t, snippet.Text, size)
		assert.LessOrEqual(t, atWork*limit.Cost(size), int64(limit.WorkingMemory))
	})
	assert.EqualValues(t, 12, emitted)
}

// runOverlapping lingers over each snippet, tells check how many are at work, and counts the outputs.
func runOverlapping(t *testing.T, b *Batch, workers int, check func(snippet Snippet, atWork int64)) int64 {
	t.Helper()
	var atWork, done atomic.Int64
	require.NoError(t, Run(b, Job[string]{
		Workers: workers,
		Work: func(_ []byte, snippet Snippet) ([]byte, string) {
			check(snippet, atWork.Add(1))
			for range 1000 {
				runtime.Gosched()
			}
			atWork.Add(-1)
			return nil, ""
		},
		Emit: func([]byte, string) error { done.Add(1); return nil },
	}))
	return done.Load()
}

func folderOf(t *testing.T, count int) string {
	t.Helper()
	dir := t.TempDir()
	for i := range count {
		require.NoError(t, os.WriteFile(filepath.Join(dir, fmt.Sprintf("%04d.py", i)), []byte(strconv.Itoa(i)), 0o666))
	}
	return dir
}

// A worker that waits for output to drain, while that waits for a file in its own hand, shows as a deadlock.
func TestFilesTakenByTheHandfulComeOutInOrderWhateverTheirOutput(t *testing.T) {
	const count = 300
	dir := folderOf(t, count)
	for _, outputSize := range []int{1, mostBytesWaiting} {
		var texts []string
		require.NoError(t, Run(New([]string{dir, StdinPath, dir}, Options{Input: "python", Stdin: strings.NewReader("piped")}), Job[string]{
			Workers: 4,
			Work: func(_ []byte, snippet Snippet) ([]byte, string) {
				runtime.Gosched()
				return make([]byte, 0, outputSize), snippet.Text
			},
			Emit: func(_ []byte, text string) error { texts = append(texts, text); return nil },
		}))
		require.Greater(t, len(texts), count)
		for i, text := range texts[:count] {
			require.Equal(t, strconv.Itoa(i), text)
		}
		assert.Equal(t, "piped", texts[count])
	}
}

func TestAHandfulGrowsOnlyWhileItsFilesAreSmall(t *testing.T) {
	assert.Equal(t, 1, nextHandful(0, 0))
	assert.Equal(t, 2, nextHandful(1, 100))
	assert.Equal(t, mostInHand, nextHandful(mostInHand, 100))
	assert.Equal(t, 4, nextHandful(8, 2*bytesInHand))
	assert.Equal(t, 1, nextHandful(8, 100*bytesInHand))
}

func TestWhatAFileBringsCountsInAdmittingIt(t *testing.T) {
	b := New([]string{folderOf(t, 40)}, Options{Brings: func(string) int { return limit.DefaultSize }})
	emitted := runOverlapping(t, b, 8, func(_ Snippet, atWork int64) { assert.EqualValues(t, 1, atWork) })
	assert.EqualValues(t, 40, emitted)
}
