//go:build unix

package main

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"image/color"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/vt"
)

// Sizes in pixels.
const (
	cellWidth  = 9
	cellHeight = 20
	baseline   = 15
	padding    = 14
)

type palette struct{ text, background color.Color }

// look is how a cell is painted.
type look struct {
	ink, paper             string
	bold, faint, underline bool
}

func hex(c color.Color) string {
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}

func (p palette) lookOf(cell *uv.Cell) look {
	s := cell.Style
	l := look{
		ink: hex(cmp.Or(s.Fg, p.text)), paper: hex(cmp.Or(s.Bg, p.background)),
		bold: s.Attrs&uv.AttrBold != 0, faint: s.Attrs&uv.AttrFaint != 0, underline: s.Underline != uv.UnderlineNone,
	}
	if s.Attrs&uv.AttrReverse != 0 {
		l.ink, l.paper = l.paper, l.ink
	}
	return l
}

func (p palette) draw(screen *vt.Emulator) []byte {
	var papers, inks bytes.Buffer
	for y := range screen.Height() {
		for x := 0; x < screen.Width(); {
			l, start := p.lookOf(screen.CellAt(x, y)), x
			var cells []*uv.Cell
			for ; x < screen.Width() && p.lookOf(screen.CellAt(x, y)) == l; x += max(screen.CellAt(x, y).Width, 1) {
				cells = append(cells, screen.CellAt(x, y))
			}
			if l.paper != hex(p.background) {
				fmt.Fprintf(&papers, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`+"\n",
					start*cellWidth, y*cellHeight, (x-start)*cellWidth, cellHeight, l.paper)
			}
			l.write(&inks, cells, start*cellWidth, y*cellHeight)
		}
	}
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d">
<rect width="100%%" height="100%%" rx="10" fill="%[3]s"/>
<g transform="translate(%[4]d %[4]d)" font-family="'DejaVu Sans Mono',Menlo,Consolas,monospace" font-size="15">
<g shape-rendering="crispEdges">
%[5]s</g>
%[6]s</g>
</svg>
`, screen.Width()*cellWidth+2*padding, screen.Height()*cellHeight+2*padding, hex(p.background), padding, &papers, &inks)
}

// write puts each character at its own cell and draws frames as lines, so that the picture does
// not depend on the reader's font.
func (l look) write(out *bytes.Buffer, cells []*uv.Cell, x, y int) {
	var text, places strings.Builder
	var strokes [4]string
	for _, cell := range cells {
		if path, weight := stroke(cell.Content); weight > 0 {
			strokes[weight] += fmt.Sprintf("M%d %d%s", x, y, path)
		} else if cell.Content != " " && cell.Content != "" {
			text.WriteString(html.EscapeString(cell.Content))
			fmt.Fprint(&places, " ", x)
		}
		if l.underline {
			strokes[1] += fmt.Sprintf("M%d %d.5h%d", x, y+baseline+2, cell.Width*cellWidth)
		}
		x += cell.Width * cellWidth
	}
	var extra string
	if l.faint {
		extra = ` opacity=".6"`
	}
	for weight, path := range strokes {
		if path != "" {
			fmt.Fprintf(out, `<path d="%s" fill="none" stroke="%s" stroke-width="%d"%s/>`+"\n", path, l.ink, weight, extra)
		}
	}
	if l.bold {
		extra += ` font-weight="bold"`
	}
	if text.Len() > 0 {
		fmt.Fprintf(out, `<text x="%s" y="%d" fill="%s"%s>%s</text>`+"\n", places.String()[1:], y+baseline, l.ink, extra, &text)
	}
}

// stroke gives a frame character as a path from its cell's corner.
func stroke(character string) (path string, weight int) {
	for _, s := range []struct {
		character, path string
		weight          int
	}{
		{"─", "m0 10.5h9", 1}, {"│", "m4.5 0v20", 1}, {"├", "m4.5 0v20m0-9.5h4.5", 1}, {"└", "m4.5 0v10.5h4.5", 1},
		{"╭", "m4.5 20v-5q0-4.5 4.5-4.5", 1}, {"╮", "m4.5 20v-5q0-4.5-4.5-4.5", 1},
		{"╰", "m4.5 0v6q0 4.5 4.5 4.5", 1}, {"╯", "m4.5 0v6q0 4.5-4.5 4.5", 1},
		{"━", "m0 10h9", 2}, {"┃", "m4 0v20", 2},
		{"┏", "m4 20v-10h5", 2}, {"┓", "m4 20v-10h-4", 2}, {"┗", "m4 0v10h5", 2}, {"┛", "m4 0v10h-4", 2},
		{"▌", "m1.5 0v20", 3},
	} {
		if s.character == character {
			return s.path, s.weight
		}
	}
	return "", 0
}
