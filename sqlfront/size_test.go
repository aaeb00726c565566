package sqlfront_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/function/builtin"
	"github.com/rellab-db/rellab/internal/position"
	rb "github.com/rellab-db/rellab/relbuilder"
	"github.com/rellab-db/rellab/sqlfront"
	"github.com/rellab-db/rellab/sqlfront/parser"
)

func lower(text string) rb.Rel {
	b := rb.New(rb.Config{Root: catalog.NewSchema(), Functions: builtin.Registry()})
	return sqlfront.Query(b, parser.Dialect{}, position.File{Text: text})
}

// repeated joins n copies of a template, in which # is the copy's number and @ the one before.
func repeated(n int, template, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = strings.NewReplacer("#", fmt.Sprint(i+1), "@", fmt.Sprint(i)).Replace(template)
	}
	return strings.Join(parts, separator)
}

const from = " FROM (VALUES (1)) AS t0 (a)"

func TestLargeQueriesBuild(t *testing.T) {
	for name, text := range map[string]string{
		"in":         "SELECT a IN (" + repeated(100_000, "#", ",") + ")" + from,
		"values":     "VALUES " + repeated(100_000, "(#, 'x')", ","),
		"or":         "SELECT 1" + from + " WHERE " + repeated(10_000, "a = #", " OR "),
		"plus":       "SELECT " + repeated(10_000, "a", "+") + from,
		"sums":       "SELECT " + repeated(10_000, "sum(a + #)", "+") + from,
		"case":       "SELECT CASE a " + repeated(10_000, "WHEN # THEN @", " ") + " END" + from,
		"union":      repeated(1_000, "SELECT #", " UNION "),
		"columns":    "SELECT " + repeated(2_000, "c#", ",") + " FROM (SELECT " + repeated(2_000, "# AS c#", ",") + ") ORDER BY " + repeated(2_000, "c#", ","),
		"joins":      "SELECT *" + from + repeated(200, " JOIN (VALUES (1)) AS t# (a) ON t#.a = t@.a", ""),
		"subqueries": "SELECT " + strings.Repeat("(SELECT ", 200) + "a" + strings.Repeat(")", 200) + from,
		"doubling":   "WITH c0 AS (SELECT 1), " + repeated(30, "c# AS (TABLE c@ UNION ALL TABLE c@)", ",") + " TABLE c30",
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := lower(text).Build(); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestExplodingQueriesAreRefused(t *testing.T) {
	for name, text := range map[string]string{
		"between":  "SELECT " + strings.Repeat("(", 60) + "TRUE" + strings.Repeat(" BETWEEN TRUE AND TRUE)", 60),
		"doubling": "SELECT (WITH c0 AS (SELECT a), " + repeated(60, "c# AS (TABLE c@ UNION TABLE c@)", ",") + " TABLE c60)" + from,
		"lists":    "SELECT " + strings.Repeat("ARRAY[", 1_000) + "1" + strings.Repeat("]", 1_000),
		"structs":  "WITH c0 AS (SELECT 1 AS s), " + repeated(60, "c# AS (SELECT ROW(s, s) AS s FROM c@)", ",") + " TABLE c60",
		"cube":     "SELECT 1" + from + " GROUP BY CUBE (" + repeated(60, "a + #", ",") + ")",
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := lower(text).Build(); err == nil || !strings.Contains(err.Error(), "more than") {
				t.Errorf("got %.200v", err)
			}
		})
	}
}
