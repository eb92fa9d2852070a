package memory

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tacit-memory/tacit/domain"
)

// Suggestion is a pending review with the cards that it is about.
type Suggestion struct {
	domain.Review
	About []domain.Card `json:"about"`
}

// Question puts the suggestion in plain words.
func (s Suggestion) Question() string {
	switch s.Relation {
	case domain.SameAs:
		return "Merge these cards into the first?"
	case domain.Supersedes:
		return "Let the first card replace the others?"
	case domain.Contradicts:
		return "Mark these cards as contradicting each other?"
	case domain.MakeGlobal:
		return "Apply this card in every project?"
	case domain.Wrong:
		return "An agent says that this card is wrong. Retire it?"
	case domain.Stale:
		return "This card may be out of date. Retire it?"
	default:
		return "Link these cards?"
	}
}

// Suggestions returns the oldest reviews that wait in scope's project, up to limit. A scope without a project stands for all.
func (s Service) Suggestions(ctx context.Context, scope domain.Scope, limit int) ([]Suggestion, error) {
	reviews, err := s.Ledger.PendingReviews(ctx, scope.ProjectID)
	if err != nil {
		return nil, err
	}
	reviews = reviews[:min(limit, len(reviews))]
	suggestions := make([]Suggestion, len(reviews))
	for i, review := range reviews {
		suggestions[i].Review = review
		if suggestions[i].About, err = s.Ledger.Cards(ctx, review.Cards...); err != nil {
			return nil, err
		}
	}
	return suggestions, nil
}

// Flag puts an agent's doubt about a card before the user. The card stays as it is until they answer.
func (s Service) Flag(ctx context.Context, scope domain.Scope, id, reason string) (domain.Review, error) {
	card, err := s.Card(ctx, scope, id)
	switch {
	case err != nil:
		return domain.Review{}, err
	case !card.Active():
		return domain.Review{}, fmt.Errorf("%s no longer stands; its history shows what replaced it", id)
	case domain.Blank(reason):
		return domain.Review{}, errors.New("say in reason what shows that the card is wrong")
	}
	review := domain.NewReview(scope, domain.Wrong, []string{id}, domain.Clip(s.Scrub(reason), domain.MaxQuoteChars))
	if err := s.Ledger.Suggest(ctx, review); err != nil {
		return review, err
	}
	pending, err := s.Ledger.PendingReviews(ctx, "")
	if err == nil && !slices.ContainsFunc(pending, func(r domain.Review) bool { return r.ID == review.ID }) {
		err = fmt.Errorf("%s was flagged before, and the user chose to keep it", id)
	}
	return review, err
}
