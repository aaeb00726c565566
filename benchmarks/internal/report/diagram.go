package report

import (
	"fmt"
	"image/color"
	"math"

	"gonum.org/v1/plot/plotter"

	"github.com/rellab-db/rellab/benchmarks/results"
)

func planDiagram(run *results.Run) (figure, error) {
	f, d := figure{Name: "plan-diagram", Title: "Plan diagram"}, run.Diagram
	if d == nil {
		return f, nil
	}
	f.Caption = fmt.Sprintf("The plan that %s chooses for the query %s, as the filters on two of its tables pass from one row to all. "+
		"It chooses %d plans. Each join holds its second input in memory.", d.Variant.Label(), d.Query, len(d.Shapes))
	cells := make([]int, len(d.Shapes))
	for _, column := range d.Cells {
		for _, shape := range column {
			cells[shape]++
		}
	}
	var colors colorList
	for i, shape := range d.Shapes {
		if i >= len(palette) {
			colors = append(colors, gray)
			continue
		}
		colors = append(colors, colorAt(i))
		f.Legend = append(f.Legend, entry{colorAt(i), fmt.Sprintf("%.1f%%  %s", 100*float64(cells[i])/float64(len(d.Cells)*len(d.Cells[0])), shape)})
	}
	if rest := len(d.Shapes) - len(palette); rest > 0 {
		f.Legend = append(f.Legend, entry{gray, fmt.Sprintf("%d rarer plans", rest)})
	}
	p := newPlot("", "selectivity of "+d.Tables[0], "selectivity of "+d.Tables[1])
	heat := plotter.NewHeatMap(grid{d}, append(colors, gray))
	heat.Min, heat.Max = 0, float64(len(colors))
	p.Add(heat)
	x, y := p.X, p.Y
	logarithmic(&p.X)
	logarithmic(&p.Y)
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = x.Min, x.Max, y.Min, y.Max
	return f, f.add(p, halfWidth, halfWidth)
}

type colorList []color.Color

func (l colorList) Colors() []color.Color { return l }

// grid is a diagram as a heat map sees it.
type grid struct{ *results.Diagram }

func (g grid) Dims() (columns, rows int) { return len(g.Cells), len(g.Cells[0]) }
func (g grid) Z(column, row int) float64 { return float64(g.Cells[column][row]) }
func (g grid) X(column int) float64      { return math.Log10(g.Selectivities[0][column]) }
func (g grid) Y(row int) float64         { return math.Log10(g.Selectivities[1][row]) }
