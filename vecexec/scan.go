package vecexec

import (
	"errors"
	"fmt"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vector"
)

func (e *executor) scanTable(s *algebra.Scan, d demand, out output) (err error) {
	if table := e.resident(s); table != nil {
		return e.scan(s.Columns, []*vector.Chunk{table.Chunk}, d, out)
	}
	limit := e.limits[s]
	s = s.Keep(d.cols.Union(d.where.Cols()))
	request := catalog.Request{Columns: s.Positions, Ranges: ranges(s, d), Drops: drops(s, d), Screen: e.screen(s, d), Limit: limit, Transient: true}
	reader, err := s.Table.Source.Open(e.team.Context, request)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, reader.Close()) }()
	zones := zoneTests(s.Columns, nil, d.where)
	return e.drive(reader.Parts(), out, func(w *worker) func(int) error {
		scanner := e.newScanner(w, s.Columns, nil, zones, d, out)
		return func(part int) error {
			return reader.Read(e.team.Context, part, func(chunk *vector.Chunk) error {
				suits := func(v *vector.Vector, c *algebra.Column) bool { return v.Type == c.Type() && v.Len == chunk.Len }
				if !slices.EqualFunc(chunk.Columns, s.Columns, suits) {
					return fmt.Errorf("the source of table %s gave other columns than it was asked for", s.Table.Name)
				}
				return scanner.scan(chunk, 0, chunk.Len)
			})
		}
	})
}

func indexOf(columns []*algebra.Column, c *algebra.Column) int {
	return slices.IndexFunc(columns, func(other *algebra.Column) bool { return other.ID == c.ID })
}

// morselRows returns how many rows a worker should take at a time: few enough to share the work evenly.
func (e *executor) morselRows(rows int) int {
	return vector.BatchSize * min(max(rows/vector.BatchSize/(12*e.team.Threads), 4), 64)
}

// scan pushes the rows of chunks, whose vectors are the values of columns.
func (e *executor) scan(columns []*algebra.Column, chunks []*vector.Chunk, d demand, out output) error {
	type morsel struct {
		chunk    *vector.Chunk
		from, to int
	}
	var morsels []morsel
	for _, chunk := range chunks {
		for from, size := 0, e.morselRows(chunk.Len); from < chunk.Len; from += size {
			morsels = append(morsels, morsel{chunk, from, min(chunk.Len, from+size)})
		}
	}
	var whole *vector.Chunk
	if len(chunks) == 1 {
		whole = chunks[0]
	}
	zones := zoneTests(columns, whole, d.where)
	return e.drive(len(morsels), out, func(w *worker) func(int) error {
		scanner := e.newScanner(w, columns, whole, zones, d, out)
		return func(i int) error { return scanner.scan(morsels[i].chunk, morsels[i].from, morsels[i].to) }
	})
}

// scanner filters a chunk block by block, and passes on the numbers of the rows that
// are left once they fill a batch, so a selective filter does not make for small batches.
type scanner struct {
	*executor
	// block is what the filter reads, and passing what the pipeline does.
	block, passing *eval.Batch
	sources        []scanSource
	filter         *batchFilter
	zones          []zoneTest
	pending        []int32
	pass           push
}

type scanSource struct {
	position int
	column   *eval.Column
}

// zoneTest tells from the bounds of a block of one column that none of its rows passes.
type zoneTest struct {
	position int
	excludes func(zone vector.Bounds) bool
}

// zoneTests returns those that follow from a predicate. whole is as for newScanner.
func zoneTests(columns []*algebra.Column, whole *vector.Chunk, where algebra.Conjuncts) (tests []zoneTest) {
	for _, conjunct := range where {
		if c, bounds, ok := eval.AsRange(conjunct); ok {
			excludes := func(zone vector.Bounds) bool { return !zone.Known || zone.Max < bounds.Min || zone.Min > bounds.Max }
			tests = append(tests, zoneTest{indexOf(columns, c), excludes})
		}
		if whole == nil || whole.Len < 16*vector.BatchSize { // Sorting a list would not pay.
			continue
		}
		if c, listed, ok := asList(conjunct); ok && c.Type().Layout() == vector.Ints && indexOf(columns, c) >= 0 {
			excludes := func(zone vector.Bounds) bool {
				return !zone.Known || listed.Excludes(vector.IntValue(c.Type(), zone.Min), vector.IntValue(c.Type(), zone.Max))
			}
			tests = append(tests, zoneTest{indexOf(columns, c), excludes})
		}
	}
	return tests
}

// testedBy returns the columns that a predicate and some runtime filters read.
func testedBy(where algebra.Conjuncts, filters []runtimeFilter) algebra.ColSet {
	tested := where.Cols()
	for _, f := range filters {
		tested = tested.With(f.column.ID)
	}
	return tested
}

// newScanner returns a worker's scanner. whole, if it is not nil, has all the rows that it will see.
func (e *executor) newScanner(w *worker, columns []*algebra.Column, whole *vector.Chunk, zones []zoneTest, d demand, out output) *scanner {
	s := &scanner{executor: e, zones: slices.Clip(zones), block: e.newBatch(), passing: e.newBatch()}
	filters := d.filters
	if whole != nil { // a filter must not cost more to build than it saves
		filters = slices.DeleteFunc(slices.Clone(filters), func(f runtimeFilter) bool { return !f.keys.Pays(whole.Len) })
	}
	tested := testedBy(d.where, filters)
	for position, c := range columns {
		if tested.Has(c.ID) {
			s.sources = append(s.sources, scanSource{position, s.block.Add(c, nil)})
		}
		if d.cols.Has(c.ID) {
			s.sources = append(s.sources, scanSource{position, s.passing.Add(c, nil)})
		}
	}
	s.filter = e.compileFilter(s.block, d.where)
	for _, f := range filters {
		position := indexOf(columns, f.column)
		if whole == nil {
			f.addTo(s.filter.Filter, s.block, nil)
		} else {
			f.addTo(s.filter.Filter, s.block, whole.Columns[position])
		}
		if f.keys.Bounds().Known {
			s.zones = append(s.zones, zoneTest{position, f.keys.Excludes})
		}
	}
	if e.hasSmallBatches() {
		out = out.after(e.inSmallBatches)
	}
	s.pass = out.consume(w, s.passing)
	return s
}

// scan pushes the rows start..end of a chunk. start is the start of a block.
func (s *scanner) scan(chunk *vector.Chunk, start, end int) error {
	for _, source := range s.sources {
		source.column.Source = chunk.Columns[source.position]
	}
	for from := start; from < end; from += vector.BatchSize {
		if s.skips(chunk, from/vector.BatchSize) {
			continue
		}
		if err := s.team.Context.Err(); err != nil {
			return err
		}
		if err := s.scanBlock(from, min(end, from+vector.BatchSize)); err != nil {
			return err
		}
	}
	return s.flush()
}

func (s *scanner) skips(chunk *vector.Chunk, block int) bool {
	for _, test := range s.zones {
		if zones := chunk.Columns[test.position].Zones; block < len(zones) && test.excludes(zones[block]) {
			return true
		}
	}
	return false
}

func (s *scanner) scanBlock(from, to int) error {
	s.block.Range(from, to)
	rows, err := s.filter.Select()
	if err == nil && (len(rows) == to-from || len(s.pending)+len(rows) > vector.BatchSize) {
		err = s.flush()
	}
	if err != nil {
		return err
	}
	if len(rows) == to-from {
		s.passing.Range(from, to)
		return s.pass()
	}
	before := len(s.pending)
	s.pending = slices.Grow(s.pending, len(rows))[:before+len(rows)]
	added := s.pending[before:][:len(rows)]
	for i, row := range rows {
		added[i] = row + int32(from)
	}
	return nil
}

func (s *scanner) flush() error {
	if len(s.pending) == 0 {
		return nil
	}
	s.passing.Pair(nil, s.pending)
	s.pending = s.pending[:0]
	return s.pass()
}
