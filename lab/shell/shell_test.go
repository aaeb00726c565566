package shell

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rellab-db/rellab"
)

func TestPipe(t *testing.T) {
	for _, test := range []struct{ in, out, messages, err string }{
		{in: "\uFEFFCREATE TABLE t AS\r\n\r\nSELECT 1 AS a;\r\nπ a t;\nSELECT a + 1 AS b FROM t", out: "a\n1\nb\n2\n"},
		{in: "!timing on\nSELECT 1 AS a;\n!quit\nSELECT 2;", out: "a\n1\n", messages: " ms\n"},
		{in: "SELECT 1 AS a;\nSELECT b;\nSELECT 2;", out: "a\n1\n", err: "input:2:8:"},
		{in: "!timing perhaps", err: "usage"},
	} {
		db, err := rellab.Open()
		if err != nil {
			t.Fatal(err)
		}
		var out, messages strings.Builder
		s := New(db, Options{Out: &out, Format: "csv", Messages: &messages})
		err = s.Pipe(t.Context(), strings.NewReader(test.in))
		if (err != nil) != (test.err != "") || err != nil && !strings.Contains(err.Error(), test.err) {
			t.Errorf("%q: want the error %q, got %v", test.in, test.err, err)
		}
		if out.String() != test.out || !strings.HasSuffix(messages.String(), test.messages) {
			t.Errorf("%q gives\n%s%s", test.in, &out, &messages)
		}
	}
}

func TestHistoryIsPrivateAndKeepsMeaning(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "history")
	first := history{path: path, recall: func(string) {}}
	for _, entry := range []string{"SELECT 'a'\nFROM t;\n", "SELECT 1 -- one\n+ 1;\n", "SELECT 'a\nb';\n", "{ a\n1 };\n"} {
		if err := first.add(entry); err != nil {
			t.Fatal(err)
		}
	}
	var got []string
	second := history{path: path, recall: func(line string) { got = append(got, line) }}
	want := []string{"SELECT 'a' FROM t;", "SELECT 1 -- one", "+ 1;", "SELECT 'a", "b';", "{ a", "1 };"}
	if err := second.load(); err != nil || !slices.Equal(got, want) {
		t.Errorf("recalled %q, %v", got, err)
	}
	if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the file is %v, %v", info, err)
	}
}

func TestALongHistoryIsCut(t *testing.T) {
	path := filepath.Join(t.TempDir(), "history")
	if err := os.WriteFile(path, []byte(strings.Repeat("old\n", 2*keptLines)+"new\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := (&history{path: path, recall: func(string) {}}).load(); err != nil {
		t.Fatal(err)
	}
	if text, err := os.ReadFile(path); err != nil || string(text) != strings.Repeat("old\n", keptLines-1)+"new\n" {
		t.Errorf("%d bytes are left; %v", len(text), err)
	}
}
