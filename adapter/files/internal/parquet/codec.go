package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	brotli "github.com/molecule-man/go-brrr" // The better known Brotli library imports net/http.
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	"github.com/rellab-db/rellab/internal/simd"
)

// writtenCodecs are those that a file can be written with, by name.
var writtenCodecs = map[string]format.CompressionCodec{
	"uncompressed": format.Uncompressed, "snappy": format.Snappy, "gzip": format.Gzip, "zstd": format.Zstd, "brotli": format.Brotli,
}

var (
	zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
		return zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecodeAllCapLimit(true))
	})
	gzipReaders = sync.Pool{New: func() any { return new(gzip.Reader) }}
	gzipWriters = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}
)

// zstdEncoder is made at its first use. Unlike sync.OnceValues, this lets the linker drop the encoder from a program that only reads.
var zstdEncoder struct {
	sync.Once
	*zstd.Encoder
	err error
}

// compress returns a page as it is stored. It may use the memory of buffer.
func compress(codec format.CompressionCodec, buffer, page []byte) ([]byte, error) {
	switch codec {
	case format.Snappy:
		return s2.EncodeSnappy(buffer[:cap(buffer)], page), nil
	case format.Zstd:
		zstdEncoder.Do(func() { zstdEncoder.Encoder, zstdEncoder.err = zstd.NewWriter(nil, zstd.WithZeroFrames(true)) })
		if zstdEncoder.err != nil {
			return nil, zstdEncoder.err
		}
		return zstdEncoder.EncodeAll(page, buffer[:0]), nil
	case format.Gzip:
		out, writer := bytes.NewBuffer(buffer[:0]), gzipWriters.Get().(*gzip.Writer)
		defer gzipWriters.Put(writer)
		writer.Reset(out)
		_, err := writer.Write(page)
		err = errors.Join(err, writer.Close())
		return out.Bytes(), err
	case format.Brotli:
		const usualLevel = 6
		return brotli.Compress(page, usualLevel)
	}
	return append(buffer[:0], page...), nil
}

var errPageSize = errors.New("the file is corrupt: a page is not of the size that it claims")

// decompress fills page from the stored bytes.
func decompress(codec format.CompressionCodec, page, stored []byte) (err error) {
	var size int
	switch codec {
	case format.Snappy:
		size, err = decompressSnappy(page, stored)
	case format.Lz4Raw:
		size, err = lz4.UncompressBlock(stored, page)
	case format.Lz4:
		size, err = decompressFrames(page, stored)
	case format.Zstd:
		size, err = decompressZstd(page, stored)
	case format.Gzip:
		reader := gzipReaders.Get().(*gzip.Reader)
		defer gzipReaders.Put(reader)
		if err = reader.Reset(bytes.NewReader(stored)); err == nil {
			size, err = readWhole(page, reader)
		}
	case format.Brotli:
		size, err = readWhole(page, brotli.NewReader(bytes.NewReader(stored)))
	default:
		return fmt.Errorf("the compression %s is not supported", codec)
	}
	if err != nil {
		return fmt.Errorf("the file is corrupt: %w", err)
	}
	if size != len(page) {
		return errPageSize
	}
	return nil
}

func decompressSnappy(page, stored []byte) (int, error) {
	size, err := s2.DecodedLen(stored)
	switch {
	case size != len(page):
	case !simd.HasSnappy():
		_, err = s2.Decode(page, stored)
	case !simd.Snappy(page, stored):
		err = errors.New("a page is not valid Snappy")
	}
	return size, err
}

func decompressZstd(page, stored []byte) (int, error) {
	decoder, err := zstdDecoder()
	if err != nil {
		return 0, err
	}
	decoded, err := decoder.DecodeAll(stored, page[:0:len(page)])
	copy(page, decoded) // The decoder may have moved to a buffer with room to spare.
	return len(decoded), err
}

// readWhole fills page, and reads on to where the stream should end, since its checksum is there.
func readWhole(page []byte, in io.Reader) (int, error) {
	size, err := io.ReadFull(in, page)
	if err != nil {
		return size, err
	}
	excess, err := io.Copy(io.Discard, io.LimitReader(in, 1))
	return size + int(excess), err
}

// decompressFrames reads blocks of LZ4 that each follow their two sizes, as Hadoop frames
// them. Other writers have given the same codec's number to one bare block.
func decompressFrames(page, stored []byte) (int, error) {
	size, rest := 0, stored
	for len(rest) >= 8 {
		plain, packed := int64(binary.BigEndian.Uint32(rest)), int64(binary.BigEndian.Uint32(rest[4:]))
		if packed > int64(len(rest)-8) {
			break
		}
		count, err := lz4.UncompressBlock(rest[8:8+packed], page[size:])
		if err != nil || int64(count) != plain {
			break
		}
		size, rest = size+count, rest[8+packed:]
	}
	if len(rest) == 0 {
		return size, nil
	}
	return lz4.UncompressBlock(stored, page)
}
