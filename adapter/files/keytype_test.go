package files_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rellab-db/rellab/adapter/files"
	at "github.com/rellab-db/rellab/internal/testing/adaptertest"
	"github.com/rellab-db/rellab/vector"
)

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	at.Must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	at.Must(t, os.WriteFile(path, []byte(content), 0o600))
}

func TestKeysOfOtherPrograms(t *testing.T) {
	for spellings, want := range map[string]string{
		"1.1|1.10": "TEXT|1.1|1.10", "1.10|1.9": "TEXT|1.10|1.9", "1.10|1.25": "DECIMAL(3,2)|1.10|1.25", "1.0|1.25": "DOUBLE|1|1.25",
		"1|1.0": "TEXT|1|1.0", "01|1": "TEXT|01|1", "-0|0": "TEXT|-0|0", "1e5": "TEXT|1e5", "-3|7": "BIGINT|-3|7", "|1": "TEXT||1",
		"0.00001|0.5": "DOUBLE|1e-05|0.5", "0.5|1.0E-5": "DOUBLE|0.5|1e-05", "1.25E7|2.0": "DOUBLE|12500000|2", "0.5|1e-7": "DOUBLE|0.5|1e-07",
		"0.00001|1e-05": "TEXT|0.00001|1e-05", "1E5": "TEXT|1E5",
		"False|True": "BOOLEAN|false|true", "1|NULL": "BIGINT|1|NULL", "t": "TEXT|t",
		"2024-01-01|2024-01-01 00%3A00%3A00": "TEXT|2024-01-01|2024-01-01 00:00:00", "2024-01-01T10%3A00%3A00": "TIMESTAMP|2024-01-01 10:00:00",
	} {
		root := t.TempDir()
		for spelling := range strings.SplitSeq(spellings, "|") {
			writeFile(t, filepath.Join(root, "k="+spelling, "part.csv"), "n\n1\n")
		}
		got, err := at.Dump(files.Table(t.Context(), root, files.Options{}))
		at.Must(t, err)
		at.Equal(t, strings.ReplaceAll(got, "\n1|", "|"), "n BIGINT|k "+want+"\n")
	}
}

func TestSavedKeysComeBack(t *testing.T) {
	for _, test := range []struct {
		kind   vector.Type
		values string
	}{
		{vector.Text, "1.1|1.10"}, {vector.Text, "01|1"}, {vector.Text, "10|9"}, {vector.Text, "True|false"}, {vector.Text, "1.0"},
		{vector.Text, "NULL|| |__HIVE_DEFAULT_PARTITION__|%41|a+b|.."}, {vector.Text, "2024-01-01|2024-01-02T00:00:00Z"},
		{vector.BigInt, "-9223372036854775808|7"}, {vector.Decimal(38, 2), "1|123456789012345678901234567890.10"},
		{vector.Double, "1|2"}, {vector.Double, "0|-0|NaN|-Infinity|1e300"}, {vector.Real, "0.1"}, {vector.Boolean, "true"},
		{vector.Date, "2024-01-01|0044-03-15"}, {vector.Timestamp, "2024-01-01 00:00:00"}, {vector.TimestampTZ, "2024-01-01 10:00:00+02"},
		{vector.TimestampNano, "2024-01-01 00:00:00.000000001|2024-01-01"}, {vector.TimeNano, "10:00:00"},
		{vector.Time, "10:00:00.5"}, {vector.Interval, "1 day|24 hours"}, {vector.Binary, `\xff00`},
	} {
		values := []vector.Value{vector.NullOf(test.kind)}
		for text := range strings.SplitSeq(test.values, "|") {
			values = append(values, parsed(t, test.kind, text))
		}
		root, keys := filepath.Join(t.TempDir(), "t"), vector.FromValues(test.kind, values...)
		isNull := vector.New(vector.Boolean, keys.Len)
		isNull.Ints()[0] = 1
		for range 2 {
			at.Must(t, saveColumns(root, files.Options{PartitionBy: []string{"b"}, Overwrite: true}, isNull, keys))
		}
		want := "a BOOLEAN|b " + test.kind.String() + "\n" + at.Rows(&vector.Chunk{Len: keys.Len, Columns: []*vector.Vector{isNull, keys}})
		for _, path := range []string{root, filepath.Join(root, "*", "*.parquet"), filepath.Dir(root)} {
			got, err := at.Dump(files.Table(t.Context(), path, files.Options{}))
			at.Must(t, err)
			at.Equal(t, strings.Join(slices.Sorted(strings.Lines(got)), ""), strings.Join(slices.Sorted(strings.Lines(want)), ""))
		}
	}
}

func TestWildcardsPassOverHiddenFolders(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, n := range map[string]string{"g/a/1.csv": "1", "g/_temporary/2.csv": "2", "g/.staging/3.csv": "3", "_h/a/4.csv": "4"} {
		writeFile(t, name, "n\n"+n)
	}
	for pattern, want := range map[string]string{
		"g/*/*.csv": "1", "./g/*/*.csv": "1", "*/*/*.csv": "1", "g/*": "1", "g/*/**/*.csv": "1", "g/_*/*.csv": "2", "_h/*/*.csv": "4", "_h/**/*.csv": "4",
	} {
		got, err := at.Dump(files.Table(t.Context(), pattern, files.Options{}))
		at.Must(t, err)
		at.Equal(t, pattern+" "+got, pattern+" n BIGINT\n"+want+"\n")
	}
}
