package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"

	"github.com/spf13/cobra"

	"github.com/astgate/astgate"
	"github.com/astgate/astgate/internal/input/batch"
	"github.com/astgate/astgate/internal/input/record"
	"github.com/astgate/astgate/internal/policy/config"
	"github.com/astgate/astgate/internal/report"
)

// loadPolicy reads the policy file and the flags of [config.AddFlags], and makes their checker.
func loadPolicy(flags *config.Flags) (*config.Config, *astgate.Checker, error) {
	settings, err := flags.Load()
	if err != nil {
		return nil, nil, err
	}
	checker, err := settings.Checker()
	return settings, checker, err
}

// inputFlags are the flags of every command that takes PATH arguments.
type inputFlags struct {
	input     *choice
	fields    record.Fields
	stdinName string
	// changes are set only on the command that has those flags.
	changes changeFlags
}

func addInputFlags(cmd *cobra.Command) *inputFlags {
	flags := &inputFlags{input: addChoice(cmd, "input", "read as this `FORM`", "auto", "python", "markdown", "notebook", "jsonl", "csv")}
	cmd.Flags().StringVar(&flags.fields.Text, "field", "", "the `KEY` or column of a record's code, or a path such as choices[0].text")
	cmd.Flags().StringVar(&flags.fields.ID, "id-field", "", "the `KEY` or column of a record's id")
	addNonEmpty(cmd, &flags.stdinName, "stdin-filename", "the `PATH` that standard input is meant for, which places it in a layer")
	return flags
}

// open gives the snippets of the PATH arguments or, with none, of piped input.
func (f *inputFlags) open(paths []string, settings *config.Config) (*batch.Batch, error) {
	options := f.options(settings)
	paths, err := f.changes.narrow(paths, &options)
	if err != nil {
		return nil, err
	}
	if len(paths) == 0 {
		if isTerminal(os.Stdin) {
			return nil, errors.New("nothing to read: name a file or a folder, or pipe text in")
		}
		paths = []string{batch.StdinPath}
	}
	if first := slices.Index(paths, batch.StdinPath); first >= 0 && slices.Contains(paths[first+1:], batch.StdinPath) {
		return nil, errors.New("standard input can be read only once")
	}
	return batch.New(paths, options), nil
}

func (f *inputFlags) options(settings *config.Config) batch.Options {
	return batch.Options{
		Input:     astgate.Input(f.input.value),
		Fields:    f.fields,
		Exclude:   settings.Exclude,
		MaxSize:   settings.MaxSize(),
		Stdin:     os.Stdin,
		StdinName: f.stdinName,
	}
}

func addJobsFlag(cmd *cobra.Command) *int {
	return cmd.Flags().IntP("jobs", "j", 0, "work on `N` snippets at once (default: all cores)")
}

func workersFor(jobs int) (int, error) {
	if jobs < 0 {
		return 0, fmt.Errorf("--jobs: must be 1 or more, not %d", jobs)
	}
	return cmp.Or(jobs, runtime.GOMAXPROCS(0)), nil
}

// runBatch does a job with the workers that --jobs asks for, and shows its progress.
func runBatch[T any](snippets *batch.Batch, progress *report.Progress, garbage *collector, job batch.Job[T]) (err error) {
	if job.Workers, err = workersFor(job.Workers); err != nil {
		return err
	}
	work := job.Work
	job.Work = func(dst []byte, snippet batch.Snippet) ([]byte, T) {
		garbage.before(len(snippet.Text))
		return work(dst, snippet)
	}
	emit, watched := job.Emit, isTerminal(os.Stdout)
	job.Emit = func(output []byte, note T) error {
		err := emit(output, note)
		if err == nil && watched {
			err = job.Flush()
		}
		progress.Step()
		return err
	}
	defer progress.Clear()
	return batch.Run(snippets, job)
}
