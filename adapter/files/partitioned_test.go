package files_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/rellab-db/rellab/adapter/files"
	"github.com/rellab-db/rellab/catalog"
	at "github.com/rellab-db/rellab/internal/testing/adaptertest"
	"github.com/rellab-db/rellab/vector"
)

func savePartitions(t *testing.T, root string, options files.Options, failure error, rows ...string) error {
	fields := []vector.Field{{Name: "n", Type: vector.BigInt}, {Name: "city", Type: vector.Text}}
	return files.Save(root, fields, options, func(emit func(*vector.Chunk) error) error {
		return errors.Join(emit(at.Chunk(t, fields, rows...)), failure)
	})
}

func TestSavePartitions(t *testing.T) {
	for _, format := range []files.Format{"", files.CSV, files.JSONLines, files.Arrow} {
		folder := t.TempDir()
		root, options := filepath.Join(folder, "sales"), files.Options{Format: format, PartitionBy: []string{"CITY"}}
		holds := func(rows string) {
			t.Helper()
			got, err := at.Dump(files.Table(t.Context(), root, files.Options{}))
			at.Must(t, err)
			at.Equal(t, got, "n BIGINT|city TEXT\n"+rows)
			if left, _ := os.ReadDir(folder); len(left) != 1 {
				t.Errorf("%s: the folder has %v", format, left)
			}
		}
		const rows = "1|../a b\n2|../a b\n4|../a b\n3|NULL\n"
		at.Must(t, savePartitions(t, root, options, nil, "1|../a b", "2|../a b", "3|NULL", "4|../a b"))
		holds(rows)
		at.Fails(t, savePartitions(t, root, options, nil, "5|x"), "set the option overwrite")
		options.Overwrite = true
		at.Fails(t, savePartitions(t, root, options, errors.New("overflow"), "5|x"), "overflow")
		holds(rows)
		at.Must(t, savePartitions(t, root, options, nil, "5|x"))
		holds("5|x\n")
		at.Must(t, os.WriteFile(filepath.Join(root, "notes.txt"), nil, 0o600))
		at.Fails(t, savePartitions(t, root, options, nil, "6|y"), "notes.txt, which is no partition")
	}
	root := filepath.Join(t.TempDir(), "sales")
	at.Fails(t, savePartitions(t, root, files.Options{PartitionBy: []string{"n", "city"}}, nil), "leaves no column")
	at.Fails(t, savePartitions(t, root, files.Options{PartitionBy: []string{"town"}}, nil), `"town"`)
}

func TestPrunedFilesAreNotOpened(t *testing.T) {
	root := filepath.Join(t.TempDir(), "sales")
	at.Must(t, savePartitions(t, root, files.Options{PartitionBy: []string{"city"}}, nil, "1|a", "2|b"))
	at.Must(t, os.WriteFile(filepath.Join(root, "city=a", "part-0.parquet"), []byte("junk"), 0o600))
	table, err := files.Table(t.Context(), root, files.Options{})
	at.Must(t, err)
	got, err := at.Scan(table, catalog.Request{Columns: []int{0}, Ranges: []catalog.Range{{Column: 1, Low: vector.TextValue("b")}}})
	at.Must(t, err)
	at.Equal(t, got, "2\n")
	_, err = at.Dump(table, nil)
	at.Fails(t, err, "city=a", "not a whole Parquet file")
}

func TestPatternOfAnyDepth(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, content := range map[string]string{"d/1.csv": "n\n1", "d/a/2.csv": "n\n2", "d/a/b/3.csv": "n\n3", "d/_c/4.csv": "n\n4", "d/a/5.json": ""} {
		at.Must(t, os.MkdirAll(filepath.Dir(name), 0o700))
		at.Must(t, os.WriteFile(name, []byte(content), 0o600))
	}
	absolute, err := filepath.Abs("d/**/*.csv")
	at.Must(t, err)
	for pattern, want := range map[string]string{"d/**/*.csv": "1\n2\n3\n", "**/*.csv": "1\n2\n3\n", absolute: "1\n2\n3\n", "*/**/b/*.csv": "3\n"} {
		got, err := at.Dump(files.Table(t.Context(), pattern, files.Options{}))
		at.Must(t, err)
		at.Equal(t, got, "n BIGINT\n"+want)
	}
}
