package system

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgconn/ctxwatch"

	"github.com/rellab-db/rellab/export/sqltext"
	"github.com/rellab-db/rellab/internal/pgserver"
	"github.com/rellab-db/rellab/internal/secret"
	"github.com/rellab-db/rellab/internal/slice"
)

// postgres keeps its tables in a schema of its own, and touches no other.
type postgres struct {
	config *pgconn.Config
	conn   *pgconn.PgConn
	schema string
	// collapseLimit is the connection's, or 0 before one is set.
	collapseLimit int
	stop          func()
}

// Postgres connects to the server at a URL, or starts a private one if that is empty. A query may use some threads.
func Postgres(ctx context.Context, url string, threads int) (_ *System, err error) {
	p := &postgres{schema: "rellab_bench_" + strings.ToLower(rand.Text()[:12]), stop: func() {}}
	if url == "" {
		// The memory is that of a server for analytics. Compiling a query would take longer than most take to run.
		settings := []string{"shared_buffers=1GB", "work_mem=256MB", "jit=off", "autovacuum=off", "random_page_cost=1.1"}
		var stop func()
		if url, stop, err = pgserver.Start(ctx, pgserver.Options{Password: rand.Text(), Locale: []string{"--locale", "C"}, Settings: settings}); err != nil {
			return nil, err
		}
		p.stop = stop
	}
	s := &System{engine: p, Name: "postgres", dialect: sqltext.Postgres, showsAliases: true}
	if s.Description, err = p.open(ctx, url, threads); err != nil {
		_ = p.Close(context.WithoutCancel(ctx)) // The first error is the cause.
		return nil, fmt.Errorf("postgres: %s", secret.HidingThoseOf(url)(err.Error()))
	}
	return s, nil
}

func (p *postgres) open(ctx context.Context, url string, threads int) (description string, err error) {
	if p.config, err = pgconn.ParseConfig(url); err != nil {
		return "", err
	}
	// A query that takes too long is cancelled on the server, where it would otherwise go on and slow the next.
	p.config.BuildContextWatcherHandler = func(conn *pgconn.PgConn) ctxwatch.Handler {
		return &pgconn.CancelRequestContextWatcherHandler{Conn: conn, DeadlineDelay: 5 * time.Second}
	}
	for name, value := range map[string]string{
		"search_path": p.schema, "timezone": "UTC", "datestyle": "ISO", "client_encoding": "UTF8", "standard_conforming_strings": "on",
		"max_parallel_workers_per_gather": strconv.Itoa(threads - 1),
	} {
		p.config.RuntimeParams[name] = value
	}
	const settings = `SELECT name || ' ' || current_setting(name) FROM pg_settings WHERE name IN ('shared_buffers', 'work_mem', 'jit',
		'random_page_cost', 'geqo_threshold', 'default_statistics_target', 'max_parallel_workers_per_gather') ORDER BY name`
	err = p.query(ctx, "CREATE SCHEMA "+p.schema+"; "+settings, false, func(cells []*string) { description += ", " + *cells[0] })
	if err != nil {
		return "", err
	}
	return "PostgreSQL " + p.conn.ParameterStatus("server_version") + description, nil
}

// ready connects if need be. With a collapse limit of 1, PostgreSQL keeps the written order of joins. With a high one it
// searches all orders, where by default it would for only eight tables.
func (p *postgres) ready(ctx context.Context, forced bool) (err error) {
	if p.conn == nil || p.conn.IsClosed() {
		p.collapseLimit = 0
		if p.conn, err = pgconn.ConnectConfig(ctx, p.config); err != nil {
			return err
		}
	}
	limit := 1000
	if forced {
		limit = 1
	}
	if limit != p.collapseLimit {
		if err = p.conn.Exec(ctx, fmt.Sprintf("SET join_collapse_limit = %d; SET from_collapse_limit = %[1]d", limit)).Close(); err == nil {
			p.collapseLimit = limit
		}
	}
	return err
}

func (p *postgres) query(ctx context.Context, sql string, forced bool, emit func(cells []*string)) error {
	if err := p.ready(ctx, forced); err != nil {
		return err
	}
	results := p.conn.Exec(ctx, sql)
	for results.NextResult() {
		for rows := results.ResultReader(); rows.NextRow(); {
			if emit != nil {
				emit(slice.Map(rows.Values(), textOrNil))
			}
		}
	}
	if err := results.Close(); err == nil || ctx.Err() == nil {
		return err
	}
	return ctx.Err()
}

func textOrNil(value []byte) *string {
	if value == nil {
		return nil
	}
	return new(string(value))
}

// postgresNode is one of EXPLAIN's JSON.
type postgresNode struct {
	Alias string
	Rows  float64 `json:"Plan Rows"`
	Plans []postgresNode
}

func (n postgresNode) node() *node {
	return &node{n.Alias, n.Rows, slice.Map(n.Plans, postgresNode.node)}
}

func (p *postgres) explain(ctx context.Context, sql string, forced bool) (*node, error) {
	var text string
	if err := p.query(ctx, "EXPLAIN (FORMAT JSON) "+sql, forced, func(cells []*string) { text = *cells[0] }); err != nil {
		return nil, err
	}
	var plans [1]struct{ Plan postgresNode }
	err := json.Unmarshal([]byte(text), &plans)
	return plans[0].Plan.node(), err
}

func (p *postgres) copyInto(ctx context.Context, table string, write func(io.Writer) error) error {
	reader, writer := io.Pipe()
	go func() { writer.CloseWithError(write(writer)) }()
	_, err := p.conn.CopyFrom(ctx, reader, "COPY "+table+" FROM STDIN (FORMAT csv, HEADER)")
	return errors.Join(err, reader.Close())
}

// analyze also vacuums, without which the first queries would, and an index alone could answer none.
func (p *postgres) analyze(ctx context.Context, tables []string) (bytes int64, err error) {
	if len(tables) == 0 {
		return 0, nil
	} else if err := p.query(ctx, "VACUUM (ANALYZE) "+strings.Join(tables, ", "), false, nil); err != nil {
		return 0, err
	}
	err = p.query(ctx, "SELECT coalesce(sum(pg_column_size(s.*)), 0) FROM pg_stats s WHERE schemaname = current_schema", false, func(cells []*string) {
		bytes, _ = strconv.ParseInt(*cells[0], 10, 64) // Zero means unknown.
	})
	return bytes, err
}

func (p *postgres) Close(ctx context.Context) error {
	defer p.stop()
	if p.conn == nil {
		return nil
	}
	if err := p.query(ctx, "DROP SCHEMA IF EXISTS "+p.schema+" CASCADE", false, nil); err != nil {
		return fmt.Errorf("the schema %s is left in PostgreSQL: %w", p.schema, err)
	}
	return p.conn.Close(ctx)
}
