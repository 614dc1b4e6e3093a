// Package rules holds the rules: a file for each, with its id, its page, its tables and its check.
package rules

import "slices"

// Rule is one rule and its page.
type Rule struct {
	ID    string
	Group string
	// Warning makes the rule's findings warnings, unless one says otherwise.
	Warning bool
	// Summary says in one line what the rule finds.
	Summary string
	// Details says more exactly what it fires on and what it leaves alone.
	Details string
	// Why says what can go wrong.
	Why string
	// Needs names the setting without which the rule cannot fire.
	Needs string
	// Bad is an example that fires, and Good its correction. Tests run both.
	Bad, Good string
	// Fix is the advice for a finding that brings none of its own.
	Fix   string
	CWE   []int
	OWASP string
}

// All lists the rules, group by group.
func All() []*Rule { return slices.Concat[[]*Rule]() }
