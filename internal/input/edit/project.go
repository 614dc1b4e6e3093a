package edit

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ReadUnder gives the bytes and the location of the file that an edit names, from the first of roots that has it.
// The name is not trusted: one with .. in it, or that leaves a root through a link, names no file. It may count from a
// root or from the working directory, or be absolute. location is empty if there is no such file. Of one past maxSize,
// the start comes with the error.
func ReadUnder(roots []string, name string, maxSize int) (text, location string, err error) {
	name = filepath.FromSlash(name)
	if !mayBeInside(name) {
		return "", "", nil
	}
	for _, root := range roots {
		for _, inside := range [...]string{name, relativeTo(root, name)} {
			if !filepath.IsLocal(inside) {
				continue
			}
			if text, found, err := readInside(root, inside, maxSize); found {
				return text, filepath.Join(root, inside), err
			}
		}
	}
	return "", "", nil
}

// PlaceUnder gives the location that a new file has under roots, or "". The name counts as for [ReadUnder], from
// wherever its first folder is.
func PlaceUnder(roots []string, name string) string {
	if name = filepath.FromSlash(name); len(roots) == 0 || !mayBeInside(name) {
		return ""
	}
	folder, inside := rootFor(roots, name)
	root, err := os.OpenRoot(folder)
	if err != nil {
		return ""
	}
	defer root.Close()
	if _, err := root.Stat(inside); err != nil && !errors.Is(err, fs.ErrNotExist) {
		// A link leads out of the root.
		return ""
	}
	return filepath.Join(folder, inside)
}

// rootFor gives the root that a new file belongs under, or "", and its name there.
func rootFor(roots []string, name string) (root, inside string) {
	top, _, inFolder := strings.Cut(filepath.Clean(name), string(filepath.Separator))
	hasTop := func(folder string) bool {
		_, err := os.Lstat(filepath.Join(folder, top))
		return inFolder && err == nil
	}
	if i := slices.IndexFunc(roots, hasTop); i >= 0 && filepath.IsLocal(name) {
		return roots[i], name
	}
	for _, root := range roots {
		if inside := relativeTo(root, name); filepath.IsLocal(inside) {
			return root, inside
		}
	}
	if hasTop(".") || !filepath.IsLocal(name) {
		return "", ""
	}
	return roots[0], name
}

func mayBeInside(name string) bool {
	const mostFolders = 64
	return name != "" && strings.Count(name, string(filepath.Separator)) <= mostFolders &&
		!slices.Contains(strings.Split(name, string(filepath.Separator)), "..")
}

// relativeTo gives "" where there is no way from root to name.
func relativeTo(root, name string) string {
	root, rootErr := filepath.Abs(root)
	name, nameErr := filepath.Abs(name)
	if rootErr != nil || nameErr != nil {
		return ""
	}
	relative, _ := filepath.Rel(root, name)
	return relative
}

func readInside(folder, name string, maxSize int) (text string, found bool, err error) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return "", false, nil
	}
	defer root.Close()
	// Opening a pipe would wait for a writer.
	if info, err := root.Stat(name); err != nil || !info.Mode().IsRegular() {
		return "", false, nil
	}
	file, err := root.Open(name)
	if err != nil {
		return "", true, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, int64(maxSize)+1))
	if len(data) > maxSize {
		return string(data[:maxSize]), true, fmt.Errorf("%s is larger than the limit of %d bytes; --max-size raises it", name, maxSize)
	}
	return string(data), true, err
}
