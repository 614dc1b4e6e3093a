package flow

import (
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/python/sema"
)

// This file follows what functions share: globals, closures and fields. Any function may run at
// any time, so such a place holds everything that is ever put in it.

// place is a variable, or a field of a family of classes.
type place struct {
	variable *sema.Variable
	// elsewhere leaves out what the variable's own function puts in it.
	elsewhere bool
	family    *ast.ClassDef
	field     string
}

type cell struct {
	place
	value   *Value
	written []*Value
}

// writers holds a node for each time that code may change a place. assigns says that one of them sets a field.
type writers struct {
	nodes   []ast.Ast
	assigns bool
}

// index says which functions to walk to know a place or a parameter. Each part is made when first needed.
type index struct {
	writers map[place]*writers
	// hasDeclarations says that writers includes the global and nonlocal statements.
	hasDeclarations bool
	outers          map[*sema.Scope]bool
	// members holds what class bodies define, by name. familyMembers has it by family too, for the names asked about.
	familyMembers map[place][]*sema.Variable
	members       map[string][]*sema.Variable
	families      map[*ast.ClassDef]*ast.ClassDef
	hasCallers    bool
	graph         *stateGraph
	unbound       map[string]*sema.Variable
}

func (p *Program) cell(at place) *cell {
	c := p.cells[at]
	if c == nil {
		c = p.stores.New()
		c.place, c.value = at, p.lazy(Shared, nil, link{cell: c})
		p.cells[at] = c
	}
	return c
}

func (p *Program) share(at place, value *Value) {
	c := p.cell(at)
	c.written = p.lists.Append(c.written, value)
}

// unboundVariable stands for a name that the program uses without binding. It has no index.
func (p *Program) unboundVariable(name string) *sema.Variable {
	if p.unbound[name] == nil {
		if p.unbound == nil {
			p.unbound = map[string]*sema.Variable{}
		}
		p.unbound[name] = &sema.Variable{Name: name, Scope: p.module.Global}
	}
	return p.unbound[name]
}

func (p *Program) contents(c *cell) []*Value {
	if v := c.variable; v != nil && !c.elsewhere {
		var values []*Value
		if s := p.ownSlot(v); s != nil {
			values = append(values, s.written...)
		}
		if p.writtenElsewhere(v) {
			values = append(values, p.cell(place{variable: v, elsewhere: true}).value)
		} else if len(values) == 0 {
			values = append(values, p.value(Unknown, nil))
		}
		return values
	}
	for _, writer := range p.writersOf(c.place).nodes {
		p.build(p.functionAround(writer))
	}
	values := c.written
	for _, member := range p.membersOf(c.place) {
		values = append(values, p.memberValue(member))
	}
	return values
}

// memberValue is what reading a class's own attribute gives: for a property, what it returns.
func (p *Program) memberValue(member *sema.Variable) *Value {
	if def, ok := member.Bindings[0].Node.(*ast.FunctionDef); ok && (decorated(def, "property") || decorated(def, "cached_property")) {
		return p.function(p.module.Inner(def)).result
	}
	if s := p.ownSlot(member); s == nil || len(s.written) == 0 {
		// An annotation alone puts nothing there.
		return p.either()
	}
	return p.cell(place{variable: member}).value
}

func (p *Program) writtenElsewhere(v *sema.Variable) bool {
	return p.HasInner(p.bodyOf(v.Scope)) && len(p.writersOf(place{variable: v, elsewhere: true}).nodes) > 0
}

// HasInner reports whether functions are defined in a body. Most have none, and so share no variable.
func (p *Program) HasInner(body *sema.Scope) bool {
	if p.outers == nil {
		p.outers = map[*sema.Scope]bool{}
		for _, scope := range p.module.Scopes() {
			if scope.Kind == sema.FunctionScope && scope.Parent.Function() != nil {
				p.outers[scope.Parent.Function()] = true
			}
		}
	}
	return body == p.module.Global || p.outers[body]
}

// isGenerated reports whether a field's members are declared as in a dataclass, whose constructor sets it unseen.
func (p *Program) isGenerated(members []*sema.Variable) bool {
	if len(members) == 0 {
		return false
	}
	class := members[0].Scope.Node.(*ast.ClassDef)
	return sema.Is[*pyast.AnnAssign](p.module.Parent(members[0].Bindings[0].Node)) && members[0].Name != strings.ToUpper(members[0].Name) &&
		len(class.DecoratorList)+len(class.Bases) > 0 && members[0].Scope.Find("__init__") == nil
}

func (p *Program) writersOf(at place) writers {
	if p.writers == nil {
		p.findWriters()
	}
	if at.variable != nil && at.variable.BoundElsewhere() && !p.hasDeclarations {
		p.findDeclarations()
	}
	if found := p.writers[at]; found != nil {
		return *found
	}
	return writers{}
}

func (p *Program) addWriter(at place, node ast.Ast, assigns bool) {
	found := p.writers[at]
	if found == nil {
		found = p.changes.New()
		p.writers[at] = found
	}
	found.nodes, found.assigns = p.nodes.Append(found.nodes, node), found.assigns || assigns
}

func (p *Program) findWriters() {
	p.writers = make(map[place]*writers, len(p.module.Stored)/2)
	for _, n := range p.module.Subscripts {
		if n.Ctx == ast.Store {
			p.noteChange(n.Value)
		}
	}
	for _, n := range p.module.Attributes {
		if n.Ctx == ast.Store {
			p.noteChange(n)
		} else if mutationOf(string(n.Attr)) != changesNothing {
			p.noteChange(n.Value)
		}
	}
}

func (p *Program) findDeclarations() {
	p.hasDeclarations = true
	for _, statement := range p.module.Restricted {
		switch n := statement.(type) {
		case *ast.Global:
			p.noteDeclared(n, n.Names)
		case *ast.Nonlocal:
			p.noteDeclared(n, n.Names)
		}
	}
}

func (p *Program) noteDeclared(statement ast.Stmt, names []ast.Identifier) {
	for _, name := range names {
		p.noteVariable(p.module.ScopeOf(statement).Lookup(string(name)), statement)
	}
}

func (p *Program) noteVariable(v *sema.Variable, writer ast.Ast) {
	if v != nil && p.bodyOf(v.Scope) != p.Body(writer) {
		p.addWriter(place{variable: v, elsewhere: true}, writer, false)
	}
}

// noteChange finds the place that [builder.addTo] would change.
func (p *Program) noteChange(e ast.Expr) {
	for names := 0; e != nil && names <= mostRenamings && !p.GaveUp(); p.spend(1) {
		switch n := e.(type) {
		case *ast.Name:
			p.noteVariable(p.module.Variable(n), n)
			e, names = p.partNamedBy(n), names+1
		case *ast.Attribute:
			if field, ok := p.fieldOf(n); ok {
				p.addWriter(field, n, n.Ctx == ast.Store)
				return
			}
			e = n.Value
		case *ast.Subscript:
			e = n.Value
		case *ast.Call:
			e = containerOf(n)
		default:
			return
		}
	}
}

// fieldOf returns the field that an attribute of one of the program's classes or instances names.
func (p *Program) fieldOf(n *ast.Attribute) (place, bool) {
	if len(p.module.Classes) > 0 {
		for _, owner := range p.module.Resolve(n.Value) {
			if class, ok := owner.Node.(*ast.ClassDef); ok {
				return place{family: p.family(class), field: string(n.Attr)}, true
			}
		}
	}
	return place{}, false
}

// family returns the first ancestor that the program defines. A method may run on any class of its family.
func (p *Program) family(class *ast.ClassDef) *ast.ClassDef {
	if p.families == nil {
		p.families = map[*ast.ClassDef]*ast.ClassDef{}
		for _, c := range p.module.Classes {
			p.families[c] = c
			for _, base := range c.Bases {
				if parent, ok := p.module.Resolve(base)[0].Node.(*ast.ClassDef); ok && p.families[parent] != nil {
					p.families[c] = p.families[parent]
					break
				}
			}
		}
	}
	return p.families[class]
}

// membersOf returns the definitions of a field in its family's class bodies, or in all if it has no family.
func (p *Program) membersOf(field place) []*sema.Variable {
	if p.members == nil {
		p.members = make(map[string][]*sema.Variable, len(p.module.Functions))
		for _, class := range p.module.Classes {
			for v := range p.module.Inner(class).Variables() {
				if len(v.Bindings) > 0 {
					p.members[v.Name] = p.namesakes.Append(p.members[v.Name], v)
				}
			}
		}
	}
	all := p.members[field.field]
	if field.family == nil || len(all) == 0 {
		return all
	}
	if len(all) == 1 { // most names are in one class, and need no index by family
		if p.family(all[0].Scope.Node.(*ast.ClassDef)) != field.family {
			return nil
		}
		return all
	}
	if p.familyMembers == nil {
		p.familyMembers = map[place][]*sema.Variable{}
	}
	if sorted := (place{field: field.field}); p.familyMembers[sorted] == nil {
		p.familyMembers[sorted] = all
		for _, v := range all {
			at := place{family: p.family(v.Scope.Node.(*ast.ClassDef)), field: v.Name}
			p.familyMembers[at] = p.namesakes.Append(p.familyMembers[at], v)
		}
	}
	return p.familyMembers[field]
}

func decorated(def *ast.FunctionDef, name string) bool {
	for _, decorator := range def.DecoratorList {
		if sema.LastName(decorator) == name {
			return true
		}
	}
	return false
}
