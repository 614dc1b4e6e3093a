// Package batch turns PATH arguments into snippets (files, folders, pipes, JSON records and CSV rows), and
// works through them on all cores, in order and in bounded memory.
package batch

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/astgate/astgate"
	"github.com/astgate/astgate/internal/input/record"
	"github.com/astgate/astgate/internal/policy/config"
)

// StdinPath is the path, and the id, of standard input.
const StdinPath = "-"

// InputJSONL and InputCSV read every file as records, each of them as [astgate.InputAuto].
const (
	InputJSONL astgate.Input = "jsonl"
	InputCSV   astgate.Input = "csv"
)

// HoldsRecords reports whether an input is a form of batch, rather than of one snippet.
func HoldsRecords(input astgate.Input) bool { return input == InputJSONL || input == InputCSV }

// Options say how to read.
type Options struct {
	Input  astgate.Input
	Fields record.Fields
	// Exclude applies to what a folder holds, never to a path that is named.
	Exclude []config.Exclusion
	// MaxSize is the largest snippet, in bytes; 0 means [astgate.DefaultMaxSize].
	MaxSize int
	Stdin   io.Reader
	// StdinName is the path that standard input is taken to have.
	StdinName string
	// Changed, if set, chooses the files, whatever git ignores. There may then be none.
	Changed func(path string) bool
	// Brings, if set, gives the size of the other text that the work on a file reads, which counts in admitting it.
	Brings func(path string) int
	// Sparse adds files that are not on disk.
	Sparse Sparse
}

// LeftOut counts what the walks of folders passed over. A whole folder counts as one.
type LeftOut struct {
	Ignored       int `json:"ignored"`
	Excluded      int `json:"excluded"`
	LinkedFolders int `json:"linked_folders"`
	// Unchanged counts the files, named ones too, that [Options.Changed] did not choose.
	Unchanged int `json:"unchanged,omitempty"`
	// OldFindings is for the caller to fill: it counts findings that files had before they changed.
	OldFindings int `json:"old_findings,omitempty"`
}

// Snippet is a source, or the reason why there is none under its ID.
type Snippet struct {
	astgate.Source
	Err error
	// Alone says that the snippet is the whole of the only PATH, not one of a folder or a batch.
	Alone bool
	// BatchPath and BatchLine say where a record starts. BatchLine is 0 for any other snippet.
	BatchPath string
	BatchLine int
}

// Check judges the snippet. One that could not be read gets the verdict error.
func (s Snippet) Check(checker *astgate.Checker) astgate.Result {
	if s.Err == nil {
		return checker.Check(s.Source)
	}
	return astgate.Result{ID: s.ID, Verdict: astgate.Unreadable, Findings: []astgate.Finding{}, Error: &astgate.Error{Message: s.Err.Error()}}
}

// Batch is the snippets of some paths. It can be gone through once.
type Batch struct {
	paths   []string
	options Options
	leftOut LeftOut
	// listed, if set, gets each file in place of its being read.
	listed *[]string
}

// New opens nothing yet. Unless [Options.Changed] is set, every path will give at least one snippet,
// if only to say that it has none.
func New(paths []string, options Options) *Batch {
	if options.MaxSize == 0 {
		options.MaxSize = astgate.DefaultMaxSize
	}
	if options.Input == "" {
		options.Input = astgate.InputAuto
	}
	return &Batch{paths: paths, options: options}
}

// LeftOut is complete once all snippets have been taken.
func (b *Batch) LeftOut() LeftOut { return b.leftOut }

// Snippets reads the snippets one after another. [Run] does so in parallel.
func (b *Batch) Snippets() iter.Seq[Snippet] {
	return func(yield func(Snippet) bool) {
		b.items(func(it item) bool { return yield(b.load(it)) })
	}
}

// item is a snippet whose costly part, reading the file or decoding the record, is left to a worker.
type item struct {
	Snippet
	unread bool
	// record is set for a record, which is named by its line if it has no id.
	record *frame
	// live says that the next item may be long in coming.
	live bool
}

func failed(id string, err error) item {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = fmt.Errorf("cannot be read: %w", pathErr.Err)
	}
	return item{Snippet: Snippet{Source: astgate.Source{ID: id}, Err: err}}
}

func (b *Batch) file(id, path string) item {
	source := astgate.Source{ID: id, Path: path, Raw: true, Input: b.options.Input}
	if HoldsRecords(source.Input) {
		source.Input = astgate.InputAuto
	}
	return item{Snippet: Snippet{Source: source}}
}

func (b *Batch) load(it item) Snippet {
	switch {
	case it.record != nil:
		return b.decode(it)
	case it.unread:
		text, err := readRegular(it.Path, b.options.MaxSize)
		if err == nil {
			err = packedFormat(text)
		}
		if err != nil {
			return Snippet{Source: it.Source, Alone: it.Alone, Err: failed(it.ID, err).Err}
		}
		it.Text = text
	}
	return it.Snippet
}

// weigh gives the size of an item's text, before much of it is in memory. It reads a small file, which spares a system call.
func (b *Batch) weigh(it *item) int {
	const small = 256 << 10
	if it.record != nil {
		return len(it.record.data)
	}
	if !it.unread {
		return len(it.Text)
	}
	if text, err := readRegular(it.Path, min(small, b.options.MaxSize)); err == nil && packedFormat(text) == nil {
		it.Text, it.unread = text, false
		return len(text)
	}
	if info, err := os.Stat(it.Path); err == nil && info.Size() <= int64(b.options.MaxSize) {
		return int(info.Size())
	}
	return 0
}

func (b *Batch) items(yield func(item) bool) {
	for _, path := range b.paths {
		offDisk := b.options.Sparse.under(path)
		if (len(offDisk) == 0 || exists(path)) && !b.named(path, yield) || len(offDisk) > 0 && !b.offDisk(path, offDisk, yield) {
			return
		}
	}
}

func (b *Batch) named(path string, yield func(item) bool) bool {
	whole := func(it item) bool {
		it.Alone = len(b.paths) == 1 && it.record == nil
		return yield(it)
	}
	if path == StdinPath {
		it := b.file(path, b.options.StdinName)
		it.Pasted = true
		return b.stream(it, b.options.Stdin, whole)
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return whole(failed(path, err))
	case info.IsDir():
		return b.folder(path, yield)
	case b.skip(path):
		return true
	case info.Mode().IsRegular() && b.expectation(path) == noRecords:
		it := b.file(path, path)
		it.unread = true
		return whole(it)
	}
	file, err := os.Open(path)
	if err != nil {
		return whole(failed(path, err))
	}
	defer file.Close()
	return b.stream(b.file(path, path), file, whole)
}

// skip says whether a file that belongs to the batch is left unread.
func (b *Batch) skip(path string) bool {
	switch {
	case b.options.Changed != nil && !b.options.Changed(path):
		b.leftOut.Unchanged++
	case b.listed != nil:
		*b.listed = append(*b.listed, path)
	default:
		return false
	}
	return true
}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }
