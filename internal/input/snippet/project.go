package snippet

import (
	"cmp"
	"fmt"
	"os"

	"github.com/astgate/astgate/frontend"
	"github.com/astgate/astgate/internal/input/edit"
	"github.com/astgate/astgate/internal/policy/limit"
)

// This file finds and reads the files of the project that an answer's edits name.

// projectFiles is what has been learned from the disk. Its maps are nil if there is no project.
type projectFiles struct {
	// keys holds the answers of [reader.fileKey], and locations those of [reader.locationOf].
	keys, locations map[string]string
	// read holds the files that were read, by location.
	read map[string]onDisk
}

// onDisk is a file of the project. Its location is empty if there is none.
type onDisk struct {
	text, location string
	err            error
}

// makeRoom waits until the files that some edits name may be read and checked.
func (r *reader) makeRoom(edits []pendingEdit) {
	size, counted := 0, map[string]bool{"": true}
	for _, e := range edits {
		for _, location := range [...]string{r.locationOf(e.OldPath), r.locationOf(e.Path)} {
			if counted[location] {
				continue
			}
			counted[location] = true
			if info, err := os.Stat(location); err == nil {
				size = min(size+int(min(info.Size(), int64(r.MaxSize))), r.MaxSize)
			}
		}
	}
	r.Room.Take(size)
}

// readProject reads each file once, however many edits name it, and raises the limits by what it needs.
// Each caller pays for going through the text.
func (r *reader) readProject(name string) onDisk {
	const bytesPerToken = 8
	location := r.locationOf(name)
	file, isRead := r.disk.read[location]
	if !isRead && location != "" && r.Budget.Err() == nil {
		if file.text, file.location, file.err = edit.ReadUnder(r.Project, name, r.MaxSize); file.err != nil {
			file.text = ""
		}
		r.disk.read[location] = file
		r.Budget.Extend(len(file.text))
		r.Budget.Spend(limit.Memory, len(file.text))
		r.lookAhead += lookAheadPerByte * len(file.text)
	}
	r.Budget.Spend(limit.Tokens, len(file.text)/bytesPerToken)
	return file
}

// projectFile gives the decoded text of a Python file, and its location.
func (r *reader) projectFile(name string, named int) (text, location string) {
	file := r.readProject(name)
	if file.err == nil {
		file.text, file.err = frontend.Decode(file.text)
	}
	if file.err != nil {
		r.fail(&fault{message: fmt.Sprintf("cannot read %.80q, which this changes: %v", name, file.err), offset: named})
		return "", ""
	}
	return file.text, file.location
}

// mayLookOnDisk draws on the budget for the system calls that finding one file takes.
func (r *reader) mayLookOnDisk() bool {
	const tokensPerRoot = 200
	return len(r.Project) > 0 && r.Budget.Spend(limit.Tokens, tokensPerRoot*len(r.Project))
}

func (r *reader) locationOf(name string) string {
	location, isKnown := r.disk.locations[name]
	if !isKnown && r.mayLookOnDisk() {
		_, location, _ = edit.ReadUnder(r.Project, name, 0)
		r.disk.locations[name] = location
	}
	return location
}

// startOf gives as much of a file as can hold its #! line, or "".
func (r *reader) startOf(name string) (start string) {
	const longestLine = 4 << 10 // no system reads more of it
	if r.mayLookOnDisk() {
		start, _, _ = edit.ReadUnder(r.Project, name, longestLine)
	}
	return start
}

func (r *reader) isInProject(name string) bool { return r.locationOf(name) != "" }

// fileKey is the same for every spelling of a file's path: under the project, it may be absolute or count from two folders.
func (r *reader) fileKey(name string) string {
	key, isKnown := r.disk.keys[name]
	if !isKnown && r.mayLookOnDisk() {
		key = edit.PlaceUnder(r.Project, name)
		r.disk.keys[name] = key
	}
	return cmp.Or(key, cleanPath(name))
}
