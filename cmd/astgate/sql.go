package main

import (
	"github.com/spf13/cobra"

	"github.com/astgate/astgate"
	"github.com/astgate/astgate/internal/report"
	"github.com/astgate/astgate/internal/sqlgate"
)

func newSQLCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "sql [FILE]",
		Short: "Pass SQL only if it is certain to be SELECT or EXPLAIN",
		Long: `Reads bare SQL or a model's {"query_type", "sql"} reply, fenced or not, and prints
{"valid", "violations"} with the validated "sql". It never runs the SQL.`,
		Example: `  echo 'SELECT id FROM orders' | astgate sql
  astgate sql reply.json | jq -r 'select(.valid).sql'`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return gateSQL(args) },
	}
}

func gateSQL(args []string) error {
	_, text, err := readOne(args, astgate.DefaultMaxSize)
	if err != nil {
		return err
	}
	verdict := sqlgate.Review(string(text))
	return printAnswer(report.AppendSQL(nil, verdict), verdict.Valid)
}
