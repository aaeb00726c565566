//go:build !js

package web

import (
	"crypto/subtle"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// tokenForm asks for the token. A browser keeps the part of the address after # when it sends the form, so a link opens whole.
const tokenForm = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>rellab</title>
<link rel="icon" href="data:,">
<form>
<p>` + noToken + `
<p><label>Token <input name="token" type="password" autofocus></label> <button>Open</button>
</form>
</html>
`

const noToken = "The lab needs its token, which is at the end of the address that rellab lab printed. Open that address once."

// requireToken keeps out the machine's other users, who can reach any port on loopback. As in Jupyter, the token
// may be in the address or in the header "Authorization: token …", and the browser is then given it as a cookie.
func requireToken(token string, next http.Handler) http.Handler {
	isToken := func(offered string) bool { return subtle.ConstantTimeCompare([]byte(offered), []byte(token)) == 1 }
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// A browser keeps cookies by host alone, so the name tells the labs on different ports apart.
		name := "rellab-token-" + (&url.URL{Host: r.Host}).Port()
		switch {
		case isToken(r.URL.Query().Get("token")) || isToken(strings.TrimPrefix(r.Header.Get("Authorization"), "token ")):
			//nolint:gosec // The lab has no TLS, so the cookie cannot be marked secure.
			http.SetCookie(w, &http.Cookie{Name: name, Value: token, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
		case slices.ContainsFunc(r.CookiesNamed(name), func(c *http.Cookie) bool { return isToken(c.Value) }):
		case r.URL.Path == "/":
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			w.Header().Set("Content-Security-Policy", "default-src 'none'; img-src data:; frame-ancestors 'none'")
			w.WriteHeader(http.StatusForbidden)
			_, _ = w.Write([]byte(tokenForm)) // It fails only if the browser has gone.
			return
		default:
			refuse(w, http.StatusForbidden, noToken)
			return
		}
		next.ServeHTTP(w, r)
	})
}
