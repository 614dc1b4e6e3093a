package lowering

import (
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/python/sema"
	"github.com/astgate/astgate/validator"
)

func (l *lowerer) lowerCall(call *ast.Call) {
	outer := len(l.parts)
	if template := l.formatted(call); template != nil {
		l.lower(template)
		l.lowerArguments(call)
		l.closeBuilt(outer, validator.Format, "", call)
		return
	}
	l.lowerReceiver(call.Func)
	if l.skeleton && !l.hasPolicedCalls {
		l.lowerArguments(call)
		return
	}
	hasReceiver := len(l.parts) > outer
	for _, module := range l.module.Imported(call) {
		l.leaf(validator.Import, module, call)
	}

	first := len(l.parts)
	callees := l.module.Resolve(call.Func)
	name := policedName(callees)
	if name == sema.QueryFunction {
		l.queries++
		defer func() { l.queries-- }()
	}
	l.lowerArguments(call)
	if name == "" && !l.skeleton {
		name = l.plainName(call.Func, callees)
	}
	if name != "" {
		l.close(first, validator.Call, name, call)
	}
	if hasReceiver {
		l.closeBlock(outer, call)
	}
}

// formatted returns the string of "…".format(…) or "…".format_map(…), or nil for any other call.
func (l *lowerer) formatted(call *ast.Call) ast.Expr {
	if method, ok := call.Func.(*ast.Attribute); ok && (method.Attr == "format" || method.Attr == "format_map") {
		if template, ok := method.Value.(*ast.Str); ok && !hasFString(l.module.File.Text(template)) {
			return template
		}
	}
	return nil
}

func (l *lowerer) lowerArguments(call *ast.Call) {
	first := len(l.pending)
	l.pending = pyast.AppendArguments(l.pending, call.Args, call.Keywords)
	for i, end := first, len(l.pending); i < end; i++ {
		switch argument := l.pending[i].(type) {
		case *ast.Keyword:
			l.lowerOne(argument.Value)
		case *ast.Starred:
			l.lowerOne(argument.Value)
		case ast.Expr:
			l.lowerOne(argument)
		}
	}
	l.pending = l.pending[:first]
}

// policedName returns the name that the core policies know a callee by, or "". Of all that it may be, the forbidden one wins.
func policedName(callees sema.Values) string {
	name := ""
	for _, callee := range callees {
		if forbidden := callee.Forbidden(); forbidden != "" {
			return forbidden
		}
		if callee.LastName() == sema.QueryFunction {
			name = sema.QueryFunction
		}
	}
	return name
}

// plainName names a callee that is certain to be none of the policed ones.
func (l *lowerer) plainName(callee ast.Expr, values sema.Values) string {
	name := fullName(callee, values)
	if name == "" {
		name = l.written(callee)
	}
	switch name {
	case "eval", "exec", "system", "spawn":
		return "local." + name
	}
	return name
}

// fullName returns the name of the builtin, imported thing or definition that a callee surely is, or "".
func fullName(callee ast.Expr, values sema.Values) string {
	first := values[0]
	if _, bare := callee.(*ast.Name); bare && len(values) == 1 && (first.Kind == sema.Function || first.Kind == sema.Class) {
		return first.Name
	}
	for _, value := range values {
		// Beside what a star import may bind stands the name left unbound, which is no rival.
		if !value.IsNamed() || value.Name != first.Name && (first.Unimported || !value.Unimported) {
			return ""
		}
	}
	if first.Unimported && !sema.StartsAtModule(first.Name) || strings.Contains(first.Name, "…") {
		return ""
	}
	return strings.TrimPrefix(first.Name, "builtins.")
}

func (l *lowerer) written(callee ast.Expr) string {
	if sema.Root(callee) != nil {
		return l.dotted(callee)
	}
	if method, ok := callee.(*ast.Attribute); ok {
		return "?." + string(method.Attr)
	}
	return "?"
}

// dotted spells a dotted name, as a slice of the source where that is its plain spelling.
func (l *lowerer) dotted(e ast.Expr) string {
	text := l.module.File.Text(e)
	for i := range len(text) {
		if c := text[i]; c < '.' || c == '\\' || c >= 0x80 {
			return sema.Dotted(e)
		}
	}
	return text
}
