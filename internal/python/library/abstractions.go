package library

import (
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/internal/base/dotted"
	"github.com/astgate/astgate/internal/policy/limit"
	"github.com/astgate/astgate/internal/python/sema"
	"github.com/astgate/astgate/internal/python/stdlib"
)

// Abstraction is the use of a decorator, a base class or a metaclass.
type Abstraction struct {
	// Role is "decorator", "base class" or "metaclass".
	Role string
	// Expr names it, without arguments or type parameters.
	Expr ast.Expr
}

// values returns what the abstraction may be. The methods of one of the program's own objects go
// by that object's name, as they do for a file that imports it.
func (a Abstraction) values(m *sema.Module) sema.Values {
	if root := sema.Root(a.Expr); root != nil && root != a.Expr && m.Resolve(root).Only(sema.Instance, sema.Class) {
		if v := m.Variable(root); v != nil && v.Scope == m.Global {
			return sema.Values{{Kind: sema.Instance, Name: v.Name}}
		}
	}
	return m.Resolve(a.Expr)
}

func abstractionsIn(m *sema.Module) iter.Seq[Abstraction] {
	return func(yield func(Abstraction) bool) {
		more := true
		emit := func(role string, exprs ...ast.Expr) {
			for _, e := range exprs {
				if call, ok := e.(*ast.Call); ok {
					e = call.Func
				}
				more = more && (e == nil || yield(Abstraction{role, unsubscripted(e)}))
			}
		}
		for _, function := range m.Functions {
			emit("decorator", function.DecoratorList...)
		}
		for _, class := range m.Classes {
			emit("decorator", class.DecoratorList...)
			emit("base class", class.Bases...)
			emit("metaclass", metaclassOf(class))
		}
	}
}

// NewAbstractions lists those of a program that are neither standard nor used by another file of the
// project. file is where the program stands, or "".
func (l *Library) NewAbstractions(m *sema.Module, file string) []Abstraction {
	place, _ := l.PlaceOf(file)
	var found []Abstraction
	for use := range abstractionsIn(m) {
		isNew := func(value sema.Value) bool {
			identity := l.identity(value, place)
			return identity != "" && !slices.ContainsFunc(l.abstractions()[identity], func(user string) bool { return user != place.file })
		}
		// One that may be several things is new only if all of them are.
		if !slices.ContainsFunc(l.Narrow(use.values(m)), func(value sema.Value) bool { return !isNew(value) }) {
			found = append(found, use)
		}
	}
	return found
}

// findAbstractions reads the whole project, and returns for each identity up to two files that use it.
func (l *Library) findAbstractions() map[string][]string {
	users := map[string][]string{}
	for file := range l.projectFiles() {
		place, _ := l.PlaceOf(file)
		analyzeFile(limit.ForSurveys, l.disk, file, func(m *sema.Module) {
			for use := range abstractionsIn(m) {
				for _, value := range use.values(m) {
					identity := l.identity(value, place)
					if known := users[identity]; len(known) < 2 && !slices.Contains(known, file) {
						users[strings.Clone(identity)] = append(known, file)
					}
				}
			}
		})
	}
	return users
}

func (l *Library) projectFiles() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, root := range l.project {
			// The separator makes the walk enter a root that is a link. Folders that cannot be read are passed over.
			start := root + string(filepath.Separator)
			_ = l.disk.WalkDir(start, func(path string, entry fs.DirEntry, err error) error {
				switch {
				case err != nil || entry.IsDir() && path != start && holdsOthersCode(path):
					return filepath.SkipDir
				case !entry.IsDir() && filepath.Ext(path) == ".py" && !yield(path):
					return filepath.SkipAll
				}
				return nil
			})
		}
	}
}

// holdsOthersCode reports whether a folder is hidden, or holds installed packages.
func holdsOthersCode(folder string) bool {
	base := filepath.Base(folder)
	_, err := os.Stat(filepath.Join(folder, "pyvenv.cfg"))
	return err == nil || base[0] == '.' || base == "site-packages" || base == "node_modules"
}

// identity names an abstraction the same way whichever file mentions it, and however.
// It is "" for a standard one, and for one that cannot be told.
func (l *Library) identity(value sema.Value, place Place) string {
	switch {
	case value.Kind == sema.Function || value.Kind == sema.Class || value.Kind == sema.Instance:
		return place.Module + ":" + value.Name
	case value.Kind != sema.External || value.Unimported:
		return ""
	}
	path, ok := Absolute(value.Name, place.Package)
	if !ok || path != value.Name && place.Module == "" {
		return ""
	}
	const mostReexports = 32
	for range mostReexports {
		// The methods of one object count as one: router.get is no news beside router.post.
		path, _, _ = strings.Cut(path, "(")
		holder, name := l.projectHolder(path)
		if holder == nil {
			break
		}
		origin := l.origin(holder, name)
		if origin == "" {
			return holder.name + ":" + name
		}
		path = origin + path[len(holder.name)+1+len(name):]
	}
	if top := sema.TopLevel(path); !stdlib.IsModule(top) {
		// Packages offer one class under several paths.
		return top + "…" + dotted.Last(path)
	}
	return ""
}

// projectHolder splits a path into the project's innermost module on it and the name that follows.
func (l *Library) projectHolder(path string) (holder *module, name string) {
	parts := strings.Split(path, ".")
	inner := l.inProject
	for i, part := range parts[:len(parts)-1] {
		if inner = inner.submodule(part); inner == nil {
			break
		}
		if len(inner.files) > 0 {
			holder, name = inner, parts[i+1]
		}
	}
	return holder, name
}

// origin returns the path that a module imports a name from, or "" if the name is its own.
func (l *Library) origin(holder *module, name string) string {
	s := holder.summary()
	if definitions := s.definitions[name]; len(definitions) > 0 {
		return definitions[0].path
	}
	for _, star := range s.stars {
		if l.newQuery().starred(star, name).Exists {
			return join(star, name)
		}
	}
	return ""
}
