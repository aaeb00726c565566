package web

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/internal/sample"
	"github.com/rellab-db/rellab/lab/equiv"
)

const hugo = "SELECT title FROM book, author WHERE author_id = author.id AND lname = 'Hugo'"

// lab is a server on the sample data and some paths.
type lab struct {
	*testing.T
	http.Handler
	token string
}

func newLab(t *testing.T, paths ...string) lab {
	db, err := rellab.Open(paths...)
	if err == nil {
		_, err = db.Exec(t.Context(), sample.Script)
	}
	if err != nil {
		t.Fatal(err)
	}
	handler, token := New(db, hugo)
	return lab{t, handler, token}
}

func (l lab) send(method, path string, body io.Reader) *httptest.ResponseRecorder {
	request, response := httptest.NewRequest(method, "http://localhost:1"+path, body), httptest.NewRecorder()
	if l.token != "" {
		request.Header.Set("Authorization", "token "+l.token)
	}
	l.ServeHTTP(response, request)
	return response
}

func post[Request any](l lab, name string, request Request) *httptest.ResponseRecorder {
	body, _ := json.Marshal(request)
	return l.send("POST", "/api/"+name, bytes.NewReader(body))
}

func ask[Answer, Request any](l lab, name string, request Request) (answer Answer) {
	l.Helper()
	response := post(l, name, request)
	if err := json.Unmarshal(response.Body.Bytes(), &answer); err != nil || response.Code != http.StatusOK {
		l.Fatalf("%s %+v: %d %s", name, request, response.Code, response.Body)
	}
	return answer
}

func (l lab) refused(response *httptest.ResponseRecorder, want string) {
	l.Helper()
	if response.Code < 400 || !strings.Contains(response.Body.String(), want) {
		l.Errorf("want a refusal with %q, got %d %s", want, response.Code, response.Body)
	}
}

func TestPageHasItsAssetsAndAPolicy(t *testing.T) {
	l := newLab(t)
	response := l.send("GET", "/", nil)
	nonce := regexp.MustCompile(`^default-src 'none'; script-src 'self';.*'nonce-(\w+)'`).FindStringSubmatch(response.Header().Get("Content-Security-Policy"))
	paths := regexp.MustCompile(`assets/[\w.]+`).FindAllString(response.Body.String(), -1)
	if nonce == nil || !strings.Contains(response.Body.String(), nonce[1]) || len(paths) == 0 {
		t.Fatal(response.Header(), response.Body)
	}
	for _, path := range paths {
		if code := l.send("GET", "/"+path, nil).Code; code != http.StatusOK {
			t.Errorf("%s: %d", path, code)
		}
	}
}

func TestOtherHostsAndOriginsAreRefused(t *testing.T) {
	l := newLab(t)
	for from, want := range map[[2]string]int{
		{"localhost:1", ""}: 200, {"127.0.0.1:1", "http://127.0.0.1:1"}: 200, {"[::1]:1", "http://[::1]:1"}: 200,
		{"example.com:1", ""}: 403, {"localhost.example.com", "http://localhost.example.com"}: 403, {"", ""}: 403,
		{"localhost:1", "http://example.com"}: 403, {"localhost:1", "http://localhost:2"}: 403, {"localhost:1", "null"}: 403,
	} {
		request, response := httptest.NewRequest("POST", "/api/schema?token="+l.token, strings.NewReader("{}")), httptest.NewRecorder()
		request.Host = from[0]
		request.Header.Set("Origin", from[1])
		l.ServeHTTP(response, request)
		if response.Code != want {
			t.Errorf("%q: %d, want %d", from, response.Code, want)
		}
	}
}

func TestEveryRouteNeedsTheToken(t *testing.T) {
	l := newLab(t)
	cookies := l.send("GET", "/", nil).Result().Cookies()
	if len(cookies) != 1 || !cookies[0].HttpOnly {
		t.Fatal(cookies)
	}
	for _, route := range []string{"GET /", "GET /assets/lab.js", "POST /api/schema", "POST /api/rows", "POST /api/file", "GET /other"} {
		method, path, _ := strings.Cut(route, " ")
		for _, token := range []string{"", l.token[1:], newLab(t).token} {
			stranger := lab{t, l.Handler, token}
			if response := stranger.send(method, path+"?token="+token, strings.NewReader("{}")); response.Code != http.StatusForbidden || len(response.Result().Cookies()) > 0 {
				t.Errorf("%s with %q: %d", route, token, response.Code)
			}
		}
	}
	for value, want := range map[string]int{cookies[0].Value: http.StatusOK, "": http.StatusForbidden, "guess": http.StatusForbidden} {
		request, response := httptest.NewRequest("POST", "http://localhost:1/api/schema", strings.NewReader("{}")), httptest.NewRecorder()
		request.Header.Set("Cookie", cookies[0].Name+"="+value)
		l.ServeHTTP(response, request)
		if response.Code != want {
			t.Errorf("the cookie %q: %d, want %d", value, response.Code, want)
		}
	}
}

func TestLoadsAreWholeAndReplaceTheSample(t *testing.T) {
	l := newLab(t)
	drop := func(name, content string) *httptest.ResponseRecorder {
		return l.send("POST", "/api/file?name="+name, strings.NewReader(content))
	}
	expect := func(counts map[string]int64) {
		t.Helper()
		for text, want := range counts {
			if got := ask[tableView](l, "rows", address{Text: text}).Count; int64(got) != want {
				t.Errorf("%s: %d rows, want %d", text, got, want)
			}
		}
	}
	l.refused(drop("bad.txt", "group: g\nauthor = {id\n1}\nbook = σ nothing = 1 author\n"), "nothing")
	expect(map[string]int64{"TABLE author": 5, "TABLE book": 9})
	for _, file := range [][2]string{
		{"ORDERS.csv", "orderId,note\n77,a\n78,b\n"},
		{"metadata.csv", "a\n1\n"},
		{"own.txt", "group: depts\nauthor = {id\n1000\n1001}\nfemale_emps = {a\n1}\nzebra = {a\n1}\n\ngroup: products\nbook = {id\n1}\n"},
	} {
		if response := drop(file[0], file[1]); response.Code != http.StatusOK {
			t.Errorf("%s: %s", file[0], response.Body)
		}
	}
	expect(map[string]int64{
		"TABLE orders": 2, "TABLE author": 2, "TABLE female_emps": 1, "TABLE zebra": 1, "TABLE depts.author": 2, "TABLE products.book": 1, "TABLE book": 9, "TABLE metadata": 1,
		// The foreign keys no longer hold, so these joins must not be taken to find a match for each row.
		"SELECT title FROM book JOIN author ON author_id = author.id": 0, "SELECT s.rowtime FROM shipments s JOIN orders USING (orderId)": 0,
	})
}

func TestOnlyQueriesRunAndOnlyOnTheData(t *testing.T) {
	given, other := t.TempDir(), t.TempDir()
	for _, folder := range []string{given, other} {
		if err := os.WriteFile(filepath.Join(folder, "metadata.csv"), []byte("a\n1\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	l := newLab(t, given)
	l.refused(post(l, "rows", address{Text: "SELECT * FROM '" + other + "/metadata.csv'"}), "outside the paths")
	for _, text := range []string{"COPY book TO '" + given + "/out.csv'", "DELETE FROM shipments; TABLE book", "SET threads = 1"} {
		l.refused(post(l, "rows", address{Text: text}), "only queries")
		l.refused(post(l, "equivalence", pair{hugo, text}), "only queries")
	}
	if left, _ := os.ReadDir(given); len(left) != 1 {
		t.Error("written:", left)
	}
	if columns := ask[schemaView](l, "schema", address{}).Columns; !slices.ContainsFunc(columns, func(c schemaColumn) bool { return c.Relation == "metadata" }) {
		t.Error(columns)
	}
}

func TestBadRequests(t *testing.T) {
	l := newLab(t)
	l.refused(l.send("POST", "/api/rows", strings.NewReader("{")), "unexpected end")
	for want, at := range map[string]address{
		"empty":                {},
		"limit of 256 KiB":     {Text: strings.Repeat(" ", mostRequestBytes)},
		"no operator 99":       {Text: hugo, Node: 99},
		"no operator -1":       {Text: hugo, Moves: []move{{Rule: "push-filter-into-join", Node: -1}}},
		"This is a projection": {Text: hugo, Moves: []move{{Rule: "push-filter-into-join", Node: 0}}},
		"nonsense":             {Text: hugo, Moves: []move{{Rule: "nonsense", Node: 0}}},
		"no engine":            {Text: hugo, Engine: "steam"},
		"draws at most":        {Text: "TABLE book" + strings.Repeat(" UNION ALL SELECT * FROM book WHERE id > 1", mostOperators/2)},
		"row of an outer":      {Text: "bags; author ⨯ (lateral σ author_id = author.id book)", Node: 2},
		"round of a recursion": {Text: "bags; μ all n ({ i\n 1 }; π i + 1 σ i < 3 n)", Node: 3},
	} {
		l.refused(post(l, "rows", at), want)
	}
}

func TestFaultsCountAsTheEditorDoes(t *testing.T) {
	l := newLab(t)
	if faults := ask[[]fault](l, "check", address{Text: "SELECT '😀é', yard FROM book"}); len(faults) != 1 || faults[0].From != 14 || faults[0].To != 18 {
		t.Error(faults)
	}
	if faults := ask[[]fault](l, "check", address{Text: hugo}); len(faults) != 0 {
		t.Error(faults)
	}
}

func hasChange(o *operatorView) bool { return o.Changed || slices.ContainsFunc(o.Inputs, hasChange) }

func TestEveryStepAndOrderKeepsTheRows(t *testing.T) {
	l := newLab(t)
	for _, at := range []address{{Text: hugo, Engine: "textbook"}, {Text: hugo, Engine: "phases"}, {Text: hugo, Orders: true}} {
		count := len(ask[derivationView](l, "derivation", at).Steps)
		if at.Orders {
			count = len(ask[ordersView](l, "orders", at).Orders)
		}
		if count < 2 {
			t.Errorf("%+v has %d plans", at, count)
		}
		for at.Step = range count {
			if table := ask[tableView](l, "rows", at); table.Count != 4 || table.Columns[0].Name != "title" {
				t.Errorf("%+v: %+v", at, table)
			}
			if view := ask[derivationView](l, "derivation", at); view.Step > 0 && !hasChange(view.Before.Root) && !hasChange(view.After.Root) {
				t.Errorf("%+v marks no change", at)
			}
		}
	}
}

func TestRowsAreCountedAndCut(t *testing.T) {
	table := ask[tableView](newLab(t), "rows", address{Text: "SELECT NULL::INT, repeat('é', 600) FROM book a, book b, book c"})
	if table.Count != 729 || table.Partial || len(table.Rows) != mostRows || table.Rows[0][0] != nil || *table.Rows[0][1] != strings.Repeat("é", 500)+"…" {
		t.Error(table.Count, len(table.Rows), table.Rows[0])
	}
}

func TestEndlessRowsAreCountedInPart(t *testing.T) {
	table := ask[tableView](newLab(t), "rows", address{Text: "SELECT * FROM range(1000000000000000)"})
	if !table.Partial || table.Count < mostRows || len(table.Rows) != mostRows {
		t.Error(table.Partial, table.Count, len(table.Rows))
	}
}

func TestOfferedRulesApplyAtTheirCost(t *testing.T) {
	l, offered := newLab(t), 0
	for _, rule := range ask[[]ruleView](l, "rules", address{Text: hugo, Node: 1}) {
		at := address{Text: hugo, Moves: []move{{Rule: rule.Rule, Node: 1}}}
		if rule.Refusal != "" {
			if view := ask[derivationView](l, "derivation", at); len(view.Steps) != 1 || !strings.Contains(view.Stopped, rule.Refusal) {
				t.Errorf("%s is refused with %q, but its move gives %+v", rule.Rule, rule.Refusal, view)
			}
		} else {
			offered++
			if ask[derivationView](l, "derivation", at).Steps[1] != rule.stepView {
				t.Error(rule)
			}
		}
	}
	if offered == 0 {
		t.Error("no rule is offered")
	}
}

func TestEquivalenceShowsBothResults(t *testing.T) {
	report := ask[reportView](newLab(t), "equivalence", pair{"TABLE book", "σ price = price book"})
	if report.Verdict != equiv.Refuted || len(report.Tables) != 2 || report.Tables[0].Count == report.Tables[1].Count {
		t.Errorf("%+v", report)
	}
	if !slices.ContainsFunc(report.Database, func(table namedTable) bool {
		return table.Name == "book" && table.Count == 1 && table.Rows[0][2] == nil
	}) {
		t.Errorf("no book without a price: %+v", report.Database)
	}
}

func TestDroppedFilesBecomeTablesAndLeaveNothing(t *testing.T) {
	l, temporary := newLab(t), t.TempDir()
	t.Setenv("TMPDIR", temporary)
	drop := func(name, content string) *httptest.ResponseRecorder {
		return l.send("POST", "/api/file?name="+url.QueryEscape(name), strings.NewReader(content))
	}
	for table, file := range map[string][2]string{
		"pets":     {"pets.csv", "a\n1\n2\n"},
		"sub_x_1_": {"sub/x[1].jsonl", "{\"a\": 1}\n{\"a\": 2}\n"},
		"R":        {"course.txt", "group: g\nR = { a\n1\n2 }\n"},
	} {
		if got := drop(file[0], file[1]).Body.String(); got != fmt.Sprintf("[%q]\n", table) || ask[tableView](l, "rows", address{Text: table}).Count != 2 {
			t.Errorf("%s: %s", file[0], got)
		}
	}
	drop("groups.txt", "group: one\nR = { a\n1 }\ngroup: the second\nR = { a\n1\n2\n3 }\n")
	if got := ask[tableView](l, "rows", address{Text: `"the second".R`}).Count; got != 3 {
		t.Errorf("the second group's table has %d rows", got)
	}
	for rows, content := range []string{"a\n", "a\n1\n"} {
		drop("pets.csv", content)
		if got := ask[tableView](l, "rows", address{Text: "pets", Engine: "phases", Run: content}).Count; got != rows {
			t.Errorf("a new run sees %d rows of %q", got, content)
		}
	}
	l.refused(drop("", "a"), "no data file")
	l.refused(drop("pets.parquet", "a"), "pets.parquet")
	l.refused(drop("large.csv", strings.Repeat("1", mostFileBytes+1)), "larger than")
	if left, _ := os.ReadDir(temporary); len(left) != 0 {
		t.Error("left behind:", left)
	}
}
