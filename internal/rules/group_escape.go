package rules

var escapeRules = []*Rule{forbiddenReference, dynamicLookup, introspection, unresolvedCall, hiddenText}
