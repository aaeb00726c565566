package spill

import (
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vector"
)

// Manager writes the rows of one query to temporary files, and reads them back.
type Manager struct {
	runtime *pipeline.Runtime
	onWrite func(bytes int) error
}

// NewManager returns a manager. onWrite is told of the bytes that go to disk, and may stop the query with an error.
func NewManager(runtime *pipeline.Runtime, onWrite func(bytes int) error) *Manager {
	return &Manager{runtime, onWrite}
}

// Blocks is a list of blocks of spilled rows.
type Blocks []Block

// Bytes returns the memory that the rows would take, with perRow more bytes for each.
func (b Blocks) Bytes(perRow int) (bytes int) {
	for _, block := range b {
		bytes += block.Size + block.Rows*perRow
	}
	return bytes
}

// Cut returns the first blocks that fit in room bytes, but at least one, and the rest.
func (b Blocks) Cut(perRow, room int) (first, rest Blocks) {
	n := 1
	for room -= b[:1].Bytes(perRow); n < len(b) && b[n:n+1].Bytes(perRow) <= room; n++ {
		room -= b[n : n+1].Bytes(perRow)
	}
	return b[:n], b[n:]
}

// Quota returns the memory quota of an operator that has spilled: how many bytes of rows it should load at a time.
func (m *Manager) Quota() int { return int(m.runtime.Memory().Quota(6)) }

// blockSize returns how many bytes a thread should write at a time, if it is filling so many blocks at once.
func (m *Manager) blockSize(filling int) int {
	return min(max(int(m.runtime.Memory().Quota(int64(16*max(filling, 4)*m.runtime.Team().Threads))), 4<<10), 1<<20)
}

// PartitionsFor returns into how many partitions rows of some size must be split to fit the quota, with a margin for
// skew.
func (m *Manager) PartitionsFor(bytes int) int { return min(3*bytes/(2*m.Quota())+1, 1<<10) }

func (m *Manager) writeBlocks(file *tempFile, chunk *vector.Chunk, rowsEach int) (written Blocks, _ error) {
	for from := 0; from < chunk.Len; from += max(rowsEach, 1) {
		block, err := file.Write(pipeline.Slice(chunk, from, min(chunk.Len, from+max(rowsEach, 1))))
		if err == nil {
			err = m.onWrite(block.Size)
		}
		if err != nil {
			return nil, err
		}
		m.runtime.Memory().NoteAllocation(block.Size)
		written = append(written, block)
	}
	return written, nil
}

func (m *Manager) readBlock(block Block) (*vector.Chunk, error) {
	m.runtime.Memory().NoteAllocation(block.Size + block.Rows)
	return block.Read()
}

// ReadBlocks reads blocks into memory, in parallel.
func (m *Manager) ReadBlocks(b Blocks) ([]*vector.Chunk, error) {
	chunks := make([]*vector.Chunk, len(b))
	return chunks, m.runtime.Team().For(len(b), func(_, i int) (err error) {
		chunks[i], err = m.readBlock(b[i])
		return err
	})
}

// ScanBlocks starts a pipeline that pushes the rows of blocks, which have the values of columns.
func (m *Manager) ScanBlocks(columns []*algebra.Column, b Blocks, d pipeline.Demand, out pipeline.Output) error {
	return m.scanColumns(columns, nil, b, d, out)
}

// scanColumns pushes rows in which columns are the blocks' columns at positions, or with nil, all of them.
func (m *Manager) scanColumns(columns []*algebra.Column, positions []int, b Blocks, d pipeline.Demand, out pipeline.Output) error {
	read := func(block int, emit func(catalog.LazyChunk) error) error {
		chunk, err := m.readBlock(b[block])
		if err != nil {
			return err
		}
		all := slices.Clone(chunk.Columns)
		for i, position := range positions {
			chunk.Columns = append(chunk.Columns[:i], all[position])
		}
		return emit(catalog.Loaded(chunk))
	}
	return m.runtime.ScanParts(columns, len(b), read, d, out)
}
