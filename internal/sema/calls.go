package sema

import (
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"
)

// Call is a call, with the external path of one thing that it may be calling.
type Call struct {
	*ast.Call
	Path string
}

// callGroup holds the calls that may reach one external path, as indexes into Module.Calls.
type callGroup struct {
	path  string
	calls []int32
}

// Callees returns what each of Calls may be calling, in the same order.
func (m *Module) Callees() []Values {
	for _, call := range m.Calls[len(m.resolvedCallees):] {
		m.resolvedCallees = append(m.resolvedCallees, m.Resolve(call.Func))
	}
	return m.resolvedCallees
}

// CallsTo lists, once each and in order, the calls that may reach a path in the table.
// Its cost does not grow with the number of calls that do not.
func (m *Module) CallsTo(table Table) []Call {
	if !m.grouped {
		m.groupCalls()
	}
	type match struct {
		call int32
		path string
	}
	var matches []match
	for i, entry := range table {
		for _, group := range m.candidates(entry) {
			if table[i : i+1].Has(group.path) {
				for _, call := range group.calls {
					matches = append(matches, match{call, group.path})
				}
			}
		}
	}
	if len(matches) == 0 {
		return nil
	}
	slices.SortStableFunc(matches, func(a, b match) int { return int(a.call - b.call) })
	var calls []Call
	for i, found := range matches {
		if i == 0 || found.call != matches[i-1].call {
			calls = append(calls, Call{m.Calls[found.call], found.path})
		}
	}
	return calls
}

// candidates returns the groups that a table's entry may match.
func (m *Module) candidates(entry string) []callGroup {
	switch {
	case entry[0] == '*':
		return m.byCallee
	case entry[len(entry)-1] == '*':
		if m.MayMention(entry[:strings.LastIndexByte(entry, '.')+1]) {
			return m.byCallee
		}
	case m.MayMention(entry):
		if at, called := m.callees[entry]; called {
			return m.byCallee[at : at+1]
		}
	}
	return nil
}

func (m *Module) groupCalls() {
	m.grouped = true
	for i, callees := range m.Callees() {
		for _, callee := range callees {
			if callee.Kind != External {
				continue
			}
			at, known := m.callees[callee.Name]
			if !known {
				at = len(m.byCallee)
				m.callees[callee.Name] = at
				m.words.add(callee.Name)
				m.words.add(callee.Name[:strings.LastIndexByte(callee.Name, '.')+1])
				// Growing within capacity finds an earlier file's group, whose list is reused.
				m.byCallee = slices.Grow(m.byCallee, 1)[:at+1]
				m.byCallee[at] = callGroup{path: callee.Name, calls: m.byCallee[at].calls[:0]}
			}
			m.byCallee[at].calls = append(m.byCallee[at].calls, int32(i))
		}
	}
}
