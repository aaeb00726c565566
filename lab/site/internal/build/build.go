package build

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Module is the path of rellab's module.
const Module = "github.com/rellab-db/rellab"

// The names of an engine's files: the program, Go's script that runs it, and the licences of the libraries in both.
const (
	Program  = "engine.wasm.gz"
	Support  = "wasm_exec.js"
	Licenses = "engine-licenses.txt"
)

// flags make the engine small. Inlining would add megabytes, and the tag has Arrow use encoding/json in place of a large library.
var flags = []string{"-tags=tinygo", "-gcflags=all=-l", "-ldflags=-s -w", "-trimpath", "-buildvcs=false"}

// Engine builds the engine from the module's source in a folder, and returns its files by name.
func Engine(ctx context.Context, source string) (_ map[string][]byte, err error) {
	work, err := os.MkdirTemp("", "rellab")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(work)) }()
	const engine = "./lab/site/internal/engine"
	path := filepath.Join(work, "engine.wasm")
	if _, err := Go(ctx, source, slices.Concat([]string{"build"}, flags, []string{"-o", path, engine})...); err != nil {
		return nil, err
	}
	root, err := Go(ctx, source, "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	modules, err := Go(ctx, source, "list", flags[0], "-deps", "-f", "{{with .Module}}{{.Path}} {{.Dir}}{{end}}", engine)
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{Licenses: LicensesOf("Go " + root + "\n" + modules)}
	if files[Support], err = os.ReadFile(filepath.Join(root, "lib", "wasm", Support)); err != nil {
		return nil, err
	}
	files[Program], err = compressed(path)
	return files, err
}

// Go runs the go command in a folder, for the browser as its target, and returns what it prints.
func Go(ctx context.Context, folder string, args ...string) (string, error) {
	command, messages := exec.CommandContext(ctx, "go", args...), new(strings.Builder)
	command.Dir, command.Stderr = folder, messages
	command.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm", "CGO_ENABLED=0", "GOWORK=off")
	printed, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", args[0], err, strings.TrimSpace(messages.String()))
	}
	return strings.TrimSpace(string(printed)), nil
}

func compressed(path string) ([]byte, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	const level = 7 // Higher levels take much longer, and save little.
	writer, _ := gzip.NewWriterLevel(&packed, level)
	_, err = writer.Write(content)
	err = errors.Join(err, writer.Close())
	return packed.Bytes(), err
}

var licenseName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)(\.(txt|md))?$`)

// LicensesOf returns the licences and notices of some modules. Each line of the list has a module's name and its folder.
func LicensesOf(modules string) []byte {
	var text bytes.Buffer
	for _, line := range slices.Compact(slices.Sorted(slices.Values(strings.Split(modules, "\n")))) {
		name, folder, _ := strings.Cut(strings.TrimSpace(line), " ")
		entries, _ := os.ReadDir(folder) // A line may be empty.
		for _, entry := range entries {
			if !licenseName.MatchString(entry.Name()) {
				continue
			}
			if content, err := os.ReadFile(filepath.Join(folder, entry.Name())); err == nil {
				fmt.Fprintf(&text, "\n== %s ==\n\n%s\n", name, bytes.TrimSpace(content))
			}
		}
	}
	return text.Bytes()
}
