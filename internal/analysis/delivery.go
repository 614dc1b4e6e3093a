package analysis

import (
	"github.com/astgate/astgate/internal/base/dotted"
	"github.com/astgate/astgate/internal/input/shell"
	"github.com/astgate/astgate/internal/python/library"
)

// Delivery says how the code arrived, where that changes what it may take for granted.
type Delivery struct {
	// Fragment says that the code is cut out of more, from which its names may come.
	Fragment bool
	// Interactive says that IPython or a prompt runs the code, as in a notebook or a transcript.
	Interactive bool
	// Brought are the modules, by import name, that the same answer brings. Siblings is the same, unless the codebase has them.
	Brought, Siblings dotted.Names
	// SiblingSources holds the source of those that it brings whole, and only once.
	SiblingSources map[string]*library.Source
	// Installs is what the answer's shell text and magics install, or nil.
	Installs *Installed
	// Script is set for the pass over an answer's shell text, and nil for Python.
	Script *shell.Script
}
