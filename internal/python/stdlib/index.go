package stdlib

import (
	_ "embed" // for the index
	"hash/fnv"
	"strings"
	"sync/atomic"
)

// index is sorted text that is searched where it lies, so that it costs nothing until it is asked.
// It has a section for each module and class, and in it a line for each name:
//
//	@json whole
//	JSONDecoder *=json.decoder:JSONDecoder
//	codecs =codecs
//	loads *	(s, *, cls=None)
//	@pathlib:Path whole pathlib:PurePath
//	home	()>self
//	owner	(self)>builtins:str
//
// A header holds the key, the extent and, for a class, every ancestor and, after a ^, every metaclass. A class's
// key has a colon. After a name come its mark, if any, and then the key of the module or class that it is.
// Each overload follows a tab: its parameters, unless it is a property, and after a > the classes that it gives.
//
//go:embed index.txt
var index string

// The extent of a section: how much of its namespace it lists.
const (
	extentOpen   = "open"   // not all
	extentPublic = "public" // a compiled module, whose private names on other platforms are not known
)

// The marks after a name.
const (
	alwaysExported    = "*" // a star import binds it in every version
	sometimesExported = "~" // only in some versions, or on other platforms
	sometimesTarget   = '?' // in place of "=": in some versions it is something else
	onInstances       = "." // only an instance has it
	metaclassMark     = "^"
)

// Names that say something of a class.
const (
	constructor = "__init__"    // how the class is called
	makesNames  = "__getattr__" // its instances may have any attribute
	hasDict     = "__dict__"    // its instances can be given attributes
)

// The sections that are neither a module nor a class.
const (
	setFromOutside = ":outside"   // the attributes that the library sets on objects from outside their classes
	exporters      = ":exporters" // the names that just one public module exports
)

// The classes that lend their attributes to every module and to every class.
const (
	moduleClass = "builtins:module"
	typeClass   = "builtins:type"
)

// search finds the record with the given key in text, whose records are sorted and each start with
// the separator. It returns the record without the separator. A key ends at a space or a line's end.
func search(text string, separator byte, key string) (string, bool) {
	low, high := 0, len(text)
	for low < high {
		middle := (low + high) / 2
		skip := strings.IndexByte(text[middle:high], separator)
		if skip < 0 {
			high = middle
			continue
		}
		rest := text[middle+skip+1:]
		switch order := compareKey(rest, key); {
		case order < 0:
			low = middle + skip + 1
		case order > 0:
			high = middle
		default:
			if end := strings.IndexByte(rest, separator); end >= 0 {
				return rest[:end], true
			}
			return rest, true
		}
	}
	return "", false
}

// compareKey orders the key that record starts with against key.
func compareKey(record, key string) int {
	for i := range len(key) {
		if i == len(record) || record[i] <= ' ' {
			return -1
		}
		if record[i] != key[i] {
			return int(record[i]) - int(key[i])
		}
	}
	if len(record) > len(key) && record[len(key)] > ' ' {
		return 1
	}
	return 0
}

// recent keeps the latest answer for each hash of a key. A search of the whole index misses the
// processor's cache at nearly every step, and a batch asks for the same few keys throughout.
var recent [1 << 12]atomic.Pointer[answer]

type answer struct {
	asked string
	Namespace
}

// section returns the module or class with the given key.
func section(key string) (Namespace, bool) {
	const longestKey = 256
	if len(key) > longestKey || strings.HasPrefix(key, ".") {
		return Namespace{}, false
	}
	hash := fnv.New32a()
	hash.Write([]byte(key))
	slot := &recent[hash.Sum32()%uint32(len(recent))]
	known := slot.Load()
	if known == nil || known.asked != key {
		known = &answer{strings.Clone(key), readSection(key)}
		slot.Store(known)
	}
	return known.Namespace, known.extent != ""
}

func readSection(key string) Namespace {
	record, ok := search(index, '@', key)
	if !ok {
		return Namespace{}
	}
	end := strings.IndexByte(record, '\n')
	extent, ancestors, _ := strings.Cut(record[len(key)+1:end], " ")
	return Namespace{key: record[:len(key)], extent: extent, ancestors: ancestors, lines: record[end : len(record)-1]}
}

// notes returns what follows a name in the namespace's own section.
func (n Namespace) notes(name string) (string, bool) {
	line, ok := search(n.lines, '\n', name)
	if !ok {
		return "", false
	}
	return strings.TrimPrefix(line[len(name):], " "), true
}
