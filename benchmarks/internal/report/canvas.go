package report

import (
	"bytes"
	"html/template"
	"image/color"
	"math"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/rellab-db/rellab/benchmarks/results"
)

// figure is some drawings with a caption. One with no drawings had nothing to show.
type figure struct {
	// Name suits a file.
	Name, Title, Caption string
	Drawings             []template.HTML
	Legend               []entry
	// panels has the plots of the drawings.
	panels []panel
}

type panel struct {
	plot          *plot.Plot
	width, height vg.Length
}

func (p panel) draw(on draw.Canvas) {
	const margin = 8
	p.plot.Draw(draw.Crop(on, margin, -margin, margin, -margin))
}

type entry struct {
	Color color.NRGBA
	Label string
}

// The sizes of drawings, in points.
const (
	fullWidth, halfWidth = 800, 395
	height               = 290
)

// palette begins with the colors of Okabe and Ito, which most people can tell apart.
var palette = []uint32{
	0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0xd55e00, 0x56b4e9, 0xf0e442, 0x332288, 0x882255, 0x999933, 0x44aa99, 0xaa4499, 0x661100, 0xb8e186, 0xffccbb, 0x333333,
}

var gray = color.NRGBA{R: 0xb0, G: 0xb0, B: 0xb0, A: 0xff}

func colorAt(i int) color.NRGBA {
	rgb := palette[i%len(palette)]
	return color.NRGBA{R: uint8(rgb >> 16), G: uint8(rgb >> 8), B: uint8(rgb), A: 0xff}
}

func (f *figure) addLegend(labels []string) {
	for i, label := range labels {
		f.Legend = append(f.Legend, entry{colorAt(i), label})
	}
}

func newPlot(title, x, y string) *plot.Plot {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = title, x, y
	sans := font.Font{Typeface: "Liberation", Variant: "Sans", Size: 10}
	for _, style := range []*draw.TextStyle{&p.Title.TextStyle, &p.X.Label.TextStyle, &p.Y.Label.TextStyle, &p.X.Tick.Label, &p.Y.Tick.Label} {
		style.Font = sans
	}
	p.X.Label.Padding, p.Y.Label.Padding, p.Title.Padding = 4, 6, 6
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = nil, color.Gray{Y: 0xe4}
	p.Add(grid)
	return p
}

// add draws a plot as an element of the page.
func (f *figure) add(p *plot.Plot, width, height vg.Length) error {
	canvas := vgsvg.New(width, height)
	f.panels = append(f.panels, panel{p, width, height})
	f.panels[len(f.panels)-1].draw(draw.New(canvas))
	var out bytes.Buffer
	if _, err := canvas.WriteTo(&out); err != nil {
		return err
	}
	element := out.Bytes()[bytes.Index(out.Bytes(), []byte("<svg")):]
	f.Drawings = append(f.Drawings, template.HTML(element)) //nolint:gosec // vgsvg escapes the texts that it writes.
	return nil
}

// logarithmic labels an axis whose coordinates are base-10 logarithms, and makes it span at least one power of ten.
func logarithmic(axis *plot.Axis) {
	if axis.Min > axis.Max {
		axis.Min, axis.Max = 0, 1
	}
	axis.Min, axis.Max = math.Floor(2*axis.Min)/2, math.Ceil(2*axis.Max)/2
	axis.Max = max(axis.Max, axis.Min+1)
	axis.Tick.Marker = plot.TickerFunc(func(low, high float64) (ticks []plot.Tick) {
		const maxTicks, fewPowers = 10, 2.5
		step := math.Ceil((high - low) / maxTicks)
		for power := math.Floor(low/step) * step; power <= high; power += step {
			for _, factor := range []float64{1, 2, 5} {
				if at := power + math.Log10(factor); at >= low && at <= high && (factor == 1 || high-low <= fewPowers) {
					ticks = append(ticks, plot.Tick{Value: at, Label: powerLabel(factor, power)})
				}
			}
		}
		return ticks
	})
}

func powerLabel(factor, power float64) string {
	if math.Abs(power) > 3 {
		return strconv.Itoa(int(factor)) + "e" + strconv.Itoa(int(power))
	}
	return strconv.FormatFloat(factor*math.Pow10(int(power)), 'g', 4, 64)
}

func logarithms(values []float64) results.Sample {
	return results.SampleOf(values, func(x float64) results.Number { return results.Number(math.Log10(x)) })
}

// addBox draws the quartiles of the logarithms of some values, with whiskers to 5% and 95%, and with the two extremes.
func addBox(p *plot.Plot, at float64, width, offset vg.Length, fill color.Color, values []float64) error {
	sample := logarithms(values)
	if len(sample) == 0 {
		return nil
	}
	var marks plotter.Values
	for _, fraction := range []float64{0, 0.05, 0.25, 0.5, 0.75, 0.95, 1} {
		marks = append(marks, float64(sample.Quantile(fraction)))
	}
	box, err := plotter.NewBoxPlot(width, at, marks)
	if err != nil {
		return err
	}
	box.AdjLow = marks[1]
	box.Quartile1 = marks[2]
	box.Median = marks[3]
	box.Quartile3 = marks[4]
	box.AdjHigh = marks[5]
	box.Outside, box.Offset, box.FillColor = []int{0, len(marks) - 1}, offset, fill
	box.WhiskerStyle.Dashes = nil
	box.WhiskerStyle.Color = fill
	box.BoxStyle.Color = fill
	box.GlyphStyle = draw.GlyphStyle{Color: fill, Radius: 1.6, Shape: draw.CircleGlyph{}}
	p.Add(box)
	return nil
}

func addPoints(p *plot.Plot, points plotter.XYs, style draw.GlyphStyle) error {
	if len(points) == 0 {
		return nil
	}
	scatter, err := plotter.NewScatter(points)
	if err == nil {
		scatter.GlyphStyle = style
		p.Add(scatter)
	}
	return err
}

// categories names the places 0, 1 and so on along the horizontal axis.
func categories(p *plot.Plot, labels []string) {
	p.NominalX(labels...)
	p.X.Min, p.X.Max, p.Y.Padding = -0.5, float64(len(labels))-0.5, 2
}

// sideBySide returns the width and the offset of one of several marks at each of some places.
func sideBySide(i, marks, places int) (width, offset vg.Length) {
	const widest, fraction = 36, 0.7
	step := min(widest, fraction*fullWidth/vg.Length(places*marks))
	return step * 0.85, step * (vg.Length(i) - vg.Length(marks-1)/2)
}
