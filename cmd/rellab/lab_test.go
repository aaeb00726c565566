package main

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestLabServesOnLoopbackAndReadsOnlyItsData(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "outside.csv")
	if err := os.WriteFile(outside, []byte("a\n1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	printed, out := io.Pipe()
	code := make(chan int)
	go func() { code <- run(ctx, []string{"lab", "--port", "0"}, nil, out, out) }()
	line, _ := bufio.NewReader(printed).ReadString('\n')
	address, token, _ := strings.Cut(regexp.MustCompile(`http://127\.0\.0\.1:\d+/\?token=\w+`).FindString(line), "?")
	for query, want := range map[string]string{"TABLE book": "Ninety-Three", "SELECT * FROM '" + filepath.ToSlash(outside) + "'": "outside the paths"} {
		response, err := http.Post(address+"api/rows?"+token, "", strings.NewReader(`{"text": "`+strings.ReplaceAll(query, "\n", " ")+`"}`))
		if err != nil {
			t.Fatal(line, err)
		}
		if body, _ := io.ReadAll(response.Body); response.Body.Close() != nil || !strings.Contains(string(body), want) {
			t.Errorf("%s: %s", query, body)
		}
	}
	stop()
	if <-code != 0 {
		t.Error("an interrupt is an error")
	}
}
