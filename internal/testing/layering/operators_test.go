package layering

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// sourceOf returns the text of the files that match a pattern, apart from tests.
func sourceOf(t *testing.T, pattern string) string {
	t.Helper()
	paths, _ := filepath.Glob(repository + pattern) // The patterns are well formed.
	var all strings.Builder
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		all.Write(text)
	}
	return all.String()
}

// The compiler cannot tell that a type switch lacks an operator, so this test does.
func TestEveryOperatorHasItsPlaces(t *testing.T) {
	operators := regexp.MustCompile(`type (\w+) struct \{\s+node\n`).FindAllStringSubmatch(sourceOf(t, "algebra/*.go"), -1)
	if len(operators) == 0 {
		t.Fatal("no operator was found in package algebra")
	}
	for _, place := range []struct {
		files, job string
		exempt     []string
	}{
		{"vecexec/executor.go", "runs it; the operators of streams are exempt", []string{"Watermark", "Timed"}},
		{"stats/internal/*/*.go", "estimates its cardinality; one that yields as many as its first input is exempt", []string{"Watermark", "VersionJoin", "Window"}},
	} {
		source := sourceOf(t, place.files)
		for _, operator := range operators {
			if name := operator[1]; !slices.Contains(place.exempt, name) && !regexp.MustCompile(`\*algebra\.`+name+`\b`).MatchString(source) {
				t.Errorf("%s needs a case for *algebra.%s that %s", place.files, name, place.job)
			}
		}
	}
}
