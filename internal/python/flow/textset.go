package flow

import (
	"slices"
	"strings"
)

// This file keeps sets of known text small.

func (t *texts) each(set *textSet, f func(string) string) *textSet {
	if set == nil {
		return nil
	}
	result := t.textSets.New()
	for _, text := range set.all {
		if t.budget -= len(text); t.budget < 0 {
			return t.unknown
		}
		t.add(result, f(text))
	}
	return t.held(result)
}

// held draws on the snippet's budget for texts that have just been built.
func (t *texts) held(set *textSet) *textSet {
	for _, text := range set.all {
		t.module.Hold(len(text))
	}
	return set
}

func (t *texts) concatenate(sets ...*textSet) *textSet {
	if len(sets) == 0 {
		return t.textOf("")
	}
	result := sets[0]
	for i, next := range sets[1:] {
		if result == nil || next == nil {
			return nil
		}
		longer := t.textSets.New()
		for _, left := range result.all {
			for _, right := range next.all {
				if t.budget < 0 {
					return t.unknown
				}
				t.add(longer, t.append(left, right))
			}
		}
		// The slab would keep each start of a long text alive.
		if i > 0 && len(result.all) == 1 {
			t.module.Hold(-len(result.all[0]))
			clear(result.all)
		}
		result = t.held(longer)
	}
	return result
}

func (t *texts) append(left, right string) string {
	switch {
	case strings.HasSuffix(left, lost), right == Gap && strings.HasSuffix(left, Gap):
		return left
	case len(left)+len(right) > longestText:
		start := left[:min(len(left), longestStart)]
		return start + right[:min(len(right), longestStart-len(start))] + lost
	}
	t.budget -= len(left) + len(right)
	return left + right
}

func (t *texts) union(a, b *textSet) *textSet {
	switch {
	case a == nil:
		return b
	case b == nil, a == b:
		return a
	case t.budget < 0:
		return t.unknown
	}
	result, grew := &textSet{slices.Clone(a.all)}, false
	for _, text := range b.all {
		grew = t.add(result, text) || grew
	}
	if !grew {
		return a
	}
	return result
}

// add puts a text in a set that nothing else has seen yet, and reports whether that told anything new.
func (t *texts) add(set *textSet, text string) bool {
	const costOfComparing = 32
	crowded := len(set.all) >= fewTexts
	for _, known := range set.all {
		t.budget -= costOfComparing + min(len(known), len(text))
		if start, open := strings.CutSuffix(known, lost); known == text || open && strings.HasPrefix(text, start) {
			return false
		}
		if clause, ok := extraClause(text, known); ok && strings.Contains(known, clause) {
			return false
		}
		if _, ok := extraClause(known, text); ok && crowded {
			return false
		}
	}
	if crowded {
		set.all = slices.DeleteFunc(set.all, func(known string) bool {
			_, covered := extraClause(text, known)
			return covered
		})
	}
	if set.all = t.strings.Append(set.all, text); len(set.all) > mostTexts || strings.HasSuffix(text, lost) || crowded && hasGap(text) {
		*set = *t.widen(set)
	}
	return true
}

// widen keeps only how all the texts start.
func (t *texts) widen(set *textSet) *textSet {
	if set == nil || t.budget < 0 {
		return set
	}
	start := strings.TrimSuffix(set.all[0], lost)
	for _, text := range set.all {
		start = start[:commonStart(start, text)]
	}
	return t.held(t.textOf(start + lost))
}

// longestShift bounds the search for where a clause begins.
const longestShift = 64

// extraClause returns the one whole clause that long has and short lacks, if that is all the difference.
func extraClause(long, short string) (string, bool) {
	extra := len(long) - len(short)
	if extra <= 0 {
		return "", false
	}
	// Where the clause starts like what follows it, it may be taken to begin at any of several places.
	latest := commonStart(long, short)
	if long[latest+extra:] != short[latest:] {
		return "", false
	}
	for start := latest; start > 0 && latest-start < longestShift; start-- {
		if clause := long[start : start+extra]; clause[0] == ' ' || clause[0] == ',' {
			return clause, isClause(clause)
		}
		if long[start-1] != long[start+extra-1] {
			break
		}
	}
	return "", false
}

// isClause reports whether text can be left out or repeated without changing how the text around it is split.
func isClause(text string) bool {
	return strings.Count(text, "'")%2 == 0 && strings.Count(text, `"`)%2 == 0 &&
		!strings.ContainsAny(text, ";\\`#$/[]@") && !strings.Contains(text, "--")
}

func commonStart(a, b string) int {
	n := min(len(a), len(b))
	if a[:n] == b[:n] {
		return n
	}
	i := 0
	for a[i] == b[i] {
		i++
	}
	return i
}
