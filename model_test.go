package rellab_test

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/internal/testing/testrows"
)

const salesModel = `/* A licence. */ {
  version: '1.0',
  "defaultSchema": "SALES",
  schemas: [{
    name: 'SALES', type: 'custom', factory: 'org.apache.calcite.adapter.csv.CsvSchemaFactory',
    operand: {directory: 'sales', flavor: "translatable"}, // relative to the model
    tables: [
      {name: 'FEMALE_EMPS', type: 'view', sql: 'SELECT * FROM emps WHERE gender = \'F\''},
      {name: 'BIG', type: 'view', sql: ['SELECT name', 'FROM depts WHERE deptno > 10']},
    ]
  }, {
    name: 'CUSTOM_TABLE',
    tables: [{name: 'STAFF', type: 'custom', factory: 'org.apache.calcite.adapter.csv.CsvTableFactory', operand: {file: 'sales/EMPS.csv.gz'}}]
  }]
}`

// writeSales writes the sales tables and a model of them, and returns the model's path.
func writeSales(t testing.TB, name, model string) string {
	t.Helper()
	var emps bytes.Buffer
	packer := gzip.NewWriter(&emps)
	check(packer.Write([]byte("EMPNO:int,NAME:string,DEPTNO:int,GENDER:string,JOINEDAT:date\n" +
		"100,\"Fred\",10,,\"1996-08-03\"\n110,\"Eric\",20,\"M\",\"2001-01-01\"\n110,\"John\",40,\"M\",\"2002-05-03\"\n" +
		"120,\"Wilma\",20,\"F\",\"2005-09-07\"\n130,\"Alice\",40,\"F\",\"2007-01-01\"\n")))
	folder := t.TempDir()
	for _, err := range []error{
		packer.Close(),
		os.Mkdir(filepath.Join(folder, "sales"), 0o755),
		os.WriteFile(filepath.Join(folder, "sales", "EMPS.csv.gz"), emps.Bytes(), 0o644),
		os.WriteFile(filepath.Join(folder, "sales", "DEPTS.csv"), []byte("DEPTNO:int,NAME:string\n10,\"Sales\"\n20,\"Marketing\"\n30,\"Accounts\"\n"), 0o644),
		os.WriteFile(filepath.Join(folder, name), []byte(model), 0o644),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(folder, name)
}

func TestSalesModel(t *testing.T) {
	for _, name := range []string{"model.json", "smart.json"} {
		db := check(rellab.Open(writeSales(t, name, "\ufeff"+salesModel)))
		for query, want := range map[string]string{
			"SELECT d.name, count(*) FROM emps e JOIN depts d ON e.deptno = d.deptno GROUP BY d.name ORDER BY 2": "Sales|1 Marketing|2",
			"SELECT e.name, d.name FROM female_emps e JOIN sales.depts d ON e.deptno = d.deptno":                 "Wilma|Marketing",
			"VALUES CHAR_LENGTH('Hello, ' || 'world!')":                                                          "13",
			"SELECT count(*), min(joinedat) + 1 FROM custom_table.staff":                                         "5|1996-08-04",
			"SELECT * FROM big": "Marketing Accounts",
			"SELECT table_name FROM metadata.TABLES WHERE table_schema = 'SALES' ORDER BY 1": "BIG DEPTS EMPS FEMALE_EMPS",
		} {
			if _, rows, err := testrows.Of(ctx, db, query); err != nil || strings.Join(rows, " ") != want {
				t.Errorf("%s: %v, %v", query, rows, err)
			}
		}
		if _, rows, err := testrows.Of(ctx, db, "EXPLAIN PLAN FOR SELECT name FROM emps"); err != nil || !strings.Contains(rows[0], "Scan EMPS [NAME]") {
			t.Errorf("%v, %v", rows, err)
		}
		if _, _, err := testrows.Of(ctx, db, "SELECT * FROM emp"); err == nil || !strings.Contains(err.Error(), `did you mean "EMPS"`) {
			t.Error(err)
		}
	}
}

func TestFaultsInModels(t *testing.T) {
	for _, c := range [][3]string{
		{"name: 'SALES',", "name 'SALES',", "model.json:5:"},
		{`"defaultSchema": "SALES"`, `"defaultSchema": "SOLD"`, `defaultSchema "SOLD"`},
		{"directory: 'sales'", "directory: 'sold'", "schema SALES: "},
		{"directory: 'sales'", "folder: 'sales'", "needs a directory"},
		{"csv.CsvSchemaFactory", "kafka.KafkaFactory", "KafkaFactory\" is not supported"},
		{"name: 'CUSTOM_TABLE'", "name: 'sales'", "already exists"},
		{"operand: {file: 'sales/EMPS.csv.gz'}", "operand: {file: 'sales'}", "table STAFF: sales is not one file"},
	} {
		if _, err := rellab.Open(writeSales(t, "model.json", strings.Replace(salesModel, c[0], c[1], 1))); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %s: %v", c[1], err)
		}
	}
}
