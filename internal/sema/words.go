package sema

import (
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
)

// wordFilter is a Bloom filter of the names and attributes in a program. Most rules look for a few
// rare words, and this spares each of them a pass over the whole.
type wordFilter [wordFilterBits / 64]uint64

const wordFilterBits = 1 << 15

// wordBit hashes only a word's length and three of its bytes: a wrong guess costs time, and nothing else.
func wordBit(word string) (index int, mask uint64) {
	if word == "" {
		return 0, 1
	}
	if word[0] == 's' && strings.HasPrefix(word, "spawn") || word[0] == 'p' && strings.HasPrefix(word, "posix_spawn") {
		word = "spawn" // a family with any ending
	}
	sample := uint32(len(word)) | uint32(word[0])<<8 | uint32(word[len(word)/2])<<16 | uint32(word[len(word)-1])<<24
	bit := sample * 0x9E3779B1 >> 17
	return int(bit / 64), 1 << (bit % 64)
}

func (f *wordFilter) add(word string) {
	index, mask := wordBit(word)
	f[index] |= mask
}

// MayMention is false if the program has none of the words as a name that it reads, an attribute or an imported name.
func (m *Module) MayMention(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		index, mask := wordBit(word)
		return m.words[index]&mask != 0
	})
}

// noteOtherWords adds the words that are neither read nor taken as attributes: the parts of a module's name, and a pattern's attributes.
func (m *Module) noteOtherWords() {
	addParts := func(module ast.Identifier) {
		for part := range strings.SplitSeq(string(module), ".") {
			m.words.add(part)
		}
	}
	for _, statement := range m.Imports {
		switch n := statement.(type) {
		case *ast.ImportFrom:
			addParts(n.Module)
		case *ast.Import:
			for _, alias := range n.Names {
				addParts(alias.Name)
			}
		}
	}
	for _, pattern := range m.ClassPatterns {
		for _, attribute := range pattern.KwdAttrs {
			addParts(attribute)
		}
	}
	m.looksUp = m.MayMention(fetcherWords...) || m.MayMention(namespaceWords...)
}

// Every way to a [Lookup] has one of these words: the functions that fetch by name, and the names of name spaces.
var (
	fetcherWords   = []string{"getattr", "getattr_static", "__getattribute__", "attrgetter", "methodcaller", "getitem", "__import__", "import_module"}
	namespaceWords = []string{
		"globals", "locals", "vars", "modules", "__dict__", "__globals__", "__self__",
		"builtins", "_builtins", "__builtins__", "bltns", "_bltns",
	}
)

// MayCallPoliced is false if no call can be to a forbidden or query function, or import anything:
// one of those must be named somewhere, or else fetched by a look-up.
func (m *Module) MayCallPoliced() bool {
	return m.MayMention("eval", "exec", "system", "spawn", QueryFunction, string(pyast.ShellEscape)) || m.looksUp
}
