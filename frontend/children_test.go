package frontend_test

import (
	goast "go/ast"
	goparser "go/parser"
	"go/token"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-python/gpython/ast"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// gpythonKinds are gpython's nodes for a module. It is no longer developed, so the list is closed.
const gpythonKinds = `Module FunctionDef ClassDef Return Delete Assign AugAssign For While If With Raise Try Assert Import
	ImportFrom Global Nonlocal ExprStmt Pass Break Continue BoolOp BinOp UnaryOp Lambda IfExp Dict Set ListComp SetComp
	DictComp GeneratorExp Yield YieldFrom Compare Call Num Str Bytes NameConstant Ellipsis Attribute Subscript Starred
	Name List Tuple Slice ExtSlice Index ExceptHandler Arguments Arg Keyword Alias WithItem`

// addedKinds reads the node types from pyast's source, so that a new one cannot be overlooked.
func addedKinds(t *testing.T) []string {
	file, err := goparser.ParseFile(token.NewFileSet(), "pyast/nodes.go", nil, 0)
	require.NoError(t, err)
	var kinds []string
	for node := range goast.Preorder(file) {
		if spec, ok := node.(*goast.TypeSpec); ok && spec.Name.IsExported() {
			if _, ok := spec.Type.(*goast.StructType); ok {
				kinds = append(kinds, spec.Name.Name)
			}
		}
	}
	return kinds
}

// heldNodes finds the nodes in a field by reflection. filled notes, of each field that can hold one, whether any did.
func heldNodes(v reflect.Value, field string, filled map[string]bool) (held []ast.Ast) {
	switch kind := v.Kind(); {
	case v.Type().Implements(reflect.TypeFor[ast.Ast]()):
		if filled[field] = filled[field] || !v.IsNil(); !v.IsNil() {
			held = append(held, v.Interface().(ast.Ast))
		}
	case kind == reflect.Slice:
		heldNodes(reflect.Zero(v.Type().Elem()), field, filled)
		for i := range v.Len() {
			held = append(held, heldNodes(v.Index(i), field, filled)...)
		}
	case kind == reflect.Struct:
		for f, value := range v.Fields() {
			held = append(held, heldNodes(value, v.Type().Name()+"."+f.Name, filled)...)
		}
	}
	return held
}

func TestChildrenCoverEveryKindAndField(t *testing.T) {
	file := parseValid(t, everything(t))
	kinds, filled := map[string]bool{}, map[string]bool{}
	for _, node := range nodes(file) {
		value := reflect.ValueOf(node).Elem()
		kinds[value.Type().Name()] = true
		want := heldNodes(value, "", filled)
		for _, param := range file.TypeParams(node) {
			want = append(want, param)
		}
		slices.SortStableFunc(want, func(a, b ast.Ast) int { return int(file.Span(a).Start - file.Span(b).Start) })
		got := file.AppendChildren(nil, node)
		if strings.Contains(file.Text(node), "=}") { // the text that f"{x=}" prints starts inside its field
			assert.ElementsMatch(t, want, got)
		} else {
			assert.True(t, slices.Equal(want, got), "children of %T %q", node, file.Text(node))
		}
	}
	for _, kind := range append(strings.Fields(gpythonKinds), addedKinds(t)...) {
		assert.True(t, kinds[kind], "the sample has no %s", kind)
	}
	for field, ok := range filled {
		unused := strings.HasSuffix(field, ".Starargs") || strings.HasSuffix(field, ".Kwargs")
		assert.Equal(t, !unused, ok, "whether the sample fills %s", field)
	}
}
