package rules

var agentRules = []*Rule{modelOutput, guardGap}
