package sema

import (
	"iter"
	"slices"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
)

// This file says what is certain about a name, where the rest of the package says what it may be.

// Deletes reports whether the binding is a del, or the end of an `except … as` block.
func (b *Binding) Deletes() bool { return b.deletes }

// Order places the binding in the order of evaluation. See [Module.Order].
func (b *Binding) Order() int32 { return b.clock }

// Order places a node in the order of evaluation, before its children.
func (m *Module) Order(n pyast.AnyNode) int32 { return m.factOf(n).clock }

// Makes reports whether a binding can give a value to a variable that has none. A del, a bare
// annotation and an augmented assignment cannot.
func (m *Module) Makes(b *Binding) bool {
	return !b.Deletes() && b.region != uncertain && !Is[*ast.AugAssign](m.Parent(b.Node))
}

// MadeElsewhere reports whether another scope can give the variable its first value.
func (v *Variable) MadeElsewhere() bool { return v.madeElsewhere }

// Own returns the bindings that a scope makes of a name, even one that it declares global or nonlocal.
func (s *Scope) Own(name string) []*Binding {
	if v := s.variables.find(s.mangle(name)); v != nil {
		return v.Bindings
	}
	return nil
}

// SoleBinding returns the one binding from which a name that is read can have its value, or nil.
func (m *Module) SoleBinding(name *ast.Name) *Binding {
	if reaching := m.Reaching(name); len(reaching) == 1 && !reaching[0].Deletes() {
		return reaching[0]
	}
	return nil
}

// Reaching returns the bindings from which a name that is read can have its value, or nil if it may have one from elsewhere.
func (m *Module) Reaching(name *ast.Name) []*Binding {
	v, u := m.seenFrom(name, m.factOf(name))
	if v == nil || v.remote != nil {
		return nil
	}
	reaching, certain := m.reachingBindings(v.Bindings, u)
	if len(reaching) == 0 || len(reaching) > mostReaching || v.Scope.Kind == ClassScope && certain == nil {
		return nil
	}
	if v.Scope.Kind == ModuleScope {
		// A builtin or a star import may show through, or replace it.
		mayReplace := func(star starImport) bool { return certain == nil || star.clock > reaching[0].clock }
		if certain == nil && IsBuiltin(v.Name) || len(m.stars) > mostReaching || slices.ContainsFunc(m.stars, mayReplace) {
			return nil
		}
	}
	return reaching
}

// IsSurelyBound reports whether some binding is certain to come before a read of a name.
func (m *Module) IsSurelyBound(name *ast.Name) bool {
	v, u := m.seenFrom(name, m.factOf(name))
	return v != nil && m.isBoundAt(v, u)
}

// seenFrom returns the variable that a name reads, or nil, and the read as that variable's scope sees it.
func (m *Module) seenFrom(name *ast.Name, at *fact) (*Variable, use) {
	v := m.variableAt(name, at)
	if v == nil {
		return nil, use{moment: at.moment}
	}
	return v, m.seenBy(v.Scope, at)
}

// Doubt is a read of a name that is not certain to have a value.
type Doubt struct {
	Name *ast.Name
	// Variable is nil if the program never binds the name.
	Variable *Variable
	// Deferred says that the read is in a function inside the variable's scope, and may happen at any later time.
	Deferred bool
}

// Doubts yields, in order of evaluation, the reads that no binding is certain to come before. Those of builtins are left out.
func (m *Module) Doubts() iter.Seq[Doubt] {
	return func(yield func(Doubt) bool) {
		for _, id := range m.unsettled {
			name := m.File.Node(int(id)).(*ast.Name)
			v, u := m.seenFrom(name, &m.facts[id])
			if v != nil && m.isBoundAt(v, u) {
				continue
			}
			if (v == nil || v.Scope.Kind == ModuleScope || v.Scope.Kind == ClassScope) && IsBuiltin(string(name.Id)) {
				continue
			}
			if name.Id != pyast.ShellEscape && !yield(Doubt{name, v, u.deferred}) {
				return
			}
		}
	}
}

func (m *Module) isBoundAt(v *Variable, u use) bool {
	if len(v.Bindings) == 1 {
		b := v.Bindings[0]
		return b.clock <= u.clock && u.clock <= m.regions[b.region].end && !b.Deletes()
	}
	_, certain := m.reachingBindings(v.Bindings, u)
	return certain != nil && !certain.Deletes()
}

// StarImports yields the modules that the program star-imports.
func (m *Module) StarImports() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, star := range m.stars {
			if !yield(star.module) {
				return
			}
		}
	}
}
