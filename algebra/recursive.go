package algebra

import (
	"fmt"
	"slices"

	"github.com/rellab-db/rellab/internal/hashing"
)

// Recursive is a recursive union. The work table starts with the rows of Seed;
// then Step, which scans it, yields the rows that replace it, until there are none.
// The result is all rows that it ever held. Without All, rows seen before are dropped.
type Recursive struct {
	node
	Table      *WorkTable
	All        bool
	Columns    []*Column
	Seed, Step Branch
}

// WorkTable stands for the rows of a Recursive's last round.
type WorkTable struct{ Name string }

// NewRecursive returns a recursive union.
func NewRecursive(table *WorkTable, all bool, columns []*Column, seed, step Branch) *Recursive {
	r := &Recursive{Table: table, All: all, Columns: columns, Seed: seed, Step: step}
	r.combine("Recursive", all, columns, []Branch{seed, step})
	r.props.WorkTables = slices.DeleteFunc(r.props.WorkTables, func(other *WorkTable) bool { return other == table })
	return r
}

// Map implements Rel.
func (r *Recursive) Map(m Mapping) Rel {
	seed, step := m.branch(r.Seed), m.branch(r.Step)
	return NewRecursive(r.Table, r.All, m.columns(r.Columns), seed, step)
}

// Describe implements Rel.
func (r *Recursive) Describe(names *Names) (op, detail string) {
	op, detail = names.combination("RecursiveUnion", r.All, r.Columns, []Branch{r.Seed, r.Step})
	return op, r.Table.Name + " " + detail
}

// WorkScan reads all columns of the work table of the nearest Recursive above it that has it.
type WorkScan struct {
	node
	Table   *WorkTable
	Columns []*Column
}

// NewWorkScan returns a scan of a work table.
func NewWorkScan(table *WorkTable, columns []*Column) *WorkScan {
	s := &WorkScan{Table: table, Columns: columns}
	s.start("WorkScan")
	s.mix(hashing.Text(table.Name))
	s.finish(columns)
	s.props.WorkTables = []*WorkTable{table}
	return s
}

// Map implements Rel.
func (s *WorkScan) Map(m Mapping) Rel { return NewWorkScan(s.Table, m.columns(s.Columns)) }

// Describe implements Rel.
func (s *WorkScan) Describe(names *Names) (op, detail string) {
	return "WorkScan", fmt.Sprintf("%s [%s]", s.Table.Name, names.columns(s.Columns))
}
