package analysis

import (
	"strings"

	"github.com/astgate/astgate/internal/base/recall"
	"github.com/astgate/astgate/internal/python/sema"
)

// Question is a quick test of a path, whose answer is the same for every program of a codebase.
type Question int32

// The questions.
const (
	// TakesByPosition asks whether a function is content with a count of arguments.
	TakesByPosition Question = iota
	// HasPlainMember asks whether a name leads from an owner to something that exists and is no module.
	HasPlainMember
)

// Recall is find, which is spared if an earlier program asked the same of a path that means the same there.
func (p *Pass) Recall(question Question, path, name string, count int, find func() bool) bool {
	if len(p.Siblings) > 0 || strings.HasPrefix(path, ".") || sema.FiltersOff {
		return find()
	}
	return p.recalled.Answer(recall.Question{Kind: int32(question), Count: int32(count), Setting: p.Codebase.identity, Subject: path, Name: name}, find)
}
