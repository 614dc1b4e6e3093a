// Package suggest finds the name that a misspelt one was probably meant to be.
package suggest

import (
	"math/bits"
	"strings"
)

// LongestWord keeps the quadratic distance off names that nobody typed.
const LongestWord = 100

// Nearest returns the candidate closest to word, and whether it is close enough to be a likely slip.
// Case, and the choice of - or _, count for nothing. Of equally close candidates the first wins.
func Nearest(word string, candidates []string) (string, bool) {
	if len(word) > LongestWord {
		return "", false
	}
	word = fold(word)
	best, bestCost := "", 0
	for _, candidate := range candidates {
		if cost := cost(word, fold(candidate)); best == "" || cost < bestCost {
			best, bestCost = candidate, cost
		}
	}
	return best, best != "" && (bestCost <= max(1, (len(word)-1)/2) || overlap(word, fold(best)))
}

// Slip is [Nearest] for a word that may well be none of the candidates: it takes only a slip of a letter or two.
func Slip(word string, lists ...[]string) (string, bool) {
	const lettersPerSlip, mostSlips = 4, 2
	if len(word) > LongestWord {
		return "", false
	}
	best, fewest := "", min(len(word)/lettersPerSlip, mostSlips)+1
	word = fold(word)
	letters := lettersOf(word)
	for _, candidates := range lists {
		for _, candidate := range candidates {
			// One slip drops at most one letter and brings in at most one.
			if max(len(word)-len(candidate), len(candidate)-len(word)) < fewest && bits.OnesCount32(letters^lettersOf(candidate)) <= 2*(fewest-1) {
				if slips := distance(word, fold(candidate)); slips < fewest {
					best, fewest = candidate, slips
				}
			}
		}
	}
	return best, best != ""
}

// lettersOf has a bit for each ASCII letter in a word, whatever its case.
func lettersOf(word string) (letters uint32) {
	for i := range len(word) {
		if letter := word[i] | 0x20 - 'a'; letter <= 'z'-'a' {
			letters |= 1 << letter
		}
	}
	return letters
}

func fold(word string) string { return strings.ToLower(strings.ReplaceAll(word, "-", "_")) }

// overlap reports whether one word holds the other, as "allowed-imports" does "imports".
func overlap(a, b string) bool {
	const shortest = 4
	return min(len(a), len(b)) >= shortest && (strings.Contains(a, b) || strings.Contains(b, a))
}

// cost is the edit distance, capped for words that overlap.
func cost(a, b string) int {
	const overlapCost = 2
	if overlap(a, b) {
		return min(distance(a, b), overlapCost)
	}
	return distance(a, b)
}

// distance counts insertions, deletions, replacements and swaps of neighbours.
func distance(a, b string) int {
	const usualWord = 31
	rows, width := make([]int, 3*(usualWord+1)), len(b)+1
	if len(b) > usualWord {
		rows = make([]int, 3*width)
	}
	older, previous, current := rows[:width], rows[width:2*width], rows[2*width:3*width]
	for j := range previous {
		previous[j] = j
	}
	for i := 1; i <= len(a); i++ {
		current[0] = i
		for j := 1; j <= len(b); j++ {
			replace := previous[j-1]
			if a[i-1] != b[j-1] {
				replace++
			}
			current[j] = min(replace, previous[j]+1, current[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				current[j] = min(current[j], older[j-2]+1)
			}
		}
		older, previous, current = previous, current, older
	}
	return previous[len(b)]
}

// IsOneSlip reports whether one insertion, deletion, replacement or swap of neighbours turns a into b.
func IsOneSlip(a, b string) bool {
	// What the two share at either end holds no slip, and without it most pairs need no table.
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return max(len(a), len(b)) <= 2 && distance(a, b) == 1
}
