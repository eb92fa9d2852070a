package web

import (
	"context"
	"sync"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/steering"
)

// learning is how the latest "Learn from my last turns" stands.
type learning struct {
	steering.Learning
	Started, Running bool
	Problem          string
}

// learner runs one learning at a time, which goes on when the user leaves the screen.
type learner struct {
	mu     sync.Mutex
	latest learning
}

func (l *learner) state() learning {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.latest
}

func (l *learner) set(state learning) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.latest = state
}

// begin reports false if one is running.
func (l *learner) begin() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.latest.Running {
		return false
	}
	l.latest = learning{Started: true, Running: true}
	return true
}

func (s *Site) learn(context.Context, request) (outcome, error) {
	if s.learner.begin() {
		s.busy.Go(func() {
			result, err := s.Steering.Learn(s.life, domain.Self, func(progress steering.Learning) {
				s.Touch()
				s.learner.set(learning{Learning: progress, Started: true, Running: true})
			})
			end := learning{Learning: result, Started: true}
			if err != nil {
				end.Problem = s.explain(err)
			}
			s.learner.set(end)
		})
	}
	return outcome{}, nil
}
