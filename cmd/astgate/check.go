package main

import (
	"github.com/spf13/cobra"

	"github.com/astgate/astgate/internal/batch"
	"github.com/astgate/astgate/internal/config"
	"github.com/astgate/astgate/internal/report"
	"github.com/astgate/astgate/internal/waiver"
)

type checkFlags struct {
	policy  *config.Flags
	input   *inputFlags
	format  *choice
	waivers *string
	jobs    *int
}

func newCheckCommand() *cobra.Command {
	var flags checkFlags
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Give verdicts for files, folders, batches or standard input",
		Example: `  astgate check reply.md
  astgate check --allow numpy,pandas src/
  astgate check --format jsonl < samples.jsonl`,
		RunE: func(_ *cobra.Command, paths []string) error { return flags.run(paths) },
	}
	flags.format = addChoice(cmd, "format", "the output's `FORMAT`", report.Formats()...)
	flags.policy = config.AddFlags(cmd.Flags())
	flags.waivers = cmd.Flags().String("waivers", "", "accept the findings that a reviewer waived in `FILE`")
	flags.input = addInputFlags(cmd)
	flags.jobs = addJobsFlag(cmd)
	return cmd
}

func (f *checkFlags) run(paths []string) error {
	settings, checker, err := loadPolicy(f.policy)
	if err != nil {
		return err
	}
	var waivers *waiver.Set
	if *f.waivers != "" {
		if waivers, err = waiver.Load(*f.waivers); err != nil {
			return err
		}
	}
	snippets, err := f.input.open(paths, settings)
	if err != nil {
		return err
	}
	stdout, progress := stdoutWithProgress()
	out, err := report.New(stdout, f.format.value, report.Options{Policy: settings.Policy, Colour: useColour()})
	if err != nil {
		return err
	}
	err = runBatch(snippets, progress, batch.Job[report.Tally]{
		Workers: *f.jobs,
		Work: func(dst []byte, snippet batch.Snippet) ([]byte, report.Tally) {
			result := snippet.Check(checker)
			waivers.Apply(snippet.Path, &result, settings.Policy.Strict)
			return out.Render(dst, snippet.Source, &result)
		},
		Emit:  out.Write,
		Flush: out.Flush,
	})
	if err != nil {
		return err
	}
	return exitFor(out.Close(snippets.LeftOut()))
}
