package sema

import (
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"
	"github.com/go-python/gpython/py"

	"github.com/astgate/astgate/frontend/pyast"
)

// QueryFunction is the last name by which a function counts as the query function, whatever it is.
const QueryFunction = "db_query"

// Resolve returns everything that an expression may be. A nil expression is nothing.
func (m *Module) Resolve(e ast.Expr) Values {
	if e == nil {
		return nil
	}
	at := m.factOf(e)
	if at.resolved > 0 {
		return m.results[at.resolved-1]
	}
	if !m.spend(1) {
		return m.unknown("")
	}
	before := m.provisional
	values := m.evaluate(e, at)
	m.chargeForLength(values)
	if LastName(e) == QueryFunction {
		values = m.union(values, m.unknown(QueryFunction))
	}
	switch {
	case m.current != nil && (len(values) != 1 || m.provisional != before):
		m.provisional++
		return values
	case len(values) == 0:
		values = m.unknown("")
	case len(values) > 1:
		m.spend(stepsPerChoice * (len(values) - 1))
	}
	m.results = append(m.results, values)
	at.resolved = int32(len(m.results))
	return values
}

func (m *Module) evaluate(e ast.Expr, at *fact) Values {
	switch n := e.(type) {
	case *ast.Name:
		return m.resolveName(n, at)
	case *ast.Attribute:
		owners := m.Resolve(n.Value)
		values := m.union(m.attribute(owners, string(n.Attr)), m.storedOn(n))
		if len(owners) > 0 && owners[0].Kind == Class && slices.ContainsFunc(values, Value.IsNamed) && m.mayBeEnum(owners[0].Node.(*ast.ClassDef)) {
			// An enumeration replaces what its body binds with members, except for descriptors.
			return m.union(values, m.unknown(string(n.Attr)))
		}
		return values
	case *ast.Call:
		return m.each(m.Resolve(n.Func), func(callee Value) Values { return m.call(callee, n) })
	case *ast.Subscript:
		return m.item(m.Resolve(n.Value), Key(n))
	case *ast.Str:
		return m.single(Value{Kind: Text, Name: string(n.S)})
	case *pyast.JoinedStr:
		return m.interpolate(n)
	case *ast.BinOp:
		if n.Op == ast.Add {
			return m.concatenate(m.Resolve(n.Left), m.Resolve(n.Right))
		}
		return m.operate(n)
	case *ast.Num, *ast.Bytes, *ast.NameConstant:
		return m.single(Value{Kind: Literal, Node: n})
	case *ast.List, *ast.Tuple, *ast.Set, *ast.Dict:
		return m.single(Value{Kind: Container, Node: n})
	case *ast.Lambda:
		return m.single(Value{Kind: Function, Node: n})
	case *ast.IfExp:
		return m.union(m.Resolve(n.Body), m.Resolve(n.Orelse))
	case *ast.BoolOp:
		var values Values
		for _, operand := range n.Values {
			values = m.union(values, m.Resolve(operand))
		}
		return values
	case *pyast.NamedExpr:
		return m.Resolve(n.Value)
	case *ast.Starred:
		return m.each(m.Resolve(n.Value), m.elements)
	case *pyast.Await:
		return m.Resolve(n.Value)
	}
	return m.unknown("")
}

// mayBeEnum reports whether a class has a base that is an enumeration, or whose ancestors are not looked into.
func (m *Module) mayBeEnum(class *ast.ClassDef) bool {
	m.spend(len(class.Bases))
	return !m.GaveUp() && slices.ContainsFunc(class.Bases, func(base ast.Expr) bool {
		return slices.ContainsFunc(m.indirect(base), func(v Value) bool {
			if own, ok := v.Node.(*ast.ClassDef); ok {
				return len(own.Bases) > 0
			}
			return TopLevel(v.Name) == "enum" || !StartsAtModule(v.Name)
		})
	})
}

// storedOn returns what the program sets as this attribute through the same name.
func (m *Module) storedOn(n *ast.Attribute) Values {
	if name, ok := n.Value.(*ast.Name); ok && m.hasFields {
		if owner := m.Variable(name); owner != nil && owner.fields != nil {
			if field := owner.fields.find(string(n.Attr)); field != nil {
				return m.read(field.remote)
			}
		}
	}
	return nil
}

// operate knows one operator: a pathlib path divided by anything is a path.
func (m *Module) operate(n *ast.BinOp) Values {
	if n.Op == ast.Div && m.Resolve(n.Left).MayBe("pathlib.Path()", "pathlib.Path.home()", "pathlib.Path.cwd()") {
		return m.single(external("pathlib.Path()"))
	}
	return m.unknown("")
}

// Constants built by joining others could otherwise double with each line, in length and in number.
const (
	longestText  = 1 << 10
	mostJoinings = 8
)

func (m *Module) concatenate(left, right Values) Values {
	if len(left)*len(right) > mostJoinings {
		return m.unknown("")
	}
	return m.each(left, func(a Value) Values {
		if a.Kind != Text {
			return m.unknown("")
		}
		return m.each(right, func(b Value) Values {
			if b.Kind != Text || len(a.Name)+len(b.Name) > longestText {
				return m.unknown("")
			}
			return m.single(Value{Kind: Text, Name: a.Name + b.Name})
		})
	})
}

func (m *Module) interpolate(n *pyast.JoinedStr) Values {
	values := m.single(Value{Kind: Text})
	for _, part := range n.Values {
		if field, ok := part.(*pyast.FormattedValue); ok {
			if field.Spec != nil || field.Conversion != 0 && field.Conversion != 's' {
				return m.unknown("")
			}
			part = field.Value
		}
		values = m.concatenate(values, m.Resolve(part))
	}
	return values
}

// instancesOf returns the values that an annotation describes.
func (m *Module) instancesOf(annotation ast.Expr) Values {
	switch n := annotation.(type) {
	case *ast.BinOp:
		return m.union(m.instancesOf(n.Left), m.instancesOf(n.Right))
	case *ast.Subscript:
		if wrapper := LastName(n.Value); wrapper != "Optional" && wrapper != "Annotated" {
			return nil
		}
		if tuple, ok := Key(n).(*ast.Tuple); ok && len(tuple.Elts) > 0 {
			return m.instancesOf(tuple.Elts[0])
		}
		return m.instancesOf(Key(n))
	case *ast.Name, *ast.Attribute:
		named := m.Resolve(n)
		if aliased := m.aliasedType(n, named); aliased != nil {
			return m.read(m.derive(derivedKey{kind: fromAnnotation, node: aliased}, func() *source {
				return m.describedBy(aliased)
			}))
		}
		return m.each(named, m.instanceOf)
	case *ast.Str:
		return m.instancesOfQuoted(string(n.S))
	}
	return nil
}

// aliasedType returns what a name such as `Db = Annotated[Session, …]` stands for, or nil. named is what it resolves to.
func (m *Module) aliasedType(e ast.Expr, named Values) ast.Expr {
	name, ok := e.(*ast.Name)
	if !ok || !named.Has(Unknown) {
		return nil
	}
	if v := m.Variable(name); v != nil && len(v.Bindings) == 1 {
		switch statement := m.Parent(v.Bindings[0].Node).(type) {
		case *ast.Assign:
			return statement.Value
		case *pyast.AnnAssign:
			return statement.Value
		case *pyast.TypeAlias:
			return statement.Value
		}
	}
	return nil
}

// instancesOfQuoted reads a forward reference, "Node" or "Node | None", to a class that the module defines or imports.
func (m *Module) instancesOfQuoted(annotation string) Values {
	var values Values
	for name := range strings.SplitSeq(annotation, "|") {
		if v := m.Global.Find(strings.TrimSpace(name)); v != nil {
			values = m.union(values, m.each(m.ValuesOf(v), m.instanceOf))
		}
	}
	return values
}

func (m *Module) instanceOf(class Value) Values {
	switch {
	case class.Kind == Class:
		class.Kind = Instance
	case class.IsNamed() && TopLevel(class.Name) != "typing":
		class.Name += "()"
	default:
		return nil
	}
	return m.single(class)
}

// Elements returns the items of a List, Tuple or Set, or the keys of a Dict.
func Elements(container pyast.AnyNode) []ast.Expr {
	switch n := container.(type) {
	case *ast.List:
		return n.Elts
	case *ast.Tuple:
		return n.Elts
	case *ast.Set:
		return n.Elts
	case *ast.Dict:
		return n.Keys
	}
	return nil
}

// elements returns what iterating over v may give.
func (m *Module) elements(v Value) Values {
	if v.Kind != Container {
		return m.unknown("")
	}
	return m.read(m.derive(derivedKey{kind: fromIteration, node: v.Node}, func() *source {
		var joined *source
		if m.mayChange(v.Node) {
			m.join(&joined, m.opaque(""))
		}
		for _, element := range Elements(v.Node) {
			if starred, ok := element.(*ast.Starred); ok {
				m.join(&joined, m.newSource(source{kind: fromIteration, of: m.valueOf(starred.Value)}))
			} else if element != nil {
				m.join(&joined, m.valueOf(element))
			}
		}
		return joined
	}))
}

// mayChange reports whether a container could gain elements: a tuple cannot, nor one that is only looped over.
func (m *Module) mayChange(container ast.Ast) bool {
	switch m.Parent(container).(type) {
	case *ast.For:
		return false
	case *ast.ListComp, *ast.SetComp, *ast.DictComp, *ast.GeneratorExp:
		return m.ScopeOf(container) == m.Inner(m.Parent(container))
	}
	return !Is[*ast.Tuple](container)
}

// longestSearched bounds the containers in which one element is looked for; a longer one gives them all.
const longestSearched = 64

// element returns v[index], where a negative index counts from the end.
func (m *Module) element(v Value, index int) Values {
	if v.Kind != Container {
		return m.unknown("")
	}
	elements := Elements(v.Node)
	if index < 0 {
		index += len(elements)
	}
	ordered := Is[*ast.Tuple](v.Node) || Is[*ast.List](v.Node)
	if !ordered || len(elements) > longestSearched || slices.ContainsFunc(elements, isStarred) {
		return m.elements(v)
	}
	if index < 0 || index >= len(elements) {
		return m.unknown("")
	}
	return m.indirect(elements[index])
}

// containerItem returns container[key] where the key is constant. The item may have been replaced, so it may be anything else too.
func (m *Module) containerItem(container, key Value) Values {
	values := m.unknown("")
	if dict, ok := container.Node.(*ast.Dict); ok {
		if key.Kind == Text && len(dict.Keys) <= longestSearched {
			for i, candidate := range dict.Keys {
				if text, ok := candidate.(*ast.Str); ok && string(text.S) == key.Name {
					values = m.union(values, m.indirect(dict.Values[i]))
				}
			}
		}
	} else if number, ok := key.Node.(*ast.Num); ok {
		if index, ok := number.N.(py.Int); ok {
			values = m.union(values, m.element(container, int(index)))
		}
	}
	return values
}
