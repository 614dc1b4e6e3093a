// Package recall remembers the answers to yes-or-no questions that a batch asks over and over.
package recall

import (
	"hash/maphash"
	"sync/atomic"
)

// Table keeps the latest answer for each of its slots, in one word with the question's hash, so that recalling it reads
// one line of memory. The hash has a random seed: two questions are confused once in 2^49, and a text cannot choose
// which. The zero Table is ready, and safe for concurrent use.
type Table [1 << slotsLog]atomic.Uint64

const slotsLog = 14

var seed = maphash.MakeSeed()

// Question is a subject, and what is asked of it. A Table's users keep their kinds apart.
type Question struct {
	Kind, Count int32
	// Setting is a random number for whatever else the answer depends on, or 0.
	Setting       uint64
	Subject, Name string
}

// Answer returns what find says to a question, and calls it only if that is not remembered.
func (t *Table) Answer(q Question, find func() bool) bool {
	const odd = 0x9E3779B97F4A7C15
	hash := (maphash.String(seed, q.Subject) ^ (uint64(q.Kind)<<32 | uint64(q.Count)) ^ q.Setting) * odd
	if q.Name != "" {
		hash += maphash.String(seed, q.Name)
	}
	slot := &t[hash>>(64-slotsLog)]
	if known := slot.Load(); known|1 == hash|1 {
		return known&1 == 1
	}
	if find() {
		slot.Store(hash | 1)
		return true
	}
	slot.Store(hash &^ 1)
	return false
}
