package hook

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/astgate/astgate"
	"github.com/astgate/astgate/internal/input/batch"
	"github.com/astgate/astgate/internal/input/edit"
	"github.com/astgate/astgate/internal/policy/limit"
)

// gathering finds all that one call would write or run.
type gathering struct {
	*Judge
	rulings, fallbacks []*ruling
	drafts             drafts
	// texts and bytes count the files that were tried. A short call could otherwise ask for a large one again and again.
	texts, bytes int
}

// sizesPerCall is how many times the size limit a call's files may hold, before and after together.
const sizesPerCall = 4

func (j *Judge) gather(c *call) ([]*ruling, error) {
	g := gathering{Judge: j, drafts: drafts{}}
	if err := g.changes(c); err != nil {
		return nil, err
	}
	err := g.command(c)
	return append(g.rulings, g.fallbacks...), err
}

func (g *gathering) refuse(name string, err error) { g.rulings = append(g.rulings, refused(name, err)) }

// changes takes the files as one step of a call leaves them.
func (g *gathering) changes(step *call) error {
	touched, buildsOn := g.drafts.follow(step)
	rulings, err := g.files(touched)
	if g.rulings = append(g.rulings, rulings...); err != nil || !buildsOn {
		return err
	}
	// The shell may skip the earlier steps, and this one then meets the files as they are now.
	touched, _ = drafts{}.follow(step)
	rulings, err = g.files(touched)
	for _, r := range rulings {
		if r.isFallback = true; r.snippet.Err == nil {
			g.fallbacks = append(g.fallbacks, r)
		}
	}
	return err
}

func (g *gathering) files(touched []*draft) (rulings []*ruling, err error) {
	for _, d := range touched {
		if r := g.file(d); r != nil {
			rulings = append(rulings, r)
		}
		if err := g.pastLimit(); err != nil {
			return nil, err
		}
	}
	return rulings, nil
}

func (g *gathering) pastLimit() error {
	switch {
	case g.texts > limit.MostFiles:
		return fmt.Errorf("it is past the limit of %d changed Python files; split it", limit.MostFiles)
	case g.bytes/sizesPerCall > g.MaxSize:
		return fmt.Errorf("the files that it changes are past the limit of %d bytes in all; split it, or raise the limit with --max-size",
			int64(sizesPerCall)*int64(g.MaxSize))
	}
	return nil
}

// file gives nil for a file that is none of astgate's business.
func (g *gathering) file(d *draft) *ruling {
	if err := g.guard(d); err != nil {
		return refused(d.name, err)
	}
	source, mayBePython := sourceAt(&d.target)
	if !mayBePython && d.isSaidToBePython() {
		source.Path, mayBePython = d.path, true
	}
	if d.deleted || !mayBePython {
		return nil
	}
	texts, err := d.texts(g.MaxSize)
	g.texts, g.bytes = g.texts+1, g.bytes+len(texts.before)+len(texts.after)
	if source.Text = texts.after; err != nil {
		source.Text = texts.before
	}
	switch {
	case !isPython(source) && !d.isSaidToBePython():
		return nil
	case err != nil:
		return refused(d.name, err)
	case source.Input == astgate.InputNotebook && holdsNoPython(source.Text):
		return nil
	}
	r := &ruling{snippet: batch.Snippet{Source: source}, earlier: earlierSource(d, texts)}
	if r.existed = r.earlier.Path != ""; d.gathered != nil {
		r.earlier = *d.gathered
	}
	d.gathered = &source
	return r
}

// sourceAt says how a file is read, by its name. One with no extension may yet be a script.
func sourceAt(t *target) (source astgate.Source, mayBePython bool) {
	source = astgate.Source{ID: t.name, Raw: true}
	if source.Path = t.find(edit.IsPython); source.Path != "" {
		return source, true
	}
	if source.Path = t.find(func(path string) bool { return strings.EqualFold(filepath.Ext(path), ".ipynb") }); source.Path != "" {
		source.Input = astgate.InputNotebook
		return source, true
	}
	source.Path, source.Input = t.find(func(path string) bool { return filepath.Ext(path) == "" }), astgate.InputPython
	return source, source.Path != ""
}

func isPython(source astgate.Source) bool {
	return filepath.Ext(source.Path) != "" || batch.IsPythonScript(source.Text)
}

// earlierSource gives the Python that a draft starts from. Text that was not Python had no findings.
func earlierSource(d *draft, texts texts) astgate.Source {
	if !texts.existed {
		return astgate.Source{}
	}
	source, mayBePython := sourceAt(d.origin)
	if source.Text = texts.before; !mayBePython || !isPython(source) {
		return astgate.Source{}
	}
	return source
}
