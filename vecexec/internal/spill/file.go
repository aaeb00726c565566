package spill

import (
	"fmt"
	"os"
	"sync"
	"sync/atomic"

	"github.com/rellab-db/rellab/vector"
)

// tempFile holds chunks with columns of some types. It is safe for concurrent use.
//
// It is made in os.TempDir at the first write, readable by its owner alone, and where the
// system allows it is unlinked at once, so that not even a killed process leaves it behind.
type tempFile struct {
	types   []vector.Type
	create  sync.Once
	file    *os.File
	err     error
	size    atomic.Int64
	buffers sync.Pool
}

// Block is a chunk in a file.
type Block struct {
	file       *tempFile
	offset     int64
	Rows, Size int
}

// newTempFile returns an empty file.
func newTempFile(types []vector.Type) *tempFile {
	return &tempFile{types: types, buffers: sync.Pool{New: func() any { return new([]byte) }}}
}

// Write adds a chunk.
func (f *tempFile) Write(chunk *vector.Chunk) (Block, error) {
	f.create.Do(func() {
		f.file, f.err = os.CreateTemp("", "rellab-spill-")
		if f.err == nil {
			_ = os.Remove(f.file.Name()) // where this fails, Close does it
		}
	})
	if f.err != nil {
		return Block{}, failure(f.err)
	}
	buffer := f.buffers.Get().(*[]byte)
	defer f.buffers.Put(buffer)
	raw := (*buffer)[:0]
	for _, column := range chunk.Columns {
		raw = column.AppendRaw(raw)
	}
	*buffer = raw
	block := Block{file: f, offset: f.size.Add(int64(len(raw))) - int64(len(raw)), Rows: chunk.Len, Size: len(raw)}
	if _, err := f.file.WriteAt(raw, block.offset); err != nil {
		return Block{}, failure(err)
	}
	return block, nil
}

// Read returns the block's rows.
func (b Block) Read() (*vector.Chunk, error) {
	raw := make([]byte, b.Size)
	if _, err := b.file.file.ReadAt(raw, b.offset); err != nil {
		return nil, failure(err)
	}
	chunk := &vector.Chunk{Len: b.Rows, Columns: make([]*vector.Vector, len(b.file.types))}
	for i, t := range b.file.types {
		chunk.Columns[i], raw = vector.ReadRaw(t, raw)
	}
	return chunk, nil
}

// Close removes the file.
func (f *tempFile) Close() {
	if f.file != nil {
		_ = f.file.Close() // nothing in it is needed any more
		_ = os.Remove(f.file.Name())
	}
}

func failure(err error) error {
	return fmt.Errorf("cannot keep rows beyond memory_limit in a temporary file (TMPDIR chooses its folder): %w", err)
}
