package layering

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
)

const module, repository = "github.com/rellab-db/rellab", "../../../"

// layers is the table of docs/architecture.md, with each package of internal/ at its place. A layer is a folder with
// its subfolders, and "." is the root package alone. It may import only the layers on earlier lines.
var layers = [][]string{
	{"internal/collation", "internal/pgserver", "internal/sqlregexp", "internal/sample", "internal/secret", "internal/simd", "internal/slice", "internal/spelling", "internal/textfile", "internal/version"},
	{"internal/civil", "internal/hashing", "internal/jsonb", "internal/selection"},
	{"vector", "internal/position", "internal/timezone"},
	{"function"},
	{"catalog"},
	{"algebra"},
	{"internal/logical"},
	{"internal/eval", "internal/freshness", "internal/joinmethod", "internal/law", "internal/lineage", "internal/streaming"},
	{"internal/lookup", "relbuilder"},
	{"sqlfront", "rafront", "substrait"},
	{"stats"},
	{"cost"},
	{"rewrite/engine"},
	{"internal/lawrule"},
	{"rewrite", "vecexec"},
	{"export"},
	{"adapter"},
	{"internal/matview"},
	{"verify", "internal/explain", "internal/output", "internal/store"},
	{"internal/dump"},
	{"."},
	{"internal/present", "internal/rulebook"},
	{"lab"},
	{"benchmarks"},
	{"cmd", "examples"},
}

// testTools may import any layer. Only tests and the module of the peers may import them.
const testTools, peers = "internal/testing", "benchmarks/peers"

func within(folder, parent string) bool {
	return folder == parent || strings.HasPrefix(folder, parent+"/")
}

// layerOf returns the layer of a package's folder and its line in the table, which is -1 if it has none.
func layerOf(folder string) (string, int) {
	for line, names := range layers {
		for _, layer := range names {
			if within(folder, layer) {
				return layer, line
			}
		}
	}
	return folder, -1
}

func allowed(importer, imported string) bool {
	from, fromLine := layerOf(importer)
	to, toLine := layerOf(imported)
	return within(importer, testTools) || within(importer, peers) || toLine >= 0 && (from == to || toLine < fromLine)
}

// insides orders the packages under a folder's own internal/. Each may import only those on earlier lines.
var insides = map[string][][]string{
	"stats/internal": {
		{"interval", "sampling"},
		{"sketch", "estimate"},
		{"synopsis", "hinted"},
		{"profile"},
		{"joinsize"},
		{"pessimistic", "textbook"},
		{"standard"},
	},
	"vecexec/internal": executorLayers,
	"benchmarks/internal": {
		{"child", "correlation", "joingraph", "keys"},
		{"report", "synthetic", "system", "truth"},
	},
}

func TestInsidesAreInOrder(t *testing.T) {
	for folder, imported := range imports(t) {
		order, ok := insides[path.Dir(folder)]
		if !ok {
			continue
		}
		lineOf := func(folder string) int {
			return slices.IndexFunc(order, func(names []string) bool { return slices.Contains(names, path.Base(folder)) })
		}
		if lineOf(folder) < 0 {
			t.Errorf("%s has no place in the order of its neighbours", folder)
		}
		for _, other := range imported {
			if other+"/internal" == path.Dir(folder) || path.Dir(other) == path.Dir(folder) && lineOf(other) >= lineOf(folder) {
				t.Errorf("%s may not import %s", folder, other)
			}
		}
	}
}

func TestRules(t *testing.T) {
	for _, edge := range [][2]string{{"rewrite/engine", "vecexec"}, {"vecexec", "rewrite"}, {"verify", "."}, {"cmd/rellab", testTools}, {"unlisted", "vector"}} {
		if allowed(edge[0], edge[1]) {
			t.Errorf("%s must not be allowed to import %s", edge[0], edge[1])
		}
	}
	if !allowed("cost", "algebra") {
		t.Error("the table of layers is misread")
	}
}

// imports returns, for the folder of each package, the folders of ours that it imports outside its tests.
func imports(t *testing.T) map[string][]string {
	t.Helper()
	all := make(map[string][]string)
	err := fs.WalkDir(os.DirFS(repository), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && name != "." && (entry.Name() == "testdata" || strings.ContainsAny(entry.Name()[:1], "._")) {
			return fs.SkipDir
		}
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), repository+name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		folder := path.Dir(name)
		if all[folder] == nil {
			all[folder] = []string{}
		}
		for _, spec := range file.Imports {
			if rest, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module); ours {
				all[folder] = append(all[folder], path.Clean("."+rest))
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestImportsPointOneWay(t *testing.T) {
	for folder, imported := range imports(t) {
		if _, line := layerOf(folder); line < 0 && !within(folder, testTools) {
			t.Errorf("%s has no place in the table of layers", folder)
		}
		for _, other := range imported {
			if !allowed(folder, other) {
				t.Errorf("%s may not import %s", folder, other)
			}
		}
	}
}

// What one folder alone uses belongs under that folder's own internal/. For the root package, that is internal/ itself.
func TestInternalPackagesAreShared(t *testing.T) {
	users := make(map[string][]string)
	for folder, imported := range imports(t) {
		from, _ := layerOf(folder)
		for _, other := range imported {
			if to, line := layerOf(other); line >= 0 && within(to, "internal") && to != from && !slices.Contains(users[to], from) {
				users[to] = append(users[to], from)
			}
		}
	}
	delete(users, "internal/sample") // The manual and the examples open it too.
	for shared, from := range users {
		if len(from) == 1 && from[0] != "." {
			t.Errorf("only %s uses %s, so it belongs under %[1]s/internal", from[0], shared)
		}
	}
}

// Arrow's Parquet packages would bring gRPC and net/http, and cannot be linked beside those of a later Arrow.
func TestTheLibraryLinksLittle(t *testing.T) {
	output, err := exec.CommandContext(t.Context(), "go", "list", "-deps", module, module+"/relbuilder").Output()
	if err != nil || !strings.Contains(string(output), module+"/vecexec") {
		t.Fatal(err)
	}
	unwanted := regexp.MustCompile(`(?m)^.*(net/http|grpc|apache/thrift|v17/parquet|/plot|x/image|zmq|jackc|sqlite|trino|substrait|cobra|liner|go-pretty|rellab/lab|rellab/benchmarks).*$`)
	if found := unwanted.FindAllString(string(output), -1); found != nil {
		t.Errorf("a program that imports the root package links %v", found)
	}
}

func TestTheManualsProgramIsSmall(t *testing.T) {
	const mostBytes = 25_000_000
	_, source, _ := strings.Cut(sourceOf(t, "docs/library.md"), "```go\n")
	source, _, _ = strings.Cut(source, "```")
	program := filepath.Join(t.TempDir(), "program")
	if err := os.WriteFile(program+".go", []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-ldflags=-s -w", "-o", program, program+".go").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	info, err := os.Stat(program)
	if err != nil {
		t.Fatal(err)
	}
	if info.Size() > mostBytes && runtime.GOOS == "linux" && runtime.GOARCH == "amd64" {
		t.Errorf("the program has %d bytes when it is stripped, and should have at most %d", info.Size(), mostBytes)
	}
}

func TestPromisedPackagesAreListed(t *testing.T) {
	_, promised, _ := strings.Cut(sourceOf(t, "docs/architecture.md"), "## What is promised")
	promised, _, _ = strings.Cut(promised, "\n## ")
	packages, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{if and .GoFiles (ne .Name "main")}}{{.ImportPath}}{{end}}`, module+"/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for name := range strings.FieldsSeq(string(packages)) {
		name = strings.TrimPrefix(name, module+"/")
		listed := strings.Contains(promised, "`"+name+"`") || strings.Contains(promised, "`"+path.Dir(name)+"/…`")
		if !listed && name != module && !slices.Contains(strings.Split(name, "/"), "internal") {
			t.Errorf("%s must be under an internal folder, or among the promised packages in docs/architecture.md", name)
		}
	}
}
