package system

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/rellab-db/rellab/benchmarks/internal/child"
	"github.com/rellab-db/rellab/export/sqltext"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vector"
)

// duckDB is DuckDB's command-line program. Its tables are in a file, since the only way to end a query is to kill it.
type duckDB struct {
	program, folder string
	threads         int
	process         *child.Process
	forced          bool
	// end is the line that the program prints after each reply.
	end string
}

// DuckDB starts a program, by default the one that RELLAB_DUCKDB names or else duckdb. A query may use some threads.
func DuckDB(ctx context.Context, program string, threads int) (_ *System, err error) {
	d := &duckDB{threads: threads, end: rand.Text()}
	if d.program, err = exec.LookPath(cmp.Or(program, os.Getenv("RELLAB_DUCKDB"), "duckdb")); err != nil {
		return nil, fmt.Errorf("DuckDB's command-line program was not found; RELLAB_DUCKDB may name it: %w", err)
	}
	if d.folder, err = os.MkdirTemp("", "rellab-duckdb"); err != nil {
		return nil, err
	}
	s := &System{engine: d, Name: "duckdb", dialect: sqltext.DuckDB, keepsBuildSides: true}
	err = d.query(ctx, "SELECT version()", false, func(cells []*string) { s.Description = fmt.Sprintf("DuckDB %s, threads %d", *cells[0], threads) })
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", d.program, err), d.Close(ctx))
	}
	return s, nil
}

// send runs statements, and returns what the program prints: rows as lines of JSON, and errors as text.
func (d *duckDB) send(ctx context.Context, sql string, forced bool) (lines []string, err error) {
	var before string
	if d.process == nil {
		command := exec.Command(d.program, "-batch", "-init", os.DevNull, "-jsonlines", filepath.Join(d.folder, "bench.db")) //nolint:gosec,noctx // The user names it, and each exchange has a context.
		if d.process, err = child.Start(command); err != nil {
			return nil, err
		}
		d.forced, before = false, fmt.Sprintf("SET threads = %d; SET autoinstall_known_extensions = false;\n", d.threads)
	}
	if forced != d.forced {
		d.forced = forced
		before += map[bool]string{true: "SET disabled_optimizers = 'join_order,build_side_probe_side';\n", false: "SET disabled_optimizers = '';\n"}[forced]
	}
	err = d.process.Exchange(ctx, before+sql+";\n.print "+d.end, func(line string) bool {
		line, isLast := strings.CutSuffix(line, d.end) // No line break ends a plan.
		if line != "" && line != "{" {                 // Version 1.5 prints a lone brace for a result with no rows.
			lines = append(lines, line)
		}
		return !isLast
	})
	if ctx.Err() != nil || err != nil {
		d.process.Stop(ctx)
		d.process = nil
	}
	return lines, err
}

func (d *duckDB) query(ctx context.Context, sql string, forced bool, emit func(cells []*string)) error {
	if emit != nil { // The program's own JSON has no text for some values, such as NaN.
		sql = "SELECT list_value(UNPACK(CAST(COLUMNS(*) AS VARCHAR))) AS cells FROM (" + sql + ")"
	}
	lines, err := d.send(ctx, sql, forced)
	for i, line := range lines {
		var row struct{ Cells []*string }
		if json.Unmarshal([]byte(line), &row) != nil {
			return cmp.Or(err, errors.New(strings.Join(lines[i:], "\n")))
		} else if emit != nil {
			emit(row.Cells)
		}
	}
	return err
}

// duckDBNode is one of EXPLAIN's JSON.
type duckDBNode struct {
	Children []duckDBNode
	Extra    struct {
		Table string
		Rows  string `json:"Estimated Cardinality"`
	} `json:"extra_info"`
}

func (n duckDBNode) node() *node {
	rows, err := strconv.ParseFloat(n.Extra.Rows, 64)
	if err != nil {
		rows = -1
	}
	return &node{n.Extra.Table[strings.LastIndex(n.Extra.Table, ".")+1:], rows, slice.Map(n.Children, duckDBNode.node)}
}

func (d *duckDB) explain(ctx context.Context, sql string, forced bool) (*node, error) {
	lines, err := d.send(ctx, "EXPLAIN (FORMAT JSON) "+sql, forced)
	if err != nil {
		return nil, err
	}
	text := strings.Join(lines, "\n")
	var plans [1]duckDBNode
	if start := strings.Index(text, "["); start < 0 || json.Unmarshal([]byte(text[start:]), &plans) != nil { // A title stands above the plan.
		return nil, errors.New(text)
	}
	return plans[0].node(), nil
}

func (d *duckDB) copyInto(ctx context.Context, table string, write func(io.Writer) error) error {
	file, err := os.Create(filepath.Join(d.folder, "rows.csv"))
	if err != nil {
		return err
	}
	if err := errors.Join(write(file), file.Close()); err != nil {
		return err
	}
	const options = `AUTO_DETECT false, HEADER, DELIMITER ',', QUOTE '"', ESCAPE '"', ALLOW_QUOTED_NULLS false`
	return d.query(ctx, fmt.Sprintf("COPY %s FROM %s (%s); CHECKPOINT", table, vector.TextValue(file.Name()).SQL(), options), false, nil)
}

// analyze does nothing, since DuckDB gathers its statistics while it loads.
func (d *duckDB) analyze(context.Context, []string) (int64, error) { return 0, nil }

func (d *duckDB) Close(ctx context.Context) error {
	if d.process != nil {
		d.process.Stop(ctx)
	}
	return os.RemoveAll(d.folder)
}
