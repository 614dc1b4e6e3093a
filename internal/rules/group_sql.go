package rules

var sqlRules = []*Rule{}
