package spill

import (
	"cmp"
	"math"
	"slices"
	"sync/atomic"

	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vector"
)

// Collector is the sink that fills a buffer. Each worker keeps one piece for each of its morsels, so the order of the
// rows can be restored.
type Collector struct {
	*Buffer
	pieces   [][]*piece
	spilling atomic.Bool
}

type piece struct {
	morsel int
	rows   pipeline.RowBuilder
	blocks Blocks
}

// NewCollector returns a sink that fills the buffer, which must be empty.
func (buf *Buffer) NewCollector() *Collector {
	return &Collector{Buffer: buf, pieces: make([][]*piece, buf.manager.runtime.Team().Threads)}
}

// Compile is the sink's [pipeline.Consumer].
func (c *Collector) Compile(w *pipeline.Worker, in *eval.Batch) pipeline.Push {
	readers, spilled := pipeline.Readers(in, c.columns), 0
	return func() error {
		pieces := c.pieces[w.Index]
		if len(pieces) == 0 || pieces[len(pieces)-1].morsel != w.Morsel {
			pieces = append(pieces, &piece{morsel: w.Morsel, rows: pipeline.NewRowBuilder(c.columns)})
			c.pieces[w.Index] = pieces
		}
		last := pieces[len(pieces)-1]
		before := last.rows.Bytes()
		if err := last.rows.Append(readers, in.Len); err != nil {
			return err
		}
		size := last.rows.Bytes() - before + in.Len*c.overhead
		switch {
		case c.mustFit:
			return c.Require(size)
		case c.Add(size) || last.rows.Len() > math.MaxInt32/2:
			c.spilling.Store(true)
		}
		for ; c.spilling.Load() && spilled < len(pieces)-1; spilled++ {
			if err := c.spillPiece(pieces[spilled]); err != nil {
				return err
			}
		}
		if c.spilling.Load() && last.rows.Bytes()+last.rows.Len()*c.overhead >= c.manager.blockSize(1) {
			return c.spillPiece(last)
		}
		return nil
	}
}

func (c *Collector) spillPiece(p *piece) error {
	if p.rows.Len() == 0 {
		return nil
	}
	written, err := c.manager.writeBlocks(c.file, p.rows.Chunk(), c.manager.blockSize(1)*p.rows.Len()/(p.rows.Bytes()+p.rows.Len()*c.overhead+1))
	c.Add(-p.rows.Bytes() - p.rows.Len()*c.overhead)
	p.rows, p.blocks = pipeline.NewRowBuilder(c.columns), append(p.blocks, written...)
	return err
}

// Finish completes the buffer, once all rows have been pushed.
func (c *Collector) Finish() (err error) {
	pieces := slices.Concat(c.pieces...)
	slices.SortFunc(pieces, func(a, b *piece) int { return cmp.Compare(a.morsel, b.morsel) })
	c.pieces = nil
	if c.spilling.Load() {
		for i := 0; i < len(pieces) && err == nil; i++ {
			err = c.spillPiece(pieces[i])
			c.blocks = append(c.blocks, pieces[i].blocks...)
		}
		return err
	}
	chunks := make([]*vector.Chunk, len(pieces))
	for i, p := range pieces {
		chunks[i] = p.rows.Chunk()
	}
	c.rows, err = c.manager.runtime.Concatenate(c.columns, chunks)
	return err
}

// StartSpilling sends all rows to disk, those collected so far too.
func (c *Collector) StartSpilling() { c.spilling.Store(true) }
