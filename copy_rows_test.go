package rellab_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/internal/testrows"
)

func TestCopyFromKeepsEveryRow(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, c := range []struct{ columns, options, text, want string }{
		{"a INT, b TEXT", "", "a,b\n1,x\n,\n\n2,y\n,\n", "1|x NULL|NULL 2|y NULL|NULL"},
		{"a INT, b TEXT", "", ",\r\n1,x\r\n", "NULL|NULL 1|x"},
		{"a INT, b TEXT", "(header false)", ",\n,\n", "NULL|NULL NULL|NULL"},
		{"a INT, b TEXT", "", "a;b\n;\n", "NULL|NULL"},
		{"a INT", "", "a\n\n1\n\n", "NULL 1 NULL"},
		{"a TEXT", "(header false)", "# x\n\ny\n", "#_x NULL y"},
		{"a TEXT, b INT", "", "a,b\nx,1\nSource: y,\n", "x|1 Source:_y|NULL"},
		{"a TEXT, b INT", "", "a,b\nx,1\n,\nSource: y,\n", "x|1"},
		{"a TEXT, b BOOLEAN", "", "x,true\ny,false\n", "x|true y|false"},
		{"a TEXT, b TEXT", "", "town,zip\nUlm,89073\n", "Ulm|89073"},
	} {
		must(t, os.WriteFile("rows.csv", []byte(c.text), 0o600))
		want := strings.Fields(c.want)
		for i := range want {
			want[i] = strings.ReplaceAll(want[i], "_", " ")
		}
		expectRows(t, check(rellab.Open(".")), fmt.Sprintf("CREATE TABLE t (%s); COPY t FROM 'rows.csv' %s; TABLE t -- %q", c.columns, c.options, c.text), want...)
	}
	must(t, os.WriteFile("rows.csv", []byte("Ann,Ulm\nBob,Pau\n"), 0o600))
	if _, err := check(rellab.Open(".")).Exec(ctx, "CREATE TABLE t (a TEXT, b TEXT); COPY t FROM 'rows.csv'"); !strings.Contains(fmt.Sprint(err), "line 1: the row names none") {
		t.Error(err)
	}
}

func TestWhatCopyWritesReadsBack(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, table := range []string{
		"(a INT); INSERT INTO t VALUES (NULL), (1), (NULL)",
		"(a TEXT); INSERT INTO t VALUES (NULL), (''), ('NA'), (' '), ('# x'), ('a'), ('sep=;'), (NULL)",
		"(a TEXT, b TEXT); INSERT INTO t VALUES (NULL, NULL), ('x', ''), ('Source: y', NULL)",
		"(a TEXT, b TEXT); INSERT INTO t VALUES ('x', '1'), ('a', 'b'), ('y', '2')",
		"(a TEXT, b INT); INSERT INTO t VALUES ('x', 1), (NULL, NULL), ('(2 rows)', NULL)",
		"(a TIME, b DOUBLE); INSERT INTO t VALUES ('06:15:00.25', 5e-324), (NULL, NULL), ('23:59:59', 1.7976931348623157e308)",
		"(a INT, b TEXT)",
	} {
		for _, file := range []string{"'o.csv'", "'o.tsv'", "'o.csv' (header false)", "'o.csv' (null '-')", "'o.json'", "'o.jsonl'"} {
			db := check(rellab.Open("."))
			_, want, err := testrows.Of(ctx, db, "CREATE TABLE t "+table+"; COPY t TO "+file+"; TABLE t")
			must(t, err)
			expectRows(t, db, "DELETE FROM t; COPY t FROM "+file+"; TABLE t -- "+table, want...)
			if len(want) > 0 {
				expectRows(t, db, "SELECT * FROM "+file+" -- "+table, want...)
			}
		}
	}
}
