package library

import (
	"sync"

	"github.com/astgate/astgate/internal/catalog/known"
	"github.com/astgate/astgate/internal/policy/limit"
	"github.com/astgate/astgate/internal/python/sema"
	"github.com/astgate/astgate/internal/python/stdlib"
)

// This file reads the other files of the answer that a program is part of.

// Source is a whole file of an answer under one import name. It is read once, however many of the answer's programs import it.
type Source struct {
	Text   string
	module *module
}

// IsSibling reports whether a dotted path starts at one of the modules that come with the program.
func (p *Program) IsSibling(path string) bool {
	if len(p.around.Siblings) == 0 {
		return false
	}
	top := sema.TopLevel(path)
	if !p.around.Siblings.HasAtOrBelow(top) {
		return false
	}
	// A file never stands in for a standard or well-known module: "discord.py" above a block names the library.
	_, isKnown := known.Provider(top)
	return !isKnown && !stdlib.IsModule(top)
}

// Import is [Library.Import], with the program's siblings first.
func (p *Program) Import(name string) (found Thing, missing string) {
	if !p.IsSibling(name) {
		return p.library.Import(name)
	}
	source, isWhole := p.around.Sources[name]
	if !isWhole || p.around.Siblings.HasBelow(name) {
		return Unknown, ""
	}
	if source.module == nil {
		m, budget := newModule(nil, name, nil, func() []string { return nil }), p.code.Budget
		m.summary = sync.OnceValue(func() *summary { return source.summarize(budget) })
		m.survey = func() *survey { return &survey{isPartial: true} }
		source.module = m
	}
	found = source.module.thing()
	found.local = true
	return found, ""
}

func (source *Source) summarize(budget *limit.Budget) *summary {
	const bytesPerNode = 100 // of the summary, which lasts as long as the answer
	s := &summary{}
	if !analyzeText(source.Text, budget, func(code *sema.Module) {
		if budget.Spend(limit.Memory, bytesPerNode*code.File.Len()) {
			(&reader{Module: code, summary: s, home: source.module, isSibling: true}).read()
		}
	}) {
		s.open = true
	}
	return s
}
