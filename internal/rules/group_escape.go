package rules

var escapeRules = []*Rule{}
