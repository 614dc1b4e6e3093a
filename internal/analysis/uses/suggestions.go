package uses

import (
	"github.com/astgate/astgate/internal/base/suggest"
	"github.com/astgate/astgate/internal/python/library"
)

// This file rations the searches for a nearest name: by number in a program, and by their work in the whole snippet.

// lettersPerName is what listing a name costs, in the time that comparing two letters takes.
const lettersPerName = 100

// MaySearch reports whether there is room for one more search, which may read a whole namespace.
func (u *Uses) MaySearch() bool {
	const mostSearches, lettersPerSearch = 200, 100_000
	u.searches++
	return u.searches <= mostSearches && u.Budget.MaySuggest(lettersPerSearch)
}

// Names lists a thing's attributes for a search. A long list counts as many searches.
func (u *Uses) Names(owner library.Thing) []string {
	const namesPerSearch = 2000
	names := u.Types().Library.Names(owner)
	u.searches += len(names) / namesPerSearch
	u.Budget.MaySuggest(lettersPerName * len(names))
	return names
}

// Nearest is [suggest.Nearest], within the ration.
func (u *Uses) Nearest(word string, candidates []string) (string, bool) {
	if !u.mayCompare(word, candidates) {
		return "", false
	}
	return suggest.Nearest(word, candidates)
}

// Slip is [suggest.Slip], within the ration.
func (u *Uses) Slip(word string, lists ...[]string) (string, bool) {
	if !u.mayCompare(word, lists...) {
		return "", false
	}
	return suggest.Slip(word, lists...)
}

func (u *Uses) mayCompare(word string, lists ...[]string) bool {
	if len(word) > suggest.LongestWord {
		return false
	}
	letters := 0
	for _, candidates := range lists {
		for _, candidate := range candidates {
			letters += lettersPerName + len(word)*len(candidate)
		}
	}
	return u.Budget.MaySuggest(letters)
}
