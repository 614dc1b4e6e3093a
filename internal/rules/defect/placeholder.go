package defect

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/analysis"
	"github.com/astgate/astgate/internal/analysis/standin"
	"github.com/astgate/astgate/internal/python/sema"
)

var placeholder = &analysis.Rule{
	ID: "placeholder", Group: "defect", Warning: true,
	Summary: "A comment that stands for code left out, or a value that stands for a real one.",
	Details: "It fires on comments such as `# ... rest of the code` and `# your logic here`, and on strings such as " +
		"`\"your-api-key\"`, `\"path/to/file.csv\"` and `\"<token>\"`. It leaves alone a body of `pass` or `...`, an ordinary " +
		"comment or `TODO`, and a stand-in that is in a docstring or a message, is a key, or is only compared with.",
	Why: "The code looks finished and is not. Written over a file, it deletes what the comment stands for.",
	Bad: `with open("path/to/sales.csv") as sales:
    print(len(sales.readlines()))
`,
	Good: `import sys

with open(sys.argv[1]) as sales:
    print(len(sales.readlines()))
`,
	Fix:   "Write out the code that the comment stands for.",
	CWE:   []int{546},
	Check: checkPlaceholder,
}

func checkPlaceholder(p *analysis.Pass) {
	for _, span := range p.File.Comments {
		if comment := p.File.Source[span.Start:span.End]; standsForCode(comment) {
			p.ReportSpan(span, "Placeholder for code that was left out: %s", strings.TrimSpace(comment))
		}
	}
	for _, text := range p.Texts {
		if standin.Is(string(text.S)) && isUsedAsValue(p, text) {
			finding := p.Report(text, "Placeholder value: %q", string(text.S))
			finding.Fix = "Put the real value here, or take it from an argument or the environment."
		}
	}
}

var (
	messageCalls    = []string{"print", "input", "getpass", "exit", "echo", "debug", "info", "warn", "warning", "error", "exception", "critical", "log"}
	messageKeywords = []string{"help", "description", "epilog", "usage", "metavar", "placeholder", "label", "prompt", "title", "example", "examples"}
	// searchMethods look for a stand-in, as a template's user does.
	searchMethods = []string{"replace", "startswith", "endswith", "find", "count", "split"}
)

// isUsedAsValue is false for a docstring, a message, a key, and a stand-in that the program looks out for.
func isUsedAsValue(p *analysis.Pass, text ast.Expr) bool {
	const farthest = 8
	var node ast.Ast = text
	for range farthest {
		outer := p.Parent(node)
		switch n := outer.(type) {
		case *ast.ExprStmt, *ast.Compare, *ast.Index, *ast.Assert, *ast.Raise, *pyast.MatchValue:
			return false
		case *ast.Dict:
			return isDictValue(p, n, node)
		case *ast.Keyword:
			if slices.Contains(messageKeywords, string(n.Arg)) {
				return false
			}
		case *ast.Call:
			name := sema.LastName(n.Func)
			return !slices.Contains(messageCalls, name) && !slices.Contains(searchMethods, name) && !sema.Is[*ast.Raise](p.Parent(n))
		case *ast.BinOp, *ast.Tuple, *ast.List, *ast.Set, *pyast.JoinedStr, *ast.IfExp:
		default:
			return true
		}
		node = outer
	}
	return true
}

func isDictValue(p *analysis.Pass, dict *ast.Dict, child ast.Ast) bool {
	_, found := slices.BinarySearchFunc(dict.Values, p.Order(child), func(value ast.Expr, order int32) int {
		return cmp.Compare(p.Order(value), order)
	})
	return found
}
