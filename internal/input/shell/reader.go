package shell

import (
	"cmp"
	"fmt"
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

const (
	largestText = 1 << 20
	// deepest bounds the nesting of statements, substitutions, launchers and shells together.
	deepest = 500
	// Variables, loops and shells in shells can multiply text. All the work on it may come to this many times its size.
	workPerByte = 8
	leastWork   = 1 << 18
)

// reader follows one text as a shell would, as far as that can be known, and gathers its [Script].
type reader struct {
	found  Script
	parser *syntax.Parser
	size   int
	depth  int
	// stopped says why reading was given up.
	stopped string

	// source is the text being walked: the whole, or a command within it.
	source    Text
	variables map[string]word
	// folder is where cd has led, from where the text starts.
	folder string
	files  map[string]*file
	// namesakes holds the file that was last written under each base name, and patches counts those applied.
	namesakes map[string]*file
	patches   int
	written   []*file
	unrolling bool
	// isPowerShell says that a variable is one word, whatever it holds.
	isPowerShell bool

	effects, plainInstalls int
}

func newReader(size int) *reader {
	r := &reader{size: size, parser: syntax.NewParser(), variables: map[string]word{}, files: map[string]*file{}, namesakes: map[string]*file{}}
	if size > largestText {
		r.stopped = fmt.Sprintf("it is longer than %d bytes", largestText)
	}
	return r
}

// spend accounts for work on so many bytes, and reports whether reading goes on.
func (r *reader) spend(bytes int) bool {
	if r.found.Work += bytes; r.found.Work > leastWork+workPerByte*r.size && r.stopped == "" {
		r.stopped = "it expands to too much text"
	}
	return r.stopped == ""
}

// enter goes one level down and reports whether reading goes on. Each call is paired with leave.
func (r *reader) enter() bool {
	if r.depth++; r.depth > deepest && r.stopped == "" {
		r.stopped = fmt.Sprintf("it is nested more than %d levels deep", deepest)
	}
	return r.spend(1)
}

func (r *reader) leave() { r.depth-- }

func (r *reader) effect(at Span, kind, command, target string) {
	r.effects++
	r.found.Effects = append(r.found.Effects, Effect{at, kind, command, shown(target)})
}

func (r *reader) finish() *Script {
	r.readWrittenFiles()
	s := r.found
	if r.stopped != "" {
		s.Unread = append(s.Unread, Unread{Span{0, r.size}, r.stopped, true, true, true})
	}
	s.Installs, s.Effects, s.Unread = ordered(s.Installs), ordered(s.Effects), ordered(s.Unread)
	s.Risks, s.Destructive = ordered(s.Risks), ordered(s.Destructive)
	slices.SortStableFunc(s.Code, func(a, b Code) int { return cmp.Compare(a.Offset(0), b.Offset(0)) })
	s.Code = slices.CompactFunc(s.Code, func(a, b Code) bool {
		return a.Offset(0) == b.Offset(0) && a.Value == b.Value && a.Kind == b.Kind && a.Path == b.Path
	})
	return &s
}

// ordered sorts items by place, and drops the repeats that the turns of a loop leave.
func ordered[T comparable, P placed[T]](items []T) []T {
	if len(items) < 2 {
		return items
	}
	seen := make(map[T]bool, len(items))
	items = slices.DeleteFunc(items, func(item T) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated
	})
	slices.SortStableFunc(items, func(a, b T) int { return cmp.Compare(P(&a).place().Start, P(&b).place().Start) })
	return items
}
