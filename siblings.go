package astgate

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/astgate/astgate/frontend/pyast"
	"github.com/astgate/astgate/internal/analysis"
	"github.com/astgate/astgate/internal/base/dotted"
	"github.com/astgate/astgate/internal/input/edit"
	"github.com/astgate/astgate/internal/input/snippet"
	"github.com/astgate/astgate/internal/policy/limit"
	"github.com/astgate/astgate/internal/python/library"
	"github.com/astgate/astgate/internal/python/sema"
)

// siblings is the files of one answer, as modules that may import each other.
type siblings struct {
	budget *limit.Budget
	names  dotted.Names
	files  map[string][]*sibling
	// under holds the names of the project's files by the folder that they count from.
	under map[string][]string
	// sources holds the modules that are given once, and whole.
	sources map[string]*library.Source
	exports map[string]sema.Values
	// idle is the last module that was asked for a name.
	idle *sema.Module
	// depth is the length of the chain of imports that is being followed.
	depth, deepest int
}

type sibling struct {
	source string
	// location is where it lies under the project, or "".
	location string
	// file is nil until it is needed, unless it is a program's.
	file *pyast.File
}

func newSiblings(programs []*snippet.Program, beside map[string]string, budget *limit.Budget) *siblings {
	// The one file that an edit changes in the project is judged as any file there is.
	isAlone := len(programs) == 1 && programs[0].Location != ""
	if len(beside) == 0 && (isAlone || !slices.ContainsFunc(programs, func(p *snippet.Program) bool { return p.Name != "" })) {
		return nil
	}
	s := &siblings{
		budget: budget, files: map[string][]*sibling{}, under: map[string][]string{},
		sources: map[string]*library.Source{}, exports: map[string]sema.Values{},
	}
	for _, p := range programs {
		s.add(p.Name, &sibling{p.File.Source, p.Location, p.File}, !p.Fragment)
	}
	for _, name := range slices.Sorted(maps.Keys(beside)) {
		budget.Extend(len(beside[name]))
		s.add(name, &sibling{source: beside[name]}, true)
	}
	slices.Sort(s.names)
	return s
}

// add names a file from each of the last few folders above it, as any of them may be on the import path.
func (s *siblings) add(name string, file *sibling, whole bool) {
	const mostFolders = 8
	if !edit.IsPython(name) {
		return
	}
	name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	parts := strings.Split(strings.TrimSuffix(strings.TrimSuffix(name, path.Ext(name)), "/__init__"), "/")
	for i := len(parts) - 1; i >= max(len(parts)-1-mostFolders, 0) && parts[i] != "" && !strings.Contains(parts[i], "."); i-- {
		module := strings.Join(parts[i:], ".")
		if module == "__main__" {
			continue
		}
		s.place(file.location, module)
		if s.files[module] = append(s.files[module], file); len(s.files[module]) > 1 {
			delete(s.sources, module)
			continue
		}
		if s.names = append(s.names, module); whole {
			s.sources[module] = &library.Source{Text: file.source}
		}
	}
}

func (s *siblings) introduce(pass *analysis.Pass) {
	pass.Brought, pass.Siblings, pass.SiblingSources, pass.Exports = s.names, s.names, s.sources, s.export
}

// reachedFrom lists the names that count from a folder around a file of the project, or from a src beside it.
func (s *siblings) reachedFrom(location string) (names dotted.Names) {
	const stepsPerName = 4
	for below, folder := location, filepath.Dir(location); folder != below; below, folder = folder, filepath.Dir(folder) {
		if s.budget.Spend(limit.NameSteps, stepsPerName*len(s.under[folder])) {
			names = append(names, s.under[folder]...)
		}
	}
	slices.Sort(names)
	return names
}

// place notes the folder of the project from which a file is imported by that name.
func (s *siblings) place(location, module string) {
	at := strings.LastIndex(location, strings.ReplaceAll(module, ".", string(filepath.Separator)))
	if at < 0 {
		return
	}
	folder := filepath.Clean(location[:at])
	if filepath.Base(folder) == "src" {
		folder = filepath.Dir(folder)
	}
	s.under[folder] = append(s.under[folder], module)
}

// exportForbidden is export for the joined blocks, which otherwise keep the names that they have as one file.
func (s *siblings) exportForbidden(path string) sema.Values {
	return slices.DeleteFunc(slices.Clone(s.export(path)), func(v sema.Value) bool {
		return v.Forbidden() == "" && v.Name != "os" && v.Name != "builtins"
	})
}

// export gives the things from elsewhere that a path such as "helpers.run" or ".helpers.run" stands for.
func (s *siblings) export(path string) sema.Values {
	path = strings.TrimLeft(path, ".")
	dot := strings.LastIndexByte(path, '.')
	if dot < 0 || len(s.files[path[:dot]]) == 0 {
		return nil
	}
	values, known := s.exports[path]
	if known {
		return values
	}
	// This ends a circle of imports.
	s.exports[path] = nil
	// Along a chain of imports all the analyses are held at once.
	const nodesPerAnalysis = 2000
	if s.depth++; s.depth > s.deepest {
		s.deepest = s.depth
		s.budget.Spend(limit.Nodes, nodesPerAnalysis)
	}
	for _, file := range s.files[path[:dot]] {
		if module := s.take(file); module != nil {
			values = append(values, module.Export(path[dot+1:])...)
			s.release()
			s.idle = module
		}
	}
	s.depth--
	s.exports[path] = values
	return values
}

// take gives an analysis of the file that nothing else is using, or nil past the budget.
func (s *siblings) take(file *sibling) *sema.Module {
	if module := s.idle; module != nil && module.File == file.file {
		s.idle = nil
		return module
	}
	if file.file == nil {
		file.file, _ = s.budget.Parse(file.source)
	}
	if s.budget.Err() != nil {
		return nil
	}
	module := sema.AnalyzeWithin(file.file, s.budget)
	module.Exports = s.export
	return module
}

func (s *siblings) release() {
	if s != nil && s.idle != nil {
		s.idle.Release()
		s.idle = nil
	}
}
