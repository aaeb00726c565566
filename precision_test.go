package rellab_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/internal/testing/testrows"
)

func TestDeclaredPrecisionsHoldForFiles(t *testing.T) {
	folder := t.TempDir()
	db, err := rellab.Open(folder)
	must(t, err)
	const columns = "(n NUMERIC, ts TIMESTAMP(1))"
	for _, extension := range []string{"csv", "jsonl", "parquet"} {
		for number, want := range map[string]string{"0.5": "0.500000000|2031-05-06 07:08:09.5", "0.0000000001": "0.0000000001"} {
			path := filepath.Join(folder, "numbers."+extension)
			_, err := db.Exec(t.Context(), fmt.Sprintf("COPY (SELECT %s AS n, TIMESTAMP '2031-05-06 07:08:09.46' AS ts) TO '%s'", number, path))
			must(t, err)
			for _, script := range []string{"CREATE OR REPLACE TABLE t %s; COPY t FROM '%s'", "CREATE OR REPLACE TABLE t %s WITH ('path' = '%s')"} {
				got, err := testrows.Sorted(t.Context(), db, fmt.Sprintf(script, columns, path)+"; SELECT * FROM t")
				if refused := want == number; (err != nil) != refused || !strings.Contains(fmt.Sprint(got, err), want) {
					t.Errorf("%s, with %s in %s: got %s (%v), want %s", script, number, extension, got, err, want)
				}
			}
			must(t, os.Remove(path))
		}
	}
}

func TestStreamGroupsByTheCeilingOfNanoseconds(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "s.csv")
	must(t, os.WriteFile(path, []byte("t\n2031-05-06 07:00:00\n2031-05-06 07:00:00.000000001\n2031-05-06 07:00:00.999999999\n2031-05-06 07:00:01.000000001\n"), 0o600))
	db, err := rellab.Open(folder)
	must(t, err)
	got, err := testrows.Sorted(t.Context(), db, fmt.Sprintf(`CREATE TABLE ticks (t TIMESTAMP(9), WATERMARK FOR t AS t) WITH ('path' = '%s');
		SELECT STREAM CEIL(t TO SECOND) AS c, count(*) AS n FROM ticks GROUP BY CEIL(t TO SECOND)`, path))
	must(t, err)
	if want := "c|n: 2031-05-06 07:00:00|1 2031-05-06 07:00:01|2 2031-05-06 07:00:02|1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
