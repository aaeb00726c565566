package correction

import (
	"math"
	"reflect"
	"testing"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/internal/testing/inttable"
	"github.com/rellab-db/rellab/stats/internal/estimate"
	"github.com/rellab-db/rellab/stats/internal/joinsize"
	"github.com/rellab-db/rellab/stats/internal/profile"
	"github.com/rellab-db/rellab/stats/internal/synopsis"
)

// tableRows estimates a scan.
type tableRows struct{ *synopsis.View }

func (v tableRows) Rows(r algebra.Rel) float64 { return v.Table(r.(*algebra.Scan)).Rows }

// selfJoin returns the types of the corrections for joining a table with itself on all its columns, and their factor.
func selfJoin(t *testing.T, cache *synopsis.Cache, table *catalog.Table) (types string, factor float64) {
	tables, ids := cache.View(t.Context()), new(algebra.IDs)
	a, b := algebra.NewScan(table, "a", ids), algebra.NewScan(table, "b", ids)
	rows := joinsize.Log(tables.Table(a).Rows)
	g := &joinsize.Graph{Rows: []float64{rows, rows}}
	for position := range table.Columns {
		left, right := profile.OfScan(&tables, a, position), profile.OfScan(&tables, b, position)
		g.Classes = append(g.Classes, joinsize.Class{
			{Column: left},
			{Column: right, Input: 1, Selectivities: []float64{-joinsize.Log(right.Domain)}},
		})
	}
	finder := NewFinder(tableRows{&tables}, &tables, nil)
	factor = 1
	for _, c := range finder.For(g, []algebra.Rel{a, b}) {
		types += reflect.TypeOf(c).Elem().Name()
		factor *= math.Exp(c.LogFactor(estimate.SetOfInputs(0, 1)))
	}
	return types, factor
}

func TestEachExcessOfRowsIsCorrectedOnce(t *testing.T) {
	const rows = 4000
	uniform := func(row int) int { return row % 100 }
	// Half of the rows have one value, so a quarter of the pairs match, where the formula expects one in 101.
	skewed := func(row int) int { return max(0, row%200-99) }
	for _, c := range []struct {
		name        string
		columns     []inttable.Column
		dropsSketch bool
		types       string
		factor      float64
	}{
		{"a uniform key", []inttable.Column{uniform}, false, "", 1},
		{"a skewed key", []inttable.Column{skewed}, false, "skewedJoins", 25.5},
		{"a skewed key without a sketch", []inttable.Column{skewed}, true, "commonValueClass", 25.5},
		{"the same column twice", []inttable.Column{uniform, uniform}, false, "compositeKeys", 100},
	} {
		cache, table := new(synopsis.Cache), inttable.New(t, rows, c.columns...)
		if c.dropsSketch {
			measured := cache.Of(t.Context(), table)
			cache.Declare(table, rows, []synopsis.Declared{{Distinct: measured.Distinct(0), Summary: measured.Column(0)}})
		}
		types, factor := selfJoin(t, cache, table)
		if types != c.types {
			t.Errorf("%s is corrected by %q, want %q", c.name, types, c.types)
		}
		inttable.Near(t, c.name, factor, c.factor, 1.05)
	}
}

func TestACorrectionYieldsOnlyToEarlierOnes(t *testing.T) {
	var tried kind
	for _, k := range kinds {
		if k.yieldsTo&^tried != 0 {
			t.Errorf("correction %b yields to one that has not been tried", k.kind)
		}
		tried |= k.kind
	}
}
