package store

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"

	"github.com/rellab-db/rellab/adapter/files"
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/internal/spelling"
	rb "github.com/rellab-db/rellab/relbuilder"
	"github.com/rellab-db/rellab/sqlfront"
	"github.com/rellab-db/rellab/sqlfront/ast"
	"github.com/rellab-db/rellab/vector"
)

// copyFrom adds a file's rows to a table. Columns are paired by position, but by name
// those of JSON, and of any file that has just the table's names, unless the statement lists the columns.
func (c change) copyFrom(n *ast.Copy) (int64, error) {
	t, err := c.writable(n.Table)
	if err != nil {
		return 0, err
	}
	positions, err := c.given(t, n.Columns)
	if err != nil {
		return 0, err
	}
	options, err := c.fileOptions(n)
	if err != nil {
		return 0, err
	}
	options.CSV.Columns = t.fieldsAt(positions)
	options.CSV.Expected, options.CSV.InOrder = options.CSV.Columns, n.Columns != nil
	options.Allow = c.fence.allow
	if err := options.Allow(n.Path); err != nil {
		return 0, c.locate(n, err)
	}
	file, err := files.Table(files.Loading(c.ctx), n.Path, options)
	if err != nil {
		return 0, c.locate(n, err)
	}
	named, _ := files.FormatOf(n.Path)
	if format := cmp.Or(options.Format, named); format == files.JSON || format == files.JSONLines || n.Columns == nil && namesAll(file.Columns, options.CSV.Columns) {
		if positions, err = positionsByName(file.Columns, options.CSV.Columns, positions); err != nil {
			return 0, c.locate(n, err)
		}
	}
	return c.append(t, positions, c.Store.Builder.ScanTable(file), n)
}

func namesAll(columns []catalog.Column, fields []vector.Field) bool {
	names := slice.Map(columns, func(c catalog.Column) string { return c.Name })
	return len(columns) == len(fields) && !slices.ContainsFunc(fields, func(f vector.Field) bool { return spelling.Index(names, f.Name) < 0 })
}

// positionsByName returns for each key the position of the column of its name, since the order of keys means nothing.
// Rows that are arrays have no keys, and stay in order.
func positionsByName(keys []catalog.Column, columns []vector.Field, positions []int) ([]int, error) {
	found, names := make([]int, len(keys)), slice.Map(columns, func(f vector.Field) string { return f.Name })
	for i, key := range keys {
		at := spelling.Index(names, key.Name)
		if at < 0 && i == 0 && key.Name == "column1" {
			return positions, nil
		}
		if at < 0 || slices.Contains(found[:i], positions[at]) {
			return nil, fmt.Errorf("the file has the key %q, which is no column to be filled; pick keys with INSERT … SELECT", key.Name)
		}
		found[i] = positions[at]
	}
	return found, nil
}

func (c change) copyTo(n *ast.Copy) (count int64, err error) {
	if runtime.GOOS == "js" { // The linker can then leave the writers and their compressors out of the lab's engine.
		return 0, c.errorf(n, "files cannot be written in a browser")
	}
	options, err := c.fileOptions(n)
	if err != nil {
		return 0, err
	}
	plan, err := c.Build(c.ctx, sortedBy(c.copied(n), options.PartitionBy))
	if err != nil {
		return 0, err
	}
	options.Allow = c.fence.allow
	err = files.Save(n.Path, algebra.Fields(plan.Props().Output), options, func(emit func(*vector.Chunk) error) error {
		return c.Run(c.ctx, plan, func(chunk *vector.Chunk) error {
			count += int64(chunk.Len)
			return emit(chunk)
		})
	})
	return count, err
}

// sortedBy brings the rows of each partition together, so that one file at a time is written.
func sortedBy(rows rb.Rel, columns []string) rb.Rel {
	if columns == nil {
		return rows
	}
	keys := make([]rb.SortKey, len(columns))
	for i, name := range columns {
		keys[i] = rb.ColNamed(catalog.Name{Text: name}).Asc()
	}
	return rows.Sort(keys...)
}

func (c change) copied(n *ast.Copy) rb.Rel {
	if n.Query != nil {
		return c.Query(n.Query)
	}
	table := c.Lowering.Builder.ScanNamed(sqlfront.Names(n.Table...)...).At(c.Origin(n.Table))
	if n.Columns == nil {
		return table
	}
	var columns []rb.Expr
	for _, name := range n.Columns {
		columns = append(columns, rb.ColNamed(sqlfront.Names(name)...).At(c.Origin(name)))
	}
	return table.Project(columns...)
}

func (c change) fileOptions(n *ast.Copy) (options files.Options, err error) {
	for _, option := range n.Options {
		if err := setFileOption(&options, option); err != nil {
			return options, c.locate(option, err)
		}
	}
	return options, nil
}

func setFileOption(options *files.Options, option ast.Option) error {
	if !slices.Contains(files.OptionNames, option.Name) {
		return spelling.Unknown("option", option.Name, " of COPY", files.OptionNames)
	}
	return options.Set(option.Name, option.Value)
}
