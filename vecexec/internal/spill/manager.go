package spill

import (
	"slices"

	"github.com/rellab-db/rellab/algebra"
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

// Blocks is rows on disk.
type Blocks []Block

// Bytes returns the memory that the rows take, with perRow more bytes for each.
func (b Blocks) Bytes(perRow int) (bytes int) {
	for _, block := range b {
		bytes += block.Size + block.Rows*perRow
	}
	return bytes
}

// Cut returns the first blocks that weigh no more than room, but at least one, and the rest.
func (b Blocks) Cut(perRow, room int) (first, rest Blocks) {
	n := 1
	for room -= b[:1].Bytes(perRow); n < len(b) && b[n:n+1].Bytes(perRow) <= room; n++ {
		room -= b[n : n+1].Bytes(perRow)
	}
	return b[:n], b[n:]
}

// Quota is how much of its spilled rows an operator brings back at a time.
func (m *Manager) Quota() int { return int(m.runtime.Memory().Quota(6)) }

// blockSize is how many bytes a thread should write at a time, if it fills so many blocks side by side.
func (m *Manager) blockSize(filling int) int {
	return min(max(int(m.runtime.Memory().Quota(int64(16*max(filling, 4)*m.runtime.Team().Threads))), 4<<10), 1<<20)
}

// PartitionsFor returns how many partitions make rows of some weight fit, with a margin for chance.
func (m *Manager) PartitionsFor(weight int) int { return min(3*weight/(2*m.Quota())+1, 1<<10) }

func (m *Manager) writeBlocks(file *File, chunk *vector.Chunk, rowsEach int) (written Blocks, _ error) {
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

func (m *Manager) ReadBlocks(b Blocks) ([]*vector.Chunk, error) {
	chunks := make([]*vector.Chunk, len(b))
	return chunks, m.runtime.Team().For(len(b), func(_, i int) (err error) {
		chunks[i], err = m.readBlock(b[i])
		return err
	})
}

func (m *Manager) ScanBlocks(columns []*algebra.Column, b Blocks, d pipeline.Demand, out pipeline.Output) error {
	return m.scanColumns(columns, nil, b, d, out)
}

// scanColumns pushes rows in which columns are the blocks' columns at positions, or with nil, all of them.
func (m *Manager) scanColumns(columns []*algebra.Column, positions []int, b Blocks, d pipeline.Demand, out pipeline.Output) error {
	read := func(block int, emit func(*vector.Chunk) error) error {
		chunk, err := m.readBlock(b[block])
		if err != nil {
			return err
		}
		all := slices.Clone(chunk.Columns)
		for i, position := range positions {
			chunk.Columns = append(chunk.Columns[:i], all[position])
		}
		return emit(chunk)
	}
	return m.runtime.ScanParts(columns, len(b), read, d, out)
}
