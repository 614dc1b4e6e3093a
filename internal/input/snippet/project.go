package snippet

import (
	"cmp"
	"fmt"

	"github.com/astgate/astgate/frontend"
	"github.com/astgate/astgate/internal/input/edit"
	"github.com/astgate/astgate/internal/policy/limit"
)

// This file finds and reads the files of the project that an answer's edits name.

// onDisk is a file of the project. Its location is empty if there is none.
type onDisk struct {
	text, location string
	err            error
}

// readProject reads each file once, however many edits name it, and raises the limits by what it needs.
func (r *reader) readProject(name string) onDisk {
	location := r.locationOf(name)
	file, isRead := r.onDisk[location]
	if !isRead && location != "" && r.Budget.Err() == nil {
		file.text, file.location, file.err = edit.ReadUnder(r.Project, name, r.MaxSize)
		r.onDisk[location] = file
		r.Budget.Extend(len(file.text))
		r.Budget.Spend(limit.Memory, len(file.text))
		r.lookAhead += lookAheadPerByte * len(file.text)
	}
	return file
}

// takeFromProject is readProject for a caller that goes through the whole text.
func (r *reader) takeFromProject(name string) onDisk {
	const bytesPerToken = 8
	file := r.readProject(name)
	r.Budget.Spend(limit.Tokens, len(file.text)/bytesPerToken)
	return file
}

// projectFile gives the decoded text of a Python file, and its location.
func (r *reader) projectFile(name string, named int) (text, location string) {
	file := r.takeFromProject(name)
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

func (r *reader) locationOf(name string) (location string) {
	if r.mayLookOnDisk() {
		_, location, _ = edit.ReadUnder(r.Project, name, 0)
	}
	return location
}

func (r *reader) isInProject(name string) bool { return r.locationOf(name) != "" }

// fileKey is the same for every spelling of a file's path: under the project, it may be absolute or count from two folders.
func (r *reader) fileKey(name string) string {
	key, isKnown := r.fileKeys[name]
	if !isKnown && r.mayLookOnDisk() {
		key = edit.PlaceUnder(r.Project, name)
		r.fileKeys[name] = key
	}
	return cmp.Or(key, cleanPath(name))
}
