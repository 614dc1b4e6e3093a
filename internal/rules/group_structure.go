package rules

var structureRules = []*Rule{unplacedFile, layerImport, contractMismatch, logicInRoute, newAbstraction, silentMutation, missingNoneCheck}
