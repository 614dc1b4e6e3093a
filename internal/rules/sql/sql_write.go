package sql

import (
	"slices"
	"strings"

	"github.com/astgate/astgate/internal/analysis"
	"github.com/astgate/astgate/internal/analysis/queries"
	"github.com/astgate/astgate/internal/policy/limit"
	"github.com/astgate/astgate/internal/python/flow"
	"github.com/astgate/astgate/internal/sqlgate"
)

var sqlWrite = &analysis.Rule{
	ID: "sql-write", Group: "sql", Needs: "sql-read-only",
	Summary: "A query that is not certain to be only SELECT or EXPLAIN.",
	Details: "It works out the text of each query and puts it through the gate of `astgate sql`. It fires on writes, DDL, a writing " +
		"CTE, `SELECT … INTO`, locking clauses, `PRAGMA`, `EXPLAIN ANALYZE` of a write, a function that does more than read, " +
		"text that SQL dialects would split differently (unless `sql-dialect` names one), and text that is not known. Keywords in strings, comments and quoted names, and an ORM's `select()`, are left alone.",
	Why: "Code that should only report on data can destroy it, and a test of the first word does not stop a second statement.",
	Bad: `def stale_orders(cursor):
    return cursor.execute("DELETE FROM orders WHERE paid = 0 RETURNING id")
`,
	Good: `def stale_orders(cursor):
    return cursor.execute("SELECT id FROM orders WHERE paid = 0")
`,
	Given: []analysis.File{{Name: "astgate.toml", Text: "sql-read-only = true\n"}},
	Fix:   "Use a plain SELECT, and connect as a user that can only read.",
	CWE:   []int{272},
	Check: checkSQLWrite,
}

func checkSQLWrite(p *analysis.Pass) {
	if !p.SQLReadOnly {
		return
	}
	kinds := queries.NewStatementKinds(p)
	for _, call := range queries.Calls(p) {
		query := call.Query.Flow()
		switch kinds.Fact(query) {
		case queries.StatementObject:
		case queries.LockingSelect:
			p.Report(call.At, "Query is not read-only: FOR UPDATE locks rows")
		case queries.WritingStatement:
			p.Report(call.At, "Query is not read-only: it is an ORM statement that writes")
		default:
			checkQueryTexts(p, call, p.Flow().Texts(query))
		}
	}
}

func checkQueryTexts(p *analysis.Pass, call queries.Call, texts []string) {
	for _, text := range texts {
		sql := queries.SampleSQL(text)
		switch {
		case strings.Trim(sql, "; \t\r\n") == "":
			continue
		case strings.HasPrefix(strings.TrimSpace(text), flow.Gap):
			continue
		case !sqlgate.LooksLikeSQL(sql) && (call.Prepares() || call.Has("takes-condition") || call.Has("takes-table-name") && !strings.Contains(sql, " ")):
			// A condition or a table's name, which the library puts into a SELECT.
			sql = "SELECT 1 WHERE 1 = 1 " + sql
		}
		const tokensPerByte = 8 // it is read as each engine would
		if !p.Budget.Spend(limit.Tokens, tokensPerByte*len(sql)) {
			return
		}
		if reasons := sqlgate.Check(sql, p.SQLDialect); len(reasons) > 0 {
			p.Report(call.At, "Query is not read-only: %s", reasons[0])
			return
		}
	}
	if slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, flow.Gap) }) {
		p.Report(call.At, "Query is not certain to be read-only: its text is not known").Fix =
			"Use constant SQL with bound parameters. Pass SQL that is made at run time through `astgate sql` first."
	}
}
