package hook

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/astgate/astgate"
	"github.com/astgate/astgate/internal/input/batch"
	"github.com/astgate/astgate/internal/input/edit"
)

// draft is a file as a call will leave it. Its text is worked out only if it is wanted.
type draft struct {
	target
	// origin is the file on disk that it starts from, which is another if it was moved. It is nil for what a move left behind.
	origin  *target
	steps   []change
	deleted bool
	// gathered is the Python that an earlier step left there, which is judged by itself.
	gathered *astgate.Source
}

// drafts holds what has been done to each file so far, by its resolved path.
type drafts map[string]*draft

// follow takes further changes in order, and gives the draft of every path that they touch.
// buildsOn says that one of those had been changed before.
func (all drafts) follow(c *call) (touched []*draft, buildsOn bool) {
	isTouched := map[*draft]bool{}
	draftAt := func(path string) *draft {
		at := locate(c.dir, path)
		d, isKnown := all[at.resolved]
		if !isKnown {
			d = &draft{target: at, origin: &at}
			all[at.resolved] = d
		} else if at.name != d.name {
			d.readings, d.ambiguous = append(d.readings, at.readings...), d.ambiguous || at.ambiguous
		}
		if !isTouched[d] {
			isTouched[d], touched = true, append(touched, d)
			buildsOn = buildsOn || isKnown
		}
		return d
	}
	for _, step := range c.changes {
		d := draftAt(step.from)
		d.steps, d.deleted = append(d.steps, step), step.to == ""
		if d.deleted || step.to == step.from {
			continue
		}
		if moved := draftAt(step.to); moved != d {
			moved.origin, moved.steps, moved.deleted = d.origin, d.steps, false
			d.origin, d.steps, d.deleted = nil, nil, true
		}
	}
	return touched, buildsOn
}

// isSaidToBePython is true of a file that a command goes on to run as Python.
func (d *draft) isSaidToBePython() bool {
	return slices.ContainsFunc(d.steps, func(step change) bool { return step.python })
}

// texts are what a draft's origin holds, and what the draft will.
type texts struct {
	before, after string
	existed       bool
}

// texts gives before even with an error.
func (d *draft) texts(limit int) (t texts, err error) {
	if d.ambiguous || d.origin != nil && d.origin.ambiguous {
		return t, errors.New("the path could mean more than one file; give it in full")
	}
	readErr := fs.ErrNotExist
	if d.origin != nil {
		t.before, readErr = batch.ReadFile(d.origin.path, limit)
	}
	t.existed = !errors.Is(readErr, fs.ErrNotExist)
	if d.deleted {
		return t, nil
	}
	if first := d.steps[0]; readErr != nil && !first.whole && (t.existed || !first.appends) {
		return t, fmt.Errorf("the file cannot be read, so the edit cannot be tried: %w", readErr)
	}
	file := edit.File{Text: withLineFeeds(t.before)}
	for _, step := range d.steps {
		if err := step.apply(&file); err != nil {
			return t, err
		}
	}
	t.after = file.Text
	return t, nil
}
