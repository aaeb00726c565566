package csv_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/rellab-db/rellab/adapter/files/internal/csv"
	"github.com/rellab-db/rellab/catalog"
	at "github.com/rellab-db/rellab/internal/testing/adaptertest"
	"github.com/rellab-db/rellab/vector"
)

const towns = "town TEXT|n BIGINT\nUlm|1\nPau|2"

// habits has a file for each way in which some program or office writes them, and the table that it holds.
var habits = map[string][2]string{
	"comments":                      {"# made by \"x, y\n#\n# town: a name\ntown,n\nUlm,1\n# later, \"more\nPau,2\n#end", towns},
	"commented header":              {"# units: none\n# town,n\nUlm,1\nPau,2", towns},
	"notes as wide, set apart":      {"Station,Ulm\nHeight,478\n\nday,rain\n2024-05-01,1\n2024-05-02,2", "day DATE|rain BIGINT\n2024-05-01|1\n2024-05-02|2"},
	"one word for a value":          {"name,score\nAl,absent\nBo,3\nCy,4", "name TEXT|score TEXT\nAl|absent\nBo|3\nCy|4"},
	"words below data":              {"x,y\n1,2\nlost,lost\n3,4\n5,6", "x TEXT|y TEXT\n1|2\nlost|lost\n3|4\n5|6"},
	"signed differences":            {"goals,dial\n+3,+49\n-2,+1\n0,+33", "goals BIGINT|dial TEXT\n3|+49\n-2|+1\n0|+33"},
	"Norway and Namibia":            {"code,member\nNO,NO\nNA,YES", "code TEXT|member BOOLEAN\nNO|false\nNA|true"},
	"integers with a point":         {"town,n:long\nUlm,1.0\nPau,2.00", towns},
	"comment as wide":               {"# by Ann, 2024\ntown,n\nUlm,1\nPau,2", towns},
	"number sign as name":           {"#,town\n1,Ulm", "# BIGINT|town TEXT\n1|Ulm"},
	"number sign in a name":         {"# of cases,town\n1,Ulm", "# of cases BIGINT|town TEXT\n1|Ulm"},
	"number sign in rows":           {"#F00,1\n#0F0,2\nnone,3", "column1 TEXT|column2 BIGINT\n#F00|1\n#0F0|2\nnone|3"},
	"footnotes":                     {"town,n\nUlm,1\nPau,2\n\n* provisional\nCounted in May\n", towns},
	"padded footnotes":              {"town,n\nUlm,1\nPau,2\n,\n,\nLast Updated: 2024,\n", towns},
	"credit":                        {"town;n\nUlm;1\nPau;2\n______\n© Amt, 2024\n", towns},
	"count of rows":                 {"town|n\nUlm|1\nPau|2\n(2 rows)\n", towns},
	"end of file mark":              {"town,n\r\nUlm,1\r\nPau,2\r\n\x1a", towns},
	"last row is no note":           {"town,n\nUlm,1\n\nBad Homburg vor der Höhe,", "town TEXT|n BIGINT\nUlm|1\nBad Homburg vor der Höhe|NULL"},
	"joined files":                  {"town,n\nUlm,1\ntown,n\nPau,2", towns},
	"header ends in delimiter":      {"town,n,\nUlm,1\nPau,2", towns},
	"years below notes":             {"\"Source\",\"Bank\",\n\n\"Date\",\"2024-01-01\",\n\n\"land\",\"code\",\"1960\",\"1961\",\n\"Peru\",\"PE\",\"\",\"1.5\",\n", "land TEXT|code TEXT|1960 TEXT|1961 DOUBLE\nPeru|PE||1.5"},
	"statement":                     {"Konto:;12;\nVon:;Mai;\nTag;Text;Betrag;\n13.05.24;Miete;-1.091,00;\n", "Tag DATE|Text TEXT|Betrag DOUBLE\n2024-05-13|Miete|-1091"},
	"days as names":                 {"land,2020-01-22,2020-01-23\nPeru,1,2", "land TEXT|2020-01-22 BIGINT|2020-01-23 BIGINT\nPeru|1|2"},
	"positions as names":            {",0,1\n0,5,6\n1,7,8", "column1 BIGINT|0 BIGINT|1 BIGINT\n0|5|6\n1|7|8"},
	"years in the first row":        {"Ann,1990\nBob,1985", "column1 TEXT|column2 BIGINT\nAnn|1990\nBob|1985"},
	"ages as names":                 {"land,0,5,10\nPeru,7,3,9", "land TEXT|0 BIGINT|5 BIGINT|10 BIGINT\nPeru|7|3|9"},
	"label in the first row":        {"0,all,1998,7\n" + strings.Repeat("0,5,1998,3\n", 5), "column1 BIGINT|column2 TEXT|column3 BIGINT|column4 BIGINT\n0|all|1998|7" + strings.Repeat("\n0|5|1998|3", 5)},
	"long note below a short table": {"town,n\nUlm,1\n\nSource: a, b, c, d, e, f", "town TEXT|n BIGINT\nUlm|1"},
	"one column of decimal commas":  {"price\n1,5\n2\n2,25", "price DOUBLE\n1.5\n2\n2.25"},
	"bare points":                   {"x\n5.\n1.e-3\n.5", "x DOUBLE\n5\n0.001\n0.5"},
	"quarters": {"a,b\n1/1/85,1/1/1985\n4/1/85,1/4/1985\n7/1/85,1/7/1985\n10/1/86,1/10/1986",
		"a DATE|b DATE\n1985-01-01|1985-01-01\n1985-04-01|1985-04-01\n1985-07-01|1985-07-01\n1986-10-01|1986-10-01"},
	"commented header above texts":   {"# name,town\nAnn,Ulm\nBob,Pau", "name TEXT|town TEXT\nAnn|Ulm\nBob|Pau"},
	"last row is no credit":          {"office,n\nMint,1\nCopyright Office,", "office TEXT|n BIGINT\nMint|1\nCopyright Office|NULL"},
	"gap in the first row":           {"1,?\n2,3", "column1 BIGINT|column2 BIGINT\n1|NULL\n2|3"},
	"no header, all text":            {strings.Repeat("p,x,s\ne,x,y\n", 6), "column1 TEXT|column2 TEXT|column3 TEXT" + strings.Repeat("\np|x|s\ne|x|y", 6)},
	"R's write.csv":                  {"\"\",\"land\",\"n\"\n\"1\",NA,NA\n\"2\",\"NA\",3", "column1 BIGINT|land TEXT|n BIGINT\n1|NULL|NULL\n2|NA|3"},
	"R's write.table":                {"\"x\" \"y\"\n\"a b\" 1.5 2\n\"c\" 3 4", "column1 TEXT|x DOUBLE|y BIGINT\na b|1.5|2\nc|3|4"},
	"aligned by spaces":              {"  x    y\n1.5    2 \n 10   -3\n", "x DOUBLE|y BIGINT\n1.5|2\n10|-3"},
	"spaced whole numbers":           {"a b c\n5 162 60\n12 101 101\n2 110 60", "a BIGINT|b BIGINT|c BIGINT\n5|162|60\n12|101|101\n2|110|60"},
	"one column with spaces":         {"full name\nAnn Lee\nBob Ray", "full name TEXT\nAnn Lee\nBob Ray"},
	"one column with a bar":          {"note\na\nb|c\nd", "note TEXT\na\nb|c\nd"},
	"decimal commas, no names":       {"1,5;2,5\n3,25;4,5", "column1 DOUBLE|column2 DOUBLE\n1.5|2.5\n3.25|4.5"},
	"backslashes":                    {"a,b\n\"x \\\"y\\\" z\",1", "a TEXT|b BIGINT\nx \"y\" z|1"},
	"tabs with plain quotes":         {"a\tb\n\"Al\" Lee\t1", "a TEXT|b BIGINT\n\"Al\" Lee|1"},
	"marks of missing values":        {"n,t\n..,..\n:,-\n-,x\n1,?", "n BIGINT|t TEXT\nNULL|..\nNULL|-\nNULL|x\n1|?"},
	"money":                          {"a,b\n\"$1,234.50\",3 €\n($2),-4 €\n-$3,0", "a DOUBLE|b BIGINT\n1234.5|3\n-2|-4\n-3|0"},
	"units that matter":              {"a,b,c\n$1,12%,(1)\n€1,5%,2", "a TEXT|b TEXT|c TEXT\n$1|12%|(1)\n€1|5%|2"},
	"signs":                          {"a,b\n(1.50),+0.5\n2.25-,-1", "a DOUBLE|b DOUBLE\n-1.5|0.5\n-2.25|-1"},
	"spaced thousands":               {"a;b;phone\n1 234,5;1'000;555 123 456\n2;2;555 987 654", "a DOUBLE|b BIGINT|phone TEXT\n1234.5|1000|555 123 456\n2|2|555 987 654"},
	"addresses":                      {"ip;sum\n192.168.100.200;192.168.100.200\n10.200.100.101;1.234.567", "ip TEXT|sum BIGINT\n192.168.100.200|192168100200\n10.200.100.101|1234567"},
	"lists beside decimal points":    {"who,picks,weight\nAna,7,1.5\nRaj,\"1,10\",2.25", "who TEXT|picks TEXT|weight DOUBLE\nAna|7|1.5\nRaj|1,10|2.25"},
	"versions beside decimal commas": {"v;x;y\n1.10;1,5;2,5\n1.1;2;3", "v TEXT|x DOUBLE|y DOUBLE\n1.10|1.5|2.5\n1.1|2|3"},
	"ranks beside decimal commas":    {"rank;x\n1.;1,5\n2.;2", "rank BIGINT|x DOUBLE\n1|1.5\n2|2"},
	"times of day": {"a,b,c,verse,long\n06:15:00,06:15,6:15 AM,3:16,25:00:00\n18:40:00.5,18:40,6:40 PM,12:10,01:00:00",
		"a TIME|b TIME|c TIME|verse TEXT|long TEXT\n06:15:00|06:15:00|06:15:00|3:16|25:00:00\n18:40:00.5|18:40:00|18:40:00|12:10|01:00:00"},
	"times as names":         {"stop,08:00,09:00\nUlm,1,2", "stop TEXT|08:00 BIGINT|09:00 BIGINT\nUlm|1|2"},
	"times in the first row": {"A,06:15:00\nB,18:40:00", "column1 TEXT|column2 TIME\nA|06:15:00\nB|18:40:00"},
	"exponents": {"numpy,tiny,long,d:decimal\n1.000000000000000056e-01,1e-400,1.2345678901234567890123e5,1e-3",
		"numpy DOUBLE|tiny TEXT|long TEXT|d DECIMAL(18,3)\n0.1|1e-400|1.2345678901234567890123e5|0.001"},
	"initials": {"a,b,sex\nt,Y,F\nf,N,F", "a BOOLEAN|b BOOLEAN|sex TEXT\ntrue|true|F\nfalse|false|F"},
	"dates":    {"a,b,c,d\nJan 5 2000,3/25/16,5-Mar-99,1/25/45", "a DATE|b DATE|c DATE|d TEXT\n2000-01-05|2016-03-25|1999-03-05|1/25/45"},
	"times":    {"a,b\n2024-01-01 10:00:00 +0200,\"3/25/2024, 1:05 pm\"", "a TIMESTAMP|b TIMESTAMP\n2024-01-01 08:00:00|2024-03-25 13:05:00"},
}

func TestHabitsOfOtherWriters(t *testing.T) {
	for name, c := range habits {
		t.Run(name, func(t *testing.T) {
			got, err := read(t, c[0], csv.Options{})
			at.Must(t, err)
			at.Equal(t, got, c[1]+"\n")
		})
	}
}

func TestOptionsSettleErrors(t *testing.T) {
	for _, c := range []struct {
		text, option, want string
		options            csv.Options
	}{
		{"town,n\nUlm,1\nPau", "null_padding", "town TEXT|n BIGINT\nUlm|1\nPau|NULL", csv.Options{PadRows: true}},
		{"town,n\nUlm,1\n\nPau", "null_padding", "town TEXT|n BIGINT\nUlm|1\nPau|NULL", csv.Options{PadRows: true}},
		{"town,n\nUlm,1\nPau,2\nTotal,3\n\n", "skip_last 1", towns, csv.Options{SkipLastLines: 1}},
		{"a,n\n\"x,1", "quote ''", "a TEXT|n BIGINT\n\"x|1", csv.Options{Quote: csv.NoQuote}},
		{"a,n\n'x,y',1", "quote a cell", "a TEXT|n BIGINT\nx,y|1", csv.Options{Quote: '\''}},
		{"d\n3/4/2020", "date_format", "d DATE\n2020-04-03", csv.Options{DateFormat: "02/01/2006"}},
	} {
		_, err := read(t, c.text, csv.Options{})
		at.Fails(t, err, c.option)
		got, err := read(t, c.text, c.options)
		at.Must(t, err)
		at.Equal(t, got, c.want+"\n")
	}
	got, err := read(t, "p\n12.5%", csv.Options{Types: map[string]vector.Type{"p": vector.Double}})
	at.Must(t, err)
	at.Equal(t, got, "p DOUBLE\n12.5\n")
}

func TestLongCompressedTextIsNotHeldInMemory(t *testing.T) {
	const rows, padding = 40_000, 1000
	var packed bytes.Buffer
	zipper, err := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	at.Must(t, err)
	var want strings.Builder
	for i := range rows {
		_, err := fmt.Fprintf(zipper, "%d,%s\n", i, strings.Repeat("x", padding))
		at.Must(t, err)
		fmt.Fprintln(&want, i)
	}
	at.Must(t, zipper.Close())
	path := at.File(t, "t.csv.gz", packed.String())
	table, err := csv.Open(path, csv.Options{})
	at.Must(t, err)
	var memory runtime.MemStats
	runtime.GC()
	runtime.GC() // Pools are emptied by the second.
	runtime.ReadMemStats(&memory)
	if memory.HeapAlloc > rows*padding/2 {
		t.Errorf("%d bytes are held for a text of %d", memory.HeapAlloc, rows*padding)
	}
	got, err := at.Scan(table, catalog.Request{Columns: []int{0}})
	at.Must(t, err)
	at.Equal(t, got, want.String())

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = csv.OpenAll(cancelled, []string{path}, csv.Options{})
	at.Fails(t, err, "context canceled")
}
