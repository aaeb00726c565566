package csv_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/rellab-db/rellab/adapter/files/internal/csv"
	"github.com/rellab-db/rellab/catalog"
	at "github.com/rellab-db/rellab/internal/testing/adaptertest"
	"github.com/rellab-db/rellab/vector"
)

func read(t *testing.T, text string, options csv.Options) (string, error) {
	return at.Dump(csv.Open(at.File(t, "t.csv", text), options))
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "name,price,born,ok\nZoé,1234.5,1990-03-25,true\nAnn,-2,1985-01-02,false\n"
	const want = "name TEXT|price DOUBLE|born DATE|ok BOOLEAN\nZoé|1234.5|1990-03-25|true\nAnn|-2|1985-01-02|false\n"
	change := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	at.Must(t, err)
	for name, text := range map[string]string{
		"clean":            clean,
		"BOM":              "\ufeff" + clean,
		"UTF-16":           utf16,
		"CRLF":             change("\n", "\r\n"),
		"CR":               change("\n", "\r"),
		"no last line end": strings.TrimSpace(clean),
		"tabs":             change(",", "\t"),
		"separator line":   "sep=|\n" + change(",", "|"),
		"decimal commas":   change(",", ";", "1234.5", "1.234,5"),
		"thousands":        change("1234.5", `"1,234.50"`, ",-2", ",−2"),
		"spaces":           change(",", " , ", "Ann", ` "Ann"`),
		"empty rows":       change("\n", "\n\n,,,\n  \n"),
		"last delimiter":   change("\n", ",\n"),
		"title":            "Price list\n" + clean,
		"padded title":     "Price list,,,\n,,,\n" + clean,
		"export notes":     "Exported,2024-01-01\nBy,Ann\n\n" + clean,
		"day first":        change("1990-03-25", "25/03/1990", "1985-01-02", "02/01/1985"),
		"month first":      change("1990-03-25", "3/25/1990", "1985-01-02", "1/2/1985"),
		"month names":      change("1990-03-25", "25 Mar 1990", "1985-01-02", "2 JAN 1985"),
		"booleans":         change("true", "Yes", "false", "FALSE"),
	} {
		t.Run(name, func(t *testing.T) {
			got, err := read(t, text, csv.Options{})
			at.Must(t, err)
			at.Equal(t, got, want)
		})
	}
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	_, err = zipper.Write([]byte(clean))
	at.Must(t, err)
	at.Must(t, zipper.Close())
	got, err := at.Dump(csv.Open(at.File(t, "t.csv.GZ", packed.String()), csv.Options{}))
	at.Must(t, err)
	at.Equal(t, got, want)
	_, err = csv.Open(at.File(t, "t.csv.gz", packed.String()[:packed.Len()-9]), csv.Options{})
	at.Fails(t, err, "t.csv.gz: the file is cut short")
}

func TestValuesAreKept(t *testing.T) {
	for _, c := range []struct {
		text, want string
		options    csv.Options
	}{
		{text: "zip,phone\n01234,+4930\n98765,+1212", want: "zip TEXT|phone TEXT\n01234|+4930\n98765|+1212"},
		{text: "id\n12345678901234567890\n1", want: "id DECIMAL(20,0)\n12345678901234567890\n1"},
		{text: "x\n9007199254740993\n1.5", want: "x DECIMAL(17,1)\n9007199254740993.0\n1.5"},
		{text: "n,t,u\n1,NA,Nan\nNA,\"\",\n3,,", want: "n BIGINT|t TEXT|u TEXT\n1|NA|Nan\nNULL||NULL\n3|NULL|NULL"},
		{text: "a,b\n\"x\r\n\"\"y\"\"\",5\" disk", want: "a TEXT|b TEXT\nx\r\n\"y\"|5\" disk"},
		{text: "a,A,,a_2\n1,2,3,4", want: "a BIGINT|A_3 BIGINT|column3 BIGINT|a_2 BIGINT\n1|2|3|4"},
		{text: "1,x\n2,y", want: "column1 BIGINT|column2 TEXT\n1|x\n2|y"},
		{text: "land,2023\nx,5", want: "land TEXT|2023 BIGINT\nx|5"},
		{text: "a,b\nBP,1\nShell,2\nTotal,5", want: "a TEXT|b BIGINT\nBP|1\nShell|2\nTotal|5"},
		{text: "a,b", want: "a TEXT|b TEXT"},
		{text: "at\n2024-01-01\n2024-01-01T10:00:00.5+02:00", want: "at TIMESTAMP\n2024-01-01 00:00:00\n2024-01-01 08:00:00.5"},
		{text: "a,b\n01/02/2024,13/02/2024", want: "a DATE|b DATE\n2024-02-01|2024-02-13"},
		{text: "N:int,S:string,\"P:decimal(5,2)\",Q:decimal,x:y\n007,1,2,3.25,z", want: "N INTEGER|S TEXT|P DECIMAL(5,2)|Q DECIMAL(18,2)|x:y TEXT\n7|1|2.00|3.25|z"},
		{text: "d\n01/02/2024", options: csv.Options{DateFormat: "01/02/2006"}, want: "d DATE\n2024-01-02"},
		{text: "d\n20240102", options: csv.Options{DateFormat: "20060102"}, want: "d DATE\n2024-01-02"},
		{text: "a;b\n1.234;x", options: csv.Options{DecimalMark: ','}, want: "a BIGINT|b TEXT\n1234|x"},
		{text: "a;b\n1.234;x", options: csv.Options{DecimalMark: '.'}, want: "a DOUBLE|b TEXT\n1.234|x"},
		{text: `"a \"b\", \\",c\,"\d""\\\""`, options: csv.Options{Escape: '\\', Header: csv.NoHeader}, want: "column1 TEXT|column2 TEXT|column3 TEXT\n" + `a "b", \|c\|\d"\"`},
		{text: "a\n\xe9", options: csv.Options{Encoding: "latin1"}, want: "a TEXT\né"},
		{text: "junk\na:b\n-: c", options: csv.Options{Delimiter: ':', SkipLines: 1, Header: csv.NoHeader, Null: "-", KeepSpaces: true}, want: "column1 TEXT|column2 TEXT\na|b\nNULL| c"},
		{text: "title,\"two\nlines\"\nk,v\n1,2", options: csv.Options{SkipLines: 1}, want: "k BIGINT|v BIGINT\n1|2"},
		{text: "title;\"two\nlines\"\nk;v\n1;2", options: csv.Options{SkipLines: 2}, want: "k BIGINT|v BIGINT\n1|2"},
		{text: "\"open\n\"k\",v\n1,2", options: csv.Options{SkipLines: 1}, want: "k BIGINT|v BIGINT\n1|2"},
		{text: "k,v\n1,2\nnote,\"two\nlines\"\n", options: csv.Options{SkipLastLines: 1}, want: "k BIGINT|v BIGINT\n1|2"},
		{text: "a,b\n1,2", options: csv.Options{Types: map[string]vector.Type{"B": vector.Text}}, want: "a BIGINT|b TEXT\n1|2"},
	} {
		got, err := read(t, c.text, c.options)
		at.Must(t, err)
		at.Equal(t, got, c.want+"\n")
	}
}

func TestErrorsNamePlaceAndCause(t *testing.T) {
	for text, message := range map[string]string{
		"":                            "line 1: the file is empty",
		"a,b\n1,\"x\ny\"\n3\n4,5":     "line 4: the row has 1 cells",
		"a,b\n1,2,3\n4,5,6":           "line 2: the row has 3 cells",
		"a,b\nx,y,z\n4,5,6":           "line 2: the row has 3 cells",
		"a,b\n1,2\n3,\"x\n":           "line 3: a quote opens here",
		"a,b\n1,\"x\"y":               "line 2: text follows a closing quote",
		"a\x00,\x00b\x00":             "line 1: the text is not UTF-8, and has no byte order mark",
		"a\nok\n\xe9t\xe9":            "line 3: byte 0xe9 is not UTF-8",
		"d\n01/01/2024\n01/02/2024":   `line 3: column "d": the date "01/02/2024" may have its day or its month first`,
		"a,b\nx,1\ny,2\nTotal,3\n,\n": "line 4: the last row holds totals",
		"a;b\n1,234;x":                `line 2: column "a": the mark in "1,234"`,
		"n:int\n1\n3000000000":        `line 3: column "n": cannot read "3000000000" as INTEGER`,
	} {
		_, err := read(t, text, csv.Options{})
		at.Fails(t, err, "t.csv: "+message)
	}
}

func TestManyBlocks(t *testing.T) {
	const rows = 120_000
	var text, want strings.Builder
	text.WriteString("n,note\r\n")
	for i := range rows {
		fmt.Fprintf(&text, "%d,\"a\r\n\"\"%d\"\"\"\r\n", i, i)
		fmt.Fprintf(&want, "a\r\n\"%d\"|%d\n", i, i)
	}
	table, err := csv.Open(at.File(t, "t.csv", text.String()+"0.5,5\" disk"), csv.Options{})
	at.Must(t, err)
	got, err := at.Scan(table, catalog.Request{Columns: []int{1, 0}})
	at.Must(t, err)
	at.Equal(t, got, want.String()+"5\" disk|0.5\n")
	_, err = read(t, text.String()+"ragged\r\n", csv.Options{})
	at.Fails(t, err, fmt.Sprintf("line %d:", 2*rows+2))
}

func TestWrittenFilesReadBack(t *testing.T) {
	fields, sample := at.Sample(t)
	flat := len(fields) - 2
	texts := []vector.Field{{Name: "a,b", Type: vector.Text}}
	for _, c := range []struct {
		fields []vector.Field
		chunk  *vector.Chunk
	}{
		{fields[:flat], &vector.Chunk{Len: sample.Len, Columns: sample.Columns[:flat]}},
		{texts, at.Chunk(t, texts, "NULL", "", " x ", `\N`, "a\"\n", "p;q", "NULL")},
	} {
		var out strings.Builder
		writer, err := csv.NewWriter(&out, c.fields, csv.Options{})
		at.Must(t, err)
		writer.MarkNullRows = true
		at.Must(t, writer.Write(c.chunk))
		at.Must(t, writer.Close())
		got, err := read(t, out.String(), csv.Options{Columns: c.fields})
		at.Must(t, err)
		at.Equal(t, got, at.Header(c.fields)+at.Rows(c.chunk))
	}
}

func FuzzOpen(f *testing.F) {
	f.Add("t\n\na;\"b\"\r\n1,5;\"x\"\"\n\"\n")
	f.Add("a,b:int\n1/2/2024 10:00,1e5\n,\n")
	f.Add(",0,0\n ")
	for _, habit := range habits {
		f.Add(habit[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		want, err := read(t, text, csv.Options{})
		if err != nil && strings.Contains(err.Error(), "cannot read") && !strings.Contains(text, ":") {
			t.Errorf("an inferred type does not suit its column: %v", err)
		}
		if tables, failed := csv.OpenAll(csv.Loading(t.Context()), []string{at.File(t, "t.csv", text)}, csv.Options{}); failed == nil {
			if got, failed := at.Dump(tables[0], nil); (failed == nil) != (err == nil) || err == nil && strings.TrimSpace(got) != strings.TrimSpace(want) {
				t.Errorf("loading gives %q and %v, not %q and %v", got, failed, want, err)
			}
		}
	})
}
