package report

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"html/template"
	"image/color"
	"os"
	"path/filepath"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/rellab-db/rellab/benchmarks/results"
)

//go:embed report.html
var layout string

// page is what the layout is filled with.
type page struct {
	*results.Run
	Summaries []results.Summary
	Tables    []results.Table
	Figures   []figure
	Errors    []errorRow
	Failures  []results.Result
}

// errorRow has the q-errors of each estimator for one number of joins.
type errorRow struct {
	Joins, SubPlans int
	Estimators      []results.Quantiles
}

// planColumn is a plan, and the variants that chose it from the same estimates.
type planColumn struct {
	Text    string
	Results []results.Result
}

// Write saves report.html in a folder, and beside it the tables as LaTeX and the figures as PDF.
func Write(run *results.Run, folder string) error {
	p, err := pageOf(run)
	if err != nil {
		return err
	}
	files := make(map[string][]byte)
	if files["report.html"], err = p.html(); err != nil {
		return err
	}
	for _, t := range p.Tables {
		files[filepath.Join("tables", t.Name+".tex")] = []byte(t.LaTeX())
	}
	for _, f := range p.Figures {
		if len(f.panels) > 0 {
			if files[filepath.Join("figures", f.Name+".pdf")], err = f.pdf(); err != nil {
				return fmt.Errorf("the figure %q: %w", f.Title, err)
			}
		}
	}
	for name, content := range files {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o750), results.WriteFile(path, content)); err != nil {
			return err
		}
	}
	return nil
}

func (p *page) html() ([]byte, error) {
	parsed, err := template.New("report").Funcs(template.FuncMap{
		"bytes": humanize.IBytes, "columns": planColumns, "worst": worst,
		"color": func(c color.NRGBA) template.CSS { return template.CSS(fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B)) }, //nolint:gosec // only digits
	}).Parse(layout)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = parsed.Execute(&out, p)
	return out.Bytes(), err
}

func pageOf(run *results.Run) (*page, error) {
	p := &page{Run: run, Summaries: run.Summarize(), Errors: errorRows(run), Tables: run.Tables()}
	p.Failures = slices.DeleteFunc(run.Results(), func(r results.Result) bool { return r.Status == results.OK })
	for _, draw := range []func(*results.Run) (figure, error){errorBoxes, slowdowns, costAgainstTime, costSpread, planningTimes, planDiagram} {
		f, err := draw(run)
		if err != nil {
			return nil, fmt.Errorf("the figure %q: %w", f.Title, err)
		}
		p.Figures = append(p.Figures, f)
	}
	return p, nil
}

// joinCounts returns the numbers of joins that the sub-plans have.
func joinCounts(run *results.Run) (counts []int) {
	for _, q := range run.Queries {
		for _, s := range q.SubPlans {
			if i, known := slices.BinarySearch(counts, s.Joins); !known {
				counts = slices.Insert(counts, i, s.Joins)
			}
		}
	}
	return counts
}

func errorRows(run *results.Run) (rows []errorRow) {
	for _, joins := range joinCounts(run) {
		row := errorRow{Joins: joins}
		for _, estimator := range run.Setup.Estimators {
			sample := run.QErrors(estimator, func(n int) bool { return n == joins })
			row.SubPlans = max(row.SubPlans, len(sample))
			row.Estimators = append(row.Estimators, sample.Quantiles())
		}
		rows = append(rows, row)
	}
	return rows
}

func planColumns(q *results.Query) (columns []planColumn) {
	for i, r := range q.Results {
		k := slices.IndexFunc(columns, func(c planColumn) bool { return c.Text == q.Plans[i] })
		if k < 0 {
			k = len(columns)
			columns = append(columns, planColumn{Text: q.Plans[i]})
		}
		columns[k].Results = append(columns[k].Results, r)
	}
	return columns
}

// worst returns a result with the highest measures of a query, and with the status of a failure if it has one.
func worst(q *results.Query) results.Result {
	w := results.Result{Status: results.OK}
	highest := func(measure func(results.Result) results.Number) results.Number {
		return results.SampleOf(q.Results, measure).Quantile(1)
	}
	w.PError = highest(func(r results.Result) results.Number { return r.PError })
	w.QErrorMax = highest(func(r results.Result) results.Number { return r.QErrorMax })
	w.ExecMS = highest(func(r results.Result) results.Number { return r.ExecMS })
	for _, r := range q.Results {
		for _, t := range r.Timings() {
			if t.Status != results.OK {
				w.Status = t.Status
			}
		}
	}
	return w
}
