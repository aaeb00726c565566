package database

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/internal/freshness"
)

// definition is what a database's catalog says of a table.
type definition struct {
	declared []column
	keys     []catalog.Key
	// exact is set if its texts compare there as they do here.
	exact bool
	// samples is set if it takes TABLESAMPLE, and lockable if it takes LOCK.
	samples, lockable bool
	// volatile is set if its rows may change without a commit, as those of a view that reads the clock do.
	volatile bool
}

// column is a column of a table, and how to read it.
type column struct {
	catalog.Column
	// declaration is its type in the database's words.
	declaration string
	// read is the SQL that gives its value, where that is not just its name.
	read string
	// inferred is set if its values decide its type and the fields below.
	inferred bool
	// merges is set if read may make two different values equal, and opaque if the database's functions would misread a value.
	merges, opaque bool
	// tooWide is set if its numbers have more digits than a DECIMAL holds. A query that reads it fails.
	tooWide bool
}

// entry is a name in a database, and the latest description of the table that has it.
type entry struct {
	*database
	remote tableName
	// rows is the number of rows, or nearly. It is 0 if they have not been counted.
	rows  atomic.Int64
	mutex sync.Mutex
	known knowledge
}

// knowledge is a description, and the versions at which its definition and each inferred column were last found to be true.
type knowledge struct {
	table      *table
	definedAt  version
	inferredAt []version
}

// latest returns what is known. It must be called before a session begins: what another
// session finds later may be of a newer state than this one's snapshot.
func (e *entry) latest() knowledge {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return e.known
}

func (e *entry) quoted() string {
	path := e.remote.path()
	for i, name := range path {
		path[i] = e.dialect().Quote(name)
	}
	return strings.Join(path, ".")
}

// load returns the table as it is now. Within [freshness.Build] it leaves the inferred columns for that to check.
func (e *entry) load(ctx context.Context) (described *catalog.Table, _ error) {
	earlier, unchecked := e.latest(), freshness.UncheckedOf(ctx)
	err := e.inSession(ctx, nil, func(s *session) error {
		known, err := e.refresh(ctx, s, earlier, func(int) bool { return unchecked == nil }, true)
		if err != nil {
			return err
		}
		described = known.table.described
		if unchecked != nil && len(known.doubtful(s.version, true)) > 0 {
			unchecked.Add(described)
		}
		return nil
	})
	return described, err
}

// doubtful returns the positions of the inferred columns whose values may have changed.
// For a new statement, those of a volatile table always may.
func (k knowledge) doubtful(now version, newStatement bool) (positions []int) {
	for i, at := range k.inferredAt {
		if k.table.columns[i].inferred && (!now.includes(at) || newStatement && k.table.volatile && at != now) {
			positions = append(positions, i)
		}
	}
	return positions
}

// refresh brings the definition up to date, and the types of the wanted columns. If nothing
// has been committed since the last time, it asks nothing.
// It holds no mutex during a question, which may wait for a lock that another session holds.
func (e *entry) refresh(ctx context.Context, s *session, known knowledge, wanted func(position int) bool, newStatement bool) (knowledge, error) {
	questions := catalogs[e.Dialect]
	redefined := false
	if known.table == nil || !s.version.includes(known.definedAt) {
		defined, err := questions.define(ctx, s, e)
		if err != nil {
			return known, err
		}
		if len(defined.declared) == 0 {
			return known, fmt.Errorf("database %s: table %s is gone, or has no column that may be read", e.name, e.remote.table)
		}
		redefined = known.table == nil || !reflect.DeepEqual(defined, known.table.definition)
		if redefined {
			known = knowledge{table: e.newTable(defined, defined.declared), inferredAt: make([]version, len(defined.declared))}
		}
		known.definedAt = s.version
	}
	columns := slices.Clone(known.table.columns)
	var inferred []*column
	known.inferredAt = slices.Clone(known.inferredAt)
	for _, position := range known.doubtful(s.version, newStatement) {
		if redefined || wanted(position) {
			columns[position], known.inferredAt[position] = known.table.declared[position], s.version
			inferred = append(inferred, &columns[position])
		}
	}
	var err error
	switch {
	case len(inferred) > 0:
		err = questions.infer(ctx, s, e, inferred)
	case redefined && e.rows.Load() == 0:
		err = e.scan(ctx, s, nil, nil)
	}
	if err != nil {
		return known, err
	}
	if !slices.Equal(columns, known.table.columns) {
		known.table = e.newTable(known.table.definition, columns)
	}
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.known = known
	return known, nil
}

// scan computes aggregates over the whole table, and counts its rows on the way.
func (e *entry) scan(ctx context.Context, s *session, aggregates []string, targets []any) error {
	var rows int64
	err := s.ask(ctx, "SELECT "+strings.Join(append(aggregates, "count(*)"), ", ")+" FROM "+e.quoted(), nil, append(targets, &rows)...)
	if err == nil {
		e.rows.Store(rows)
	}
	return err
}

// use is the columns that a query reads of a table, and what was known of the table before the query's session.
type use struct {
	*table
	positions []int
	earlier   knowledge
}

// IsFresh implements freshness.Source.
func (t *table) IsFresh(ctx context.Context, positions []int) (fresh bool, _ error) {
	u := use{t, positions, t.latest()}
	err := t.inSession(ctx, nil, func(s *session) (err error) {
		fresh, err = u.isFresh(ctx, s, true)
		return err
	})
	return fresh, err
}

func (u use) isFresh(ctx context.Context, s *session, newStatement bool) (bool, error) {
	known, err := u.refresh(ctx, s, u.earlier, func(position int) bool { return slices.Contains(u.positions, position) }, newStatement)
	if err != nil || known.table == u.table {
		return err == nil, err
	}
	differs := func(position int) bool { return known.table.columns[position] != u.columns[position] }
	return reflect.DeepEqual(known.table.definition, u.definition) && !slices.ContainsFunc(u.positions, differs), nil
}
