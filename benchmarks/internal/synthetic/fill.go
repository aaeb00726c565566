package synthetic

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/rellab-db/rellab/adapter/memory"
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/benchmarks/internal/joingraph"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/vector"
)

// Fill returns a generated copy of each table, with the same columns and keys.
//
// For each join of a workload, it first plants rows that satisfy the predicates and join with each other. It then pads
// each table with up to so many random rows. Their join keys are skewed, and their filtered columns often have the
// values that the workload asks for. The data does not model any real data.
func Fill(ctx context.Context, tables []*catalog.Table, joins []*joingraph.Graph, rows int, seed uint64) (map[*catalog.Table]*catalog.Table, error) {
	if rows < 1 || rows > MaxRows {
		return nil, fmt.Errorf("the number of rows to generate must be from 1 to %d", MaxRows)
	}
	f := &filling{random: rand.New(rand.NewPCG(seed, 2)), drafts: make(map[*catalog.Table]*draft)}
	for _, table := range tables {
		f.drafts[table] = newDraft(table)
	}
	for _, g := range joins {
		f.linkDomains(g)
	}
	const plantings = 3
	for _, g := range joins {
		for i := 0; i < plantings && ctx.Err() == nil; i++ {
			f.plant(g)
		}
	}
	for _, table := range tables {
		f.drafts[table].reserve(rows)
	}
	filled := make(map[*catalog.Table]*catalog.Table)
	for _, table := range tables {
		d := f.drafts[table]
		if err := cmp.Or(d.pad(ctx, f.random), ctx.Err()); err != nil {
			return nil, err
		}
		made, err := d.finish()
		if err != nil {
			return nil, err
		}
		filled[table] = made
	}
	return filled, nil
}

// MaxRows is the limit on the rows of one generated table.
const MaxRows = 10_000_000

type filling struct {
	random *rand.Rand
	drafts map[*catalog.Table]*draft
}

// draft is a table that is being made.
type draft struct {
	table   *catalog.Table
	columns []*draftColumn
	// planted has the rows that were planted. A cell that no predicate reads is still the zero Value.
	planted [][]vector.Value
	// padding is the number of other rows.
	padding int
	// taken has the values of each key that are in use.
	taken []map[string]bool
}

type draftColumn struct {
	catalog.Column
	// domain is nil for a column that is no key and joins no other.
	domain *domain
	unique bool
	// next is the number for the first row of the padding, if the column is unique.
	next int
	// wanted has values that satisfy a filter of the workload.
	wanted  []vector.Value
	builder *vector.Builder
}

// domain numbers the values of columns that join each other.
type domain struct {
	mergedInto *domain
	// planted is the highest number in a planted row, and size that in any row with a key.
	planted, size int
	order         []int
	skew          Zipf
}

func (d *domain) root() *domain {
	for d.mergedInto != nil {
		d = d.mergedInto
	}
	return d
}

func newDraft(table *catalog.Table) *draft {
	d := &draft{table: table}
	for _, column := range table.Columns {
		d.columns = append(d.columns, &draftColumn{Column: column, builder: vector.NewBuilder(column.Type)})
	}
	for _, key := range table.Keys {
		d.taken = append(d.taken, make(map[string]bool))
		if len(key.Columns) == 1 {
			d.columns[key.Columns[0]].unique = true
			d.columns[key.Columns[0]].domain = new(domain)
		}
	}
	return d
}

// columnOf returns the column of a draft that a column of a join reads, or nil.
func (f *filling) columnOf(g *joingraph.Graph, c *algebra.Column) *draftColumn {
	for _, input := range g.Inputs {
		if scan, ok := input.(*algebra.Scan); ok && f.drafts[scan.Table] != nil {
			if i := slices.Index(scan.Columns, c); i >= 0 {
				return f.drafts[scan.Table].columns[scan.Positions[i]]
			}
		}
	}
	return nil
}

func (f *filling) linkDomains(g *joingraph.Graph) {
	for _, class := range g.Classes {
		shared := new(domain)
		for _, m := range class.Members {
			if column := f.columnOf(g, m.Column); column != nil && column.domain == nil {
				column.domain = shared
			} else if column != nil && column.domain.root() != shared {
				column.domain.root().mergedInto = shared
			}
		}
	}
}

// reserve decides the number of padding rows. A table that refers to others gets the most. A narrow table that refers
// to none is assumed to be a short list of codes.
func (d *draft) reserve(rows int) {
	const codeColumns = 3
	references := 0
	for _, column := range d.columns {
		if column.domain != nil && !column.unique {
			references++
		}
	}
	switch {
	case references > 1 || references == 1 && len(d.taken) == 0:
		d.padding = rows
	case references == 1 || len(d.columns) > codeColumns:
		d.padding = rows / 4
	default:
		d.padding = rows / 200
	}
	for _, column := range d.columns {
		if column.unique {
			root := column.domain.root()
			column.next, root.size = root.planted+1, max(root.size, root.planted+d.padding)
		}
	}
}

// pad adds the planted rows and the padding, in a random order.
func (d *draft) pad(ctx context.Context, random *rand.Rand) error {
	blank := make([]vector.Value, len(d.columns))
	places := random.Perm(len(d.planted) + d.padding)
	for i, cells := range d.planted {
		if !d.complete(random, cells) {
			d.planted[i] = nil
		}
	}
	row := slices.Clone(blank)
	for i, place := range places {
		if i%vector.BatchSize == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		cells := row
		copy(row, blank)
		if place < len(d.planted) {
			cells = d.planted[place]
		} else if !d.complete(random, row) {
			continue
		}
		for k, cell := range cells {
			d.columns[k].builder.AppendValue(cell)
		}
	}
	return nil
}

// complete fills the open cells of a row, and reports whether it then repeats no key.
func (d *draft) complete(random *rand.Rand, row []vector.Value) bool {
	for i, column := range d.columns {
		if row[i].Type != column.Type {
			row[i] = column.draw(random, d.padding)
		}
	}
	texts := make([]string, len(d.taken))
	for k, key := range d.table.Keys {
		for _, position := range key.Columns {
			texts[k] += row[position].SQL() + ","
		}
		if d.taken[k][texts[k]] {
			return false
		}
	}
	for k, text := range texts {
		d.taken[k][text] = true
	}
	return true
}

func (c *draftColumn) draw(random *rand.Rand, rows int) vector.Value {
	const wantedFraction, nullFraction, skew, otherValues = 0.3, 0.1, 0.4, 2000
	switch {
	case c.unique:
		c.next++
		return numbered(c.Type, c.next-1)
	case c.domain != nil:
		root := c.domain.root()
		if root.order == nil {
			root.size = cmp.Or(root.size, root.planted+rows/2+1)
			root.order, root.skew = random.Perm(root.size), NewZipf(root.size, skew)
		}
		return numbered(c.Type, 1+root.order[root.skew.At(random.Float64())])
	case len(c.wanted) > 0 && random.Float64() < wantedFraction:
		return c.wanted[random.IntN(len(c.wanted))]
	case !c.NotNull && random.Float64() < nullFraction:
		return vector.NullOf(c.Type)
	}
	return numbered(c.Type, 1+random.IntN(otherValues))
}

func (d *draft) finish() (*catalog.Table, error) {
	table := &catalog.Table{Name: d.table.Name, Columns: slices.Clone(d.table.Columns), Keys: d.table.Keys}
	source, err := memory.New(table)
	if err != nil {
		return nil, err
	}
	chunk := &vector.Chunk{Len: d.columns[0].builder.Len()}
	for _, column := range d.columns {
		chunk.Columns = append(chunk.Columns, column.builder.Vector())
	}
	return table, source.Insert(chunk)
}
