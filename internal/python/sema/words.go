package sema

import (
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"
)

// wordFilter is a Bloom filter of the names and attributes in a program. Most rules look for a few
// rare words, and this spares each of them a pass over the whole.
type wordFilter [1 << wordFilterLog / 64]uint64

const wordFilterLog = 15

// sketch hashes only a word's length and three of its bytes, for where a wrong guess costs time and
// nothing else. Its high bits are the best.
func sketch(word string) uint32 {
	if word == "" {
		return 0
	}
	return (uint32(len(word)) | uint32(word[0])<<8 | uint32(word[len(word)/2])<<16 | uint32(word[len(word)-1])<<24) * 0x9E3779B1
}

// add returns the word's sketch.
func (f *wordFilter) add(word string) uint32 {
	hash := sketch(word)
	bit := hash >> (32 - wordFilterLog)
	f[bit/64] |= 1 << (bit % 64)
	if isSpawn(word) {
		bit = sketch("spawn") >> (32 - wordFilterLog)
		f[bit/64] |= 1 << (bit % 64)
	}
	return hash
}

// isSpawn matches a family of names that may have any ending.
func isSpawn(word string) bool {
	// Their rarest letters come first: a test of the length is one that the processor cannot foresee.
	last := len(word) - 1
	return last >= 0 && (word[min(3, last)] == 'w' || word[min(4, last)] == 'x') &&
		(strings.HasPrefix(word, "spawn") || strings.HasPrefix(word, "posix_spawn"))
}

func (f *wordFilter) has(word string) bool {
	bit := sketch(word) >> (32 - wordFilterLog)
	return f[bit/64]&(1<<(bit%64)) != 0
}

// FiltersOff makes every quick test that only skips work answer "maybe". It is for the test which shows that those
// change no finding, and must not be set while anything is being checked.
var FiltersOff bool

// MayMention is false if the program has none of the words as a name that it reads, an attribute or an imported name.
func (m *Module) MayMention(words ...string) bool {
	// Another file may hand on anything under any name.
	if m.Exports != nil {
		return true
	}
	for _, word := range words {
		if m.words.has(word) {
			return true
		}
	}
	return FiltersOff
}

// ReadsNamed lists, in order of evaluation, those of [Module.Reads] that are spelt as one of the names.
func (m *Module) ReadsNamed(names ...string) []*ast.Name {
	return named(m, m.Reads, m.readWords, names)
}

// AttributesNamed is [Module.ReadsNamed] for [Module.Attributes].
func (m *Module) AttributesNamed(names ...string) []*ast.Attribute {
	return named(m, m.Attributes, m.attributeWords, names)
}

// named goes by the sketches, and so leaves nearly every node unread.
func named[N ast.Expr](m *Module, nodes []N, sketches []uint32, names []string) (found []N) {
	wanted := make([]uint32, 0, 16)
	var bits uint64
	for _, name := range names {
		if m.words.has(name) {
			wanted, bits = append(wanted, sketch(name)), bits|nameBit(sketch(name))
		}
	}
	if bits == 0 {
		return nil
	}
	for i, hash := range sketches {
		if bits&nameBit(hash) != 0 && slices.Contains(wanted, hash) && slices.Contains(names, LastName(nodes[i])) {
			found = append(found, nodes[i])
		}
	}
	return found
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
	m.looksUp = m.mayLookUp()
}

func (m *Module) mayLookUp() bool {
	return m.MayMention(fetcherWords...) || m.MayMention(namespaceWords...)
}

// Every way to a [Lookup] has one of these words: the functions that fetch by name, and the names of name spaces.
var (
	fetcherWords   = []string{"getattr", "getattr_static", "__getattribute__", "attrgetter", "methodcaller", "getitem", "__import__", "import_module"}
	namespaceWords = []string{
		"globals", "locals", "vars", "modules", "__dict__", "__globals__", "__self__",
		"builtins", "_builtins", "__builtins__", "bltns", "_bltns",
	}
)
