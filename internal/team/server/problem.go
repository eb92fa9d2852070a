package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/team"
)

// problemError is a request's own fault.
type problemError struct {
	status  int
	message string
}

func (e *problemError) Error() string { return e.message }

func badRequest(format string, args ...any) error {
	return &problemError{http.StatusBadRequest, fmt.Sprintf(format, args...)}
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
