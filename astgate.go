// Package astgate is the gate that AI-generated Python passes before anyone runs it:
// text in, verdict out. It never runs or imports the code it checks, and what it did not
// fully read is never valid.
package astgate

import "github.com/astgate/astgate/validator"

// Input says how to read a text.
type Input string

// The ways to read. The zero Input is InputAuto.
const (
	InputAuto     Input = "auto"
	InputPython   Input = "python"
	InputMarkdown Input = "markdown"
	InputNotebook Input = "notebook"
)

// Source is a text to check.
type Source struct {
	// ID is copied to the result.
	ID string
	// Path, if the text has one, tells a .py file from a reply and places it in a layer. It is never opened.
	Path string
	// Text is the text, or with Raw the bytes of a file.
	Text string
	// Raw says that Text is yet to be decoded, by its byte order mark or coding line.
	Raw   bool
	Input Input
}

// Inspection is a result with all that a viewer needs to explain it.
type Inspection struct {
	Result
	// Tree is the lowered tree, with locations. After an error it holds what could be read, or is nil.
	Tree *validator.Node
	// Marked holds, for each finding, the node of Tree that it stands on.
	Marked []*validator.Node
	// Labels says how a node was written, where its own fields do not: "os.system", "def load", "if".
	Labels map[*validator.Node]string
	// Code is the Python that was checked, without the prose or prompts around it.
	Code string
}

// Checker applies one policy. It is safe for concurrent use.
type Checker struct{ policy Policy }

// New makes a Checker, or says what is wrong with the policy.
func New(policy Policy) (*Checker, error) { return &Checker{policy: policy}, nil }

// Check judges a source.
func (c *Checker) Check(source Source) Result {
	return Result{ID: source.ID, Verdict: Unreadable, Findings: []Finding{}, Error: &Error{Message: "no parser yet"}}
}

// Inspect is Check, with the tree and the code.
func (c *Checker) Inspect(source Source) Inspection { return Inspection{Result: c.Check(source)} }

// Lower gives use the tree of a source that was fully read; any other is an [*Error].
// The tree's memory is reused once use returns.
func (c *Checker) Lower(source Source, locations bool, use func(*validator.Node)) error {
	return c.Check(source).Error
}

// Validate applies the policy's core rules to a tree from anywhere.
func (c *Checker) Validate(root *validator.Node) (bool, []string) {
	return validator.ValidateCodeAST(root, nil, c.policy.MaxLoopDepth)
}
