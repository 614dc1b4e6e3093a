package rules

var structureRules = []*Rule{}
