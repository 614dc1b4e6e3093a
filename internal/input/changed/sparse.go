package changed

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/astgate/astgate/internal/input/batch"
)

// addOffDisk notes the files that the index has and a sparse checkout leaves out. They are part of the change, and
// not deleted. The index can only add to what is checked: a file on disk is compared whatever it says.
func (b *Base) addOffDisk(in *repository) error {
	listing, err := in.output("ls-files", "-t", "--stage", "-z")
	for entry := range strings.SplitSeq(listing, "\x00") {
		head, name, _ := strings.Cut(entry, "\t")
		if !strings.HasPrefix(head, "S 100") || !filepath.IsLocal(name) {
			continue
		}
		path := filepath.Join(in.top, name)
		if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			b.offDisk[path] = blob{in, strings.Fields(head)[2]}
		}
	}
	return err
}

// Sparse gives the files that differ from the revision, and are not on disk to be walked.
func (b *Base) Sparse() batch.Sparse {
	sparse := batch.Sparse{Read: b.current}
	for path, now := range b.offDisk {
		if b.blobs[path].object != now.object {
			sparse.Paths = append(sparse.Paths, path)
		}
	}
	slices.Sort(sparse.Paths)
	return sparse
}

// current gives what a file holds now, on disk or off it.
func (b *Base) current(path string, limit int) (string, error) {
	now, isOffDisk := b.offDisk[path]
	if !isOffDisk {
		return batch.ReadFile(path, limit)
	}
	content, err := now.read(limit)
	if err != nil {
		return "", fmt.Errorf("it is outside the sparse checkout, and %w", err)
	}
	return content, nil
}
