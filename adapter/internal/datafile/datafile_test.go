package datafile_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rellab-db/rellab/adapter/internal/datafile"
	"github.com/rellab-db/rellab/vector"
)

// write makes a file, compressed as its name says.
func write(t *testing.T, name, text string) datafile.File {
	var content bytes.Buffer
	path := filepath.Join(t.TempDir(), name)
	err := datafile.Compress(&content, path, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
	err = errors.Join(err, os.WriteFile(path, content.Bytes(), 0o600))
	file, statErr := datafile.Stat(path)
	if err := errors.Join(err, statErr); err != nil {
		t.Fatal(err)
	}
	return file
}

func splitLines(t *testing.T, file datafile.File) (blocks []*datafile.Block) {
	survey := datafile.Survey{
		Line: 1,
		Cut: func(text []byte, _ bool) (size, lines int) {
			return bytes.LastIndexByte(text, '\n') + 1, bytes.Count(text, []byte("\n"))
		},
		Examine: func(b *datafile.Block, _ []byte) (func() error, error) {
			return func() error {
				blocks = append(blocks, b)
				return nil
			}, nil
		},
	}
	err := file.Use(func(opened *os.File) error {
		splitter, err := file.NewSplitter(opened, "", new(datafile.Spill))
		if err != nil {
			return err
		}
		return splitter.Split(t.Context(), survey)
	})
	if err != nil {
		t.Fatal(err)
	}
	return blocks
}

func TestBlocksAreWholeRowsInOrder(t *testing.T) {
	var lines []byte
	for line := 1; len(lines) < 2*datafile.BlockSize+100; line++ {
		lines = fmt.Appendf(lines, "%d,%50s\n", line, "text")
	}
	for _, name := range []string{"t.csv", "t.csv.gz", "t.csv.zst"} {
		var joined []byte
		blocks := splitLines(t, write(t, name, string(lines)))
		for _, b := range blocks {
			err := b.Use(func(text []byte) error {
				if !bytes.HasPrefix(text, fmt.Appendf(nil, "%d,", b.Line)) {
					t.Errorf("%s: the block at line %d begins with %.10q", name, b.Line, text)
				}
				joined = append(joined, text...)
				return nil
			})
			if err != nil {
				t.Fatal(err)
			}
		}
		if len(blocks) != 3 || !bytes.Equal(joined, lines) {
			t.Errorf("%s: %d blocks have %d of %d bytes", name, len(blocks), len(joined), len(lines))
		}
	}
}

func TestAChangedFileIsNotRead(t *testing.T) {
	file := write(t, "t.csv", "1\n")
	blocks := splitLines(t, file)
	if err := os.WriteFile(file.Path, []byte("22\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := blocks[0].Use(func([]byte) error { return nil }); err == nil || !strings.Contains(err.Error(), "t.csv: the file has changed") {
		t.Errorf("the error is %v", err)
	}
}

func TestThePanicOfADecoderIsAnError(t *testing.T) {
	err := datafile.File{Path: "t.arrow"}.Decode(func() error { panic("bad offset") })
	if err == nil || err.Error() != "t.arrow: the file is corrupt: bad offset" {
		t.Errorf("the error is %v", err)
	}
}

func TestDecimalText(t *testing.T) {
	for want, got := range map[string]string{
		"2.55": datafile.DecimalText([]byte{0, 0xff}, 2), "-0.001": datafile.DecimalText([]byte{0xff}, 3),
		"-12800": datafile.DecimalText([]byte{0x80}, -2), "0": datafile.DecimalText(nil, 0),
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestDistinctNamesAvoidLaterColumns(t *testing.T) {
	got := datafile.DistinctNames([]vector.Field{{Name: "a"}, {Name: "a"}, {Name: "a_2"}, {Name: "a"}})
	if !slices.Equal(got, []string{"a", "a_3", "a_2", "a_4"}) {
		t.Errorf("got %v", got)
	}
}
