package library

import (
	"slices"
	"strings"
	"sync"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/internal/base/dotted"
	"github.com/astgate/astgate/internal/base/reuse"
	"github.com/astgate/astgate/internal/policy/limit"
	"github.com/astgate/astgate/internal/python/sema"
	"github.com/astgate/astgate/internal/python/signature"
)

// Program is the library as one program sees it: with that program's own functions and classes, which are read
// as a package's are but only when asked about. It is for one goroutine, and draws on the program's budget.
type Program struct {
	library *Library
	code    *sema.Module
	around  Surroundings

	reader      *reader
	answers     map[memoKey]Thing
	readChanges bool
	// place is nil until a relative import asks.
	place *Place
}

// Surroundings says where a program stands.
type Surroundings struct {
	// Path is its file, or "".
	Path string
	// Siblings names the modules that come with it, and Sources holds those that are whole.
	Siblings dotted.Names
	Sources  map[string]*Source
}

// For returns the library as a program sees it.
func (l *Library) For(code *sema.Module, around Surroundings) *Program {
	p := programs.Get()
	p.library, p.code, p.around = l, code, around
	return p
}

var programs reuse.Pool[Program]

// Release hands the memory back for reuse.
func (p *Program) Release() {
	const mostKept = 448 // clearing a map costs what it once held
	if len(p.answers) <= mostKept && !p.readChanges {
		clear(p.answers)
		*p = Program{answers: p.answers}
		programs.Put(p)
	}
}

func (p *Program) own() *reader {
	if p.reader == nil {
		s := &summary{}
		home := &module{
			name: "__main__", summary: func() *summary { return s }, stub: func() *summary { return nil },
			survey: sync.OnceValue(p.survey), contents: func() map[string]func() *module { return nil },
		}
		p.reader = &reader{Module: p.code, summary: s, home: home, program: p}
		p.reader.readScope(p.code.Global, &s.body)
	}
	return p.reader
}

func (p *Program) survey() *survey {
	s := &survey{bases: map[string]bool{}}
	for _, def := range p.code.Classes {
		for _, base := range def.Bases {
			s.bases[sema.LastName(unsubscripted(base))] = true
			for _, value := range p.code.Resolve(unsubscripted(base)) {
				s.bases[value.LastName()] = true
			}
		}
	}
	return s
}

// ask runs a query, and marks its answer if that rests on the program's own code.
func (p *Program) ask(local bool, find func(*query) Thing) Thing {
	q := query{Library: p.library}
	if local {
		q.program = p
	}
	found := find(&q)
	found.local = local
	const stepsPerQuery = 20
	if local && !p.code.Budget.Spend(limit.NameSteps, stepsPerQuery*q.steps) {
		return Unknown
	}
	return found
}

// remember keeps an answer for the program, or for the whole run if the program has no part in it.
func (p *Program) remember(key memoKey, local bool, find func(*query) Thing) Thing {
	if !local {
		return p.library.memo.answer(key, func() Thing { return p.ask(false, find) })
	}
	found, ok := p.answers[key]
	if !ok {
		const bytesPerAnswer = 500 // with room in the map, and what was read to find it
		p.code.Hold(bytesPerAnswer)
		if found = p.ask(true, find); p.answers == nil {
			p.answers = map[memoKey]Thing{}
		}
		p.answers[key] = found
	}
	return found
}

// Defined returns what a def or class statement of the program makes.
func (p *Program) Defined(statement ast.Ast) Thing {
	return p.ask(true, func(q *query) Thing {
		switch n := statement.(type) {
		case *ast.FunctionDef:
			if f := p.own().function(n); !f.isOverload && !f.isAccessor && f.access == asMethod {
				return q.resolve(definition{function: f})
			}
		case *ast.ClassDef:
			return q.resolve(definition{class: p.own().class(n)})
		case *ast.Lambda:
			return q.resolve(definition{function: &function{name: "lambda", parameters: signature.Of(p.code.File, n.Args)}})
		}
		return Unknown
	})
}

// Self returns the first argument of a class's methods, or with isClass of its class methods. It may be of a subclass.
func (p *Program) Self(def *ast.ClassDef, isClass bool) Thing {
	return Thing{Exists: true, space: p.own().class(def), instance: !isClass, declared: true, local: true}
}

// IsExtended reports whether the program derives a class from one of its own.
func (p *Program) IsExtended(def *ast.ClassDef) bool {
	return p.own().home.survey().extends(string(def.Name))
}

// KeepsField reports whether what a class's methods set on self is sure to be what they read back, subclasses aside.
func (p *Program) KeepsField(def *ast.ClassDef, name string) bool {
	class := p.Defined(def)
	return !p.Member(class, name).Exists &&
		!p.ask(true, func(q *query) Thing {
			return Thing{Exists: q.defines(class, "__setattr__") || q.defines(class, "__getattribute__")}
		}).Exists
}

// Narrow is [Library.Narrow].
func (p *Program) Narrow(values sema.Values) sema.Values { return p.library.Narrow(values) }

// Absolute resolves a path that the program imports. It returns "" if that cannot be told.
func (p *Program) Absolute(path string) string {
	if !strings.HasPrefix(path, ".") {
		return path
	}
	if p.place == nil {
		place, _ := p.library.PlaceOf(p.around.Path)
		p.place = &place
	}
	const bytesPerStep = 8 // the package's name is copied, and then looked up
	if !p.code.Budget.Spend(limit.NameSteps, len(p.place.Package)/bytesPerStep) {
		return ""
	}
	if path, ok := Absolute(path, p.place.Package); ok && p.place.Module != "" && len(p.around.Siblings) == 0 {
		return path
	}
	return ""
}

// Follow returns what a dotted path, as the program would import it, leads to.
func (p *Program) Follow(path string) Thing {
	if path = p.Absolute(path); path == "" {
		return Unknown
	}
	return p.remember(memoKey{name: path}, p.IsSibling(path), func(q *query) Thing { return q.follow(path) })
}

// Member returns an attribute of a module, class or instance. Of anything else, every attribute may exist.
func (p *Program) Member(owner Thing, name string) Thing {
	if !owner.local || !owner.hasMembers() {
		return p.library.rememberedMember(owner, name)
	}
	return p.remember(memoKey{owner: owner, name: name}, true, func(q *query) Thing { return q.member(owner, name) })
}

// StarMayBind reports whether one of the program's star imports may bind a name.
func (p *Program) StarMayBind(name string) bool {
	const mostStars = 32
	count := 0
	for star := range p.code.StarImports() {
		module := p.Absolute(star)
		if count++; module == "" || count > mostStars {
			return true
		}
		if p.remember(memoKey{name: module + " * " + name}, p.IsSibling(module), func(q *query) Thing { return q.starredFromAny(module, name) }).Exists {
			return true
		}
	}
	return false
}

// Names lists the known attributes of a module, class or instance.
func (p *Program) Names(owner Thing) (names []string) {
	p.ask(owner.local, func(q *query) Thing {
		names = q.names(owner)
		return Unknown
	})
	return names
}

// isExact reports whether a value is of just its class. That is in doubt only where the class is declared.
func (p *Program) isExact(value Thing) bool {
	return value.all(func(v Thing) bool {
		if !v.declared {
			return true
		}
		name := v.ClassNames()[0]
		c, isRead := v.space.(*class)
		isExtended := p.own().home.survey().extends(name) || isRead && p.hasSubclassIn(c.home, v, name) ||
			v.declarer != nil && p.hasSubclassIn(v.declarer, v, name)
		return !isExtended
	})
}

// hasSubclassIn reports whether a module's package may derive a class from that of a value.
func (p *Program) hasSubclassIn(m *module, value Thing, name string) bool {
	return m.survey().extends(name) || slices.ContainsFunc(m.survey().renamed, func(path string) bool {
		if !strings.HasSuffix(path, "."+name) {
			return false
		}
		base := p.Follow(path)
		return base.space == nil || base.space == value.space || base.source != nil || value.source != nil
	})
}

// Lacks reports whether a thing is sure not to have an attribute, or with isCalled none that can be called.
// imported lists the program's imports, any of which may add methods to another package's classes.
func (p *Program) Lacks(owner Thing, name string, isCalled bool, imported func() []string) bool {
	isMissing := func() bool {
		found := p.Member(owner, name)
		return !found.Exists || found.isData && isCalled
	}
	if !isMissing() {
		return false
	}
	if owner.local && !p.readChanges {
		p.readChanges = true
		p.own().readChanges()
		clear(p.answers)
	}
	return isMissing() && p.isExact(owner) && owner.all(func(v Thing) bool { return !v.instance || !p.isSetFromOutside(v, name, imported) })
}

func (p *Program) isSetFromOutside(instance Thing, name string, imported func() []string) (isSet bool) {
	p.ask(true, func(q *query) Thing {
		for _, ancestor := range q.lineage(instance) {
			if c, ok := ancestor.space.(*class); ok && c.live == nil && !isSet {
				isSet = c.home.survey().sets(name) || slices.ContainsFunc(imported(), func(top string) bool {
					other, ok := q.module(top).space.(*module)
					return ok && other.survey().sets(c.name+"."+name)
				})
			}
		}
		return Unknown
	})
	return isSet
}
