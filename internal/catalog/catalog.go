// Package catalog holds what astgate knows about libraries, as text: a file in data/ for each library or family.
// docs/catalog.md describes the format.
//
// Nothing is read at start-up. A file is split into rows when a program first names its library, a row is parsed
// when a name first matches it, and the answer for each name is remembered.
package catalog

import (
	"hash/maphash"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/astgate/astgate/internal/base/dotted"
	"github.com/astgate/astgate/internal/base/recall"
	"github.com/astgate/astgate/internal/python/stdlib"
)

// Entry is what the catalog says of one name. Its facts are shared, and must not be changed.
type Entry struct {
	// Path is the name as the catalog spells it: requests.Session().get for requests.session().get.
	Path  string
	Facts Facts
	// Typed says that its own library's file spells its last name out, so nothing need be guessed from that.
	Typed bool
}

// Untyped starts the path of a method whose receiver's type is not known, as in ?.to_csv.
const Untyped = "?."

// longestPath bounds the work on one name. No library has a longer one.
const longestPath = 256

var (
	// unlisted remembers which names the catalog has nothing to say of, as it has of most. listed keeps the
	// latest entry for each hash of the others. A batch asks for the same few throughout.
	unlisted recall.Table
	listed   [1 << 12]atomic.Pointer[answer]
	seed     = maphash.MakeSeed()
)

type answer struct {
	asked recall.Question
	Entry
}

// The kinds of question.
const (
	ofPath = iota
	ofMethod
)

// Lookup returns the entry for a path, in which () stands for a call's result: "sqlite3.connect().execute".
func Lookup(path string) Entry {
	if len(path) > longestPath {
		return Entry{Path: Untyped + dotted.Last(path), Facts: Method(dotted.Last(path)).Facts}
	}
	return remembered(recall.Question{Kind: ofPath, Subject: path}, find)
}

// Method returns what is known of any method of that name, whatever the program imports. Its Path is the name.
func Method(name string) Entry {
	if len(name) > longestPath-len(Untyped) {
		return Entry{}
	}
	return remembered(recall.Question{Kind: ofMethod, Subject: name}, func(name string) Entry {
		facts, _ := Anywhere().match(nil, Untyped+name)
		return Entry{Path: name, Facts: facts}
	})
}

func remembered(asked recall.Question, find func(string) Entry) Entry {
	var found *answer
	isUnlisted := func() bool {
		entry := find(asked.Subject)
		if len(entry.Facts) > 0 || entry.Typed || entry.Path != asked.Subject {
			found = newAnswer(asked, entry)
		}
		return found == nil
	}
	if unlisted.Answer(asked, isUnlisted) {
		return Entry{Path: asked.Subject}
	}
	slot := &listed[(maphash.String(seed, asked.Subject)+uint64(asked.Kind))%uint64(len(listed))]
	if known := slot.Load(); known != nil && known.asked == asked {
		return known.Entry
	}
	if found == nil {
		found = newAnswer(asked, find(asked.Subject))
	}
	slot.Store(found)
	return found.Entry
}

// newAnswer copies the names, which may be slices of a program that the answer must not keep alive.
func newAnswer(asked recall.Question, entry Entry) *answer {
	isSame := entry.Path == asked.Subject
	if asked.Subject = strings.Clone(asked.Subject); isSame {
		entry.Path = asked.Subject
	}
	return &answer{asked, entry}
}

func find(asked string) Entry {
	entry := Entry{Path: asked}
	// What a call returns, or a name stands for, replaces it in every longer path.
	if owner, called := strings.CutSuffix(asked, "()"); called {
		made := Lookup(owner)
		if fact := made.Facts.First(Returns, ""); fact != nil {
			entry.Path = fact.Text
		} else if made.Path != owner {
			entry.Path = made.Path + "()"
		}
	} else if dot := strings.LastIndexByte(asked, '.'); dot > 0 {
		if owner := Lookup(asked[:dot]).Path; owner != asked[:dot] {
			entry.Path = owner + asked[dot:]
		}
	}
	entry.matchOwnLibrary()
	if fact := entry.Facts.First(Same, ""); fact != nil {
		entry.Path = fact.Text
		entry.matchOwnLibrary()
	}
	if !entry.Typed {
		entry.followImport()
	}
	entry.Facts, _ = Anywhere().match(entry.Facts, entry.Path)
	return entry
}

func (e *Entry) matchOwnLibrary() {
	e.Facts, e.Typed = nil, false
	if library := LibraryOf(stdlib.TopLevel(e.Path)); library != nil {
		e.Facts, e.Typed = library.match(nil, e.Path)
	}
}

// followImport sees a function that is reached through a library which imports its module, as tempfile._shutil.rmtree
// and seaborn.utils.pd.read_csv are. Only one with an effect counts, and only of a standard module or a usual alias:
// a library's own submodule often has the name of another, as tensorflow.random and llama_index.llms.openai do.
func (e *Entry) followImport() {
	top, rest, _ := strings.Cut(e.Path, ".")
	if !strings.Contains(rest, ".") || strings.Contains(e.Path, "(") || LibraryOf(top) == nil && !stdlib.IsModule(top) {
		return
	}
	for ; strings.Contains(rest, "."); _, rest, _ = strings.Cut(rest, ".") {
		name, tail, _ := strings.Cut(strings.TrimPrefix(rest, "_"), ".")
		module, ok := importedAs(name)
		if !ok {
			continue
		}
		inner := Entry{Path: module + "." + tail}
		if inner.matchOwnLibrary(); slices.ContainsFunc(inner.Facts, (*Fact).IsEffect) {
			e.Path, e.Facts, e.Typed = inner.Path, inner.Facts, inner.Typed
			return
		}
	}
}

// importedAs gives the module that has a name for its usual alias, or else the standard one of that name with rows.
func importedAs(name string) (module string, ok bool) {
	if module, ok = Conventional(name); ok && module != name && !strings.Contains(module, ".") {
		return module, true
	}
	return name, LibraryOf(name) != nil && stdlib.IsModule(name)
}
