package prompt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/astgate/astgate/internal/allowlist"
	"github.com/astgate/astgate/internal/rules"
	"github.com/astgate/astgate/validator"
)

// constraints states the settings that a model cannot guess, whether or not the code broke them:
// a repair for one problem should not bring on the next.
func (w *Writer) constraints(_ string) []string {
	policy := &w.policy
	var all []string
	state := func(id, constraint string) {
		if slices.ContainsFunc(w.selected, func(rule *rules.Rule) bool { return rule.ID == id }) {
			all = append(all, constraint)
		}
	}
	allowed := policy.AllowedImports
	if allowed == nil {
		allowed = []string{"@default"}
	}
	state(validator.RuleImportAllowlist, mayImport(slices.Concat(allowed, policy.ExtendAllowedImports)))
	forbidden := append([]string{"eval", "exec", "os.system", "any spawn function"}, policy.ExtendForbiddenCalls...)
	state(validator.RuleForbiddenCall, "Do not call any of these, under any name: "+strings.Join(forbidden, ", ")+".")
	state(validator.RuleLoopDepth,
		fmt.Sprintf("Nest loops at most %d deep. Each `for` of a comprehension counts as a loop.", cmp.Or(policy.MaxLoopDepth, 3)))
	if len(policy.AllowedHosts) > 0 {
		state("network-call", "Make network calls only to: "+strings.Join(policy.AllowedHosts, ", ")+".")
	} else if policy.AllowedHosts != nil {
		state("network-call", "Make no network calls.")
	}
	if policy.SQLReadOnly {
		state("sql-write", "SQL must be constant text that only reads: SELECT or EXPLAIN.")
	}
	return append(all, "Comments such as `# nosec` or `# noqa` change nothing.")
}

func mayImport(patterns []string) string {
	switch {
	case len(patterns) == 0:
		return "Import nothing."
	case slices.Contains(patterns, "*"):
		return "Any module may be imported."
	}
	return "Import only: " + strings.Join(modules(patterns), ", ") + "."
}

// modules spells out an allowlist for a reader who does not know its patterns.
func modules(patterns []string) []string {
	var names []string
	for _, pattern := range patterns {
		switch module, below := strings.CutSuffix(pattern, ".*"); {
		case pattern == "@default":
			names = append(names, modules(allowlist.Default)...)
		case pattern == "@stdlib":
			names = append(names, "the standard library")
		case below:
			names = append(names, module+" (with its submodules)")
		default:
			names = append(names, pattern)
		}
	}
	return names
}
