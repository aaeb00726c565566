package suites

import (
	"context"
	"database/sql"
	_ "embed" // for the project's own suites
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/rellab-db/rellab/benchmarks/peers/duck"
)

// A Suite is a benchmark that DuckDB can generate.
type Suite string

// The suites.
const (
	H     Suite = "tpch"
	DS    Suite = "tpcds"
	Wide  Suite = "wide"
	Graph Suite = "graph"
)

var (
	//go:embed wide_data.sql
	wideData string
	//go:embed wide_queries.sql
	wideQueries string
	//go:embed graph_data.sql
	graphData string
	//go:embed graph_queries.sql
	graphQueries string

	// written has the queries of the suites that are this project's own.
	written = map[Suite]string{Wide: wideQueries, Graph: graphQueries}

	// generators are the scripts that make each suite's tables.
	generators = map[Suite]string{H: "CALL dbgen(sf = {scale});", DS: "CALL dsdgen(sf = {scale});", Wide: wideData, Graph: graphData}
)

// A Query is one query of a suite.
type Query struct {
	Number  int
	Variant int // 0 for the suite's own text
	SQL     string
}

// Name is the query's number, followed by its variant's if it is one.
func (q Query) Name() string {
	if q.Variant == 0 {
		return fmt.Sprintf("%02d", q.Number)
	}
	return fmt.Sprintf("%02d.%d", q.Number, q.Variant)
}

// Queries returns the suite's queries in order. The database must be a DuckDB.
func (s Suite) Queries(ctx context.Context, db *sql.DB) ([]Query, error) {
	var queries []Query
	if written[s] != "" {
		for text := range strings.SplitSeq(strings.TrimSuffix(written[s], ";\n"), ";\n") {
			queries = append(queries, Query{Number: len(queries) + 1, SQL: text})
		}
		return queries, nil
	}
	rows, err := db.QueryContext(ctx, fmt.Sprintf("SELECT query_nr, query FROM %s_queries() ORDER BY 1", s))
	if err != nil {
		return nil, err
	}
	for rows.Next() {
		var query Query
		if err := rows.Scan(&query.Number, &query.SQL); err != nil {
			return nil, errors.Join(err, rows.Close())
		}
		queries = append(queries, query)
	}
	return queries, rows.Err()
}

// Generate writes a Parquet file for each table to a subfolder of cache, unless that is there
// already, and returns the subfolder.
func (s Suite) Generate(ctx context.Context, cache string, scale float64) (folder string, err error) {
	generator, known := generators[s]
	if !known {
		return "", fmt.Errorf("no suite %q: use %s, %s, %s or %s", s, H, DS, Wide, Graph)
	}
	folder = filepath.Join(cache, fmt.Sprintf("%s-sf%g", s, scale))
	if _, err := os.Stat(folder); err == nil {
		return folder, nil
	}
	if err := os.MkdirAll(cache, 0o755); err != nil {
		return "", err
	}
	partial, err := os.MkdirTemp(cache, "partial-")
	if err != nil {
		return "", err
	}
	db, err := duck.Open(0)
	if err != nil {
		return "", errors.Join(err, os.RemoveAll(partial))
	}
	defer func() { err = errors.Join(err, db.Close(), os.RemoveAll(partial)) }()
	script := strings.ReplaceAll(generator, "{scale}", fmt.Sprint(scale)) + "EXPORT DATABASE " + quote(partial) + " (FORMAT parquet)"
	if _, err := db.ExecContext(ctx, script); err != nil {
		return "", err
	}
	for _, name := range []string{"schema.sql", "load.sql"} {
		if err := os.Remove(filepath.Join(partial, name)); err != nil {
			return "", err
		}
	}
	return folder, os.Rename(partial, folder)
}

// Load makes a TABLE or a VIEW, as kind says, of each Parquet file in folder.
func Load(ctx context.Context, db *sql.DB, folder, kind string) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		table := strings.TrimSuffix(entry.Name(), ".parquet")
		path := quote(filepath.Join(folder, entry.Name()))
		if _, err := db.ExecContext(ctx, fmt.Sprintf("CREATE %s %s AS SELECT * FROM %s", kind, table, path)); err != nil {
			return fmt.Errorf("loading %s: %w", table, err)
		}
	}
	return nil
}

func quote(text string) string {
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}

// DefaultCache returns the usual folder for [Suite.Generate].
func DefaultCache() string {
	folder, _ := os.UserCacheDir() // With no home, the cache is in the working folder.
	return filepath.Join(folder, "rellab")
}
