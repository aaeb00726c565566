package site

import (
	"archive/zip"
	"bytes"
	"database/sql"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	_ "modernc.org/sqlite"

	"github.com/rellab-db/rellab/lab/site/internal/build"
	"github.com/rellab-db/rellab/lab/web"
	"github.com/rellab-db/rellab/sqlfront/dialect"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, folder string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o755))
		check(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
	}
}

func contentsOf(t *testing.T, files fs.FS) map[string]string {
	t.Helper()
	contents := map[string]string{}
	check(t, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			content, _ := fs.ReadFile(files, name)
			contents[name] = string(content)
		}
		return err
	}))
	return contents
}

// opened packs a course and opens it as the engine does. It also returns all names and contents of the archive as one text.
func opened(t *testing.T, course Course) (*web.Lab, string) {
	t.Helper()
	archive, _, err := course.pack(t.Context())
	check(t, err)
	t.Chdir(t.TempDir())
	lab, err := OpenArchive(t.Context(), archive)
	check(t, err)
	files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	check(t, err)
	all, _ := json.Marshal(contentsOf(t, files))
	return lab, string(all)
}

func asks(t *testing.T, lab *web.Lab, name string, request map[string]any, want string) {
	t.Helper()
	body, _ := json.Marshal(request)
	if answer, err := lab.Answer(t.Context(), name, bytes.NewReader(body)); err != nil || !strings.Contains(string(answer), want) {
		t.Errorf("%s: %s, %v; want %s", body, answer, err, want)
	}
}

func gives(t *testing.T, lab *web.Lab, query, rows string) {
	t.Helper()
	asks(t, lab, "rows", map[string]any{"text": query}, `"rows":`+rows)
}

func TestACourseHasWhatWasNamedAndNothingElse(t *testing.T) {
	home := filepath.Join(t.TempDir(), "secret-home")
	write(t, home, map[string]string{
		"secret-data/a.csv": "a\n1\n", "secret-data/sales/year=2024/part.csv": "b\n2\n", "secret-data/notes.txt": "secret", "secret-data/.env": "secret",
		"secret-data/exam.sql": "secret", "secret-data/.old/a.csv": "secret", "logs/1.csv": "c\n3\n", "logs/2.csv": "c\n4\n", "logs/3.tsv": "secret",
		"secret-term/d.csv": "d\n5\n", "secret-term/marks.csv": "secret", "secret-term/load.sql": "CREATE TABLE e (e INT); COPY e FROM 'd.csv' (header true);",
		"secret-laws/own.laws": "law mine: σ[p](R ∪ S) → σ[p](R) ∪ σ[p](S)", "secret-rows/rows.sql": "INSERT INTO e VALUES (1234);",
		"secret-work/homework.sql": "-- @question 1\n-- @data ../secret-rows/rows.sql\nSELECT e FROM e WHERE e % 1000 <> 234 OR e < 1000;",
	})
	t.Chdir(home)
	lab, archive := opened(t, Course{
		Data: []string{filepath.Join(home, "secret-data"), "logs/*.csv", "secret-term/d.csv", filepath.Join(home, "secret-term/load.sql")},
		Laws: []string{"secret-laws/own.laws"}, Exercises: filepath.Join(home, "secret-work/homework.sql"),
	})
	if strings.Contains(archive, "secret") {
		t.Error(archive)
	}
	gives(t, lab, "SELECT a, b, year, (SELECT sum(c) FROM logs), e FROM a, sales, e", `[["1","2","2024","7","5"]]`)
	asks(t, lab, "rules", map[string]any{"text": "σ a = 1 (a ∪ a)"}, `"mine"`)
	asks(t, lab, "grade", map[string]any{"question": "1", "text": "SELECT e FROM e"}, `"refuted"`)
}

func TestAScriptFindsItsFilesByTheirRelativePaths(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, ".", map[string]string{"data/raw.csv": "a;b\n1;2\n", "sql/load.sql": "CREATE TABLE `t` AS SELECT * FROM 'data/raw.csv' (delimiter ';');"})
	lab, _ := opened(t, Course{Data: []string{"data", "sql/load.sql"}, Dialect: dialect.MySQL})
	gives(t, lab, "SELECT `b` FROM t", `[["2"]]`)
}

func TestADatabaseIsCarriedAsItsTables(t *testing.T) {
	path := filepath.Join(t.TempDir(), "shop.db")
	pool, err := sql.Open("sqlite", path)
	check(t, err)
	_, err = pool.ExecContext(t.Context(), `CREATE TABLE "an item" (id INTEGER PRIMARY KEY NOT NULL, name TEXT, price REAL, code BLOB);
		INSERT INTO "an item" VALUES (1, 'it''s \n', 0.1, x'00ff'), (2, NULL, NULL, NULL), (3, 'secret', 0, NULL); DELETE FROM "an item" WHERE id = 3`)
	check(t, err)
	check(t, pool.Close())
	lab, archive := opened(t, Course{Data: []string{path + "?dialect=mysql"}})
	if strings.Contains(archive, "secret") || strings.Contains(archive, filepath.Base(filepath.Dir(filepath.Dir(path)))) {
		t.Error(archive)
	}
	gives(t, lab, "SELECT id, name, price, code FROM `an item`", `[["1","it's \\n","0.1","\\x00ff"],["2",null,null,null]]`)
	asks(t, lab, "equivalence", map[string]any{"a": "SELECT id FROM `an item`", "b": "SELECT DISTINCT id FROM `an item`"}, `"proved"`)
}

func TestWhatMustNotBePublishedIsRefused(t *testing.T) {
	home := t.TempDir()
	t.Chdir(home)
	write(t, ".", map[string]string{
		"a.csv": "a\n1\n", "linked/b.csv": "b\n1\n", "model.json": `{"version": "1.0", "schemas": []}`,
		"roles.sql":    "CREATE TABLE t (a INT);\nALTER ROLE teacher WITH LOGIN\n  PASSWORD 'md5abc';",
		"users.sql":    "CREATE USER 'a'@'%' IDENTIFIED BY 'x';",
		"comment.sql":  "-- From postgres://teacher:hunter2@db/course\nCREATE TABLE t (a INT);",
		"absolute.sql": "CREATE TABLE t AS SELECT * FROM '" + filepath.ToSlash(filepath.Join(home, "a.csv")) + "';",
		"accounts.sql": "CREATE TABLE account (name TEXT, password TEXT); GRANT SELECT ON account TO public;\nINSERT INTO account VALUES ('a', 'password=b');",
	})
	refusals := map[string]string{
		"roles.sql": "roles.sql:3: the script seems to have a password", "users.sql": "password", "comment.sql": "password", "model.json": "is a model",
		"a.csv absolute.sql": "relative paths", "a.csv?files=any": "files=any", "accounts.sql": "",
	}
	if os.Symlink("../a.csv", "linked/a.csv") == nil {
		refusals["linked"], refusals["linked/*.csv"], refusals["linked/a.csv"] = "leads out", "leads out", ""
	}
	for paths, want := range refusals {
		_, _, err := Course{Data: strings.Fields(paths)}.pack(t.Context())
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", paths, err, want)
		}
	}
}

// export writes a site whose engine is a stand-in. The tests in browsers have the true one.
func export(name, version string) error {
	target, err := openFolder(name)
	if err != nil {
		return err
	}
	return target.replace(assemble(map[string][]byte{build.Program: []byte(version), build.Support: []byte(version)}, []byte(version)))
}

func TestAnExportReplacesOnlyItsOwnFiles(t *testing.T) {
	folder, fresh := filepath.Join(t.TempDir(), "new", "site"), t.TempDir()
	check(t, export(folder, "first"))
	own := map[string]string{"CNAME": "example.com", "engine-0123456789abcdef.wasm.gz": "mine", "slides/index.html": "mine"}
	for name := range contentsOf(t, os.DirFS(folder)) {
		if strings.HasSuffix(name, "lab.css") {
			own[name] = "edited"
		}
	}
	write(t, folder, own)
	check(t, export(folder, "second"))
	check(t, export(folder, "second"))
	check(t, export(fresh, "second"))
	want := contentsOf(t, os.DirFS(fresh))
	if maps.Copy(want, own); !maps.Equal(contentsOf(t, os.DirFS(folder)), want) {
		t.Error("the folder has other files than the second export's and the user's")
	}
	for _, path := range strings.Split(want[indexFile], `"`) {
		if _, has := want[path]; !has && strings.Contains(path, "page-") || strings.HasPrefix(path, "/") || strings.HasPrefix(path, "assets/") {
			t.Errorf("the page names %s", path)
		}
	}
}

func TestAFileInTheWayStopsAnExport(t *testing.T) {
	for _, name := range []string{indexFile, serviceWorkerFile, ledgerFile} {
		for _, isExported := range []bool{false, true} {
			folder := t.TempDir()
			if isExported {
				check(t, export(folder, "first"))
			}
			write(t, folder, map[string]string{name: "mine"})
			before := contentsOf(t, os.DirFS(folder))
			if err := export(folder, "second"); err == nil || !strings.Contains(err.Error(), name) || !maps.Equal(contentsOf(t, os.DirFS(folder)), before) {
				t.Errorf("%s: %v", name, err)
			}
			if err := export(filepath.Join(folder, name), "second"); err == nil || !strings.Contains(err.Error(), "not a folder") {
				t.Error(err)
			}
		}
	}
}

func TestALedgerCannotReachOutOfItsFolder(t *testing.T) {
	parent := t.TempDir()
	write(t, parent, map[string]string{"outside": "mine", "site/" + ledgerFile: ledgerHeading + ledgerLine("../outside", []byte("mine")) + "\n" + ledgerLine("link/outside", []byte("mine"))})
	_ = os.Symlink(parent, filepath.Join(parent, "site", "link")) // Not every system allows links.
	check(t, export(filepath.Join(parent, "site"), "first"))
	_, err := os.Stat(filepath.Join(parent, "outside"))
	check(t, err)
}
