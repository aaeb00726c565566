package store

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/rellab-db/rellab/adapter/files"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/internal/spelling"
	"github.com/rellab-db/rellab/sqlfront/ast"
)

// addTime gives a table its watermark and its period, if it is declared with them.
func (c change) addTime(table *catalog.Table, n *ast.CreateTable) error {
	if n.Period != nil {
		ends, err := c.positions(table, n.Period)
		if err != nil {
			return err
		}
		table.Period = &catalog.Period{Start: ends[0], End: ends[1]}
	}
	if n.Watermark == nil {
		return nil
	}
	time, err := c.positions(table, []ast.Ident{n.Watermark.Column})
	if err != nil {
		return err
	}
	span := n.Watermark.Expr.Pos()
	table.Watermark = &catalog.Watermark{Column: time[0], SQL: c.File.Text[span.Start:span.End]}
	for _, key := range n.Constraints {
		if key.Kind == "PRIMARY KEY" && (key.NotEnforced || pathOf(n) != nil) {
			if table.Watermark.Key, err = c.positions(table, key.Columns); err != nil {
				return err
			}
		}
	}
	_, err = c.Build(c.ctx, c.Store.Builder.ScanTable(table).Stream().At(c.Origin(n.Watermark.Expr)))
	return err
}

func pathOf(n *ast.CreateTable) *ast.Option {
	if i := slices.IndexFunc(n.Options, func(o ast.Option) bool { return o.Name == "path" }); i >= 0 {
		return &n.Options[i]
	}
	return nil
}

// checkConnector refuses those of Flink's connectors that read anything but a path.
func (c change) checkConnector(n *ast.CreateTable) error {
	for _, option := range n.Options {
		if option.Name == "connector" && (!strings.EqualFold(option.Value, "filesystem") || pathOf(n) == nil) {
			return c.errorf(option, "the only connector is 'filesystem', with a 'path'; for rows from elsewhere, pipe them in with 'path' = '-'")
		}
	}
	return nil
}

// flinkOptions has the options of Flink's file connector under their names here.
var flinkOptions = map[string]string{"csv.field-delimiter": "delimiter", "csv.null-literal": "null", "csv.escape-character": "escape"}

// pathSource returns the source of a table that is declared WITH ('path' = …).
func (c change) pathSource(table *catalog.Table, n *ast.CreateTable) (catalog.Source, error) {
	if n.Query != nil {
		return nil, c.errorf(pathOf(n), "a table has its rows either at a path or from a query; to save a query, use COPY")
	}
	for _, key := range n.Constraints {
		if !key.NotEnforced && (key.Kind != "PRIMARY KEY" || n.Watermark == nil) {
			return nil, c.errorf(key, "the constraints of a table at a path cannot be enforced; write PRIMARY KEY (…) NOT ENFORCED, or copy the rows with CREATE TABLE AS")
		}
	}
	options := files.Options{Allow: func(path string) error {
		if path == "-" && !c.config.AnyFile {
			return errors.New("standard input is outside the paths that were opened; the option files=any allows it")
		}
		return c.fence.allow(path)
	}}
	for _, option := range n.Options {
		switch name := cmp.Or(flinkOptions[option.Name], option.Name); {
		case name == "path" || name == "connector":
		case !slices.Contains(files.OptionNames, name):
			return nil, c.locate(option, spelling.Unknown("option", name, " of a table at a path", append([]string{"path"}, files.OptionNames...)))
		default:
			if err := options.Set(name, option.Value); err != nil {
				return nil, c.locate(option, err)
			}
		}
	}
	path := pathOf(n).Value
	if local, isURL := strings.CutPrefix(path, "file:///"); isURL {
		path = "/" + local
	}
	source, err := files.Declared(table, path, &c.input, options)
	return source, c.locate(pathOf(n), err)
}
