package web

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"
	"unicode/utf16"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/internal/position"
	"github.com/rellab-db/rellab/verify/laws"
)

// The limits of one request.
const (
	mostTime         = 20 * time.Second
	mostRequestBytes = 256 << 10
)

// server answers the requests about queries, on one state of the data. A change to the data makes another.
type server struct {
	db        *rellab.DB
	optimized latest[[]rellab.Step]
	ordered   latest[*joinOrders]
	checked   latest[[]*laws.Law]
}

// endpoints returns what the page can ask, by name.
func (s *server) endpoints() map[string]handler {
	return map[string]handler{
		"check":       endpoint(s.check),
		"plans":       endpoint(s.plans),
		"duplicates":  endpoint(s.duplicates),
		"steps":       endpoint(s.stepList),
		"derivation":  endpoint(s.derivation),
		"latex":       endpoint(s.latex),
		"rules":       endpoint(s.rules),
		"orders":      endpoint(s.orders),
		"subsets":     endpoint(s.subsets),
		"rows":        endpoint(s.rows),
		"equivalence": endpoint(s.equivalence),
		"checkLaws":   endpoint(checkLaws),
		"laws":        endpoint(s.laws),
		"catalogue":   endpoint(s.catalogue),
	}
}

// handler reads a request, and returns its answer as JSON.
type handler func(context.Context, io.Reader) ([]byte, error)

// endpoint serves a function, with JSON both ways.
func endpoint[Request, Answer any](answer func(context.Context, Request) (Answer, error)) handler {
	return func(ctx context.Context, body io.Reader) ([]byte, error) {
		var request Request
		content, err := readAtMost(body, mostRequestBytes)
		if err == nil {
			err = json.Unmarshal(content, &request)
		}
		if err != nil {
			return nil, err
		}
		result, err := answer(ctx, request)
		if err != nil {
			return nil, err
		}
		return json.Marshal(result)
	}
}

// tooLargeError is the limit, in bytes, that a request has passed.
type tooLargeError int64

func (e tooLargeError) Error() string {
	if e >= 1<<20 {
		return fmt.Sprintf("this is larger than the limit of %d MiB", e>>20)
	}
	return fmt.Sprintf("this is larger than the limit of %d KiB", e>>10)
}

func readAtMost(body io.Reader, most int64) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(body, most+1))
	if int64(len(content)) > most {
		return nil, tooLargeError(most)
	}
	return content, err
}

// fault is an error. From and To count UTF-16 units, as the editor does.
type fault struct {
	Message string `json:"message"`
	From    int    `json:"from"`
	To      int    `json:"to"`
}

// faultIn places an error in a text. One with no place there covers all of it.
func faultIn(file position.File, err error) fault {
	units := func(bytes int) int { return len(utf16.Encode([]rune(file.Text[:min(max(bytes, 0), len(file.Text))]))) }
	if placed, ok := errors.AsType[*rellab.Error](err); ok && placed.Name == file.Name {
		return fault{placed.Message, units(placed.Span.Start), units(max(placed.Span.Start, placed.Span.End))}
	}
	return fault{err.Error(), 0, units(len(file.Text))}
}
