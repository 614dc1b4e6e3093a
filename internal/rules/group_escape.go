package rules

var escapeRules = []*Rule{forbiddenReference, dynamicLookup, introspection, indirectImport, unresolvedCall, hiddenText}
