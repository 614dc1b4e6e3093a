package main

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/astgate/astgate"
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
	name, text, err := readOne(args)
	if err != nil {
		return err
	}
	if len(text) > astgate.DefaultMaxSize {
		return fmt.Errorf("%s: larger than the limit of %d MiB", name, astgate.DefaultMaxSize>>20)
	}
	verdict := sqlgate.Review(string(text))
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(verdict); err != nil || verdict.Valid {
		return err
	}
	return exitInvalid
}
