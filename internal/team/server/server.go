// Package server is `tacit team serve`: the API through which laptops reach the team's ledger.
// It keeps no state that matters, so any number may run at once.
package server

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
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
	// limiters holds a *rate.Limiter for each member who has called.
	limiters sync.Map
}

// caller is a member whose token has been checked, in the project of the route if it has one.
type caller struct {
	repo.Bearer
	scope domain.Scope
}

// problemError is a request's own fault.
type problemError struct {
	status  int
	message string
}

func (e *problemError) Error() string { return e.message }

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
	return mux
}

// handle is the only way to add a route, so none goes unguarded. No body is read before its sender is known.
func handle[Request, Answer any](s *Server, mux *http.ServeMux, route string, answer func(context.Context, caller, Request) (Answer, error)) {
	mux.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		var request Request
		var result Answer
		c, err := s.admit(r, route)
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
	perSecond := s.Config.Pool.RequestsPerSecond
	limiter, _ := s.limiters.LoadOrStore(c.ID, rate.NewLimiter(rate.Limit(perSecond), 10*perSecond))
	switch {
	case !limiter.(*rate.Limiter).Allow():
		return c, &problemError{http.StatusTooManyRequests, fmt.Sprintf("a member may make %d requests a second", perSecond)}
	case projectID != "" && !c.InProject && route != team.RouteJoin:
		return c, domain.ErrNotInProject
	}
	return c, nil
}

func decode(w http.ResponseWriter, r *http.Request, request any) error {
	tooLarge := &problemError{http.StatusRequestEntityTooLarge, "the request is over the limit of 16 MiB"}
	if r.ContentLength > team.MaxRequestBytes {
		return tooLarge
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, team.MaxRequestBytes))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return tooLarge
	}
	const nul = `\u0000` // which no database takes
	if bytes.Contains(body, []byte(nul)) && bytes.Contains(bytes.ReplaceAll(body, []byte(`\\`), nil), []byte(nul)) {
		return &problemError{http.StatusBadRequest, "the request holds a NUL character"}
	}
	if err != nil || len(body) > 0 && json.Unmarshal(body, request) != nil {
		return &problemError{http.StatusBadRequest, "the request is not the JSON that this route takes"}
	}
	return nil
}

func (s *Server) fail(w http.ResponseWriter, r *http.Request, err error) {
	status, problem := http.StatusServiceUnavailable, team.Problem{Message: "the team's ledger failed; the server's log says how"}
	for code, refusal := range team.Refusals() {
		if errors.Is(err, refusal) {
			status, problem = http.StatusUnauthorized, team.Problem{Code: code, Message: refusal.Error()}
		}
	}
	if errors.Is(err, domain.ErrNotInProject) {
		status = http.StatusForbidden
	} else if own, ok := errors.AsType[*problemError](err); ok {
		status, problem.Message = own.status, own.message
	}
	switch status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusTooManyRequests:
		w.Header().Set("Retry-After", "1")
	case http.StatusServiceUnavailable:
		if r.Context().Err() == nil {
			s.Log.Error("a request failed", "route", r.Pattern, "error", err)
		}
	}
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(problem)
}
