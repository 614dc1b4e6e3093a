// Package astgate is the gate that AI-generated Python passes before anyone runs it:
// text in, verdict out. It never runs or imports the code it checks, and what it did not
// fully read is never valid.
package astgate

import (
	"github.com/astgate/astgate/internal/analysis"
	"github.com/astgate/astgate/internal/policy/limit"
	"github.com/astgate/astgate/internal/python/lowering"
	"github.com/astgate/astgate/validator"
)

// Input says how to read a text.
type Input string

// The ways to read. The zero Input is InputAuto.
const (
	InputAuto     Input = "auto"
	InputPython   Input = "python"
	InputMarkdown Input = "markdown"
	InputNotebook Input = "notebook"
	// InputShell reads one command: the Python that it runs, its installs and its risks. It needs no Python to be valid,
	// and the files that it writes or patches are left to the caller.
	InputShell Input = "shell"
)

// Source is a text to check.
type Source struct {
	// ID is copied to the result.
	ID string
	// Path, if the text has one, tells a .py file from a reply and places it in a layer. It is never opened.
	Path string
	// Pasted says that Path is only where the code is meant to go, so the text may be a reply whatever Path ends in.
	Pasted bool
	// Text is the text, or with Raw the bytes of a file.
	Text string
	// Raw says that Text is yet to be decoded, by its byte order mark or coding line.
	Raw   bool
	Input Input
	// Effects asks for [Result.Effects] even if the policy does not, and Survey for [Result.Survey].
	Effects, Survey bool
	// Beside, if set, holds the Python files that come with this one. It may import them; they are not judged.
	Beside *Texts
}

// Texts holds the text of files, by path. A [Source] points to it, and so can still be compared and be a map's key.
type Texts map[string]string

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
	// Files are the files that the text names or changes.
	Files []File
}

// File is a Python file that an answer gives or changes.
type File struct {
	// Name is the path as the answer has it, and is not to be trusted. It is empty for an edit that names no file.
	Name string
	// Edited says that the text holds only changes to the file. If it does not, Code is the whole.
	Edited bool
	Code   string
	// Lines are the lines of the text that hold it, or that are added to it.
	Lines []Lines
}

// Checker applies one policy. It is safe for concurrent use.
type Checker struct {
	settings analysis.Settings
	core     validator.Policy
	strict   bool
	effects  bool
	// isCoreOnly says that the tree alone decides: there is no other rule, no further forbidden function and no effect to list.
	isCoreOnly bool
	maxSize    int
	// project lists the folders whose files an edit may name.
	project []string
	// provided lists the names that the policy gives to the code, or forbids it to call.
	provided []string
}

// Check judges a program or a model's reply. A policy that is wrong gives [Unreadable].
// To check many texts, make one [Checker].
func Check(text string, policy Policy) Result {
	checker, err := New(policy)
	if err != nil {
		return unreadable("", &Error{Message: err.Error()})
	}
	return checker.Check(Source{Text: text})
}

// Check judges a source.
func (c *Checker) Check(source Source) (result Result) {
	defer onFault(func(err *Error) { result = unreadable(source.ID, err) })
	room := limit.ForEdits.Room()
	defer room.Leave()
	r := c.read(source, lowering.Skeleton, room)
	result = r.judge().result
	r.release()
	return result
}

// Inspect is Check, with the tree and the code.
func (c *Checker) Inspect(source Source) (inspection Inspection) {
	defer onFault(func(err *Error) { inspection = Inspection{Result: unreadable(source.ID, err)} })
	room := limit.ForEdits.Room()
	defer room.Leave()
	return c.read(source, lowering.Whole, room).inspect()
}
