//go:build !js

package web

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"

	"github.com/rellab-db/rellab"
)

// New returns the page for a DB, with an example, which may be empty, in its editor. It is short for [Lab.Handler].
func New(db *rellab.DB, example string) (_ http.Handler, token string) {
	return (&Lab{DB: db, Example: example}).Handler()
}

// Handler serves the page. It runs only queries, which read the files that the DB may read. It answers only requests that name
// a loopback host, come from no other origin and have the token that it returns, and is meant for a listener on loopback.
func (l *Lab) Handler() (_ http.Handler, token string) {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", servePage)
	mux.Handle("GET /assets/{name}", http.FileServerFS(assets))
	mux.HandleFunc("POST /api/{name}", l.serveAnswer)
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
		next.ServeHTTP(w, r)
	})
}

func servePage(w http.ResponseWriter, _ *http.Request) {
	nonce := rand.Text()
	w.Header().Set("Content-Security-Policy", policy("'self'", nonce)+"; frame-ancestors 'none'")
	_, _ = w.Write([]byte(pageWith(nonce))) // It fails only if the browser has gone.
}

func (l *Lab) serveAnswer(w http.ResponseWriter, r *http.Request) {
	answer, err := l.Answer(r.Context(), r.PathValue("name")+"?"+r.URL.RawQuery, r.Body)
	if _, isTooLarge := errors.AsType[tooLargeError](err); isTooLarge {
		refuse(w, http.StatusRequestEntityTooLarge, err.Error())
	} else if err != nil {
		refuse(w, http.StatusUnprocessableEntity, err.Error())
	} else {
		reply(w, http.StatusOK, answer)
	}
}

func reply(w http.ResponseWriter, status int, answer []byte) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(append(answer, '\n')) //nolint:gosec // It is JSON. Writing fails only if the browser has gone.
}

func refuse(w http.ResponseWriter, status int, message string) {
	answer, _ := json.Marshal(fault{Message: message}) // Any text has a form in JSON.
	reply(w, status, answer)
}
