package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/astgate/astgate/internal/batch"
	"github.com/astgate/astgate/internal/bom"
	"github.com/astgate/astgate/internal/config"
	"github.com/astgate/astgate/internal/report"
	"github.com/astgate/astgate/validator"
)

func newValidateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "validate [TREE.json]",
		Short:   "Apply the four core policies to a JSON tree from anywhere",
		Example: "  astgate validate --allowed-imports math,json --max-loop-depth 2 tree.json",
		Args:    cobra.MaximumNArgs(1),
	}
	policy := config.AddFlags(cmd.Flags(), "allowed-imports", "allow", "forbid", "max-loop-depth")
	cmd.RunE = func(_ *cobra.Command, args []string) error { return validate(policy, args) }
	return cmd
}

func validate(policy *config.Flags, args []string) error {
	_, checker, err := loadPolicy(policy)
	if err != nil {
		return err
	}
	name, data, err := readOne(args)
	if err != nil {
		return err
	}
	root, err := validator.ParseJSON(data)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	valid, violations := checker.Validate(root)
	if _, err := os.Stdout.Write(append(report.AppendValidation(nil, valid, violations), '\n')); err != nil || valid {
		return err
	}
	return exitInvalid
}

// readOne reads the one file that args names, or standard input, as UTF-8.
func readOne(args []string) (name string, text []byte, err error) {
	// A tree is some ten times the size of its source.
	const limit = 512 << 20
	file, name := os.Stdin, batch.StdinPath
	switch {
	case len(args) == 0 && isTerminal(file):
		return "", nil, errors.New("nothing to read: name a file, or pipe text in")
	case len(args) > 0 && args[0] != batch.StdinPath:
		name = args[0]
		if file, err = os.Open(name); err != nil {
			return "", nil, err
		}
		defer file.Close()
	}
	if text, err = io.ReadAll(io.LimitReader(bom.NewReader(file), limit+1)); len(text) > limit {
		err = fmt.Errorf("%s: larger than the limit of %d MiB", name, limit>>20)
	}
	return name, text, err
}
