// Package invocation says which function a call really calls, and with which arguments: it spreads a literal * or **,
// and sees through the library functions that call another. Data flow and the rules' view of a call both stand on it.
package invocation

import (
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/internal/catalog"
	"github.com/astgate/astgate/internal/policy/limit"
	"github.com/astgate/astgate/internal/python/sema"
)

// Entry returns what the catalog says of a value. It says nothing of what the program itself defines.
func Entry(v *sema.Value) catalog.Entry {
	switch {
	case v.Kind == sema.Unknown && v.Name != "":
		return catalog.Method(v.Name)
	case v.Kind != sema.External:
		return catalog.Entry{}
	case v.Unimported:
		// Snippets often leave their imports out.
		name := sema.TopLevel(v.Name)
		if path, ok := catalog.Conventional(name); ok && path != name {
			return catalog.Lookup(path + v.Name[len(name):])
		}
	}
	return catalog.Lookup(v.Name)
}

// Find returns the first fact of a kind about any of the values, or nil. It does not look at a fact's conditions.
func Find(values sema.Values, kind catalog.Kind, detail string) *catalog.Fact {
	for i := range values {
		if fact := Entry(&values[i]).Facts.First(kind, detail); fact != nil {
			return fact
		}
	}
	return nil
}

// HasTrait reports whether any of the values is listed with is:trait.
func HasTrait(values sema.Values, trait string) bool { return Find(values, catalog.Is, trait) != nil }

// Argument returns what a call passes for a parameter, or nil.
func Argument(call *ast.Call, parameter *catalog.Parameter) ast.Expr {
	return sema.Argument(call, parameter.Position, parameter.Keywords...)
}

// longestShared bounds the containers that are spread from a variable, since any number of calls may use one.
const longestShared = 64

// Spread returns the call with each * and ** whose contents can be seen written out.
// If it differs from the call it is no node of the file, though its arguments are.
func Spread(m *sema.Module, call *ast.Call) *ast.Call {
	if !slices.ContainsFunc(call.Args, isStarred) && !slices.ContainsFunc(call.Keywords, IsDoubleStarred) {
		return call
	}
	spread := &ast.Call{Func: call.Func}
	for _, argument := range call.Args {
		if starred, ok := argument.(*ast.Starred); ok {
			if elements, known := elementsOf(m, starred.Value); known && affords(m, len(elements)) {
				spread.Args = append(spread.Args, elements...)
				continue
			}
		}
		spread.Args = append(spread.Args, argument)
	}
	for _, keyword := range call.Keywords {
		if IsDoubleStarred(keyword) {
			spread.Keywords = appendEntries(m, spread.Keywords, keyword)
		} else {
			spread.Keywords = append(spread.Keywords, keyword)
		}
	}
	return spread
}

// affords draws on the budget for arguments that are written out. Whoever asks may keep them.
func affords(m *sema.Module, arguments int) bool {
	const stepsEach, bytesEach = 8, 80
	m.Hold(bytesEach * arguments)
	return m.Budget.Spend(limit.NameSteps, stepsEach*arguments)
}

func isStarred(e ast.Expr) bool { return sema.Is[*ast.Starred](e) }

// IsDoubleStarred matches **options.
func IsDoubleStarred(keyword *ast.Keyword) bool { return keyword.Arg == "" }

// elementsOf reads a list or tuple that is written on the spot, or a tuple in a variable, which cannot have changed.
func elementsOf(m *sema.Module, e ast.Expr) (elements []ast.Expr, known bool) {
	values := m.Resolve(e)
	if len(values) != 1 || values[0].Kind != sema.Container {
		return nil, false
	}
	made := values[0].Node
	elements = sema.Elements(made)
	return elements, made == e && sema.Is[*ast.List](made) || sema.Is[*ast.Tuple](made) && (made == e || len(elements) <= longestShared)
}

// appendEntries writes out **options. The ** itself stays unless the entries are all that it can hold.
func appendEntries(m *sema.Module, keywords []*ast.Keyword, spread *ast.Keyword) []*ast.Keyword {
	whole := false
	if made, ok := Origin(m, spread.Value).(*ast.Call); ok && len(made.Keywords) <= longestShared &&
		m.Resolve(made.Func).MayBe("builtins.dict") && affords(m, len(made.Keywords)) {
		keywords, whole = append(keywords, made.Keywords...), made == spread.Value && len(made.Args) == 0
	}
	for _, value := range m.Resolve(spread.Value) {
		dict, ok := value.Node.(*ast.Dict)
		if !ok {
			continue
		}
		keys := dict.Keys
		if whole = dict == spread.Value; !whole {
			keys = keys[:min(len(keys), longestShared)]
		}
		if !affords(m, len(keys)) {
			return append(keywords, spread)
		}
		for i, key := range keys {
			if names := m.Resolve(key); len(names) == 1 && names[0].Kind == sema.Text && names[0].Name != "" {
				keywords = append(keywords, &ast.Keyword{Arg: ast.Identifier(names[0].Name), Value: dict.Values[i]})
			} else {
				whole = false
			}
		}
	}
	if whole {
		return keywords
	}
	return append(keywords, spread)
}

// Origin follows a name that is assigned only once to the expression that it was given.
func Origin(m *sema.Module, e ast.Expr) ast.Expr {
	const mostAliases = 4
	for range mostAliases {
		name, ok := e.(*ast.Name)
		if !ok {
			break
		}
		v := m.Variable(name)
		if v == nil || len(v.Bindings) != 1 {
			break
		}
		assigned := m.AssignedTo(v.Bindings[0])
		if assigned == nil {
			break
		}
		e = assigned
	}
	return e
}

// IsMethodPath reports whether a path leads through the result of a call.
func IsMethodPath(path string) bool { return strings.Contains(path, "().") }
