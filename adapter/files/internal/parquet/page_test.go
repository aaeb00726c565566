package parquet

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	at "github.com/rellab-db/rellab/internal/testing/adaptertest"
)

func TestHadoopFrames(t *testing.T) {
	half, block := bytes.Repeat([]byte("abc"), 100), make([]byte, 400)
	size, err := lz4.CompressBlock(half, block, nil)
	at.Must(t, err)
	frame := append(binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(len(half))), uint32(size)), block[:size]...)
	for halves, stored := range map[int][]byte{1: block[:size], 2: bytes.Repeat(frame, 2)} {
		page := make([]byte, halves*len(half))
		at.Must(t, decompress(format.Lz4, page, stored))
		at.Equal(t, string(page), string(bytes.Repeat(half, halves)))
		at.Fails(t, decompress(format.Lz4, page, stored[:len(stored)-3]), "corrupt")
	}
}

func TestChecksums(t *testing.T) {
	const checkValue = 0xcbf43926 // CRC-32's, of these digits
	read := func(stored string) error {
		file := io.NewSectionReader(strings.NewReader(stored), 0, 9)
		p := pageReader{file: file, in: bufio.NewReader(file)}
		return p.body(pageHeader{size: 9, storedSize: 9, checksum: checkValue}, make([]byte, 9))
	}
	at.Must(t, read("123456789"))
	at.Fails(t, read("123456780"), "checksum")
}

func TestCodecs(t *testing.T) {
	page := bytes.Repeat([]byte("abc"), 1000)
	for name, codec := range writtenCodecs {
		stored, err := compress(codec, nil, page)
		at.Must(t, err)
		if got := make([]byte, len(page)+1); codec != format.Uncompressed {
			at.Must(t, decompress(codec, got[:len(page)], stored))
			at.Equal(t, name+string(got[:len(page)]), name+string(page))
			at.Fails(t, decompress(codec, got, stored), "corrupt")
			at.Fails(t, decompress(codec, got[:len(page)-1], stored), "corrupt")
		}
	}
}

func TestRunsRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	table := make([]int64, 1<<18)
	for i := range table {
		table[i] = int64(i)
	}
	for range 2000 {
		width := 1 + random.UintN(18)
		var numbers []int64
		for range random.IntN(30) {
			numbers = append(numbers, slices.Repeat([]int64{random.Int64N(1 << width)}, 1+random.IntN(2)*random.IntN(40))...)
		}
		got := make([]int64, len(numbers))
		at.Must(t, decodeRuns(got, appendRuns(nil, numbers, width), width, table))
		if !slices.Equal(got, numbers) {
			t.Fatalf("in %d bits, %v comes back as %v", width, numbers, got)
		}
	}
}
