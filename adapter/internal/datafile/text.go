package datafile

import (
	"bufio"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Compression returns ".gz" or ".zst" if a path ends so, in any letter case, and otherwise "".
func Compression(path string) string {
	if extension := strings.ToLower(filepath.Ext(path)); extension == ".gz" || extension == ".zst" {
		return extension
	}
	return ""
}

// Text returns the file's content, read from in, as UTF-8. encoding, if it is not empty, names
// that of a file with no byte order mark.
func (f File) Text(in io.Reader, encoding string) (_ io.Reader, err error) {
	in = bufio.NewReaderSize(in, 1<<18) // The decoders ask for little at a time.
	switch Compression(f.Path) {
	case ".gz":
		in, err = gzip.NewReader(in)
	case ".zst":
		// Without concurrency the decoder starts no goroutine, and needs no closing.
		in, err = zstd.NewReader(in, zstd.WithDecoderConcurrency(1))
	}
	if err != nil {
		return nil, fmt.Errorf("not a %s file: %w", Compression(f.Path), err)
	}
	var decoder transform.Transformer = transform.Nop
	if encoding != "" {
		var isKnown bool
		if decoder, isKnown = decoderOf(encoding); !isKnown {
			return nil, fmt.Errorf("no encoding %q", encoding)
		}
	}
	return transform.NewReader(in, unicode.BOMOverride(decoder)), nil
}

// Compress calls write with a writer that compresses as path's extension says, if it does.
func Compress(out io.Writer, path string, write func(io.Writer) error) (err error) {
	var packer io.WriteCloser
	switch Compression(path) {
	case ".gz":
		packer = gzip.NewWriter(out)
	case ".zst":
		packer, err = zstd.NewWriter(out, zstd.WithEncoderConcurrency(1))
	default:
		return write(out)
	}
	if err != nil {
		return err
	}
	if err := write(packer); err != nil {
		return err
	}
	return packer.Close()
}
