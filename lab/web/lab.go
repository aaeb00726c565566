package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/lab/grade"
)

// Lab is all that is behind the page. It is the same in the command and, as WebAssembly, in a static site.
// Its fields must not change once it has answered a request.
type Lab struct {
	// DB has the tables, functions and rules. Dropped files never change it.
	DB *rellab.DB
	// Label names the DB's tables in the page, to tell them from those of dropped files.
	Label string
	// Example is the query that the page opens with. It may be empty.
	Example string
	// Exercises, if there are any, are shown in a view of their own, which grades answers.
	Exercises *grade.Assignment

	// changing is held while the next state is made.
	changing sync.Mutex
	current  atomic.Pointer[state]
}

// state is the data at one time. It never changes.
type state struct {
	*server
	// sources has the lab's own DB first, and then the dropped files in their order.
	sources []*source
}

func (l *Lab) state() *state {
	if l.current.Load() == nil {
		own := &source{whole: l.DB, db: l.DB}
		l.current.CompareAndSwap(nil, &state{&server{db: l.DB}, []*source{own}})
	}
	return l.current.Load()
}

// Answer takes a request of the page, such as "rows" or "file?name=pets.csv" with its body, and returns the answer as JSON.
func (l *Lab) Answer(ctx context.Context, request string, body io.Reader) ([]byte, error) {
	name, query, _ := strings.Cut(request, "?")
	parameters, _ := url.ParseQuery(query) // What is malformed is missing.
	endpoints := l.state().endpoints()
	endpoints["schema"] = endpoint(l.schema)
	endpoints["file"] = l.file(parameters)
	endpoints["options"] = endpoint(l.setOptions)
	endpoints["remove"] = endpoint(l.remove)
	endpoints["exercises"] = endpoint(l.exercises)
	endpoints["grade"] = endpoint(l.grade)
	if endpoints[name] == nil {
		return nil, fmt.Errorf("there is no request %q", name)
	}
	ctx, cancel := context.WithTimeout(ctx, mostTime)
	defer cancel()
	answer, err := endpoints[name](ctx, body)
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("this takes longer than the limit of %v", mostTime)
	}
	return answer, err
}
