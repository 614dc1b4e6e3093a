// Package known is astgate's own table of well-known packages: what each is imported as, and the name to install.
package known

import (
	_ "embed" // for the table
	"iter"
	"sort"
	"strings"

	"github.com/astgate/astgate/internal/base/suggest"
)

// table is sorted text that is searched where it lies, so that it costs nothing until it is asked. Each line has an
// import name and then the packages that provide it, the usual one first, by their normalised names:
//
//	cv2 opencv-python opencv-python-headless
//	google.cloud.storage google-cloud-storage
//
//go:embed packages.txt
var table string

// noImport heads the line of the packages that have nothing to import, such as stubs.
const noImport = "-"

// Provider gives the package to install for a module or for anything below it.
func Provider(module string) (name string, ok bool) {
	// No import name in the table has more parts, so a longer name need not be tried whole.
	const mostParts = 4
	end := -1
	for range mostParts {
		part, _, more := strings.Cut(module[end+1:], ".")
		end += 1 + len(part)
		if imported, packages := lineFrom(module[:end]); imported == module[:end] && imported != noImport {
			name, _, _ = strings.Cut(packages, " ")
		}
		if !more {
			break
		}
	}
	return name, name != ""
}

// HasModule reports whether a module is of a known package, or is a namespace that holds one, as google.cloud is.
func HasModule(module string) bool {
	if strings.HasPrefix(module, ".") {
		return false // no package has a relative name, and the search for one is slow
	}
	if _, ok := Provider(module); ok {
		return true
	}
	imported, _ := lineFrom(module + ".")
	return strings.HasPrefix(imported, module+".")
}

// lineFrom gives the first line whose import name is not before key.
func lineFrom(key string) (imported, packages string) {
	lineAround := func(offset int) (string, string) {
		line, _, _ := strings.Cut(table[strings.LastIndexByte(table[:offset], '\n')+1:], "\n")
		imported, packages, _ := strings.Cut(line, " ")
		return imported, packages
	}
	return lineAround(sort.Search(len(table), func(offset int) bool {
		imported, _ := lineAround(offset)
		return imported >= key
	}))
}

// Imports gives the import names of a package, however its name is spelt, and whether the package is known.
func Imports(name string) (imports []string, ok bool) {
	if name = Normalize(name); strings.ContainsAny(name, " \n") {
		return nil, false
	}
	for from := 0; ; {
		i := strings.Index(table[from:], " "+name)
		if i < 0 {
			return imports, ok
		}
		if from += i + 1 + len(name); table[from] == ' ' || table[from] == '\n' {
			imported, _, _ := strings.Cut(table[strings.LastIndexByte(table[:from], '\n')+1:], " ")
			if ok = true; imported != noImport {
				imports = append(imports, imported)
			}
		}
	}
}

// Normalize gives a package's name as indexes compare it: in lower case, with - for each run of -, _ and dots.
func Normalize(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '-' || r == '_' || r == '.' }), "-")
}

// ProviderOfSpelling gives the package to install for a top-level import name that is written as a package's name may
// be, in any letter case: pillow for "pil".
func ProviderOfSpelling(name string) (string, bool) {
	name = strings.ReplaceAll(Normalize(name), "-", "_")
	for imported, provider := range entries() {
		if strings.EqualFold(imported, name) {
			return provider, true
		}
	}
	return "", false
}

// Nearest gives a known package that is one slip from name: a letter wrong, missing, added or swapped with the next.
func Nearest(name string) (string, bool) {
	// Most short names are one slip from another.
	const shortest = 4
	name = Normalize(name)
	for _, candidate := range entries() {
		if len(name) >= shortest && suggest.IsOneSlip(name, candidate) {
			return candidate, true
		}
	}
	return "", false
}

// entries gives each import name with each package that provides it.
func entries() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for line := range strings.Lines(table) {
			imported, packages, _ := strings.Cut(line[:len(line)-1], " ")
			for name := range strings.SplitSeq(packages, " ") {
				if !yield(imported, name) {
					return
				}
			}
		}
	}
}
