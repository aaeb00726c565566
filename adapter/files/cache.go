package files

import (
	"context"
	"slices"
	"sync"

	"github.com/rellab-db/rellab/catalog"
)

// Cache remembers the tables that were last opened by path, so that statements which name a file
// share its footer, its types and its statistics for as long as it does not change.
// It is safe for concurrent use.
type Cache struct {
	// Options apply to every file, and must not change after the first use.
	Options Options

	mutex  sync.Mutex
	recent []*lazy // the latest is last
}

const cachedTables = 128

// Table is like the function [Table]. It applies settings with [Options.Set].
func (c *Cache) Table(ctx context.Context, path string, settings []catalog.Option) (*catalog.Table, error) {
	options := c.Options
	for _, setting := range settings {
		if err := options.Set(setting.Name, setting.Value); err != nil {
			return nil, err
		}
	}
	wanted := newLazy(path, options)
	wanted.settings = slices.Clone(settings)
	return c.find(wanted).load(ctx)
}

// find returns the table like the given one, which it adds if there is none.
func (c *Cache) find(table *lazy) *lazy {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	alike := func(l *lazy) bool { return l.path == table.path && slices.Equal(l.settings, table.settings) }
	if at := slices.IndexFunc(c.recent, alike); at >= 0 {
		table = c.recent[at]
		c.recent = slices.Delete(c.recent, at, at+1)
	}
	c.recent = append(c.recent, table)
	if len(c.recent) > cachedTables {
		c.recent = slices.Delete(c.recent, 0, 1)
	}
	return table
}
