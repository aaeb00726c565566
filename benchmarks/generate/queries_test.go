package generate_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/benchmarks/generate"
)

func open(t *testing.T, script string) *rellab.DB {
	db, err := rellab.Open()
	if err == nil {
		_, err = db.Exec(t.Context(), script)
	}
	if err != nil {
		t.Fatal(err)
	}
	return db
}

func count(t *testing.T, db *rellab.DB, sql string) float64 {
	rows, err := rellab.Collect[int64](t.Context(), db, db.SQL(sql))
	if err != nil {
		t.Fatal(sql, err)
	}
	return float64(rows[0])
}

// The scores and the kinds are among the keys of both tables, but refer to neither.
const forum = `CREATE TABLE users AS SELECT n AS "Id", 'it''s ' || n % 40 AS name, 'c' || n % 7 AS "from", n / 7.0::DOUBLE AS karma FROM generate_series(1, 200) s(n);
	CREATE TABLE country AS SELECT 'c' || n AS iso, n % 2 = 0 AS "Is big" FROM generate_series(0, 9) s(n);
	CREATE TABLE posts AS SELECT n AS "Id", 1 + n * n % 200 AS "OwnerUserId", CASE WHEN n % 3 > 0 THEN 1 + n * n % 100 END AS editor_user_id,
		1 + n % 25 AS score, 1 + n % 3 AS "PostTypeId", DATE '2020-01-01' + n::INTEGER AS day FROM generate_series(1, 600) s(n)`

func TestQueriesJoinAlongTheKeys(t *testing.T) {
	for script, want := range map[string][]string{
		forum: {"posts.OwnerUserId = users.Id", "posts.editor_user_id = users.Id", "users.from = country.iso"},
		`CREATE TABLE edge AS SELECT n % 23 AS a, n * n % 23 AS b FROM generate_series(1, 100) s(n)`: {"edge.b = edge.a"},
		`CREATE TABLE shop AS SELECT md5(n::TEXT)::UUID AS id FROM generate_series(1, 20) s(n);
		CREATE TABLE item AS SELECT n::DECIMAL(38, 0) AS id, md5((1 + n % 20)::TEXT)::UUID AS shop_id FROM generate_series(1, 100) s(n);
		CREATE TABLE sale AS SELECT NULLIF(n % 90, 0)::DOUBLE AS item_id, n / 8.0::DOUBLE AS price FROM generate_series(1, 300) s(n)`: {"item.shop_id = shop.id", "sale.item_id = item.id"},
		`CREATE SCHEMA s; CREATE TABLE s.p (x INT, y TEXT, v INT, PRIMARY KEY (x, y)); CREATE TABLE c (id INT, x INT, y TEXT, FOREIGN KEY (x, y) REFERENCES s.p);
		CREATE VIEW v AS SELECT * FROM c; CREATE TABLE empty (x INT); INSERT INTO s.p SELECT n % 5, 'y' || n / 5, n FROM generate_series(0, 49) g(n);
		INSERT INTO c SELECT n, n % 5, 'y' || n % 7 FROM generate_series(1, 200) g(n)`: {"c.x+y = p.x+y"},
	} {
		db := open(t, script)
		var found []string
		recipe := generate.Queries{Count: 30, Seed: 3, MaxTables: 6, MaxRows: 50_000, Found: func(joins []string) { found = slices.Sorted(slices.Values(joins)) }}
		queries, err := recipe.Generate(t.Context(), db)
		if err != nil || !slices.Equal(found, want) || len(queries) != recipe.Count {
			t.Fatalf("%d queries on the joins %q: %v", len(queries), found, err)
		}
		again, _ := recipe.Generate(t.Context(), db)
		for i, q := range queries {
			if rows := count(t, db, q.SQL); rows < 1 || rows > recipe.MaxRows || rows != *q.Published || strings.Contains(q.SQL, "\n") || q.SQL != again[i].SQL {
				t.Errorf("%s counts %v rows, and is said to count %v", q.SQL, rows, *q.Published)
			}
		}
	}
}

func TestQueriesHaveCyclesAndSplitByTemplate(t *testing.T) {
	queries, err := generate.Queries{Count: 150, MaxTables: 4}.Generate(t.Context(), open(t, forum))
	if err != nil {
		t.Fatal(err)
	}
	if !slices.ContainsFunc(queries, func(q generate.Query) bool {
		joins, _, _ := strings.Cut(q.SQL, " WHERE ")
		return strings.Contains(joins, " AND ")
	}) {
		t.Error("no query has a cycle")
	}
	training, test := generate.Split(queries, 0.3)
	if len(training) == 0 || len(test) == 0 || slices.ContainsFunc(test, func(a generate.Query) bool {
		return slices.ContainsFunc(training, func(b generate.Query) bool { return a.Template == b.Template })
	}) {
		t.Errorf("%d queries for training and %d for testing share a template", len(training), len(test))
	}
	// Users and countries join in one way, whichever comes first.
	templates := make(map[uint64]bool)
	for _, q := range queries {
		if strings.Count(q.SQL, " JOIN ") == 1 && strings.Contains(q.SQL, "country") {
			templates[q.Template] = true
		}
	}
	if len(templates) != 1 {
		t.Errorf("one join has %d templates", len(templates))
	}
}

func TestQueriesThatCannotBeMade(t *testing.T) {
	db := open(t, "CREATE TABLE a AS SELECT 1 AS x; CREATE TABLE b AS SELECT 1 AS y")
	for want, recipe := range map[string]generate.Queries{
		"keys in common": {Count: 1}, "only 2 different": {Count: 3, MaxTables: 2, Joins: []string{"A.x = b.y"}},
		`did you mean "b.y"`: {Count: 1, Joins: []string{"a.x=b.yy"}}, "must be positive": {},
	} {
		if _, err := recipe.Generate(t.Context(), db); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives the error %v, want %q", recipe, err, want)
		}
	}
}

func TestGraphHasItsPatterns(t *testing.T) {
	db := open(t, "")
	queries, err := generate.Graph{Edges: 500, Skew: 0.6, Seed: 1}.Create(db)
	if err != nil {
		t.Fatal(err)
	}
	for i := 0; i < len(queries); i += 2 {
		if all, filtered := count(t, db, queries[i].SQL), count(t, db, queries[i+1].SQL); all == 0 || filtered >= all {
			t.Errorf("%s has %v matches, and %v with filters", queries[i].Name, all, filtered)
		}
	}
}
