package astgate

import (
	"github.com/astgate/astgate/internal/policy/limit"
	"github.com/astgate/astgate/internal/python/lowering"
	"github.com/astgate/astgate/validator"
)

// TreeOptions say what a tree holds. docs/tree.md describes each.
type TreeOptions struct {
	// Locations fills [validator.Node.Loc], and Detail [validator.Node.Detail].
	Locations, Detail bool
	// Partial asks for the tree of what could be read, even when there is an error.
	Partial bool
}

// Lower gives use the tree of a source that was fully read; any other is an [*Error].
// The tree's memory is reused once use returns.
func (c *Checker) Lower(source Source, locations bool, use func(*validator.Node)) error {
	return c.LowerWith(source, TreeOptions{Locations: locations}, use)
}

// LowerWith is [Checker.Lower] with more options. A partial tree comes with the error, and only if some code was found.
func (c *Checker) LowerWith(source Source, options TreeOptions, use func(*validator.Node)) (err error) {
	defer onFault(func(fault *Error) { err = fault })
	mode := lowering.Whole
	if options.Detail {
		mode = lowering.Detailed
	}
	room := limit.ForEdits.Room()
	defer room.Leave()
	r := c.read(source, mode, room)
	r.lower()
	// use may check another source, which would wait for the same room.
	if room.Leave(); r.err == nil || options.Partial {
		if root := r.root(options.Locations); root != nil {
			r.releaseSyntax()
			use(root)
		}
	}
	if r.release(); r.err != nil {
		return r.err
	}
	return nil
}

// Validate applies the policy's core rules to a tree from anywhere, as [validator.ValidateCodeAST] does.
func (c *Checker) Validate(root *validator.Node) (bool, []string) {
	policy := c.core
	policy.AllowsImport = c.settings.Allowlist.Allows
	policy.ForbiddenCalls = c.settings.ExtraForbidden
	messages := []string{}
	for _, violation := range validator.Violations(root, policy) {
		if violation.Rule == "" || c.settings.Selected(violation.Rule) != nil {
			messages = append(messages, violation.Message)
		}
	}
	return len(messages) == 0, messages
}
