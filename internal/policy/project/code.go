package project

import (
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/astgate/astgate/internal/base/dotted"
	"github.com/astgate/astgate/internal/catalog/known"
)

// Code says which modules are a project's own, and which come from its declared dependencies. It is safe for concurrent use.
//
// The answer depends on the file that asks. A script imports its neighbours, and a part of a large
// repository has its own manifest, so every folder from the file up to an import root counts.
type Code struct {
	roots, sitePackages []string
	workDir             string
	// folders holds a *folder for each path that was asked about.
	folders   sync.Map
	installed func() []string
}

// folder is read when it is first needed.
type folder struct {
	modules      func() dotted.Names
	dependencies func() *dependencies
}

type dependencies struct {
	names, modules dotted.Names
	err            error
}

// Open reads nothing yet. With no import roots, nothing is the project's.
func Open(importRoots, sitePackages []string) *Code {
	code := &Code{sitePackages: sitePackages}
	code.installed = sync.OnceValue(func() []string { return installedDistributions(sitePackages) })
	if len(importRoots) > 0 {
		code.workDir, _ = os.Getwd() // without it, no relative path lies in the project
	}
	for _, root := range importRoots {
		code.roots = append(code.roots, code.absolute(root))
	}
	return code
}

// HasInstalled reports whether a distribution is among the installed packages.
func (c *Code) HasInstalled(distribution string) bool {
	return slices.Contains(c.installed(), known.Normalize(distribution))
}

// View is the project as one file sees it.
type View struct {
	// around holds the folders from the file's own up to the import roots, and then those. onPath holds the ones that it imports from.
	around, onPath []*folder
}

// From looks at the folders around a file, which need not exist. A snippet with no path has "".
func (c *Code) From(file string) (view View) {
	nearest := c.workDir
	if file != "" && len(c.roots) > 0 {
		nearest = filepath.Dir(c.absolute(file))
	}
	add := func(dir string, isOnPath bool) {
		f := c.folder(dir)
		if view.around = append(view.around, f); isOnPath {
			view.onPath = append(view.onPath, f, c.folder(filepath.Join(dir, "src")))
		}
	}
	for dir := nearest; c.isBelowRoot(dir); dir = filepath.Dir(dir) {
		if isFolder(dir) {
			// Inside a package, only a script's own folder is on the path.
			add(dir, dir == nearest || !isPackage(dir))
		}
	}
	for _, root := range c.roots {
		add(root, true)
	}
	return view
}

func (c *Code) isBelowRoot(dir string) bool {
	return slices.ContainsFunc(c.roots, func(root string) bool { return dir != root && isWithin(root, dir) })
}

// Owns reports whether a top-level module is the project's.
func (v View) Owns(top string) bool {
	return slices.ContainsFunc(v.onPath, func(f *folder) bool { return f.modules().Has(top) })
}

// Declares reports whether the project depends on a distribution, by any spelling of its name.
func (v View) Declares(distribution string) bool {
	return slices.ContainsFunc(v.around, func(f *folder) bool { return f.dependencies().names.Has(known.Normalize(distribution)) })
}

// DeclaresModule reports whether a module comes from a distribution that the project depends on.
func (v View) DeclaresModule(module string) bool {
	return slices.ContainsFunc(v.around, func(f *folder) bool { return f.dependencies().modules.HasAtOrAbove(module) })
}

// Fault says why some of the dependencies are not known, or is nil.
func (v View) Fault() error {
	for _, f := range v.around {
		if err := f.dependencies().err; err != nil {
			return err
		}
	}
	return nil
}

func (c *Code) folder(dir string) *folder {
	cached, ok := c.folders.Load(dir)
	if !ok {
		cached, _ = c.folders.LoadOrStore(dir, &folder{
			modules: sync.OnceValue(func() dotted.Names { return Modules(dir) }),
			dependencies: sync.OnceValue(func() *dependencies {
				var d dependencies
				d.names, d.err = Declared(dir)
				d.modules = ModulesOf(d.names, c.sitePackages)
				return &d
			}),
		})
	}
	return cached.(*folder)
}

func (c *Code) absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(c.workDir, path)
}

func isWithin(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}
