package rellab_test

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/internal/testing/testrows"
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
		{"first_name TEXT, town TEXT", "", "First Name,City\nAnn,Ulm\n", "Ann|Ulm"},
		{"first_name TEXT, town TEXT", "", "firstName,city\nAnn,Ulm\n", "Ann|Ulm"},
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

func TestFilesKeepEveryDigitOfATime(t *testing.T) {
	t.Chdir(t.TempDir())
	const day = "2024-01-02 "
	for _, c := range []struct{ typ, first, last, want string }{
		{"TIMESTAMP(9)", day + "03:04:05.123456", day + "03:04:05.123456789", ""},
		{"TIMESTAMP(9)", day + "03:04:05", "2024-01-02T03:04:05.0000001Z", day + "03:04:05.0000001"},
		{"TIMESTAMP(9)", day + "03:04:05", "9999-12-31 23:59:59.9999999", ""},
		{"TIMESTAMP", day + "03:04:05", day + "03:04:05.500000000000", day + "03:04:05.5"},
		{"TIME(9)", "03:04:05.5", "23:59:59.999999999", ""},
		{"TEXT", day + "03:04:05", day + "03:04:05.1234567891", ""},
		{"TEXT", "03:04:05", "03:04:05.1234567891", ""},
	} {
		// The last row lies in a later block than those from which a type is guessed.
		const rows = 130_000
		must(t, os.WriteFile("t.csv", []byte("x\n"+strings.Repeat(c.first+"\n", rows)+c.last), 0o600))
		must(t, os.WriteFile("t.jsonl", []byte(strings.Repeat(`{"x":"`+c.first+"\"}\n", rows/2)+`{"x":"`+c.last+`"}`), 0o600))
		for _, source := range []string{"SELECT typeof(x), x FROM 't.csv'", "SELECT typeof(x), x FROM 't.jsonl'", "CREATE TABLE u AS SELECT * FROM 't.csv'; SELECT typeof(x), x FROM u"} {
			expectRows(t, check(rellab.Open("?files=any")), source+" GROUP BY x ORDER BY count(*) DESC", c.typ+"|"+c.first, c.typ+"|"+cmp.Or(c.want, c.last))
		}
	}
	must(t, os.WriteFile("t.csv", []byte("x\n2024-01-02 03:04:05.1234567+01:00\n"), 0o600))
	must(t, os.WriteFile("t.jsonl", []byte(`{"x": "2024-01-02 03:04:05.1234567+01:00"}`), 0o600))
	expectRows(t, check(rellab.Open("?files=any")), "SELECT * FROM 't.csv' (types 'x:timestamp')", day+"02:04:05.1234567")
	for typ, want := range map[string]string{"TIMESTAMP(9)": "02:04:05.1234567", "TIMESTAMP": "02:04:05.123457", "TIMESTAMP(2)": "02:04:05.12"} {
		for _, file := range []string{"'t.csv'", "'t.jsonl'"} {
			for _, script := range []string{"; COPY u FROM " + file, " WITH ('path' = " + file + ")"} {
				expectRows(t, check(rellab.Open("?files=any")), "CREATE TABLE u (x "+typ+")"+script+"; TABLE u", day+want)
			}
		}
	}
}

func TestNumericRefusesToRoundWhatFilesHave(t *testing.T) {
	t.Chdir(t.TempDir())
	for number, want := range map[string]string{"1.500000000000": "1.500000000", "1e-12": "", "0.1234567891": ""} {
		must(t, os.WriteFile("t.csv", []byte("x\n"+number), 0o600))
		must(t, os.WriteFile("t.jsonl", []byte(`{"x": `+number+"}"), 0o600))
		check(check(rellab.Open("?files=any")).Exec(ctx, "COPY (SELECT * FROM 't.csv') TO 't.parquet'"))
		for _, file := range []string{"'t.csv'", "'t.jsonl'", "'t.parquet'", "'t*.csv'"} {
			for _, script := range []string{"; COPY u FROM " + file, " WITH ('path' = " + file + ")"} {
				_, rows, err := testrows.Of(ctx, check(rellab.Open("?files=any")), "CREATE TABLE u (x NUMERIC)"+script+"; TABLE u")
				if strings.Join(rows, "") != want || (err != nil) != (want == "") {
					t.Errorf("%s, %s: %v, error %v", number, script, rows, err)
				}
			}
		}
	}
}
