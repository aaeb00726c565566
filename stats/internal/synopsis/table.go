package synopsis

import (
	"context"
	"sync"
	"unsafe"

	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/stats/internal/sampling"
	"github.com/rellab-db/rellab/stats/internal/sketch"
	"github.com/rellab-db/rellab/vector"
)

// Table is the statistics of a table. Its methods take the positions of columns.
type Table struct {
	// Rows is the current cardinality. The other statistics may date from when the table had up to 3% fewer rows.
	Rows float64

	ctx      context.Context
	table    *catalog.Table
	synopsis *synopsis
}

// synopsis is what the cache keeps of a table. It does not point to the table, so that the table can be garbage
// collected.
type synopsis struct {
	rows int
	// declared is set if the figures were given, and there is no sample.
	declared bool

	mutex sync.Mutex
	// version and latestRows describe the last state of the table for which the synopsis was found to be good enough.
	version    uint64
	latestRows int
	// tried is set after the first attempt to read the whole table.
	tried   bool
	design  sampling.Design
	columns []columnSynopsis
	// joinSelectivities caches the results of [JoinSelectivity].
	joinSelectivities map[compositeKey]float64
}

type columnSynopsis struct {
	// sample has the same rows of the table for every column.
	sample *vector.Vector
	// bounds is the range of an integer column in all the rows that were read.
	bounds   vector.Bounds
	summary  *Column
	distinct float64
	sketch   *sketch.Sketch
}

func newSynopsis(table *catalog.Table, rows int, version uint64) *synopsis {
	return &synopsis{rows: rows, latestRows: rows, version: version, columns: make([]columnSynopsis, len(table.Columns))}
}

// stillDescribes reports whether the table is unchanged or has grown by at most 3%. Rebuilding the synopsis only after
// such growth keeps the total work linear in the rows inserted.
func (s *synopsis) stillDescribes(rows int, version uint64) bool {
	const slack = 32
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if version == s.version && rows == s.latestRows {
		return true
	}
	if s.declared || rows <= s.latestRows || rows > s.rows+s.rows/slack {
		return false
	}
	s.version, s.latestRows = version, rows
	return true
}

// Load makes sure that some columns are sampled. The other methods do so as needed, and
// fall back on guesses if it fails.
func (t Table) Load(positions []int) error {
	t.synopsis.mutex.Lock()
	defer t.synopsis.mutex.Unlock()
	return t.load(positions)
}

func (t Table) load(positions []int) error {
	s := t.synopsis
	if s.declared {
		return errUnreadable
	}
	if !s.tried {
		whole := t.readWhole()
		if whole != nil {
			s.build(whole)
		} else if err := t.ctx.Err(); err != nil {
			return err
		}
		s.tried = true
	}
	var missing []int
	for _, position := range positions {
		if s.columns[position].sample == nil {
			missing = append(missing, position)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	chunk, err := t.readParts(missing)
	if err != nil {
		return err
	}
	const cellBytes = 9
	affordable := sampleBytes(budget(s.rows*len(s.columns))) / cellBytes / len(s.columns)
	rows := sampling.Stratified(chunk.Len, min(sampling.MaxUniformRows, max(minSampleRows, affordable)))
	s.design = sampling.Design{Uniform: len(rows), Rate: float64(len(rows)) / float64(max(1, s.rows))}
	for i, position := range missing {
		all := chunk.Columns[i]
		s.columns[position] = columnSynopsis{sample: pick(all, rows), bounds: boundsOf(all), distinct: extrapolateDistinct(all, s.rows)}
	}
	return nil
}

// Sample returns some columns of a uniform sample of the rows, or nil if the table cannot be sampled.
func (t Table) Sample(positions []int) *vector.Chunk {
	chunk, d := t.FullSample(positions)
	if chunk != nil && d.Uniform < chunk.Len {
		chunk.Len = d.Uniform
		for i, column := range chunk.Columns {
			chunk.Columns[i] = column.Slice(0, d.Uniform)
		}
	}
	return chunk
}

// FullSample returns some columns of all the sampled rows, including the outliers, and says how they were drawn.
func (t Table) FullSample(positions []int) (*vector.Chunk, sampling.Design) {
	t.synopsis.mutex.Lock()
	defer t.synopsis.mutex.Unlock()
	if len(positions) == 0 || t.load(positions) != nil {
		return nil, sampling.Design{}
	}
	chunk := &vector.Chunk{Len: t.synopsis.columns[positions[0]].sample.Len}
	for _, position := range positions {
		sample := t.synopsis.columns[position].sample
		if sample.Len != chunk.Len {
			return nil, sampling.Design{} // The file changed between two reads.
		}
		chunk.Columns = append(chunk.Columns, sample)
	}
	return chunk, t.synopsis.design
}

// Column returns the summary of a column, or nil if there is none.
func (t Table) Column(position int) *Column {
	s := t.synopsis
	s.mutex.Lock()
	defer s.mutex.Unlock()
	column := &s.columns[position]
	if column.summary == nil && t.load([]int{position}) == nil {
		uniform := column.sample.Slice(0, min(column.sample.Len, s.design.Uniform))
		column.summary = summarize(uniform, column.bounds, uniform.Len == s.rows, bucketsFor(s.rows, len(s.columns)))
	}
	return column.summary
}

// Distinct returns the distinct count of a column, not counting NULL. It is at least 1.
func (t Table) Distinct(position int) float64 {
	t.synopsis.mutex.Lock()
	defer t.synopsis.mutex.Unlock()
	column := &t.synopsis.columns[position]
	if column.distinct == 0 && t.load([]int{position}) != nil {
		return max(1, t.Rows/10)
	}
	return max(1, column.distinct)
}

// Sketch returns the sketch of a column, or nil if there is none.
func (t Table) Sketch(position int) *sketch.Sketch {
	t.synopsis.mutex.Lock()
	defer t.synopsis.mutex.Unlock()
	return t.synopsis.columns[position].sketch
}

// Bytes returns the memory that the statistics take.
func (t Table) Bytes() int {
	s := t.synopsis
	s.mutex.Lock()
	defer s.mutex.Unlock()
	bytes := s.design.Bytes() + len(s.columns)*int(unsafe.Sizeof(columnSynopsis{}))
	for _, column := range s.columns {
		if column.sample != nil {
			bytes += column.sample.Bytes()
		}
		if column.summary != nil {
			bytes += (len(column.summary.Histogram) + len(column.summary.MostCommon)) * summaryEntryBytes
		}
		if column.sketch != nil {
			bytes += column.sketch.Bytes()
		}
	}
	return bytes
}

// SampledFrom returns the number of rows that the table had when its sample was drawn.
func (t Table) SampledFrom() float64 { return float64(t.synopsis.rows) }

// IsSampledWhole reports whether the sample has every row of the table.
func (t Table) IsSampledWhole() bool {
	t.synopsis.mutex.Lock()
	defer t.synopsis.mutex.Unlock()
	return t.synopsis.design.Rate == 1
}
