package contract

import (
	"slices"
	"strconv"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/python/sema"
)

// meaningOf spells an annotation so that equal types give equal text.
func meaningOf(m *sema.Module, e ast.Expr) string { return typeReader{m, m.File}.meaning(e) }

// typeReader reads annotations in file, which is the module's own or that of a quoted annotation.
type typeReader struct {
	module *sema.Module
	file   *pyast.File
}

func (r typeReader) meaning(e ast.Expr) string {
	members := r.appendMembers(nil, e)
	slices.Sort(members)
	return strings.Join(slices.Compact(members), " | ")
}

// appendMembers appends the members of a union, or else the one type.
func (r typeReader) appendMembers(members []string, e ast.Expr) []string {
	switch n := e.(type) {
	case *ast.Name, *ast.Attribute:
		return append(members, builtinSpelling(lastNameOf(r.module, e)))
	case *ast.BinOp:
		if n.Op == ast.BitOr {
			return r.appendMembers(r.appendMembers(members, n.Left), n.Right)
		}
	case *ast.Str:
		quoted, err := r.module.Budget.ParseStrict("(" + string(n.S) + "\n)")
		defer r.module.Budget.Release(quoted)
		if err == nil && len(quoted.Module.Body) == 1 {
			if statement, ok := quoted.Module.Body[0].(*ast.ExprStmt); ok {
				return typeReader{r.module, quoted}.appendMembers(members, statement.Value)
			}
		}
	case *ast.List:
		return append(members, r.list(n.Elts))
	case *ast.Subscript:
		if key := sema.Key(n); key != nil {
			return r.appendGeneric(members, r.meaning(n.Value), key)
		}
	}
	return append(members, r.literal(e))
}

func (r typeReader) appendGeneric(members []string, generic string, key ast.Expr) []string {
	arguments := []ast.Expr{key}
	if tuple, ok := key.(*ast.Tuple); ok && len(tuple.Elts) > 0 {
		arguments = tuple.Elts
	}
	switch generic {
	case "Annotated":
		return r.appendMembers(members, arguments[0])
	case "Optional":
		return r.appendMembers(append(members, "None"), key)
	case "Union":
		for _, argument := range arguments {
			members = r.appendMembers(members, argument)
		}
	case "Literal":
		for _, argument := range arguments {
			members = append(members, "Literal["+r.literal(argument)+"]")
		}
	default:
		members = append(members, generic+r.list(arguments))
	}
	return members
}

func (r typeReader) list(types []ast.Expr) string {
	meanings := make([]string, len(types))
	for i, e := range types {
		meanings[i] = r.meaning(e)
	}
	return "[" + strings.Join(meanings, ", ") + "]"
}

func (r typeReader) literal(e ast.Expr) string {
	if text, ok := e.(*ast.Str); ok {
		return strconv.Quote(string(text.S))
	}
	return strings.Join(strings.Fields(r.file.Text(e)), "")
}

// lastNameOf sees through an alias. The module that a type comes from is left out, since a stub and
// its implementation often reach one class by different routes, or each define it.
func lastNameOf(m *sema.Module, e ast.Expr) string {
	if name, ok := e.(*ast.Name); ok {
		if v := m.Global.Find(string(name.Id)); v != nil {
			if values := m.ValuesOf(v); len(values) == 1 && (values[0].IsNamed() || values[0].Kind == sema.Class) {
				return values[0].LastName()
			}
		}
	}
	return sema.LastName(e)
}

// builtinSpelling gives typing's old names for the containers their present ones.
func builtinSpelling(name string) string {
	switch name {
	case "List", "Dict", "Set", "FrozenSet", "Tuple", "Type", "Deque", "DefaultDict":
		return strings.ToLower(name)
	}
	return name
}
