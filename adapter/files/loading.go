package files

import (
	"context"

	"github.com/rellab-db/rellab/adapter/files/internal/csv"
	"github.com/rellab-db/rellab/adapter/internal/datafile"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/vector"
)

// Loading marks the context of a statement that will read all of the files that it opens.
// A CSV file is then read once, and not once for its types and again for its rows.
func Loading(ctx context.Context) context.Context { return csv.Loading(ctx) }

// TakeColumns returns the columns of a table that was read whole while [Loading], or nil. It returns them at most once.
func TakeColumns(table *catalog.Table) []*vector.Builder {
	if file, ok := table.Source.(datafile.Loaded); ok {
		return file.TakeColumns()
	}
	return nil
}
