package sema

import (
	"slices"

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

// CallsTo lists, once each and in order, the calls that may reach a path in the table.
// It costs a match for each distinct callee, not for each call.
func (m *Module) CallsTo(table Table) []Call {
	if !m.grouped {
		m.groupCalls()
	}
	type match struct {
		call int32
		path string
	}
	var matches []match
	for _, group := range m.byCallee {
		if table.Has(group.path) {
			for _, call := range group.calls {
				matches = append(matches, match{call, group.path})
			}
		}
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

func (m *Module) groupCalls() {
	m.grouped = true
	for i, call := range m.Calls {
		for _, callee := range m.Resolve(call.Func) {
			if callee.Kind != External {
				continue
			}
			at, known := m.callees[callee.Name]
			if !known {
				at = len(m.byCallee)
				m.callees[callee.Name] = at
				// Growing within capacity finds an earlier file's group, whose list is reused.
				m.byCallee = slices.Grow(m.byCallee, 1)[:at+1]
				m.byCallee[at] = callGroup{path: callee.Name, calls: m.byCallee[at].calls[:0]}
			}
			m.byCallee[at].calls = append(m.byCallee[at].calls, int32(i))
		}
	}
}
