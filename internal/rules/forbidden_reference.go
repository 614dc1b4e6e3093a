package rules

import (
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/sema"
)

var forbiddenReference = &Rule{
	ID: "forbidden-reference", Group: "escape",
	Summary: "A forbidden function used as a value.",
	Details: "It fires where one is assigned, passed, stored, returned, or used as a decorator or a default. " +
		"An import alone is not a use, a direct call is `forbidden-call`, and the snippet's own `eval` is another function.",
	Why: "Whatever receives the function can call it, with no call to see in the code.",
	Bad: `values = list(map(eval, line.split(",")))
`,
	Good: `values = list(map(float, line.split(",")))
`,
	Fix:   "Pass a function that does only what is needed.",
	CWE:   []int{78, 95},
	check: checkForbiddenReference,
}

func checkForbiddenReference(p *Pass) {
	isForbidden := func(v sema.Value) bool { return p.forbiddenName(v) != "" }
	lastNames := slices.Clip(forbiddenLastNames)
	for _, path := range p.ExtraForbidden {
		lastNames = append(lastNames, path[strings.LastIndexByte(path, '.')+1:])
	}
	for _, e := range p.mentionsOf(lastNames, isForbidden) {
		if p.isCallee(e) {
			continue
		}
		values := p.Resolve(e)
		value := values[slices.IndexFunc(values, isForbidden)]
		finding := p.report(e, "Forbidden function used as a value: %s", p.forbiddenName(value))
		if value.Forbidden() == "eval" {
			finding.Fix = "Pass ast.literal_eval, int or float instead."
		}
	}
}

// forbiddenName returns the name to report a forbidden function by, or "". An unbound system or spawn may be plain data.
func (p *Pass) forbiddenName(v sema.Value) string {
	switch {
	case v.Kind != sema.External || v.Unimported && !strings.Contains(v.Name, "."):
		return ""
	case v.Forbidden() != "" || p.ExtraForbidden.Has(v.Name):
		return displayName(v.Name)
	}
	return ""
}

var forbiddenLastNames = []string{
	"eval", "exec", "system", "spawn", "spawnu", "posix_spawn", "posix_spawnp",
	"spawnl", "spawnle", "spawnlp", "spawnlpe", "spawnv", "spawnve", "spawnvp", "spawnvpe",
}

// isCallee reports whether all that happens to an expression's value is that it is called.
func (p *Pass) isCallee(e ast.Ast) bool {
	for {
		switch parent := p.Parent(e).(type) {
		case *ast.Call:
			return parent.Func == e
		case *ast.IfExp, *ast.BoolOp, *pyast.Await:
			e = parent
		case *ast.Attribute:
			if parent.Attr != "__call__" {
				return false
			}
			e = parent
		default:
			return false
		}
	}
}
