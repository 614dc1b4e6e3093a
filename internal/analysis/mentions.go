package analysis

import (
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/catalog"
	"github.com/astgate/astgate/internal/python/sema"
)

// Mention is a place where a name is written, and a fact that holds there whether or not it is called.
type Mention struct {
	Expr ast.Expr
	Path string
	Fact *catalog.Fact
}

type mentions []Mention

// Mentions lists the uses of the names whose rows start with `named`. An empty detail matches any.
func (p *Pass) Mentions(kind catalog.Kind, detail string) (found []Mention) {
	for _, mention := range Shared(p, findMentions) {
		if mention.Fact.Says(kind, detail) {
			found = append(found, mention)
		}
	}
	return found
}

func findMentions(p *Pass) (found mentions) {
	var lastNames []string
	for _, library := range append([]*catalog.Library{catalog.Anywhere(), catalog.LibraryOf("builtins")}, p.libraries()...) {
		for _, name := range library.Named() {
			if p.MayMention(name) {
				lastNames = append(lastNames, name)
			}
		}
	}
	isNamed := func(fact *catalog.Fact) bool { return fact.Named }
	hasNamed := func(v sema.Value) bool { return slices.ContainsFunc(p.FactsOf(&v), isNamed) }
	for _, e := range p.MentionsOf(lastNames, hasNamed) {
		value := p.Resolve(e)[slices.IndexFunc(p.Resolve(e), hasNamed)]
		for _, fact := range p.FactsOf(&value) {
			if fact.Named {
				found = append(found, Mention{e, DisplayName(value.Name), fact})
			}
		}
	}
	return found
}

// MentionsOf lists the reads that name a matching value outright: by one of its own last names, by a
// name that an import or a pattern gives it, or by a constant look-up. A variable that is assigned
// one of these is not another mention.
func (p *Pass) MentionsOf(lastNames []string, matches func(sema.Value) bool) []ast.Expr {
	var found []ast.Expr
	consider := func(e ast.Expr) {
		if slices.ContainsFunc(p.Resolve(e), matches) {
			found = append(found, e)
		}
	}
	for _, lookup := range p.Lookups() {
		consider(lookup.Node)
	}
	if len(p.Captures) == 0 && !p.MayMention(lastNames...) {
		return found
	}
	reads, attributes, renamed := p.Reads, p.Attributes, p.renamings(lastNames)
	if len(renamed) == 0 {
		reads, attributes = p.ReadsNamed(lastNames...), p.AttributesNamed(lastNames...)
	}
	mayName := func(name ast.Identifier) bool {
		// A private name may be the mangled form of any other.
		return renamed[name] || strings.HasPrefix(string(name), "__") || slices.Contains(lastNames, string(name))
	}
	for _, name := range reads {
		if mayName(name.Id) {
			consider(name)
		}
	}
	for _, attribute := range attributes {
		if attribute.Ctx == ast.Load && mayName(attribute.Attr) {
			consider(attribute)
		}
	}
	return found
}

func (p *Pass) renamings(lastNames []string) map[ast.Identifier]bool {
	renamed := map[ast.Identifier]bool{}
	for _, statement := range p.Imports {
		if from, ok := statement.(*ast.ImportFrom); ok {
			for _, alias := range from.Names {
				if alias.AsName != "" && slices.Contains(lastNames, string(alias.Name)) {
					renamed[alias.AsName] = true
				}
			}
		}
	}
	for _, capture := range p.Captures {
		renamed[capture.Name] = true
	}
	return renamed
}

// IsCallee reports whether all that happens to an expression's value is that it is called. One that stands
// deep in a chain of conditions counts as handed on, so that each of them does not climb the whole chain.
func (p *Pass) IsCallee(e ast.Ast) bool {
	const longestClimb = 32
	for range longestClimb {
		switch parent := p.Parent(e).(type) {
		case *ast.Call:
			return parent.Func == e
		case *ast.IfExp, *ast.BoolOp, *pyast.Await:
			e = parent
		case *ast.Attribute:
			if parent.Attr != "__call__" {
				return false
			}
			e = parent
		default:
			return false
		}
	}
	return false
}
