package stats

import (
	"cmp"
	"fmt"

	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vector"
)

// Description is a table's statistics in a form that can be written by hand and kept as JSON.
// It has no samples, so estimates from it take columns to be independent.
type Description struct {
	Name    string              `json:"name"`
	Rows    int                 `json:"rows"`
	Columns []ColumnDescription `json:"columns,omitempty"`
}

// ColumnDescription describes a column. Values are texts that cast to the column's type. All but the name may be left out.
type ColumnDescription struct {
	Name      string  `json:"name"`
	Distinct  float64 `json:"distinct,omitempty"`
	NullShare float64 `json:"null_share,omitempty"`
	// Histogram has the bounds of buckets with equally many rows. The least and the greatest value alone make one.
	Histogram []string `json:"histogram,omitempty"`
	// Frequent has the shares of all rows that the commonest values have.
	Frequent []ValueShare `json:"frequent,omitempty"`
}

// ValueShare is a [Frequency] with its value as text.
type ValueShare struct {
	Value string  `json:"value"`
	Share float64 `json:"share"`
}

// Describe returns the description of a table's statistics.
func (t Table) Describe() Description {
	d := Description{Name: t.table.Name, Rows: int(t.Rows)}
	_ = t.Load(t.table.Positions()) // Of a table that cannot be read, the rows are all that is known.
	for position, column := range t.table.Columns {
		summary := t.Column(position)
		if summary == nil {
			continue
		}
		c := ColumnDescription{Name: column.Name, Distinct: min(t.Rows, t.Distinct(position)), NullShare: summary.NullShare}
		if !column.Type.IsNested() {
			for _, bound := range summary.Histogram {
				c.Histogram = append(c.Histogram, bound.String())
			}
			for _, frequent := range summary.Frequent {
				c.Frequent = append(c.Frequent, ValueShare{frequent.Value.String(), frequent.Share})
			}
		}
		d.Columns = append(d.Columns, c)
	}
	return d
}

// Declaration is a description that was found to suit a table.
type Declaration struct {
	table    *catalog.Table
	synopsis *synopsis
}

// Bind checks a description against a table.
func (d Description) Bind(table *catalog.Table) (Declaration, error) {
	if d.Rows < 0 {
		return Declaration{}, fmt.Errorf("table %q: the rows must not be negative", d.Name)
	}
	s := newSynopsis(table, d.Rows, 0)
	s.declared = true
	for _, key := range table.Keys {
		if len(key.Columns) == 1 {
			s.columns[key.Columns[0]].distinct = float64(d.Rows)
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
		column := &s.columns[position]
		if column.summary != nil {
			return Declaration{}, fmt.Errorf("table %q: column %q is described twice", d.Name, c.Name)
		}
		var err error
		if column.summary, err = c.summary(table.Columns[position].Type, d.Rows); err != nil {
			return Declaration{}, fmt.Errorf("table %q, column %q: %w", d.Name, c.Name, err)
		}
		column.distinct = cmp.Or(c.Distinct, column.distinct)
	}
	return Declaration{table, s}, nil
}

func (d ColumnDescription) summary(t vector.Type, rows int) (*Column, error) {
	if !(d.Distinct >= 0 && d.Distinct <= float64(rows)) {
		return nil, fmt.Errorf("the distinct values must be from 0 to the rows, %d, not %g", rows, d.Distinct)
	}
	if !(d.NullShare >= 0 && d.NullShare <= 1) {
		return nil, fmt.Errorf("the share of NULLs must be from 0 to 1, not %g", d.NullShare)
	}
	c := &Column{NullShare: d.NullShare}
	for i, text := range d.Histogram {
		bound, err := vector.Parse(t, text)
		if err != nil {
			return nil, err
		}
		if i > 0 && bound.Compare(c.Histogram[i-1]) < 0 {
			return nil, fmt.Errorf("the bounds must rise, but %q comes after %q", text, d.Histogram[i-1])
		}
		c.Histogram, c.span = append(c.Histogram, bound), c.span.hull(pointAt(bound))
	}
	const rounding = 1e-6
	total := d.NullShare
	for _, frequent := range d.Frequent {
		value, err := vector.Parse(t, frequent.Value)
		if err != nil {
			return nil, err
		}
		if total += frequent.Share; !(frequent.Share >= 0 && total <= 1+rounding) {
			return nil, fmt.Errorf("the shares must not be negative, nor add up to more than 1, as they do at %q", frequent.Value)
		}
		c.Frequent = append(c.Frequent, Frequency{value, frequent.Share})
	}
	slice.Sort(c.Frequent, func(a, b Frequency) int { return cmp.Compare(b.Share, a.Share) })
	return c, nil
}

// Declare makes estimates go by a description in place of a table's rows, until the table is changed or analyzed.
func (c *Cache) Declare(d Declaration) {
	d.synopsis.mutex.Lock()
	defer d.synopsis.mutex.Unlock()
	d.synopsis.latestRows, d.synopsis.version = measure(d.table.Source)
	c.put(d.table, d.synopsis)
}
