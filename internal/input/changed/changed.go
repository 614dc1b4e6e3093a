// Package changed says which files differ from a git revision, and what they held there.
//
// It asks git only for what is stored, and compares the files with that itself. `git diff`
// and `git status` would run the filters that the repository's config names, and believe its index
// and its ignore files; the repository is the party being checked.
package changed

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/astgate/astgate/internal/base/safefile"
)

// Base is the files of a revision.
type Base struct {
	// blobs holds each regular file, by its absolute path.
	blobs map[string]blob
	// offDisk holds today's content of the files that a sparse checkout leaves out.
	offDisk      map[string]blob
	repositories []*repository
	// renamedFrom holds the path in blobs of each file that [Base.Prepare] paired.
	renamedFrom map[string]string
	// sizes holds those of the blobs that [Base.Prepare] expects to be read.
	sizes map[blob]int
}

// blob is a file's content, by git's hash of it.
type blob struct {
	in     *repository
	object string
}

func (b blob) read(limit int) (string, error) { return b.in.read(b.object, limit) }

// Since reads the revision in each repository that holds one of the paths.
func Since(revision string, paths []string) (*Base, error) {
	if revision == "" || revision[0] == '-' {
		return nil, fmt.Errorf("%q is not a git revision, such as HEAD or origin/main", revision)
	}
	base, read := &Base{blobs: map[string]blob{}, offDisk: map[string]blob{}}, map[string]bool{}
	for _, path := range paths {
		top, found := repositoryOf(safefile.Resolve(path))
		if !found {
			return nil, fmt.Errorf("%s is not in a git repository", path)
		}
		if read[top] {
			continue
		}
		read[top] = true
		if err := base.add(top, revision); err != nil {
			return nil, fmt.Errorf("cannot read the revision %q: %w", revision, err)
		}
	}
	return base, nil
}

// repositoryOf goes by .git alone. Git itself would also take a committed folder that is laid out
// as a bare repository, whose author could then say what the revision holds.
func repositoryOf(path string) (top string, found bool) {
	for ; !isRepository(path); path = filepath.Dir(path) {
		if path == filepath.Dir(path) {
			return "", false
		}
	}
	return path, true
}

func isRepository(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}

func (b *Base) add(top, revision string) error {
	in := &repository{top: top}
	b.repositories = append(b.repositories, in)
	listing, err := in.listTree(revision)
	if err == nil {
		err = b.addOffDisk(in)
	}
	if err != nil {
		return err
	}
	for entry := range strings.SplitSeq(listing, "\x00") {
		head, name, _ := strings.Cut(entry, "\t")
		fields := strings.Fields(head)
		if len(fields) != 3 || !filepath.IsLocal(name) {
			continue
		}
		switch mode, object, path := fields[0], fields[2], filepath.Join(top, name); {
		case strings.HasPrefix(mode, "100"):
			b.blobs[path] = blob{in, object}
		case mode == "160000" && path != top && isRepository(path):
			_ = b.add(path, object) // where a submodule lacks that commit, all its files count as new
		}
	}
	return nil
}

// Differs is false only for a regular file that the revision has at that path, with that content.
// So a link always differs: what it leads to may have changed.
func (b *Base) Differs(path string) bool {
	const largestCompared = 64 << 20
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > largestCompared {
		return true
	}
	blob, known := b.blobs[safefile.Resolve(path)]
	if !known {
		return true
	}
	content, err := os.ReadFile(path)
	return err != nil || !isBlob(content, blob.object) && !isBlobWithCRLF(content, blob.object)
}

// Prepare takes the changed files, and finds their earlier versions: where they were, and how large.
func (b *Base) Prepare(changed []string, limit int) {
	b.findRenames(changed, limit)
	objects := map[*repository][]string{}
	for _, path := range changed {
		if _, blob, known := b.earlierBlob(path); known {
			objects[blob.in] = append(objects[blob.in], blob.object)
		}
	}
	b.sizes = map[blob]int{}
	for in, wanted := range objects {
		for object, size := range in.sizes(wanted) {
			if size <= limit {
				b.sizes[blob{in, object}] = size
			}
		}
	}
}

// EarlierSize is the length of what [Base.Earlier] would give for one of the files that were prepared.
func (b *Base) EarlierSize(path string) int {
	_, blob, _ := b.earlierBlob(path)
	return b.sizes[blob]
}

// Earlier gives the path and the content, of up to limit bytes, that a file had in the revision. The path of a new file is empty.
func (b *Base) Earlier(path string, limit int) (earlierPath, content string, err error) {
	earlierPath, blob, known := b.earlierBlob(path)
	if !known {
		return "", "", nil
	}
	content, err = blob.read(limit)
	return earlierPath, content, err
}

func (b *Base) earlierBlob(path string) (earlierPath string, found blob, known bool) {
	resolved := safefile.Resolve(path)
	earlierPath = path
	if from := b.renamedFrom[resolved]; from != "" {
		earlierPath, resolved = from, from
	}
	found, known = b.blobs[resolved]
	return earlierPath, found, known && kindOf(resolved) == kindOf(path)
}

// kindOf must be the same for a file and its earlier version. Text that was never checked as Python
// cannot become old code by a new name or a link.
func kindOf(path string) string { return strings.ToLower(filepath.Ext(path)) }

// Close ends the git processes that [Base.Earlier] and [Base.Prepare] started.
func (b *Base) Close() {
	for _, in := range b.repositories {
		in.close()
	}
}

// isBlobWithCRLF allows for git's conversion of line ends on checkout, which leaves the same program.
func isBlobWithCRLF(content []byte, blob string) bool {
	stored := bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
	return len(stored) < len(content) && bytes.IndexByte(stored, '\r') < 0 && isBlob(stored, blob)
}

func isBlob(content []byte, blob string) bool {
	sum := sha1.New()
	if len(blob) == hex.EncodedLen(sha256.Size) {
		sum = sha256.New()
	}
	fmt.Fprintf(sum, "blob %d\x00", len(content))
	sum.Write(content)
	return hex.EncodeToString(sum.Sum(nil)) == blob
}
