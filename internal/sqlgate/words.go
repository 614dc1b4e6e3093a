package sqlgate

import (
	"slices"
	"strings"
)

// effectOf says what a statement that starts with the word does, or "" if it reads or is not known.
func effectOf(word string) string {
	if changesRows(word) {
		return "changes rows"
	}
	switch word {
	case "CREATE", "ALTER", "DROP", "RENAME", "COMMENT":
		return "changes the schema"
	case "TRUNCATE":
		return "empties a table"
	case "GRANT", "REVOKE", "DENY":
		return "changes permissions"
	case "CALL", "EXEC", "EXECUTE", "DO", "PREPARE", "DECLARE":
		return "runs code that is not seen here"
	case "PRAGMA", "SET", "RESET", "USE":
		return "can change settings"
	case "COPY", "LOAD", "UNLOAD", "ATTACH", "DETACH", "BACKUP", "RESTORE", "IMPORT", "EXPORT", "INSTALL":
		return "reads or writes files"
	case "VACUUM", "REINDEX", "ANALYZE", "CLUSTER", "REFRESH", "OPTIMIZE":
		return "rewrites stored data"
	case "BEGIN", "START", "COMMIT", "ROLLBACK", "SAVEPOINT", "LOCK":
		return "controls transactions or locks"
	}
	return ""
}

func changesRows(word string) bool {
	switch word {
	case "INSERT", "UPDATE", "DELETE", "MERGE", "REPLACE", "UPSERT":
		return true
	}
	return false
}

func isExplainOption(word string) bool {
	switch word {
	case "ANALYZE", "ANALYSE", "VERBOSE", "QUERY", "PLAN", "FOR", "EXTENDED", "PARTITIONS", "FORMAT", "FORMATTED",
		"JSON", "TREE", "TRADITIONAL", "USING", "TEXT", "TABULAR", "COST", "AST", "SYNTAX", "PIPELINE", "ESTIMATE":
		return true
	}
	return false
}

// needsOperand lists reserved words that cannot end a query.
func needsOperand(word string) bool {
	switch word {
	case "SELECT", "DISTINCT", "FROM", "JOIN", "ON", "WHERE", "BY", "HAVING", "AND", "OR", "NOT", "IN", "LIKE",
		"BETWEEN", "CASE", "WHEN", "THEN", "ELSE", "WITH":
		return true
	}
	return false
}

// isTransactStatement lists the reserved words that start a statement in SQL Server.
func isTransactStatement(word string) bool {
	switch word {
	case "EXEC", "EXECUTE", "MERGE", "GRANT", "REVOKE", "DENY", "BACKUP", "RESTORE", "DBCC", "SHUTDOWN", "KILL",
		"RECONFIGURE", "CHECKPOINT", "WAITFOR", "DECLARE", "BEGIN", "COMMIT", "ROLLBACK", "SAVE", "SETUSER", "REVERT",
		"WRITETEXT", "UPDATETEXT", "BULK", "IF", "WHILE", "GOTO", "RAISERROR", "ADD", "DEALLOCATE":
		return true
	}
	return false
}

func isOraclePackage(word string) bool {
	return strings.HasPrefix(word, "DBMS_") || strings.HasPrefix(word, "UTL_")
}

// effectful lists the built-in functions that do more than read. A name that ends in * is a prefix.
var effectful = []struct {
	effect string
	names  []string
}{
	{"advances or sets a sequence", []string{"NEXTVAL", "SETVAL"}},
	{"stalls the server", []string{"SLEEP", "SLEEPEACHROW", "PG_SLEEP*", "BENCHMARK"}},
	{"takes or releases a lock", []string{"GET_LOCK", "RELEASE_LOCK", "RELEASE_ALL_LOCKS", "PG_ADVISORY_*", "PG_TRY_ADVISORY_*"}},
	{"reads or writes the server's files", []string{
		"LOAD_FILE", "PG_READ_FILE", "PG_READ_BINARY_FILE", "PG_LS_*", "PG_STAT_FILE", "PG_FILE_*", "LO_IMPORT", "LO_EXPORT",
		"READFILE", "WRITEFILE", "READ_TEXT", "READ_BLOB", "FILE_READ", "FILE_WRITE", "CSVWRITE",
	}},
	{"changes a large object", []string{"LO_CREAT*", "LO_UNLINK", "LO_PUT", "LO_FROM_BYTEA", "LO_TRUNCATE*", "LOWRITE"}},
	{"runs code that is not seen here", []string{
		"DBLINK*", "QUERY_TO_XML*", "TS_STAT", "TS_REWRITE", "CROSSTAB*", "OPENQUERY", "OPENROWSET", "OPENDATASOURCE", "LOAD_EXTENSION",
		"FTS3_TOKENIZER", "SYS_EXEC", "SYS_EVAL", "XP_*", "SP_EXECUTESQL", "DBMS_*", "UTL_*", "HTTPURITYPE", "SYSTEM$*",
	}},
	{"changes the server's state", []string{
		"SET_CONFIG", "PG_TERMINATE_BACKEND", "PG_CANCEL_BACKEND", "PG_RELOAD_CONF", "PG_ROTATE_LOGFILE", "PG_PROMOTE",
		"PG_SWITCH_WAL", "PG_NOTIFY", "PG_CREATE_*", "PG_DROP_*", "PG_COPY_*", "PG_STAT_RESET*", "PG_STAT_STATEMENTS_RESET",
		"PG_BACKUP_*", "PG_START_BACKUP", "PG_STOP_BACKUP", "PG_WAL_REPLAY_*", "PG_REPLICATION_*", "PG_LOGICAL_*",
		"PG_IMPORT_SYSTEM_COLLATIONS",
	}},
}

func functionEffect(function string) string {
	for _, group := range effectful {
		if slices.ContainsFunc(group.names, func(entry string) bool {
			prefix, isPrefix := strings.CutSuffix(entry, "*")
			return function == entry || isPrefix && strings.HasPrefix(function, prefix)
		}) {
			return group.effect
		}
	}
	return ""
}

func isAggregate(function string) bool {
	switch function {
	case "COUNT", "SUM", "TOTAL", "AVG", "MIN", "MAX", "GROUP_CONCAT", "STRING_AGG", "ARRAY_AGG", "JSON_AGG", "BOOL_AND", "BOOL_OR":
		return true
	}
	return false
}
