package files_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rellab-db/rellab/adapter/files"
	"github.com/rellab-db/rellab/catalog"
	at "github.com/rellab-db/rellab/internal/testing/adaptertest"
	"github.com/rellab-db/rellab/vector"
)

func TestFolder(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "data [2]")
	for name, content := range map[string]string{
		"Book.2024.CSV": "id\n1\n", "bad.parquet": "junk", "notes.txt": "", ".hidden.csv": "", "docs/read.me": "",
		"twice.csv": "a\n", "twice.tsv": "a\n",
		"sales/1.csv": "n,t\n1,\n", "sales/more/2.csv": "T,n\nx,2.5\n", "sales/_log.csv": "x", "sales/0.csv": "",
		"unlike/1.csv": "a\n1\n", "unlike/2.csv": "b\n1\n",
	} {
		at.Must(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o700))
		at.Must(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
	}
	entries, err := files.Open(folder, files.Options{})
	at.Must(t, err)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name)
		got, err := at.Dump(entry.Load(t.Context()))
		switch entry.Name {
		case "Book":
			at.Equal(t, got, "id BIGINT\n1\n")
		case "sales":
			at.Equal(t, got, "n DOUBLE|t TEXT\n1|NULL\n2.5|x\n")
		default:
			at.Fails(t, err, map[string]string{"bad": "bad.parquet", "twice": "twice.tsv", "unlike": `has no column "a"`}[entry.Name])
		}
	}
	at.Equal(t, strings.Join(names, " "), "Book bad sales twice unlike")

	t.Chdir(folder)
	table, err := files.Table(t.Context(), "sales/*.csv", files.Options{})
	got, err := at.Dump(table, err)
	at.Must(t, err)
	at.Equal(t, table.Name+": "+got, "sales: n BIGINT|t TEXT\n1|NULL\n")
	for path, message := range map[string]string{"none.csv": "none.csv", "x*.csv": "no data files", "notes.txt": "tells no format"} {
		_, err := files.Open(path, files.Options{})
		at.Fails(t, err, message)
	}
	_, err = files.Table(t.Context(), "sales", files.Options{Allow: func(path string) error { return errors.New("not " + path) }})
	at.Fails(t, err, "not sales")
}

func TestSave(t *testing.T) {
	fields := []vector.Field{{Name: "n", Type: vector.BigInt}, {Name: "t", Type: vector.Text}}
	save := func(path string, failure error, rows ...string) error {
		return files.Save(path, fields, files.Options{}, func(emit func(*vector.Chunk) error) error {
			return errors.Join(emit(at.Chunk(t, fields, rows...)), failure)
		})
	}
	for _, name := range []string{"t.csv", "t.csv.gz", "t.json", "t.jsonl.zst", "t.tsv", "t.Parquet", "t.arrow", "t.arrows"} {
		folder := t.TempDir()
		path := filepath.Join(folder, name)
		at.Must(t, save(path, nil, "1|a", "NULL|NULL"))
		entries, err := files.Open(path, files.Options{})
		at.Must(t, err)
		at.Fails(t, save(path, errors.New("overflow"), "2|b"), "overflow")
		before, err := entries[0].Load(t.Context())
		got, err := at.Dump(before, err)
		at.Must(t, err)
		at.Equal(t, got, "n BIGINT|t TEXT\n1|a\nNULL|NULL\n")
		if left, _ := os.ReadDir(folder); len(left) != 1 {
			t.Errorf("%s: the folder has %v", name, left)
		}
		at.Must(t, save(path, nil, "3|c"))
		got, err = at.Dump(entries[0].Load(t.Context()))
		at.Must(t, err)
		at.Equal(t, got, "n BIGINT|t TEXT\n3|c\n")
		if name != "t.csv.gz" && name != "t.jsonl.zst" { // Its text is in memory.
			_, err = at.Scan(before, catalog.Request{Columns: []int{0}})
			at.Fails(t, err, "has changed")
		}
	}
	at.Fails(t, save(filepath.Join(t.TempDir(), "none", "t.csv"), nil), "cannot save to", "t.csv")
}

func TestTSVHasTabsUnlessItClearlyHasNot(t *testing.T) {
	for text, want := range map[string]string{
		"a;b\n1,5;x\n":          "a DOUBLE|b TEXT\n1.5|x\n",
		"a,b\tc\n1,2\t3\n":      "a,b DOUBLE|c BIGINT\n1.2|3\n",
		"name\nLee, Ann\n":      "name TEXT\nLee, Ann\n",
		"last, first\nLee, Ann": "last, first TEXT\nLee, Ann\n",
		"1,5\n2,5\n":            "column1 DOUBLE\n1.5\n2.5\n",
	} {
		got, err := at.Dump(files.Table(t.Context(), at.File(t, "t.tsv", text), files.Options{}))
		at.Must(t, err)
		at.Equal(t, got, want)
	}
}
