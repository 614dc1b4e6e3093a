package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/astgate/astgate/internal/gate"
	"github.com/astgate/astgate/internal/gate/audit"
	"github.com/astgate/astgate/internal/input/batch"
	"github.com/astgate/astgate/internal/report"
	"github.com/astgate/astgate/internal/rules"
)

type checkFlags struct {
	pathGateFlags
	format *choice
	jobs   *int
}

func newCheckCommand() *cobra.Command {
	var flags checkFlags
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Give verdicts for files, folders, batches or standard input",
		Example: `  astgate check reply.md
  astgate check --allow numpy,pandas src/
  astgate check --format jsonl < samples.jsonl
  astgate check --changed origin/main --only-new --format github`,
		RunE: func(_ *cobra.Command, paths []string) error { return flags.run(paths) },
	}
	flags.format = addChoice(cmd, "format", "the output's `FORMAT`", report.Formats()...)
	flags.add(cmd)
	flags.input.changes.add(cmd)
	flags.jobs = addJobsFlag(cmd)
	return cmd
}

// checked is what is kept of a result until its turn to be written.
type checked struct {
	tally       report.Tally
	decision    *audit.Decision
	oldFindings int
}

func (f *checkFlags) run(paths []string) error { return f.with(paths, f.check) }

func (f *checkFlags) check(g *gate.Gate, snippets *batch.Batch) error {
	changes, oldFindings := &f.input.changes, 0
	defer changes.close()
	stdout, progress := stdoutWithProgress()
	out, err := report.New(stdout, f.format.value, report.Options{
		Policy: g.Policy, Colour: useColour(), Version: buildVersion(), Since: changes.revision,
	})
	if err != nil {
		return err
	}
	selected, _ := rules.Select(g.Policy.Select, g.Policy.Ignore) // the checker has taken them
	garbage := &collector{analyses: !rules.AreCore(selected)}
	err = runBatch(snippets, progress, garbage, batch.Job[checked]{
		Workers: *f.jobs,
		Work: func(dst []byte, snippet batch.Snippet) ([]byte, checked) {
			snippet.Survey = f.format.value == "review"
			snippet.Effects = snippet.Survey
			result, old := changes.judge(g, snippet)
			rendered, tally := out.Render(dst, snippet, &result)
			return rendered, checked{tally, g.Describe(audit.Check, snippet, &result, old...), len(old)}
		},
		Emit: func(rendered []byte, note checked) error {
			if err := g.Record(note.decision); err != nil {
				return cmp.Or(err, out.Flush()) // the verdicts before it are on record, and stand
			}
			oldFindings += note.oldFindings
			return out.Write(rendered, note.tally)
		},
		Flush: out.Flush,
	})
	if err != nil {
		return err
	}
	leftOut := snippets.LeftOut()
	leftOut.OldFindings = oldFindings
	return exitFor(out.Close(leftOut))
}
