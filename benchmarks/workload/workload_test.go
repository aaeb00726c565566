package workload_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rellab-db/rellab/benchmarks/workload"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"-- a; b\r\nSELECT ';' -- c;\r\nFROM t;;\r\n/* d; */ SELECT 2; -- end": "-- a; b\nSELECT ';' -- c;\nFROM t | /* d; */ SELECT 2",
		"79851||SELECT 1;\r\n\r\n12 || select a||b FROM t":                     "SELECT 1 = 79851 | select a||b FROM t = 12",
		"SELECT 1;||0||55\nSELECT 2||1||66\nSELECT 3;||7\n":                    "SELECT 1 = 55 | SELECT 2 = 66 | SELECT 3",
		"SELECT 1\n-- two\nSELECT 2\n":                                         "SELECT 1 | SELECT 2",
		"SELECT 1 UNION\nSELECT 2":                                             "SELECT 1 UNION\nSELECT 2",
		"SELECT a||1 FROM t; SELECT b||2":                                      "SELECT a||1 FROM t | SELECT b||2",
		"SELECT § 1x; SELECT 2; SELECT 'open; SELECT 4":                        "SELECT § 1x | SELECT 2 | SELECT 'open; SELECT 4",
		"SELECT 1; /* open":                                                    "SELECT 1 | /* open",
		"-- nothing":                                                           "",
	} {
		var got []string
		for _, q := range workload.Parse("q", text) {
			got = append(got, q.SQL)
			if q.Published != nil {
				got[len(got)-1] += fmt.Sprint(" = ", *q.Published)
			}
		}
		if strings.Join(got, " | ") != want {
			t.Errorf("%q gives %q", text, got)
		}
	}
}

func TestLoadFolder(t *testing.T) {
	folder := t.TempDir()
	if _, err := workload.Load(folder); err == nil {
		t.Error("an empty folder is no workload")
	}
	for name, text := range map[string]string{
		"10a.sql": "SELECT 1", "2b.SQL": "\ufeff5||SELECT 1;\n6||SELECT 2;", "._2b.sql": "\x00", "notes.txt": "x", "3.sql": "\xff\xfeS\x00E\x00L\x00",
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	queries, err := workload.Load(folder)
	var got []string
	for _, q := range queries {
		got = append(got, q.Name+" "+q.SQL)
	}
	if want := "2b:1 SELECT 1, 2b:2 SELECT 2, 3 SEL, 10a SELECT 1"; err != nil || strings.Join(got, ", ") != want {
		t.Error(got, err)
	}
}
