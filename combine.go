package rellab

import (
	"context"
	"errors"
	"slices"

	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/internal/store"
)

// Combine returns a DB for queries, with db's functions and settings, and with the tables and views that some DBs have now.
// The rows are shared, and none of the DBs is changed. A table replaces whatever an earlier DB has of its name,
// and foreign keys to a replaced table are dropped. Schemas of one name are merged.
func (db *DB) Combine(ctx context.Context, parts ...*DB) (_ *DB, err error) {
	defer contain(&err)
	if slices.ContainsFunc(append(slices.Clip(parts), db), func(part *DB) bool { return part.settings.get().environment.Policy != nil }) {
		return nil, errors.New("a session that has a policy cannot be combined with other tables")
	}
	combined := newDB(db.options, db.functions, db.settings.get(), db.confined)
	combined.store.Combine(ctx, slice.Map(parts, func(part *DB) *store.Store { return part.store })...)
	return combined, ctx.Err()
}

// Groups returns the names of the groups in the RelaX datasets that the DB was opened with.
func (db *DB) Groups() []string { return db.store.Groups() }

// WithGroup is [DB.Combine] for db alone, but the tables that need no schema's name are those of a group, in place of the first group's.
func (db *DB) WithGroup(ctx context.Context, group string) (*DB, error) {
	combined, err := db.Combine(ctx, db)
	if err != nil {
		return nil, err
	}
	return combined, combined.store.ChooseGroup(ctx, db.store, group)
}
