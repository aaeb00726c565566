package json_test

import (
	"strings"
	"testing"

	"github.com/rellab-db/rellab/adapter/files/internal/json"
	at "github.com/rellab-db/rellab/internal/testing/adaptertest"
)

func TestTypesAndValues(t *testing.T) {
	for text, want := range map[string]string{
		"\ufeff[{\"b\":1,\"a\":\"01\"},\r\n{\"a\":\"2\",\"c\":true}]": "b BIGINT|a TEXT|c BOOLEAN\n1|01|NULL\nNULL|2|true\n",
		`{"x":1} {"x":2.5} {"x":null}`:                                "x DOUBLE\n1\n2.5\nNULL\n",
		`{"id":12345678901234567891}`:                                 "id DECIMAL(20,0)\n12345678901234567891\n",
		`{"d":"2024-02-29","t":"2024-02-29T10:00:00Z","s":"NA"}`:      "d DATE|t TIMESTAMP|s TEXT\n2024-02-29|2024-02-29 10:00:00|NA\n",
		`{"m":1} {"m":"a"} {"m":{"k":[null,"<"]}}`:                    "m TEXT\n1\na\n{\"k\":[null,\"<\"]}\n",
		`{"l":[1,null]} {"l":[]}`:                                     "l BIGINT[]\n[1, NULL]\n[]\n",
		`{"s":{"a":1}} {"s":{"b":true}}`:                              "s STRUCT(a BIGINT, b BOOLEAN)\n{'a': 1, 'b': NULL}\n{'a': NULL, 'b': true}\n",
		strings.Repeat(`{"n":7}`, 5000):                               "n BIGINT\n" + strings.Repeat("7\n", 5000),
	} {
		got, err := at.Dump(json.Open(at.File(t, "t.json", text)))
		at.Must(t, err)
		at.Equal(t, got, want)
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"{\"a\":1}\n{\"a\":x}":               "line 2",
		`[{"a":1}`:                           "cut short",
		`{"a":1} {"a":`:                      "cut short",
		`1`:                                  "expected an object or an array",
		"[[1,2],\n[3]]":                      "line 2: the row has 1 values",
		"{\"a\":\"x\n\"}":                    "quote left open",
		`{"a":01}`:                           "expected a value",
		`{"a":1 "b":2}`:                      "expected a comma",
		`{"a":"\q"}`:                         "escape",
		`{"a":1,"a":2}`:                      `"a" twice`,
		"{\"a\":\"\xe9\"}":                   "not UTF-8",
		`[]`:                                 "no columns",
		`{"a":` + strings.Repeat("[", 10000): "limit of 64",
	} {
		_, err := json.Open(at.File(t, "t.json", text))
		at.Fails(t, err, "t.json", want)
	}
}
