package rellab

import (
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rellab-db/rellab/adapter/database"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/function/builtin"
	"github.com/rellab-db/rellab/internal/dump"
	"github.com/rellab-db/rellab/internal/secret"
	"github.com/rellab-db/rellab/internal/store"
	rb "github.com/rellab-db/rellab/relbuilder"
	"github.com/rellab-db/rellab/sqlfront/dialect"
	"github.com/rellab-db/rellab/vecexec"
)

// Open opens data: CSV, Parquet and Arrow files, folders and patterns of them, RelaX
// datasets, Calcite models, postgres:// URLs and SQLite files if the program has imported their
// drivers, and .sql scripts and radb's .ra scripts, which are run as by [DB.Load] once the rest is open. A file's name up to its
// first dot is its table's name. With no paths the catalog is empty.
//
// SQL can touch only files under these paths. A path that ends in "?files=any",
// which may be all of it, lifts that. One that ends in "?dialect=mysql" sets the dialect.
func Open(paths ...string) (*DB, error) { return OpenWith(context.Background(), Options{}, paths...) }

// OpenWith is [Open] with options. It stops running scripts when ctx is done.
func OpenWith(ctx context.Context, options Options, paths ...string) (*DB, error) {
	var data, scripts []string
	for _, path := range paths {
		switch path, err := options.takeFrom(path); {
		case err != nil:
			return nil, err
		case dump.IsScript(path) || strings.EqualFold(filepath.Ext(path), ".ra") || isDataset(path):
			scripts = append(scripts, path)
		case path != "":
			data = append(data, path)
		}
	}
	db := newDB(options, builtin.Registry(), settings{dialect: options.Dialect.Base, memory: new(vecexec.Memory), environment: new(rb.Environment)}, false)
	for _, path := range data {
		if err := db.openData(ctx, path); err != nil {
			return nil, err
		}
	}
	for len(scripts) > 0 {
		// Scripts of SQL that follow one another run as one, since a schema and its rows may be in several.
		count := max(slices.IndexFunc(append(scripts, ""), func(path string) bool { return !dump.IsScript(path) }), 1)
		if err := db.openScripts(ctx, scripts[:count]); err != nil {
			return nil, err
		}
		scripts = scripts[count:]
	}
	return db, nil
}

// newDB returns a DB with no tables.
func newDB(options Options, functions *function.Registry, first settings, confined bool) *DB {
	db, shared := new(DB), &state{options: options, functions: functions}
	shared.store = store.New(store.Config{
		Functions: functions, Dialect: options.Dialect, AnyFile: options.AnyFile, Stdin: options.Stdin,
		Runner: db.runner(), Statistics: &shared.optimizer.statistics,
	})
	*db = *shared.with(newSettings(first), confined)
	return db
}

func (db *DB) openData(ctx context.Context, path string) error {
	if address, ok := database.ParseAddress(path, nil); ok {
		return db.store.OpenDatabase(ctx, address)
	}
	if strings.Contains(path, "://") {
		return fmt.Errorf("%s: the only URLs that can be opened are postgres:// and sqlite://", secret.Hide(path))
	}
	// A model may have any name. It is told from JSON data by its two keys.
	const largestModel = 1 << 20
	if !strings.EqualFold(filepath.Ext(path), ".json") {
		return db.store.OpenPath(path)
	}
	text, err := readText(path, largestModel)
	if err != nil {
		return db.store.OpenPath(path)
	}
	switch model, err := store.ParseModel(path, text); {
	case err == nil && (model.Version != nil || strings.EqualFold(filepath.Base(path), "model.json")):
		return db.store.OpenModel(ctx, model)
	case err != nil && strings.EqualFold(filepath.Base(path), "model.json") && strings.Contains(text, "schemas"):
		return err
	}
	return db.store.OpenPath(path)
}

// takeFrom sets the options at the end of a path, and returns the path without them.
func (o *Options) takeFrom(path string) (string, error) {
	mark := strings.LastIndexByte(path, '?')
	if strings.Contains(path, "://") { // The options of a URL are its own.
		return path, nil
	}
	// A question mark is also a wildcard, so only name=value counts.
	if mark < 0 || !strings.Contains(path[mark:], "=") || strings.ContainsAny(path[mark:], `/\`) {
		return path, nil
	}
	values, err := url.ParseQuery(path[mark+1:])
	if values.Has("dialect") && err == nil {
		if o.Dialect.Base, err = dialect.Named(values.Get("dialect")); err != nil {
			return "", fmt.Errorf("%s: %w", path, err)
		}
		values.Del("dialect")
	}
	if values.Get("files") == "any" {
		o.AnyFile = true
		values.Del("files")
	}
	if err != nil || len(values) > 0 {
		return "", fmt.Errorf("%s: the only options are files=any and dialect=NAME", path)
	}
	return path[:mark], nil
}
