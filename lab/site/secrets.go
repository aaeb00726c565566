//go:build !js

package site

import (
	"bytes"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rellab-db/rellab/internal/dump"
	"github.com/rellab-db/rellab/internal/store"
)

// checkPublic refuses a file that would publish more than data.
func checkPublic(name string, content []byte) error {
	if strings.EqualFold(filepath.Ext(name), ".json") && bytes.Contains(content, []byte("schemas")) {
		if model, err := store.ParseModel(name, string(content)); err == nil && (model.Version != nil || strings.EqualFold(filepath.Base(name), "model.json")) {
			return fmt.Errorf("%s is a model, which may hold paths and passwords, and cannot go into a site; name its files or databases with -d", name)
		}
	}
	if !dump.IsScript(name) {
		return nil
	}
	text, err := dump.Read(name, bytes.NewReader(content))
	if err != nil {
		return err
	}
	return checkNoPassword(name, text)
}

// password matches the statements with which dumps of whole servers carry their accounts, and a URL with a password in a command or a comment.
var password = regexp.MustCompile(`(?im)^\s*(/\*!\d+\s*)?((CREATE|ALTER)\s+(ROLE|USER|GROUP|SUBSCRIPTION|SERVER)|GRANT)\b[^;]*\b(PASSWORD|IDENTIFIED)\b|` +
	`^\s*(--|#|\\|ATTACH\b).*(\w://[^/\s:@]*:[^/\s@]+@|\bpassword=)`)

func checkNoPassword(name, text string) error {
	if at := password.FindStringIndex(text); at != nil {
		return fmt.Errorf("%s:%d: the script seems to have a password here, which a site would publish; take it out", name, 1+strings.Count(text[:at[1]], "\n"))
	}
	return nil
}

// checkWithin refuses a link that leads out of a folder.
func checkWithin(folder, file string) error {
	folder, err := filepath.EvalSymlinks(absolute(folder))
	if err != nil {
		return err
	}
	target, err := filepath.EvalSymlinks(absolute(file))
	if within, _ := filepath.Rel(folder, target); err == nil && !filepath.IsLocal(within) {
		return fmt.Errorf("%s is a link that leads out of its folder; name it with -d if it is to be published", file)
	}
	return err
}
