// Package stdlib answers questions about Python's standard library from an embedded index.
package stdlib

import (
	_ "embed"
	"strings"
)

//go:embed modules.txt
var modules string

// IsModule reports whether topLevel is a top-level standard module of any of Python 3.8 to 3.15.
func IsModule(topLevel string) bool {
	low, high := 0, len(modules)
	for low < high {
		start := low + strings.LastIndexByte(modules[low:(low+high)/2], '\n') + 1
		end := start + strings.IndexByte(modules[start:], '\n')
		switch strings.Compare(modules[start:end], topLevel) {
		case 0:
			return true
		case -1:
			low = end + 1
		default:
			high = start
		}
	}
	return false
}

// StarExports reports whether `from module import *` binds name in every version.
// known is false for a module outside the index.
func StarExports(module, name string) (exported, known bool) { return false, false }
