package standard

import (
	"context"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/stats/internal/correction"
	"github.com/rellab-db/rellab/stats/internal/estimate"
	"github.com/rellab-db/rellab/stats/internal/profile"
	"github.com/rellab-db/rellab/stats/internal/synopsis"
)

// Estimator is the default estimator. It serves one query.
type Estimator struct {
	ctx    context.Context
	tables synopsis.View

	rows     map[algebra.Rel]float64
	profiles map[profile.Key]profile.Column
	// hits has, for each filter over a scan, the rows of the table's sample that pass it.
	hits        map[*algebra.Filter][]int32
	corrections correction.Finder
}

// New returns an estimator that takes its synopses from a cache.
func New(ctx context.Context, cache *synopsis.Cache) *Estimator {
	return &Estimator{ctx: ctx, tables: cache.View(ctx)}
}

// start makes the maps on first use, since many statements never ask for an estimate.
func (e *Estimator) start() {
	if e.rows == nil {
		e.rows = make(map[algebra.Rel]float64)
		e.profiles = make(map[profile.Key]profile.Column)
		e.hits = make(map[*algebra.Filter][]int32)
		e.corrections = correction.NewFinder(e, &e.tables, e.hits)
	}
}

// Rows returns the estimated cardinality of r.
func (e *Estimator) Rows(r algebra.Rel) float64 {
	e.start()
	rows, ok := e.rows[r]
	if !ok {
		rows = min(e.compute(r), estimate.MaxRows)
		if r.Props().AtMostOneRow() {
			rows = min(rows, 1)
		}
		e.rows[r] = rows
	}
	return rows
}

func (e *Estimator) compute(r algebra.Rel) float64 {
	if rows, ok := e.joinTreeRows(r); ok {
		return rows
	}
	switch r := r.(type) {
	case *algebra.Scan:
		return e.tables.Table(r).Rows
	case *algebra.Filter:
		rows := e.Rows(r.Input)
		return max(rows*e.filterSelectivity(r), min(rows, 1))
	case *algebra.Join:
		return e.joinRows(r)
	}
	return estimate.FromInputs(e, r)
}

// Groups returns the number of distinct combinations of some columns of r. The columns of one table cannot have more
// combinations than that table has rows left. Columns of different tables are assumed to be independent.
func (e *Estimator) Groups(r algebra.Rel, keys []*algebra.Column) float64 {
	if len(keys) == 0 {
		return 1
	}
	rows := e.Rows(r)
	if rows <= 1 || r.Props().HasKey(algebra.SetOf(keys...)) {
		return rows
	}
	var tables []profile.Column
	for _, key := range keys {
		p := e.profile(r, key)
		if p.NullFraction > 0 {
			p.Distinct++
		}
		if i := slices.IndexFunc(tables, func(t profile.Column) bool { return t.Scan != nil && t.Scan == p.Scan }); i >= 0 {
			tables[i].Distinct = min(tables[i].Distinct*p.Distinct, max(p.TableRows, p.Distinct))
		} else {
			tables = append(tables, p)
		}
	}
	combinations := 1.0
	for _, t := range tables {
		combinations = min(combinations*t.Distinct, rows)
	}
	return combinations
}
