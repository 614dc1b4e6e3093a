//go:build unix

// Command bench measures astgate beside Ruff in one run. docs/performance.md gives the method.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"text/tabwriter"
)

type options struct {
	astgate, ruff, library, snippets string
	runs                             int
	// scratch holds the generated inputs.
	scratch string
}

func main() {
	var o options
	flag.StringVar(&o.astgate, "astgate", "bin/astgate", "the `binary` to measure")
	flag.StringVar(&o.ruff, "ruff", "ruff", "the peer's `binary`")
	flag.StringVar(&o.library, "library", "", "a CPython library `folder`")
	flag.StringVar(&o.snippets, "snippets", "", "a JSONL `file` of programs under \"code\"; optional")
	flag.IntVar(&o.runs, "runs", 15, "runs of each command, of which the median counts")
	flag.Parse()
	if err := run(o); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(o options) (err error) {
	if o.library == "" {
		return errors.New("name a CPython library with -library")
	}
	if o.scratch, err = os.MkdirTemp("", "bench"); err != nil {
		return err
	}
	defer os.RemoveAll(o.scratch)
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, section := range []func(options, *tabwriter.Writer) error{library, snippets, oneFile, batchMemory} {
		if err := errors.Join(section(o, table), table.Flush()); err != nil {
			return err
		}
		fmt.Println()
	}
	return nil
}
