package database

import (
	"context"
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/export/sqltext"
	"github.com/rellab-db/rellab/internal/secret"
)

// Address says where a database is.
type Address struct {
	Dialect *sqltext.Dialect
	// Name is the database's own, or its file's up to the first dot.
	Name string
	// File is set for a database in a file.
	File string
	text string
}

// drivers are the names under which each dialect's drivers register, and the package of the first.
var drivers = map[*sqltext.Dialect]struct {
	names  []string
	source string
}{
	sqltext.Postgres: {[]string{"pgx", "postgres"}, "github.com/jackc/pgx/v5/stdlib"},
	sqltext.SQLite:   {[]string{"sqlite", "sqlite3"}, "modernc.org/sqlite"},
}

// ParseAddress reads a postgres:// URL, or the path of a SQLite file: one that ends in .sqlite,
// .sqlite3 or .db, or has sqlite: before it. It reports whether text is either. A dialect, if given, settles that.
func ParseAddress(text string, dialect *sqltext.Dialect) (Address, bool) {
	scheme, rest, _ := strings.Cut(text, ":")
	switch extension := strings.ToLower(filepath.Ext(text)); {
	case dialect == sqltext.Postgres, dialect == nil && (scheme == "postgres" || scheme == "postgresql"):
		a := Address{Dialect: sqltext.Postgres, Name: "postgres", text: text}
		if u, err := url.Parse(text); err == nil && u.Scheme != "" && len(u.Path) > 1 && !strings.Contains(u.Path, "@") {
			a.Name = u.Path[1:]
		}
		return a, true
	case dialect != nil && dialect != sqltext.SQLite:
		return Address{}, false
	case scheme == "sqlite":
		text = strings.TrimPrefix(rest, "//")
	case dialect == nil && extension != ".sqlite" && extension != ".sqlite3" && extension != ".db":
		return Address{}, false
	}
	name, _, _ := strings.Cut(filepath.Base(text), ".")
	return Address{Dialect: sqltext.SQLite, Name: name, File: text}, true
}

// Open is the function [Open] on a pool of its own, by a driver that the program has imported. A file is opened
// only to be read. Connections close by themselves when they are idle, and the pool once nothing can use it.
func (a Address) Open(ctx context.Context, name, schema string) (*catalog.Schema, error) {
	if runtime.GOOS == "js" { // The linker can then leave the adapter out of the lab's engine.
		return nil, fmt.Errorf("a %s database cannot be opened in a browser", a.Dialect)
	}
	d, text := &database{Options: Options{Dialect: a.Dialect, Schema: schema}, name: name, hide: secret.HidingThoseOf(a.text)}, a.text
	known := drivers[a.Dialect]
	driver := slices.IndexFunc(known.names, func(name string) bool { return slices.Contains(sql.Drivers(), name) })
	if driver < 0 {
		return nil, fmt.Errorf("this program has no driver for %s; import %s", a.Dialect, known.source)
	}
	if a.File != "" {
		path, err := filepath.Abs(a.File)
		if err == nil {
			_, err = os.Stat(path)
		}
		if err != nil {
			return nil, err
		}
		d.file, text = path, (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: "mode=ro"}).String()
	}
	var err error
	if d.pool, err = sql.Open(known.names[driver], text); err != nil {
		return nil, d.failure(ctx, err)
	}
	d.pool.SetConnMaxIdleTime(10 * time.Second)
	if d.file != "" { // Only a connection that was open before can tell that nothing has changed.
		d.pool.SetMaxIdleConns(runtime.GOMAXPROCS(0) + 2)
		d.pool.SetConnMaxIdleTime(time.Hour)
	}
	runtime.AddCleanup(d, func(pool *sql.DB) { _ = pool.Close() }, d.pool) // It has only read.
	return d.open(ctx)
}
