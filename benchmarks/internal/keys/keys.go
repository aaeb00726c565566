// Package keys finds the columns on which tables are joined: the declared foreign keys, or else those that the data suggests.
package keys

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/rellab-db/rellab/adapter/memory"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vector"
)

// Table is a table with all its rows.
type Table struct {
	*catalog.Table
	// Resident is the same table if that is in memory, and otherwise a copy that is.
	Resident *catalog.Table
	Rows     *vector.Chunk
}

// Read returns a table with its rows.
func Read(ctx context.Context, table *catalog.Table) (_ *Table, err error) {
	t := &Table{Table: table, Resident: table}
	if _, isResident := table.Source.(catalog.Resident); !isResident {
		if t.Resident, err = memory.Copy(ctx, table.Name, table); err != nil {
			return nil, err
		}
	}
	t.Rows = t.Resident.Source.(catalog.Resident).Snapshot()
	return t, nil
}

// Columns are some of one table.
type Columns struct {
	Table     *Table
	Positions []int
}

// Names returns those of the columns.
func (c Columns) Names() []string {
	return slice.Map(c.Positions, func(position int) string { return c.Table.Columns[position].Name })
}

func (c Columns) String() string { return c.Table.Name + "." + strings.Join(c.Names(), "+") }

// Link is an equality on which two tables are joined.
type Link struct {
	From, To Columns
	// ToKey is set if To is a key, so that From is a foreign key.
	ToKey bool
}

func (l Link) String() string { return l.From.String() + " = " + l.To.String() }

// Links returns the declared foreign keys among some tables. If there are none, it discovers foreign keys. If that fails
// too, as in a single table of edges, it links the columns that have most of their values in common.
func Links(tables []*Table) (links []Link) {
	for _, t := range tables {
		for _, foreign := range t.ForeignKeys {
			if i := slices.IndexFunc(tables, func(other *Table) bool { return other.Table == foreign.Target }); i >= 0 {
				links = append(links, Link{Columns{t, foreign.Columns}, Columns{tables[i], foreign.TargetColumns}, true})
			}
		}
	}
	if links != nil {
		return links
	}
	columns := candidatesOf(tables)
	if links = foreignKeys(columns); links != nil {
		return links
	}
	return overlaps(columns)
}

// candidate is a column of whole numbers, texts or UUIDs.
type candidate struct {
	Columns
	// kind is that of the type, but KindBigInt for all numbers.
	kind vector.Kind
	// values has the distinct ones of a sample. key has all rows if the column is a key, and is otherwise nil.
	values, key Index
}

func candidatesOf(tables []*Table) (all []*candidate) {
	const sampleSize = 2000
	for _, t := range tables {
		for position, column := range t.Columns {
			c := &candidate{Columns: Columns{t, []int{position}}, kind: column.Type.Kind}
			if hasWholeNumbers(t.Rows.Columns[position]) {
				c.kind = vector.KindBigInt
			} else if !column.Type.ComparesAsBytes() {
				continue
			}
			c.values = c.sample(sampleSize).distinct()
			if len(c.values) == min(sampleSize, t.Rows.Len) {
				c.key = c.Index().distinct()
			}
			if len(c.key) < t.Rows.Len {
				c.key = nil
			}
			all = append(all, c)
		}
	}
	return all
}

func hasWholeNumbers(column *vector.Vector) bool {
	for row := 0; row < column.Len && !column.Type.IsInteger(); row++ {
		if _, isWhole := wholeNumber(column, row); !isWhole && !column.IsNull(row) {
			return false
		}
	}
	return column.Type.IsNumeric()
}

// foreignKeys returns for each column the key that it most likely refers to, if there is any.
func foreignKeys(columns []*candidate) (links []Link) {
	for _, from := range columns {
		var best *candidate
		var bestScore float64
		for _, to := range columns {
			if to == from || to.key == nil || to.kind != from.kind || slices.ContainsFunc(links, func(l Link) bool { return from.is(l.To) && to.is(l.From) }) {
				continue
			}
			if score := from.likelihood(to); score > bestScore {
				best, bestScore = to, score
			}
		}
		if best != nil {
			links = append(links, Link{from.Columns, best.Columns, true})
		}
	}
	return links
}

func (c *candidate) is(other Columns) bool {
	return c.Table == other.Table && slices.Equal(c.Positions, other.Positions)
}

// likelihood is positive if the column seems to refer to a key. Small integers are among the values of most keys, so
// without a telling name they must also be spread as the key's are. See Zhang et al., "On Multi-Column Foreign Key Discovery".
func (c *candidate) likelihood(to *candidate) float64 {
	const named, unnamed, fewValues = 0.5, 0.99, 20
	included := c.values.fractionIn(to.key)
	switch {
	case c.isNamedAfter(to) && included >= named:
		return 1 + included
	case c.key != nil || included < unnamed || len(c.values) < 2:
		return 0
	case c.kind != vector.KindBigInt || len(c.values) >= fewValues && c.isSpreadOver(to.key):
		return included / float64(len(to.key))
	}
	return 0
}

func (c *candidate) isSpreadOver(key Index) bool {
	place := func(fraction float64) float64 {
		return float64(key.rank(c.values[int(fraction*float64(len(c.values)-1))].Code)) / float64(len(key))
	}
	return place(0) < 0.1 && place(1) > 0.9 && 0.05 < place(0.5) && place(0.5) < 0.95
}

// isNamedAfter reports whether the column is called as a key is, as in l_orderkey for o_orderkey, or after the key's table
// and the key, as in OwnerUserId for users.Id.
func (c *candidate) isNamedAfter(to *candidate) bool {
	name, key := c.plainName(), to.plainName()
	if name == key && !slices.Contains([]string{"id", "key", "no", "code", "name"}, key) {
		return true
	}
	table := plain(to.Table.Name)
	singulars := []string{table, strings.TrimSuffix(table, "s"), strings.TrimSuffix(table, "es"), strings.TrimSuffix(table, "ies") + "y"}
	return slices.ContainsFunc(singulars, func(singular string) bool {
		return strings.HasSuffix(name, singular+key) || name == singular && c.Table != to.Table
	})
}

// plainName leaves out a prefix that all columns of the table have.
func (c *candidate) plainName() string {
	name := c.Names()[0]
	prefix, rest, _ := strings.Cut(name, "_")
	if slices.ContainsFunc(c.Table.Columns, func(other catalog.Column) bool { return !strings.HasPrefix(other.Name, prefix+"_") }) {
		return plain(name)
	}
	return plain(rest)
}

var separators = regexp.MustCompile(`[^\pL\pN]`)

func plain(name string) string { return strings.ToLower(separators.ReplaceAllString(name, "")) }

// overlaps links columns that are no keys, if one has most of the other's values.
func overlaps(columns []*candidate) (links []Link) {
	const most, fewValues = 0.5, 5
	columns = slices.DeleteFunc(slices.Clone(columns), func(c *candidate) bool { return c.key != nil || len(c.values) < fewValues })
	indexes := slice.Map(columns, (*candidate).Index)
	for i, a := range columns {
		for k, b := range columns[:i] {
			if a.kind == b.kind && min(a.values.fractionIn(indexes[k]), b.values.fractionIn(indexes[i])) >= most {
				links = append(links, Link{From: a.Columns, To: b.Columns})
			}
		}
	}
	return links
}
