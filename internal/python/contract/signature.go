package contract

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/python/sema"
)

// signature is what callers see of a function.
type signature struct {
	def *ast.FunctionDef
	// role tells apart the definitions of one name: the plain one, a setter, a deleter or a numbered overload.
	role                string
	isAsync, isProperty bool
	// layout is the parameters without annotations and defaults' values: "(a, /, b=..., *, c)".
	layout string
	// annotations holds one for each parameter, then the result's.
	annotations []annotation
	header      string
}

// annotation says how a parameter, or the result, is annotated. Both texts are empty if it is not.
type annotation struct{ of, written, meaning string }

const (
	plainRole    = "implementation"
	overloadRole = "overload"
	result       = "the result"
)

func (s signature) isOverload() bool { return strings.HasPrefix(s.role, overloadRole) }

func signaturesOf(m *sema.Module, v *sema.Variable) []signature {
	var signatures []signature
	for _, binding := range v.Bindings {
		if def, ok := binding.Node.(*ast.FunctionDef); ok {
			s := signatureOf(m, def)
			if s.isOverload() {
				s.role = fmt.Sprint(overloadRole, len(signatures))
			}
			signatures = append(signatures, s)
		}
	}
	return signatures
}

func signatureOf(m *sema.Module, def *ast.FunctionDef) signature {
	s := signature{def: def, role: plainRole, isAsync: m.File.Has(def, pyast.Async)}
	for _, decorator := range def.DecoratorList {
		switch name := lastNameOf(m, decorator); name {
		case "property", "cached_property":
			s.isProperty = true
		case "setter", "deleter", overloadRole:
			s.role = name
		}
	}
	annotate := func(of string, e ast.Expr) string {
		a := annotation{of: of}
		if e != nil {
			a.written, a.meaning = strings.Join(strings.Fields(m.File.Text(e)), " "), meaningOf(m, e)
		}
		s.annotations = append(s.annotations, a)
		return a.written
	}
	s.layout = parameterList(m, def, func(sema.Parameter) string { return "" })
	s.header = "def " + string(def.Name) + parameterList(m, def, func(p sema.Parameter) string { return annotate(string(p.Arg.Arg), p.Annotation) })
	if written := annotate(result, def.Returns); written != "" {
		s.header += " -> " + written
	}
	if s.isAsync {
		s.header = "async " + s.header
	}
	if s.isProperty {
		s.header = "@property " + s.header
	}
	return s
}

// parameterList spells a function's parameters, with the annotations that annotate gives.
func parameterList(m *sema.Module, def *ast.FunctionDef, annotate func(sema.Parameter) string) string {
	var parts []string
	parameters := slices.Collect(sema.Parameters(def.Args))
	for i, p := range parameters {
		if p.KeywordOnly && (i == 0 || !parameters[i-1].KeywordOnly && parameters[i-1].Stars == 0) {
			parts = append(parts, "*")
		}
		part, equals := "**"[:p.Stars]+string(p.Arg.Arg), "="
		if written := annotate(p); written != "" {
			part, equals = part+": "+written, " = "
		}
		if p.Default != nil {
			part += equals + "..."
		}
		parts = append(parts, part)
		if m.File.Has(p.Arg, pyast.PositionalOnly) && (i+1 == len(parameters) || !m.File.Has(parameters[i+1].Arg, pyast.PositionalOnly)) {
			parts = append(parts, "/")
		}
	}
	return "(" + strings.Join(parts, ", ") + ")"
}

// difference describes the first way in which got differs from want, or returns "".
func difference(want, got signature) string {
	if problem := kindDifference(want, got); problem != "" {
		return problem
	}
	if got.layout != want.layout {
		return "takes " + got.layout + ", not " + want.layout
	}
	for i, wanted := range want.annotations {
		switch given := got.annotations[i]; {
		case wanted.meaning == "" || given.meaning == wanted.meaning:
		case given.meaning != "":
			return fmt.Sprintf("annotates %s as %s, not %s", given.of, given.written, wanted.written)
		case given.of != result || got.def.Name != "__init__":
			return fmt.Sprintf("does not annotate %s as %s", given.of, wanted.written)
		}
	}
	return ""
}

func kindDifference(want, got signature) string {
	must := func(wanted bool) string {
		if wanted {
			return "must be "
		}
		return "must not be "
	}
	switch {
	case want.isAsync != got.isAsync:
		return must(want.isAsync) + "async"
	case want.isProperty != got.isProperty:
		return must(want.isProperty) + "a property"
	}
	return ""
}
