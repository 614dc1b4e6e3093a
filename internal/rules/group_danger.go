package rules

var dangerRules = []*Rule{}
