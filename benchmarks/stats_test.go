package benchmarks_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/benchmarks"
	"github.com/rellab-db/rellab/benchmarks/results"
	"github.com/rellab-db/rellab/benchmarks/workload"
	"github.com/rellab-db/rellab/vector"
)

var aliases = map[byte]string{'u': "users u", 'b': "badges b", 'p': "posts p", 'l': `postLinks l`, 't': "tags t"}

var filtered = map[byte][]string{
	'u': {"Reputation", "CreationDate", "Views", "UpVotes", "DownVotes"},
	'b': {"Date"},
	'p': {"PostTypeId", "CreationDate", "Score", "ViewCount", "AnswerCount", "CommentCount", "FavoriteCount"},
	'l': {"CreationDate", "LinkTypeId"},
	't': {"Count"},
}

var shapes = [][2]string{
	{"ub", "u.Id = b.UserId"},
	{"up", "u.Id = p.OwnerUserId"},
	{"up", "u.Id = p.LastEditorUserId"},
	{"bp", "b.UserId = p.OwnerUserId"},
	{"pl", "p.Id = l.PostId"},
	{"pl", "p.Id = l.RelatedPostId"},
	{"pt", "p.Id = t.ExcerptPostId"},
	{"ubp", "u.Id = b.UserId AND u.Id = p.OwnerUserId"},
	{"upl", "u.Id = p.OwnerUserId AND p.Id = l.PostId"},
	{"upt", "u.Id = p.OwnerUserId AND p.Id = t.ExcerptPostId"},
	{"bpl", "b.UserId = p.OwnerUserId AND p.Id = l.RelatedPostId"},
	{"ubpl", "u.Id = b.UserId AND u.Id = p.OwnerUserId AND p.Id = l.RelatedPostId"},
}

// largeShapes have a capital letter for a second copy of a table, whose alias is that letter twice.
var largeShapes = [][2]string{
	{"ubpl", "u.Id = b.UserId AND u.Id = p.OwnerUserId AND p.Id = l.PostId"},
	{"ubpt", "u.Id = b.UserId AND u.Id = p.OwnerUserId AND p.Id = t.ExcerptPostId"},
	{"ubplt", "u.Id = b.UserId AND u.Id = p.LastEditorUserId AND p.Id = l.RelatedPostId AND p.Id = t.ExcerptPostId"},
	{"ubBp", "u.Id = b.UserId AND u.Id = bb.UserId AND u.Id = p.OwnerUserId"},
	{"ubpPl", "u.Id = b.UserId AND u.Id = p.OwnerUserId AND p.Id = l.PostId AND pp.Id = l.RelatedPostId"},
	{"ubpPl", "u.Id = b.UserId AND u.Id = p.OwnerUserId AND u.Id = pp.LastEditorUserId AND pp.Id = l.PostId"},
	{"uplLb", "u.Id = p.OwnerUserId AND p.Id = l.PostId AND p.Id = ll.RelatedPostId AND b.UserId = u.Id"},
	{"uUbpPl", "u.Id = p.OwnerUserId AND p.Id = l.PostId AND pp.Id = l.RelatedPostId AND uu.Id = pp.OwnerUserId AND b.UserId = uu.Id"},
	{"uUbBpPl", "u.Id = p.OwnerUserId AND p.Id = l.PostId AND pp.Id = l.RelatedPostId AND uu.Id = pp.OwnerUserId AND b.UserId = uu.Id AND bb.UserId = u.Id"},
}

// randomlyFiltered returns joins with up to three comparisons on each table, against values of random rows.
func randomlyFiltered(t *testing.T, db *rellab.DB, n int) (queries []string) {
	random, values := rand.New(rand.NewPCG(1, 2)), make(map[string][]string)
	for range n {
		shape := shapes[random.IntN(len(shapes))]
		var from []string
		where := shape[1]
		for _, alias := range []byte(shape[0]) {
			from = append(from, aliases[alias])
			order := random.Perm(len(filtered[alias]))
			for _, i := range order[:random.IntN(min(3, len(order))+1)] {
				column := fmt.Sprintf("%c.%s", alias, filtered[alias][i])
				if values[column] == nil {
					query := fmt.Sprintf("SELECT CAST(%s AS TEXT) FROM %s WHERE %[1]s IS NOT NULL ORDER BY Id", column, aliases[alias])
					values[column] = must(rellab.Collect[string](t.Context(), db, db.SQL(query)))
				}
				operators := []string{"<=", ">=", "<=", ">=", "="}
				if strings.HasSuffix(column, "Date") {
					operators = operators[:2]
				}
				where += fmt.Sprintf(" AND %s %s '%s'", column, operators[random.IntN(len(operators))], values[column][random.IntN(len(values[column]))])
			}
		}
		queries = append(queries, "SELECT COUNT(*) FROM "+strings.Join(from, ", ")+" WHERE "+where)
	}
	return queries
}

// recombine returns joins in which each table has the filter that it has in some published query.
func recombine(published []string, shapes [][2]string, n int) (queries []string) {
	random := rand.New(rand.NewPCG(3, 4))
	comparison := regexp.MustCompile(`\b(u|b|p|pl|t)\.\w+[<>]?=('[^']*'|-?\d+)`)
	filters := make(map[byte][]string)
	for _, query := range published {
		own := make(map[byte]string)
		for _, match := range comparison.FindAllStringSubmatch(query, -1) {
			extra := len(match[1]) - 1 // Here pl is l.
			own[match[1][extra]] += " AND " + match[0][extra:]
		}
		for alias, filter := range own {
			filters[alias] = append(filters[alias], filter)
		}
	}
	for range n {
		shape := shapes[random.IntN(len(shapes))]
		var from []string
		where := shape[1]
		for _, alias := range []byte(shape[0]) {
			table := alias | ('a' - 'A')
			name := strings.Repeat(string(table), 1+int(vector.Bit(table != alias)))
			from = append(from, strings.Fields(aliases[table])[0]+" "+name)
			if len(filters[table]) > 0 && random.IntN(4) > 0 {
				where += strings.ReplaceAll(filters[table][random.IntN(len(filters[table]))], " "+string(table)+".", " "+name+".")
			}
		}
		queries = append(queries, "SELECT COUNT(*) FROM "+strings.Join(from, ", ")+" WHERE "+where)
	}
	return queries
}

func TestSTATSEstimates(t *testing.T) {
	folder := sharedFolder(t, "RELLAB_STATS")
	files, loaded := must(rellab.Open(filepath.Join(folder, "tables"))), must(rellab.Open("?files=any"))
	for _, table := range aliases {
		name := strings.Fields(table)[0]
		path := strings.ReplaceAll(filepath.Join(folder, "tables", name+".csv"), "'", "''")
		must(loaded.Exec(t.Context(), fmt.Sprintf("CREATE TABLE %s AS SELECT * FROM '%s'", name, path)))
	}
	published := strings.Split(strings.TrimSpace(string(must(os.ReadFile(filepath.Join(folder, "queries", "sub-plans.sql"))))), "\n")
	for _, suite := range []struct {
		name    string
		queries []string
		limit   results.Quantiles
	}{
		{"published", published, results.Quantiles{Median: 1.15, P95: 2.9, P99: 12}},
		{"recombined", recombine(published, shapes, 400), results.Quantiles{Median: 1.15, P95: 2.9, P99: 12}},
		{"generated", randomlyFiltered(t, loaded, 400), results.Quantiles{Median: 1.25, P95: 8, P99: 60}},
	} {
		var textbook []float64
		errors := make(map[string][]float64)
		for _, query := range suite.queries {
			query = strings.TrimSuffix(strings.TrimSpace(query), ";")
			actual := float64(must(rellab.Collect[int64](t.Context(), loaded, loaded.SQL(query)))[0])
			if actual == 0 {
				continue // The benchmark has no empty joins.
			}
			record := func(how string, rows float64) { errors[how] = append(errors[how], results.QError(rows, actual)) }
			star := strings.Replace(query, "COUNT(*)", "*", 1)
			record("in memory", estimate(t, loaded, star))
			record("on files", estimate(t, files, star))
			must(loaded.Exec(t.Context(), "SET estimator = textbook"))
			textbook = append(textbook, results.QError(estimate(t, loaded, star), actual))
			must(loaded.Exec(t.Context(), "RESET estimator"))
		}
		t.Logf("%s, by the textbook: %v", suite.name, quantiles(textbook))
		for how, all := range errors {
			got := quantiles(all)
			t.Logf("%s, %s: %v", suite.name, how, got)
			if got.Median > suite.limit.Median || got.P95 > suite.limit.P95 || got.P99 > suite.limit.P99 {
				t.Errorf("%s, %s: worse than %v", suite.name, how, suite.limit)
			}
		}
	}
}

func estimate(t *testing.T, db *rellab.DB, query string) float64 {
	var root struct {
		Rows float64 `json:"est_rows"`
	}
	if err := json.Unmarshal([]byte(must(db.Explain(t.Context(), db.SQL(query), rellab.ExplainOptions{Format: "json"}))), &root); err != nil {
		t.Fatal(err)
	}
	return root.Rows
}

func TestSTATSPlans(t *testing.T) {
	folder := sharedFolder(t, "RELLAB_STATS")
	db := must(rellab.Open(filepath.Join(folder, "tables")))
	published := must(workload.Load(filepath.Join(folder, "queries")))
	var texts []string
	for _, q := range published {
		texts = append(texts, q.SQL)
	}
	for name, queries := range map[string][]workload.Query{
		"published":   published,
		"large joins": workload.Parse("large", strings.Join(recombine(texts, largeShapes, 100), ";")),
		"selective":   workload.Parse("selective", strings.Join(randomlyFiltered(t, db, 150), ";")),
	} {
		run := must(benchmarks.Run(t.Context(), db, benchmarks.Config{
			Queries: queries, Estimators: named("default", "textbook"), Enumerators: enumerators("default"),
			Aggregates: benchmarks.Push, Warmup: -1, Repeats: 1, Samples: -1,
		}))
		for _, s := range run.Summarize() {
			t.Logf("%s, %s: p-error %+v, q-error %+v, %v ms", name, s.Estimator, s.PError, s.QError, s.ExecMS)
			if s.Estimator == "default" && (s.Failures > 0 || !(s.PError.Median <= 1.1 && s.PError.P90 <= 2)) {
				t.Errorf("%s: %+v", name, s)
			}
		}
	}
}

func TestSTATSHardWorkloadTellsEstimatorsApart(t *testing.T) {
	db := must(rellab.Open(filepath.Join(sharedFolder(t, "RELLAB_STATS"), "tables")))
	run := must(benchmarks.Run(t.Context(), db, benchmarks.Config{
		Queries: must(workload.Load("workloads/stats-hard/test.sql")), Estimators: named("default", "textbook"), Enumerators: enumerators("default"), Repeats: -1, Samples: -1,
	}))
	for _, r := range run.Results() {
		if r.Status != results.OK || !(1 <= r.JoinRows && r.JoinRows <= 1e7) || r.Joins < 3 {
			t.Errorf("%+v", r)
		}
	}
	usual, textbook := run.Summarize()[0], run.Summarize()[1]
	t.Logf("default: q-error %v, p-error %v; textbook: q-error %v, p-error %v", usual.QError, usual.PError, textbook.QError, textbook.PError)
	if !(usual.QError.Median < 2 && usual.PError.P90 < 2 && textbook.PError.P90 > 2*usual.PError.P90) {
		t.Error("the default estimator is not far ahead")
	}
}
