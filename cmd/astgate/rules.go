package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/astgate/astgate/internal/report"
	"github.com/astgate/astgate/internal/rules"
)

func newRulesCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "rules [ID]",
		Short:             "List the rules or a group of them, or explain one",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeRules,
		RunE: func(_ *cobra.Command, args []string) error {
			chosen, err := rules.Select(args, nil)
			if err != nil {
				return err
			}
			if len(args) == 1 && chosen[0].ID == args[0] {
				_, err = os.Stdout.WriteString(report.RulePage(chosen[0]))
			} else {
				_, err = os.Stdout.Write(report.RuleList(chosen, useColour()))
			}
			return err
		},
	}
}

func completeRules(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var completions []cobra.Completion
	for i, all := 0, rules.All(); i < len(all); i++ {
		if i == 0 || all[i].Group != all[i-1].Group {
			completions = append(completions, all[i].Group)
		}
		completions = append(completions, cobra.CompletionWithDesc(all[i].ID, all[i].Summary))
	}
	return completions, cobra.ShellCompDirectiveNoFileComp
}
