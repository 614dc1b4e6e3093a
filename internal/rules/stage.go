package rules

// Stage is a step of a review. A fault at an early stage makes reading the later ones a waste of time.
type Stage int

// The stages, in the order that a reviewer takes them.
const (
	StageFile Stage = iota
	StageImports
	StageInterface
	StageBody
	StageRest
)

// String names the stage.
func (s Stage) String() string {
	return [...]string{"file", "imports", "interface", "body", "the rest"}[s]
}

// ReviewStage returns the stage at which a reviewer looks at a rule's findings.
func ReviewStage(id string) Stage {
	switch id {
	case "unplaced-file":
		return StageFile
	case "layer-import", "unknown-module":
		return StageImports
	case "contract-mismatch":
		return StageInterface
	case "logic-in-route", "new-abstraction", "silent-mutation", "missing-none-check", "unknown-attribute":
		return StageBody
	}
	return StageRest
}
