package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/astgate/astgate"
	"github.com/astgate/astgate/internal/base/termtext"
	"github.com/astgate/astgate/internal/gate"
	"github.com/astgate/astgate/internal/input/batch"
	"github.com/astgate/astgate/internal/input/changed"
)

// changeFlags narrow a check to what has changed since a git revision.
type changeFlags struct {
	revision string
	onlyNew  bool

	// base and maxSize are set by narrow.
	base    *changed.Base
	maxSize int
}

func (f *changeFlags) add(cmd *cobra.Command) {
	addNonEmpty(cmd, &f.revision, "changed", "check only the files that differ from the git revision `REF`, ignored ones too")
	cmd.Flags().BoolVar(&f.onlyNew, "only-new", false, "with --changed, report only findings that the file did not have at REF")
}

// narrow makes the options choose the files that differ from the revision. With no PATH, it gives the working directory.
func (f *changeFlags) narrow(paths []string, options *batch.Options) (_ []string, err error) {
	switch {
	case f.revision == "" && f.onlyNew:
		return nil, errors.New("--only-new needs --changed REF, the git revision to compare with")
	case f.revision == "":
		return paths, nil
	case slices.Contains(paths, batch.StdinPath):
		return nil, errors.New("--changed compares files, so it cannot go with standard input")
	case len(paths) == 0:
		paths = []string{"."}
	}
	if f.base, err = changed.Since(f.revision, paths); err != nil {
		return nil, fmt.Errorf("--changed: %w", err)
	}
	options.Changed, options.Sparse, f.maxSize = f.base.Differs, f.base.Sparse(), options.MaxSize
	if f.onlyNew {
		f.base.Prepare(batch.New(paths, *options).Files(), f.maxSize)
		options.Brings = f.base.EarlierSize
	}
	return paths, nil
}

func (f *changeFlags) close() {
	if f.base != nil {
		f.base.Close()
	}
}

// judge gives a snippet's result and, under --only-new, the old findings that it leaves out.
// A batch's records have no path, and so no earlier version.
func (f *changeFlags) judge(g *gate.Gate, snippet batch.Snippet) (astgate.Result, []astgate.Finding) {
	if !f.onlyNew || snippet.Path == "" {
		return g.Judge(snippet), nil
	}
	earlier := snippet.Source
	var err error
	if earlier.Path, earlier.Text, err = f.base.Earlier(snippet.Path, f.maxSize); err != nil {
		fmt.Fprintln(os.Stderr, "astgate:", termtext.Escape(fmt.Sprintf("%s at %s cannot be read, so all its findings count as new: %v", snippet.ID, f.revision, err)))
	}
	return g.JudgeChange(snippet, earlier)
}
