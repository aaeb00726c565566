package fuzz

import (
	"context"
	"fmt"

	_ "github.com/jackc/pgx/v5/stdlib" // registers the driver
	_ "modernc.org/sqlite"             // registers the driver

	"github.com/rellab-db/rellab/benchmarks/peers/duck"
	"github.com/rellab-db/rellab/internal/testing/sqlgen"
	"github.com/rellab-db/rellab/internal/testing/testpostgres"
	"github.com/rellab-db/rellab/vector"
)

// StartEngines gives a search a PostgreSQL of its own to attach, and its oracle: postgres, duckdb or none.
func StartEngines(ctx context.Context, x *sqlgen.Extremes, oracle string) (stop func(), err error) {
	url, stop, err := testpostgres.Start(ctx)
	if err != nil {
		return nil, err
	}
	x.Postgres, err = sqlgen.Postgres(url)
	switch {
	case err != nil || oracle == "none":
	case oracle == "postgres":
		x.Oracle = x.Postgres
	case oracle == "duckdb":
		x.Oracle, err = DuckDB()
	default:
		err = fmt.Errorf("no oracle %q", oracle)
	}
	if err != nil {
		stop()
	}
	return stop, err
}

// DuckDB returns an oracle for extremes. Unlike PostgreSQL it has nanoseconds, in 64 bits. But it compares a REAL
// with an exact number as two REALs, and rounds a long decimal twice on its way to a double or to a common type.
func DuckDB() (*sqlgen.Engine, error) {
	db, err := duck.Open(1)
	return &sqlgen.Engine{Name: "DuckDB", DB: db, TypeName: vector.Type.String, Holds: func(t vector.Type, text string) bool {
		value, _ := vector.TryParse(t.InNanos(), text)
		_, fits := value.Wide().Int64()
		return t != vector.Real && t.Precision <= 15 && (fits || !t.HasNanos())
	}}, err
}
