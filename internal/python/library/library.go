// Package library says which modules exist, which names they have, and how their functions are called: the standard
// library's, from its index, and those under the project's and site-packages' folders, which are parsed and never imported.
//
// A file is read when it is first asked about, once, into a summary that depends on no other file.
// Questions then follow imports from summary to summary and change none, so a cycle of imports
// cannot deadlock and no answer depends on the order of the questions.
//
// Whatever cannot be known is taken to exist.
package library

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/astgate/astgate/internal/base/dotted"
	"github.com/astgate/astgate/internal/base/overlay"
	"github.com/astgate/astgate/internal/python/sema"
	"github.com/astgate/astgate/internal/python/stdlib"
)

// Library is the code that a snippet may import. It is safe for concurrent use.
type Library struct {
	project, sitePackages []string
	disk                  *overlay.Disk
	workDir               string
	// inProject and installed hold the top-level modules, as a package holds its submodules.
	inProject, installed *module
	editable             func() []string
	abstractions         func() map[string][]string
	memo                 memo
}

// Open returns the standard library together with what the folders hold. It reads none of them yet.
func Open(project, sitePackages []string) (*Library, error) {
	project, err := importRoots("project", project)
	if err != nil {
		return nil, err
	}
	sitePackages, err = importRoots("site-packages", sitePackages)
	if err != nil {
		return nil, err
	}
	l := &Library{project: project, sitePackages: sitePackages}
	if len(project) > 0 {
		if l.workDir, err = os.Getwd(); err != nil {
			return nil, fmt.Errorf("project: %w", err)
		}
	}
	return l.On(nil), nil
}

// On returns the library as it is on a disk with changes. It shares nothing that it reads with this one.
func (l *Library) On(disk *overlay.Disk) *Library {
	project, sitePackages := l.project, l.sitePackages
	l = &Library{project: project, sitePackages: sitePackages, workDir: l.workDir, disk: disk}
	l.inProject = newModule(disk, "", nil, func() []string { return project })
	l.installed = newModule(disk, "", nil, func() []string { return slices.Concat(project, sitePackages, linkedFolders(sitePackages)) })
	l.editable = sync.OnceValue(func() []string { return editableModules(sitePackages) })
	l.abstractions = sync.OnceValue(l.findAbstractions)
	if len(sitePackages) == 0 {
		l.installed = l.inProject
	}
	return l
}

// importRoots makes the folders of a setting absolute, and checks that they can be read.
func importRoots(setting string, folders []string) ([]string, error) {
	var roots []string
	for _, folder := range folders {
		root, err := filepath.Abs(folder)
		if err == nil {
			_, err = os.ReadDir(root)
		}
		if pathError, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathError.Err
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read the %s folder %s: %w", setting, folder, err)
		}
		roots = append(roots, root)
	}
	return roots, nil
}

// HasProject reports whether any project folder was given.
func (l *Library) HasProject() bool { return len(l.project) > 0 }

// HasSitePackages reports whether the installed packages are known, so that a module found nowhere does not exist.
func (l *Library) HasSitePackages() bool { return l.installed != l.inProject }

// Import returns what `import name` loads. If it does not exist, missing is the first part of
// the name that does not: "a.b" for a.b.c.
func (l *Library) Import(name string) (found Thing, missing string) {
	found = l.memo.answer(memoKey{owner: present, name: name}, func() (loaded Thing) {
		loaded, missing = l.load(name)
		return loaded
	})
	if !found.Exists && missing == "" {
		return l.load(name) // the memo does not keep which part is missing
	}
	return found, missing
}

func (l *Library) load(name string) (found Thing, missing string) {
	top, _, _ := strings.Cut(name, ".")
	if _, isStandard := stdlib.Module(top); !isStandard {
		found, missing = l.installed.descend(name)
		if top == "__main__" || top == "" || missing == top && slices.Contains(l.editable(), top) {
			return Unknown, ""
		}
		return found, missing
	}
	found, missing = importStandard(name)
	// Whether the project's namesake comes first depends on how the program is started.
	if own := l.inProject.submodule(top); own != nil && len(own.files) > 0 {
		if inProject, _ := l.inProject.descend(name); inProject.Exists {
			return Either(found, inProject), ""
		}
	}
	return found, missing
}

func importStandard(name string) (found Thing, missing string) {
	var parent stdlib.Namespace
	for part := range strings.SplitSeq(name, ".") {
		path := join(parent.ModuleName(), part)
		module, ok := stdlib.Module(path)
		switch {
		case !ok && (parent.IsOpen() || part == packageFile):
			return Unknown, ""
		case !ok:
			return Thing{}, path
		}
		parent = module
	}
	return standardThing(parent), ""
}

// Submodules lists the modules directly in a package, or for "" those at the top of the given folders.
func (l *Library) Submodules(parent string) []string {
	if parent == "" {
		return l.installed.submoduleNames()
	}
	found, _ := l.Import(parent)
	if m, ok := found.space.(*module); ok {
		return m.submoduleNames()
	}
	return slices.DeleteFunc(l.Names(found), func(name string) bool {
		_, ok := stdlib.Module(parent + "." + name)
		return !ok
	})
}

// Member returns an attribute of a module or class. Of anything else, every attribute may exist.
func (l *Library) Member(owner Thing, name string) Thing {
	if owner.Module != "" && !owner.IsNamespace() {
		if sometimes, ok := stdlib.Module(owner.Module); ok {
			return Thing{Exists: true, guessed: true, Module: l.Member(standardThing(sometimes), name).Module}
		}
	}
	return l.rememberedMember(owner, name)
}

// rememberedMember keeps its answer for the whole run, so no program's own code may have a part in the owner.
func (l *Library) rememberedMember(owner Thing, name string) Thing {
	if !owner.hasMembers() {
		return Unknown
	}
	return l.memo.answer(memoKey{owner: owner, name: name}, func() Thing { return l.newQuery().member(owner, name) })
}

// Follow returns what an absolute dotted path leads to.
func (l *Library) Follow(path string) Thing { return l.newQuery().follow(path) }

// Names lists the known attributes of a module or class.
func (l *Library) Names(owner Thing) []string { return l.newQuery().names(owner) }

// Narrow settles a name that may come from a star import or be unbound, where the library shows that the import gives it.
func (l *Library) Narrow(values sema.Values) sema.Values {
	if len(values) == 2 && values[1].Unimported && values[0].IsNamed() && l.Follow(values[0].Name).IsNamespace() {
		return values[:1]
	}
	return values
}

func (l *Library) absolute(file string) string {
	if filepath.IsAbs(file) {
		return filepath.Clean(file)
	}
	return filepath.Join(l.workDir, file)
}

// Place is where a file stands among the project's modules.
type Place struct {
	// Module is the file's dotted name, and Package what its relative imports start from.
	Module, Package string
	file            string
}

// PlaceOf finds a file, which need not exist, under the innermost project folder that holds it.
func (l *Library) PlaceOf(file string) (place Place, ok bool) {
	if file == "" || !l.HasProject() {
		return Place{}, false
	}
	place.file = l.absolute(file)
	for _, root := range l.project {
		relative, err := filepath.Rel(root, strings.TrimSuffix(place.file, filepath.Ext(file)))
		if err == nil && filepath.IsLocal(relative) && (!ok || len(relative) < len(place.Module)) {
			place.Module, ok = strings.ReplaceAll(filepath.ToSlash(relative), "/", "."), true
		}
	}
	place.Package, _ = dotted.Split(place.Module)
	place.Module = strings.TrimSuffix(place.Module, ".__init__")
	return place, ok
}

// Absolute resolves a path that may start with dots from the package that it is written in.
// It returns false if the dots lead above the top.
func Absolute(path, from string) (string, bool) {
	rest := strings.TrimLeft(path, ".")
	if rest == path {
		return path, true
	}
	for range len(path) - len(rest) - 1 {
		if from == "" {
			return "", false
		}
		from, _ = dotted.Split(from)
	}
	return join(from, rest), true
}

func join(parent, name string) string {
	if parent == "" || name == "" {
		return parent + name
	}
	return parent + "." + name
}
