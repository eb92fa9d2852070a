// Package server is `tacit team serve`: the API through which laptops reach the team's ledger.
// It keeps no state that matters, so any number may run at once.
package server

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"sync"

	"golang.org/x/time/rate"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/internal/team"
	"github.com/tacit-memory/tacit/repo"
)

// Server answers the routes of package team.
type Server struct {
	Ledger *repo.Ledger
	Config config.Config
	Log    *slog.Logger
	// Ring starts a person's due work, and Slots says how many tasks the workers take at once.
	Ring  func(ctx context.Context, personID string) error
	Slots func() int

	hub hub
	mu  sync.Mutex
	// allowances holds, by id, that of each member who has called.
	allowances map[string]*allowance
}

// allowance is one member's share of the server.
type allowance struct {
	requests *rate.Limiter
	// bulk is held for a request of over bulkBytes, so that a member's large ones take turns at the memory.
	bulk sync.Mutex
}

const bulkBytes = 1 << 20

// caller is a member whose token has been checked, in the project of the route if it has one.
type caller struct {
	repo.Bearer
	scope domain.Scope
	*allowance
}

// Handler returns the API. RouteNews waits in vain unless Watch is running.
func (s *Server) Handler() http.Handler {
	mux := http.NewServeMux()
	handle(s, mux, team.RouteHello, s.hello)
	handle(s, mux, team.RouteCheckIn, s.checkIn)
	handle(s, mux, team.RouteNews, s.news)
	handle(s, mux, team.RouteJoin, s.join)
	handle(s, mux, team.RouteLeave, s.leave)
	handle(s, mux, team.RouteUpload, s.upload)
	handle(s, mux, team.RouteFeed, s.feed)
	handle(s, mux, team.RouteAnalyse, s.analyse)
	handle(s, mux, team.RouteImprove, s.improve)
	return mux
}

// handle is the only way to add a route, so none goes unguarded. No body is read before its sender is known.
func handle[Request, Answer any](s *Server, mux *http.ServeMux, route string, answer func(context.Context, caller, Request) (Answer, error)) {
	mux.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		var request Request
		var result Answer
		c, err := s.admit(r, route)
		if err == nil && (r.ContentLength > bulkBytes || r.ContentLength < 0) {
			c.bulk.Lock()
			defer c.bulk.Unlock()
		}
		if err == nil {
			err = decode(w, r, &request)
		}
		if err == nil {
			result, err = answer(r.Context(), c, request)
		}
		if err != nil {
			s.fail(w, r, err)
			return
		}
		_ = json.NewEncoder(w).Encode(result) // a laptop that has gone asks again
	})
}

func (s *Server) admit(r *http.Request, route string) (c caller, err error) {
	token, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	if !ok {
		return c, domain.ErrUnknownToken
	}
	projectID := r.PathValue("project")
	if c.Bearer, err = s.Ledger.Bearer(r.Context(), hash(token), strings.ReplaceAll(projectID, "\x00", " ")); err != nil {
		return c, err
	}
	c.scope = domain.Scope{PersonID: c.ID, ProjectID: projectID}
	c.allowance = s.allowanceOf(c.ID)
	switch {
	case !c.requests.Allow():
		return c, &problemError{http.StatusTooManyRequests, fmt.Sprintf("a member may make %d requests a second", s.Config.Pool.RequestsPerSecond)}
	case projectID != "" && !c.InProject && route != team.RouteJoin:
		return c, domain.ErrNotInProject
	}
	return c, nil
}

func (s *Server) allowanceOf(personID string) *allowance {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.allowances == nil {
		s.allowances = map[string]*allowance{}
	}
	if s.allowances[personID] == nil {
		perSecond := s.Config.Pool.RequestsPerSecond
		s.allowances[personID] = &allowance{requests: rate.NewLimiter(rate.Limit(perSecond), 10*perSecond)}
	}
	return s.allowances[personID]
}
