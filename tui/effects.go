package tui

import (
	"fmt"
	"math"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/astgate/astgate"
	"github.com/astgate/astgate/internal/base/dotted"
	"github.com/astgate/astgate/internal/python/sema"
	"github.com/astgate/astgate/internal/report"
	"github.com/astgate/astgate/validator"
)

// kindUnknown stands for whatever an uncatalogued module does.
const kindUnknown = "unknown"

// effect is a row of the effects pane.
type effect struct {
	astgate.Effect
	// node is the row of the whole tree that it stands on. One in a shell block has none.
	node int
	span span
}

// listEffects groups the effects by kind, the most harmful first, and finds the place of each in the source and the tree.
func (d *document) listEffects() []effect {
	if len(d.kinds) == 0 {
		return nil
	}
	type position struct{ cell, line, column int }
	starting := map[position][]int{}
	for _, e := range d.Effects {
		starting[position{e.Cell, e.Line, e.Column}] = nil
	}
	imports := map[string]int{}
	for id := len(d.whole) - 1; id > 0; id-- {
		node := d.whole[id].node
		if node.Type == validator.Import {
			imports[sema.TopLevel(node.Name)] = id
		}
		at := position{int(node.Loc.Cell), int(node.Loc.Line), int(node.Loc.Column)}
		if ids, wanted := starting[at]; wanted {
			starting[at] = append(ids, id)
		}
	}
	effects := make([]effect, 0, len(d.Effects)+len(d.Uncatalogued))
	for _, e := range d.Effects {
		effects = append(effects, d.placeEffect(e, d.likeliestNode(starting[position{e.Cell, e.Line, e.Column}], e.Call)))
	}
	for _, module := range d.Uncatalogued {
		e, id := astgate.Effect{Kind: kindUnknown, Target: "whatever is done by " + module}, none
		if found, ok := imports[module]; ok {
			loc := d.whole[found].node.Loc
			id, e.Cell, e.Line = found, int(loc.Cell), int(loc.Line)
		}
		effects = append(effects, d.placeEffect(e, id))
	}
	slices.SortStableFunc(effects, func(a, b effect) int { return slices.Index(d.kinds, a.Kind) - slices.Index(d.kinds, b.Kind) })
	return effects
}

// likeliestNode chooses among nodes that start at one place, as all the calls of a chain do.
func (d *document) likeliestNode(ids []int, call string) int {
	best, bestScore := none, 0
	for _, id := range ids {
		node, score := d.whole[id].node, 1
		if node.Type == validator.Call || node.Type == validator.Variable {
			if score++; dotted.Last(node.Name) == dotted.Last(call) {
				score++
			}
		}
		if score > bestScore {
			best, bestScore = id, score
		}
	}
	return best
}

func (d *document) placeEffect(e astgate.Effect, node int) effect {
	if node != none {
		return effect{e, node, d.nodeSpan(node)}
	}
	return effect{e, none, d.listing.span(e.Cell, e.Line, e.Column, e.Line, math.MaxInt32)}
}

// indexEffects gives each row of the listing and each node its most harmful effect.
func (d *document) indexEffects() {
	d.lineEffect, d.nodeEffect = map[int]int{}, map[int]int{}
	for i, e := range slices.Backward(d.effects) {
		d.lineEffect[e.span.row], d.nodeEffect[e.node] = i, i
	}
	delete(d.lineEffect, none)
	delete(d.nodeEffect, none)
}

// selectEffect selects its code too, and so any finding on that.
func (r *review) selectEffect(i int) {
	switch e := &r.doc.effects[i]; {
	case e.node != none:
		r.selectNode(e.node)
		r.revealNode()
	case e.span.row != none:
		r.selectRow(e.span.row)
		r.node = none
		r.markSpan(e.span)
	}
	r.effect, r.onEffect = i, true
}

// followWithEffect selects the effect of the selected node or, failing that, of the selected line.
func (r *review) followWithEffect() {
	i, found := r.doc.nodeEffect[r.node]
	if !found || r.doc.effects[i].span.row != r.row {
		i, found = r.doc.lineEffect[r.row]
	}
	if r.onEffect = found; found {
		r.effect = i
	}
}

// toggleEffects goes to the effects, or from them to the findings.
func (m *model) toggleEffects() tea.Cmd {
	switch r := m.review; {
	case len(r.doc.effects) == 0:
		return m.tell("Effects: %s.", report.NoEffects(&r.doc.Result))
	case r.focus != paneEffects:
		r.focusOn(paneEffects)
		r.selectEffect(r.effect)
	case len(r.doc.entries) > 0:
		r.focusOn(paneFindings)
		r.selectEntry(r.entry)
	}
	return nil
}

// kindInk marks the kinds that cannot be taken back, or that bring in other code.
func kindInk(kind string) ink {
	switch kind {
	case "code", "delete", "install", "process", kindUnknown:
		return inkWarning
	}
	return inkFunction
}

func (r *review) effectsPane(width, height int, aside line) []line {
	frame := box{title: "Effects", aside: aside, focused: r.focus == paneEffects, note: say(inkMuted.plain(), "what the code may do")}
	if r.doc.Error != nil {
		frame.note = say(inkWarning.plain(), "only of what was read")
	}
	effects, inner, room := r.doc.effects, width-2, height-2
	var opened []line
	if r.onEffect {
		opened = r.doc.effectRows(r.effect, inner, clamp(room/2, 1, 3), true)
		for i := range opened {
			opened[i] = opened[i].over(selection(frame.focused))
		}
	}
	shown := room - max(len(opened)-1, 0)
	if len(effects) > shown {
		frame.note = say(inkMuted.plain(), fmt.Sprintf("%d of %d", r.effect+1, len(effects)))
	}
	r.effectsTop = follow(r.effectsTop, r.effect, shown, len(effects))
	var rows []line
	for i := r.effectsTop; i < len(effects) && len(rows) < room; i++ {
		if i == r.effect && r.onEffect {
			rows = append(rows, opened...)
		} else {
			rows = append(rows, r.doc.effectRows(i, inner, 1, false)...)
		}
	}
	return frame.draw(rows, width, height)
}

// effectRows wraps an effect to at most limit rows. The call stands at the right edge if there is room, or for a missing target.
func (d *document) effectRows(i, width, limit int, selected bool) []line {
	e := &d.effects[i]
	lead := gutter(selected).add(kindInk(e.Kind).strong(), fmt.Sprintf("• %-11s ", e.Kind))
	lead = lead.add(inkMuted.plain(), fmt.Sprintf("%*s  ", digitsOf(d.listing.rows()), place(e.Cell, e.Line)))
	row, remark := slices.Concat(lead, say(style{bold: selected}, e.Target)), e.Call
	if e.Target == "" {
		row, remark = lead.add(inkMuted.plain(), "by "+e.Call), ""
	}
	if e.File != "" {
		remark = strings.TrimPrefix(remark+" in "+d.files.Of(e.File, e.Cell, e.Line).String(), " ")
	}
	rows := row.wrap(width, min(lead.width(), width/2), limit)
	right := say(inkMuted.plain(), remark).space(1)
	if row.width()+right.width() >= width {
		right = nil
	}
	for i := range rows {
		rows[i] = spread(rows[i], right, width)
	}
	return rows
}
