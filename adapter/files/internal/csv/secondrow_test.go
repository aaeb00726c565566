package csv_test

import (
	"testing"

	"github.com/rellab-db/rellab/adapter/files/internal/csv"
	at "github.com/rellab-db/rellab/internal/testing/adaptertest"
)

func TestSecondHeaderIsRefusedUntilSettled(t *testing.T) {
	const rows, want = "1,2.5\n2,3.5\n", "time BIGINT|heat DOUBLE\n1|2.5\n2|3.5\n"
	for _, c := range []struct {
		top, message string
		options      csv.Options
	}{
		{"time,heat\ns,°C\n", "line 2: the row has words above numbers", csv.Options{HeaderRows: 2}},
		{"time,heat\n,°C\n", "header on line 1, header_rows 2", csv.Options{HeaderRows: 2}},
		{"time,heat\n-,°C\n", "header on line 1, header_rows 2", csv.Options{HeaderRows: 2}},
		{"Title\n\ntime,heat\ns,K\n,mean\n", "header on line 3, header_rows 3", csv.Options{HeaderRows: 3}},
		{"Report,Kiln\ntime,heat\n", "skip 1", csv.Options{SkipLines: 1}},
		{"Exported,2024-05-01\nHeight,478\ntime,heat\n", "skip 2", csv.Options{SkipLines: 2}},
		{"TOA5,1234\ntime,heat\ns,K\n", "line 3", csv.Options{SkipLines: 1, HeaderRows: 2}},
	} {
		path := at.File(t, "t.csv", c.top+rows)
		_, err := csv.Open(path, csv.Options{})
		at.Fails(t, err, "t.csv", c.message)
		got, err := at.Dump(csv.Open(path, c.options))
		at.Must(t, err)
		at.Equal(t, got, want)
	}
	got, err := at.Dump(csv.Open(at.File(t, "t.csv", "time,heat\nlost,lost\n"+rows), csv.Options{HeaderRows: 1}))
	at.Must(t, err)
	at.Equal(t, got, "time TEXT|heat TEXT\nlost|lost\n1|2.5\n2|3.5\n")
}
