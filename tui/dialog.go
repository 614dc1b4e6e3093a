package tui

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
)

// dialog has the keys until it closes. It is docked under the screen, which shrinks to make room.
type dialog interface {
	scope() scope
	draw(width, maxHeight int) []line
}

// field asks for a line of text.
type field struct {
	buffer
	title, help string
	// changed, if set, sees each new text, and cancelled that there will be no answer.
	changed   func(text string)
	cancelled func()
	// submit takes the answer. If it refuses, the field stays open and says why.
	submit func(text string) error
	// fresh says that the text is a suggestion, which typing replaces.
	fresh   bool
	refusal error
	window  window
	// caret is the column where the cursor was last drawn.
	caret int
}

func (m *model) ask(f *field, suggestion string) tea.Cmd {
	f.buffer, f.fresh = buffer{suggestion, len(suggestion)}, suggestion != ""
	m.dialog = f
	return nil
}

func (*field) scope() scope { return scopeField }

func (f *field) edit(typed bool, change func(*buffer)) {
	if f.fresh && typed {
		f.buffer = buffer{}
	}
	f.fresh, f.refusal = false, nil
	if change(&f.buffer); f.changed != nil {
		f.changed(f.text)
	}
}

func (m *model) submitField() tea.Cmd {
	f := m.dialog.(*field)
	m.dialog = nil
	if f.refusal = f.submit(f.text); f.refusal != nil {
		m.dialog = f
	}
	return nil
}

func (m *model) closeDialog() tea.Cmd {
	if f, ok := m.dialog.(*field); ok && f.cancelled != nil {
		f.cancelled()
	}
	m.dialog = nil
	return nil
}

func (f *field) draw(width, maxHeight int) []line {
	before := f.text[:f.at]
	column := utf8.RuneCountInString(before)
	f.window.keepInView(before, column, max(width-6, 1))
	before = lastRunes(before, column-f.window.left)
	f.caret = 4 + shownWidth(before)
	s := style{}
	if f.fresh {
		s = style{ink: inkAccent, fill: fillSpan}
	}
	rows := []line{say(inkAccent.strong(), " › ").addCode(s, before+f.text[f.at:], 0)}
	if f.refusal != nil {
		rows = append(rows, hang(say(inkError.strong(), " ✗ "), inkError.plain(), sentence(f.refusal), width-3)...)
	} else if f.help != "" {
		rows = append(rows, hang(line(nil).space(3), inkMuted.plain(), f.help, width-3)...)
	}
	return box{title: f.title, focused: true}.draw(rows, width, min(len(rows)+2, maxHeight))
}

// menu offers choices, each on a key. With none, it is a message.
type menu struct {
	title, text string
	choices     []choice
	// enter is the key of the choice that Enter takes too, if one is safe to take by habit.
	enter string
}

type choice struct {
	key, label string
	act        func() tea.Cmd
}

func (*menu) scope() scope { return scopeMenu }

func (d *menu) draw(width, maxHeight int) []line {
	var rows []line
	if d.text != "" {
		rows = hang(line(nil).space(1), style{}, d.text, width-3)
	}
	for _, c := range d.choices {
		rows = append(rows, hang(say(inkAccent.strong(), fmt.Sprintf("  %s  ", c.key)), style{}, c.label, width-3)...)
	}
	return box{title: d.title, focused: true}.draw(rows, width, min(len(rows)+2, maxHeight))
}

func (m *model) choose(d *menu, key string) tea.Cmd {
	i := slices.IndexFunc(d.choices, func(c choice) bool { return c.key == key || key == "enter" && c.key == d.enter })
	if i < 0 {
		return nil
	}
	m.dialog = nil
	return d.choices[i].act()
}

// pager shows text that may be longer than the screen.
type pager struct {
	title   string
	content func(width int) []line
	// rows is the content at width.
	rows       []line
	width, top int
}

func (*pager) scope() scope { return scopePager }

func (p *pager) move(by int) { p.top = clamp(p.top+by, 0, len(p.rows)) }

func (p *pager) draw(width, maxHeight int) []line {
	if p.width != width {
		p.rows, p.width = p.content(width-2), width
	}
	room := max(maxHeight-2, 0)
	p.top = clamp(p.top, 0, len(p.rows)-room)
	frame := box{title: p.title, focused: true}
	if len(p.rows) > room {
		frame.note = say(inkMuted.plain(), fmt.Sprintf("%d–%d of %d", p.top+1, p.top+room, len(p.rows)))
	}
	height := len(p.rows) + 2
	if maxHeight-height < twoRowsHeight {
		height = maxHeight
	}
	return frame.draw(p.rows[p.top:], width, height)
}

// sentence is an error as the UI words it.
func sentence(err error) string {
	text := err.Error()
	if first, _, _ := strings.Cut(text, " "); first != "" && !strings.ContainsAny(first, `./\`) && first[0] < utf8.RuneSelf {
		text = strings.ToUpper(text[:1]) + text[1:]
	}
	return text
}
