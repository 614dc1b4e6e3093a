package rules

import (
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/flow"
	"github.com/astgate/astgate/internal/sema"
)

var sqlInjection = &Rule{
	ID: "sql-injection", Group: "sql",
	Summary: "SQL text built from a value that is not constant.",
	Details: "It follows text built by `+`, `%`, an f-string, `format`, `join` or `replace`, through variables, containers, fields " +
		"and the snippet's functions, to the query of `execute` and its kin, `db_query`, `sqlalchemy.text`, `read_sql` or `raw`. " +
		"Bound parameters, constants, numbers, a value tested for membership in constants and a query passed in whole are left " +
		"alone, and so is a call that `query-injection` reports.",
	Why: "A value pasted into SQL text can end the string that it stands in, and add clauses or statements of its own.",
	Bad: `def find(cursor, name):
    sql = "SELECT id FROM users"
    sql += f" WHERE name = '{name}'"
    return cursor.execute(sql)
`,
	Good: `def find(cursor, name):
    sql = "SELECT id FROM users"
    sql += " WHERE name = ?"
    return cursor.execute(sql, (name,))
`,
	Fix:   "Put a placeholder in the SQL, and pass the value as a bound parameter.",
	CWE:   []int{89},
	check: followingData(checkSQLInjection),
}

// How far a value is from being constant.
const (
	constantText flow.Level = iota
	variableText
	builtText
)

func checkSQLInjection(p *Pass) {
	queries := p.sqlCalls()
	if len(queries) == 0 {
		return
	}
	built := newConstancy(p, queries.resultsOf())
	for _, call := range queries {
		if isNode[*ast.Str](call.query) {
			continue
		}
		query := p.valueOf(call.query)
		if built.Fact(query) != builtText || p.queryInjectionReports(call) {
			continue
		}
		sink := p.spell(call.Func)
		finding := p.report(call.Call, "SQL built from a value that is not constant reaches %s", sink)
		finding.Sink, finding.Impact = "execute", "Whoever controls the value can read or change any data that the connection can."
		finding.Fix = injectionFix(call, p.flow().Texts(query))
		finding.Flow = p.steps(built.Trace(query), "this value is not constant", call.Call, "run as SQL by "+sink)
	}
}

func (p *Pass) queryInjectionReports(call sqlCall) bool {
	if call.name != sema.QueryFunction || p.Selected(queryInjection.ID) == nil {
		return false
	}
	for _, argument := range pyast.AppendArguments(nil, call.Args, call.Keywords) {
		for n := range p.Within(argument, nil) {
			inner, isCall := n.(*ast.Call)
			if isNode[*ast.BinOp](n) || isNode[*pyast.JoinedStr](n) ||
				isCall && isNode[*ast.Str](receiverOf(inner)) && strings.HasPrefix(sema.LastName(inner.Func), "format") {
				return true
			}
		}
	}
	return false
}

// injectionFix looks at what stands before the first unknown part: a name cannot be bound as a value can.
func injectionFix(call sqlCall, texts []string) string {
	for _, text := range texts {
		before, _, found := strings.Cut(text, flow.Gap)
		words := strings.Fields(strings.ToUpper(strings.TrimRight(before, "\"`[")))
		if !found || len(words) == 0 {
			continue
		}
		switch last := words[len(words)-1]; last {
		case "FROM", "JOIN", "INTO", "UPDATE", "TABLE", "EXISTS", "BY", "SELECT", "SET", "WHERE", "DATABASE", "COLUMN":
			return "A table or column name cannot be bound: check it against a fixed set of names before building the SQL."
		case "(":
			if len(words) > 1 && words[len(words)-2] == "IN" {
				return `Make one placeholder for each value, as in ", ".join("?" * len(values)), and bind the values.`
			}
		}
	}
	switch {
	case call.prepares:
		return "Write :name in the text, and pass the value in the dictionary of parameters."
	case call.name == "raw", strings.HasPrefix(call.name, "read_sql"):
		return "Put a placeholder in the SQL, and pass the value in params=."
	case call.name == "executescript":
		return "A script takes no parameters: run each statement with execute, and bind the value."
	}
	return "Put a placeholder in the SQL, and pass the value as a bound parameter."
}

var (
	// keepConstant give a constant when all that they are given is.
	keepConstant = sema.Table{
		"builtins.str", "builtins.repr", "builtins.min", "builtins.max", "builtins.sum", "builtins.dict", "builtins.filter",
		"builtins.next", "builtins.iter", "textwrap.*", "inspect.cleandoc", "string.Template", "*.sql.SQL", "*.sql.Composed",
		"itertools.*", "collections.OrderedDict", "types.MappingProxyType",
	}
	// quoteForSQL give text that is safe in SQL whatever they are given.
	quoteForSQL = sema.Table{
		"*.sql.Identifier", "*.sql.Literal", "*.sql.Placeholder", "*.quote_ident", "*.quote_name", "*.identifier_preparer.quote",
	}
)

// constancy says whether a value is constant, and if not whether it has been built into text.
type constancy struct {
	*Pass
	// isSpent picks the values that are followed no further.
	isSpent func(*flow.Value) bool
}

func newConstancy(p *Pass, isSpent func(*flow.Value) bool) *flow.Solver[flow.Level] {
	c := constancy{p, isSpent}
	return flow.NewSolver(p.flow(), flow.Domain[flow.Level]{Join: flow.Higher, Decide: c.decide, Combine: c.combine, Outside: variableText})
}

func (c constancy) decide(v *flow.Value) (flow.Level, bool) {
	switch {
	case v.Op == flow.Constant, v.Op == flow.Scalar, isForeignConstant(v):
		return constantText, true
	case v.Op == flow.Unknown && (isNode[*ast.ClassDef](v.Node) || isNode[*ast.FunctionDef](v.Node)):
		return constantText, true
	case v.Op == flow.Unknown, c.isSpent(v), c.isInsideQueryFunction(v):
		return variableText, true
	case v.Op != flow.Called:
		return constantText, false
	case c.calls(v, quoteForSQL...), calledName(v) == "mogrify":
		return constantText, true
	}
	return variableText, !c.calls(v, keepConstant...) && !isTextMethod(calledName(v))
}

// isForeignConstant trusts the convention of capitals for a name defined elsewhere, as in `from schema import ORDERS_TABLE`.
func isForeignConstant(v *flow.Value) bool {
	var name string
	switch n := v.Node.(type) {
	case *ast.Alias:
		name = string(n.Name)
	case *ast.Name:
		name = string(n.Id)
	}
	if v.Op != flow.Unknown {
		if name = ""; v.Op == flow.Part && v.IsAttribute() && isNode[*ast.Alias](v.Owner().Identity().Node) {
			name = v.Key()
		}
	}
	return len(name) > 2 && name == strings.ToUpper(name) && name != strings.ToLower(name)
}

func isTextMethod(name string) bool {
	switch name {
	case "strip", "lstrip", "rstrip", "lower", "upper", "title", "capitalize", "casefold", "replace", "split", "splitlines",
		"removeprefix", "removesuffix", "encode", "decode", "ljust", "rjust", "zfill", "as_string", "expandtabs":
		return true
	}
	return false
}

func (c constancy) combine(v *flow.Value, in []flow.Level) flow.Level {
	if len(in) == 0 {
		return constantText
	}
	highest := slices.Max(in)
	switch v.Op {
	case flow.Tested:
		if v.Learned == flow.OneOf && in[1] == constantText || isTestedNumeric(v) {
			return constantText
		}
		return in[0]
	case flow.Concatenated, flow.Joined:
		if highest != constantText && len(in) > 1 {
			return builtText
		}
	case flow.Formatted:
		if len(in) > 1 && slices.Max(in[1:]) != constantText {
			return builtText
		}
	case flow.Called:
		if len(in) > 1 && c.calls(v, keepConstant...) {
			return slices.Max(in[1:])
		}
		if len(in) > 2 && calledName(v) == "replace" && in[2] != constantText {
			return builtText
		}
	}
	return highest
}

// isTestedNumeric reports whether a value has passed a test such as isdigit.
func isTestedNumeric(v *flow.Value) bool {
	call, ok := v.Node.(*ast.Call)
	if !ok || v.Learned != flow.Accepted {
		return false
	}
	name := sema.LastName(call.Func)
	return name == "isdigit" || name == "isdecimal" || name == "isnumeric"
}
