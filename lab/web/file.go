package web

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/adapter/database"
	"github.com/rellab-db/rellab/adapter/files"
	"github.com/rellab-db/rellab/adapter/memory"
	"github.com/rellab-db/rellab/internal/dump"
	"github.com/rellab-db/rellab/internal/textfile"
	"github.com/rellab-db/rellab/rafront"
)

// kind says how a source is read, and so which options it has.
type kind string

const (
	ownKind      kind = "own"
	scriptKind   kind = "script"
	datasetKind  kind = "dataset"
	databaseKind kind = "database"
	tableKind    kind = "table"
)

func (s *source) kind() kind {
	const head = 1 << 16
	_, isDatabase := database.ParseAddress(s.name, nil)
	start, _ := textfile.Read(bytes.NewReader(s.content[:min(head, len(s.content))])) // What is no text is no dataset.
	switch {
	case s.name == "":
		return ownKind
	case dump.IsScript(s.name):
		return scriptKind
	case isDatabase:
		return databaseKind
	case rafront.IsDataset(start) || strings.EqualFold(filepath.Ext(s.name), ".ra"):
		return datasetKind
	}
	return tableKind
}

// load gives a new source its DB, or else its error. A script may continue one of the others.
func (l *Lab) load(ctx context.Context, s *source, others []*source) {
	switch s.kind() {
	case ownKind:
		s.whole = l.DB
	case scriptKind:
		s.err = l.loadScript(ctx, s, others)
	case datasetKind:
		s.err = s.asFile(func(path string) (err error) {
			s.whole, err = rellab.OpenWith(ctx, rellab.Options{}, path)
			return err
		})
	case databaseKind:
		s.err = s.asFile(func(path string) error { return s.copyDatabase(ctx, path) })
	case tableKind:
		s.err = s.asFile(func(path string) error { return s.copyTable(ctx, path) })
	}
	// A file that is dropped again may have lost the group that was chosen.
	if s.db = s.whole; s.err == nil && slices.Contains(s.whole.Groups(), s.options["group"]) {
		s.db, s.err = s.whole.WithGroup(ctx, s.options["group"])
	}
	if s.err != nil {
		s.whole, s.db, s.continues = nil, nil, nil
	}
}

// notInNames is what would make a name a path, a pattern or an option.
var notInNames = regexp.MustCompile(`[^\pL\pM\pN._ -]|^\.`)

// asFile has the content in a temporary folder while it is read, since readers need a path.
func (s *source) asFile(read func(path string) error) (err error) {
	folder, err := os.MkdirTemp("", "rellab")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	path := filepath.Join(folder, notInNames.ReplaceAllString(s.name, "_"))
	if err = os.WriteFile(path, s.content, 0o600); err == nil {
		err = read(path)
	}
	if err != nil {
		return errors.New(strings.ReplaceAll(err.Error(), path, s.name))
	}
	return nil
}

func (s *source) copyTable(ctx context.Context, path string) error {
	var options files.Options
	for _, name := range slices.Sorted(maps.Keys(s.options)) {
		if err := options.Set(name, s.options[name]); err != nil {
			return fmt.Errorf("the option %s: %w", name, err)
		}
	}
	table, err := files.Table(ctx, path, options)
	if err == nil {
		table, err = memory.Copy(ctx, table.Name, table)
	}
	if err == nil {
		s.whole, err = rellab.Open()
	}
	if err != nil {
		return err
	}
	return s.whole.RegisterTable(table)
}

func (s *source) copyDatabase(ctx context.Context, path string) error {
	if runtime.GOOS == "js" {
		return fmt.Errorf("a browser cannot read %s; drop the script that this makes: sqlite3 %[1]s .dump > dump.sql", s.name)
	}
	file, err := rellab.OpenWith(ctx, rellab.Options{}, path)
	if err == nil {
		s.whole, err = rellab.Open()
	}
	if err == nil {
		file, err = file.Combine(ctx, file) // Its tables then stand at the top as well.
	}
	if err != nil {
		return err
	}
	return s.whole.RegisterTablesOf(ctx, file)
}
