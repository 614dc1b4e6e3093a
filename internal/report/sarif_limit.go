package report

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
)

// mostSARIFResults is the most that GitHub takes in a run. It refuses a log with more.
const mostSARIFResults = 25_000

// A result's rank says which are kept past the limit. It is the first byte of the result's line, until the log is written.
const (
	rankError byte = '0' + iota
	rankWarning
	rankWaived
)

// mostSARIFBytes bounds the memory for the results of each rank. Usual ones fill a tenth of it.
const mostSARIFBytes = 128 << 20

// rankCounts counts the results of each rank.
type rankCounts [rankWaived - rankError + 1]int

// add reports whether the result could still fit.
func (c *rankCounts) add(rank byte) bool {
	c[rank-rankError]++
	return c[rank-rankError] <= mostSARIFResults
}

// sarifResults holds results back until it is known which of them fit.
type sarifResults struct {
	held        [][]byte
	seen, bytes rankCounts
}

func (r *sarifResults) hold(lines []byte) {
	for line := range bytes.Lines(lines) {
		size := &r.bytes[line[0]-rankError]
		if r.seen.add(line[0]) && *size < mostSARIFBytes {
			*size += len(line)
			r.held = append(r.held, bytes.Clone(line[:len(line)-1]))
		}
	}
}

// appendKept appends all the results in their order or, if there are too many, those of the first ranks.
// It returns a sentence on what it left out, or "".
func (r *sarifResults) appendKept(dst []byte) (_ []byte, leftOut string) {
	left := r.seen
	if left[0]+left[1]+left[2] > min(mostSARIFResults, len(r.held)) {
		slices.SortStableFunc(r.held, func(a, b []byte) int { return cmp.Compare(a[0], b[0]) })
		r.held = r.held[:min(mostSARIFResults, len(r.held))]
	}
	for i, line := range r.held {
		if left[line[0]-rankError]--; i > 0 {
			dst = append(dst, ',')
		}
		dst = append(append(dst, '\n'), line[1:]...)
	}
	if findings := countFindings(left[0], left[1], left[2]); findings != "" {
		limit := fmt.Sprintf("at most %d results", mostSARIFResults)
		if len(r.held) < mostSARIFResults {
			limit = "no log this large"
		}
		leftOut = fmt.Sprintf("GitHub takes %s, so this log left out %s. --format jsonl lists them all.", limit, findings)
	}
	return dst, leftOut
}
