package web

import (
	"context"
	"crypto/rand"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"time"
	"unicode/utf16"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/internal/position"
	"github.com/rellab-db/rellab/rewrite"
)

// The limits of one request.
const (
	mostTime         = 20 * time.Second
	mostRequestBytes = 256 << 10
)

//go:embed assets
var assets embed.FS

var page = template.Must(template.ParseFS(assets, "assets/index.html"))

type server struct {
	db        *rellab.DB
	example   string
	optimized latest[[]rellab.Step]
	ordered   latest[[]rewrite.Plan]
}

// New returns the page for a DB, with an example, which may be empty, in its editor. It runs only
// queries, which read the files that the DB may read. It answers only requests that name a loopback
// host, come from no other origin and have the token that it returns, and is meant for a listener on loopback.
func New(db *rellab.DB, example string) (_ http.Handler, token string) {
	s, mux := &server{db: db, example: example}, http.NewServeMux()
	mux.HandleFunc("GET /{$}", servePage)
	mux.Handle("GET /assets/{name}", http.FileServerFS(assets))
	mux.Handle("POST /api/schema", endpoint(s.schema))
	mux.Handle("POST /api/check", endpoint(s.check))
	mux.Handle("POST /api/derivation", endpoint(s.derivation))
	mux.Handle("POST /api/latex", endpoint(s.latex))
	mux.Handle("POST /api/rules", endpoint(s.rules))
	mux.Handle("POST /api/orders", endpoint(s.orders))
	mux.Handle("POST /api/rows", endpoint(s.rows))
	mux.Handle("POST /api/equivalence", endpoint(s.equivalence))
	mux.HandleFunc("POST /api/file", s.file)
	token = rand.Text()
	return guard(requireToken(token, mux)), token
}

// guard keeps out other sites. One that has pointed its own name at loopback shows in the Host.
func guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host, origin := (&url.URL{Host: r.Host}).Hostname(), r.Header.Get("Origin")
		if host != "localhost" && host != "127.0.0.1" && host != "::1" || origin != "" && origin != "http://"+r.Host {
			http.Error(w, "the lab answers only its own page, at localhost", http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'")
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		ctx, cancel := context.WithTimeout(r.Context(), mostTime)
		defer cancel()
		next.ServeHTTP(w, r.WithContext(ctx))
	})
}

func servePage(w http.ResponseWriter, _ *http.Request) {
	nonce := rand.Text() // The editor writes a style sheet of its own, and the browser style attributes as it edits.
	w.Header().Set("Content-Security-Policy", "default-src 'none'; script-src 'self'; connect-src 'self'; font-src 'self'; img-src 'self' data:; "+
		"style-src 'self' 'nonce-"+nonce+"'; style-src-attr 'unsafe-inline'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
	_ = page.Execute(w, nonce) // It fails only if the browser has gone.
}

// endpoint serves a function, with JSON both ways.
func endpoint[Request, Answer any](answer func(context.Context, Request) (Answer, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var request Request
		if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, mostRequestBytes)).Decode(&request); err != nil {
			refuse(w, err)
		} else if result, err := answer(r.Context(), request); err != nil {
			refuse(w, err)
		} else {
			reply(w, http.StatusOK, result)
		}
	}
}

func reply[Answer any](w http.ResponseWriter, status int, answer Answer) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(answer) // It fails only if the browser has gone.
}

func refuse(w http.ResponseWriter, err error) {
	status := http.StatusUnprocessableEntity
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		status, err = http.StatusRequestEntityTooLarge, fmt.Errorf("this is larger than the limit of %d KiB", tooLarge.Limit>>10)
	} else if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("this takes longer than the limit of %v", mostTime)
	}
	reply(w, status, fault{Message: err.Error()})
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
