//go:build unix

package database_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/internal/testing/testpostgres"
	"github.com/rellab-db/rellab/internal/testing/testrows"
)

const postgresScript = `
CREATE TABLE orders (id bigint PRIMARY KEY, region integer NOT NULL, product integer, amount numeric(9,2), placed date);
INSERT INTO orders SELECT n, n % 4, n % 100, n % 10, DATE '2024-01-01' + n % 200 FROM generate_series(1, 60000) n;
CREATE TABLE products (id integer PRIMARY KEY, kind text);
INSERT INTO products SELECT n, CASE WHEN n = 7 THEN 'rare' ELSE 'usual' END FROM generate_series(0, 99) n;
ANALYZE;
CREATE COLLATION anycase (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
CREATE TYPE mood AS ENUM ('sad', 'happy');
CREATE SCHEMA "Other";
CREATE TABLE "Other".odd (id integer, name text, loose text COLLATE anycase, padded char(5), m mood, free numeric, at timestamptz, span interval, tags integer[], raw bytea, clock time, r real);
INSERT INTO "Other".odd VALUES
	(1, 'apple', 'a', 'x', 'sad', 0.1234567890123, '2020-01-01 23:30:00+00', '1 month 2 days 03:00:00', '{1,2}', '\x00ff', '12:00:00.5', 0.1),
	(2, 'Zebra', 'A', 'x ', 'happy', 12345678901234567890, NULL, NULL, NULL, NULL, NULL, NULL),
	(3, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
CREATE DOMAIN counted AS integer;
CREATE DOMAIN stock AS counted;
CREATE TABLE "Other".rare (n stock, wide numeric(65,30), hundreds numeric(5,-2), host inet, span interval day to second(3), many numeric(4,1)[]);
INSERT INTO "Other".rare VALUES (9, 9.5, 900, '10.0.0.1', '1 day', '{1}'), (10, 10000000000.25, 1000, '10.0.0.0/8', '2 days', NULL);
CREATE VIEW slow AS SELECT n FROM generate_series(1, 3) n WHERE pg_sleep(CASE WHEN current_query() LIKE '%sum(%' THEN 60 ELSE 0 END) IS NOT NULL;
ALTER DATABASE postgres SET timezone = 'Asia/Tokyo';`

func TestPostgres(t *testing.T) {
	url := testpostgres.URL(t)
	fill(t, "pgx", url, postgresScript)
	regions := filepath.Join(t.TempDir(), "regions.csv")
	if err := os.WriteFile(regions, []byte("id,name\n0,north\n1,south\n2,south\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	db := open(t, url, regions)

	t.Run("the server does what leaves least to fetch", func(t *testing.T) {
		const joined = " FROM orders o JOIN regions r ON o.region = r.id WHERE placed < '2024-01-05'"
		check(t, db, []answer{
			{"SELECT name, sum(amount), count(*)" + joined + " GROUP BY name ORDER BY name", "north|0.00|300 south|900.00|600",
				[]string{"WHERE placed < DATE '2024-01-05'", "sum(amount)", "GROUP BY region"}},
			{"SELECT upper(name), avg(amount)" + joined + " GROUP BY 1 ORDER BY 1", "NORTH|0 SOUTH|1.5", []string{"GROUP BY region"}},
			{"SELECT r.id, count(*), count(amount) FROM regions r LEFT JOIN orders o ON o.region = r.id + 2 GROUP BY 1 ORDER BY 1",
				"0|15000|15000 1|15000|15000 2|1|0", []string{"GROUP BY region"}},
			{"SELECT name, count(*) FROM orders o LEFT JOIN regions r ON o.region = r.id GROUP BY 1 ORDER BY 1", "north|15000 south|30000 NULL|15000", []string{"GROUP BY region"}},
			{"SELECT sum(amount) FROM orders WHERE region NOT IN (SELECT id FROM regions)", "75000.00", []string{"GROUP BY region"}},
			{"SELECT id FROM regions WHERE id + 3 IN (SELECT region FROM orders)", "0", []string{"DISTINCT region"}},
			{"SELECT count(*), max(amount)" + joined, "900|2.00", []string{"GROUP BY region"}},
			{"SELECT count(*) FROM orders o JOIN regions r ON o.region = r.id + 1 JOIN postgres.public.products p ON p.id = product WHERE kind = 'rare'", "600",
				[]string{"JOIN public.", "GROUP BY"}},
			{"SELECT id FROM orders ORDER BY placed DESC, id LIMIT 2", "199 399", []string{"LIMIT 2"}},
			{"SELECT max(length(lower(a.id || b.kind) || b.id)) FROM products a, products b", "9", []string{"!CROSS JOIN"}},
		})
	})

	t.Run("the manual shows what is sent", func(t *testing.T) {
		page, err := os.ReadFile("../../docs/sources.md")
		shown := regexp.MustCompile(`(?s)regions.csv "(.*?)".*? FROM shop: (.*?)  \(`).FindStringSubmatch(string(page))
		if shown == nil {
			t.Fatal("the page has no query with its plan", err)
		}
		check(t, db, []answer{{shown[1] + " ORDER BY name", "north|0.00 south|900.00", shown[2:]}})
	})

	t.Run("its own ways change no row", func(t *testing.T) {
		const odd = ` FROM "Other".odd`
		check(t, db, []answer{
			{"SELECT *" + odd + " WHERE id = 1", `1|apple|a|x|sad|0.1234567890123|2020-01-01 23:30:00+00|1 mon 2 days 03:00:00|{1,2}|\x00ff|12:00:00.5|0.1`, nil},
			{"SELECT name" + odd + " ORDER BY name LIMIT 1", "Zebra", []string{`COLLATE "C"`}},
			{"SELECT min(m), count(DISTINCT loose), max(free)" + odd, "happy|2|12345678901234567890.0000000000000", []string{"count(DISTINCT"}},
			{"SELECT count(*)" + odd + " WHERE padded = 'x '", "0", []string{"WHERE"}},
			{"SELECT min(raw), any_value(raw)" + odd, `\x00ff|\x00ff`, []string{"!min(raw) AS"}},
			{"SELECT id" + odd + " WHERE day(at) = 1", "1", []string{"!WHERE"}},
			{"SELECT id" + odd + ` WHERE name LIKE '%\' OR upper(name) = 'APPLE'`, "1", []string{"!WHERE"}},
			{"SELECT count(*) FROM orders WHERE hour(placed) = 0 AND date_part('second', placed) = 0", "60000", []string{"extract(hour"}},
			{`SELECT max(n), max(wide), sum(wide), max(hundreds), sum(span), max(many) FROM "Other".rare`, "10|10000000000.25|10000000009.75|1000|3 days|{1.0}", nil},
			{`SELECT n FROM "Other".rare WHERE host IN ('10.0.0.1', '10.0.0.0/8') ORDER BY n`, "9 10", []string{"WHERE"}},
			{"SELECT sum(id) / 7 FROM orders WHERE id < 5", "1", []string{"sum("}},
			{"SELECT count(*) FROM orders WHERE region <> 0 AND 3 / region = 3", "15000", nil},
		})
	})

	t.Run("cancelling stops the server", func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
		defer cancel()
		if _, _, err := testrows.Of(ctx, db, "SELECT sum(n) FROM slow"); !errors.Is(err, context.DeadlineExceeded) {
			t.Error(err)
		}
	})

	t.Run("no password shows", func(t *testing.T) {
		anywhere := open(t, "?files=any")
		var texts []string
		for _, script := range []string{
			"ATTACH '" + url + "' AS pg; EXPLAIN ANALYZE SELECT * FROM pg.products",
			"ATTACH '" + url + "' AS pg",
			"ATTACH '" + url + "' AS other (TYPO postgres)",
			"ATTACH '" + url + "' '" + url + "'",
			"ATTACH '" + url + " AS unclosed",
			"EXPLAIN (STAGE ast) ATTACH '" + url + "'",
			"SELECT * FROM '" + url + "'",
			"ATTACH '" + strings.Replace(url, "@", "x@", 1) + "' AS wrong",
			"ATTACH '" + strings.Replace(url, "@", "/%zz@", 1) + "' AS unescaped",
			"ATTACH 'host=127.0.0.1 port=none password=" + testpostgres.Password + "' AS keywords (TYPE postgres)",
		} {
			_, rows, err := testrows.Of(t.Context(), anywhere, script)
			texts = append(texts, rows...)
			if err != nil {
				texts = append(texts, err.Error())
			}
		}
		for _, address := range []string{strings.Replace(url, "@", "x@", 1), strings.Replace(url, "@", "/%zz@", 1), strings.Replace(url, "postgres:", "mysql:", 1)} {
			_, err := rellab.Open(address)
			if err == nil {
				t.Fatalf("%s opens", address)
			}
			texts = append(texts, err.Error())
		}
		for _, text := range texts {
			if strings.Contains(text, testpostgres.Password[:6]) {
				t.Errorf("the password is in\n%s", text)
			}
		}
		if len(texts) != 13 {
			t.Errorf("there are %d texts:\n%s", len(texts), strings.Join(texts, "\n"))
		}
	})
}
