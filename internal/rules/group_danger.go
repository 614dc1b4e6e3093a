package rules

var dangerRules = []*Rule{shellCommand, unsafeLoad, tlsUnverified, debugServer, weakHash, hardcodedSecret}
