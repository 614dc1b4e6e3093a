// Package frontend decodes, lexes and parses Python 3.8 to 3.15 into gpython's AST, completed by
// package pyast. It accepts what CPython's ast.parse accepts, and never runs anything.
//
// The parser is recursive descent over tokens pulled one at a time. It goes back only to the start
// of a statement, and only once, so its work is linear. Source with an error is read twice: once
// to find the first error, and once more to keep every statement that can be read.
package frontend

import (
	"fmt"
	"math"
	"strings"

	"github.com/astgate/astgate/frontend/internal/charset"
	"github.com/astgate/astgate/frontend/pyast"
)

// The limits. Go cannot recover from a stack overflow, so they also protect every walk of the tree.
const (
	maxSourceBytes = math.MaxInt32
	maxBrackets    = 200 // this and the next three are CPython's
	maxBlocks      = 99
	maxFStrings    = 149
	maxFieldDepth  = 3
	maxTreeDepth   = 10_000 // of one simple statement, or one header of a compound statement
	maxBranches    = 100_000
)

// Parse reads a program. The File is never nil: after an error, which is an [*Error], it holds the
// statements that could be read. A block with none holds a Pass with an empty span, a Try may have
// no clauses and a Match no cases, and a body whose header is broken stands in that statement's place.
func Parse(source string) (*pyast.File, error) { return unlimited().parse(source, false) }

// ParseStrict is [Parse], but stops at an error and then returns no File.
func ParseStrict(source string) (*pyast.File, error) { return unlimited().parseStrict(source, false) }

// Release hands a file's memory back for a later [Parse]. It is optional. The file and its nodes
// must not be used afterwards; the names and literal values taken from them stay valid.
func Release(file *pyast.File) {
	if file == nil {
		return
	}
	if p, ok := file.Memory.(*parser); ok {
		*file = pyast.File{}
		p.release()
	}
}

// checkText refuses what is not Python wherever it stands, in a comment or string too.
func checkText(source string) error {
	if len(source) > maxSourceBytes {
		return newError(source, 0, "source is too large: the limit is 2 GiB")
	}
	valid := charset.ValidPrefix(source)
	if offset := strings.IndexByte(source[:valid], 0); offset >= 0 {
		return newError(source, offset, "source code cannot contain null bytes")
	}
	if valid < len(source) {
		return newError(source, valid, fmt.Sprintf("byte 0x%02x is not valid UTF-8", source[valid]))
	}
	return nil
}
