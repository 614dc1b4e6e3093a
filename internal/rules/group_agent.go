package rules

var agentRules = []*Rule{}
