//go:build unix

package database_test

import (
	"database/sql"
	"fmt"
	"strings"
	"testing"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/export/sqltext"
	"github.com/rellab-db/rellab/internal/testing/sqllogictest"
	"github.com/rellab-db/rellab/internal/testing/testpostgres"
)

// TestFilesHoldInPostgres runs on PostgreSQL the test files that claim to have its results.
func TestFilesHoldInPostgres(t *testing.T) {
	pool := fill(t, "pgx", testpostgres.URL(t), "SELECT 1")
	pool.SetMaxOpenConns(1) // A setting holds for one connection.
	for _, name := range []string{"function_json", "function_uuid", "function_zones", "upsert", "time_zone"} {
		records, err := sqllogictest.ParseFile("../../testdata/" + name + ".slt")
		if err != nil {
			t.Fatal(err)
		}
		for i := range records {
			records[i].Message = ""
		}
		for outcome := range (&sqllogictest.Runner{DB: pool}).Run(t.Context(), records) {
			if outcome.Err != nil {
				t.Error(outcome)
			}
		}
	}
}

var documents = strings.Split(`null; true; false; 0; -0.0; 1; 1.0; 10; 1e1; 100e-2; -1; -1.5; -10; 0.05; 0.5; 1.5E+3; 0e5; 12e-5; 123456789012345678901234567890123456789012;
	""; "a"; "ab"; "b"; "1"; "\"\\\/\b\f\n\r\t\u0001\u007f\u00e9\ud83d\ude00"; []; {}; [[]]; [{}]; [1]; [null]; [1, 2]; [2, 1.0, 1]; ["a", "b"]; ["a", ["b"], {"a": 1}];
	[[1, 2], [3]]; [[1], 3]; {"a": 1}; {"a": 1.00}; {"a": null}; {"b": 1}; {"aa": 1}; {"a": 1, "a": 2}; {"b": [1, {"a": null, "c": "]}"}], "a": {"b": "x"}};
	{"aa": 1, "b": 2, "": 3, "\n": 4, "0": 5}; {"a": [1, 2]}; {"a": [1]}; {"a": {}}; {"a": []}; [{"a": 1, "b": 2}, {"a": 3}]; [{"a": 1}]`, ";")

var (
	jsonExpressions = strings.Split(`x; x -> 'a'; x ->> 'a'; x -> ''; x ->> E'\n'; x -> 0; x ->> 0; x -> -1; x ->> -2; x -> 1; x -> '0'; x ? 'a'; x ? '1'; x ?| ARRAY['b', NULL];
		x ?& '{a,b}'; x ?& '{}'; x ?| '{}'; x - 'a'; x - 0; x - -1; x - 7; x - ARRAY['a', NULL, 'b']; jsonb_typeof(x); jsonb_array_length(x); jsonb_strip_nulls(x);
		jsonb_pretty(x); CAST(x AS INTEGER); CAST(x AS BOOLEAN); CAST(x AS DECIMAL(9, 2)); jsonb_extract_path_text(x, 'a', 'b'); jsonb_build_object('k', x, 1, NULL);
		jsonb_build_array(x, 'a', 1.50); to_jsonb(ARRAY[x]); (SELECT jsonb_agg(e ORDER BY n) FROM jsonb_array_elements(x) WITH ORDINALITY AS u(e, n));
		(SELECT jsonb_object_agg(key, value) FROM jsonb_each_text(x)); (SELECT count(*) FROM jsonb_object_keys(x)); (SELECT count(value) FROM jsonb_array_elements_text(x) e)`, ";")
	pathExpressions = []string{
		"x #> $p", "x #>> $p", "x #- $p", "jsonb_set(x, $p, '9')", "jsonb_set(x, $p, '[9]', false)", "jsonb_insert(x, $p, '9')", "jsonb_insert(x, $p, '9', true)",
	}
	paths = strings.Fields(`{} {a} {0} {-1} {5} {-5} {z,z} {a,b} {a,0} {b,1,c} {b,x} {0,0} {0,a} {NULL} {a,NULL} {+1} {""}`)
)

// TestJSONIsAsInPostgres compares each function on each document, both as rellab computes it and as it translates it.
func TestJSONIsAsInPostgres(t *testing.T) {
	script := "CREATE TABLE docs (id INTEGER, x JSONB);"
	for id, document := range documents {
		script += fmt.Sprintf("INSERT INTO docs VALUES (%d, '%s');", id, document)
	}
	theirs, db := fill(t, "pgx", testpostgres.URL(t), script), open(t, "")
	if _, err := db.Exec(t.Context(), script); err != nil {
		t.Fatal(err)
	}
	ours := sql.OpenDB(db.Connector())
	defer func() { _ = ours.Close() }() // It holds only memory.
	expressions := jsonExpressions
	for _, expression := range pathExpressions {
		for _, path := range paths {
			expressions = append(expressions, strings.ReplaceAll(expression, "$p", "'"+path+"'"))
		}
	}
	// From version 18 on, PostgreSQL casts JSON's null to NULL. rellab refuses it, as the earlier ones do.
	castsNull := textOf(t, theirs, "SELECT current_setting('server_version_num')") >= textOf(t, theirs, "SELECT '180000'")
	for _, expression := range expressions {
		query := "SELECT CAST((" + expression + ") AS TEXT) FROM docs WHERE id = "
		for id, document := range documents {
			if castsNull && document == "null" && strings.HasPrefix(strings.TrimSpace(expression), "CAST(x") {
				continue
			}
			if got, want := textOf(t, ours, fmt.Sprint(query, id)), textOf(t, theirs, fmt.Sprint(query, id)); got != want {
				t.Errorf("%s of %s is %s, want %s", expression, document, got, want)
			}
		}
		checkTranslatedText(t, db, theirs, fmt.Sprint(query, len(documents)-8))
	}
	for _, expression := range []string{"a.x = b.x", "a.x < b.x", "a.x @> b.x", "a.x <@ b.x", "a.x || b.x"} {
		query := "SELECT CAST(" + expression + " AS TEXT) FROM docs a, docs b ORDER BY a.id, b.id"
		got, want := strings.Split(textOf(t, ours, query), "\x00"), strings.Split(textOf(t, theirs, query), "\x00")
		for i := range want {
			if len(got) != len(want) || got[i] != want[i] {
				t.Fatalf("%s of %s and %s is not %s", expression, documents[i/len(documents)], documents[i%len(documents)], want[i])
			}
		}
	}
}

func checkTranslatedText(t *testing.T, db *rellab.DB, theirs *sql.DB, query string) {
	t.Helper()
	translated, err := db.Translate(t.Context(), db.SQL(query), sqltext.Postgres)
	if err != nil {
		t.Errorf("%s: %v", query, err)
	} else if got, want := textOf(t, theirs, translated), textOf(t, theirs, query); got != want {
		t.Errorf("%s gives %s, want %s", translated, got, want)
	}
}

// textOf returns the rows of a query with one column, with a zero byte between them, or "an error".
func textOf(t *testing.T, pool *sql.DB, query string) string {
	rows, err := pool.QueryContext(t.Context(), query)
	if err != nil {
		return "an error"
	}
	defer func() { _ = rows.Close() }() // Err reports any failure.
	var texts []string
	for rows.Next() {
		var text sql.NullString
		if err := rows.Scan(&text); err != nil {
			t.Fatal(err)
		}
		texts = append(texts, fmt.Sprint(text))
	}
	if rows.Err() != nil {
		return "an error"
	}
	return strings.Join(texts, "\x00")
}
