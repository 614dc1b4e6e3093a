package library

import (
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/base/dotted"
	"github.com/astgate/astgate/internal/python/sema"
	"github.com/astgate/astgate/internal/python/signature"
)

// function is what a file says about one def.
type function struct {
	name       string
	parameters signature.Signature
	result     annotation
	access     access
	isOverload bool
	// isHook says that it only raises, and so leaves its work, and perhaps its parameters, to a subclass.
	isHook bool
	// isAccessor marks a property's setter or deleter.
	isAccessor bool
	decorators []decorator
	decorates  *decoration
}

// longestAnnotation keeps the reading of one quick.
const longestAnnotation = 300

func (r *reader) function(def *ast.FunctionDef) *function {
	if f := r.functions[def]; f != nil {
		return f
	}
	f := &function{name: strings.Clone(string(def.Name)), parameters: signature.Of(r.File, def.Args)}
	if r.functions == nil {
		r.functions = map[*ast.FunctionDef]*function{}
	}
	r.functions[def] = f
	if def.Returns != nil && !r.File.Has(def, pyast.Async) {
		if text := r.File.Text(def.Returns); len(text) <= longestAnnotation && (r.program == nil && !r.isSibling || r.keepsTo(def, text)) {
			f.result = annotation{strings.Clone(text), r.home}
		}
	}
	f.isHook = len(def.Body) <= 2 && sema.Is[*ast.Raise](def.Body[len(def.Body)-1])
	if def.Name == "__class_getitem__" || def.Name == "__init_subclass__" {
		f.access = asClassMethod
	}
	defer func() { r.depth-- }()
	if !r.descend() {
		f.decorators = []decorator{{}}
		return f
	}
	for _, e := range def.DecoratorList {
		r.readFunctionDecorator(f, e)
	}
	if r.Inner(def).Class() == nil || def.Name == "__call__" {
		f.decorates = r.decorationBy(def)
	}
	return f
}

// keepsTo is false for a function that may return something other than it declares, as unchecked code often does.
func (r *reader) keepsTo(def *ast.FunctionDef, declared string) bool {
	return !slices.ContainsFunc(r.Inner(def).Returns, func(returned ast.Expr) bool {
		return slices.ContainsFunc(r.Resolve(returned), func(value sema.Value) bool {
			switch value.Kind {
			case sema.Instance:
				return !strings.Contains(declared, value.Name)
			case sema.External:
				maker := dotted.Last(strings.TrimSuffix(value.Name, "()"))
				return !strings.HasPrefix(value.Name, "builtins.") && !strings.Contains(declared, maker) || declared == "None"
			}
			return declared == "None" && value.Kind != sema.Literal
		})
	})
}

func (r *reader) readFunctionDecorator(f *function, e ast.Expr) {
	switch name, values := sema.LastName(e), r.Resolve(e); {
	case name == "setter" || name == "deleter":
		f.isAccessor = true
	case values.MayBe("builtins.staticmethod"):
		f.access = asStatic
	case values.MayBe("builtins.classmethod") && f.access != asProperty:
		f.access = asClassMethod
	case values.MayBe("builtins.property", "functools.cached_property"):
		f.access = asProperty
	case values.MayBe("typing.overload", "typing_extensions.overload"):
		f.isOverload = true
	case r.isStub && strings.HasSuffix(name, "property"):
		f.access = asProperty
	case r.isStub && !strings.HasSuffix(name, "contextmanager") && name != "":
		// A stub declares the function as its callers see it.
	default:
		f.decorators = append(f.decorators, r.decorator(e))
	}
}

// functionsIn returns the definitions of a variable that only def statements bind, or nil.
func (r *reader) functionsIn(v *sema.Variable) (definitions []definition) {
	if v.BoundElsewhere() || slices.ContainsFunc(v.Bindings, func(b *sema.Binding) bool { return !sema.Is[*ast.FunctionDef](b.Node) }) {
		return nil
	}
	for _, binding := range v.Bindings {
		if f := r.function(binding.Node.(*ast.FunctionDef)); !f.isAccessor {
			definitions = append(definitions, definition{function: f})
		}
	}
	return definitions
}

// isParameter reports whether an expression is sure to be the argument that a parameter was given.
func (r *reader) isParameter(e ast.Ast, parameter *ast.Arg) bool {
	name, ok := e.(*ast.Name)
	if !ok || parameter == nil || name.Id != parameter.Arg {
		return false
	}
	binding := r.SoleBinding(name)
	return binding != nil && binding.Node == ast.Ast(parameter)
}

// readsOf lists the places where a function, or one inside it, names one of its parameters.
func (r *reader) readsOf(def *ast.FunctionDef, parameter *ast.Arg) (reads []*ast.Name) {
	if parameter == nil {
		return nil
	}
	v := r.Inner(def).Find(string(parameter.Arg))
	for node := range r.Within(def, func(ast.Ast) bool { return r.step() }) {
		if name, ok := node.(*ast.Name); ok && name.Id == parameter.Arg && r.Variable(name) == v {
			reads = append(reads, name)
		}
	}
	return reads
}
