package benchmarks_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rellab-db/rellab/benchmarks/results"
)

// TestPage follows docs/benchmarking.md and bench-workloads.md in a module of its own, with a small schema in the place of the Join Order Benchmark's.
func TestPage(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil || testing.Short() {
		t.Skip("it needs bash, and builds two programs")
	}
	root, folder := must(filepath.Abs("..")), t.TempDir()
	read := func(path ...string) string { return string(must(os.ReadFile(filepath.Join(path...)))) }
	blocks := func(language string) (code string) {
		for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(read(root, "docs", "benchmarking.md")+read(root, "docs", "bench-workloads.md"), -1) {
			code += match[1]
		}
		return code
	}
	const module = "github.com/rellab-db/rellab"
	for path, content := range map[string]string{
		"go.mod":             strings.Replace(read(root, "go.mod"), module, "example.org/study", 1) + "\nrequire " + module + " v0.0.0\nreplace " + module + " => \"" + root + "\"\n",
		"go.sum":             read(root, "go.sum"),
		"main.go":            blocks("go"),
		"job/schema.sql":     "CREATE TABLE film (id integer NOT NULL PRIMARY KEY, title character varying(20)); CREATE TABLE part (film integer, note text);",
		"job/queries/1a.sql": `SELECT * FROM film, part WHERE id = film AND title = 'A "B", C\' AND (note IS NULL OR note = ' x\y');`,
		"imdb/film.csv":      `1,"A \"B\", C\\"` + "\n2,D\n",
		"imdb/part.csv":      "1,\n1, x\\y\n1,z\n2,\n",
	} {
		path = filepath.Join(folder, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil || os.WriteFile(path, []byte(content), 0o600) != nil {
			t.Fatal("cannot write", path)
		}
	}
	script := "go build -o bin/ " + module + "/cmd/rellab\ngo run .\nexport PATH=$PWD/bin:$PATH HOME=$PWD XDG_CACHE_HOME=$PWD\n" + blocks("sh")
	command := exec.CommandContext(t.Context(), "bash", "-ec", script)
	command.Dir = folder
	output, err := command.CombinedOutput()
	if err != nil || !strings.Contains(string(output), "cautious / greedy q-error") || !strings.Contains(string(output), "variant: textbook / default → default / default") {
		t.Fatalf("%v\n%s", err, output)
	}
	for out, estimator := range map[string]string{"inside": "cautious", "outside": "mine"} {
		_, figure, _ := strings.Cut(read(folder, out, "report.html"), "<figure>")
		figure, _, _ = strings.Cut(figure, "</figure>")
		if !strings.Contains(figure, "<svg") || !strings.Contains(figure, estimator) {
			t.Errorf("the first figure in %s does not show %s", out, estimator)
		}
	}
	for out, isRight := range map[string]func(results.Number) bool{
		"imdb-run": func(rows results.Number) bool { return rows == 2 }, "filled": func(rows results.Number) bool { return rows > 0 },
	} {
		if _, all, err := results.Read(filepath.Join(folder, out)); err != nil || !isRight(all[0].Rows) {
			t.Errorf("%s: %+v, %v", out, all, err)
		}
	}
}
