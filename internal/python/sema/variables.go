package sema

// variableSet is a list while it is short, as in most scopes, and gains a map when it is not.
type variableSet struct {
	first, last *Variable
	count       int
	// names is a Bloom filter, since most searches pass through scopes that lack the name.
	names  uint64
	byName map[string]*Variable
}

func nameBit(sketch uint32) uint64 { return 1 << (sketch >> (32 - 6)) }

func (set *variableSet) find(name string) *Variable { return set.findSketched(name, sketch(name)) }

func (set *variableSet) findSketched(name string, hash uint32) *Variable {
	if set.names&nameBit(hash) == 0 {
		return nil
	}
	if set.byName != nil {
		return set.byName[name]
	}
	for v := set.first; v != nil; v = v.next {
		if v.hash == hash && v.Name == name {
			return v
		}
	}
	return nil
}

func (m *Module) declare(set *variableSet, scope *Scope, name string) *Variable {
	const longestList = 24
	hash := sketch(name)
	if v := set.findSketched(name, hash); v != nil {
		return v
	}
	v := m.memory.variables.New()
	v.Name, v.hash, v.Scope, v.Bindings = name, hash, scope, v.inline[:0]
	v.number, m.variables = int32(len(m.variables)), append(m.variables, v)
	if set.last == nil {
		set.first = v
	} else {
		set.last.next = v
	}
	set.last = v
	set.names |= nameBit(v.hash)
	if set.count++; set.count == longestList {
		set.byName = m.memory.indexes.take()
		for known := set.first; known != nil; known = known.next {
			set.byName[known.Name] = known
		}
	} else if set.byName != nil {
		set.byName[name] = v
	}
	return v
}

// variableIndexes keeps the maps of long sets from one module to the next.
type variableIndexes struct{ taken, spare []map[string]*Variable }

// A map that has held more is dropped: clearing it would cost as much again for every later module.
const usualIndex = 104

func (x *variableIndexes) take() (index map[string]*Variable) {
	if last := len(x.spare) - 1; last >= 0 {
		index, x.spare = x.spare[last], x.spare[:last]
	} else {
		index = make(map[string]*Variable, usualIndex)
	}
	x.taken = append(x.taken, index)
	return index
}

func (x *variableIndexes) reset() {
	for _, index := range x.taken {
		if len(index) <= usualIndex {
			clear(index)
			x.spare = append(x.spare, index)
		}
	}
	clear(x.taken)
	x.taken = x.taken[:0]
}
