package library

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/astgate/astgate/internal/policy/limit"
	"github.com/astgate/astgate/internal/python/sema"
)

// This file finds the packages that are installed by a pointer, as `pip install -e` does.

func filesIn(folders []string, prefix, suffix string) []string {
	var files []string
	for _, folder := range folders {
		entries, _ := os.ReadDir(folder) // Open has checked the folder
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), prefix) && strings.HasSuffix(entry.Name(), suffix) {
				files = append(files, filepath.Join(folder, entry.Name()))
			}
		}
	}
	return files
}

// linkedFolders lists the folders that .pth files put on the path. Their import lines are not run.
func linkedFolders(sitePackages []string) []string {
	var folders []string
	for _, file := range filesIn(sitePackages, "", ".pth") {
		var text string
		readFile(limit.ForModules, nil, file, func(read string) { text = read })
		for line := range strings.Lines(text) {
			folder := strings.TrimSpace(line)
			if folder == "" || folder[0] == '#' || strings.HasPrefix(folder, "import ") {
				continue
			}
			if !filepath.IsAbs(folder) {
				folder = filepath.Join(filepath.Dir(file), folder)
			}
			folders = append(folders, folder)
		}
	}
	return folders
}

// editableModules lists the top-level modules that setuptools' import hooks provide.
func editableModules(sitePackages []string) []string {
	var names []string
	for _, file := range filesIn(sitePackages, "__editable__", "_finder.py") {
		analyzeFile(limit.ForModules, nil, file, func(m *sema.Module) {
			for _, dict := range m.Dicts {
				for _, key := range dict.Keys {
					for _, name := range m.Resolve(key).Texts() {
						names = append(names, sema.TopLevel(name))
					}
				}
			}
		})
	}
	return names
}
