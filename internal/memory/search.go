package memory

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/recall"
)

// Match is a card that a search found.
type Match struct {
	domain.Card
	Score float64  `json:"score"`
	Words []string `json:"matched,omitempty"`
}

// Search returns the cards that best answer q, the best first.
func (s Service) Search(ctx context.Context, q recall.Query) ([]Match, error) {
	q.Text, q.Now = s.Scrub(q.Text), s.Ledger.Now()
	hits, err := s.Finder.Search(ctx, q)
	if err != nil {
		return nil, err
	}
	return s.Load(ctx, q, hits)
}

// Load returns the cards of hits. The index may lag, so the ledger has the last word on what q may see.
func (s Service) Load(ctx context.Context, q recall.Query, hits []recall.Hit) ([]Match, error) {
	ids, byID := make([]string, len(hits)), make(map[string]recall.Hit, len(hits))
	for i, hit := range hits {
		ids[i], byID[hit.ID] = hit.ID, hit
	}
	cards, err := s.Ledger.Cards(ctx, ids...)
	var matches []Match
	for _, card := range cards {
		if q.Scope.Sees(card) && (card.Active() || !q.AsOf.IsZero()) {
			matches = append(matches, Match{Card: card, Score: byID[card.ID].Score, Words: byID[card.ID].Words})
		}
	}
	return matches, err
}

// SearchProjects is Search in each of several projects at once. It ignores the project of q's scope.
func (s Service) SearchProjects(ctx context.Context, q recall.Query, projects []domain.Project) ([]Match, error) {
	type found struct {
		recall.Hit
		projectID string
	}
	q.Text, q.Now = s.Scrub(q.Text), s.Ledger.Now()
	best := map[string]found{} // a global card is found in every project
	for _, project := range projects {
		q.Scope.ProjectID = project.ID
		hits, err := s.Finder.Search(ctx, q)
		if err != nil {
			return nil, err
		}
		for _, hit := range hits {
			if known, ok := best[hit.ID]; !ok || hit.Score > known.Score {
				best[hit.ID] = found{hit, project.ID}
			}
		}
	}
	ranked := slices.SortedFunc(maps.Values(best), func(a, b found) int { return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.ID, b.ID)) })
	var matches []Match
	for _, f := range ranked[:min(q.Limit, len(ranked))] {
		q.Scope.ProjectID = f.projectID
		loaded, err := s.Load(ctx, q, []recall.Hit{f.Hit})
		if err != nil {
			return nil, err
		}
		matches = append(matches, loaded...)
	}
	return matches, nil
}
