package api

import (
	"fmt"
	"slices"
	"strings"

	"github.com/astgate/astgate/internal/base/dotted"
	"github.com/astgate/astgate/internal/python/library"
)

// This file finds the real name that an invented one stands for.

// advice is the path of a real name, and how to get from the invented one to it. Both may be empty.
type advice struct{ nearest, fix string }

// counterparts pairs names from other languages, and from older Pythons, with today's, which no spelling would lead to.
var counterparts = [][2]string{
	{"asyncio.async", "asyncio.ensure_future"},
	{"asyncio.run_until_complete", "asyncio.run"},
	{"base64.decodestring", "base64.decodebytes"},
	{"base64.encodestring", "base64.encodebytes"},
	{"builtins.list.length", "builtins.len"},
	{"builtins.str.reverse", "builtins.reversed"},
	{"cgi.escape", "html.escape"},
	{"functools.memoize", "functools.cache"},
	{"itertools.flatten", "itertools.chain.from_iterable"},
	{"itertools.ifilter", "builtins.filter"},
	{"itertools.imap", "builtins.map"},
	{"itertools.izip", "builtins.zip"},
	{"json.JSONError", "json.JSONDecodeError"},
	{"json.decode", "json.loads"},
	{"json.encode", "json.dumps"},
	{"json.parse", "json.loads"},
	{"json.read", "json.load"},
	{"json.stringify", "json.dumps"},
	{"json.write", "json.dump"},
	{"math.average", "statistics.mean"},
	{"math.mean", "statistics.mean"},
	{"math.random", "random.random"},
	{"os.copy", "shutil.copy"},
	{"os.cwd", "os.getcwd"},
	{"os.delete", "os.remove"},
	{"os.move", "shutil.move"},
	{"os.path.extension", "os.path.splitext"},
	{"random.rand", "random.random"},
	{"re.replace", "re.sub"},
	{"re.test", "re.search"},
	{"string.letters", "string.ascii_letters"},
	{"string.maketrans", "builtins.str.maketrans"},
	{"string.symbols", "string.punctuation"},
	{"sys.maxint", "sys.maxsize"},
	{"time.clock", "time.perf_counter"},
	{"time.now", "time.time"},
	{"tkinter.Timer", "tkinter.Misc.after"},
	{"typing.dataclass", "dataclasses.dataclass"},
}

func (c unknownAttributes) advise(path string, owner library.Thing, name string) advice {
	if owner.IsStandard() {
		if i := slices.IndexFunc(counterparts, func(pair [2]string) bool { return pair[0] == path+"."+name }); i >= 0 {
			return adviceToUse(counterparts[i][1])
		}
		if hint, ok := c.adviseMisplaced(path, owner, name); ok {
			return hint
		}
	}
	if owner.Module != "" && !owner.IsStandard() && slices.Contains([]string{"bool", "complex", "float", "int", "object", "str"}, name) {
		return adviceToUse("builtins." + name) // a library that drops such an alias means the builtin
	}
	offered := c.offeredNames(owner, name)
	if nearest, ok := c.Nearest(name, offered); ok {
		return adviceToUse(path + "." + nearest)
	}
	const shortestAbbreviation = 3 // inv for inverse
	for _, short := range offered {
		if len(short) >= shortestAbbreviation && strings.HasPrefix(name, short) {
			return adviceToUse(path + "." + short)
		}
	}
	return advice{}
}

func adviceToUse(path string) advice {
	return advice{path, "Use " + strings.Replace(path, "builtins.", "the builtin ", 1) + ", if that is what was meant."}
}

// offeredNames leaves out the private names unless a private one is wanted.
func (c unknownAttributes) offeredNames(owner library.Thing, wanted string) []string {
	return slices.DeleteFunc(c.Names(owner), func(name string) bool {
		return name == wanted || strings.HasPrefix(name, "_") && !strings.HasPrefix(wanted, "_")
	})
}

// adviseMisplaced looks for the very name one level out or in, and among the builtins.
func (c unknownAttributes) adviseMisplaced(path string, owner library.Thing, name string) (advice, bool) {
	parent, last := dotted.Split(path)
	if name == last && owner.Module == "" {
		return advice{path, fmt.Sprintf("The name is already the class %s, not its module: leave out .%s.", path, name)}, true
	}
	if parent != "" && parent != "builtins" && c.hasPublic(parent, name) {
		fix := fmt.Sprintf("%s is in %s, not in %s: write `from %s import %s` and use %s.", name, parent, path, parent, name, name)
		return advice{parent + "." + name, fix}, true
	}
	if owner.Module == "" {
		return advice{}, false
	}
	// A class that is named like its module, as datetime's is, comes first.
	for _, inner := range append([]string{last}, c.offeredNames(owner, "")...) {
		holder, full := path+"."+inner, path+"."+inner+"."+name
		switch module := c.Member(path, inner).Module; {
		case module == holder && c.hasPublic(holder, name):
			return advice{full, fmt.Sprintf("Write `import %s` and use %s.", holder, full)}, true
		case module == "" && strings.EqualFold(inner, last) && c.hasPublic(holder, name):
			fix := fmt.Sprintf("%s belongs to the class, not to the module: write %s, or use it on an instance.", name, full)
			return advice{full, fix}, true
		}
	}
	return adviceToUse("builtins." + name), c.hasPublic("builtins", name)
}

// hasPublic reports whether what a path leads to is standard, and sure to have the name.
func (c unknownAttributes) hasPublic(path, name string) bool {
	owner, found := c.At(path), c.Member(path, name)
	return owner.IsStandard() && !owner.IsOpen() && found.Exists && found.Module == "" && !strings.HasPrefix(name, "_")
}
