package frontend

import "github.com/go-python/gpython/ast"

// checkFutureImports refuses an unknown feature in the future imports, which come first but for a docstring.
func (p *parser) checkFutureImports() {
	for i, statement := range p.module.Body {
		if i == 0 && isDocstring(statement) {
			continue
		}
		from, ok := statement.(*ast.ImportFrom)
		if !ok || !importsFuture(from) {
			return
		}
		for _, feature := range from.Names {
			switch feature.Name {
			case "absolute_import", "annotations", "barry_as_FLUFL", "division", "generator_stop", "generators",
				"nested_scopes", "print_function", "unicode_literals", "with_statement":
			default:
				p.failAt(p.offsetOf(feature), "future feature "+quote(string(feature.Name))+" is not defined")
			}
		}
	}
}

func importsFuture(n *ast.ImportFrom) bool { return n.Module == "__future__" && n.Level == 0 }

func isDocstring(statement ast.Stmt) bool {
	n, ok := statement.(*ast.ExprStmt)
	if ok {
		_, ok = n.Value.(*ast.Str)
	}
	return ok
}
