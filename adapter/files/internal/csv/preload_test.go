package csv_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/rellab-db/rellab/adapter/files/internal/csv"
	at "github.com/rellab-db/rellab/internal/testing/adaptertest"
)

// The first block suggests a type for each column, which the last row may overturn.
func TestLoadingGivesTheSameRows(t *testing.T) {
	var body strings.Builder
	body.WriteString("n,x,day,late,word,padding\n")
	for i := range 6000 {
		fmt.Fprintf(&body, "%d,%d.25,2024-02-%02d,,w%d,%s\n", i-9, i, i%29+1, i%200, strings.Repeat("p", 400))
	}
	for last, want := range map[string][2]string{
		"1,-0.5,1999-12-31,,,":                                 {"n BIGINT|x DOUBLE|day DATE|late TEXT", "1|-0.5|1999-12-31|NULL"},
		"0.5,0.30000000000000004,2024-01-01 10:00:00.25,7,,":   {"n DOUBLE|x DOUBLE|day TIMESTAMP|late BIGINT", "0.5|0.30000000000000004|2024-01-01 10:00:00.25|7"},
		"007,1234.12345678901234,2023-02-29,true,,":            {"n TEXT|x DECIMAL(18,14)|day TEXT|late BOOLEAN", "007|1234.12345678901234|2023-02-29|true"},
		"12345678901234567890,NA,2024-01-01 24:00:01,\"\",x,y": {"n DECIMAL(20,0)|x DOUBLE|day TEXT|late TEXT", "12345678901234567890|NULL|2024-01-01 24:00:01|"},
	} {
		paths := []string{at.File(t, "t.csv", body.String()+last)}
		var dumps []string
		for _, ctx := range []context.Context{t.Context(), csv.Loading(t.Context())} {
			tables, err := csv.OpenAll(ctx, paths, csv.Options{})
			at.Must(t, err)
			for range 2 {
				got, err := at.Dump(tables[0], nil)
				at.Must(t, err)
				dumps = append(dumps, got)
			}
		}
		for _, got := range dumps {
			lines := strings.Split(got, "\n")
			if got != dumps[0] || !strings.HasPrefix(lines[0], want[0]) || !strings.HasPrefix(lines[6001], want[1]) || !strings.Contains(lines[200], "|w199|") {
				t.Errorf("after %s: got %s and %s, want %s", last, lines[0], lines[6001], want)
			}
		}
	}
}

func TestRepeatedSpellingsOverManyBlocks(t *testing.T) {
	var text, want strings.Builder
	text.WriteString("day;done;n;at\n")
	want.WriteString("day DATE|done BOOLEAN|n BIGINT|at TIMESTAMP\n")
	for i := range 60_000 {
		day, read := fmt.Sprintf("%d.3.2024", i%31+1), fmt.Sprintf("2024-03-%02d", i%31+1)
		if i%7 == 3 {
			day, read = []string{"", "NA", `""`}[i%3], "NULL"
		}
		fmt.Fprintf(&text, "%s;%s;\"%d\";2024-03-01T00:30:00+01:00\r\n", day, []string{"yes", "no", `"yes"`}[i%3], i)
		fmt.Fprintf(&want, "%s|%t|%d|2024-02-29 23:30:00\n", read, i%3 != 1, i)
	}
	for _, ctx := range []context.Context{t.Context(), csv.Loading(t.Context())} {
		tables, err := csv.OpenAll(ctx, []string{at.File(t, "t.csv", text.String())}, csv.Options{})
		at.Must(t, err)
		if got, err := at.Dump(tables[0], nil); got != want.String() {
			t.Errorf("got %.300s, error %v", got, err)
		}
	}
}

func TestOpeningStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := csv.OpenAll(ctx, []string{at.File(t, "t.csv", "a\n"+strings.Repeat("1234567\n", 200_000))}, csv.Options{})
	at.Fails(t, err, "canceled")
}
