package stats

import (
	"cmp"
	"fmt"

	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/stats/internal/interval"
	"github.com/rellab-db/rellab/stats/internal/synopsis"
	"github.com/rellab-db/rellab/vector"
)

// Description is a table's statistics in a form that can be written by hand and kept as JSON.
// It has no samples, so estimates from it assume that columns are independent.
type Description struct {
	Name    string              `json:"name"`
	Rows    int                 `json:"rows"`
	Columns []ColumnDescription `json:"columns,omitempty"`
}

// ColumnDescription describes a column. Values are texts that cast to the column's type. All but the name may be left out.
type ColumnDescription struct {
	Name string `json:"name"`
	// Distinct is the distinct count, not counting NULL.
	Distinct float64 `json:"distinct,omitempty"`
	// NullShare is the fraction of the rows that are NULL.
	NullShare float64 `json:"null_share,omitempty"`
	// Histogram has the bounds of the buckets of an equi-depth histogram. The minimum and the maximum alone make one
	// bucket.
	Histogram []string `json:"histogram,omitempty"`
	// Frequent has the most common values.
	Frequent []ValueShare `json:"frequent,omitempty"`
}

// ValueShare is one of the most common values, with the fraction of all rows that have it.
type ValueShare struct {
	Value string  `json:"value"`
	Share float64 `json:"share"`
}

// Describe returns the description of a table's statistics.
func (t Table) Describe() Description {
	d := Description{Name: t.table.Name, Rows: int(t.Rows)}
	_ = t.synopsis.Load(t.table.Positions()) // Of a table that cannot be read, the rows are all that is known.
	for position, column := range t.table.Columns {
		summary := t.synopsis.Column(position)
		if summary == nil {
			continue
		}
		c := ColumnDescription{Name: column.Name, Distinct: min(t.Rows, t.Distinct(position)), NullShare: summary.NullFraction}
		if !column.Type.IsNested() {
			for _, bound := range summary.Histogram {
				c.Histogram = append(c.Histogram, bound.String())
			}
			for _, frequent := range summary.MostCommon {
				c.Frequent = append(c.Frequent, ValueShare{frequent.Value.String(), frequent.Fraction})
			}
		}
		d.Columns = append(d.Columns, c)
	}
	return d
}

// Declaration is a description that has been checked against a table. [Cache.Declare] puts it to use.
type Declaration struct {
	table   *catalog.Table
	rows    int
	columns []synopsis.Declared
}

// Bind checks a description against a table.
func (d Description) Bind(table *catalog.Table) (Declaration, error) {
	if d.Rows < 0 {
		return Declaration{}, fmt.Errorf("table %q: the rows must not be negative", d.Name)
	}
	columns := make([]synopsis.Declared, len(table.Columns))
	for _, key := range table.Keys {
		if len(key.Columns) == 1 {
			columns[key.Columns[0]].Distinct = float64(d.Rows)
		}
	}
	positions := make(map[string]int, len(table.Columns))
	for position, column := range table.Columns {
		positions[column.Name] = position
	}
	for _, c := range d.Columns {
		position, ok := positions[c.Name]
		if !ok {
			return Declaration{}, fmt.Errorf("table %q has no column %q", d.Name, c.Name)
		}
		column := &columns[position]
		if column.Summary != nil {
			return Declaration{}, fmt.Errorf("table %q: column %q is described twice", d.Name, c.Name)
		}
		var err error
		column.Summary, err = c.summary(table.Columns[position].Type, d.Rows)
		if err != nil {
			return Declaration{}, fmt.Errorf("table %q, column %q: %w", d.Name, c.Name, err)
		}
		column.Distinct = cmp.Or(c.Distinct, column.Distinct)
	}
	return Declaration{table, d.Rows, columns}, nil
}

func (d ColumnDescription) summary(t vector.Type, rows int) (*synopsis.Column, error) {
	if !(d.Distinct >= 0 && d.Distinct <= float64(rows)) {
		return nil, fmt.Errorf("the distinct count must be from 0 to the rows, %d, not %g", rows, d.Distinct)
	}
	if !(d.NullShare >= 0 && d.NullShare <= 1) {
		return nil, fmt.Errorf("the fraction of NULLs must be from 0 to 1, not %g", d.NullShare)
	}
	c := &synopsis.Column{NullFraction: d.NullShare}
	for i, text := range d.Histogram {
		bound, err := vector.Parse(t, text)
		if err != nil {
			return nil, err
		}
		if i > 0 && bound.Compare(c.Histogram[i-1]) < 0 {
			return nil, fmt.Errorf("the bounds of the histogram must rise, but %q comes after %q", text, d.Histogram[i-1])
		}
		c.Histogram = append(c.Histogram, bound)
		c.Span = c.Span.Hull(interval.At(bound))
	}
	const rounding = 1e-6
	total := d.NullShare
	for _, frequent := range d.Frequent {
		value, err := vector.Parse(t, frequent.Value)
		if err != nil {
			return nil, err
		}
		total += frequent.Share
		if !(frequent.Share >= 0 && total <= 1+rounding) {
			return nil, fmt.Errorf("the fractions must not be negative, nor add up to more than 1, as they do at %q", frequent.Value)
		}
		c.MostCommon = append(c.MostCommon, synopsis.Frequency{Value: value, Fraction: frequent.Share})
	}
	slice.Sort(c.MostCommon, func(a, b synopsis.Frequency) int { return cmp.Compare(b.Fraction, a.Fraction) })
	return c, nil
}
