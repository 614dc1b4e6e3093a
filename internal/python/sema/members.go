package sema

import (
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/internal/python/stdlib"
)

// mainModule is the program itself, seen as a module.
const mainModule = "__main__"

// Attribute returns what the named attribute of an expression may be.
func (m *Module) Attribute(owner ast.Expr, name string) Values {
	return m.attribute(m.Resolve(owner), name)
}

func (m *Module) attribute(owners Values, name string) Values {
	if name == "__builtins__" {
		return m.single(external("builtins"))
	}
	return m.each(owners, func(owner Value) Values {
		switch {
		case name == "__call__" && owner.Kind != Instance:
			return m.single(owner)
		case owner.Kind == External && owner.Name == mainModule && name != "__dict__":
			return m.loadGlobal(name, anyTime)
		case owner.Kind == External:
			return m.withExports(m.externalAttribute(owner, name))
		case owner.Kind == Class || owner.Kind == Instance:
			return m.member(owner, name)
		case owner.Kind == Function && name == "__globals__":
			return m.single(external(mainModule + ".__dict__"))
		}
		return m.unknown(name)
	})
}

// longestPath keeps a long chain of attributes linear; past it, a path's middle is left out.
const longestPath = 200

func (m *Module) externalAttribute(owner Value, name string) Value {
	if module := reexported(name); module != "" && owner.IsNamed() && StartsAtModule(owner.Name) {
		return external(module)
	}
	// A library's own os may be a different thing, but its system is not given the benefit of the doubt.
	if module := reexported(owner.LastName()); module != "" && !owner.Unimported && owner.IsNamed() {
		if inner := external(m.path(module, ".", name)); inner.Forbidden() != "" || inner.Name == moduleTable {
			return inner
		}
	}
	switch {
	case name == "__self__" && owner.IsNamed() && strings.LastIndexByte(owner.Name, '.') > 0:
		owner.Name = owner.Name[:strings.LastIndexByte(owner.Name, '.')]
	case strings.HasSuffix(owner.Name, "."):
		owner.Name += name
	case len(owner.Name) > longestPath:
		owner.Name = TopLevel(owner.Name) + ".…." + name
	default:
		owner.Name = m.path(owner.Name, ".", name)
	}
	return owner
}

// pathCache keeps the latest path for each hash of its parts, since most are met many times and in many programs.
type pathCache struct {
	latest [1 << pathCacheLog]string
	// block holds the paths end to end, which spares each an allocation.
	block strings.Builder
}

const pathCacheLog = 10

func (m *Module) path(owner, separator, name string) string {
	if len(owner)+len(separator)+len(name) > longestPath {
		return owner + separator + name
	}
	slot := &m.paths.latest[(sketch(owner)*31+sketch(name))>>(32-pathCacheLog)]
	path, end := *slot, len(owner)+len(separator)
	if len(path) != end+len(name) || path[end:] != name || path[:len(owner)] != owner || path[len(owner):end] != separator {
		path = m.paths.join(owner, separator, name)
		*slot = path
	}
	return path
}

func (c *pathCache) join(parts ...string) string {
	const blockSize = 2 << 10
	if c.block.Cap()-c.block.Len() < longestPath {
		c.block.Reset()
		c.block.Grow(blockSize)
	}
	start := c.block.Len()
	for _, part := range parts {
		c.block.WriteString(part)
	}
	return c.block.String()[start:]
}

// reexported returns the module that an attribute of any module is taken to be, as in random._os:
// these are the modules that lead to a forbidden function.
func reexported(attribute string) string {
	switch module := strings.TrimPrefix(attribute, "_"); module {
	case "os", "sys", "builtins", "importlib":
		return module
	case "bltns":
		return "builtins"
	}
	return ""
}

func (m *Module) member(owner Value, name string) Values {
	scope, index := m.Inner(owner.Node), int32(0)
	if owner.Kind == Instance {
		index = 1
	}
	if scope.members == nil {
		scope.members = new([2]variableSet)
	}
	member := m.declare(&scope.members[index], scope, name)
	if member.everything == nil {
		m.spend(stepsPerSource)
		member.everything = m.newSource(source{kind: fromMember, variable: member, index: index})
	}
	return m.read(member.everything)
}

// findMember looks in the fields that methods set, in the class's body, and then in its bases.
func (m *Module) findMember(class *ast.ClassDef, name string, ofInstance bool) Values {
	scope := m.Inner(class)
	var values Values
	field := scope.fields.find(name)
	if field != nil {
		values = m.read(field.remote)
	}
	if v := scope.Find(name); v != nil {
		return m.union(values, m.each(m.ValuesOf(v), func(member Value) Values {
			if def, ok := member.Node.(*ast.FunctionDef); ok && ofInstance && decoratedWith(def, "property", "cached_property") {
				return m.resultsOf(def)
			}
			return m.single(member)
		}))
	}
	m.spend(stepsPerBase * len(class.Bases))
	for _, base := range class.Bases {
		values = m.union(values, m.each(m.Resolve(base), func(base Value) Values {
			switch {
			case base.Kind == Class && ofInstance:
				base.Kind = Instance
				return m.member(base, name)
			case base.Kind == Class:
				return m.member(base, name)
			case field != nil:
				return nil
			case base.IsNamed() && ofInstance:
				base.Name = m.path(base.Name, "().", name)
				return m.single(base)
			}
			return m.unknown(name)
		}))
	}
	if field == nil && len(class.Bases) == 0 {
		return m.unknown(name)
	}
	return values
}

// super returns the instances of its class's bases that a call to super stands for.
func (m *Module) super(call *ast.Call) Values {
	var values Values
	if class := m.ScopeOf(call).class; class != nil {
		for _, base := range class.Bases {
			values = m.union(values, m.read(m.derive(derivedKey{kind: fromAnnotation, node: base}, func() *source {
				return m.describedBy(base)
			})))
		}
	}
	return values
}

// resultsOf returns what calling one of the program's functions may give.
func (m *Module) resultsOf(function ast.Ast) Values {
	scope := m.Inner(function)
	if scope.results == nil {
		m.Hold(2 * bytesPerSource * len(scope.given))
		for _, value := range scope.given {
			m.join(&scope.results, m.valueOf(value))
		}
		if def, ok := function.(*ast.FunctionDef); ok && def.Returns != nil {
			m.join(&scope.results, m.describedBy(def.Returns))
		}
	}
	if scope.results == nil {
		return m.unknown("")
	}
	return m.read(scope.results)
}

// StartsAtModule reports whether a path starts with the name of a standard module.
func StartsAtModule(path string) bool { return stdlib.IsModule(TopLevel(path)) }
