package flow

import (
	"slices"
	"strings"

	"github.com/astgate/astgate/internal/python/invocation"
	"github.com/astgate/astgate/internal/python/sema"
)

// Known text is a set of strings, in which these stand for what is not known.
const (
	// Gap is any text.
	Gap = "\x00"
	// Number is some number or truth value.
	Number = "\x01"
	// lost ends a text whose remainder is no longer followed.
	lost = "\x02"
)

const (
	// Past fewTexts a set drops each text that another covers, and past mostTexts it keeps only their common start.
	fewTexts, mostTexts = 16, 128
	longestText         = 16 << 10
	longestStart        = 256
	// The budget is in bytes built or compared. Once it is spent, text that is built is not known.
	baseTextBudget    = 16 << 20
	textBudgetPerByte = 64
	bytesPerStep      = 2
)

type textSet struct{ all []string }

// texts is the domain of known text.
type texts struct {
	*Program
	solver          *Solver[*textSet]
	unknown, number *textSet
	budget          int
}

// Texts returns the strings that the values may make when put end to end.
//
// Where optional clauses make too many, a string stands for those that lack some of its clauses
// or repeat them, provided that the clauses are whole: see [isClause].
func (p *Program) Texts(values ...*Value) []string {
	if p.texts == nil {
		t := &texts{
			Program: p, unknown: p.textOf(Gap), number: p.textOf(Number),
			budget: baseTextBudget + textBudgetPerByte*len(p.module.File.Source),
		}
		t.solver = NewSolver(p, Domain[*textSet]{Join: t.union, Widen: t.widen, Decide: t.decide, Combine: t.combine, Outside: t.unknown})
		p.texts = t
	}
	sets := make([]*textSet, len(values))
	for i, v := range values {
		sets[i] = p.texts.solver.Fact(v)
	}
	set := p.texts.concatenate(sets...)
	if set == nil {
		return []string{Gap}
	}
	all := make([]string, len(set.all))
	for i, text := range set.all {
		// Whoever asks will read the text, so a long one that is used in many places is paid for in each.
		if !p.spend(len(text) / bytesPerStep) {
			return []string{Gap}
		}
		all[i] = strings.ReplaceAll(text, lost, Gap)
	}
	return all
}

func (p *Program) textOf(text string) *textSet {
	set := p.textSets.New()
	set.all = p.strings.Copy(text)
	return set
}

func (t *texts) decide(v *Value) (*textSet, bool) {
	switch v.Op {
	case Constant:
		switch {
		case v.IsText() && strings.ContainsAny(v.Text, Gap+Number+lost):
			return t.unknown, true
		case v.IsText():
			return t.textOf(v.Text), true
		case sema.IsNone(v.Node):
			return nil, true
		}
		return t.number, true
	case Scalar:
		return t.number, true
	case Unknown, Operated, Mapping, Part:
		return t.unknown, true
	case Called:
		return t.unknown, t.rewriting(v) == nil
	}
	return nil, false
}

func (t *texts) combine(v *Value, in []*textSet) *textSet {
	switch v.Op {
	case Tested:
		if v.Learned == OneOf && in[1] != nil && !slices.ContainsFunc(in[1].all, hasGap) {
			return in[1]
		}
		return in[0]
	case Concatenated:
		return t.concatenate(in...)
	case Repeated:
		return t.union(in[0], t.concatenate(in[0], in[0]))
	case Joined:
		return t.join(in[0], in[1])
	case Formatted:
		return t.each(in[0], func(template string) string {
			return template[:strings.IndexAny(template+"{", "{%$")] + Gap
		})
	case Called:
		return t.rewriting(v)(in)
	}
	var all *textSet
	for _, input := range in {
		all = t.union(all, input)
	}
	return all
}

func hasGap(text string) bool { return strings.ContainsAny(text, Gap+lost) }

// rewriting returns how a library call makes its text from that of its inputs, or nil if that is not known.
func (t *texts) rewriting(v *Value) func(in []*textSet) *textSet {
	call := v.Call()
	callees := t.module.Resolve(call.Func)
	_, method := methodCall(call)
	mapped := func(f func(string) string) func([]*textSet) *textSet {
		return func(in []*textSet) *textSet { return t.each(in[0], f) }
	}
	switch count := len(call.Args); {
	case len(v.In) > 1 && invocation.HasTrait(callees, "same-text") && (count > 0 || call.Keywords[0].Arg == "url" || len(call.Keywords) == 1):
		return func(in []*textSet) *textSet { return in[1] }
	case count == 2 && invocation.HasTrait(callees, "url-join"):
		return t.resolveURL
	case method == "bindparams", method == "encode", method == "decode":
		return func(in []*textSet) *textSet { return in[0] }
	case method == "lower":
		return mapped(strings.ToLower)
	case method == "upper":
		return mapped(strings.ToUpper)
	case method == "strip" || method == "rstrip" || method == "lstrip":
		cutset := " \t\r\n"
		if count > 0 && !v.In[1].IsText() {
			return nil
		} else if count > 0 {
			cutset = v.In[1].Text
		}
		return mapped(func(text string) string { return strip(method, text, cutset) })
	case method == "replace" && count == 2 && v.In[1].IsText() && v.In[1].Text != "":
		return func(in []*textSet) *textSet { return t.replace(in[0], v.In[1].Text, in[2]) }
	}
	return nil
}

func strip(method, text, cutset string) string {
	if method != "lstrip" {
		text = strings.TrimRight(text, cutset)
	}
	if method != "rstrip" {
		text = strings.TrimLeft(text, cutset)
	}
	return text
}

// resolveURL keeps the base's host only if the reference cannot bring its own.
func (t *texts) resolveURL(in []*textSet) *textSet {
	if in[2] == nil {
		return nil
	}
	for _, reference := range in[2].all {
		start, _, _ := strings.Cut(strings.TrimPrefix(reference, "/"), "/")
		if start == "" || hasGap(start) || strings.ContainsAny(start, ":\\ \t\r\n") {
			return t.unknown
		}
	}
	return t.concatenate(in[1], t.textOf("/"+Gap))
}

func (t *texts) replace(set *textSet, old string, replacements *textSet) *textSet {
	if replacements == nil {
		return nil
	}
	var all *textSet
	for _, replacement := range replacements.all {
		all = t.union(all, t.each(set, func(text string) string {
			if strings.Count(text, old)*len(replacement) > longestText {
				return Gap
			}
			return strings.ReplaceAll(text, old, replacement)
		}))
	}
	return all
}

// join takes the elements each alone, and all together with the first repeated.
func (t *texts) join(separator, elements *textSet) *textSet {
	if elements == nil {
		return t.textOf("")
	}
	var pieces []*textSet
	for _, element := range elements.all {
		pieces = append(pieces, t.textOf(element), separator)
	}
	return t.union(elements, t.concatenate(append(pieces, pieces[0])...))
}
