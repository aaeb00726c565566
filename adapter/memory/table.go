package memory

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/rellab-db/rellab/adapter/internal/datafile"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vector"
)

// Table is the source of a table in memory. It is safe for concurrent use.
type Table struct {
	table    *catalog.Table
	snapshot atomic.Pointer[vector.Chunk]
	version  atomic.Uint64
	content  atomic.Pointer[content]

	// writing is held for the time of a change, and guards the rest.
	writing  *sync.Mutex
	builders []*vector.Builder
	// keys has, for each of the table's keys, its value in each row.
	keys []*vector.TextSet
	// indexing is locked while keys and snapshot do not agree.
	indexing sync.RWMutex
	// outgoing are the table's foreign keys, and incoming those of other tables that point to it.
	outgoing, incoming []reference
}

// linked is the one write lock of all tables that may be at an end of a foreign key, since a
// change to one of them reads others.
var linked sync.Mutex

// New makes an empty table with the given columns and constraints, and sets it as table.Source.
// The columns of a primary key become NOT NULL. A foreign key's target is another table in
// memory, or table itself.
func New(table *catalog.Table) (*Table, error) {
	t := &Table{table: table, writing: new(sync.Mutex)}
	if len(table.Keys)+len(table.ForeignKeys) > 0 {
		t.writing = &linked
	}
	t.writing.Lock()
	defer t.writing.Unlock()
	for _, key := range table.Keys {
		t.keys = append(t.keys, new(vector.TextSet))
		for _, column := range key.Columns {
			table.Columns[column].NotNull = table.Columns[column].NotNull || key.Primary
		}
	}
	if err := t.link(); err != nil {
		return nil, err
	}
	t.builders = t.pack(t.table.Positions(), nil)
	t.publish(0)
	table.Source = t
	return t, nil
}

// Insert adds rows, all or none. Its cost does not grow with the rows that the table has already.
// The table keeps none of the chunks' memory.
func (t *Table) Insert(chunks ...*vector.Chunk) error { return t.Consume(slices.Clone(chunks)) }

// Consume is Insert for a caller that has no more use for the list of chunks. It may clear
// the list, so that each column's old memory is free as soon as the column is stored.
func (t *Table) Consume(chunks []*vector.Chunk) error {
	t.writing.Lock()
	defer t.writing.Unlock()
	if t.Snapshot().Len == 0 {
		return t.replace(chunks)
	}
	added, err := t.check(chunks, t.table.Positions(), t.keys)
	if err != nil {
		return err
	}
	t.indexing.Lock()
	defer t.indexing.Unlock()
	t.extend(added, chunks, t.content.Load().epoch)
	return nil
}

// extend adds rows that have been checked, and their values for each key. The epoch must be new if the old rows have changed too.
// The caller holds both locks.
func (t *Table) extend(keys []*vector.TextSet, chunks []*vector.Chunk, epoch uint64) {
	for k, set := range keys {
		for i := range set.Len() {
			t.keys[k].Add(set.Text(i))
		}
	}
	for i, builder := range t.builders {
		for _, chunk := range chunks {
			builder.Append(chunk.Columns[i])
		}
	}
	t.publishIn(epoch, t.Snapshot().Len+countRows(chunks))
}

// Adopt makes the columns that some storage builders hold those of a new table, without copying them.
func (t *Table) Adopt(columns []*vector.Builder) error {
	t.writing.Lock()
	defer t.writing.Unlock()
	if len(columns) == 0 || t.Snapshot().Len > 0 {
		return fmt.Errorf("table %q has rows already, or is given no columns", t.table.Name)
	}
	all := &vector.Chunk{Len: columns[0].Len(), Columns: slice.Map(columns, (*vector.Builder).Vector)}
	keys, err := t.check([]*vector.Chunk{all}, t.table.Positions(), nil)
	if err == nil {
		t.install(keys, columns, all.Len)
	}
	return err
}

// Replace makes the given rows the table's whole content, as DELETE does. A caller that
// derives them from a snapshot must keep other changes from coming in between.
func (t *Table) Replace(chunks ...*vector.Chunk) error {
	t.writing.Lock()
	defer t.writing.Unlock()
	return t.replace(slices.Clone(chunks))
}

func (t *Table) replace(chunks []*vector.Chunk) error {
	keys, err := t.checkContent(chunks, t.table.Positions())
	if err != nil {
		return err
	}
	rows := countRows(chunks)
	t.install(keys, t.pack(t.table.Positions(), chunks), rows)
	return nil
}

// Update is [Table.Replace] for some columns, which are all that the chunks have. Those have the table's rows in its order.
func (t *Table) Update(columns []int, chunks ...*vector.Chunk) error {
	t.writing.Lock()
	defer t.writing.Unlock()
	rows := t.Snapshot().Len
	if given := countRows(chunks); given != rows {
		return fmt.Errorf("table %q has %d rows, but there are new values for %d", t.table.Name, rows, given)
	}
	if slices.ContainsFunc(columns, func(column int) bool { return column < 0 || column >= len(t.builders) }) {
		return fmt.Errorf("table %q lacks one of the columns %v", t.table.Name, columns)
	}
	for _, chunk := range chunks {
		if err := t.checkShape(chunk, columns); err != nil {
			return err
		}
	}
	builders := slices.Clone(t.builders)
	for i, builder := range t.pack(columns, slices.Clone(chunks)) {
		builders[columns[i]] = builder
	}
	keys, err := t.checkContent([]*vector.Chunk{{Len: rows, Columns: slice.Map(builders, (*vector.Builder).Vector)}}, columns)
	if err == nil {
		t.install(keys, builders, rows)
	}
	return err
}

// pack returns builders for some columns, made a column a core, with the given rows and no room to spare. It clears chunks.
func (t *Table) pack(columns []int, chunks []*vector.Chunk) []*vector.Builder {
	builders, parts := make([]*vector.Builder, len(columns)), make([][]*vector.Vector, len(columns))
	for _, chunk := range chunks {
		for i, part := range chunk.Columns {
			parts[i] = append(parts[i], part)
		}
	}
	clear(chunks)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	// Texts take longest, so they go first.
	for _, texts := range []bool{true, false} {
		for i, column := range columns {
			if typ := t.table.Columns[column].Type; typ.IsBytes() == texts {
				group.Go(func() error {
					builders[i], parts[i] = vector.Pack(typ, parts[i]), nil
					return nil
				})
			}
		}
	}
	_ = group.Wait() // Packing cannot fail.
	return builders
}

func (t *Table) install(keys []*vector.TextSet, builders []*vector.Builder, rows int) {
	t.indexing.Lock()
	defer t.indexing.Unlock()
	t.keys, t.builders = keys, builders
	t.publish(rows)
}

// publish shows the rows of the builders, after any change but an append.
func (t *Table) publish(rows int) { t.publishIn(t.newEpoch(), rows) }

func (t *Table) publishIn(epoch uint64, rows int) {
	snapshot := &vector.Chunk{Len: rows, Columns: make([]*vector.Vector, len(t.builders))}
	for i, builder := range t.builders {
		snapshot.Columns[i] = builder.Vector()
	}
	t.content.Store(&content{snapshot, epoch})
	t.snapshot.Store(snapshot)
	t.version.Add(1)
}

func countRows(chunks []*vector.Chunk) int {
	rows := 0
	for _, chunk := range chunks {
		rows += chunk.Len
	}
	return rows
}

// Snapshot returns all columns as they are now. The result never changes.
func (t *Table) Snapshot() *vector.Chunk { return t.snapshot.Load() }

// Find implements [catalog.Keyed]. The values of a key are numbered as their rows are, unless some rows have NULL in it.
func (t *Table) Find(key int, value string) (*vector.Chunk, int) {
	t.indexing.RLock()
	defer t.indexing.RUnlock()
	if t.keys[key].Len() != t.Snapshot().Len {
		return nil, -1
	}
	return t.Snapshot(), t.keys[key].Find(value)
}

// RowCount returns the number of rows.
func (t *Table) RowCount() int64 { return int64(t.Snapshot().Len) }

// Version is different after each change.
func (t *Table) Version() uint64 { return t.version.Load() }

const rowsPerPart = 32 * vector.BatchSize

// Open starts a scan of the rows as they are now.
func (t *Table) Open(_ context.Context, request catalog.Request) (catalog.Reader, error) {
	snapshot := t.Snapshot()
	read := func(_ context.Context, part int, emit func(*vector.Chunk) error) error {
		from, to := part*rowsPerPart, min((part+1)*rowsPerPart, snapshot.Len)
		chunk := &vector.Chunk{Len: to - from}
		for _, column := range request.Columns {
			chunk.Columns = append(chunk.Columns, snapshot.Columns[column].Slice(from, to))
		}
		return emit(chunk)
	}
	return datafile.Scan{Count: (snapshot.Len + rowsPerPart - 1) / rowsPerPart, ReadPart: read}, nil
}

// checkShape refuses a chunk whose columns are not these of the table.
func (t *Table) checkShape(chunk *vector.Chunk, columns []int) error {
	if len(chunk.Columns) != len(columns) {
		return fmt.Errorf("table %q has %d columns, but the rows have %d", t.table.Name, len(columns), len(chunk.Columns))
	}
	for i, v := range chunk.Columns {
		column := t.table.Columns[columns[i]]
		if v.Len != chunk.Len || !v.Type.Alike(column.Type) && v.Type != vector.Null {
			return fmt.Errorf("column %q of table %q needs %d values of type %s, not %d of type %s",
				column.Name, t.table.Name, chunk.Len, column.Type, v.Len, v.Type)
		}
	}
	return nil
}
