//go:build !release

package site

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheSourceIsFoundOrGoIsMissed(t *testing.T) {
	source, err := findSource(t.Context())
	check(t, err)
	_, err = os.Stat(filepath.Join(source, "lab", "site", "internal", "engine"))
	check(t, err)

	t.Setenv("PATH", "")
	folder := filepath.Join(t.TempDir(), "site")
	if err := (Course{}).Export(t.Context(), folder, io.Discard); err == nil || !strings.Contains(err.Error(), "install Go") {
		t.Error(err)
	}
	if _, err := os.Stat(folder); err == nil {
		t.Error("a failed export has made its folder")
	}
}
