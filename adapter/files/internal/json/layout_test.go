package json_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/rellab-db/rellab/adapter/files/internal/csv"
	"github.com/rellab-db/rellab/adapter/files/internal/json"
	at "github.com/rellab-db/rellab/internal/testing/adaptertest"
)

const (
	towns      = "town TEXT|n BIGINT\nUlm|1\nPau|2\n"
	townsArray = `[{"town":"Ulm","n":1},{"town":"Pau","n":2}]`
)

var layouts = map[string]string{
	`{"towns":` + townsArray + `}`:                                        towns,
	`{"count":2,"next":null,"results":` + townsArray + `}`:                towns,
	`{"ok":true,"data":{"total":2,"items":` + townsArray + `}}`:           towns,
	`[{"page":1},` + townsArray + `]`:                                     towns,
	`{"columns":["town","n"],"index":[0,1],"data":[["Ulm",1],["Pau",2]]}`: towns,
	`[["town","n"],["Ulm",1],["Pau",2]]`:                                  towns,
	`{"town":["Ulm","Pau"],"n":[1,2]}`:                                    towns,
	"// two\n{\"town\":\"Ulm\",\"n\":1,},\n{\"town\":\"Pau\",\"n\":2}":    towns,
	`[{"town":"Ulm","n":1}] [{"town":"Pau","n":2},]`:                      towns,
	`{"a":{"0":"x","1":"y"},"b":{"0":1,"1":2}}`:                           "key TEXT|a TEXT|b BIGINT\n0|x|1\n1|y|2\n",
	`{"u7":{"key":1},"u9":{"key":2}}`:                                     "_key TEXT|key BIGINT\nu7|1\nu9|2\n",
	"[1,\"a\"]\n[2,\"b\"]":                                                "column1 BIGINT|column2 TEXT\n1|a\n2|b\n",
	"[\"town\",\"n\"]\n[\"Ulm\",1]\n[\"Pau\",2]":                          towns,
	`[1,null,2]`: "value BIGINT\n1\nNULL\n2\n",
	`{"type":"FeatureCollection","features":[{"properties":{"n":1}}]}`: "properties STRUCT(n BIGINT)\n{'n': 1}\n",
	`{"id":7,"items":[{"n":1},{"n":2}]}`:                               "id BIGINT|items STRUCT(n BIGINT)[]\n7|[{'n': 1}, {'n': 2}]\n",
	`{"data":[{"n":1}]} {"data":[]}`:                                   "data STRUCT(n BIGINT)[]\n[{'n': 1}]\n[]\n",
	`{"x":NaN,"t":NaN} {"x":1,"t":"\u00e9\\"} {"x":-Infinity}`:         "x DOUBLE|t TEXT\nNaN|NULL\n1|é\\\n-Infinity|NULL\n",
	`{"x":NaN} {"x":9007199254740993}`:                                 "x TEXT\nNaN\n9007199254740993\n",
}

func TestLayouts(t *testing.T) {
	for text, want := range layouts {
		got, err := at.Dump(json.Open(at.File(t, "t.json", text)))
		at.Must(t, err)
		at.Equal(t, got, want)
	}
}

func open(t *testing.T, text string, options json.Options) (string, error) {
	tables, err := json.OpenAll(t.Context(), []string{at.File(t, "t.json", text)}, options)
	if err != nil {
		return "", err
	}
	return at.Dump(tables[0], nil)
}

func TestOptions(t *testing.T) {
	const graph = `{"nodes":[{"n":1},{"n":2}],"links":[{"to":2}]}`
	for _, c := range []struct {
		text, want string
		options    json.Options
	}{
		{graph, "to BIGINT\n2\n", json.Options{Rows: "links"}},
		{graph + graph, "to BIGINT\n2\n2\n", json.Options{Rows: "$.links"}},
		{`{"data":[{"n":1}]}`, "data STRUCT(n BIGINT)[]\n[{'n': 1}]\n", json.Options{Rows: "$"}},
		{`{"data":[{"n":1}]}`, "data STRUCT(n BIGINT)[]\n[{'n': 1}]\n", json.Options{Lines: true}},
		{`[["a"],["x"]]`, "a TEXT\nx\n", json.Options{Header: csv.WithHeader}},
	} {
		got, err := open(t, c.text, c.options)
		at.Must(t, err)
		at.Equal(t, got, c.want)
	}
	_, err := open(t, graph, json.Options{Rows: "edges"})
	at.Fails(t, err, `no array or object at "edges"`)
}

func TestKeysThatAreData(t *testing.T) {
	var pairs, lines []string
	var want, wantLines strings.Builder
	for i := range 3000 {
		pairs, lines = append(pairs, fmt.Sprintf(`"k%d":%d`, i, i)), append(lines, fmt.Sprintf(`{"m":{"k%d":1}}`, i))
		fmt.Fprintf(&want, "k%d|%d\n", i, i)
		fmt.Fprintf(&wantLines, "{\"k%d\":1}\n", i)
	}
	got, err := open(t, "{"+strings.Join(pairs, ",")+"}", json.Options{})
	at.Must(t, err)
	at.Equal(t, got, "key TEXT|value BIGINT\n"+want.String())
	got, err = open(t, strings.Join(lines, "\n"), json.Options{})
	at.Must(t, err)
	at.Equal(t, got, "m TEXT\n"+wantLines.String())
}

func TestLongStringAndCancelling(t *testing.T) {
	long := strings.Repeat(`é\"`, 100_000)
	path := at.File(t, "t.json", `{"s":"`+long+`"}`)
	got, err := at.Dump(json.Open(path))
	at.Must(t, err)
	at.Equal(t, got, "s TEXT\n"+strings.ReplaceAll(long, `\`, "")+"\n")
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = json.OpenAll(cancelled, []string{path}, json.Options{})
	at.Fails(t, err, "context canceled")
}

func FuzzOpen(f *testing.F) {
	for text := range layouts {
		f.Add(text)
	}
	f.Add(`{"d":"2024-02-29T10:00:00Z","n":-1.5e300,"l":[[],[null,{}]]}`)
	f.Fuzz(func(t *testing.T, text string) {
		table, err := json.Open(at.File(t, "t.json", text))
		if err != nil {
			at.Fails(t, err, "t.json")
			return
		}
		_, err = at.Dump(table, nil) // The types that were found suit every value.
		at.Must(t, err)
	})
}

func TestPartsAgreeOnRows(t *testing.T) {
	const line = `{"data":[{"n":1}]}` + "\n"
	tables, err := json.OpenAll(t.Context(), []string{at.File(t, "1.json", line), at.File(t, "2.json", line+line)}, json.Options{})
	at.Must(t, err)
	got, err := at.Dump(tables[0], nil)
	at.Must(t, err)
	at.Equal(t, got, "data STRUCT(n BIGINT)[]\n[{'n': 1}]\n")
}
