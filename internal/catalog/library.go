package catalog

import (
	"embed"
	"hash/maphash"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/astgate/astgate/internal/base/dotted"
)

//go:embed data/*.txt
var files embed.FS

// Library is one file of the catalog.
type Library struct {
	File string
	// imports are the top-level names that it speaks of, and complete the modules whose effects are all listed.
	imports, complete []string

	once sync.Once
	// spelt holds the patterns whose last name has no wildcard, and chains finds them by a hash of that name.
	spelt  []speltPattern
	chains []uint32
	// loose holds the others, and outlines the outline of each.
	loose    []loosePattern
	outlines []outline
	// named holds the last names of the rows that hold wherever they are written.
	named []string
	// untypedShapes has the bit of each method that a ?. row spells out, and looseUntyped holds the other ?. rows, less that start.
	untypedShapes uint64
	looseUntyped  []loosePattern
}

// speltPattern and loosePattern are each one of the patterns that a row's braces make.
type speltPattern struct {
	text string
	*row
	// next is 1 more than the index of the next in its chain, or 0.
	next uint32
}

type loosePattern struct {
	pattern
	*row
}

var anywhere = Library{File: "anywhere.txt"}

// Anywhere returns the file of names that mean the same whichever library they come from.
func Anywhere() *Library { return &anywhere }

// Guesses appends what the libraries that a program imports say of a method of that name.
func Guesses(facts Facts, method string, imported []*Library) Facts {
	for _, l := range imported {
		if l.once.Do(l.load); l.untypedShapes&ShapeOf(method) != 0 {
			for candidate := range l.withName(method) {
				if len(candidate.text) == len(Untyped)+len(method) && strings.HasPrefix(candidate.text, Untyped) {
					facts = append(slices.Clip(facts), candidate.parsed().facts...)
				}
			}
		}
		for i := range l.looseUntyped {
			if candidate := &l.looseUntyped[i]; candidate.fits(method, method) {
				facts = append(slices.Clip(facts), candidate.parsed().facts...)
			}
		}
	}
	return facts
}

// ShapeOf picks one of 64 bits by a name's length and first letter.
func ShapeOf(name string) uint64 {
	if name == "" {
		return 0
	}
	return 1 << ((uint(name[0]) + 7*uint(len(name))) % 64)
}

// Lists reports whether a row whose pattern has that start has a fact that is wanted.
func (l *Library) Lists(start string, wanted func(*Fact) bool) bool {
	l.once.Do(l.load)
	return slices.ContainsFunc(l.spelt, func(c speltPattern) bool {
		return strings.HasPrefix(c.text, start) && slices.ContainsFunc(c.parsed().facts, wanted)
	})
}

// Named lists the last names of the rows that hold wherever their name is written.
func (l *Library) Named() []string {
	l.once.Do(l.load)
	return l.named
}

// match appends the facts of the rows that match a path, in the order of the file. spelt says that one has
// the path's last name with no wildcard.
func (l *Library) match(facts Facts, path string) (all Facts, spelt bool) {
	l.once.Do(l.load)
	start, name := len(facts), dotted.Last(path)
	add := func(matched *row) {
		if !slices.Contains(facts[start:], matched.parsed().facts[0]) {
			facts = append(facts, matched.facts...)
		}
	}
	for candidate := range l.withName(name) {
		if Matches(candidate.text, path) {
			add(candidate.row)
		}
	}
	spelt = len(facts) > start
	// What is harmless is an exception to the rows that take any last name.
	if !facts[start:].Has(Harmless, "") {
		has := outlineOf(path, name, path)
		for i, needed := range l.outlines {
			if needed&^has == 0 && l.loose[i].fits(path, name) {
				add(l.loose[i].row)
			}
		}
	}
	if len(facts) > start+1 {
		slices.SortStableFunc(facts[start:], func(a, b *Fact) int { return a.Line - b.Line })
	}
	return slices.Clip(facts), spelt
}

// withName yields the patterns that have a last name, in the order of the file.
func (l *Library) withName(name string) iter.Seq[*speltPattern] {
	return func(yield func(*speltPattern) bool) {
		for next := *l.chainOf(name); next != 0; next = l.spelt[next-1].next {
			if candidate := &l.spelt[next-1]; dotted.Last(candidate.text) == name && !yield(candidate) {
				return
			}
		}
	}
}

func (l *Library) chainOf(name string) *uint32 {
	return &l.chains[maphash.String(seed, name)%uint64(len(l.chains))]
}

func (l *Library) add(text string, row *row) {
	name := dotted.Last(text)
	method, isUntyped := strings.CutPrefix(text, Untyped)
	if hasWildcard(name) {
		loose := loosePattern{newPattern(text), row}
		if l.loose, l.outlines = append(l.loose, loose), append(l.outlines, loose.outline()); isUntyped {
			l.looseUntyped = append(l.looseUntyped, loosePattern{newPattern(method), row})
		}
	} else if l.spelt = append(l.spelt, speltPattern{text: text, row: row}); isUntyped {
		l.untypedShapes |= ShapeOf(name)
	}
	if row.named {
		l.named = append(l.named, name)
	}
}

// load takes a few large allocations and no map, since checking one small file waits for it.
func (l *Library) load() {
	const patternsPerRow, patternLength = 4, 32
	rows := l.rows()
	l.spelt = make([]speltPattern, 0, patternsPerRow*len(rows))
	var texts strings.Builder
	texts.Grow(patternLength * cap(l.spelt))
	scratch := make([]byte, 0, longestPath)
	for _, row := range rows {
		expand(scratch, row.head, func(expanded []byte) {
			texts.Write(expanded)
			l.add(texts.String()[texts.Len()-len(expanded):], row)
		})
	}
	l.chains = make([]uint32, 2*len(l.spelt)+1)
	for i := len(l.spelt) - 1; i >= 0; i-- {
		chain := l.chainOf(dotted.Last(l.spelt[i].text))
		l.spelt[i].next, *chain = *chain, uint32(i+1)
	}
}
