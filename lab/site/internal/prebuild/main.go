package main

import (
	"context"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/rellab-db/rellab/lab/site/internal/build"
)

func main() {
	const folder = "lab/site/prebuilt"
	ctx := context.Background()
	files, err := build.Engine(ctx, ".")
	check(err)
	modules, err := exec.CommandContext(ctx, "go", "list", "-deps", "-f", "{{with .Module}}{{.Path}} {{.Dir}}{{else}}Go {{.Root}}{{end}}", "./cmd/rellab").Output()
	check(err)
	files["LICENSES.txt"] = build.LicensesOf(string(modules))
	check(os.MkdirAll(folder, 0o755))
	for name, content := range files {
		check(os.WriteFile(filepath.Join(folder, name), content, 0o644)) //nolint:gosec // They are published.
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
