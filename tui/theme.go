package tui

import (
	"image/color"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

// ink is what a piece of text means; the theme gives it a colour.
type ink uint8

const (
	inkPlain ink = iota
	inkMuted
	inkBorder
	inkAccent
	inkError
	inkWarning
	inkValid
	inkKeyword
	inkString
	inkNumber
	inkFunction
	inks
)

// fill is what lies behind a piece of text.
type fill uint8

const (
	fillNone   fill = iota
	fillCursor      // the selection, in the pane that has the focus
	fillEcho        // the selection, in the other panes
	fillSpan        // the selected code
	fillBadge       // the ink itself
)

type style struct {
	ink             ink
	fill            fill
	bold, underline bool
}

func (i ink) plain() style  { return style{ink: i} }
func (i ink) strong() style { return style{ink: i, bold: true} }

type theme struct {
	inks [inks]color.Color
	// tints are the backgrounds of a selected row, and of selected code by its ink.
	cursor, echo color.Color
	tints        [inks]color.Color
	sequences    map[style]string
}

// basicTheme needs no knowledge of the background: it uses the terminal's own palette, and reverse
// video in place of tints. With NO_COLOR, the renderer drops the colours and keeps the rest.
func basicTheme() *theme {
	return &theme{sequences: map[style]string{}, inks: [inks]color.Color{
		inkAccent: lipgloss.Cyan, inkError: lipgloss.BrightRed, inkWarning: lipgloss.Yellow, inkValid: lipgloss.Green,
		inkKeyword: lipgloss.Magenta, inkString: lipgloss.Green, inkNumber: lipgloss.Yellow, inkFunction: lipgloss.Cyan,
	}}
}

// tintedTheme suits a known background. Its greys are of the 256 standard colours, and its tints
// have a second choice among those, since the nearest to a soft colour is often a garish one.
func tintedTheme(dark, trueColour bool) *theme {
	pick := func(onLight, onDark string) color.Color {
		return lipgloss.LightDark(dark)(lipgloss.Color(onLight), lipgloss.Color(onDark))
	}
	tint := func(exact, standard color.Color) color.Color {
		if trueColour {
			return exact
		}
		return standard
	}
	return &theme{
		sequences: map[style]string{},
		inks: [inks]color.Color{
			inkMuted: pick("242", "246"), inkBorder: pick("249", "240"), inkAccent: pick("#1a5fd0", "#7aa9f7"),
			inkError: pick("#c4202b", "#ff8088"), inkWarning: pick("#8f5c00", "#f0c062"), inkValid: pick("#17753a", "#7fd491"),
			inkKeyword: pick("#8036c4", "#c9a0f5"), inkString: pick("#2b7040", "#a3cf8c"), inkNumber: pick("#a84e00", "#f0a878"),
			inkFunction: pick("#0a6b88", "#72c8e0"),
		},
		cursor: tint(pick("#d9e6fb", "#2c3a58"), pick("253", "238")),
		echo:   tint(pick("#eceef2", "#2a2e38"), pick("255", "236")),
		tints: [inks]color.Color{
			inkError:   tint(pick("#ffd5d5", "#5f2228"), pick("224", "52")),
			inkWarning: tint(pick("#ffeab0", "#52421a"), pick("229", "58")),
			inkValid:   tint(pick("#d0f0d8", "#21452c"), pick("194", "22")),
			inkAccent:  tint(pick("#c6dafc", "#33497a"), pick("153", "18")),
		},
	}
}

// sequence is the control sequence that turns a style on, or "" for plain text.
func (t *theme) sequence(s style) string {
	sequence, known := t.sequences[s]
	if !known {
		if attributes := t.attributes(s); len(attributes) > 0 {
			sequence = attributes.String()
		}
		t.sequences[s] = sequence
	}
	return sequence
}

func (t *theme) attributes(s style) ansi.Style {
	var out ansi.Style
	tinted := t.cursor != nil
	switch {
	case !tinted && s.fill == fillCursor:
		// One even bar: reversed colours would make it a patchwork.
	case t.inks[s.ink] != nil:
		out = out.ForegroundColor(t.inks[s.ink])
	case s.ink != inkPlain:
		out = out.Faint()
	}
	switch {
	case s.fill == fillNone, s.fill == fillEcho && !tinted:
	case s.fill == fillBadge, !tinted:
		out = out.Reverse(true)
	case s.fill == fillCursor:
		out = out.BackgroundColor(t.cursor)
	case s.fill == fillEcho:
		out = out.BackgroundColor(t.echo)
	default:
		out = out.BackgroundColor(t.tints[s.ink])
	}
	if s.bold {
		out = out.Bold()
	}
	if s.underline {
		out = out.Underline(true)
	}
	return out
}

// grade is how much a finding weighs, from nothing to the most.
type grade uint8

const (
	gradeNone grade = iota
	gradeWaived
	gradeWarning
	gradeError
	gradeUnreadable
)

func (g grade) mark() string { return [...]string{" ", "✓", "!", "✗", "?"}[g] }
func (g grade) word() string { return [...]string{"", "waived", "warning", "error", "unreadable"}[g] }
func (g grade) ink() ink     { return [...]ink{inkAccent, inkValid, inkWarning, inkError, inkWarning}[g] }
func (g grade) open() bool   { return g >= gradeWarning }
