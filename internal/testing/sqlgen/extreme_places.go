package sqlgen

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/rellab-db/rellab/vector"
)

// Engine is another database, which reads a table from a CSV file by COPY as PostgreSQL does.
type Engine struct {
	Name string
	DB   *sql.DB
	// URL is the address by which rellab can attach it.
	URL string
	// TypeName returns its spelling of a type.
	TypeName func(vector.Type) string
	// Holds reports whether it has a type, with rellab's semantics, and this value of it.
	Holds func(t vector.Type, value string) bool
}

// Postgres connects to a server on this machine, in which it will replace tables. The caller must have registered the driver "pgx".
func Postgres(url string) (*Engine, error) {
	db, err := sql.Open("pgx", url+"&default_query_exec_mode=exec&max_parallel_workers_per_gather=0")
	return &Engine{
		Name: "PostgreSQL", DB: db, URL: url,
		Holds: func(t vector.Type, _ string) bool { return !t.HasNanos() },
		TypeName: func(t vector.Type) string {
			return strings.NewReplacer("TINYINT", "SMALLINT", "DOUBLE", "FLOAT8", "TEXT", `TEXT COLLATE "C"`).Replace(t.String())
		},
	}, err
}

const csvOptions = ` (format csv, header true, delimiter ',', quote '"', escape '"', null '\N')`

// loading returns the statements that read a table from its file in a folder.
func (t *typedTable) loading(folder string, typeName func(vector.Type) string) []string {
	return []string{"DROP TABLE IF EXISTS " + t.name, t.definition(typeName), fmt.Sprintf("COPY %s FROM '%s'%s", t.name, t.path(folder, ".csv"), csvOptions)}
}

func (t *typedTable) path(folder, extension string) string {
	return filepath.Join(folder, t.name+extension)
}

func execAll(ctx context.Context, db *sql.DB, statements ...string) error {
	for _, statement := range statements {
		if _, err := db.ExecContext(ctx, statement); err != nil {
			return fmt.Errorf("%.200s: %w", statement, err)
		}
	}
	return nil
}

// place is somewhere that rellab reads tables from.
type place struct {
	name     string
	mostRows int
	// holds, if it is not nil, tells the types and values that can be kept there.
	holds func(vector.Type, string) bool
	// put puts a table there, and returns the statements that give the subject that table.
	put func(j *typedJudge, t *typedTable) ([]string, error)
}

func (x Extremes) places() []place {
	// Sources that are read row by row get smaller tables.
	const slowRows = 30_000
	memory := place{name: "memory", mostRows: math.MaxInt, put: func(j *typedJudge, t *typedTable) ([]string, error) {
		return t.loading(j.folder, vector.Type.String), nil
	}}
	places := []place{
		memory, memory, memory, inFile(".parquet"), inFile(".parquet"), inFile(".arrow"),
		{name: "CSV", mostRows: slowRows, put: inCSV}, {name: "SQLite", mostRows: slowRows / 3, holds: sqliteHolds, put: inSQLite},
	}
	if pg := x.Postgres; pg != nil {
		places = append(places, place{pg.Name, slowRows, pg.Holds, func(j *typedJudge, t *typedTable) ([]string, error) {
			if j.oracle != pg {
				if err := execAll(j.ctx, pg.DB, t.loading(j.folder, pg.TypeName)...); err != nil {
					return nil, err
				}
			}
			return attaching(pg.URL, t), nil
		}})
	}
	return places
}

// inFile has rellab write a file, in a format that counts a timestamp's nanoseconds in 64 bits.
func inFile(extension string) place {
	holds := func(t vector.Type, text string) bool {
		value, _ := vector.TryParse(t, text)
		_, fits := value.Wide().Int64()
		return fits || !t.HasNanos()
	}
	return place{extension, math.MaxInt, holds, func(j *typedJudge, t *typedTable) ([]string, error) {
		path := t.path(j.folder, extension)
		return []string{fmt.Sprintf("CREATE VIEW %s AS SELECT * FROM '%s'", t.name, path)}, execAll(j.ctx, j.reference, fmt.Sprintf("COPY %s TO '%s'", t.name, path))
	}}
}

func inCSV(j *typedJudge, t *typedTable) ([]string, error) {
	return []string{fmt.Sprintf(`%s WITH ('path' = '%s', 'null' = '\N')`, t.definition(vector.Type.String), t.path(j.folder, ".csv"))}, nil
}

func attaching(address string, t *typedTable) []string {
	return []string{fmt.Sprintf("ATTACH '%s' AS of_%s", address, t.name), fmt.Sprintf("CREATE VIEW %s AS SELECT * FROM of_%[1]s.%[1]s", t.name)}
}

// sqliteHolds leaves out what SQLite would keep as a double that is not exact, and NaN, which it takes for NULL.
func sqliteHolds(t vector.Type, value string) bool {
	return t.Precision <= 15 && t != vector.Real && !t.HasNanos() && value != "NaN"
}

func inSQLite(j *typedJudge, t *typedTable) (_ []string, err error) {
	path := filepath.Join(j.folder, "tables.db")
	db, err := sql.Open("sqlite", path)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	const rowsAtOnce = 500
	statements := []string{"PRAGMA synchronous = OFF", t.definition(vector.Type.String)}
	var rows []string
	for row := range t.columns[0].cells {
		values := make([]string, len(t.columns))
		for i, c := range t.columns {
			switch cell := c.cells[row]; {
			case cell == null:
				values[i] = "NULL"
			case c.t.IsNumeric() || c.t == vector.Boolean:
				values[i] = strings.Replace(cell, "Infinity", "1e999", 1)
			default:
				values[i] = vector.TextValue(cell).SQL()
			}
		}
		rows = append(rows, "("+strings.Join(values, ", ")+")")
		if len(rows) == rowsAtOnce || row == len(t.columns[0].cells)-1 {
			statements, rows = append(statements, "INSERT INTO "+t.name+" VALUES "+strings.Join(rows, ", ")), nil
		}
	}
	return attaching(path, t), execAll(j.ctx, db, statements...)
}

// open loads the tables into the reference and the oracle, and puts them where the subject reads them.
func (j *typedJudge) open(tables []*typedTable, p place, settings string) (err error) {
	j.subject, _ = sql.Open("rellab", "?files=any") // It fails only for a driver that is not registered.
	if j.reference, err = sql.Open("rellab", "?files=any"); err != nil {
		return err
	}
	const readable = 0o755 // by the user of a server
	if err := os.Chmod(j.folder, readable); err != nil {
		return err
	}
	for _, t := range tables {
		err = os.WriteFile(t.path(j.folder, ".csv"), t.csv(), readable)
		if err == nil {
			err = execAll(j.ctx, j.reference, t.loading(j.folder, vector.Type.String)...)
		}
		if err == nil && j.oracle != nil {
			err = execAll(j.ctx, j.oracle.DB, append(t.loading(j.folder, j.oracle.TypeName), "ANALYZE "+t.name)...)
		}
		var statements []string
		if err == nil {
			statements, err = p.put(j, t)
		}
		if err != nil {
			return err
		}
		j.setup = append(j.setup, statements...)
	}
	j.setup = append(j.setup, settings)
	return errors.Join(execAll(j.ctx, j.subject, j.setup...), execAll(j.ctx, j.reference, "SET optimizer = off; SET threads = 1"))
}
