//go:build unix

package files_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/rellab-db/rellab/adapter/files"
	at "github.com/rellab-db/rellab/internal/testing/adaptertest"
	"github.com/rellab-db/rellab/vector"
)

var overwriting = files.Options{PartitionBy: []string{"city"}, Overwrite: true}

func hasMode(t *testing.T, path string, want fs.FileMode) {
	t.Helper()
	info, err := os.Lstat(path)
	at.Must(t, err)
	if got := info.Mode() &^ fs.ModeDir; got != want && got.Type()&want != fs.ModeSymlink {
		t.Errorf("%s has the mode %s, want %s", path, got, want)
	}
}

func TestReplacingKeepsModesAndLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	at.Must(t, savePartitions(t, "sales", overwriting, nil, "1|a", "2|b"))
	writeFile(t, "one.csv", "")
	modes := map[string]fs.FileMode{"sales": 0o700, "sales/city=a": 0o750, "sales/city=a/part-0.parquet": 0o640, "one.csv": 0o604}
	for path, mode := range modes {
		at.Must(t, os.Chmod(path, mode))
	}
	for link, target := range map[string]string{"link": "sales", "link.csv": "one.csv", "dangling.csv": "nothing.csv"} {
		at.Must(t, os.Symlink(target, link))
		modes[link] = fs.ModeSymlink
	}
	at.Must(t, savePartitions(t, "link", overwriting, nil, "3|a", "4|c"))
	at.Must(t, savePartitions(t, "link.csv", files.Options{}, nil, "3|a", "4|c"))
	at.Fails(t, savePartitions(t, "dangling.csv", files.Options{}, nil), "link to something that does not exist")
	modes["sales/city=c"], modes["sales/city=c/part-0.parquet"] = 0o750, 0o640
	for path, mode := range modes {
		hasMode(t, path, mode)
	}
	at.Must(t, os.Rename("sales/city=c", "elsewhere"))
	at.Must(t, os.Symlink("../elsewhere", "sales/city=c"))
	for _, path := range []string{"sales", "one.csv"} {
		got, err := at.Dump(files.Table(t.Context(), path, files.Options{}))
		at.Must(t, err)
		at.Equal(t, got, "n BIGINT|city TEXT\n3|a\n4|c\n")
	}
	at.Fails(t, savePartitions(t, "sales", overwriting, nil, "5|a"), "city=c", "would be lost")
}

func TestOverwritingLosesNoOtherFile(t *testing.T) {
	for _, name := range []string{"city=a/notes.txt", "city=a/notes.csv", "city=a/mine.parquet", "city=a/.hidden", "city=a/part-0.txt", "city=a/old/part-0.parquet"} {
		root := filepath.Join(t.TempDir(), "sales")
		at.Must(t, savePartitions(t, root, overwriting, nil, "1|a"))
		fields := []vector.Field{{Name: "n", Type: vector.BigInt}, {Name: "city", Type: vector.Text}}
		at.Fails(t, files.Save(root, fields, overwriting, func(func(*vector.Chunk) error) error {
			writeFile(t, filepath.Join(root, name), "while the rows are written")
			return nil
		}), "would be lost")
		at.Fails(t, savePartitions(t, root, overwriting, nil, "2|a"), "would be lost")
		hasMode(t, filepath.Join(root, name), 0o600)
	}
}

// A kill at any time before the end would find nothing to leave behind.
func TestAFileHasNoNameUntilItIsWhole(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has files without a name")
	}
	folder := t.TempDir()
	at.Must(t, files.Save(filepath.Join(folder, "t.csv"), []vector.Field{{Name: "n", Type: vector.BigInt}}, files.Options{}, func(func(*vector.Chunk) error) error {
		if children, _ := os.ReadDir(folder); len(children) > 0 {
			t.Errorf("the folder has %v", children)
		}
		return nil
	}))
}

func TestOnlyAbandonedStagingIsRemoved(t *testing.T) {
	t.Chdir(t.TempDir())
	fields := []vector.Field{{Name: "n", Type: vector.BigInt}, {Name: "city", Type: vector.Text}}
	var staging []string
	at.Must(t, files.Save("outer", fields, overwriting, func(emit func(*vector.Chunk) error) error {
		staging, _ = filepath.Glob(".rellab-*")
		at.Must(t, savePartitions(t, "inner", overwriting, nil, "1|a"))
		hasMode(t, staging[0], 0o700)
		return emit(at.Chunk(t, fields, "2|b"))
	}))
	writeFile(t, filepath.Join(staging[0], "new", "left by a killed process"), "")
	at.Must(t, savePartitions(t, "outer", overwriting, nil, "3|c"))
	if left, _ := filepath.Glob(".*"); left != nil {
		t.Errorf("the folder has %v", left)
	}
}
