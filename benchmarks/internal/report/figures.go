package report

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/rellab-db/rellab/benchmarks/internal/correlation"
	"github.com/rellab-db/rellab/benchmarks/results"
)

func errorBoxes(run *results.Run) (figure, error) {
	f := figure{Name: "error-by-joins", Title: "Estimation error by number of joins", Caption: "Each estimate of a connected sub-plan over its true rows. " +
		"A box has the median and the quartiles, its whiskers reach 5% and 95%, and the dots are the extremes."}
	counts, estimators := joinCounts(run), run.Setup.Estimators
	if len(counts) == 0 {
		return f, nil
	}
	p := newPlot("", "joins", "estimate / true rows (below 1 is too low)")
	var labels []string
	for at, joins := range counts {
		labels = append(labels, strconv.Itoa(joins))
		for i, estimator := range estimators {
			width, offset := sideBySide(i, len(estimators), len(counts))
			if err := addBox(p, float64(at), width, offset, colorAt(i), run.Errors(estimator, func(n int) bool { return n == joins })); err != nil {
				return f, err
			}
		}
	}
	categories(p, labels)
	p.Y.Min, p.Y.Max = min(p.Y.Min, -0.5), max(p.Y.Max, 0.5)
	logarithmic(&p.Y)
	f.addLegend(estimators)
	return f, f.add(p, fullWidth, height+50)
}

func slowdowns(run *results.Run) (figure, error) {
	f := figure{Name: "slowdown", Title: "Slowdown against the plan from true counts", Caption: "The time of each plan over that of the plan which the same enumerator " +
		"finds from true counts, for all enumerators together. A plan that timed out counts with its timeout."}
	if run.Setup.Repeats == 0 {
		return f, nil
	}
	labels := results.SlowdownGroups
	p, all := newPlot("", "slowdown", "% of plans"), run.Results()
	for i, estimator := range run.Setup.Estimators {
		own := slices.DeleteFunc(slices.Clone(all), func(r results.Result) bool { return r.Estimator != estimator || r.Enumerator == results.OwnPlan })
		percentages := plotter.Values(results.SampleOf(own, func(r results.Result) results.Number { return r.Slowdown }).PercentagesOfSlowdowns())
		width, offset := sideBySide(i, len(run.Setup.Estimators), len(labels))
		bars, err := plotter.NewBarChart(percentages, width)
		if err != nil {
			return f, err
		}
		bars.Offset, bars.Color, bars.LineStyle.Width = offset, colorAt(i), 0
		p.Add(bars)
		if err := labelBars(p, percentages, offset); err != nil {
			return f, err
		}
	}
	categories(p, labels)
	p.Y.Min, p.Y.Max = 0, 108
	p.Y.Tick.Marker = plot.ConstantTicks{{Value: 0, Label: "0"}, {Value: 25, Label: "25"}, {Value: 50, Label: "50"}, {Value: 75, Label: "75"}, {Value: 100, Label: "100"}}
	f.addLegend(run.Setup.Estimators)
	return f, f.add(p, fullWidth, height)
}

func labelBars(p *plot.Plot, percentages plotter.Values, offset vg.Length) error {
	var marks plotter.XYLabels
	for at, percentage := range percentages {
		if percentage > 0 {
			marks.XYs = append(marks.XYs, plotter.XY{X: float64(at), Y: percentage})
			marks.Labels = append(marks.Labels, fmt.Sprintf("%.3g", math.Round(10*percentage)/10))
		}
	}
	if marks.XYs == nil {
		return nil
	}
	labels, err := plotter.NewLabels(marks)
	if err != nil {
		return err
	}
	for i := range labels.TextStyle {
		labels.TextStyle[i].Font = p.X.Tick.Label.Font
		labels.TextStyle[i].XAlign = draw.XCenter
		labels.TextStyle[i].Font.Size = 8
	}
	labels.Offset = vg.Point{X: offset, Y: 2}
	p.Add(labels)
	return nil
}

// cloud is costs and times.
type cloud struct {
	costs, times []float64
}

func (c *cloud) add(cost, ms float64) {
	if results.Number(cost).Known() && ms > 0 {
		c.costs = append(c.costs, cost)
		c.times = append(c.times, ms)
	}
}

func costAgainstTime(run *results.Run) (figure, error) {
	f := figure{Name: "cost-against-time", Title: "Cost against time", Caption: "On the left, the cost that each estimator gives its own plans. On the right, the cost by true " +
		"counts of every plan that was timed, a few random ones included. The correlation is Spearman's, of ranks."}
	if run.Setup.Repeats == 0 {
		return f, nil
	}
	for m, model := range run.Setup.CostModels {
		estimated, actual := make([]cloud, len(run.Setup.Estimators)), make([]cloud, 1)
		for _, q := range run.Queries {
			for _, r := range q.Results {
				if r.CostModel == model && r.Status == results.OK {
					estimated[slices.Index(run.Setup.Estimators, r.Estimator)].add(float64(r.EstimatedCost), float64(r.ExecMS))
				}
			}
			for _, t := range q.Timed {
				actual[0].add(t.Costs[m], t.MS)
			}
		}
		for i, estimator := range run.Setup.Estimators {
			if i == len(f.Legend) {
				f.Legend = append(f.Legend, entry{colorAt(i), estimator})
			}
			f.Legend[i].Label += fmt.Sprintf(", correlation %v by %s", results.Number(correlation.Spearman(estimated[i].costs, estimated[i].times)), model)
		}
		title := fmt.Sprintf("%s, from true counts: correlation %v", model, results.Number(correlation.Spearman(actual[0].costs, actual[0].times)))
		if err := errors.Join(f.addClouds(model+", from estimates", estimated, 0), f.addClouds(title, actual, len(palette)-1)); err != nil {
			return f, err
		}
	}
	return f, nil
}

func (f *figure) addClouds(title string, clouds []cloud, firstColor int) error {
	p := newPlot(title, "cost", "time, ms")
	for i, c := range clouds {
		var points plotter.XYs
		seen := make(map[plotter.XY]bool)
		for k, cost := range c.costs {
			if point := (plotter.XY{X: math.Log10(max(1, cost)), Y: math.Log10(c.times[k])}); !seen[point] {
				points = append(points, point)
				seen[point] = true
			}
		}
		fill := colorAt(firstColor + i)
		fill.A = 0x80
		if err := addPoints(p, points, draw.GlyphStyle{Color: fill, Radius: 2, Shape: draw.CircleGlyph{}}); err != nil {
			return err
		}
	}
	logarithmic(&p.X)
	logarithmic(&p.Y)
	return f.add(p, halfWidth, height)
}

func costSpread(run *results.Run) (figure, error) {
	const maxQueries, longestName = 24, 16
	setup := run.Setup
	f := figure{Name: "cost-spread", Title: "Cost spread of random plans", Caption: fmt.Sprintf("The true costs of up to %d different random join orders without needless products, over that of the cheapest plan known, "+
		"for the queries with the most joins. The marks are the plans that each estimator leads the enumerator %s to.", setup.Samples, setup.Enumerators[0])}
	queries := slices.DeleteFunc(slices.Clone(run.Queries), func(q *results.Query) bool { return len(q.Sampled) == 0 })
	slices.SortStableFunc(queries, func(a, b *results.Query) int { return cmp.Compare(b.Joins, a.Joins) })
	queries = queries[:min(len(queries), maxQueries)]
	if len(queries) == 0 {
		return f, nil
	}
	p := newPlot("", "", "cost / cheapest cost")
	var labels []string
	width, _ := sideBySide(0, 1, len(queries))
	for at, q := range queries {
		if name := []rune(q.Name); len(name) > longestName {
			labels = append(labels, "…"+string(name[len(name)-longestName:]))
		} else {
			labels = append(labels, q.Name)
		}
		if err := addBox(p, float64(at), width, 0, gray, q.Sampled); err != nil {
			return f, err
		}
	}
	for i := range setup.Estimators {
		var points plotter.XYs
		for at, q := range queries {
			// A query's first results are those of the first enumerator, cost model and rule set.
			if regret := q.Results[i].Regret; regret.Known() {
				points = append(points, plotter.XY{X: float64(at) + 0.6*(float64(i)+0.5)/float64(len(setup.Estimators)) - 0.3, Y: math.Log10(float64(regret))})
			}
		}
		if err := addPoints(p, points, draw.GlyphStyle{Color: colorAt(i), Radius: 3.5, Shape: draw.PyramidGlyph{}}); err != nil {
			return f, err
		}
	}
	categories(p, labels)
	p.X.Tick.Label.Rotation = math.Pi / 4
	p.X.Tick.Label.XAlign = draw.XRight
	p.X.Tick.Label.YAlign = draw.YCenter
	logarithmic(&p.Y)
	f.addLegend(setup.Estimators)
	f.Legend = append(f.Legend, entry{gray, "random plans"})
	return f, f.add(p, fullWidth, height+50)
}

func planningTimes(run *results.Run) (figure, error) {
	estimator := run.Setup.Estimators[0]
	f := figure{Name: "planning-time", Title: "Planning time by join size", Caption: fmt.Sprintf(
		"Medians over the queries of each size, with the estimator %s. For the memo, the pairs are its expressions.", estimator)}
	for _, panel := range []struct {
		label   string
		measure func(results.Result) results.Number
	}{
		{"planning time, ms", func(r results.Result) results.Number { return r.PlanMS }},
		{"pairs explored", func(r results.Result) results.Number { return results.Number(max(1, r.Pairs)) }},
	} {
		p := newPlot("", "joins", panel.label)
		for i, enumerator := range run.Setup.Enumerators {
			bySize := make(map[int][]results.Result)
			for _, r := range run.Results() {
				if r.Estimator == estimator && r.Enumerator == enumerator && r.PlanMS > 0 {
					bySize[r.Joins] = append(bySize[r.Joins], r)
				}
			}
			var points plotter.XYs
			for _, joins := range slices.Sorted(maps.Keys(bySize)) {
				points = append(points, plotter.XY{X: float64(joins), Y: math.Log10(float64(results.SampleOf(bySize[joins], panel.measure).Quantile(0.5)))})
			}
			if points == nil {
				continue
			}
			line, dots, err := plotter.NewLinePoints(points)
			if err != nil {
				return f, err
			}
			// Each enumerator's marks are smaller than the last one's, so that equal results hide none.
			line.Color = colorAt(i)
			dots.GlyphStyle = draw.GlyphStyle{Color: colorAt(i), Radius: 2 + 2*vg.Length(len(run.Setup.Enumerators)-1-i)/vg.Length(len(run.Setup.Enumerators)), Shape: draw.CircleGlyph{}}
			p.Add(line, dots)
		}
		p.X.Tick.Marker = plot.TickerFunc(wholeNumbers)
		logarithmic(&p.Y)
		if err := f.add(p, halfWidth, height); err != nil {
			return f, err
		}
	}
	f.addLegend(run.Setup.Enumerators)
	return f, nil
}

func wholeNumbers(low, high float64) (ticks []plot.Tick) {
	const maxTicks = 16
	for at := math.Ceil(low); at <= high; at += max(1, math.Ceil((high-low)/maxTicks)) {
		ticks = append(ticks, plot.Tick{Value: at, Label: strconv.Itoa(int(at))})
	}
	return ticks
}
