package files_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/rellab-db/rellab/adapter/files"
	"github.com/rellab-db/rellab/catalog"
	at "github.com/rellab-db/rellab/internal/testing/adaptertest"
	"github.com/rellab-db/rellab/vector"
)

func TestPartitions(t *testing.T) {
	root := filepath.Join(t.TempDir(), "above=1")
	for folder, content := range map[string]string{"year=2023/city=a%2Fb": "n\n1\n", "year=2024/city=__HIVE_DEFAULT_PARTITION__": "n\n2\n"} {
		at.Must(t, os.MkdirAll(filepath.Join(root, folder), 0o700))
		at.Must(t, os.WriteFile(filepath.Join(root, folder, "part.csv"), []byte(content), 0o600))
	}
	for _, path := range []string{root, filepath.Join(root, "year=*", "*", "*.csv")} {
		table, err := files.Table(t.Context(), path, files.Options{})
		got, err := at.Dump(table, err)
		at.Must(t, err)
		at.Equal(t, got, "n BIGINT|year BIGINT|city TEXT\n1|2023|a/b\n2|2024|NULL\n")
		got, err = at.Scan(table, catalog.Request{Columns: []int{1, 0}, Ranges: []catalog.Range{{Column: 1, Low: vector.IntValue(vector.Integer, 2024)}}})
		at.Must(t, err)
		at.Equal(t, got, "2024|2\n")
	}
}

func TestCacheSeesChanges(t *testing.T) {
	var cache files.Cache
	path := at.File(t, "t.csv", "n\n1\n")
	at.Must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour)))
	first, err := cache.Table(t.Context(), path, nil)
	at.Must(t, err)
	if second, _ := cache.Table(t.Context(), path, nil); second != first {
		t.Error("an unchanged file was opened again")
	}
	got, err := at.Dump(cache.Table(t.Context(), path, []catalog.Option{{Name: "types", Value: "n:decimal(4, 1)"}}))
	at.Must(t, err)
	at.Equal(t, got, "n DECIMAL(4,1)\n1.0\n")
	for _, name := range []string{"a", "b", "c"} { // One size, and perhaps one tick of the clock.
		at.Must(t, os.WriteFile(path, []byte(name+"\n2\n"), 0o600))
		got, err := at.Dump(cache.Table(t.Context(), path, nil))
		at.Must(t, err)
		at.Equal(t, got, name+" BIGINT\n2\n")
	}
}
