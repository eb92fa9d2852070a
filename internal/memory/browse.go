package memory

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/recall"
)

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

// KeepIntent makes a card of a deferred intent's own words, in the project where they were said.
func (s Service) KeepIntent(ctx context.Context, id string) (domain.Filing, error) {
	deferred, err := s.Ledger.Intents(ctx, domain.IntentDeferred)
	if err != nil {
		return domain.Filing{}, err
	}
	i := slices.IndexFunc(deferred, func(intent domain.Intent) bool { return intent.ID == id })
	if i < 0 {
		return domain.Filing{}, fmt.Errorf("deferred intent %s: %w", id, domain.ErrNotFound)
	}
	intent := deferred[i]
	conversation, err := s.Ledger.Conversation(ctx, intent.ConversationID)
	if err != nil {
		return domain.Filing{}, err
	}
	quote := domain.Quote{Role: domain.RoleUser, Text: intent.Text, At: intent.CreatedAt, EventID: intent.EventID, ConversationID: intent.ConversationID}
	filing, err := s.Add(ctx, conversation.Scope(), domain.Verbatim(quote, false))
	if err != nil {
		return filing, err
	}
	return filing, s.Ledger.SettleIntent(ctx, id, filing.Card.ID)
}

// DismissIntent lets a deferred intent go without a card.
func (s Service) DismissIntent(ctx context.Context, id string) error {
	return s.Ledger.SettleIntent(ctx, id, "")
}
