package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/internal/dump"
)

const mostFileBytes = 64 << 20

// notInNames is what would make a name a path, a pattern or an option.
var notInNames = regexp.MustCompile(`[^\pL\pM\pN._ -]|^\.`)

// load keeps a file's tables in memory. Readers need a path, so the file is in a temporary folder meanwhile.
func (s *server) load(ctx context.Context, name string, body io.Reader) (_ []string, err error) {
	if !filepath.IsLocal(name) || dump.IsScript(name) {
		return nil, fmt.Errorf("%q is no data file", name)
	}
	content, err := readAtMost(body, mostFileBytes)
	if err != nil {
		return nil, err
	}
	folder, err := os.MkdirTemp("", "rellab")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		return nil, err
	}
	names, err := s.adopt(ctx, path)
	if err != nil {
		return nil, errors.New(strings.ReplaceAll(err.Error(), path, name))
	}
	return names, nil
}

// adopt copies the table of a data file, or those of each group of a RelaX dataset. It returns the names of those in the top schema.
func (s *server) adopt(ctx context.Context, path string) (names []string, err error) {
	db, err := rellab.OpenWith(ctx, rellab.Options{}, path)
	if err != nil {
		return nil, err
	}
	if err := s.db.RegisterTablesOf(ctx, db); err != nil {
		return nil, err
	}
	for _, c := range db.Columns(ctx) {
		if c.TableSchema == nil {
			names = append(names, c.TableName)
		}
	}
	return slices.Compact(names), nil
}
