package json_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rellab-db/rellab/adapter/files/internal/json"
	"github.com/rellab-db/rellab/catalog"
	at "github.com/rellab-db/rellab/internal/testing/adaptertest"
)

// manyRows fill several blocks.
const manyRows = 50_000

func numbered(pattern string) string {
	var text strings.Builder
	for i := range manyRows {
		fmt.Fprintf(&text, pattern, i)
	}
	return text.String()
}

func TestLongFilesInEachSpelling(t *testing.T) {
	const last = `{"late":true,"n":0.5,"s":{"z":1}}`
	want := "n DOUBLE|s STRUCT(t TEXT, l BIGINT[], z BIGINT)|late BOOLEAN\n" +
		numbered("%[1]d|{'t': '}é\"%[1]d', 'l': [%[1]d], 'z': NULL}|NULL\n") + "0.5|{'t': NULL, 'l': NULL, 'z': 1}|true\n"
	const row = `{"n":%[1]d,"s":{"t":"}é\"%[1]d","l":[%[1]d]}}`
	for name, c := range map[string]struct {
		text  string
		split bool
	}{
		"lines":             {numbered(row+"\n") + last, true},
		"Windows":           {"\ufeff" + numbered(row+"\r\n\r\n") + last, true},
		"two on a line":     {strings.Replace(numbered(row+"\n"), "\n", " ", 1) + last, true},
		"one on two lines":  {numbered(row+"\n") + strings.Replace(last, "5,", "5,\n", 1), true},
		"array":             {"[" + numbered(row+"\n,") + last + "]", false},
		"bracket in a note": {numbered(`{"n":%[1]d,"s": // {}`+"\n"+`{"t":"}é\"%[1]d","l":[%[1]d]}}`+"\n") + last, false},
	} {
		t.Run(name, func(t *testing.T) {
			table, err := json.Open(at.File(t, "t.json", c.text))
			got, err := at.Dump(table, err)
			at.Must(t, err)
			at.Equal(t, got, want)
			first := catalog.Request{Columns: []int{0}}
			got, err = at.Scan(table, first)
			at.Must(t, err)
			at.Equal(t, got, numbered("%d\n")+"0.5\n")
			reader, err := table.Source.Open(t.Context(), first)
			at.Must(t, err)
			if split := reader.Parts() > 1; split != c.split {
				t.Errorf("the scan has %d parts", reader.Parts())
			}
		})
	}
}

func TestFirstFaultOfALongFile(t *testing.T) {
	good := numbered(`{"n":%d,"text":"enough to fill a block"}` + "\n")
	_, err := json.Open(at.File(t, "t.jsonl", good+"{\"n\":1.}\n"+good+"{]"))
	at.Fails(t, err, fmt.Sprintf("t.jsonl: line %d: expected a value", manyRows+1))
}
