package engines

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/duckdb/duckdb-go/v2"
	_ "github.com/jackc/pgx/v5/stdlib"           // registers pgx
	_ "github.com/trinodb/trino-go-client/trino" // registers trino
	_ "modernc.org/sqlite"                       // registers sqlite

	"github.com/rellab-db/rellab/benchmarks/peers/mysql"
	"github.com/rellab-db/rellab/export/sqltext"
	"github.com/rellab-db/rellab/internal/pgserver"
	"github.com/rellab-db/rellab/internal/testing/testpostgres"
)

// FlinkStreams names Flink in streaming mode.
const FlinkStreams = "flink-streams"

// Start starts an engine on loopback, with its default settings. For one that is no library and
// neither PostgreSQL nor MySQL, prefix is the conda environment that has it.
func Start(ctx context.Context, name, prefix string) (_ *Engine, err error) {
	dialect := sqltext.DialectNamed(name)
	if dialect == nil && name != DataFusion && name != Acero && name != RoundTrip && name != FlinkStreams {
		return nil, fmt.Errorf("no engine %q", name)
	}
	e, stop := &Engine{Name: name, Dialect: dialect}, func() {}
	if e.folder, err = os.MkdirTemp("", "rellab-engine"); err != nil {
		return nil, err
	}
	e.stop = func() {
		stop()
		_ = os.RemoveAll(e.folder)
	}
	err = os.Chmod(e.folder, 0o755)
	switch {
	case err != nil, name == RoundTrip:
	case dialect == sqltext.DuckDB:
		var connector *duckdb.Connector
		if connector, err = duckdb.NewConnector("?autoinstall_known_extensions=false&memory_limit=2GB", nil); err == nil {
			e.Pool = sql.OpenDB(connector)
		}
	case dialect == sqltext.SQLite:
		e.Pool, err = sql.Open("sqlite", filepath.Join(e.folder, "tables.db")+"?_pragma=synchronous(off)")
	case dialect == sqltext.Postgres:
		url, stopServer, startErr := testpostgres.Start(ctx)
		if err = startErr; err == nil {
			stop = stopServer
			e.Pool, err = sql.Open("pgx", url+"&default_query_exec_mode=describe_exec") // Tables are replaced under the same names.
		}
	case dialect == sqltext.MySQL:
		pool, stopServer, startErr := mysql.Start(ctx)
		if err = startErr; err == nil {
			e.Pool, stop = pool, stopServer
		}
	case dialect == sqltext.Trino:
		stop, err = e.startTrino(ctx, prefix)
	default:
		stop, err = e.startBridge(ctx, prefix)
	}
	if err != nil {
		e.stop()
		return nil, fmt.Errorf("starting %s: %w", name, err)
	}
	return e, nil
}

// launch returns a program of a conda environment, which writes its messages to a log, and what stops it.
func (e *Engine) launch(ctx context.Context, prefix, program string, args ...string) (*exec.Cmd, func(), error) {
	log, err := os.Create(filepath.Join(e.folder, "log"))
	command := exec.CommandContext(ctx, filepath.Join(prefix, program), args...)
	command.Dir, command.Stderr = e.folder, log
	command.Env = append(os.Environ(), "JAVA_HOME="+filepath.Join(prefix, "lib", "jvm"), "TZ=UTC", "SPARK_LOCAL_IP=127.0.0.1",
		"PATH="+filepath.Join(prefix, "bin")+string(os.PathListSeparator)+os.Getenv("PATH"))
	return command, func() {
		if command.Process != nil {
			_ = command.Process.Kill()
			_ = command.Wait() // It was killed.
		}
		_ = log.Close()
	}, err
}

func (e *Engine) logged(err error) error {
	const shown = 2000
	log, _ := os.ReadFile(filepath.Join(e.folder, "log"))
	return fmt.Errorf("%w\n%s", err, log[max(0, len(log)-shown):])
}

// startTrino starts one server, whose tables are in its memory.
func (e *Engine) startTrino(ctx context.Context, prefix string) (stop func(), err error) {
	home := filepath.Join(prefix, "opt", "trino-server")
	port, err := pgserver.FreePort()
	config := fmt.Sprintf("node.environment=test\nnode.bind-ip=127.0.0.1\nnode.internal-address=127.0.0.1\ncoordinator=true\n"+
		"http-server.http.port=%[1]d\ndiscovery.uri=http://127.0.0.1:%[1]d\nquery.max-length=100000000\n", port)
	err = errors.Join(err, os.MkdirAll(filepath.Join(e.folder, "etc", "catalog"), 0o755), os.Mkdir(filepath.Join(e.folder, "plugin"), 0o755))
	for name, text := range map[string]string{
		"config.properties":         config,
		"catalog/memory.properties": "connector.name=memory\nmemory.max-data-per-node=1GB\n",
		"catalog/files.properties": "connector.name=hive\nhive.metastore=file\nhive.metastore.catalog.dir=file://" + e.folder +
			"/metastore\nhive.parquet.use-column-names=false\nhive.timestamp-precision=MICROSECONDS\nhive.security=allow-all\n",
	} {
		err = errors.Join(err, os.WriteFile(filepath.Join(e.folder, "etc", name), []byte(text), 0o644))
	}
	for _, plugin := range []string{"memory", "hive"} { // Loading only these saves most of its start.
		err = errors.Join(err, os.Symlink(filepath.Join(home, "plugin", plugin), filepath.Join(e.folder, "plugin", plugin)))
	}
	command, stop, launchErr := e.launch(ctx, prefix, "bin/java", "-Xmx4G", "-XX:+UseG1GC", "-Djdk.attach.allowAttachSelf=true", "-Dfile.encoding=UTF-8",
		"-cp", filepath.Join(home, "lib", "*"), "-Dconfig=etc/config.properties", "io.trino.server.TrinoServer")
	if err = errors.Join(err, launchErr); err == nil {
		err = command.Start()
	}
	if err == nil {
		e.Pool, err = sql.Open("trino", fmt.Sprintf("http://rellab@127.0.0.1:%d?catalog=memory&schema=default", port))
	}
	if err != nil {
		return stop, err
	}
	for deadline := time.Now().Add(3 * time.Minute); time.Now().Before(deadline) && ctx.Err() == nil; time.Sleep(time.Second) {
		var ready int
		if err = e.Pool.QueryRowContext(ctx, "SELECT count(*) FROM system.runtime.nodes WHERE state = 'active'").Scan(&ready); err == nil && ready > 0 {
			return stop, nil
		}
	}
	return stop, e.logged(errors.Join(errors.New("it did not come up"), err))
}
