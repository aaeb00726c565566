package truth

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rellab-db/rellab/benchmarks/internal/joingraph"
)

// Cache has counts by the keys of their sub-plans, so a change to the data or to the query is
// never answered from it. The zero Cache is empty, and has no file.
type Cache struct {
	counts map[joingraph.Key]float64
	path   string
	// unsaved has the lines that the file lacks.
	unsaved []byte
}

// Each line ends in a full stop, so that a truncated line is recognized.
const lineFormat = "%x %x %g .\n"

// OpenCache reads the counts in a folder, to which [Cache.Save] then adds.
func OpenCache(folder string) (Cache, error) {
	cache := Cache{counts: make(map[joingraph.Key]float64), path: filepath.Join(folder, "counts.txt")}
	content, err := os.ReadFile(cache.path)
	if errors.Is(err, fs.ErrNotExist) {
		return cache, os.MkdirAll(folder, 0o750)
	}
	for line := range bytes.Lines(content) {
		var key joingraph.Key
		var rows float64
		if _, err := fmt.Sscanf(string(line), lineFormat, &key[0], &key[1], &rows); err == nil {
			cache.counts[key] = rows
		}
	}
	return cache, err
}

func (c *Cache) add(key joingraph.Key, rows float64) {
	if c.counts == nil {
		c.counts = make(map[joingraph.Key]float64)
	}
	c.counts[key] = rows
	if c.path != "" {
		c.unsaved = fmt.Appendf(c.unsaved, lineFormat, key[0], key[1], rows)
	}
}

// Save adds the new counts to the cache's file, if it has one. Several runs may share the file.
func (c *Cache) Save() error {
	if len(c.unsaved) == 0 {
		return nil
	}
	file, err := os.OpenFile(c.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(append([]byte("\n"), c.unsaved...))
	c.unsaved = nil
	return errors.Join(err, file.Close())
}
