package catalog

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/astgate/astgate/internal/python/stdlib"
)

// This file finds the library that speaks of an import name, from the files' headers alone.

type index struct {
	all      []*Library
	byImport map[string]*Library
	families []family
}

// family is a library that takes every import name with some start, as langchain* does.
type family struct {
	start   string
	library *Library
}

// longestHeader is how much of each file is read to index it.
const longestHeader = 1 << 10

var libraries = sync.OnceValue(func() *index {
	entries, _ := files.ReadDir("data")
	x := &index{byImport: make(map[string]*Library, 8*len(entries))}
	var head [longestHeader]byte
	for _, entry := range entries {
		library := &anywhere
		if entry.Name() != anywhere.File {
			library = &Library{File: entry.Name()}
			file, _ := files.Open("data/" + entry.Name())
			length, _ := io.ReadFull(file, head[:])
			library.readHeader(head[:length])
		}
		x.add(library)
	}
	return x
})

func (x *index) add(library *Library) {
	x.all = append(x.all, library)
	for _, name := range library.imports {
		x.byImport[name] = library
		if start, isFamily := strings.CutSuffix(name, "*"); isFamily {
			x.families = append(x.families, family{start, library})
		}
	}
}

// readHeader takes the lines that a file starts with: `import a b`, then `complete` alone or with modules.
func (l *Library) readHeader(head []byte) {
	for {
		line, rest, isWhole := bytes.Cut(head, []byte("\n"))
		if head = rest; !isWhole || len(line) == 0 || line[0] == '#' {
			return
		}
		switch words := strings.Fields(string(line)); {
		case words[0] == "import":
			l.imports = append(l.imports, words[1:]...)
		case len(words) == 1:
			l.complete = l.imports
		default:
			l.complete = append(l.complete, words[1:]...)
		}
	}
}

// Libraries lists every file.
func Libraries() []*Library { return libraries().all }

// LibraryOf returns the file that speaks of a top-level import name, or nil.
func LibraryOf(name string) *Library {
	x := libraries()
	if library := x.byImport[name]; library != nil {
		return library
	}
	for _, family := range x.families {
		if strings.HasPrefix(name, family.start) {
			return family.library
		}
	}
	return nil
}

// Imports lists the top-level names that the file speaks of.
func (l *Library) Imports() []string { return l.imports }

// IsComplete reports whether all the effects of a module outside the standard library are listed.
func IsComplete(module string) bool {
	library := LibraryOf(stdlib.TopLevel(module))
	return library != nil && slices.ContainsFunc(library.complete, func(known string) bool {
		return Matches(known, module) || Matches(known+".~", module)
	})
}
