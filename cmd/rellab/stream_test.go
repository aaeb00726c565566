package main

import (
	"bufio"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const perMinute = `CREATE TABLE clicks (rowtime TIMESTAMP, id INTEGER, WATERMARK FOR rowtime AS rowtime - INTERVAL '3.5' SECOND)
	WITH ('path' = '-', 'format' = 'csv');
	SELECT STREAM TUMBLE_START(rowtime, INTERVAL '1' MINUTE) AS minute, count(*) AS n FROM clicks GROUP BY TUMBLE(rowtime, INTERVAL '1' MINUTE)`

func TestAWindowIsPrintedWhileTheInputIsOpen(t *testing.T) {
	for format, want := range map[string][2]string{
		"json": {`{"minute":"2024-01-01 00:00:00","n":1}`, ""}, "csv": {"2024-01-01 00:00:00,1", ""}, "table": {"│ 2024-01-01 00:00:00 │ 1 │", "┘"},
	} {
		ctx, interrupt := context.WithCancel(t.Context())
		stdin, input := io.Pipe()
		output, stdout := io.Pipe()
		go func() {
			run(ctx, []string{"query", "--format", format, perMinute}, stdin, stdout, io.Discard)
			_ = stdout.Close()
		}()
		if _, err := io.WriteString(input, "2024-01-01 00:00:01,1\n2024-01-01 00:01:03.499,2\n"); err != nil {
			t.Fatal(err)
		}
		lines, rest := bufio.NewScanner(output), ""
		for lines.Scan() && lines.Text() != want[0] {
		}
		interrupt()
		if lines.Text() != want[0] {
			t.Errorf("%s: the row is missing", format)
		}
		for lines.Scan() {
			rest += lines.Text()
		}
		_ = input.Close()
		if !strings.HasSuffix(rest, want[1]) || strings.Contains(rest, "00:01:00") {
			t.Errorf("%s: after the interrupt came %q", format, rest)
		}
	}
}

func TestLateRowsAreReportedAndSaved(t *testing.T) {
	path := filepath.Join(t.TempDir(), "late.csv")
	code, out, messages := invoke(t, "2024-01-01 00:02:00,1\n2024-01-01 00:00:01,2\n2024-01-01 00:00:02,3\n", "query", "--format=csv", "--late", path, perMinute)
	saved, err := os.ReadFile(path)
	if code != 0 || out != "minute,n\n2024-01-01 00:02:00,1\n" || !strings.HasSuffix(messages, "clicks: 2 late rows dropped\n") ||
		string(saved) != "rowtime,id\n2024-01-01 00:00:01,2\n2024-01-01 00:00:02,3\n" {
		t.Errorf("exit %d\n%s%s%s%v", code, out, messages, saved, err)
	}
}

func TestStepsOfAStreamInJSON(t *testing.T) {
	code, out, messages := invoke(t, "", "steps", "--format=json", "SELECT STREAM count(*) FROM orders GROUP BY TUMBLE(rowtime, INTERVAL '1' HOUR)")
	if code != 0 || !strings.Contains(out, `"algebra":"`) || !strings.Contains(out, "window tumble(rowtime") {
		t.Errorf("exit %d\n%s%s", code, out, messages)
	}
}
