// Package freshness keeps a plan from trusting a table's description after another client has made it untrue.
//
// Some column types are inferred from a table's rows, so that to check them takes a scan. A statement should
// pay only for the columns that it reads, but those are known only once it has been built. So [Build] builds
// it on the types of last time, checks the columns that the plan reads, and builds again if one has changed.
package freshness

import (
	"context"
	"fmt"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/catalog"
)

// Source is the source of a table that others may change.
type Source interface {
	// IsFresh reports whether the table's definition, and the types of its columns at these positions, are still as described.
	IsFresh(ctx context.Context, positions []int) (bool, error)
}

// Unchecked collects the tables that were loaded for one statement without a look at their rows.
type Unchecked struct{ tables []*catalog.Table }

type uncheckedKey struct{}

// UncheckedOf returns the collection of the [Build] that ctx belongs to. Outside one it is nil, and
// whoever loads a table must check all its columns.
func UncheckedOf(ctx context.Context) *Unchecked {
	unchecked, _ := ctx.Value(uncheckedKey{}).(*Unchecked)
	return unchecked
}

// Add adds a table whose source is a [Source].
func (u *Unchecked) Add(table *catalog.Table) {
	if !slices.Contains(u.tables, table) {
		u.tables = append(u.tables, table)
	}
}

// Build returns what build does when all that it reads is described as it is now.
func Build(ctx context.Context, build func(context.Context) (algebra.Rel, error)) (algebra.Rel, error) {
	unchecked := new(Unchecked)
	plan, err := build(context.WithValue(ctx, uncheckedKey{}, unchecked))
	var read map[*catalog.Table][]int
	if err == nil && len(unchecked.tables) > 0 {
		read = columnsRead(plan)
	}
	for _, table := range unchecked.tables {
		positions, scanned := read[table]
		if !scanned { // An error, or a row of metadata.COLUMNS, may rest on any column's type.
			positions = table.Positions()
		}
		if fresh, checkErr := table.Source.(Source).IsFresh(ctx, positions); checkErr != nil || !fresh {
			return build(ctx)
		}
	}
	return plan, err
}

// Check returns an error if a plan that was built earlier rests on a description that is no longer true.
func Check(ctx context.Context, plan algebra.Rel) error {
	for table, positions := range columnsRead(plan) {
		fresh, err := table.Source.(Source).IsFresh(ctx, positions)
		if err != nil {
			return err
		}
		if !fresh {
			return Stale(table.Name)
		}
	}
	return nil
}

// Stale returns the error of a plan whose table is no longer as described.
func Stale(table string) error {
	return fmt.Errorf("the columns or keys of table %s have changed since the plan was built; run the query again", table)
}

// columnsRead returns the positions that a plan reads of each table that has a [Source].
func columnsRead(plan algebra.Rel) map[*catalog.Table][]int {
	used := plan.Props().Cols
	var scans []*algebra.Scan
	algebra.WalkAll(plan, func(r algebra.Rel) {
		used = used.Union(r.Props().Uses)
		switch r := r.(type) {
		case *algebra.SharedScan:
			used = used.Union(algebra.SetOf(r.Sources...))
		case *algebra.Scan:
			if _, changes := r.Table.Source.(Source); changes {
				scans = append(scans, r)
			}
		}
	})
	read := make(map[*catalog.Table][]int)
	for _, scan := range scans {
		read[scan.Table] = append(read[scan.Table], scan.Keep(used).Positions...)
	}
	return read
}
