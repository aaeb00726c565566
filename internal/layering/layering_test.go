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

const module = "github.com/rellab-db/rellab"

// uses lists what each layer may import, and with it all that those layers may import. A layer is a
// folder with its subfolders; "." is the root package alone. A folder under internal/ that is not
// listed may be imported by any layer, and may itself import only vector.
var uses = map[string][]string{
	"vector":                    {},
	"function":                  {"vector"},
	"catalog":                   {"function"},
	"algebra":                   {"catalog"},
	"internal/eval":             {"algebra"},
	"internal/streaming":        {"algebra"},
	"relbuilder":                {"internal/streaming"},
	"sqlfront":                  {"relbuilder"},
	"substrait":                 {"relbuilder"},
	"internal/rafront":          {"relbuilder"},
	"stats":                     {"internal/eval"},
	"cost":                      {"stats"},
	"rewrite":                   {"cost", "internal/streaming"},
	"vecexec":                   {"internal/eval", "internal/streaming"},
	"internal/export":           {"algebra"},
	"export":                    {"algebra"},
	"internal/formats/datafile": {"catalog"},
	"adapter":                   {"internal/formats/datafile"},
	"internal/formats":          {"adapter"},
	"internal/freshness":        {"algebra"},
	"adapter/database":          {"adapter", "export", "internal/freshness"},
	"internal/store":            {"sqlfront", "adapter/database", "internal/formats", "stats"},
	"internal/lineage":          {"algebra"},
	"internal/explain":          {"internal/export", "cost"},
	"internal/output":           {"internal/formats"},
	".": {"sqlfront", "internal/rafront", "rewrite", "vecexec", "adapter/database",
		"internal/store", "internal/lineage", "internal/explain", "internal/output"},
	"internal/calibrate": {"."},
	"lab":                {"."},
	"internal/lab":       {"lab"},
	"internal/testrows":  {"."},
	"benchmarks":         {".", "internal/testrows"},
	"benchmarks/peers":   {"benchmarks", "lab", "substrait"},
	"cmd":                {"internal/lab", "internal/calibrate", "benchmarks", "substrait"},
}

func layerOf(folder string) (layer string, listed bool) {
	for layer = folder; ; layer = path.Dir(layer) {
		if _, listed = uses[layer]; listed || path.Dir(layer) == "." || path.Dir(layer) == "internal" {
			return layer, listed
		}
	}
}

func reaches(from, to string) bool {
	return from == to || slices.ContainsFunc(uses[from], func(next string) bool { return reaches(next, to) })
}

func allowed(importer, imported string) bool {
	from, _ := layerOf(importer)
	to, listed := layerOf(imported)
	return to == "vector" || !listed && strings.HasPrefix(to, "internal/") || reaches(from, to)
}

func TestRules(t *testing.T) {
	if allowed("rewrite/rules", "vecexec") || allowed("vecexec", "rewrite") || allowed("algebra", ".") || !allowed("cost", "algebra") {
		t.Error("the table of layers is misread")
	}
}

func TestImportsPointOneWay(t *testing.T) {
	root := os.DirFS("../..")
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && name != "." && (entry.Name() == "testdata" || strings.ContainsAny(entry.Name()[:1], "._")) {
			return fs.SkipDir
		}
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), "../../"+name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			imported := strings.Trim(spec.Path.Value, `"`)
			if rest, ours := strings.CutPrefix(imported, module); ours && !allowed(path.Dir(name), path.Clean("."+rest)) {
				t.Errorf("%s may not import %s", name, imported)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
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
	const mostBytes = 20_000_000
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
	packages, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{if .GoFiles}}{{.ImportPath}}{{end}}`, module+"/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for name := range strings.FieldsSeq(string(packages)) {
		name = strings.TrimPrefix(name, module+"/")
		listed := strings.Contains(promised, "`"+name+"`") || strings.Contains(promised, "`"+path.Dir(name)+"/…`")
		if !listed && name != module && name != "cmd/rellab" && !slices.Contains(strings.Split(name, "/"), "internal") {
			t.Errorf("%s must be under an internal folder, or among the promised packages in docs/architecture.md", name)
		}
	}
}
