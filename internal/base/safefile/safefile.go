// Package safefile changes a file so that no reader sees half of it and no writer loses another's change.
package safefile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"

	"github.com/rogpeppe/go-internal/lockedfile"
	"github.com/rogpeppe/go-internal/robustio"
)

// Update replaces a file with what change makes of its content, which is nil if there is no file
// yet. If change fails, the file stays as it was. Links are followed and permissions kept.
func Update(path string, change func(old []byte) ([]byte, error)) error {
	path = Resolve(path)
	unlock, err := lock(path + ".lock")
	if err != nil {
		return cannotWrite(path, err)
	}
	defer unlock()
	old, err := robustio.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	content, err := change(old)
	if err != nil {
		return err
	}
	if err := replace(path, content); err != nil {
		return cannotWrite(path, err)
	}
	return nil
}

// Resolve gives the one spelling of a path: absolute, with links followed as far as it exists.
func Resolve(path string) string {
	// Links come first: filepath.Abs would settle "link/.." without following the link.
	resolved, err := filepath.EvalSymlinks(path)
	if err == nil && filepath.IsAbs(resolved) {
		return resolved
	}
	if dir, dirErr := os.Getwd(); err == nil && dirErr == nil {
		return filepath.Join(Resolve(dir), resolved)
	}
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return resolveStart(path)
}

// resolveStart follows the links in as many of a clean path's folders as exist. It goes down from the root, and so
// takes no longer for a path that has thousands more.
func resolveStart(path string) string {
	found, rest := "", path
	for end := len(filepath.VolumeName(path)) + 1; end < len(path); end++ {
		if os.IsPathSeparator(path[end]) {
			resolved, err := filepath.EvalSymlinks(path[:end])
			if err != nil {
				break
			}
			found, rest = resolved, path[end:]
		}
	}
	return filepath.Join(found, rest)
}

// cannotWrite names the user's file rather than the lock or the draft beside it.
func cannotWrite(path string, err error) error {
	return fmt.Errorf("cannot write %s: %w", path, cmp.Or(errors.Unwrap(err), err))
}

// lock holds a file of its own, since the file it guards is replaced. The holder removes it, so a
// waiter must check that what it got is still the file of that name.
func lock(path string) (unlock func(), err error) {
	for {
		file, err := lockedfile.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
		if err != nil {
			return nil, err
		}
		held, err := file.Stat()
		if err != nil {
			file.Close()
			return nil, err
		}
		if named, err := os.Stat(path); err == nil && os.SameFile(held, named) {
			if held.Size() == 0 {
				_, _ = makeTemporary(func() (string, error) { return path, nil })
			}
			return func() { release(file, held.Size() == 0) }, nil
		}
		file.Close()
	}
}

// release leaves a file with content alone: that is the user's, not one that lock made.
func release(file *lockedfile.File, ours bool) {
	forget(file.Name()) // first, as the name may soon be another process's
	if ours && runtime.GOOS != "windows" {
		os.Remove(file.Name())
	}
	file.Close()
	if ours && runtime.GOOS == "windows" {
		os.Remove(file.Name()) // Fails, as it should, while another process has it open.
	}
}

func replace(path string, content []byte) error {
	info, statErr := os.Stat(path)
	if statErr == nil && info.Mode().Perm()&0o222 == 0 {
		return errors.New("it is read-only") // A rename would get round that.
	}
	return viaDraft(path, func(draft *os.File) (err error) {
		if statErr == nil {
			err = draft.Chmod(info.Mode().Perm())
		}
		_, writeErr := draft.Write(content)
		return cmp.Or(err, writeErr, draft.Sync())
	})
}

// Put writes a file that can be made again, such as an exported tree, so it takes no lock and does
// not wait for the disk. A link in the file's place is replaced, not followed.
func Put(path string, content []byte) error {
	err := viaDraft(path, func(draft *os.File) error {
		_, err := draft.Write(content)
		return err
	})
	if err != nil {
		return cannotWrite(path, err)
	}
	return nil
}

// viaDraft fills a new file beside path, and only then renames it.
func viaDraft(path string, fill func(draft *os.File) error) error {
	var draft *os.File
	name, err := makeTemporary(func() (name string, err error) {
		name = filepath.Join(filepath.Dir(path), fmt.Sprintf(".%x.tmp", rand.Uint64()))
		draft, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		return name, err
	})
	if err != nil {
		return err
	}
	defer forget(name)
	if err = cmp.Or(fill(draft), draft.Close()); err == nil {
		err = robustio.Rename(name, path)
	}
	if err != nil {
		os.Remove(name)
	}
	return err
}
