// Package contract holds a program against the stub that it was asked to meet.
package contract

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend"
	"github.com/astgate/astgate/internal/python/library"
	"github.com/astgate/astgate/internal/python/sema"
)

// Stub is the functions and classes of a .pyi file. It is safe for concurrent use.
type Stub struct{ declarations []declaration }

// declaration is a function, or a class that has methods.
type declaration struct {
	name string
	// signatures holds several for overloads, and for a property with a setter.
	signatures []signature
	members    []declaration
}

// Load reads a stub.
func Load(path string) (*Stub, error) {
	raw, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text, err := frontend.Decode(string(raw))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	file, err := frontend.Parse(text)
	if syntax, ok := errors.AsType[*frontend.Error](err); ok {
		return nil, fmt.Errorf("%s:%d:%d: %s", path, syntax.Line, syntax.Column, syntax.Message)
	}
	m := sema.Analyze(file)
	defer m.Release()
	stub := &Stub{declarationsIn(m, m.Global)}
	if len(stub.declarations) == 0 {
		return nil, fmt.Errorf("%s declares no function or method, so any code would meet it", path)
	}
	return stub, nil
}

func declarationsIn(m *sema.Module, scope *sema.Scope) []declaration {
	var declarations []declaration
	for v := range scope.Variables() {
		d := declaration{name: v.Name, signatures: signaturesOf(m, v)}
		if class := lastBound[*ast.ClassDef](v); class != nil {
			d.members = declarationsIn(m, m.Inner(class))
		}
		if len(d.signatures)+len(d.members) > 0 {
			declarations = append(declarations, d)
		}
	}
	return declarations
}

// lastBound returns the last node of type N that binds a variable, or nil.
func lastBound[N ast.Ast](v *sema.Variable) (last N) {
	for _, binding := range v.Bindings {
		if node, ok := binding.Node.(N); ok {
			last = node
		}
	}
	return last
}

// Mismatch is one way in which a program fails its contract.
type Mismatch struct {
	// Name is the function's, with its class.
	Name string
	// Def is the program's definition, or nil if there is none.
	Def *ast.FunctionDef
	// Problem completes a sentence that starts with the name.
	Problem string
	// Wanted is the stub's header for the function.
	Wanted string
}

// Check lists the mismatches, in the order of the stub. The library says what a program's classes inherit.
func (s *Stub) Check(m *sema.Module, modules *library.Library) []Mismatch {
	c := checker{Module: m, modules: modules}
	for _, d := range s.declarations {
		c.check(d, d.name, m.Global.Find(d.name))
	}
	return c.mismatches
}

type checker struct {
	*sema.Module
	modules    *library.Library
	mismatches []Mismatch
}

// check holds a declaration against the variable of that name, which is nil if the program has none.
func (c *checker) check(d declaration, name string, v *sema.Variable) {
	var values sema.Values
	if v != nil {
		values = c.ValuesOf(v)
		if signatures := signaturesOf(c.Module, v); len(signatures) > 0 && len(d.signatures) > 0 {
			c.compare(name, d.signatures, signatures)
			return
		}
	}
	for _, value := range slices.Backward(values) {
		switch def, isDef := value.Node.(*ast.FunctionDef); {
		case value.Kind == sema.Class && len(d.members) > 0:
			c.checkClass(d, name, value.Node.(*ast.ClassDef))
			return
		case isDef && len(d.signatures) > 0:
			c.compare(name, d.signatures, []signature{signatureOf(c.Module, def)})
			return
		}
	}
	// What is imported or computed is there, but its signature cannot be seen.
	if !values.Has(sema.External) && !values.Has(sema.Unknown) {
		c.reportMissing(d, name)
	}
}

func (c *checker) reportMissing(d declaration, name string) {
	if len(d.signatures) > 0 {
		c.mismatches = append(c.mismatches, Mismatch{Name: name, Problem: "is missing", Wanted: d.signatures[0].header})
	}
	for _, member := range d.members {
		c.reportMissing(member, name+"."+member.name)
	}
}

func (c *checker) checkClass(d declaration, name string, class *ast.ClassDef) {
	lineage, bases := c.lineageOf(class)
	for _, member := range d.members {
		var v *sema.Variable
		for _, ancestor := range lineage {
			if v = c.Inner(ancestor).Find(member.name); v != nil {
				break
			}
		}
		isProperty := len(member.signatures) > 0 && member.signatures[0].isProperty
		switch {
		case isProperty && v != nil && lastBound[*ast.FunctionDef](v) == nil, isProperty && v == nil && c.setsField(lineage, member.name):
		case v == nil && (isGenerated(lineage, member.name) || c.inherits(bases, member.name)):
		default:
			c.check(member, name+"."+member.name, v)
		}
	}
}

// lineageOf returns a class with its ancestors in the program, and the paths of its other bases.
func (c *checker) lineageOf(class *ast.ClassDef) (lineage []*ast.ClassDef, bases []string) {
	lineage = []*ast.ClassDef{class}
	seen := map[ast.Ast]bool{class: true}
	for i := 0; i < len(lineage); i++ {
		for _, base := range lineage[i].Bases {
			if generic, ok := base.(*ast.Subscript); ok {
				base = generic.Value
			}
			for _, value := range c.Resolve(base) {
				if value.Kind == sema.Class && !seen[value.Node] {
					lineage, seen[value.Node] = append(lineage, value.Node.(*ast.ClassDef)), true
				} else if value.IsNamed() {
					bases = append(bases, value.Name)
				}
			}
		}
	}
	return lineage, bases
}

// inherits reports whether a base that the library knows has the name.
func (c *checker) inherits(bases []string, name string) bool {
	return slices.ContainsFunc(bases, func(path string) bool {
		top := sema.TopLevel(path)
		base := c.modules.Follow(path)
		return top != "abc" && top != "typing" && path != "builtins.object" && base.IsNamespace() && c.modules.Member(base, name).Exists
	})
}

// setsField reports whether a method sets the name on self, which serves as a property does.
func (c *checker) setsField(lineage []*ast.ClassDef, name string) bool {
	return slices.ContainsFunc(c.Attributes, func(attribute *ast.Attribute) bool {
		return attribute.Ctx == ast.Store && string(attribute.Attr) == name &&
			slices.ContainsFunc(c.Resolve(attribute.Value), func(owner sema.Value) bool {
				return owner.Kind == sema.Instance && slices.Contains(lineage, owner.Node.(*ast.ClassDef))
			})
	})
}

// isGenerated reports whether a decorator such as dataclass may write the method.
func isGenerated(lineage []*ast.ClassDef, name string) bool {
	const generated = "__init__ __repr__ __eq__ __hash__ __lt__ __le__ __gt__ __ge__"
	return slices.Contains(strings.Fields(generated), name) &&
		slices.ContainsFunc(lineage, func(class *ast.ClassDef) bool { return len(class.DecoratorList) > 0 })
}

// compare pairs each of the stub's signatures with the program's last one in the same role.
func (c *checker) compare(name string, wanted, got []signature) {
	for i, want := range wanted {
		var match *signature
		for j := range got {
			if got[j].role == want.role {
				match = &got[j]
			}
		}
		mismatch := Mismatch{Name: name, Wanted: want.header}
		switch {
		case match != nil:
			mismatch.Def, mismatch.Problem = match.def, difference(want, *match)
		case !want.isOverload():
			mismatch.Problem = "has no " + want.role
		case i == 0:
			// One definition serves all the overloads, under a signature of its own.
			last := got[len(got)-1]
			mismatch.Def, mismatch.Problem = last.def, kindDifference(want, last)
		}
		if mismatch.Problem != "" {
			c.mismatches = append(c.mismatches, mismatch)
		}
	}
}
