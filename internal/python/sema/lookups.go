package sema

import (
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/internal/base/dotted"
)

// This file resolves calls and subscripts, among them the look-ups by a string: getattr,
// __import__, sys.modules[…], __dict__[…] and their kin.

// Lookup is a call or subscript that fetches something by name.
type Lookup struct {
	// Owner is what is searched: for an import, sys.modules.
	Owner Values
	Name  ast.Expr
	// Node is the call or subscript.
	Node ast.Expr
	// Item says that Owner is searched by key, not by attribute.
	Item bool
	// Imports says that the module is imported, not just fetched.
	Imports bool
}

const (
	moduleTable    = "sys.modules"
	localNamespace = "builtins.locals()"
	dictSuffix     = ".__dict__"
	partial        = "functools.partial"
)

// isNamespace reports whether a path is a mapping from names to what they mean. __builtins__ may be one.
func isNamespace(path string) bool {
	return path == moduleTable || path == localNamespace || path == "builtins" || strings.HasSuffix(path, dictSuffix)
}

func (v Value) isNamespace() bool { return v.Kind == External && isNamespace(v.Name) }

// Lookups lists the calls and the subscript reads that fetch something by name.
func (m *Module) Lookups() []Lookup {
	if m.lookups == nil && m.looksUp {
		m.lookups = []Lookup{}
		for i := range m.Callees() {
			if m.MayCall(i, lookupStarts) {
				m.noteLookup(m.Calls[i])
			}
		}
		// A subscript needs a name space, which is named or else got from what a call fetches.
		if m.MayMention(namespaceWords...) || slices.ContainsFunc(m.lookups, m.fetchesSomething) {
			m.noteSubscripts()
		}
	}
	return m.lookups
}

func (m *Module) fetchesSomething(lookup Lookup) bool {
	return slices.ContainsFunc(m.Resolve(lookup.Node), func(v Value) bool { return v.Kind != Unknown })
}

func (m *Module) noteSubscripts() {
	for _, subscript := range m.Subscripts {
		if subscript.Ctx == ast.Load {
			m.noteLookup(subscript)
		}
	}
}

func (m *Module) noteLookup(e ast.Expr) {
	if lookup, ok := m.LookupBy(e); ok {
		lookup.Node = e
		m.lookups = append(m.lookups, lookup)
	}
}

// LookupBy describes what a call or subscript fetches by name, if it does.
func (m *Module) LookupBy(e ast.Expr) (Lookup, bool) {
	switch n := e.(type) {
	case *ast.Subscript:
		owners := m.Resolve(n.Value)
		for _, owner := range owners {
			if key := Key(n); key != nil && owner.isNamespace() {
				return Lookup{Owner: owners, Name: key, Item: true}, true
			}
		}
	case *ast.Call:
		for _, callee := range m.Resolve(n.Func) {
			if lookup, ok := m.lookupCall(callee, n); ok {
				return lookup, true
			}
		}
	}
	return Lookup{}, false
}

// lookupStarts has every function that [Module.lookupCall] knows.
var lookupStarts = StartsOf(fetcherWords...) | StartsOf("get", "pop", "setdefault", "__getitem__")

func (m *Module) lookupCall(callee Value, call *ast.Call) (Lookup, bool) {
	if callee.Kind != External && callee.Name != "__getattribute__" || !m.looksUp {
		return Lookup{}, false
	}
	var lookup Lookup
	owner, method := dotted.Split(callee.Name)
	switch {
	case callee.Name == "builtins.__import__", callee.Name == "importlib.__import__", callee.Name == "importlib.import_module",
		callee.Name == "import_module" && callee.Unimported:
		lookup = Lookup{Owner: m.single(external(moduleTable)), Name: Argument(call, 0, "name"), Item: true, Imports: true}
	case callee.Name == "builtins.getattr", callee.Name == "inspect.getattr_static", method == "__getattribute__" && len(call.Args) == 2:
		lookup = Lookup{Owner: m.Resolve(Argument(call, 0, "obj")), Name: Argument(call, 1, "attr")}
	case callee.Name == "operator.getitem":
		lookup = Lookup{Owner: m.Resolve(Argument(call, 0)), Name: Argument(call, 1), Item: true}
	case strings.HasSuffix(callee.Name, "()") && callee.Node != nil && owner == "operator":
		lookup = Lookup{Owner: m.Resolve(Argument(call, 0)), Name: Argument(callee.Node.(*ast.Call), 0)}
	case method == "__getattribute__" && owner == "":
		lookup = Lookup{Owner: m.unknown(""), Name: Argument(call, 0)}
	case method == "__getattribute__":
		lookup = Lookup{Owner: m.single(external(owner)), Name: Argument(call, 0)}
	case (method == "get" || method == "pop" || method == "setdefault" || method == "__getitem__") && isNamespace(owner):
		lookup = Lookup{Owner: m.single(external(owner)), Name: Argument(call, 0), Item: true}
	}
	return lookup, lookup.Name != nil
}

// Imported lists the modules that a call to __import__ or import_module imports by a constant name.
func (m *Module) Imported(call *ast.Call) []string {
	for _, callee := range m.Resolve(call.Func) {
		if strings.HasSuffix(callee.Name, "__import__") || strings.HasSuffix(callee.Name, "import_module") {
			if lookup, ok := m.lookupCall(callee, call); ok && lookup.Imports {
				modules := m.Resolve(lookup.Name).Texts()
				for i, name := range modules {
					modules[i] = m.absolute(callee, call, name)
				}
				return modules
			}
		}
	}
	return nil
}

// absolute resolves import_module(".b", "a") where the package is constant.
func (m *Module) absolute(callee Value, call *ast.Call, name string) string {
	if !strings.HasPrefix(name, ".") || !strings.HasSuffix(callee.Name, "import_module") {
		return name
	}
	packages := m.Resolve(Argument(call, 1, "package"))
	if len(packages) != 1 || packages[0].Kind != Text || packages[0].Name == mainModule {
		return name
	}
	base, rest := packages[0].Name, name[1:]
	for ; strings.HasPrefix(rest, "."); rest = rest[1:] {
		base, _ = dotted.Split(base)
	}
	return strings.Trim(base+"."+rest, ".")
}

func (m *Module) call(callee Value, call *ast.Call) Values {
	switch callee.Kind {
	case Function:
		return m.resultsOf(callee.Node)
	case Class:
		callee.Kind = Instance
		return m.single(callee)
	case External:
		if lookup, ok := m.lookupCall(callee, call); ok {
			return m.fetch(lookup, callee, call)
		}
		return m.externalCall(callee, call)
	}
	return m.unknown("")
}

func (m *Module) fetch(lookup Lookup, callee Value, call *ast.Call) Values {
	var values Values
	if lookup.Item && !lookup.Imports {
		values = m.item(lookup.Owner, lookup.Name)
	} else {
		values = m.each(m.indirect(lookup.Name), func(name Value) Values {
			switch {
			case name.Kind != Text || name.Name == "":
				return m.unknown("")
			case lookup.Imports:
				return m.importResult(callee, call, name.Name)
			}
			const bytesPerPart = 256 // a value, and its path
			if !m.Hold(bytesPerPart * len(lookup.Owner) * strings.Count(name.Name, ".")) {
				m.gaveUp = true
				return m.unknown("")
			}
			values := lookup.Owner
			for part := range strings.SplitSeq(name.Name, ".") {
				values = m.attribute(values, part)
			}
			return values
		})
	}
	if count := len(call.Args); !lookup.Imports && count > 1 && call.Args[count-1] != lookup.Name {
		values = m.union(values, m.Resolve(call.Args[count-1]))
	}
	return values
}

// importResult follows __import__("a.b"), which gives a unless its fromlist asks for something in a.b.
func (m *Module) importResult(callee Value, call *ast.Call, name string) Values {
	whole := m.single(external(m.absolute(callee, call, name)))
	if strings.HasSuffix(callee.Name, "import_module") || TopLevel(name) == "" {
		return whole
	}
	top := m.single(external(TopLevel(name)))
	if Argument(call, 3, "fromlist") == nil {
		return top
	}
	return m.union(whole, top)
}

func (m *Module) externalCall(callee Value, call *ast.Call) Values {
	first := Argument(call, 0)
	owner, method := dotted.Split(callee.Name)
	switch {
	case callee.Name == "builtins.globals":
		return m.single(external(mainModule + dictSuffix))
	case callee.Name == "builtins.vars" && first != nil:
		return m.attribute(m.Resolve(first), "__dict__")
	case callee.Name == "builtins.vars", callee.Name == "builtins.locals":
		return m.single(Value{Kind: External, Name: localNamespace})
	case callee.Name == "contextlib.closing", callee.Name == "contextlib.aclosing", callee.Name == "builtins.staticmethod",
		callee.Name == "importlib.reload", method == "enter_context", method == "enter_async_context":
		return m.Resolve(first)
	case callee.Name == "typing.cast":
		return m.Resolve(Argument(call, 1, "val"))
	case callee.Name == "operator.attrgetter", callee.Name == "operator.methodcaller", callee.Name == partial:
		// These keep the call that made them, whose argument is the name that they fetch or the function that they call.
		return m.single(Value{Kind: External, Name: callee.Name + "()", Node: call})
	case callee.Name == "builtins.super":
		return m.super(call)
	case method == "copy" && isNamespace(owner):
		return m.single(external(owner))
	case (callee.Name == "builtins.dict" || callee.Name == "copy.copy") && slices.ContainsFunc(m.Resolve(first), Value.isNamespace):
		return m.Resolve(first)
	case len(callee.Name) > longestPath:
		return m.unknown("")
	}
	return m.single(Value{Kind: External, Name: m.path(callee.Name, "", "()"), Unimported: callee.Unimported})
}

// item returns owner[key]; a nil key is a slice.
func (m *Module) item(owners Values, key ast.Expr) Values {
	return m.each(owners, func(owner Value) Values {
		switch {
		case key != nil && owner.Kind == Container:
			return m.each(m.Resolve(key), func(key Value) Values { return m.containerItem(owner, key) })
		case key != nil && owner.isNamespace():
			return m.each(m.Resolve(key), func(name Value) Values { return m.namespaceItem(owner, name, key) })
		}
		return m.unknown("")
	})
}

func (m *Module) namespaceItem(namespace, name Value, key ast.Expr) Values {
	switch {
	case name.Kind != Text || name.Name == "":
		return m.unknown("")
	case namespace.Name == moduleTable:
		return m.single(external(name.Name))
	case namespace.Name == localNamespace:
		at := m.factOf(key)
		return m.load(name.Name, m.scopes[at.scope].lookUpMangled(name.Name), at)
	}
	namespace.Name = strings.TrimSuffix(namespace.Name, dictSuffix)
	return m.attribute(m.single(namespace), name.Name)
}
