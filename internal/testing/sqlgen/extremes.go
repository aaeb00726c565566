package sqlgen

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	"github.com/rellab-db/rellab/vector"
)

// Extremes looks for wrong answers on data that is hard to get right: the extreme values of each type, an outlier
// late in a column, blocks of NULLs, and mixed types in one comparison. Each seed picks where rellab reads the
// tables from, and whether it has a memory limit. The caller must have registered the drivers "rellab" and "sqlite".
type Extremes struct {
	// The larger table has from FewestRows to MostRows, and more often few.
	FewestRows, MostRows int
	// Queries is how many are tried for a seed.
	Queries int
	// Oracle, if it is not nil, gives the right answers. Where it has none, the plan as written does, on tables in memory.
	Oracle *Engine
	// Postgres, if it is not nil, is one of the places that rellab reads from. It may also be the Oracle.
	Postgres *Engine
}

// Tally counts queries by what they were held against.
type Tally struct {
	Oracle, AsWritten int
	// Unjudged are those that end in an error that their data causes, such as an overflow, or take too long as written.
	Unjudged int
}

// Add adds other to t.
func (t *Tally) Add(other Tally) {
	t.Oracle, t.AsWritten, t.Unjudged = t.Oracle+other.Oracle, t.AsWritten+other.AsWritten, t.Unjudged+other.Unjudged
}

var extremeTypes = []vector.Type{
	vector.TinyInt, vector.SmallInt, vector.Integer, vector.BigInt, vector.BigInt,
	vector.Decimal(12, 2), vector.Decimal(18, 4), vector.Decimal(20, 0), vector.Decimal(38, 0), vector.Decimal(38, 10),
	vector.Real, vector.Double, vector.Text, vector.Text, vector.Boolean, vector.Date, vector.Timestamp, vector.TimestampNano, vector.TimestampNano,
}

// Search tries the queries of one seed. The first that is wrong ends it, with a *Failure whose query has been shrunk.
// The failure's setup reads files, which are then left in place.
func (x Extremes) Search(ctx context.Context, seed uint64) (tally Tally, err error) {
	random := rand.New(rand.NewPCG(seed, 0))
	places := x.places()
	place := places[seed%uint64(len(places))]
	holds := func(t vector.Type, value string) bool {
		return (x.Oracle == nil || x.Oracle.Holds(t, value)) && (place.holds == nil || place.holds(t, value))
	}
	types := slices.DeleteFunc(slices.Clone(extremeTypes), func(t vector.Type) bool { return !holds(t, ordinary(t, 0, false)) })
	fewest, most := float64(max(x.FewestRows, 1)), float64(min(x.MostRows, max(place.mostRows, x.FewestRows)))
	rows := int(fewest * math.Pow(most/fewest, math.Pow(random.Float64(), 4)))
	tables := []*typedTable{
		newTypedTable(random, "t0", rows, types, holds),
		newTypedTable(random, "t1", x.FewestRows+random.IntN(max(rows-x.FewestRows, 0)+1), types, holds),
	}
	j := &typedJudge{ctx: ctx, oracle: x.Oracle}
	defer j.Close()
	if j.folder, err = os.MkdirTemp("", "rellab-extremes"); err != nil {
		return tally, err
	}
	settings := "SET threads = 2"
	if seed/uint64(len(places))%2 == 1 {
		settings += "; SET memory_limit = '1MB'"
	}
	if err := j.open(tables, place, settings); err != nil {
		return tally, fmt.Errorf("seed %d, %s: %w", seed, place.name, err)
	}
	generate := func(c *choices) string {
		return (&typedGenerator{choices: c, tables: tables, types: types, holds: holds}).query()
	}
	for i := range uint64(x.Queries) {
		drawn := newChoices(seed, i+1)
		query := generate(drawn)
		if _, wrong := j.Check(query); wrong != nil {
			tally = j.tally
			f := &Failure{Seed: seed, Setup: j.setup, Query: query, Cause: wrong}
			if !errors.Is(wrong, context.DeadlineExceeded) { // Each try would take as long.
				f.shrinkQuery(j, generate, drawn.made)
			}
			return tally, f
		}
	}
	return j.tally, os.RemoveAll(j.folder)
}

// typedJudge holds a subject, which is rellab as users run it, against an oracle or the plan as written.
type typedJudge struct {
	ctx                context.Context
	oracle             *Engine
	subject, reference *sql.DB
	folder             string
	// setup has the statements that made the subject.
	setup []string
	tally Tally
}

// Close implements Judge.
func (j *typedJudge) Close() {
	for _, db := range []*sql.DB{j.subject, j.reference} {
		if db != nil {
			_ = db.Close()
		}
	}
}

// Check implements Judge.
func (j *typedJudge) Check(query string) (judged bool, wrong error) {
	got, err := fetch(j.ctx, j.subject, query, nil, 15*Timeout)
	switch {
	case err != nil && strings.Contains(err.Error(), "memory_limit"): // Not all operators can spill.
	case errors.Is(err, context.DeadlineExceeded):
		return true, err
	case err != nil:
		// The plan as written may spare itself a row that fails, by a filter from a join. A profiled run has no such filters.
		if _, referenceErr := fetch(j.ctx, j.reference, "EXPLAIN ANALYZE "+query, nil, Timeout); referenceErr == nil || !IsExcusable(referenceErr) {
			return true, fmt.Errorf("the data is not the cause of: %w", err)
		}
	default:
		if j.oracle != nil {
			if want, err := fetch(j.ctx, j.oracle.DB, query, got.numeric, Timeout); err == nil {
				j.tally.Oracle++
				return true, got.differs(want, j.oracle.Name)
			}
		}
		if want, err := fetch(j.ctx, j.reference, query, nil, Timeout); err == nil {
			j.tally.AsWritten++
			return true, got.differs(want, "the plan as written")
		}
	}
	j.tally.Unjudged++
	return false, nil
}
