package web

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"

	"github.com/rellab-db/rellab"
)

// Lab is all that is behind the page. It is the same in the command and, as WebAssembly, in a static site.
type Lab struct {
	// DB has the tables, functions and rules.
	DB *rellab.DB
	// Example is the query that the page opens with. It may be empty.
	Example string

	server *server
}

// Answer takes a request of the page, such as "rows" or "file?name=pets.csv" with its body, and returns the answer as JSON.
func (l *Lab) Answer(ctx context.Context, request string, body io.Reader) (answer []byte, err error) {
	ctx, cancel := context.WithTimeout(ctx, mostTime)
	defer cancel()
	name, query, _ := strings.Cut(request, "?")
	parameters, _ := url.ParseQuery(query) // What is malformed is missing.
	if serve := l.server.endpoints()[name]; serve != nil {
		answer, err = serve(ctx, body)
	} else if name == "file" {
		var names []string
		if names, err = l.server.load(ctx, notInNames.ReplaceAllString(parameters.Get("name"), "_"), body); err == nil {
			answer, err = json.Marshal(names)
		}
	} else {
		err = fmt.Errorf("there is no request %q", name)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("this takes longer than the limit of %v", mostTime)
	}
	return answer, err
}
