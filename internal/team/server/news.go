package server

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/tacit-memory/tacit/internal/team"
)

const watchEvery = 200 * time.Millisecond

// hub lets any number of laptops wait for news at the cost of one look at the ledger's clock.
type hub struct {
	mu sync.Mutex
	// latest holds, by project or member, a change number no lower than its latest.
	latest map[string]int64
	// moved is closed when latest changes.
	moved chan struct{}
}

// since reports whether any subject may have changed after a number, and returns what tells of the next change.
func (h *hub) since(seq int64, subjects []string) (bool, <-chan struct{}) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.moved == nil {
		h.moved = make(chan struct{})
	}
	return slices.ContainsFunc(subjects, func(id string) bool { return h.latest[id] > seq }), h.moved
}

func (h *hub) publish(seq int64, subjects []string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.latest == nil {
		h.latest = map[string]int64{}
	}
	for _, id := range subjects {
		h.latest[id] = seq
	}
	if h.moved != nil {
		close(h.moved)
		h.moved = nil
	}
}

// Watch follows the ledger for those who wait for news, until ctx ends.
func (s *Server) Watch(ctx context.Context) {
	for seen := int64(0); ctx.Err() == nil; time.Sleep(watchEvery) {
		// A failure shows in the requests that it fails too.
		if last, err := s.Ledger.LastChange(ctx); err == nil && last != seen {
			if subjects, err := s.Ledger.ChangedSubjects(ctx, seen); err == nil {
				s.hub.publish(last, subjects)
				seen = last
			}
		}
	}
}

func (s *Server) news(ctx context.Context, c caller, following team.Following) (team.News, error) {
	heads, asOf, err := s.Ledger.Heads(ctx, c.ID)
	if err != nil {
		return team.News{}, err
	}
	for projectID, seen := range following.Seen {
		if head, member := heads[projectID]; !member || head > seen {
			return team.News{Any: true}, nil
		}
	}
	subjects := append(slices.Collect(maps.Keys(heads)), c.ID)
	for patience := time.After(team.NewsPatience); following.Wait; {
		changed, moved := s.hub.since(asOf, subjects)
		if changed {
			return team.News{Any: true}, nil
		}
		select {
		case <-moved:
		case <-patience:
			return team.News{}, nil
		case <-ctx.Done():
			return team.News{}, nil
		}
	}
	return team.News{}, nil
}
