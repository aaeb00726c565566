package report

import (
	"bytes"
	"strings"

	"golang.org/x/text/encoding/charmap"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgpdf"
)

// flow places boxes from left to right, in lines of at most fullWidth. Its coordinates go down from the top.
type flow struct {
	next vg.Point
	size vg.Point
}

// place returns the top left corner of the next box.
func (f *flow) place(width, height vg.Length) vg.Point {
	if f.next.X > 0 && f.next.X+width > fullWidth {
		f.newLine()
	}
	corner := f.next
	f.next.X += width
	f.size = vg.Point{X: max(f.size.X, f.next.X), Y: max(f.size.Y, corner.Y+height)}
	return corner
}

func (f *flow) newLine() { f.next = vg.Point{Y: f.size.Y} }

// pdf returns the figure's drawings above its legend, on one page and with the font embedded.
func (f *figure) pdf() ([]byte, error) {
	const lineHeight, swatch, gap = 16, 9, 8
	style := f.panels[0].plot.X.Tick.Label
	style.Rotation, style.XAlign, style.YAlign = 0, draw.XLeft, draw.YBottom
	var layout flow
	var corners []vg.Point
	for _, p := range f.panels {
		corners = append(corners, layout.place(p.width, p.height))
	}
	layout.newLine()
	for _, e := range f.Legend {
		corners = append(corners, layout.place(swatch+3*gap+style.Width(e.Label), lineHeight))
	}
	page := vgpdf.New(layout.size.X, layout.size.Y)
	page.EmbedFonts(true)
	canvas := draw.New(latinPage{page})
	for i, p := range f.panels {
		bottom := vg.Point{X: corners[i].X, Y: layout.size.Y - corners[i].Y - p.height}
		p.draw(draw.Canvas{Canvas: canvas.Canvas, Rectangle: vg.Rectangle{Min: bottom, Max: bottom.Add(vg.Point{X: p.width, Y: p.height})}})
	}
	for i, e := range f.Legend {
		corner := corners[len(f.panels)+i]
		x, y := corner.X+gap, layout.size.Y-corner.Y-swatch-2
		canvas.FillPolygon(e.Color, []vg.Point{{X: x, Y: y}, {X: x + swatch, Y: y}, {X: x + swatch, Y: y + swatch}, {X: x, Y: y + swatch}})
		canvas.FillText(style, vg.Point{X: x + swatch + gap/2, Y: y - 1}, e.Label)
	}
	var out bytes.Buffer
	_, err := page.WriteTo(&out)
	return out.Bytes(), err
}

// latinPage writes texts in Windows-1252, which is all that vgpdf's fonts have. Other characters become question marks.
type latinPage struct{ *vgpdf.Canvas }

func (p latinPage) FillString(face font.Face, at vg.Point, text string) {
	var encoded []byte
	for _, r := range strings.ReplaceAll(text, "⋈", "·") {
		b, ok := charmap.Windows1252.EncodeRune(r)
		if !ok {
			b = '?'
		}
		encoded = append(encoded, b)
	}
	p.Canvas.FillString(face, at, string(encoded))
}
