package sema

import (
	"iter"
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
)

// Callees returns what each of Calls may be calling, in the same order.
func (m *Module) Callees() []Values {
	for _, call := range m.Calls[len(m.resolvedCallees):] {
		callees := m.Resolve(call.Func)
		var starts Starts
		for i := range callees {
			starts |= startOf(callees[i].LastName())
		}
		m.resolvedCallees = append(m.resolvedCallees, callees)
		m.calleeStarts = append(m.calleeStarts, starts)
	}
	return m.resolvedCallees
}

// Starts is a Bloom filter of how some names start. A search of the calls goes by it, and so leaves most of them unread.
type Starts uint64

// StartsOf takes names, or starts of three letters or more.
func StartsOf(names ...string) (starts Starts) {
	for _, name := range names {
		starts |= startOf(name)
	}
	return starts
}

func startOf(name string) Starts { return Starts(nameBit(sketch(name[:min(len(name), 3)]))) }

// MayCall is false if none of the [Module.Callees] at an index has a last name with one of the starts.
func (m *Module) MayCall(index int, starts Starts) bool {
	return m.calleeStarts[index]&starts != 0 || FiltersOff
}

// SuspectCalls yields, among few others, every call that may be to a forbidden or query function, or import anything.
// It resolves nothing. Unless [Module.Callees] are known, it goes by how such a function is called: by its own name, by
// one that the program binds, or as some result.
func (m *Module) SuspectCalls() iter.Seq[*ast.Call] {
	return func(yield func(*ast.Call) bool) {
		if !m.mayHaveSuspectCalls() {
			return
		}
		isSuspect := func(i int) bool { return m.MayCall(i, suspectStarts) }
		if len(m.resolvedCallees) < len(m.Calls) {
			rebound := m.reboundAttributes()
			isSuspect = func(i int) bool { return m.isSuspect(m.Calls[i].Func, &rebound) }
		}
		for i, call := range m.Calls {
			if isSuspect(i) && !yield(call) {
				return
			}
		}
	}
}

// mayHaveSuspectCalls is false if the program's words rule out any of [Module.SuspectCalls].
func (m *Module) mayHaveSuspectCalls() bool { return m.mayLookUp() || m.MayMention(policedWords...) }

var policedWords = []string{"eval", "exec", "system", "spawn", QueryFunction, string(pyast.ShellEscape), "import_module"}

var suspectStarts = StartsOf(policedWords...) | StartsOf("posix_spawn") | lookupStarts

func (m *Module) isSuspect(callee ast.Expr, rebound *wordFilter) bool {
	name := LastName(callee)
	// A name with two underscores may be special, as __import__ and __call__ are, or be mangled.
	if name == "" || strings.HasPrefix(name, "__") || isSpawn(name) || slices.Contains(policedWords, name) || m.Exports != nil || FiltersOff {
		return true
	}
	if bare, ok := callee.(*ast.Name); ok {
		// A class body, and `from __main__ import`, may find the module's variable of that name.
		if v := m.Variable(bare); v == nil || v.mayRename() {
			return v != nil
		}
	}
	return rebound.has(name)
}

// reboundAttributes gathers the attributes that may stand for a thing of another name: fields, and what a class or
// the module binds under another name than its own.
func (m *Module) reboundAttributes() (names wordFilter) {
	for _, v := range m.variables[noVariable+1:] {
		if v.remote != nil || (v.Scope.Kind == ClassScope || v.Scope.Kind == ModuleScope) && v.mayRename() {
			names.add(v.Name)
		}
	}
	return names
}

// mayRename is false for a variable that only plain definitions and imports bind, each under its own name.
func (v *Variable) mayRename() bool {
	const mostRead = 4
	return v.remote != nil || len(v.Bindings) > mostRead || slices.ContainsFunc(v.Bindings, func(b *Binding) bool {
		switch n := b.Node.(type) {
		case *ast.FunctionDef:
			return len(n.DecoratorList) > 0
		case *ast.Alias:
			return n.AsName != ""
		}
		return !Is[*ast.ClassDef](b.Node)
	})
}
