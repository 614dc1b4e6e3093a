package rules

import (
	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/validator"
)

// The core rules are enforced by the validator on the lowered tree; their files hold their pages.
var coreRules = []*Rule{forbiddenCall, importAllowlist, loopDepth, queryInjection}

// CoreFinding turns a violation of a selected core rule into a finding on the syntax that its node came from.
func (p *Pass) CoreFinding(violation validator.Violation, from ast.Ast) Finding {
	rule := p.Selected(violation.Rule)
	finding := Finding{Rule: rule, Span: p.File.Span(from), Message: violation.Message, Fix: rule.Fix}
	switch rule.ID {
	case validator.RuleForbiddenCall:
		finding.Fix = forbiddenFix(violation.Node.Name)
	case validator.RuleImportAllowlist:
		finding.Fix = p.importFix(violation.Node.Name, from)
	}
	return finding
}
