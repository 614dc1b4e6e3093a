package changed

import (
	"cmp"
	"errors"
	"hash/maphash"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/astgate/astgate/internal/base/safefile"
)

// mostSharing is the most removed files that a line may stand in and still say which of them was renamed.
const mostSharing = 64

// mostIndexed bounds the lines of removed files that are held, for each extension. Further files pair only with an exact copy.
const mostIndexed = 1 << 20

// findRenames pairs the files that the revision lacks with those that the working tree has lost, for [Base.Earlier].
// It takes the changed files. As for git, two files pair if at least half of them is the same.
// A lost file pairs once, so a copy of a file is new.
func (b *Base) findRenames(changed []string, limit int) {
	lost := map[string]*lostFiles{}
	var candidates []rename
	for _, path := range changed {
		path = safefile.Resolve(path)
		if _, known := b.blobs[path]; known {
			continue
		}
		kind := kindOf(path)
		if lost[kind] == nil {
			lost[kind] = b.lostFiles(kind, limit)
		}
		if len(lost[kind].paths) == 0 {
			continue
		}
		if content, err := b.current(path, limit); err == nil {
			candidates = append(candidates, lost[kind].likeliest(path, content)...)
		}
	}
	slices.SortStableFunc(candidates, likelierFirst)
	b.renamedFrom = map[string]string{}
	taken := map[string]bool{}
	for _, c := range candidates {
		if !taken[c.from] && b.renamedFrom[c.to] == "" {
			taken[c.from], b.renamedFrom[c.to] = true, c.from
		}
	}
}

// rename is one that may have happened. likeness is the share of the larger file that both have.
type rename struct {
	from, to string
	likeness float64
}

// likelierFirst settles a tie, as among the files of a folder that was moved, by how much of the path's end is kept.
func likelierFirst(a, b rename) int {
	return cmp.Or(cmp.Compare(b.likeness, a.likeness), b.keptOfPath()-a.keptOfPath(), strings.Compare(a.from, b.from))
}

func (r rename) keptOfPath() (n int) {
	for n < min(len(r.from), len(r.to)) && r.from[len(r.from)-1-n] == r.to[len(r.to)-1-n] {
		n++
	}
	return n
}

// lostFiles indexes the files of one kind that only the revision has.
type lostFiles struct {
	seed    maphash.Seed
	paths   []string
	weights []int
	// holders lists the files that have a line, by the line's hash, and copies those that have a whole content.
	holders map[uint64][]holder
	copies  map[uint64][]int
	indexed int
}

// holder is a file, and the bytes that its copies of a line take.
type holder struct{ file, weight int }

func (b *Base) lostFiles(kind string, limit int) *lostFiles {
	var gone []string
	for path := range b.blobs {
		if _, kept := b.offDisk[path]; kept || kindOf(path) != kind {
			continue
		}
		if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			gone = append(gone, path)
		}
	}
	slices.Sort(gone) // the order decides which files are within mostIndexed
	lost := &lostFiles{seed: maphash.MakeSeed(), holders: map[uint64][]holder{}, copies: map[uint64][]int{}}
	for _, path := range gone {
		if content, err := b.blobs[path].read(limit); err == nil {
			lost.add(path, content)
		}
	}
	return lost
}

func (l *lostFiles) add(path, content string) {
	file, whole := len(l.paths), maphash.String(l.seed, content)
	lines, total := l.weigh(content)
	l.paths, l.weights, l.copies[whole] = append(l.paths, path), append(l.weights, total), append(l.copies[whole], file)
	if l.indexed+len(lines) > mostIndexed {
		return
	}
	l.indexed += len(lines)
	for line, weight := range lines {
		l.holders[line] = append(l.holders[line], holder{file, weight})
	}
}

// weigh gives the bytes that each distinct line takes, without its indentation and its end, and their sum.
func (l *lostFiles) weigh(content string) (lines map[uint64]int, total int) {
	lines = map[uint64]int{}
	for line := range strings.Lines(content) {
		if line = strings.TrimSpace(line); line != "" {
			lines[maphash.String(l.seed, line)] += len(line)
			total += len(line)
		}
	}
	return lines, total
}

// likeliest lists the lost files that a new one may be.
func (l *lostFiles) likeliest(path, content string) (found []rename) {
	const mostKept = 16
	lines, total := l.weigh(content)
	shared := map[int]int{}
	for line, weight := range lines {
		if holders := l.holders[line]; len(holders) <= mostSharing {
			for _, h := range holders {
				shared[h.file] += min(weight, h.weight)
			}
		}
	}
	for _, file := range l.copies[maphash.String(l.seed, content)] {
		shared[file] = total
	}
	for file, weight := range shared {
		if likeness := float64(weight) / float64(max(total, l.weights[file], 1)); likeness >= 0.5 {
			found = append(found, rename{l.paths[file], path, likeness})
		}
	}
	slices.SortFunc(found, likelierFirst)
	return found[:min(len(found), mostKept)]
}
