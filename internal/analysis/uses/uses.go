// Package uses looks up what a snippet takes from other modules, in the standard library and in the code around it.
package uses

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/analysis"
	"github.com/astgate/astgate/internal/base/dotted"
	"github.com/astgate/astgate/internal/python/library"
	"github.com/astgate/astgate/internal/python/sema"
)

// Uses holds a program's imports and attributes against the library.
type Uses struct {
	*analysis.Pass
	// Notable are the accesses that find a module or nothing. Rules have no interest in the others.
	Notable []Access
	// OnValues are the attributes with public names that are read from what has no path, and is not plainly self.
	OnValues []*ast.Attribute
	imported map[string]bool
	// searches counts the searches for a nearest name.
	searches int
}

// Access is a place where the program takes an attribute by a constant name.
type Access struct {
	Node   ast.Ast
	Owners sema.Values
	Name   string
	// Absent says that the first of the owners is known to lack the name.
	Absent bool
}

// Of looks up every attribute that a program takes. Rules get it through [analysis.Shared].
func Of(p *analysis.Pass) *Uses {
	u := &Uses{Pass: p}
	for _, attribute := range p.Attributes {
		if isPlainSelf(p, attribute.Value) {
			continue
		}
		owners, name := p.Resolve(attribute.Value), string(attribute.Attr)
		hasPath := len(owners) == 1 && owners[0].IsNamed()
		if len(owners) != 1 || hasPath && !u.isPlain(owners[0].Name, name) {
			u.add(Access{Node: attribute, Owners: owners, Name: name})
		}
		if !hasPath && attribute.Ctx == ast.Load && name[0] != '_' {
			u.OnValues = append(u.OnValues, attribute)
		}
	}
	for _, lookup := range p.Lookups() {
		u.addLookup(lookup)
	}
	for _, pattern := range p.ClassPatterns {
		u.addPattern(pattern)
	}
	return u
}

// HasImport reports whether the program imports a module, as written or by its absolute name.
func (u *Uses) HasImport(module string) bool {
	if u.imported == nil {
		u.imported = make(map[string]bool, len(u.Imports))
		for _, use := range analysis.Shared(u.Pass, ImportsOf) {
			u.imported[use.Module] = true
			if module, ok := u.absolute(use.Module); ok {
				u.imported[module] = true
			}
		}
	}
	return u.imported[module]
}

// isPlainSelf spares resolving the commonest owner of all: a method's own self, bound nowhere else.
func isPlainSelf(p *analysis.Pass, e ast.Expr) bool {
	name, ok := e.(*ast.Name)
	if !ok || name.Id != "self" {
		return false
	}
	v := p.Variable(name)
	return v != nil && v.SelfOf() != nil && len(v.Bindings) == 1 && !v.BoundElsewhere()
}

// isPlain is the quick way to learn that an attribute of one owner is not notable.
func (u *Uses) isPlain(owner, name string) bool {
	return u.Recall(analysis.HasPlainMember, owner, name, 0, func() bool {
		holder := u.At(owner).Thing
		if holder.IsStandard() {
			return holder.ListsPlain(name)
		}
		found := u.memberOf(holder, name)
		return found.Exists && found.Module == ""
	})
}

// addPattern notes the attributes that a class pattern takes from the subject of its match.
func (u *Uses) addPattern(pattern *pyast.MatchClass) {
	outer := u.Parent(pattern)
	for sema.Is[*pyast.MatchOr](outer) || sema.Is[*pyast.MatchAs](outer) || sema.Is[*pyast.MatchCase](outer) {
		outer = u.Parent(outer)
	}
	if match, ok := outer.(*pyast.Match); ok {
		for _, name := range pattern.KwdAttrs {
			u.add(Access{Node: pattern, Owners: u.Resolve(match.Subject), Name: string(name)})
		}
	}
}

func (u *Uses) addLookup(lookup sema.Lookup) {
	for _, name := range u.Resolve(lookup.Name).Texts() {
		for _, owner := range lookup.Owner {
			var isDict bool
			if owner.Name, isDict = strings.CutSuffix(owner.Name, ".__dict__"); isDict != lookup.Item {
				continue
			}
			// attrgetter takes a dotted name.
			for part := range strings.SplitSeq(name, ".") {
				if !u.add(Access{Node: lookup.Node, Owners: sema.Values{owner}, Name: part}) {
					break
				}
				owner.Name += "." + part
			}
		}
	}
}

// add notes an access if it is notable, and reports whether it finds a module or a class.
func (u *Uses) add(a Access) (findsNamespace bool) {
	for i, owner := range a.Owners {
		if owner.Kind != sema.External {
			continue
		}
		found := u.Member(owner.Name, a.Name)
		if !found.Exists || found.Module != "" {
			a.Absent = i == 0 && !found.Exists
			u.Notable = append(u.Notable, a)
			return found.IsNamespace()
		}
		findsNamespace = findsNamespace || found.IsNamespace()
	}
	return findsNamespace
}

// Member looks a name up in what an external path leads to.
func (u *Uses) Member(owner, name string) analysis.Member {
	if strings.IndexByte(owner, '(') >= 0 {
		return analysis.Member{Thing: library.Unknown}
	}
	if strings.HasPrefix(owner, ".") || u.isSibling(cmp.Or(owner, name)) {
		return u.findMember(owner, name) // such a path means another thing in each file
	}
	return u.Codebase.Members.Of(owner, name, u.findMember)
}

func (u *Uses) findMember(owner, name string) (found analysis.Member) {
	if owner == "" {
		found.Thing, _ = u.importModule(name)
		return found
	}
	holder := u.At(owner)
	return analysis.Member{Thing: u.memberOf(holder.Thing, name), Home: cmp.Or(holder.Module, holder.Home)}
}

func (u *Uses) isSibling(path string) bool {
	return len(u.Siblings) > 0 && u.Types().Library.IsSibling(path)
}

func (u *Uses) importModule(name string) (found library.Thing, missing string) {
	if u.isSibling(name) {
		return u.Types().Library.Import(name)
	}
	return u.Codebase.Library.Import(name)
}

func (u *Uses) memberOf(owner library.Thing, name string) library.Thing {
	if owner.IsOwn() {
		return u.Types().Library.Member(owner, name)
	}
	return u.Codebase.Library.Member(owner, name)
}

// At returns what an external path leads to.
func (u *Uses) At(path string) analysis.Member {
	path, ok := u.absolute(path)
	if !ok {
		return analysis.Member{Thing: library.Unknown}
	}
	return u.Member(dotted.Split(path))
}

// absolute resolves a relative path, which takes a snippet that stands in the project.
func (u *Uses) absolute(path string) (string, bool) {
	if strings.HasPrefix(path, ".") {
		path = u.Types().Library.Absolute(path)
	}
	return path, path != ""
}

// MissingModule returns the first part of an import that is known not to exist, or "".
func (u *Uses) MissingModule(use Import) string {
	module, ok := u.absolute(use.Module)
	if !ok || !u.Codebase.Library.HasSitePackages() && !sema.StartsAtModule(module) {
		return ""
	}
	_, missing := u.importModule(module)
	return missing
}

// MissingNames returns the names that a from-import asks of a module that lacks them, and that module.
func (u *Uses) MissingNames(use Import) (missing []*ast.Alias, module string, source library.Thing) {
	module, ok := u.absolute(use.Module)
	if !ok || len(use.Names) == 0 {
		return nil, "", library.Thing{}
	}
	source, _ = u.importModule(module)
	for _, alias := range use.Names {
		if alias.Name != "*" && !u.memberOf(source, string(alias.Name)).Exists {
			missing = append(missing, alias)
		}
	}
	return missing, module, source
}

// Absences lists, in order, the offsets at which the program asks for something that does not exist.
func (u *Uses) Absences() []int32 {
	var offsets []int32
	for _, use := range analysis.Shared(u.Pass, ImportsOf) {
		if names, _, _ := u.MissingNames(use); len(names) > 0 || u.MissingModule(use) != "" {
			offsets = append(offsets, u.File.Span(use.Node).Start)
		}
	}
	for _, a := range u.Notable {
		if a.Absent {
			offsets = append(offsets, u.File.Span(a.Node).Start)
		}
	}
	slices.Sort(offsets)
	return offsets
}

// Import is the import of one module.
type Import struct {
	// Node is the Alias of an import statement, an ImportFrom, or a Call.
	Node ast.Ast
	// Module starts with dots if the import is relative.
	Module string
	// Names are what an ImportFrom takes.
	Names []*ast.Alias
}

// ImportsOf lists a program's import statements, then its calls that import a constant name.
func ImportsOf(p *analysis.Pass) []Import {
	uses := make([]Import, 0, len(p.Imports))
	for _, statement := range p.Imports {
		switch n := statement.(type) {
		case *ast.Import:
			for _, alias := range n.Names {
				const bytesPerImport, alwaysListed = 128, 1000
				if !p.Hold(bytesPerImport) && len(uses) >= alwaysListed {
					return uses
				}
				uses = append(uses, Import{Node: alias, Module: string(alias.Name)})
			}
		case *ast.ImportFrom:
			uses = append(uses, Import{Node: n, Module: sema.FromModule(n), Names: n.Names})
		}
	}
	for _, lookup := range p.Lookups() {
		if call, ok := lookup.Node.(*ast.Call); ok && lookup.Imports {
			for _, module := range p.Imported(call) {
				uses = append(uses, Import{Node: call, Module: module})
			}
		}
	}
	return uses
}
