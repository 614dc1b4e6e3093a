// Package rules lists the rules. Each group is a package below it, with a file for each rule: its id, its page and its check.
package rules

import (
	"fmt"
	"slices"

	"github.com/astgate/astgate/internal/analysis"
	"github.com/astgate/astgate/internal/base/suggest"
	"github.com/astgate/astgate/internal/rules/agent"
	"github.com/astgate/astgate/internal/rules/api"
	"github.com/astgate/astgate/internal/rules/core"
	"github.com/astgate/astgate/internal/rules/danger"
	"github.com/astgate/astgate/internal/rules/defect"
	"github.com/astgate/astgate/internal/rules/effect"
	"github.com/astgate/astgate/internal/rules/escape"
	"github.com/astgate/astgate/internal/rules/sql"
	"github.com/astgate/astgate/internal/rules/structure"
)

// Rule is one rule and its page.
type Rule = analysis.Rule

// All lists the rules, group by group.
func All() []*Rule {
	return slices.Concat(core.Rules, escape.Rules, danger.Rules, sql.Rules, agent.Rules, api.Rules, defect.Rules, effect.Rules, structure.Rules)
}

// Select returns the rules that ids and group names choose: those selected (all, if none are) less those ignored.
func Select(selected, ignored []string) ([]*Rule, error) {
	all := All()
	for _, name := range slices.Concat(selected, ignored) {
		if !slices.ContainsFunc(all, func(rule *Rule) bool { return rule.ID == name || rule.Group == name }) {
			return nil, unknownRule(name, all)
		}
	}
	return slices.DeleteFunc(all, func(rule *Rule) bool {
		return len(selected) > 0 && !namedIn(rule, selected) || namedIn(rule, ignored)
	}), nil
}

func namedIn(r *Rule, names []string) bool {
	return slices.Contains(names, r.ID) || slices.Contains(names, r.Group)
}

func unknownRule(name string, all []*Rule) error {
	var known []string
	for _, rule := range all {
		known = append(known, rule.ID, rule.Group)
	}
	if nearest, ok := suggest.Nearest(name, known); ok {
		return fmt.Errorf("unknown rule or group %q; did you mean %q?", name, nearest)
	}
	return fmt.Errorf("unknown rule or group %q; `astgate rules` lists them", name)
}

// AreCore reports whether the tree alone decides every one of the rules.
func AreCore(selected []*Rule) bool {
	return !slices.ContainsFunc(selected, func(rule *Rule) bool { return rule.Group != "core" })
}
