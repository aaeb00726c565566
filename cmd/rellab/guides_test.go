//go:build unix

package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestMain makes the test binary act as the command when a script calls it by that name.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "rellab" {
		main()
	}
	m.Run()
}

// A guide's commands run as one script, whose output must have each text that the guide shows, in order.
func TestGuidesRun(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("it needs bash")
	}
	for _, guide := range []string{"guide-teaching.md", "guide-research.md", "laws.md", "dumps.md", "bench-programs.md"} {
		if _, err := exec.LookPath("python3"); err != nil && guide == "bench-programs.md" {
			t.Log(guide, "is left out, since it needs Python")
			continue
		}
		page, err := readFile("../../docs/" + guide)
		if err != nil {
			t.Fatal(err)
		}
		blocks := make(map[string][]string)
		for _, match := range regexp.MustCompile("(?s)```(sh|text)\n(.*?)```").FindAllStringSubmatch(page, -1) {
			blocks[match[1]] = append(blocks[match[1]], match[2])
		}
		if blocks["text"] == nil {
			t.Fatalf("%s shows no output", guide)
		}
		output := runScript(t, strings.Join(blocks["sh"], ""))
		for _, shown := range blocks["text"] {
			_, rest, found := strings.Cut(output, shown)
			if !found {
				t.Fatalf("%s shows\n%sbut the rest of the output is\n%s", guide, shown, output)
			}
			output = rest
		}
	}
}

// runScript returns what a script prints in an empty folder, which is also its home.
func runScript(t *testing.T, script string) string {
	t.Helper()
	folder := t.TempDir()
	program, err := os.Executable()
	if err == nil {
		examples, _ := filepath.Abs("../../examples") // A link to nowhere fails the script that follows it.
		err = errors.Join(os.Symlink(program, filepath.Join(folder, "rellab")), os.Symlink(examples, filepath.Join(folder, "examples")))
	}
	if err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), "bash", "-ec", "export PATH=$PWD:$PATH HOME=$PWD XDG_CACHE_HOME=$PWD\n"+script)
	command.Dir = folder
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return string(output)
}
