package memory_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/rellab-db/rellab/adapter/memory"
	"github.com/rellab-db/rellab/catalog"
	at "github.com/rellab-db/rellab/internal/testing/adaptertest"
	"github.com/rellab-db/rellab/vector"
)

var fields = []vector.Field{{Name: "id", Type: vector.BigInt}, {Name: "tag", Type: vector.Text}, {Name: "parent", Type: vector.Integer}}

func create(t *testing.T, table *catalog.Table) *memory.Table {
	t.Helper()
	table.Columns = catalog.ColumnsOf(fields)
	source, err := memory.New(table)
	at.Must(t, err)
	return source
}

func TestFailedChangesLeaveNoTrace(t *testing.T) {
	table := &catalog.Table{Name: "t", Keys: []catalog.Key{{Columns: []int{0}, Primary: true}, {Columns: []int{1}}}}
	table.ForeignKeys = []catalog.ForeignKey{{Columns: []int{2}, Target: table, TargetColumns: []int{0}}}
	source := create(t, table)
	at.Must(t, source.Insert(at.Chunk(t, fields, "1|a|2", "2|NULL|NULL")))
	before, version := source.Snapshot(), source.Version()
	for row, message := range map[string]string{
		"1|c|NULL":    "PRIMARY KEY constraint on t(id) is violated: duplicate key (1)",
		"3|c|NULL":    "duplicate key (3)",
		"NULL|c|NULL": "NOT NULL constraint on t(id)",
		"4|a|NULL":    "UNIQUE constraint on t(tag) is violated: duplicate key ('a')",
		"4|c|9":       `table "t" would have no row with the key (9)`,
	} {
		err := source.Insert(at.Chunk(t, fields, "3|b|1"), at.Chunk(t, fields, row))
		at.Fails(t, err, message)
		if !errors.As(err, new(*memory.ConstraintError)) || source.Snapshot() != before || source.Version() != version {
			t.Errorf("%s: the table changed, or the error is a %T", row, err)
		}
	}
	at.Fails(t, source.Replace(at.Chunk(t, fields, "1|a|2")), "FOREIGN KEY")
	at.Fails(t, source.Insert(at.Chunk(t, fields[:1], "5")), "has 3 columns")
	at.Must(t, source.Insert(at.Chunk(t, fields, "3|b|1", "100000|NULL|3")))
	at.Equal(t, at.Rows(source.Snapshot()), "1|a|2\n2|NULL|NULL\n3|b|1\n100000|NULL|3\n")
	at.Equal(t, at.Rows(before), "1|a|2\n2|NULL|NULL\n")
}

func TestReferencedRowsStay(t *testing.T) {
	target := &catalog.Table{Name: "p", Keys: []catalog.Key{{Columns: []int{0, 1}}}}
	parent := create(t, target)
	child := create(t, &catalog.Table{Name: "c", ForeignKeys: []catalog.ForeignKey{{Columns: []int{1, 2}, Target: target, TargetColumns: []int{1, 0}}}})
	at.Must(t, parent.Insert(at.Chunk(t, fields, "1|a|0", "2|b|0")))
	at.Must(t, child.Insert(at.Chunk(t, fields, "0|a|1", "0|NULL|7")))
	at.Fails(t, child.Insert(at.Chunk(t, fields, "0|a|2")), "FOREIGN KEY")
	at.Fails(t, parent.Replace(at.Chunk(t, fields, "2|b|0")), "(1, 'a')")
	at.Must(t, parent.Replace(at.Chunk(t, fields, "1|a|5")))
	at.Fails(t, child.Insert(at.Chunk(t, fields, "0|b|2")), "FOREIGN KEY")
	at.Fails(t, parent.Drop(), `referenced by table "c"`)
	at.Must(t, child.Drop())
	at.Must(t, parent.Replace())
	_, err := memory.New(&catalog.Table{Columns: target.Columns, ForeignKeys: []catalog.ForeignKey{{Columns: []int{0}, Target: target, TargetColumns: []int{0}}}})
	at.Fails(t, err, "not a PRIMARY KEY or UNIQUE")
}

func TestUpdatedColumnsKeepTheConstraints(t *testing.T) {
	table := &catalog.Table{Name: "t", Keys: []catalog.Key{{Columns: []int{0}, Primary: true}}}
	table.ForeignKeys = []catalog.ForeignKey{{Columns: []int{2}, Target: table, TargetColumns: []int{0}}}
	source := create(t, table)
	child := create(t, &catalog.Table{Name: "c", ForeignKeys: []catalog.ForeignKey{{Columns: []int{0}, Target: table, TargetColumns: []int{0}}}})
	at.Must(t, source.Insert(at.Chunk(t, fields, "1|a|2", "2|b|NULL", "3|c|NULL")))
	at.Must(t, child.Insert(at.Chunk(t, fields, "3|a|0")))
	before := source.Snapshot()
	for values, message := range map[string]string{"1 1 3": "duplicate key (1)", "NULL 2 3": "NOT NULL", "1 4 3": "key (2)", "1 2 4": "key (3)", "1 2": "has 3 rows"} {
		at.Fails(t, source.Update([]int{0}, at.Chunk(t, fields[:1], strings.Fields(values)...)), message)
	}
	at.Fails(t, source.Update([]int{2}, at.Chunk(t, fields[2:], "9", "1", "1")), "key (9)")
	at.Must(t, source.Update([]int{1}, at.Chunk(t, fields[1:2], "x", "y", "NULL")))
	at.Must(t, source.Update([]int{0}, at.Chunk(t, fields[:1], "7", "2", "3")))
	at.Fails(t, source.Insert(at.Chunk(t, fields, "7|z|7")), "duplicate key (7)")
	at.Must(t, source.Insert(at.Chunk(t, fields, "1|z|7")))
	at.Equal(t, at.Rows(source.Snapshot()), "7|x|2\n2|y|NULL\n3|NULL|NULL\n1|z|7\n")
	at.Equal(t, at.Rows(before), "1|a|2\n2|b|NULL\n3|c|NULL\n")
}

func TestSnapshotsDoNotChangeWhileRowsArrive(t *testing.T) {
	source := create(t, &catalog.Table{Name: "t"})
	var readers sync.WaitGroup
	want := ""
	for i := range 300 {
		row := fmt.Sprintf("%d|tag%d|%d", i*i*i*i, i%200, -i)
		at.Must(t, source.Insert(at.Chunk(t, fields, row)))
		want += row + "\n"
		snapshot, rows := source.Snapshot(), want
		readers.Go(func() { at.Equal(t, at.Rows(snapshot), rows) })
	}
	readers.Wait()
}

func TestRecordsAreCopiedNarrowly(t *testing.T) {
	fields, chunk := at.Sample(t)
	record, err := chunk.Record(vector.ArrowSchema(fields))
	at.Must(t, err)
	table, err := memory.FromRecords("t", record.Schema(), record, record)
	at.Must(t, err)
	got, err := at.Dump(memory.Copy(t.Context(), "u", table))
	at.Must(t, err)
	at.Equal(t, got, at.Header(fields)+at.Rows(chunk)+at.Rows(chunk))
	if columns := table.Source.(catalog.Resident).Snapshot().Columns; columns[2].Layout != vector.Int8s || columns[8].Dict == nil {
		t.Error("small integers should take a byte, and texts a dictionary")
	}
	_, err = memory.FromRecords("t", vector.ArrowSchema(fields[1:]), record)
	at.Fails(t, err, "record 1 has other columns")
}
