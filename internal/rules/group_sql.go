package rules

var sqlRules = []*Rule{sqlInjection, sqlWrite, resourceLeak}
