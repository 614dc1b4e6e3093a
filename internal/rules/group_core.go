package rules

import "github.com/astgate/astgate/validator"

// The core rules are enforced by the validator on the lowered tree; their files hold their pages.
var coreRules = []*Rule{forbiddenCall, importAllowlist, loopDepth, queryInjection}

// CoreFix returns the advice for a violation of a core rule.
func CoreFix(rule *Rule, node *validator.Node) string {
	switch rule.ID {
	case validator.RuleForbiddenCall:
		return forbiddenFix(node.Name)
	case validator.RuleImportAllowlist:
		return "Do without " + node.Name + ", or allow it with --allow " + node.Name + "."
	}
	return rule.Fix
}
