package escape

import (
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/analysis"
	"github.com/astgate/astgate/internal/catalog"
	"github.com/astgate/astgate/internal/python/sema"
)

var introspection = &analysis.Rule{
	ID: "introspection", Group: "escape",
	Summary: "An attribute that leads to the interpreter's insides.",
	Details: "The attributes are `__subclasses__`, `__globals__`, `__builtins__`, `__code__`, `__closure__`, `f_globals`, " +
		"`f_builtins`, `f_locals`, `f_back`, `gi_frame`, `cr_frame`, `ag_frame`, `tb_frame`, `__loader__`, `__spec__` and the other ways to a code object (`gi_code`), whether read directly or through " +
		"`getattr`, `attrgetter`, `methodcaller`, an import, a `str.format` field or a class pattern. " +
		"`__name__`, `__class__`, `__dict__` and `__mro__` are left alone, as is the word in a plain string.",
	Why: "From any object they reach every loaded class and module, with no import: this is how sandboxes are escaped.",
	Bad: `def plugins():
    return Plugin.__subclasses__()
`,
	Good: `PLUGINS = [CsvPlugin, JsonPlugin]

def plugins():
    return PLUGINS
`,
	Fix:   "Pass the value in as an argument instead of digging it out of the interpreter.",
	CWE:   []int{913},
	Check: checkIntrospection,
}

var introspective = []string{
	"__subclasses__", "__globals__", "__builtins__", "__code__", "__closure__",
	"f_globals", "f_builtins", "f_locals", "f_back", "gi_frame", "cr_frame", "ag_frame", "tb_frame", "__loader__", "__spec__",
	"gi_code", "cr_code", "ag_code", "__forward_code__",
}

var formatMethods, moduleInsides = []string{"format", "format_map"}, []string{"__loader__", "__spec__"}

func isIntrospective(name string) bool { return slices.Contains(introspective, name) }

func checkIntrospection(p *analysis.Pass) {
	for _, attribute := range p.AttributesNamed(formatMethods...) {
		reportFormatFields(p, attribute, attribute.Value)
	}
	for _, attribute := range p.AttributesNamed(introspective...) {
		reportIntrospection(p, attribute, string(attribute.Attr))
	}
	for _, name := range p.ReadsNamed(moduleInsides...) {
		if p.Variable(name) == nil {
			reportIntrospection(p, name, string(name.Id)) // the program's own, as an attribute of its module
		}
	}
	for _, lookup := range p.Lookups() {
		// A getter's name is reported below, where the getter is made.
		if !lookup.Imports && !callsGetter(p, lookup.Node) {
			reportIntrospection(p, lookup.Node, p.Resolve(lookup.Name).Texts()...)
		}
	}
	for _, getter := range p.Matches(catalog.Is, "attribute-getter") {
		names := getter.Targets()
		if getter.Fact.Variant == "method" && len(names) > 1 && !slices.Contains(names[0].Texts(), "__getattribute__") {
			names = names[:1]
		}
		for _, name := range names {
			if getter.Fact.Variant == "each" {
				name = name.Each()
			}
			reportIntrospection(p, getter.At, strings.Split(strings.Join(name.Texts(), "."), ".")...)
		}
	}
	for _, formatter := range p.Matches(catalog.Is, "formatter") {
		if formatter.Fact.Variant != "field" {
			reportFormatFields(p, formatter.At, formatter.Target().Expr)
			continue
		}
		for _, field := range formatter.Target().Texts() {
			reportIntrospection(p, formatter.At, formatAttributes("{"+field+"}")...)
		}
	}
	for _, pattern := range p.ClassPatterns {
		for i, name := range pattern.KwdAttrs {
			reportIntrospection(p, pattern.KwdPatterns[i], string(name))
		}
	}
	for _, statement := range p.Imports {
		if from, ok := statement.(*ast.ImportFrom); ok {
			for _, alias := range from.Names {
				reportIntrospection(p, alias, string(alias.Name))
			}
		}
	}
}

func callsGetter(p *analysis.Pass, e ast.Expr) bool {
	call, ok := e.(*ast.Call)
	return ok && p.Resolve(call.Func).MayBe("operator.attrgetter()", "operator.methodcaller()")
}

func reportIntrospection(p *analysis.Pass, node ast.Ast, names ...string) {
	if i := slices.IndexFunc(names, isIntrospective); i >= 0 {
		finding := p.Report(node, "Introspection of the interpreter: %s", names[i])
		if names[i] == "__subclasses__" {
			finding.Fix = "Keep a list of the classes, or register them in __init_subclass__."
		}
	}
}

func reportFormatFields(p *analysis.Pass, node ast.Ast, template ast.Expr) {
	texts := p.Resolve(template).Texts()
	if len(texts) == 0 && isJoined(template) {
		// The whole is not known, but a field in one of its constant pieces is read all the same.
		for piece := range p.Within(template, isJoined) {
			if text, ok := piece.(*ast.Str); ok {
				texts = append(texts, string(text.S))
			}
		}
	}
	for _, text := range texts {
		reportIntrospection(p, node, formatAttributes(text)...)
	}
}

func isJoined(n ast.Ast) bool { return sema.Is[*ast.BinOp](n) || sema.Is[*pyast.JoinedStr](n) }

// formatAttributes lists the attributes that a str.format template reads, in nested fields too.
func formatAttributes(template string) []string {
	var attributes []string
	for depth, i := 0, 0; i < len(template); i++ {
		switch {
		case depth == 0 && strings.HasPrefix(template[i:], "{{"):
			i++
		case template[i] == '}':
			depth = max(depth-1, 0)
		case template[i] == '{':
			depth++
			var length int
			attributes, length = appendFieldAttributes(attributes, template[i+1:])
			i += length
		}
	}
	return attributes
}

// appendFieldAttributes reads a field's name, such as 0.a[k].b, and also returns its length.
func appendFieldAttributes(attributes []string, field string) ([]string, int) {
	for at := 0; ; {
		next := strings.IndexAny(field[at:], ".[{}!:")
		if next < 0 {
			return attributes, len(field)
		}
		if at > 0 && field[at-1] == '.' {
			attributes = append(attributes, field[at:at+next])
		}
		switch at += next; field[at] {
		case '.':
			at++
		case '[':
			key, _, _ := strings.Cut(field[at:], "]")
			at += len(key)
		default:
			return attributes, at
		}
	}
}
