package library

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/astgate/astgate/frontend"
	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/base/dotted"
	"github.com/astgate/astgate/internal/base/overlay"
	"github.com/astgate/astgate/internal/policy/limit"
	"github.com/astgate/astgate/internal/python/sema"
)

// summary is what a module's code, or its stub, says about it.
type summary struct {
	body
	// stars are the modules that it star-imports.
	stars []string
	// exports is __all__, unless there is none or it is computed.
	exports         []string
	hasExports      bool
	computesExports bool
	// declared lists the public names that a stub offers, as opposed to those it imports for its own use.
	declared []string
	// writesGlobals says that it is open because its code binds names that its text does not show.
	writesGlobals bool
	// makesModules says that it may provide submodules that are not files.
	makesModules bool
}

// body holds the names of a module or class.
type body struct {
	definitions map[string][]definition
	// open says that it may have further names.
	open bool
	// live is set for the code being checked, whose definitions are read only when they are asked for.
	live *liveScope
}

type liveScope struct {
	*reader
	scope *sema.Scope
}

// definition is one thing that a name is bound to: what an absolute path leads to, a class, a function, or
// with none of them something else.
type definition struct {
	path     string
	class    *class
	function *function
}

func (b *body) define(name string, definitions ...definition) {
	if b.definitions == nil {
		b.definitions = map[string][]definition{}
	}
	// A slice of the source would keep all of it in memory.
	name = strings.Clone(name)
	b.definitions[name] = append(b.definitions[name], definitions...)
}

func (b *body) lookUp(name string) []definition {
	if b.live != nil {
		if v := b.live.scope.Find(name); v != nil {
			return append(b.live.definitionsIn(v), b.definitions[name]...)
		}
	}
	return b.definitions[name]
}

func (b *body) ownNames() []string {
	names := slices.Sorted(maps.Keys(b.definitions))
	if b.live != nil {
		for v := range b.live.scope.Variables() {
			names = append(names, v.Name)
		}
	}
	return names
}

// largestFile is the size past which a file is taken to be unreadable.
const largestFile = 16 << 20

// readFile gives use a file's text, once a reserve has room for it. It is false for a file that cannot be read.
func readFile(reserve *limit.Reserve, disk *overlay.Disk, path string, use func(text string)) bool {
	room := reserve.Room()
	defer room.Leave()
	if text, _ := disk.Changed(path); text != nil {
		room.Take(len(*text))
		use(*text)
		return true
	}
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > largestFile {
		return false
	}
	room.Take(int(info.Size()))
	data, err := os.ReadFile(path)
	if err == nil {
		use(string(data))
	}
	return err == nil
}

// analyzeFile gives use as much of a file as can be parsed, and reports whether that was all of it.
func analyzeFile(reserve *limit.Reserve, disk *overlay.Disk, path string, use func(*sema.Module)) (whole bool) {
	readFile(reserve, disk, path, func(raw string) {
		text, err := frontend.Decode(raw)
		whole = err == nil && analyzeText(text, limit.NewBudgetBeside(len(text)), use)
	})
	return whole
}

func analyzeText(text string, budget *limit.Budget, use func(*sema.Module)) (whole bool) {
	file, err := budget.Parse(text)
	if file == nil {
		return false
	}
	defer budget.Release(file)
	m := sema.AnalyzeWithin(file, budget)
	defer m.Release()
	use(m)
	return err == nil && !m.GaveUp() && budget.Err() == nil
}

func (m *module) summarizeCode() *summary {
	s := &summary{}
	for _, file := range m.files {
		switch filepath.Ext(file) {
		case ".py":
			m.readFile(file, s)
		case ".pyi":
		default:
			s.open, s.makesModules = true, true
		}
	}
	return s
}

func (m *module) summarizeStubs() *summary {
	s := &summary{}
	for _, file := range m.files {
		if filepath.Ext(file) == ".pyi" {
			m.readFile(file, s)
		}
	}
	if len(s.definitions)+len(s.stars) == 0 && !s.open {
		return nil
	}
	return s
}

// readFile adds a file to a summary. Of one that is damaged nothing is kept, since any part of it may be misread.
func (m *module) readFile(file string, s *summary) {
	extension, from := filepath.Ext(file), m.name
	if filepath.Base(file) != packageFile+extension {
		from, _ = dotted.Split(m.name)
	}
	if !analyzeFile(limit.ForModules, m.disk, file, func(code *sema.Module) {
		(&reader{Module: code, summary: s, home: m, from: from, isStub: extension == ".pyi"}).read()
	}) {
		*s = summary{body: body{open: true}, makesModules: true}
	}
}

// reader adds one file to a summary.
type reader struct {
	*sema.Module
	*summary
	home *module
	// from is the package that relative imports start from.
	from   string
	isStub bool
	// program is set if the file is the code being checked, and isSibling if it comes with that.
	program   *Program
	isSibling bool

	classes   map[*ast.ClassDef]*class
	functions map[*ast.FunctionDef]*function
	depth     int
}

// step draws on the file's budget, and reports whether the reading may go on.
func (r *reader) step() bool { return r.Budget.Spend(limit.NameSteps, 1) }

// descend bounds the reader's recursion. The caller takes one from depth when it is done.
func (r *reader) descend() bool {
	const deepest = 100
	r.depth++
	return r.depth <= deepest
}

func (r *reader) read() {
	r.readScope(r.Global, &r.body)
	r.readChanges()
	for _, statement := range r.Imports {
		if from, ok := statement.(*ast.ImportFrom); ok && from.Names[0].Name == "*" {
			r.stars = append(r.stars, r.absolute(sema.FromModule(from)))
		}
	}
	r.readExports()
	r.readTricks()
	r.writesGlobals = r.open
	r.readModuleFallback()
	if r.isStub {
		r.readDeclared()
	}
}

func (r *reader) readDeclared() {
	for v := range r.Global.Variables() {
		if len(v.Bindings) > 0 && !isPrivate(v.Name) && r.isOffered(v.Bindings[0].Node) {
			r.declared = append(r.declared, strings.Clone(v.Name))
		}
	}
	r.declared = append(r.declared, r.stars...)
}

func (r *reader) isOffered(binding ast.Ast) bool {
	alias, isImport := binding.(*ast.Alias)
	if !isImport {
		return true
	}
	from, ok := r.Parent(alias).(*ast.ImportFrom)
	return alias.AsName == alias.Name || ok && from.Level > 0 && r.from == r.home.name
}

// absolute returns "" for a path that cannot be resolved.
func (r *reader) absolute(path string) string {
	if r.program != nil {
		return r.program.Absolute(path)
	}
	if r.isSibling && strings.HasPrefix(path, ".") {
		return "" // whether it is in a package is not known
	}
	path, _ = Absolute(path, r.from)
	return strings.Clone(path)
}

func (r *reader) readScope(scope *sema.Scope, into *body) {
	if r.program != nil {
		into.live = &liveScope{r, scope}
		return
	}
	for v := range scope.Variables() {
		into.define(v.Name, r.definitionsIn(v)...)
	}
}

func (r *reader) definitionsIn(v *sema.Variable) []definition {
	if functions := r.functionsIn(v); len(functions) > 0 {
		return functions
	}
	return r.definitionsOf(r.ValuesOf(v), v.Scope)
}

// definitionsOf takes a function only from the given scope, since one from elsewhere may be a bound method or a wrapper.
func (r *reader) definitionsOf(values sema.Values, scope *sema.Scope) []definition {
	var definitions []definition
	for _, value := range values {
		var d definition
		switch def, isDef := value.Node.(*ast.FunctionDef); {
		case value.Kind == sema.Class && (scope == nil || scope == r.Global || r.ScopeOf(value.Node) == scope):
			d.class = r.class(value.Node.(*ast.ClassDef))
		case isDef && r.ScopeOf(def) == scope && scope == r.Global:
			d.function = r.function(def)
		case value.Unimported && len(values) > 1:
			continue // the others say which star imports it may come from
		case value.Kind == sema.External && !value.Unimported:
			d.path = r.absolute(value.Name)
		}
		if !slices.Contains(definitions, d) {
			definitions = append(definitions, d)
		}
	}
	if len(definitions) == 0 {
		return []definition{{}}
	}
	return definitions
}

// readExports takes __all__ as known only if it is never mentioned but to be given a list of constants.
func (r *reader) readExports() {
	if r.Global.Find("__all__") == nil {
		return
	}
	r.hasExports = true
	r.computesExports = r.computesExports || slices.ContainsFunc(r.Global.Find("__all__").Bindings, func(b *sema.Binding) bool {
		_, isName := b.Node.(*ast.Name)
		return !isName
	})
	for name := range sema.All[*ast.Name](r.Module) {
		if name.Id == "__all__" {
			names, complete := r.texts(assignedTo(name, r.Parent(name)))
			r.exports = append(r.exports, names...)
			r.computesExports = r.computesExports || !complete
		}
	}
}

// assignedTo returns the value that a statement gives or adds to its target, or nil.
func assignedTo(target *ast.Name, statement ast.Ast) ast.Expr {
	if target.Ctx == ast.Load {
		return nil
	}
	switch n := statement.(type) {
	case *ast.Assign:
		return n.Value
	case *ast.AugAssign:
		return n.Value
	case *pyast.AnnAssign:
		return n.Value
	}
	return nil
}

// texts returns the constant strings that a display holds, and whether they are all that it holds.
func (r *reader) texts(display ast.Ast) (texts []string, complete bool) {
	elements := sema.Elements(display)
	_, isList := display.(*ast.List)
	_, isTuple := display.(*ast.Tuple)
	complete = isList || isTuple || sema.Is[*ast.Set](display)
	for _, element := range elements {
		values := r.Resolve(element)
		complete = complete && values.Only(sema.Text)
		for _, text := range values.Texts() {
			texts = append(texts, strings.Clone(text))
		}
	}
	return texts, complete
}
