package main

import (
	"errors"
	"os"
	"slices"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/astgate/astgate"
	"github.com/astgate/astgate/internal/input/batch"
	"github.com/astgate/astgate/internal/policy/config"
	"github.com/astgate/astgate/tui"
)

// addUI adds the tui command, and makes it what a bare astgate does.
func addUI(root *cobra.Command) {
	root.AddCommand(newTUICommand())
	openUIFrom(root)
	// They work here too, but the help of tui is the place to list them.
	root.Flags().VisitAll(func(flag *pflag.Flag) { flag.Hidden = true })
}

func newTUICommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tui [PATH...]",
		Short: "Paste and triage in the terminal (the default command)",
		Long: `Paste a model's reply, or open files, folders or a JSONL batch, and triage the
findings. Press ? for the keys. With no terminal, it prints the report of check.`,
		Example: `  astgate
  astgate tui --waivers astgate-waivers.json src/
  astgate tui --stdin-filename shop/domain/order.py`,
	}
	openUIFrom(cmd)
	return cmd
}

// openUIFrom gives a command the UI's flags and makes it open the UI.
func openUIFrom(cmd *cobra.Command) {
	flags := checkFlags{format: &choice{value: "text"}, jobs: new(int)}
	flags.policy = config.AddFlags(cmd.Flags())
	cmd.Flags().Lookup("waivers").Usage = "read waivers from `FILE` if it exists, and save new ones there"
	flags.input = addInputFlags(cmd)
	cmd.Flags().Lookup("stdin-filename").Usage = "treat pasted or piped text as if it were the file at `PATH`"
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if !takesSequences(os.Stdout) {
			return flags.run(paths)
		}
		options, err := uiOptions(&flags, paths)
		if err != nil {
			return err
		}
		cleanUpOn(syscall.SIGHUP) // the UI ends in good order on the other signals
		verdict, err := tui.Run(cmd.Context(), options)
		if errors.Is(err, tui.ErrNoKeyboard) {
			return flags.run(paths)
		}
		return exitFor(verdict, err)
	}
}

func uiOptions(flags *checkFlags, paths []string) (tui.Options, error) {
	settings, _, err := loadPolicy(flags.policy)
	if err != nil {
		return tui.Options{}, err
	}
	options := tui.Options{
		Policy: settings.Policy, PolicyFile: settings.Path, WaiverFile: settings.Waivers,
		Paste: astgate.Source{Path: flags.input.stdinName}, EverydayPastes: settings.IsUnset(),
	}
	if input := astgate.Input(flags.input.input.value); !batch.HoldsRecords(input) {
		options.Paste.Input = input
	}
	if isTerminal(os.Stdin) {
		// Standard input is then the keyboard, and what it brings is a paste.
		if paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return path == batch.StdinPath }); len(paths) == 0 {
			return options, nil
		}
	}
	snippets, err := flags.input.open(paths, settings)
	options.Sources = func(yield func(astgate.Source, error) bool) {
		for snippet := range snippets.Snippets() {
			inputSize.Add(int64(len(snippet.Text)))
			if !yield(snippet.Source, snippet.Err) {
				return
			}
		}
	}
	return options, err
}
