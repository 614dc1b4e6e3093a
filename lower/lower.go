// Package lower turns a parsed program into the eight-node tree, for callers that use package
// frontend themselves. To go from text to a tree with locations, use astgate.Checker.Lower.
package lower

import (
	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/python/lowering"
	"github.com/astgate/astgate/internal/python/sema"
	"github.com/astgate/astgate/validator"
)

// File lowers a program, dropping nothing that can run. It fails only if the program's names are too tangled
// to resolve, or its tree is past the limits in docs/limits.md.
func File(file *pyast.File) (*validator.Node, error) {
	module := sema.Analyze(file)
	defer module.Release()
	tree := lowering.Module(module, lowering.Whole, 0)
	if err := module.Budget.Err(); err != nil {
		return nil, err
	}
	if module.GaveUp() {
		return nil, sema.ErrTangled
	}
	return tree.Root, nil
}
