package main

import (
	"cmp"
	"os"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/astgate/astgate"
	"github.com/astgate/astgate/internal/input/batch"
	"github.com/astgate/astgate/internal/policy/config"
	"github.com/astgate/astgate/internal/report"
)

type astFlags struct {
	policy *config.Flags
	input  *inputFlags
	format *choice
	tree   astgate.TreeOptions
	out    string
	jobs   *int
}

func newASTCommand() *cobra.Command {
	var flags astFlags
	cmd := &cobra.Command{
		Use:   "ast [PATH...]",
		Short: "Print the eight-node JSON tree of each snippet",
		Long: `Print the eight-node JSON tree of one snippet. With several, or --format jsonl,
print a line for each: {"id", "ast"} or {"id", "error"}.`,
		Example: `  astgate ast reply.md | astgate validate
  astgate ast --out trees/ samples.jsonl`,
		RunE: func(_ *cobra.Command, paths []string) error { return flags.run(paths) },
	}
	cmd.Flags().BoolVar(&flags.tree.Locations, "locations", false, `give each node its "loc"`)
	cmd.Flags().BoolVar(&flags.tree.Detail, "detail", false, "add the kinds, names and keywords that the eight types leave out")
	cmd.Flags().BoolVar(&flags.tree.Partial, "partial", false, `with an error, give the tree of what could be read as "partial_ast"`)
	addNonEmpty(cmd, &flags.out, "out", "write each tree to a file of its own in `DIR`")
	flags.format = addChoice(cmd, "format", "the output's `FORMAT`", "json", "jsonl")
	flags.input = addInputFlags(cmd)
	flags.policy = config.AddFlags(cmd.Flags(), "max-size", "exclude")
	flags.jobs = addJobsFlag(cmd)
	return cmd
}

func (f *astFlags) run(paths []string) error {
	settings, checker, err := loadPolicy(f.policy)
	if err != nil {
		return err
	}
	snippets, err := f.input.open(paths, settings)
	if err != nil {
		return err
	}
	options := report.TreeOptions{TreeOptions: f.tree, Lines: f.format.value == "jsonl"}
	if f.out != "" {
		cleanUpOn(os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		if options.Dir, err = batch.NewOutDir(f.out); err != nil {
			return err
		}
	}
	stdout, progress := stdoutWithProgress()
	out := report.NewTrees(stdout, checker, options)
	err = runBatch(snippets, progress, new(collector), batch.Job[report.TreeNote]{Workers: *f.jobs, Work: out.Render, Emit: out.Write, Flush: out.Flush})
	verdict, closeErr := out.Close()
	return exitFor(verdict, cmp.Or(err, closeErr))
}
