// Package web is the page that `tacit ui` opens. A handler parses a request, calls the
// services that the commands call, and renders a template.
package web

import (
	"context"
	"net/http"
	"time"
)

// Server keeps its address for as long as the process lives, while the Site behind it is replaced whenever the settings change.
type Server struct {
	*Gate
	leases chan lease
	notice notice
}

// lease lets one request use a site.
type lease struct {
	site *Site
	done func()
}

// NewServer returns a server that is not yet listening.
func NewServer() *Server {
	s := &Server{leases: make(chan lease)}
	s.Gate = NewGate(func(string) http.Handler { return http.HandlerFunc(s.serve) })
	return s
}

// Host answers requests from d until ctx ends, and returns when nothing uses d any more.
// Requests that come in between two hosts wait for the second.
func (s *Server) Host(ctx context.Context, d Daemon) {
	site := newSite(ctx, d, s.root(), &s.notice)
	defer site.busy.Wait()
	for ctx.Err() == nil {
		site.busy.Add(1)
		select {
		case s.leases <- lease{site, site.busy.Done}:
		case <-ctx.Done():
			site.busy.Done()
		}
	}
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	select {
	case <-r.Context().Done():
	case l := <-s.leases:
		defer l.done()
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		defer context.AfterFunc(l.site.life, cancel)()
		l.site.ServeHTTP(impatient{w}, r.WithContext(ctx))
	}
}

// impatient gives up on a client that has stopped reading, which would keep a site from leaving.
type impatient struct{ http.ResponseWriter }

func (w impatient) Write(p []byte) (int, error) {
	_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now().Add(patience))
	return w.ResponseWriter.Write(p)
}
