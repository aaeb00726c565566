package rewrite_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/rewrite"
	"github.com/rellab-db/rellab/rewrite/engine"
)

// A query that starts with "not: " comes close to its rule, but a side condition forbids it.
var cases = map[string][]string{
	"fold-constants": {
		"SELECT a FROM r WHERE a < 1 + 1", "SELECT a + CAST(NULL AS INTEGER) FROM r",
		"not: SELECT CASE WHEN a > 9 THEN 1 / 0 END FROM r",
	},
	"simplify-case":     {"SELECT CASE WHEN 1 > 2 THEN a WHEN b > 0 THEN b WHEN TRUE THEN 7 ELSE a END FROM r", "not: SELECT CASE WHEN a > 1 THEN 1 ELSE 2 END FROM r"},
	"simplify-coalesce": {"SELECT coalesce(CAST(NULL AS INTEGER), a), coalesce(1, b) FROM r", "not: SELECT coalesce(a, 1) FROM r"},
	"simplify-connectives": {
		"SELECT a > 1 OR 1 = 2, a > 1 AND 1 = 2, a > 1 OR a > 1 FROM r",
		"not: SELECT a > 1 OR a <= 1 FROM r",
	},
	"push-negation":         {"SELECT NOT (a < 2 AND (b IS NULL OR NOT a = b)) FROM r", "not: SELECT NOT (a IN (1, 2)) FROM r"},
	"factor-disjunction":    {"SELECT * FROM r, s WHERE r.a = s.a AND b = 1 OR r.a = s.a AND c = 2", "SELECT a = 1 OR a = 1 AND b = 2 FROM r", "not: SELECT * FROM r WHERE b <> 0 AND 6 / b = 3 OR b > 0 AND 6 / b = 3"},
	"equalities-to-in":      {"SELECT a = 1 OR b = 0 OR a IN (2, 3) OR a = 4 FROM r", "not: SELECT a = 1 OR b = 2 FROM r"},
	"constant-to-the-right": {"SELECT 2 < a FROM r", "not: SELECT b < a FROM r"},
	"unwrap-cast": {
		"SELECT a < 1.5, a <= 1.4, a > 1.5, a >= 1.4, a < 1.4, a > -0.5, a = 2.0, a IN (1.0, 2.0) FROM r",
		"SELECT d < TIMESTAMP '2000-01-02 12:00:00', d >= TIMESTAMP '2000-01-02 00:00:00' FROM v",
		"not: SELECT a = 1.5, a < 99999999999.5 FROM r", "not: SELECT CAST(x AS INTEGER) = 1 FROM v",
	},

	"empty-input":  {"SELECT a, count(*) FROM r WHERE 1 = 0 GROUP BY a", "SELECT * FROM r LIMIT 0", "not: SELECT count(*) FROM r WHERE 1 = 0", "not: SELECT count(*) FROM r WHERE 1 = 0 GROUP BY ROLLUP (a)"},
	"empty-join":   {"SELECT * FROM r JOIN s ON 1 = 0", "SELECT * FROM r LEFT JOIN s ON 1 = 0", "SELECT * FROM (SELECT * FROM r WHERE 1 = 0) x FULL JOIN s ON b = c", "SELECT a IN (SELECT c FROM s WHERE 1 = 0) FROM r", "not: SELECT * FROM r FULL JOIN s ON 1 = 0"},
	"empty-branch": {"SELECT a FROM r UNION SELECT c FROM s WHERE 1 = 0", "SELECT a FROM r EXCEPT ALL SELECT c FROM s WHERE 1 = 0", "SELECT a FROM r WHERE 1 = 0 EXCEPT SELECT c FROM s", "not: SELECT a FROM r UNION SELECT a FROM e"},

	"simplify-filter":         {"SELECT * FROM k WHERE v IS NOT NULL", "SELECT * FROM r WHERE a > 1 AND a > 1", "not: SELECT * FROM k WHERE u IS NOT NULL", "not: SELECT * FROM r LEFT JOIN k ON a = id WHERE v IS NULL"},
	"merge-filter-chain":      {"SELECT * FROM " + strings.Repeat("(SELECT * FROM ", 40) + "r" + strings.Repeat(" WHERE a > 0) x", 40), "not: SELECT * FROM (SELECT * FROM r WHERE a > 0) x WHERE b > 0"},
	"simplify-join-condition": {"SELECT * FROM r JOIN k ON a IS NOT DISTINCT FROM id", "not: SELECT * FROM r JOIN k ON a IS NOT DISTINCT FROM u"},
	"merge-filters":           {"SELECT * FROM (SELECT * FROM r WHERE b <> 0) x WHERE 6 / b > 2", "not: SELECT * FROM (SELECT * FROM r WHERE random() < 2) x WHERE b > 0"},
	"push-filter-into-join": {
		"SELECT * FROM r, s WHERE b = 1 AND c = 2", "SELECT * FROM r LEFT JOIN s ON r.a = s.a WHERE b = 1",
		"not: SELECT * FROM r LEFT JOIN s ON r.a = s.a WHERE c IS NULL", "not: SELECT * FROM r JOIN k ON b = id WHERE 6 / b > 2",
	},
	"merge-filter-into-join":        {"SELECT * FROM r, k WHERE b = id AND 6 / b > 2", "not: SELECT * FROM r LEFT JOIN s ON r.a = s.a WHERE b = 0 OR c IS NULL"},
	"push-join-condition":           {"SELECT * FROM r LEFT JOIN s ON r.a = s.a AND c = 1", "not: SELECT * FROM r LEFT JOIN s ON r.a = s.a AND b = 1", "not: SELECT * FROM r JOIN k ON b = id AND 6 / b > 2"},
	"push-filter-into-project":      {"SELECT * FROM (SELECT a + b AS y, b FROM r) x WHERE y > 2 AND 6 / (y - 2) > 0", "not: SELECT a FROM (SELECT a, random() AS y FROM r) x WHERE y < 2"},
	"push-filter-into-aggregate":    {"SELECT a, count(*) FROM r GROUP BY a HAVING a > 1", "not: SELECT a, count(*) FROM r GROUP BY ROLLUP (a) HAVING a IS NULL", "not: SELECT count(*) FROM v GROUP BY x HAVING CAST(x AS TEXT) <> '1'"},
	"push-filter-into-window":       {"SELECT * FROM (SELECT a, b, count(*) OVER (PARTITION BY a) FROM r) x WHERE a = 1", "not: SELECT * FROM (SELECT a, b, count(*) OVER (PARTITION BY a) FROM r) x WHERE b = 1"},
	"push-filter-into-sort":         {"SELECT * FROM (SELECT * FROM r ORDER BY a) x WHERE b = 1", "not: SELECT * FROM (SELECT a FROM r ORDER BY a LIMIT 3) x WHERE a > 0"},
	"push-filter-into-expand":       {"SELECT * FROM r, generate_series(1, a) g(n), s WHERE b = 1 AND n = c OR b = 2 AND n = s.a", "not: SELECT * FROM r, generate_series(1, b) g(n) WHERE 6 / b > 1"},
	"push-filter-into-union":        {"SELECT * FROM (SELECT b FROM r WHERE b > 0 UNION ALL SELECT id FROM k) x WHERE 6 / b < 3", "SELECT * FROM (SELECT a FROM r UNION SELECT a FROM s) x WHERE a IS NULL", "not: SELECT count(*) FROM (SELECT x FROM v UNION SELECT x FROM v) x WHERE CAST(x AS TEXT) <> '1'"},
	"push-filter-into-intersection": {"SELECT * FROM (SELECT a FROM r INTERSECT ALL SELECT a FROM s) x WHERE a < 3", "not: SELECT * FROM (SELECT a FROM r INTERSECT SELECT a FROM s) x WHERE 6 / a > 2"},
	"simplify-ranges":               {"SELECT * FROM r WHERE a > 1 AND a >= 1 AND a < 9 AND a <= 3", "SELECT * FROM r WHERE a >= 2 AND a = 2", "not: SELECT * FROM r WHERE a >= 1 AND a <= 1 AND b > 0"},
	"prune-partition":               {"SELECT * FROM (SELECT a FROM r WHERE a < 2 UNION ALL SELECT a FROM s WHERE a >= 2) x WHERE a = 2", "SELECT * FROM r WHERE a = 1 AND a = 2", "not: SELECT * FROM r WHERE a >= 1 AND a <= 1"},
	"push-filter-into-difference":   {"SELECT * FROM (SELECT a FROM r EXCEPT ALL SELECT a FROM s) x WHERE a < 3", "not: SELECT * FROM (SELECT a FROM r EXCEPT SELECT c FROM s) x WHERE 6 / a > 2"},
	"infer-through-equalities": {
		"SELECT * FROM r, s, t WHERE r.a = s.a AND s.a = t.c AND r.a IN (1, 2)", "SELECT * FROM r LEFT JOIN s ON r.a = s.a WHERE r.a = 1",
		"not: SELECT * FROM r LEFT JOIN s ON r.a = s.a AND s.a = 1", "not: SELECT * FROM v, v w WHERE v.x = w.x AND CAST(v.x AS TEXT) = '0'",
	},
	"infer-from-disjunction": {"SELECT * FROM r, s WHERE b = 1 AND c = 2 OR b = 2 AND c = 1", "not: SELECT * FROM r, s WHERE b = 1 OR c = 1", "not: SELECT * FROM r FULL JOIN s ON b = 1 AND c = 2 OR b = 2 AND c = 1"},

	"commute-right-join":        {"SELECT * FROM r RIGHT JOIN s ON r.a = s.a", "not: SELECT * FROM r FULL JOIN s ON r.a = s.a"},
	"outer-to-inner":            {"SELECT * FROM r LEFT JOIN s ON r.a = s.a WHERE c > 1", "SELECT * FROM r FULL JOIN s ON r.a = s.a WHERE c > 1", "not: SELECT * FROM r LEFT JOIN s ON r.a = s.a WHERE c > 1 OR b = 0"},
	"outer-to-inner-below-join": {"SELECT * FROM r LEFT JOIN s ON r.a = s.a JOIN t ON s.c = t.c", "not: SELECT * FROM r LEFT JOIN s ON r.a = s.a LEFT JOIN t ON s.c = t.c"},
	"left-to-anti":              {"SELECT * FROM r LEFT JOIN s ON r.a = s.a WHERE s.a IS NULL", "not: SELECT * FROM r LEFT JOIN s ON r.a = s.a WHERE c IS NULL"},
	"mark-to-semi":              {"SELECT * FROM (SELECT b, a IN (SELECT a FROM s) AS m FROM r) x WHERE m", "not: SELECT * FROM r WHERE b = 0 OR a IN (SELECT a FROM s)"},
	"mark-to-anti":              {"SELECT * FROM r WHERE NOT (b = 1 OR EXISTS (SELECT * FROM s WHERE s.a = r.a))", "SELECT * FROM k WHERE id NOT IN (SELECT v FROM k)", "not: SELECT * FROM k WHERE id NOT IN (SELECT a FROM s)"},
	"single-to-left":            {"SELECT (SELECT v FROM k WHERE id = a) FROM r", "not: SELECT (SELECT c FROM s WHERE s.a = r.a AND c > 1) FROM r"},
	"left-to-product":           {"SELECT a, (SELECT max(a) FROM e) FROM r", "not: SELECT a, (SELECT a FROM e LIMIT 1) FROM r"},
	"simplify-existence":        {"SELECT * FROM r WHERE EXISTS (SELECT DISTINCT c FROM s WHERE s.a = r.a LIMIT 1)", "not: SELECT * FROM r WHERE EXISTS (SELECT c FROM s WHERE s.a = r.a OFFSET 1)"},
	"screen-by-scalar-subquery": {"SELECT * FROM r, s WHERE r.a = s.a AND b = (SELECT d FROM t WHERE c = 1)", "not: SELECT * FROM r, s WHERE r.a = s.a AND b IS NOT DISTINCT FROM (SELECT a FROM e)"},

	"pull-correlated-filter":     {"SELECT * FROM r WHERE EXISTS (SELECT * FROM s WHERE s.c = r.a AND r.a > 0 AND 6 / c > 2)", "not: SELECT * FROM r WHERE EXISTS (SELECT * FROM (SELECT a FROM s WHERE random() < 2) x WHERE x.a = r.a)"},
	"pull-correlated-projection": {"SELECT (SELECT v + b FROM k WHERE id = a) FROM r", "not: SELECT (SELECT coalesce(u, b) FROM k WHERE id = a) FROM r"},
	"search-list": {
		"SELECT a, b = ANY (l), b <> ALL (l), b IN (SELECT * FROM unnest(l)) FROM (SELECT a, b, CASE a WHEN 1 THEN ARRAY[a, 2] WHEN 2 THEN ARRAY[c, NULL] WHEN 3 THEN (ARRAY[a])[2:1] END AS l FROM r, (SELECT c FROM s) s LIMIT 99) x",
		"SELECT b, 6 / (a - 1) = ANY (l), b + 3000000000 = ANY (l) FROM (SELECT a, b, (ARRAY[6, 3, b])[1:a - 1] AS l FROM r LIMIT 99) x",
		"not: SELECT b < ANY (l) FROM (SELECT b, ARRAY[a] AS l FROM r) x",
	},
	"compare-with-list": {
		"SELECT a, b < ANY (l), b <= ANY (l), b > ALL (l), b >= ALL (l), b <> ANY (l), b > ANY (l), b >= ANY (l) FROM (SELECT a, b, CASE a WHEN 1 THEN ARRAY[a, 2] WHEN 2 THEN ARRAY[c, NULL] WHEN 3 THEN (ARRAY[a])[2:1] END AS l FROM r, (SELECT c FROM s) s LIMIT 99) x",
		"SELECT b, 6 / (a - 1) > ANY (l), b * 0.5 = ANY (l) FROM (SELECT a, b, (ARRAY[6, 1, b])[1:a - 1] AS l FROM r LIMIT 99) x",
		"not: SELECT b < ANY (SELECT e + 1 FROM unnest(l) u(e)) FROM (SELECT b, ARRAY[a] AS l FROM r) x",
	},
	"pull-correlated-expand": {"SELECT * FROM r, generate_series(1, a) g(n) WHERE n > b", "not: SELECT * FROM r LEFT JOIN generate_series(1, a) g(n) ON TRUE"},
	"remove-unit-join":       {"SELECT (SELECT a + 1) FROM r", "not: SELECT * FROM r LEFT JOIN (SELECT 1) x ON a = 1"},
	"decorrelate-aggregate": {
		"SELECT a, (SELECT count(*) FROM s WHERE s.a = r.a) FROM r", "SELECT a, (SELECT sum(c) FROM s WHERE s.a < r.a OR r.a IS NULL) FROM r",
		"SELECT id, (SELECT sum(6 / c) FROM s WHERE s.a = k.id) FROM k", "SELECT x, (SELECT max(CAST(v.x AS TEXT) || CAST(w.d AS TEXT)) FROM v w WHERE w.x = v.x) FROM v",
		"not: SELECT a, (SELECT count(*) FROM s WHERE s.a = r.a AND random() < 2) FROM r",
	},
	"decorrelate": {
		"SELECT a, (SELECT c FROM s WHERE s.a >= r.a ORDER BY c LIMIT 1 OFFSET 1) FROM r",
		"SELECT * FROM r, LATERAL (SELECT c, count(*) FROM s WHERE s.a = r.a GROUP BY ROLLUP (c)) x",
		"SELECT * FROM r, LATERAL (SELECT c, count(*) OVER () FROM s WHERE s.a <= r.a) x",
		"SELECT * FROM r, LATERAL (SELECT c FROM s WHERE s.a = r.a EXCEPT ALL SELECT c FROM t) x",
		"SELECT * FROM r, LATERAL (SELECT s.c, d FROM s FULL JOIN t ON s.c = t.c AND d = r.b) x",
		"SELECT * FROM r, LATERAL (VALUES (a), (b + 1)) x",
		"SELECT * FROM r, LATERAL (WITH RECURSIVE n(i) AS (SELECT a UNION ALL SELECT i + 1 FROM n WHERE i < b + 2) SELECT * FROM n) x",
		"SELECT a, (SELECT count(*) FROM s WHERE s.a = r.a HAVING count(*) < 2) FROM r",
		"not: SELECT * FROM r, LATERAL (SELECT DISTINCT c FROM s WHERE s.a = r.a AND random() < 2) x",
	},

	"prune-columns":     {"SELECT a FROM (SELECT a, b FROM r UNION ALL SELECT a, c FROM s) x", "SELECT b FROM r LEFT JOIN k ON a = id", "not: SELECT a FROM (SELECT * FROM r EXCEPT SELECT * FROM s) x"},
	"merge-projections": {"SELECT 6 / b > 1 AND y FROM (SELECT b, b + 1 > 1 AS y FROM r) x", "SELECT y + 1 FROM (SELECT a + b AS y FROM r) x", "not: SELECT y * y FROM (SELECT a + b AS y FROM r) x"},
	"remove-projection": {"SELECT a FROM r", "not: SELECT b, a FROM r"},
	"lift-projection":   {"SELECT * FROM (SELECT b AS y, 1 AS one FROM r JOIN s ON r.a = s.a) x JOIN t ON y = d", "not: SELECT * FROM t LEFT JOIN (SELECT b AS y, 1 AS one FROM r JOIN s ON r.a = s.a) x ON y = d"},
	"flatten-union":     {"(SELECT a FROM r UNION ALL SELECT a FROM s) UNION SELECT c FROM t", "not: (SELECT a FROM r UNION SELECT a FROM s) UNION ALL SELECT c FROM t"},

	"merge-limit":             {"SELECT * FROM (SELECT a FROM r ORDER BY a LIMIT 5 OFFSET 1) x LIMIT 9 OFFSET 2", "not: SELECT * FROM (SELECT a FROM r ORDER BY a LIMIT 5) x ORDER BY a DESC LIMIT 2"},
	"push-limit-into-project": {"SELECT * FROM (SELECT a, a + 1 FROM r) x ORDER BY a LIMIT 3", "not: SELECT -a AS y FROM r ORDER BY y LIMIT 3"},
	"push-limit-into-union":   {"SELECT a FROM r UNION ALL SELECT c FROM s ORDER BY 1 LIMIT 2 OFFSET 1", "not: SELECT a FROM r UNION SELECT c FROM s ORDER BY 1 LIMIT 3"},
	"limit-existence":         {"SELECT a, EXISTS (SELECT 1 FROM s WHERE c > 1) FROM r WHERE NOT EXISTS (SELECT 1 FROM e)", "not: SELECT * FROM r WHERE EXISTS (SELECT 1 FROM s WHERE c = b)"},
	"compute-before-join": {
		"SELECT * FROM r LEFT JOIN s ON CAST(b AS TEXT) LIKE '%' || CAST(c AS TEXT)", "not: SELECT * FROM r JOIN s ON r.a = s.a AND CAST(b AS TEXT) LIKE CAST(c AS TEXT)",
	},
	"push-limit-into-join": {"SELECT r.a FROM r LEFT JOIN s ON r.a = s.a ORDER BY r.a LIMIT 3", "not: SELECT r.a FROM r JOIN s ON r.a = s.a ORDER BY r.a LIMIT 1"},

	"remove-distinct":          {"SELECT DISTINCT id, u FROM k", "not: SELECT DISTINCT u FROM k"},
	"split-distinct-aggregate": {"SELECT a, count(DISTINCT b), max(b) FROM r GROUP BY a", "SELECT sum(DISTINCT a + 1) FROM r", "SELECT count(DISTINCT a) FROM e", "not: SELECT count(DISTINCT b), count(b) FROM r"},
	"separate-distinct-aggregates": {
		"SELECT nullif(n % 3, 0), count(DISTINCT n), max(n), sum(n), avg(DISTINCT nullif(n, 7)) FROM large GROUP BY 1",
		"SELECT count(DISTINCT n), sum(DISTINCT -n) FROM large",
		"not: SELECT n, count(DISTINCT n + 1), count(*) FROM large GROUP BY n", "not: SELECT count(DISTINCT a), count(*) FROM many",
	},
	"window-to-join": {
		"SELECT count(*), sum(s), sum(m) FROM (SELECT n, sum(n) FILTER (WHERE n > 9) OVER (PARTITION BY nullif(n % 7, 3)) s, median(n) OVER () m FROM large) x WHERE n < s / 1000",
		"SELECT sum(s) FROM (SELECT max(n) OVER (PARTITION BY n % 9 ORDER BY n ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) s FROM large) x",
		"not: SELECT sum(s) FROM (SELECT sum(n) OVER (PARTITION BY n % 7 ORDER BY n) s FROM large) x",
		"not: SELECT sum(s) FROM (SELECT count(*) OVER (ROWS UNBOUNDED PRECEDING) s FROM large) x", "not: SELECT a, sum(b) OVER (PARTITION BY a) FROM r",
	},
	"compare-with-extreme": {
		"SELECT * FROM r WHERE NOT EXISTS (SELECT 1 FROM mid x WHERE x.a > r.b + 3)", "SELECT a, a >= ALL (SELECT nullif(b, 1) FROM mid) FROM r",
		"SELECT a, b > ANY (SELECT nullif(n, 7) FROM (SELECT n, n % 4 AS k FROM large WHERE n < 900 LIMIT 800) x WHERE k = r.a) FROM r", "SELECT a, a < ALL (SELECT n FROM (SELECT n FROM mid LIMIT 1400) x WHERE n % 2 > 3) FROM r",
		"SELECT * FROM r WHERE NOT EXISTS (SELECT 1 FROM (SELECT n FROM mid LIMIT 1400) x WHERE n % 2 > 3 AND 6 / (r.a - 1) < n)",
		"not: SELECT * FROM r WHERE EXISTS (SELECT 1 FROM mid x WHERE x.n > r.a AND x.n < r.b)", "not: SELECT * FROM r WHERE a <> ALL (SELECT b FROM mid)",
	},
	"aggregate-eagerly": {
		"SELECT b, sum(m), count(*), count(m), min(m), count(*) FILTER (WHERE m > 2) FROM many JOIN r USING (a) JOIN s USING (a) GROUP BY b",
		"SELECT c, max(CASE WHEN b = 1 THEN m END), count(CASE WHEN b > m THEN m END) FROM many JOIN r USING (a) JOIN s USING (a) GROUP BY c",
		"SELECT b, max(m) FROM many JOIN r USING (a) GROUP BY ROLLUP (b)",
		"not: SELECT b, sum(b), max(m) FROM many JOIN r USING (a) GROUP BY b", "not: SELECT count(*) FROM many JOIN e USING (a)",
		"not: SELECT v, max(6 / a) FROM many JOIN k ON a = id GROUP BY v",
	},
	"aggregate-through-joins": {
		"SELECT count(*) FROM many x JOIN many y USING (a)", "SELECT x.m, sum(y.m), avg(x.m), min(y.m), count(y.m) FROM many x JOIN many y USING (a) GROUP BY ROLLUP (x.m)",
		"not: SELECT var_pop(x.m) FROM many x JOIN many y USING (a)", "not: SELECT count(*) FROM many JOIN k ON a = id",
		"not: SELECT count(*) FROM generate_series(1, 5000) x(n) JOIN generate_series(1, 5000) y(n) ON x.n + 4990 < y.n",
	},
	"drop-determined-keys": {"SELECT id, v, b, sum(v) FROM r LEFT JOIN k ON a = id GROUP BY id, v, b", "not: SELECT u, v, count(*) FROM k GROUP BY u, v"},

	"remove-aggregate":        {"SELECT id, count(*), count(u), sum(u), max(v) FILTER (WHERE u > 1) FROM k GROUP BY id", "not: SELECT u, count(*) FROM k GROUP BY u"},
	"remove-sort":             {"SELECT a, sum(b) FROM (SELECT * FROM r ORDER BY b) x GROUP BY a", "SELECT max(a) FROM r ORDER BY 1", "not: SELECT array_agg(a) FROM (SELECT a FROM r ORDER BY a) x"},
	"remove-left-join":        {"SELECT DISTINCT b FROM r LEFT JOIN s ON r.a = s.a", "not: SELECT b, count(*) FROM r LEFT JOIN s ON r.a = s.a GROUP BY b"},
	"remove-foreign-key-join": {"SELECT id, w FROM f JOIN k ON ref = id", "SELECT * FROM f WHERE ref IN (SELECT id FROM k)", "not: SELECT w FROM f JOIN k ON w = id", "not: SELECT w FROM f JOIN k ON ref = id WHERE id > 1 OR v = 0"},
	"share-subexpressions":    {"SELECT CAST(a AS TEXT) || 'x', length(CAST(a AS TEXT)) FROM r", "not: SELECT CASE WHEN b > 0 THEN CAST(6 / b AS TEXT) END, CASE WHEN b > 1 THEN CAST(6 / b AS TEXT) END FROM r"},
	"share-subplans":          {"SELECT * FROM (SELECT a, sum(b) FROM r GROUP BY a) x, (SELECT a, sum(b) FROM r GROUP BY a) y", "not: SELECT * FROM (SELECT a, sum(b) FROM r GROUP BY a) x, (SELECT b, sum(a) FROM r GROUP BY b) y"},

	"inline-shared":            {"WITH x AS (SELECT a FROM r WHERE b > 0) SELECT * FROM x, x y", "not: WITH x AS (SELECT a FROM r ORDER BY a LIMIT 3) SELECT * FROM x, x y"},
	"inline-large-results":     {"WITH x AS (SELECT b, m FROM r, many) SELECT * FROM x WHERE b = 3 UNION ALL SELECT * FROM x WHERE m = 2", "not: WITH x AS (SELECT b FROM r JOIN k ON a = id) SELECT * FROM x JOIN x y USING (b)"},
	"push-filters-into-shared": {"WITH x AS (SELECT a, count(*) FROM r GROUP BY a) SELECT * FROM x, x y WHERE x.a = 1 AND y.a = 2", "not: WITH x AS (SELECT a, count(*) FROM r GROUP BY a) SELECT * FROM x, x y WHERE x.a = 1"},

	"order-joins": {
		"SELECT * FROM r, t, s, k WHERE r.a = s.a AND s.c = t.c AND d = id", "SELECT * FROM r, s, k WHERE r.a = s.a AND b = id AND c = 6 / b - 5",
		"SELECT * FROM r LEFT JOIN s ON r.a = s.a JOIN k ON b = id AND (c IS NULL OR c < v)", "SELECT * FROM r, s, t WHERE b + s.c = d",
		"SELECT * FROM r FULL JOIN s ON r.a = s.a FULL JOIN t ON s.c = t.c", "not: SELECT * FROM r FULL JOIN s ON r.a = s.a",
	},
	"push-filter-into-time-window": {
		"SELECT * FROM HOP((SELECT x, CAST(d AS TIMESTAMP) AS t FROM v), DESCRIPTOR(t), INTERVAL '1' DAY, INTERVAL '2' DAY) WHERE x > 0",
		"not: SELECT * FROM SESSION((SELECT x, CAST(d AS TIMESTAMP) AS t FROM v), DESCRIPTOR(t), INTERVAL '1' DAY) WHERE x > 0",
	},
	"run-at-source": {"SELECT b, n FROM r JOIN (SELECT a, count(*) AS n FROM far GROUP BY a) x USING (a)", "not: SELECT * FROM r"},
	"aggregate-at-source-first": {
		"SELECT b, sum(m), avg(m), count(*) FROM r LEFT JOIN far USING (a) GROUP BY b", "not: SELECT b, median(m) FROM r JOIN far USING (a) GROUP BY b",
	},
	"join-at-source-first": {
		"SELECT * FROM farther x JOIN k ON x.n = id JOIN farther y ON x.a = y.a AND x.b = y.b",
		"not: SELECT * FROM far x JOIN k ON x.a = id JOIN far y ON x.m = y.m WHERE id = 1 AND y.a = 1",
	},
	"distinct-at-source-first": {"SELECT a, a IN (SELECT m FROM far) FROM r", "not: SELECT * FROM r JOIN far USING (a)"},
	"use-multiway-join": {
		"SELECT x.n FROM hubs x JOIN hubs y ON x.b = y.a JOIN hubs z ON y.b = z.a AND z.b = x.a", "not: SELECT x.n FROM hubs x JOIN hubs y ON x.b = y.a JOIN hubs z ON y.b = z.a AND z.n = y.n",
	},
	"use-merge-join":       {"SELECT * FROM ordered x JOIN ordered y USING (n) ORDER BY n", "not: SELECT * FROM ordered x LEFT JOIN ordered y USING (n) ORDER BY n"},
	"use-sorted-aggregate": {"SELECT n, sum(m) FROM ordered GROUP BY n ORDER BY n", "not: SELECT n, sum(m) FROM ordered GROUP BY ROLLUP (n) ORDER BY n"},
	"skip-sort":            {"SELECT * FROM ordered WHERE m > 1 ORDER BY n LIMIT 3", "not: SELECT * FROM ordered ORDER BY n DESC LIMIT 3"},
	"min-max-to-top-1":     {"SELECT min(n) FROM ordered", "not: SELECT max(n) FROM ordered", "not: SELECT min(n) FILTER (WHERE m > 1) FROM ordered"},
	"choose-build-side":    {"SELECT * FROM k FULL JOIN r ON a = id", "not: SELECT u NOT IN (SELECT a FROM r) FROM k"},
}

func TestRules(t *testing.T) {
	db := openTables(t)
	if _, err := db.Exec(t.Context(), "CREATE TABLE large AS SELECT n FROM generate_series(1, 60000) g(n);"+
		"CREATE TABLE mid AS SELECT n, nullif(n % 500, 7) AS a, nullif(n % 750, 8) AS b FROM large WHERE n <= 1500;"+
		"CREATE TABLE hubs AS SELECT n, CASE WHEN n % 4 > 0 THEN nullif(n, 9) ELSE 0 END AS a, CASE WHEN n % 4 <> 1 THEN n * 7 % 1500 + 1 ELSE 0 END AS b FROM mid"); err != nil {
		t.Fatal(err)
	}
	register(t, db, "far", "SELECT * FROM many", func(table *catalog.Table) { table.Source = hosted{table.Source, server{t}} })
	register(t, db, "farther", "SELECT * FROM mid", func(table *catalog.Table) { table.Source = hosted{table.Source, server{t}} })
	register(t, db, "ordered", "SELECT n, n % 7 AS m FROM large ORDER BY n", func(table *catalog.Table) { table.Order = []catalog.OrderKey{{Column: 0}} })
	for _, rule := range engine.RulesOf(rewrite.Phases()) {
		if rule.Name == "push-filter-into-custom" {
			continue // SQL cannot write such an operator, so the root package's custom_test.go has these cases.
		}
		t.Run(rule.Name, func(t *testing.T) {
			fires, forbidden := 0, 0
			for _, query := range cases[rule.Name] {
				query, forbids := strings.CutPrefix(query, "not: ")
				fired := checkSteps(t, planOf(t, db, query), query)
				if slices.Contains(fired, rule.Name) == forbids {
					t.Errorf("%s\nshould fire: %t; the rules that fired: %v", query, !forbids, fired)
				}
				if forbids {
					forbidden++
				} else {
					fires++
				}
			}
			// Only a DB has materialized views, so the cases of their rules are in package matview.
			if (fires == 0 || forbidden == 0) && !strings.HasSuffix(rule.Name, "-materialized-view") {
				t.Error("a rule needs a case where it fires, and one where it must not")
			}
		})
	}
}
