package web

import (
	"crypto/subtle"
	"net/http"
	"strings"
	"sync"
	"time"
)

const (
	maxRequestBytes = 16 << 20
	ticketLife      = 2 * time.Minute
	// policy lets in nothing from outside, and no inline script or style.
	policy = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; " +
		"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)

// guard lets through only requests that have the token, name this server and come from no other site.
func (g *Gate) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", policy)
		header.Set("Referrer-Policy", "same-origin") // under no-referrer a form's Origin would be "null"
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("X-Frame-Options", "DENY")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cache-Control", "no-store") // what is forgotten must not live on in the browser

		token, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		switch origin := r.Header.Get("Origin"); {
		case r.Host != "127.0.0.1:"+g.port && r.Host != "localhost:"+g.port:
			http.Error(w, "This page answers only to 127.0.0.1 and localhost.", http.StatusForbidden)
		case origin != "" && origin != "http://"+r.Host:
			http.Error(w, "This page takes no requests from other sites.", http.StatusForbidden)
		case g.tickets.redeem(r.URL.Path):
			http.Redirect(w, r, g.root()+"/", http.StatusSeeOther)
		case subtle.ConstantTimeCompare([]byte(token), []byte(g.token)) != 1:
			http.Error(w, "This address lacks the token, or is out of date. Run `tacit ui` to open the page.", http.StatusForbidden)
		case r.ContentLength > maxRequestBytes:
			http.Error(w, tooLarge, http.StatusRequestEntityTooLarge)
		default:
			r.Body = http.MaxBytesReader(w, r.Body, maxRequestBytes)
			next.ServeHTTP(w, r)
		}
	})
}

const tooLarge = "The request is over the limit of 16 MiB."

// tickets are paths that stand for the token once, for a short while.
type tickets struct{ open sync.Map }

func (t *tickets) issue() string {
	path := "/" + secret()
	t.open.Store(path, nil)
	time.AfterFunc(ticketLife, func() { t.open.Delete(path) })
	return path
}

func (t *tickets) redeem(path string) bool {
	_, open := t.open.LoadAndDelete(path)
	return open
}
