package sema

import (
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"
	"github.com/go-python/gpython/py"

	"github.com/astgate/astgate/internal/base/dotted"
)

// Kind is the kind of thing that a value is.
type Kind uint8

// The kinds of value.
const (
	// Unknown is anything else. Name, if set, is the attribute or parameter that it was read from.
	Unknown Kind = iota
	// External is a builtin, a module or something got from one. Name is its path, with () for the
	// result of a call: "builtins.open", "os.system", "sqlite3.connect().cursor".
	// `with`, `await` and an annotation give a value the path of the call that would make it.
	External
	// Function is the program's own; Node is its FunctionDef or Lambda.
	Function
	// Class is the program's own; Node is its ClassDef.
	Class
	// Instance is an instance of the program's own class; Node is the ClassDef.
	Instance
	// Text is the constant string in Name.
	Text
	// Literal is the Num, Bytes or NameConstant in Node.
	Literal
	// Container was made by the List, Tuple, Set or Dict in Node, and may have been changed since.
	Container
)

// Value is one thing that an expression may be.
type Value struct {
	Kind Kind
	// Unimported marks an External reached from a name that is neither bound nor builtin.
	Unimported bool
	Name       string
	Node       ast.Ast
}

func external(path string) Value { return Value{Kind: External, Name: path} }

// IsNamed reports whether v is a module or something named in one, rather than the result of a call.
func (v Value) IsNamed() bool { return v.Kind == External && strings.IndexByte(v.Name, '(') < 0 }

// Partial returns the call of functools.partial that made v, or nil.
func (v Value) Partial() *ast.Call {
	if made, ok := v.Node.(*ast.Call); ok && v.Name == partial+"()" {
		return made
	}
	return nil
}

// LastName returns the last part of the name that v goes by, or "".
func (v Value) LastName() string {
	switch v.Kind {
	case Text, Instance:
		return ""
	case External:
		return dotted.Last(v.Name)
	}
	return v.Name
}

// Forbidden returns eval, exec, system or spawn if v is one of the functions forbidden by that name, or "".
func (v Value) Forbidden() string {
	if v.Kind != External {
		return ""
	}
	switch v.Name {
	case "builtins.eval":
		return "eval"
	case "builtins.exec":
		return "exec"
	case "os.system", "posix.system", "nt.system":
		return "system"
	case "pty.spawn", "pexpect.spawn", "pexpect.spawnu", "pexpect.pty_spawn.spawn":
		return "spawn"
	case "system", "spawn":
		if v.Unimported {
			return v.Name
		}
	}
	if strings.Contains(v.Name, "spawn") && spawnFamily.Has(v.Name) {
		return "spawn"
	}
	return ""
}

var spawnFamily = Table{"os.spawn*", "os.posix_spawn*", "posix.posix_spawn*", "nt.spawn*"}

// Values is the set of things that an expression may be. It is shared, and must not be changed.
type Values []Value

// In returns the first path that the table has among the external values.
func (values Values) In(table Table) (path string, ok bool) {
	for i := range values {
		if values[i].Kind == External && table.Has(values[i].Name) {
			return values[i].Name, true
		}
	}
	return "", false
}

// MayBe reports whether any of the values has one of the paths, written as in a [Table].
func (values Values) MayBe(paths ...string) bool {
	_, ok := values.In(paths)
	return ok
}

// Has reports whether any of the values is of a kind.
func (values Values) Has(kind Kind) bool {
	return slices.ContainsFunc(values, func(v Value) bool { return v.Kind == kind })
}

// Only reports whether there are values, and all are of the given kinds.
func (values Values) Only(kinds ...Kind) bool {
	return len(values) > 0 && !slices.ContainsFunc(values, func(v Value) bool { return !slices.Contains(kinds, v.Kind) })
}

// Texts lists the constant strings among the values.
func (values Values) Texts() []string {
	var texts []string
	for _, v := range values {
		if v.Kind == Text {
			texts = append(texts, v.Name)
		}
	}
	return texts
}

// Truth reports whether the values are all constants of one truth, and which.
func (values Values) Truth() (truth, known bool) {
	for i, v := range values {
		this, ok := v.truth()
		if !ok || i > 0 && this != truth {
			return false, false
		}
		truth = this
	}
	return truth, len(values) > 0
}

func (v Value) truth() (truth, known bool) {
	switch n := v.Node.(type) {
	case *ast.NameConstant:
		return n.Value == py.True, true
	case *ast.Num:
		number, ok := n.N.(py.Int)
		return number != 0, ok
	}
	return v.Name != "", v.Kind == Text
}

// Table lists external paths. An entry that ends in * takes any ending of its last name
// ("os.exec*"), and one that starts with * takes any beginning ("*.cursor().execute").
// Being a plain slice, it costs nothing at start-up.
type Table []string

// Has reports whether an entry matches the path.
func (t Table) Has(path string) bool { return t.index(path) >= 0 }

// index returns the place of the first entry that matches the path, or -1.
func (t Table) index(path string) int {
	for i, entry := range t {
		if entry[0] != '*' && (path == "" || path[0] != entry[0]) {
			continue
		}
		switch last := len(entry) - 1; {
		case entry[0] == '*':
			if strings.HasSuffix(path, entry[1:]) {
				return i
			}
		case entry[last] == '*':
			if ending, ok := strings.CutPrefix(path, entry[:last]); ok && !strings.ContainsAny(ending, ".(") {
				return i
			}
		case entry == path:
			return i
		}
	}
	return -1
}

// A set is kept small by forgetting values in favour of Unknown, names last. Those that lead
// straight to a policed function are never forgotten: with too many of them the solver gives up.
const (
	mostOrdinaryValues = 16
	mostNamedValues    = 64
	mostValues         = 128
)

var waysToForbidden = Table{
	"os", "posix", "nt", "sys", "pty", "pexpect", "importlib", mainModule, "importlib.import_module", "importlib.__import__",
	"builtins.__import__", "builtins.getattr", "builtins.vars", "builtins.globals", "builtins.locals",
}

// keptAmong reports whether v is worth a place in a set of that size.
func (v Value) keptAmong(size int) bool {
	switch {
	case size < mostOrdinaryValues, v.LastName() == QueryFunction:
		return true
	case v.Kind != External:
		return false
	}
	return size < mostNamedValues && v.IsNamed() && strings.Count(v.Name, ".") < 2 ||
		v.Forbidden() != "" || isNamespace(v.Name) || waysToForbidden.Has(v.Name)
}

// union returns a with the values of b added. It changes neither.
func (m *Module) union(a, b Values) Values {
	if len(a) == 0 {
		return b
	}
	if len(b) == 0 {
		return a
	}
	m.spend(len(b) * (1 + len(a)/mostOrdinaryValues))
	if len(b) == 1 && a[0] == b[0] {
		return a
	}
	m.merged = append(m.merged[:0], a...)
	for _, v := range b {
		if slices.Contains(m.merged, v) {
			continue
		}
		switch {
		case len(m.merged) >= mostValues:
			m.gaveUp = true
		case v.keptAmong(len(m.merged)):
			m.merged = append(m.merged, v)
		case !slices.Contains(m.merged, Value{}):
			m.merged = append(m.merged, Value{})
		}
	}
	if len(m.merged) == len(a) {
		return a
	}
	if m.current == nil {
		m.Hold(bytesPerValue * len(m.merged)) // a source's earlier sets are mostly let go
	}
	return m.memory.values.Copy(m.merged...)
}

func (m *Module) single(v Value) Values {
	// Field by field: the processor stalls on copying a struct that was just written in parts.
	one := m.memory.values.Make(1)
	one[0].Kind, one[0].Unimported, one[0].Name, one[0].Node = v.Kind, v.Unimported, v.Name, v.Node
	return one
}

var nameless = Values{{Kind: Unknown}}

func (m *Module) unknown(name string) Values {
	if name == "" {
		return nameless
	}
	return m.single(Value{Name: name})
}
