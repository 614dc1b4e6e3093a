package catalog

import (
	"strings"

	"github.com/astgate/astgate/internal/base/dotted"
)

// pattern is a pattern with no braces, and the parts of it by which most paths are turned away at once.
type pattern struct {
	spelt string
	// start and end are what stands before the first wildcard and after the last.
	start, end string
	// name is the last name, if it has a wildcard that stays inside it.
	name string
}

func newPattern(spelt string) pattern {
	p := pattern{spelt: spelt, start: spelt}
	if first := strings.IndexAny(spelt, "*~"); first >= 0 {
		p.start, p.end = spelt[:first], strings.TrimPrefix(spelt[strings.LastIndexAny(spelt, "*~")+1:], ".")
		if name := dotted.Last(spelt); strings.Contains(name, "*") && !strings.Contains(name, "**") && !strings.Contains(name, "~") {
			p.name = name
		}
	}
	return p
}

// outline is the letters that turn most paths away: a bit for the first of the path, the first of its last name, and the last.
type outline uint64

func outlineOf(path, name, end string) (o outline) {
	const bitsEach = 21
	if path != "" {
		o |= 1 << (path[0] % bitsEach)
	}
	if name != "" {
		o |= 1 << (bitsEach + name[0]%bitsEach)
	}
	if end != "" {
		o |= 1 << (2*bitsEach + end[len(end)-1]%bitsEach)
	}
	return o
}

// outline has only the letters that the pattern spells out.
func (p *pattern) outline() outline {
	name, _, _ := strings.Cut(p.name, "*")
	return outlineOf(p.start, name, p.end)
}

// fits takes a path and its last name.
func (p *pattern) fits(path, name string) bool {
	return strings.HasSuffix(path, p.end) && strings.HasPrefix(path, p.start) && (p.name == "" || Matches(p.name, name)) && Matches(p.spelt, path)
}

// Matches reports whether a path fits a pattern. In it, * stands for part of one name, ** for names and the dots
// between them, and ~ for anything, calls included. "**." and "~." may also stand for nothing at all.
func Matches(pattern, path string) bool {
	for i := range len(pattern) {
		switch {
		case pattern[i] == '~':
			return matchesRun(pattern[i+1:], path[i:], "")
		case strings.HasPrefix(pattern[i:], "**"):
			return matchesRun(pattern[i+2:], path[i:], "(")
		case pattern[i] == '*':
			return matchesRun(pattern[i+1:], path[i:], "(.")
		case i == len(path) || pattern[i] != path[i]:
			return false
		}
	}
	return len(pattern) == len(path)
}

// matchesRun lets a wildcard take any start of the path that has none of the stops, and the rest of the pattern what follows.
func matchesRun(rest, path, stops string) bool {
	if after, dotted := strings.CutPrefix(rest, "."); dotted && !strings.Contains(stops, ".") && Matches(after, path) {
		return true
	}
	longest := len(path)
	if stop := strings.IndexAny(path, stops); stop >= 0 {
		longest = stop
	}
	if taken := len(path) - len(rest); !hasWildcard(rest) {
		return 0 <= taken && taken <= longest && path[taken:] == rest
	}
	for taken := range longest + 1 {
		if Matches(rest, path[taken:]) {
			return true
		}
	}
	return false
}

// hasWildcard is strings.ContainsAny without its set-up, since every match of a run comes here.
func hasWildcard(pattern string) bool {
	for i := range len(pattern) {
		if pattern[i] == '*' || pattern[i] == '~' {
			return true
		}
	}
	return false
}

// expand gives each pattern that braces make, which may nest: a.{b,c{,d}} is a.b, a.c and a.cd. It appends them in turn
// to start, so each holds only until the next.
func expand(start []byte, pattern string, give func([]byte)) { expandBefore(start, pattern, nil, give) }

// ending is what follows a choice: the rest of each pattern that it is in, from the innermost out.
type ending struct {
	pattern string
	next    *ending
}

func expandBefore(start []byte, pattern string, after *ending, give func([]byte)) {
	open := strings.IndexByte(pattern, '{')
	if open < 0 {
		if start = append(start, pattern...); after == nil {
			give(start)
		} else {
			expandBefore(start, after.pattern, after.next, give)
		}
		return
	}
	start = append(start, pattern[:open]...)
	choices := pattern[open+1:]
	end := endOfChoice(choices, '}')
	rest := ending{choices[min(end+1, len(choices)):], after}
	for choices = choices[:end]; ; choices = choices[end+1:] {
		end = endOfChoice(choices, ',')
		expandBefore(start, choices[:end], &rest, give)
		if end == len(choices) {
			return
		}
	}
}

// endOfChoice finds the first mark that is outside all braces, or else the end.
func endOfChoice(text string, mark byte) int {
	for i, depth := 0, 0; i < len(text); i++ {
		switch {
		case depth == 0 && text[i] == mark:
			return i
		case text[i] == '{':
			depth++
		case text[i] == '}':
			depth--
		}
	}
	return len(text)
}
