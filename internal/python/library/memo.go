package library

import (
	"hash/maphash"
	"strings"
	"sync/atomic"
)

// memoKey asks for an attribute of a thing, or for what it gives when called. With no owner it asks for a path, and
// with [present] for a module.
type memoKey struct {
	owner Thing
	name  string
}

// memo keeps the latest answer for each hash of a key, since a batch asks for the same few throughout.
type memo [1 << 14]atomic.Pointer[memoEntry]

type memoEntry struct {
	key    memoKey
	answer Thing
}

var memoSeed = maphash.MakeSeed()

func (m *memo) answer(key memoKey, find func() Thing) Thing {
	const longestKept = 200
	identity := struct {
		space   namespace
		routine *routine
		options *[]Thing
	}{key.owner.space, key.owner.routine, key.owner.options}
	hash := maphash.String(memoSeed, key.name) + maphash.Comparable(memoSeed, identity)
	if key.owner.instance {
		hash++
	}
	if key.owner.Exists {
		hash += 4
	}
	if key.owner.declared {
		hash += 2
	}
	slot := &m[hash%uint64(len(m))]
	if known := slot.Load(); known != nil && known.key == key {
		return known.answer
	}
	answer := find()
	if len(key.name) <= longestKept {
		// The copy keeps the memo from holding on to a whole snippet.
		key.name = strings.Clone(key.name)
		slot.Store(&memoEntry{key, answer})
	}
	return answer
}
