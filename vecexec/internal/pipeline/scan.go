package pipeline

import (
	"fmt"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vector"
)

// MorselRows returns the size of a morsel for an input of so many rows: small enough to balance the work among the
// threads.
func (rt *Runtime) MorselRows(rows int) int {
	return vector.BatchSize * min(max(rows/vector.BatchSize/(12*rt.team.Threads), 4), 64)
}

// Scan pushes the rows of chunks, whose vectors are the values of columns.
func (rt *Runtime) Scan(columns []*algebra.Column, chunks []*vector.Chunk, d Demand, out Output) error {
	type morsel struct {
		chunk    *vector.Chunk
		from, to int
	}
	var morsels []morsel
	for _, chunk := range chunks {
		for from, size := 0, rt.MorselRows(chunk.Len); from < chunk.Len; from += size {
			morsels = append(morsels, morsel{chunk, from, min(chunk.Len, from+size)})
		}
	}
	var whole *vector.Chunk
	if len(chunks) == 1 {
		whole = chunks[0]
	}
	zones := zoneTests(columns, whole, d.Where)
	return rt.Drive(len(morsels), out, func(w *Worker) func(int) error {
		scanner := rt.newScanner(w, columns, whole, zones, d, out)
		return func(i int) error {
			return scanner.scan(catalog.Loaded(morsels[i].chunk), morsels[i].from, morsels[i].to)
		}
	})
}

// scanner filters a chunk block by block. It collects the rows that pass in a selection vector, and pushes that once
// it fills a batch, so that a selective predicate does not make the batches small.
type scanner struct {
	runtime *Runtime
	// block is the batch that the filter reads, and passing is the one that the rest of the pipeline reads.
	block, passing *eval.Batch
	// chunk is the current one. Its columns for passing are loaded only once a row passes, and isLoaded is then set.
	chunk          catalog.LazyChunk
	tested, passed []scanSource
	isLoaded       bool
	filter         *Filter
	zones          []zoneTest
	selection      []int32
	pass           Push
	tally          *Tally
}

type scanSource struct {
	position int
	column   *eval.Column
}

// zoneTest uses a zone map, the least and greatest value in each block of a column, to find blocks in which no row
// passes.
type zoneTest struct {
	column   *algebra.Column
	excludes func(zone vector.Bounds) bool
	// reader is set in a scanner's copy.
	reader *eval.Column
}

// zoneTests returns the zone tests that follow from a predicate. whole is as for newScanner.
func zoneTests(columns []*algebra.Column, whole *vector.Chunk, where algebra.Conjuncts) (tests []zoneTest) {
	for _, conjunct := range where {
		if c, bounds, ok := eval.AsRange(conjunct); ok {
			excludes := func(zone vector.Bounds) bool { return !zone.Known || zone.Max < bounds.Min || zone.Min > bounds.Max }
			tests = append(tests, zoneTest{column: c, excludes: excludes})
		}
		if whole == nil || whole.Len < 16*vector.BatchSize { // Sorting a list would not pay.
			continue
		}
		if c, listed, ok := AsInList(conjunct); ok && c.Type().Layout() == vector.Ints && IndexOf(columns, c) >= 0 {
			excludes := func(zone vector.Bounds) bool {
				return !zone.Known || listed.Excludes(vector.IntValue(c.Type(), zone.Min), vector.IntValue(c.Type(), zone.Max))
			}
			tests = append(tests, zoneTest{column: c, excludes: excludes})
		}
	}
	return tests
}

// newScanner returns a worker's scanner. whole, if it is not nil, has all the rows that it will see.
func (rt *Runtime) newScanner(w *Worker, columns []*algebra.Column, whole *vector.Chunk, zones []zoneTest, d Demand, out Output) *scanner {
	s := &scanner{runtime: rt, zones: slices.Clone(zones), block: rt.NewBatch(), passing: rt.NewBatch(), tally: d.Tally}
	filters := d.Filters
	if whole != nil { // a filter must not cost more to build than it saves
		filters = slices.DeleteFunc(slices.Clone(filters), func(f RuntimeFilter) bool { return !f.Keys.Pays(whole.Len) })
	}
	d.Tally.addFilters(filters)
	tested := d.Where.Cols()
	for _, f := range filters {
		tested = tested.With(f.Column.ID)
	}
	for position, c := range columns {
		if tested.Has(c.ID) {
			s.tested = append(s.tested, scanSource{position, s.block.Add(c, nil)})
		}
		if d.Cols.Has(c.ID) {
			s.passed = append(s.passed, scanSource{position, s.passing.Add(c, nil)})
		}
	}
	s.filter = rt.CompileFilter(s.block, d.Where)
	for _, f := range filters {
		position := IndexOf(columns, f.Column)
		if whole == nil {
			f.AddTo(s.filter.Filter, s.block, nil)
		} else {
			f.AddTo(s.filter.Filter, s.block, whole.Columns[position])
		}
		if f.Keys.Bounds().Known {
			s.zones = append(s.zones, zoneTest{column: f.Column, excludes: f.Keys.Excludes})
		}
	}
	if !rt.Uses(BlockSkipping) {
		s.zones = nil
	}
	for i, test := range s.zones {
		s.zones[i].reader = s.block.Column(test.column)
	}
	if rt.HasSmallBatches() {
		out = out.After(rt.SplitBatches)
	}
	s.pass = out.Consume(w, s.passing)
	return s
}

// scan pushes the rows start..end of a chunk. start is the start of a block.
func (s *scanner) scan(chunk catalog.LazyChunk, start, end int) error {
	s.chunk, s.isLoaded = chunk, false
	if err := s.load(s.tested); err != nil {
		return err
	}
	for from := start; from < end; from += vector.BatchSize {
		if s.skips(from / vector.BatchSize) {
			continue
		}
		if err := s.runtime.team.Context.Err(); err != nil {
			return err
		}
		if err := s.scanBlock(from, min(end, from+vector.BatchSize)); err != nil {
			return err
		}
	}
	return s.flush()
}

func (s *scanner) load(sources []scanSource) (err error) {
	for _, source := range sources {
		if source.column.Source, err = s.chunk.Load(source.position); err != nil {
			return err
		}
	}
	return nil
}

// push passes the current batch on.
func (s *scanner) push() error {
	if !s.isLoaded {
		if err := s.load(s.passed); err != nil {
			return err
		}
		s.isLoaded = true
	}
	return s.pass()
}

func (s *scanner) skips(block int) bool {
	for _, test := range s.zones {
		if zones := test.reader.Source.Zones; block < len(zones) && test.excludes(zones[block]) {
			return true
		}
	}
	return false
}

func (s *scanner) scanBlock(from, to int) error {
	s.tally.addRows(to - from)
	s.block.Range(from, to)
	rows, err := s.filter.Select()
	if err == nil && (len(rows) == to-from || len(s.selection)+len(rows) > vector.BatchSize) {
		err = s.flush()
	}
	if err != nil {
		return err
	}
	if len(rows) == to-from {
		s.passing.Range(from, to)
		return s.push()
	}
	before := len(s.selection)
	s.selection = slices.Grow(s.selection, len(rows))[:before+len(rows)]
	added := s.selection[before:][:len(rows)]
	for i, row := range rows {
		added[i] = row + int32(from)
	}
	return nil
}

func (s *scanner) flush() error {
	if len(s.selection) == 0 {
		return nil
	}
	s.passing.Pair(nil, s.selection)
	s.selection = s.selection[:0]
	return s.push()
}

// AsInList returns the column of an IN, and the values that it may have.
func AsInList(e algebra.Expr) (*algebra.Column, catalog.Range, bool) {
	in, ok := algebra.AsRestriction(e)
	if !ok || in.Op != function.OpIn {
		return nil, catalog.Range{}, false
	}
	values := slices.DeleteFunc(slices.Clone(in.Values), vector.Value.IsNull)
	if len(values) == 0 || slices.ContainsFunc(values, func(v vector.Value) bool { return !v.Type.Alike(in.Col.Type()) }) {
		return nil, catalog.Range{}, false
	}
	slices.SortFunc(values, vector.Value.Compare)
	return in.Col, catalog.Range{Low: values[0], High: values[len(values)-1], Values: values}, true
}

// CheckSource returns an error unless a chunk that a table's source gave has the table's columns at positions.
func CheckSource(table *catalog.Table, positions []int, chunk *vector.Chunk) error {
	suits := func(v *vector.Vector, position int) bool {
		return v.Type == table.Columns[position].Type && v.Len == chunk.Len
	}
	if !slices.EqualFunc(chunk.Columns, positions, suits) {
		return fmt.Errorf("the source of table %s gave other columns than it was asked for", table.Name)
	}
	return nil
}

// ScanParts pushes rows that are read part by part, each part as one morsel. read passes the chunks of a part to emit.
func (rt *Runtime) ScanParts(
	columns []*algebra.Column, parts int, read func(part int, emit func(catalog.LazyChunk) error) error, d Demand, out Output,
) error {
	zones := zoneTests(columns, nil, d.Where)
	return rt.Drive(parts, out, func(w *Worker) func(int) error {
		scanner := rt.newScanner(w, columns, nil, zones, d, out)
		emit := func(chunk catalog.LazyChunk) error { return scanner.scan(chunk, 0, chunk.Len) }
		return func(part int) error { return read(part, emit) }
	})
}
