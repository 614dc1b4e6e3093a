package rules

var apiRules = []*Rule{unknownAttribute, unknownModule}
