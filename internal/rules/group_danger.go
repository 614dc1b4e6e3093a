package rules

var dangerRules = []*Rule{shellCommand, unsafeLoad, networkCall, tlsUnverified, debugServer, weakHash, hardcodedSecret}
