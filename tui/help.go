package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"
)

func (b *binding) offered() bool { return b.hint != "" && (b.apt == nil || b.apt()) }

func (b *binding) helpRow(keyWidth int) line {
	return say(inkAccent.strong(), b.Help().Key).fit(keyWidth).space(1).add(style{}, b.Help().Desc)
}

// hints shows the keys that suit the moment. As room runs out, the ways to leave stay longest.
func (m *model) hints() line {
	if m.screen == screenWelcome && m.dialog == nil {
		return nil
	}
	var first, last []line
	for _, b := range m.active() {
		if !b.offered() {
			continue
		}
		hint := say(inkAccent.strong(), " "+b.Keys()[0]).add(inkMuted.plain(), " "+b.hint+" ")
		if b.group == "Leave" {
			last = append(last, hint)
		} else {
			first = append(first, hint)
		}
	}
	right := slices.Concat(last...)
	var left line
	for _, hint := range first {
		if left.width()+hint.width()+right.width() >= m.width {
			break
		}
		left = append(left, hint...)
	}
	if len(left) == 0 || m.dialog != nil {
		return append(left, right...)
	}
	return spread(left, right, m.width)
}

func (m *model) showHelp() tea.Cmd {
	m.dialog = &pager{title: "Keys", content: m.help}
	return nil
}

// help sets the groups of keys in as many columns as fit.
func (m *model) help(width int) []line {
	const columnWidth = 39
	var groups [][]line
	name, total := "", 0
	for i := range m.bindings {
		b := &m.bindings[i]
		if b.Help().Desc == "" || b.scope == scopeWelcome {
			continue
		}
		if b.group != name {
			name, total = b.group, total+2
			groups = append(groups, []line{say(inkPlain.strong(), " "+name)})
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], append(line(nil).space(1), b.helpRow(7)...))
		total++
	}
	columns := clamp(width/columnWidth, 1, len(groups))
	var rows, column []line
	for i, done := 0, 0; i < len(groups); i++ {
		column = append(append(column, groups[i]...), nil)
		if i+1 < len(groups) && (done == columns-1 || len(column)+len(groups[i+1])/2 < total/columns+1) {
			continue
		}
		rows = append(rows, make([]line, max(len(column)-1-len(rows), 0))...)
		for j := range rows {
			rows[j] = append(rows[j].fit(done*(width/columns)), at(column, j)...)
		}
		column, done = nil, done+1
	}
	return rows
}
