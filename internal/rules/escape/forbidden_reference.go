package escape

import (
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/internal/analysis"
	"github.com/astgate/astgate/internal/base/dotted"
	"github.com/astgate/astgate/internal/python/sema"
)

var forbiddenReference = &analysis.Rule{
	ID: "forbidden-reference", Group: "escape",
	Summary: "A forbidden function used as a value.",
	Details: "It fires where one, or an alias of one, is assigned, passed, stored, returned, or used as a decorator or a default. " +
		"An import alone is not a use, a direct call is `forbidden-call`, and the snippet's own `eval` is another function.",
	Why: "Whatever receives the function can call it, with no call to see in the code.",
	Bad: `values = list(map(eval, line.split(",")))
`,
	Good: `values = list(map(float, line.split(",")))
`,
	Fix:   "Pass a function that does only what is needed.",
	CWE:   []int{78, 95},
	Check: checkForbiddenReference,
}

func checkForbiddenReference(p *analysis.Pass) {
	isForbidden := func(v sema.Value) bool { return forbiddenName(p, v) != "" }
	lastNames := slices.Clip(forbiddenLastNames)
	for _, path := range p.ExtraForbidden {
		lastNames = append(lastNames, dotted.Last(path))
	}
	references := slices.DeleteFunc(p.MentionsOf(lastNames, isForbidden), func(e ast.Expr) bool { return p.IsCallee(e) })
	for _, e := range withAliases(p, references, isForbidden) {
		if p.IsCallee(e) {
			continue
		}
		values := p.Resolve(e)
		value := values[slices.IndexFunc(values, isForbidden)]
		finding := p.Report(e, "Forbidden function used as a value: %s", forbiddenName(p, value))
		if value.Forbidden() == "eval" {
			finding.Fix = "Pass ast.literal_eval, int or float instead."
		}
	}
}

// withAliases adds to the mentions of a value the reads of the variables that are assigned it.
func withAliases(p *analysis.Pass, mentions []ast.Expr, matches func(sema.Value) bool) []ast.Expr {
	if len(mentions) == 0 {
		return nil
	}
	aliases, listed := map[*sema.Variable]bool{}, map[ast.Expr]bool{}
	for _, assignment := range p.Assignments {
		if name, ok := assignment.Target.(*ast.Name); ok && slices.ContainsFunc(p.Resolve(assignment.Value), matches) {
			aliases[p.Variable(name)] = true
		}
	}
	if len(aliases) == 0 {
		return mentions
	}
	for _, mention := range mentions {
		listed[mention] = true
	}
	for _, name := range p.Reads {
		if aliases[p.Variable(name)] && !listed[name] && slices.ContainsFunc(p.Resolve(name), matches) {
			mentions = append(mentions, name)
		}
	}
	return mentions
}

// forbiddenName returns the name to report a forbidden function by, or "". An unbound system or spawn may be plain data.
func forbiddenName(p *analysis.Pass, v sema.Value) string {
	switch {
	case v.Kind != sema.External || v.Unimported && !strings.Contains(v.Name, "."):
		return ""
	case v.Forbidden() != "" || p.ExtraForbidden.Has(v.Name):
		return analysis.DisplayName(v.Name)
	}
	return ""
}

var forbiddenLastNames = []string{
	"eval", "exec", "system", "spawn", "spawnu", "posix_spawn", "posix_spawnp",
	"spawnl", "spawnle", "spawnlp", "spawnlpe", "spawnv", "spawnve", "spawnvp", "spawnvpe",
}
