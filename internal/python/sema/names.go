package sema

import (
	"math"
	"slices"
	"sort"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/python/stdlib"
)

// This file decides which bindings may reach a use of a name.

// use is a read of a name, as seen from the scope being searched.
type use struct {
	moment
	// deferred says that the read may happen at any time from that moment on.
	deferred bool
}

// anyTime is a read by something that could run at any point of the program.
var anyTime = use{deferred: true}

func (m *Module) resolveName(n *ast.Name, at *fact) Values {
	if n.Id == pyast.ShellEscape {
		return m.single(external("os.system"))
	}
	return m.load(m.scopes[at.scope].mangle(string(n.Id)), m.variableAt(n, at), at)
}

// seenBy returns a read as a scope around it sees it.
func (m *Module) seenBy(outer *Scope, at *fact) use {
	u := use{moment: at.moment}
	for scope := m.scopes[at.scope]; scope != outer; scope = scope.Parent {
		if scope.deferred {
			u = use{moment: scope.definedAt, deferred: true}
		}
	}
	return u
}

// load reads a name, given the variable that it means there, if any.
func (m *Module) load(name string, v *Variable, at *fact) Values {
	if v == nil || v.Scope == m.Global {
		return m.loadGlobalVariable(name, v, m.seenBy(m.Global, at))
	}
	values, certain := m.reaching(v, m.seenBy(v.Scope, at))
	if v.Scope.Kind != ClassScope || certain != nil {
		return values
	}
	// Until a class body binds a name, the module's shows through.
	return m.union(values, m.loadGlobal(name, m.seenBy(m.Global, at)))
}

func (m *Module) loadGlobal(name string, u use) Values {
	return m.loadGlobalVariable(name, m.Global.variables.find(name), u)
}

func (m *Module) loadGlobalVariable(name string, v *Variable, u use) Values {
	var values Values
	var certain *Binding
	if v != nil {
		values, certain = m.reaching(v, u)
	}
	starred, exported := m.fromStars(name, u, certain)
	if certain != nil || exported {
		return m.union(values, starred)
	}
	if IsBuiltin(name) {
		if v != nil && u.deferred && m.boundBeforeRun(v, u) {
			return values
		}
		return m.union(values, m.builtin(name))
	}
	values = m.union(values, starred)
	if v == nil || v.remote == nil && !mayPrecede(v, u) {
		values = m.union(values, m.single(Value{Kind: External, Name: name, Unimported: true}))
	}
	return values
}

func mayPrecede(v *Variable, u use) bool {
	return len(v.Bindings) > 0 && (u.deferred || u.loop != noLoop || v.Bindings[0].clock <= u.clock)
}

// mostReaching bounds the bindings looked at for one use, which keeps the work linear.
const mostReaching = 32

// reaching returns the values that a variable may hold at a use, and the latest binding that is
// certain to have been made by then, which hides those before it.
func (m *Module) reaching(v *Variable, u use) (Values, *Binding) {
	bindings := v.Bindings
	if len(bindings) == 1 && v.remote == nil && bindings[0].clock <= u.clock && u.clock <= m.regions[bindings[0].region].end {
		return m.read(m.sourceOf(bindings[0])), bindings[0] // the usual case: a parameter or an import
	}
	reaching, certain := m.reachingBindings(bindings, u)
	values := m.read(v.remote)
	if len(reaching) > mostReaching {
		if certain == nil && bindings[0].clock <= u.clock && m.regions[bindings[0].region].end >= u.clock {
			certain = bindings[0]
		}
		return m.union(values, m.everValues(v)), certain
	}
	for _, binding := range reaching {
		values = m.union(values, m.read(m.sourceOf(binding)))
	}
	return values, certain
}

// reachingBindings returns those of a variable's bindings that may reach a use, and the certain one among them.
func (m *Module) reachingBindings(bindings []*Binding, u use) (reaching []*Binding, certain *Binding) {
	passed := madeBy(bindings, u.clock)
	first := passed
	for first > 0 && certain == nil && passed-first <= mostReaching {
		if first--; m.regions[bindings[first].region].end >= u.clock {
			certain = bindings[first]
		}
	}
	end := passed
	if passed < len(bindings) {
		end += madeBy(bindings[passed:], m.horizon(u, certain))
	}
	if u.deferred && u.loop != noLoop {
		first = 0
	}
	return bindings[first:end], certain
}

// madeBy counts the bindings that come no later than a clock.
func madeBy(bindings []*Binding, clock int32) int {
	return sort.Search(len(bindings), func(i int) bool { return bindings[i].clock > clock })
}

// horizon is the clock of the last binding that can come round to a use: the end of the outermost
// loop that does not pass the certain binding again.
func (m *Module) horizon(u use, certain *Binding) int32 {
	if u.deferred {
		return math.MaxInt32
	}
	horizon := u.clock
	for loop := u.loop; loop != noLoop; loop = m.regions[loop].outerLoop {
		if certain != nil && certain.clock > m.regions[loop].start {
			break
		}
		horizon = m.regions[loop].end
	}
	return horizon
}

// everValues returns whatever a variable's own scope ever binds it to.
func (m *Module) everValues(v *Variable) Values {
	if len(v.Bindings) == 1 {
		return m.read(m.sourceOf(v.Bindings[0]))
	}
	if v.everything == nil {
		for _, binding := range v.Bindings {
			m.join(&v.everything, m.sourceOf(binding))
		}
	}
	return m.read(v.everything)
}

// ValuesOf returns everything that a variable may ever be.
func (m *Module) ValuesOf(v *Variable) Values { return m.union(m.everValues(v), m.read(v.remote)) }

func (m *Module) afterDeletion(v *Variable) Values {
	if v.outer != nil {
		v = v.outer
	}
	switch {
	case v.Scope.Kind == ClassScope:
		return m.loadGlobal(v.Name, anyTime)
	case v.Scope.Kind == ModuleScope && IsBuiltin(v.Name):
		return m.builtin(v.Name)
	}
	return nil
}

// starImport is `from module import *`, at its last place in the program.
type starImport struct {
	module string
	clock  int32
	// certain says that the import always runs, and certainFrom when it first does.
	certain     bool
	certainFrom int32
}

func (m *Module) addStar(star starImport) {
	star.certainFrom = star.clock
	if !m.spend(len(m.stars)) {
		return
	}
	i := slices.IndexFunc(m.stars, func(known starImport) bool { return known.module == star.module })
	switch {
	case i >= 0 && m.stars[i].certain:
		m.stars[i].clock = star.clock
	case i >= 0:
		m.stars[i] = star
	default:
		m.stars = append(m.stars, star)
	}
}

// fromStars returns what star imports after the certain binding may have bound name to, and whether one surely did.
func (m *Module) fromStars(name string, u use, certain *Binding) (values Values, surely bool) {
	if len(m.stars) == 0 || !m.spend(len(m.stars)) {
		return nil, false
	}
	var replacedAt int32
	if certain != nil {
		replacedAt = certain.clock
	}
	for _, star := range slices.Backward(m.stars) {
		if star.clock < replacedAt {
			continue
		}
		member := m.externalAttribute(external(star.module), name)
		exported, known := stdlib.StarExports(star.module, name)
		// A module that we cannot see is not taken to replace the program's own names, or the standard modules.
		guessed := !known && certain == nil && name[0] != '_' && !stdlib.IsModule(name)
		if exported || guessed || member.Forbidden() != "" {
			values = m.union(values, m.single(member))
		}
		if m.Exports != nil && len(m.Exports(member.Name)) > 0 {
			values = m.union(values, m.withExports(member))
		}
		if exported && star.certain && star.certainFrom <= u.clock {
			surely, replacedAt = true, max(replacedAt, star.certainFrom)
		}
	}
	return values, surely
}
