package datafile

import (
	"fmt"
	"os"
	"runtime"
	"sync"
)

// A Spill keeps the text of blocks that had to be decompressed or decoded, for scans to read in any order:
// the first few in memory, and the others in a temporary file. The zero Spill is ready.
type Spill struct {
	mutex    sync.Mutex
	inMemory int
	file     *os.File
	size     int64
}

const mostInMemory = 8 * BlockSize

// keep takes over a block's text, and reports whether the block no longer needs the memory that it is in.
func (s *Spill) keep(b *Block) (moved bool, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.inMemory+cap(b.text) <= mostInMemory {
		s.inMemory += cap(b.text)
		return false, nil
	}
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "rellab-*.txt"); err != nil {
			return false, fmt.Errorf("keeping the decoded text: %w", err)
		}
		if os.Remove(s.file.Name()) != nil { // Windows removes no file that is open.
			runtime.AddCleanup(s, discard, s.file)
		}
	}
	if _, err := s.file.Write(b.text); err != nil {
		return false, fmt.Errorf("keeping the decoded text: %w", err)
	}
	b.offset, b.spilled = s.size, s.file
	s.size += int64(b.size)
	return true, nil
}

func discard(file *os.File) {
	_ = file.Close() // Its content is of no more use.
	_ = os.Remove(file.Name())
}
